//! The switch that makes a body a beam, and the beam's fields.

use egui::{Ui, WidgetInfo, WidgetType};
use trunnion_scene::schema::{self, Field};
use trunnion_scene::{BodyId, Edit, Path};
use trunnion_ui::widgets::{self, weak};

use crate::context::UiContext;
use crate::forms::{self, Property};

pub fn field(ui: &mut Ui, cx: &mut UiContext, body: &Path, field: &'static Field, id: BodyId) {
    let property = Property::new(cx, body, field);
    let was_on = cx.document.get(&property.path).is_some();
    let label = widgets::row(ui, weak(&property.label), |ui| {
        let mut is_on = was_on;
        let response = ui.checkbox(&mut is_on, "");
        response.widget_info(|| {
            WidgetInfo::selected(WidgetType::Checkbox, true, is_on, &property.label)
        });
        if response.on_hover_text(field.help).changed() {
            cx.edit(match is_on {
                true => trunnion_edit::make_flexible(cx.document, id),
                false => Edit::Unset {
                    path: property.path.clone(),
                },
            });
        }
    });
    label.on_hover_text(field.help);
    if was_on {
        forms::nested(ui, |ui| {
            modulus(ui, cx, id);
            forms::fields(ui, cx, &property.path, &schema::FLEXIBLE);
        });
        property.show_own_problems(ui, cx);
    }
}

/// Young's modulus of the beam's material, where the scene's own file has that.
fn modulus(ui: &mut Ui, cx: &mut UiContext, id: BodyId) {
    let Some(material) = trunnion_edit::beam_material(cx.model(), id) else {
        return;
    };
    let help = format!(
        "That of the material {}, in every body that is made of it.",
        material.name
    );
    if let Some(mut property) = forms::property(cx, &material.place.path, "young_modulus") {
        property.help = &help;
        property.show(ui, cx);
    }
}
