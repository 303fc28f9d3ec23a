//! A part inside a component. Its values belong to the component's file, so they are only shown.

use egui::{Align, Label, Ui};
use egui_phosphor::regular as icons;
use trunnion_scene::{BodyId, Dimension, Drive, Joint, Part};

use super::{component, heading, mass};
use crate::joints;
use crate::panels::{Desk, records, signals};
use crate::widgets::units::quantity;
use crate::widgets::{self, cell, label_of, weak};

pub fn show(ui: &mut Ui, desk: &mut Desk, part: Part) {
    let model = desk.model();
    let (name, place) = model.identify(part);
    heading(ui, records::icon(records::list_of(part)), name, "", |_| {});
    let owner = records::title(desk.document(), &place.path);
    if let Some(component) = place.component {
        let file = &model.components[component].source;
        ui.add(
            Label::new(weak(format!(
                "Defined in {file}. The parameters of {owner} shape it."
            )))
            .wrap(),
        );
    }
    if widgets::text_button(ui, icons::PACKAGE, &format!("Go to {owner}")).clicked() {
        desk.select(records::key_at(desk.document(), &place.path));
    }
    match part {
        Part::Body(body) => mass::summary(ui, desk, body),
        Part::Joint(joint) => describe_joint(ui, desk, &model.joints[joint]),
        Part::Spring(spring) => {
            let spring = &model.springs[spring];
            bodies(ui, desk, spring.base, spring.body);
            fact(
                ui,
                "Stiffness",
                &quantity(desk.units, spring.stiffness, Dimension::STIFFNESS),
            );
            fact(
                ui,
                "Damping",
                &quantity(desk.units, spring.damping, Dimension::DAMPING),
            );
        }
        _ => {}
    }
    component::parameters(
        ui,
        desk,
        &place.path,
        &format!("Parameters of {owner}"),
        true,
    );
    signals::of_part(ui, desk, part);
}

fn describe_joint(ui: &mut Ui, desk: &mut Desk, joint: &Joint) {
    fact(ui, "Kind", &label_of(&joints::kind_of(joint)));
    bodies(ui, desk, joint.base, joint.body);
    if let (Some(limits), Some(dimension)) = (joint.limits, joints::position_of(joint)) {
        let [low, high] = limits.map(|limit| quantity(desk.units, limit, dimension));
        fact(ui, "Limits", &format!("{low} to {high}"));
    }
    let (drive, rating) = match &joint.drive {
        Some(Drive::Position { max_effort, .. }) => ("Position", max_effort.as_ref()),
        Some(Drive::Speed { max_effort, .. }) => ("Speed", max_effort.as_ref()),
        Some(Drive::Effort { .. }) => ("Effort", None),
        Some(Drive::Vibration(_)) => ("Vibration", None),
        Some(Drive::Hydraulic { .. }) => ("Hydraulic", None),
        None => ("None", None),
    };
    fact(ui, "Drive", drive);
    for (label, effort) in [("Max effort", rating), ("Brake", joint.brake.as_ref())] {
        if let Some(effort) = effort {
            let value = effort
                .constant()
                .map(|value| quantity(desk.units, value, effort.dimension()));
            fact(ui, label, value.as_deref().unwrap_or("changes as it runs"));
        }
    }
}

fn bodies(ui: &mut Ui, desk: &mut Desk, base: Option<BodyId>, body: BodyId) {
    for (label, body) in [("Base", base), ("Body", Some(body))] {
        let Some(name) = body.map(|body| &*desk.model().bodies[body].name) else {
            fact(ui, label, "world");
            continue;
        };
        widgets::row(ui, weak(label), |ui| {
            if ui.link(name).clicked() {
                desk.select([name.to_owned()]);
            }
        });
    }
}

/// A row that cannot be edited.
pub fn fact(ui: &mut Ui, label: &str, text: &str) {
    widgets::row(ui, weak(label), |ui| {
        _ = cell(ui, ui.available_width(), Align::Min, text)
    });
}
