//! Editors for fields that take one of a few values.

use egui::{Ui, WidgetInfo, WidgetType};
use trunnion_scene::schema::{self, Preset, Record, Target};
use trunnion_scene::{Edit, Path, Step, Value};

use super::fresh::{candidates, fresh_choice};
use super::{Property, written};
use crate::devices::{Binding, Control};
use crate::panels::{Desk, controls, materials, records};
use crate::widgets::{self, label_of};

pub fn flag(ui: &mut Ui, desk: &mut Desk, property: &Property) {
    let given = property.value.and_then(Value::as_bool);
    let Preset::Bool(default) = property.preset else {
        return three_way(ui, desk, property, given);
    };
    let mut on = given.unwrap_or(default);
    let response = ui.checkbox(&mut on, "");
    response.widget_info(|| WidgetInfo::selected(WidgetType::Checkbox, true, on, &property.label));
    if response.on_hover_text(property.help).changed() {
        property.set(desk, Value::bool(on));
    }
}

/// A flag whose default depends on other things.
fn three_way(ui: &mut Ui, desk: &mut Desk, property: &Property, given: Option<bool>) {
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
                (true, Some(on)) => property.set(desk, Value::bool(on)),
                (true, None) => property.unset(desk),
                (false, _) => {}
            }
        }
    });
}

pub fn alternative(ui: &mut Ui, desk: &mut Desk, property: &Property, choices: &'static [Record]) {
    let chosen = property.chosen(choices);
    let current = match (chosen, property.value) {
        (Some(chosen), _) => label_of(chosen.name),
        (None, Some(wrong)) => written(wrong),
        (None, None) => format!("Add {}…", property.label.to_lowercase()),
    };
    let (current, width) = (property.styled(current), ui.available_width());
    widgets::drop_down(ui, &property.label, current, width, |ui| {
        if property.preset == Preset::Absent
            && ui.selectable_label(chosen.is_none(), "None").clicked()
        {
            property.unset(desk);
        }
        for choice in choices {
            let is_chosen = chosen.is_some_and(|chosen| chosen.name == choice.name);
            let item = ui.selectable_label(is_chosen, label_of(choice.name));
            if item.on_hover_text(choice.help).clicked() && !is_chosen {
                desk.edit(switch(desk, property, chosen, choice));
            }
        }
    });
}

/// Changes to another alternative, keeping the fields that mean the same in both.
fn switch(desk: &Desk, property: &Property, from: Option<&Record>, to: &'static Record) -> Edit {
    let kept = to.fields.iter().filter_map(|field| {
        let before = from?
            .field(field.name)
            .filter(|before| before.kind == field.kind)?;
        Some((field.name, property.value?.field(before.name)?.clone()))
    });
    let value = fresh_choice(desk, to, kept.collect());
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
            .filter(|path| desk.document().get(path).is_some());
        edits.extend(refused.map(|path| Edit::Unset { path }));
    }
    Edit::Batch(edits)
}

pub fn reference(ui: &mut Ui, desk: &mut Desk, property: &Property, target: Target) {
    let current = property.value.map(written).filter(|name| !name.is_empty());
    let current = property.styled(current.unwrap_or_else(|| "not set".to_owned()));
    let names = || {
        let mut names = candidates(desk, target, &property.path);
        if target == Target::Material {
            names.extend(materials::missing(desk).map(|material| material.name.to_owned()));
        }
        names
    };
    if let Some(name) = widgets::pick_name(ui, &property.label, current, names) {
        let wanted =
            |material: &&materials::Material| target == Target::Material && material.name == name;
        let import = materials::missing(desk)
            .find(wanted)
            .map(materials::Material::add);
        let set = Edit::Set {
            path: property.path.clone(),
            value: Value::text(&name),
        };
        desk.edit(Edit::Batch(import.into_iter().chain([set]).collect()));
    }
}

/// The key, button or axis that this field holds, which is changed by using another.
pub fn control(ui: &mut Ui, desk: &mut Desk, property: &Property, binding: Binding) {
    let current = property.value.map(written);
    let (name, width) = (&property.label, ui.available_width());
    if controls::bind_button(ui, desk, &binding, name, current.as_deref(), width) {
        controls::listen(desk, binding);
    }
}

/// What would be bound by setting the field at `path`, if it is one of an input's controls.
pub fn binding_at(path: &Path) -> Option<Binding> {
    let [
        _,
        _,
        Step::Field(list),
        Step::Index(index),
        Step::Field(field),
    ] = path.steps()
    else {
        return None;
    };
    let increase = field == "increase";
    let control = match (&**list, &**field) {
        ("keys", _) => Control::Key { increase },
        ("buttons", "increase" | "decrease") => Control::Button { increase },
        ("axes", "axis") => Control::Axis,
        _ => return None,
    };
    Some(Binding {
        input: records::record_at(path),
        control,
        index: *index,
    })
}
