//! The Parameters panel: a slider for each of the scene's parameters, and for its components'.

use egui::Ui;
use egui_phosphor::regular as icons;
use trunnion_scene::{Part, Path};

use super::{Desk, Panel, add, form, inspector, records};
use crate::widgets::{self, Rail, label_of};

pub const PANEL: Panel = Panel {
    title: "Parameters",
    icon: icons::SLIDERS_HORIZONTAL,
    show,
    ..Panel::USUAL
};

/// The parameters of further components are reached through the tree.
const MOST_COMPONENTS: usize = 30;

fn show(ui: &mut Ui, desk: &mut Desk) {
    let count = |list| records::items(desk.document(), list).count();
    let (own, components) = (count("parameters"), count("components"));
    if own == 0 {
        let text = "A parameter is a named value that any field can use, such as a wheelbase.";
        widgets::placeholder(ui, PANEL.icon, text);
    }
    for index in 0..own {
        parameter(ui, desk, &Path::from("parameters").index(index));
    }
    if widgets::text_button(ui, icons::PLUS, "Add parameter").clicked() {
        add::plain(desk, "parameters");
    }
    for index in 0..components.min(MOST_COMPONENTS) {
        let record = Path::from("components").index(index);
        let title = records::title(desk.document(), &record);
        inspector::component::parameters(ui, desk, &record, &title, own == 0 && index == 0);
    }
}

fn parameter(ui: &mut Ui, desk: &mut Desk, record: &Path) {
    let Some(mut value) = form::property(desk, record, "value") else {
        return;
    };
    let (model, name) = (desk.model(), records::title(desk.document(), record));
    if let Some(Part::Parameter(id)) = model.find(&name) {
        value.rail = model.parameters[id].range.map(Rail::Linear);
        value.help = &model.parameters[id].description;
    }
    value.label = label_of(&name);
    value.show(ui, desk);
}
