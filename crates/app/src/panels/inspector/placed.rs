//! A part inside a component. Its values belong to the component's file, so they are only shown.

use egui::{Label, Ui};
use egui_phosphor::regular as icons;
use trunnion_edit::joints::{kind_of, position_of};
use trunnion_edit::records;
use trunnion_scene::schema::Kind;
use trunnion_scene::{BodyId, Drive, Element, ItemId, JointId};
use trunnion_ui::units::quantity;
use trunnion_ui::widgets::{self, fact, label_of, weak};

use super::{component, heading, mass};
use crate::context::UiContext;
use crate::forms::{list_icon, record_title};
use crate::panels::signals;

pub fn show(ui: &mut Ui, cx: &mut UiContext, part: ItemId) {
    let model = cx.model();
    let (name, place) = model.identify(part);
    heading::show(
        ui,
        list_icon(records::list_of(model, part)),
        name,
        "",
        |_| {},
    );
    let owner = record_title(cx.document, &place.path);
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
        cx.select(records::key_at(cx.document, &place.path));
    }
    match part {
        ItemId::Body(body) => mass::summary(ui, cx, body),
        ItemId::Joint(joint) => describe_joint(ui, cx, joint),
        _ => model
            .elements_of(part)
            .for_each(|id| describe_element(ui, cx, &model.elements[id])),
    }
    component::parameters(ui, cx, &place.path, &format!("Parameters of {owner}"), true);
    signals::of_part(ui, cx, part);
}

fn describe_joint(ui: &mut Ui, cx: &mut UiContext, id: JointId) {
    let joint = &cx.model().joints[id];
    fact(ui, "Kind", &label_of(&kind_of(joint)));
    body_link(ui, cx, "Base", joint.base);
    body_link(ui, cx, "Body", Some(joint.body));
    if let (Some(limits), Some(dimension)) = (joint.limits, position_of(joint)) {
        let [low, high] = limits.map(|limit| quantity(cx.units, limit, dimension));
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
    let motor = cx.model().motor_of(id);
    fact(ui, "Drive", motor.map_or(drive, |motor| &motor.name));
    for (label, effort) in [("Max effort", rating), ("Brake", joint.brake.as_ref())] {
        if let Some(effort) = effort {
            let value = effort
                .constant()
                .map(|value| quantity(cx.units, value, effort.dimension()));
            fact(ui, label, value.as_deref().unwrap_or("changes as it runs"));
        }
    }
}

/// Its bodies and its constants.
fn describe_element(ui: &mut Ui, cx: &mut UiContext, element: &Element) {
    for field in element.kind.record.fields {
        let label = label_of(field.name);
        if let Some(body) = element.properties.body(field.name) {
            body_link(ui, cx, &label, body);
        } else if let Some(value) = element.properties.number(field.name)
            && let Kind::Quantity(rules) = field.kind
            && let Some(dimension) = rules.measure.dimension(None)
        {
            fact(ui, &label, &quantity(cx.units, value, dimension));
        }
    }
}

fn body_link(ui: &mut Ui, cx: &mut UiContext, label: &str, body: Option<BodyId>) {
    let Some(name) = body.map(|body| &*cx.model().bodies[body].name) else {
        return fact(ui, label, "world");
    };
    widgets::row(ui, weak(label), |ui| {
        if ui.link(name).clicked() {
            cx.select([name.to_owned()]);
        }
    });
}
