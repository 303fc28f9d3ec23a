//! Editors for fields that take one of a few values.

use egui::{Ui, WidgetInfo, WidgetType};
use trunnion_edit::values::text_of;
use trunnion_edit::{candidates, materials, switch_geometry};
use trunnion_scene::schema::{self, DefaultValue, Record, Target};
use trunnion_scene::{Edit, Value};
use trunnion_ui::widgets::{self, label_of};

use super::property::Property;
use crate::context::UiContext;

pub fn flag(ui: &mut Ui, cx: &mut UiContext, property: &Property) {
    let given = property.value.and_then(Value::as_bool);
    let DefaultValue::Bool(default) = property.default else {
        return three_way(ui, cx, property, given);
    };
    let mut on = given.unwrap_or(default);
    let response = ui.checkbox(&mut on, "");
    response.widget_info(|| WidgetInfo::selected(WidgetType::Checkbox, true, on, &property.label));
    if response.on_hover_text(property.help).changed() {
        property.set(cx, Value::bool(on));
    }
}

/// The editor of a flag that is on, off or automatic.
fn three_way(ui: &mut Ui, cx: &mut UiContext, property: &Property, given: Option<bool>) {
    let text = |state| match state {
        None => "Automatic",
        Some(true) => "On",
        Some(false) => "Off",
    };
    let (current, width) = (property.styled(text(given)), ui.available_width());
    widgets::drop_down(ui, &property.label, current, width, |ui| {
        for state in [None, Some(true), Some(false)] {
            match (
                ui.selectable_label(state == given, text(state)).clicked(),
                state,
            ) {
                (true, Some(on)) => property.set(cx, Value::bool(on)),
                (true, None) => property.unset(cx),
                (false, _) => {}
            }
        }
    });
}

pub fn alternative(
    ui: &mut Ui,
    cx: &mut UiContext,
    property: &Property,
    choices: &'static [Record],
) {
    let chosen = property.chosen(choices);
    let current = match (chosen, property.value) {
        (Some(chosen), _) => label_of(chosen.name),
        (None, Some(wrong)) => text_of(wrong),
        (None, None) => format!("Add {}…", property.label.to_lowercase()),
    };
    let (current, width) = (property.styled(current), ui.available_width());
    widgets::drop_down(ui, &property.label, current, width, |ui| {
        if property.default == DefaultValue::Absent
            && ui.selectable_label(chosen.is_none(), "None").clicked()
        {
            property.unset(cx);
        }
        for choice in choices {
            let is_chosen = chosen.is_some_and(|chosen| chosen.name == choice.name);
            let item = ui.selectable_label(is_chosen, label_of(choice.name));
            if item.on_hover_text(choice.help).clicked() && !is_chosen {
                cx.edit(switch(cx, property, chosen, choice));
            }
        }
    });
}

/// Changes to another alternative, keeping the fields that mean the same in both, and a shape's size.
fn switch(cx: &UiContext, property: &Property, from: Option<&Record>, to: &'static Record) -> Edit {
    if let Some(edit) = switch_geometry(cx.document, cx.units, &property.path, to) {
        return edit;
    }
    let kept = to.fields.iter().filter_map(|field| {
        let before = from?
            .field(field.name)
            .filter(|before| before.kind == field.kind)?;
        Some((field.name, property.value?.field(before.name)?.clone()))
    });
    let value = cx.defaults().choice(to, kept.collect());
    let mut edits = vec![Edit::Set {
        path: property.path.clone(),
        value,
    }];
    let has_no_position =
        schema::JOINT_KINDS.contains(to) && schema::joint_position(to.name).is_none();
    if let Some((joint, _)) = property.path.split_last().filter(|_| has_no_position) {
        let paths = schema::POSITION_FIELDS.map(|field| joint.field(field));
        let refused = paths
            .into_iter()
            .filter(|path| cx.document.get(path).is_some());
        edits.extend(refused.map(|path| Edit::Unset { path }));
    }
    Edit::Batch(edits)
}

pub fn reference(ui: &mut Ui, cx: &mut UiContext, property: &Property, target: Target) {
    let current = property.value.map(text_of).filter(|name| !name.is_empty());
    let current = property.styled(current.unwrap_or_else(|| "not set".to_owned()));
    let names = || {
        let mut names = candidates(cx.document, target, &property.path);
        if target == Target::Material {
            names.extend(materials::missing(cx.document).map(|material| material.name.to_owned()));
        }
        names
    };
    if let Some(name) = widgets::pick_name(ui, &property.label, current, names) {
        let wanted =
            |material: &&materials::Material| target == Target::Material && material.name == name;
        let import = materials::missing(cx.document)
            .find(wanted)
            .map(materials::Material::add);
        let set = Edit::Set {
            path: property.path.clone(),
            value: Value::text(&name),
        };
        cx.edit(Edit::Batch(import.into_iter().chain([set]).collect()));
    }
}
