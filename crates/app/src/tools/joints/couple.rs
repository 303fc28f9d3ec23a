//! The tool for couplings: a click on each joint, or on the part that it carries.

use egui::Pos2;
use trunnion_edit::joints::position_of;
use trunnion_scene::schema::{self, Field, Kind, Record, Target};
use trunnion_scene::{Dimension, Geometry, ItemId, Joint, JointId, Model, Value, format_number};
use trunnion_ui::theme;
use trunnion_ui::widgets::label_of;

use super::record::{add_record, written};
use crate::context::{OverlayPainter, Pointer, Progress, Tool, UiContext};
use crate::overlays::markers::{self, Marker};

pub struct Couple {
    kind: &'static Record,
    /// The joints that have been clicked.
    joints: Vec<String>,
}

impl Couple {
    pub fn new(kind: &str) -> Self {
        let mut kinds = schema::COUPLING_KINDS.iter();
        let kind = kinds.find(|record| record.name == kind);
        Self {
            kind: kind.expect("the menu names the format's kinds"),
            joints: Vec::new(),
        }
    }

    fn fields(&self) -> impl Iterator<Item = &'static Field> + use<> {
        let fields = self.kind.fields.iter();
        fields.filter(|field| field.kind == Kind::Reference(Target::Joint))
    }

    /// Whether the next field can take this joint.
    fn accepts(&self, joint: &Joint) -> bool {
        let needed = match self.fields().nth(self.joints.len()).map(|field| field.name) {
            Some("leader" | "follower") => position_of(joint),
            Some("rack") => Some(Dimension::LENGTH),
            _ => Some(Dimension::ANGLE),
        };
        let is_taken = self.joints.iter().any(|name| **name == *joint.name);
        needed.is_some() && position_of(joint) == needed && !is_taken
    }

    /// Adds the coupling, with its ratio or radius taken from the wheels' radii.
    fn make(&self, cx: &mut UiContext) {
        let names = self.joints.iter().map(|name| Value::text(name));
        let mut given: Vec<_> = self.fields().map(|field| field.name).zip(names).collect();
        let [first, second] = [0, 1].map(|i| radius(cx.model(), &self.joints[i]));
        match (self.kind.name, first, second) {
            ("Gear" | "Belt", Some(first), Some(second)) => {
                given.push(("ratio", Value::quantity(&format_number(second / first, 9))));
            }
            (_, Some(first), _) => given.push(("radius", written(cx, first, Dimension::LENGTH))),
            _ => {}
        }
        let kind = cx.defaults().choice(self.kind, given);
        let wanted_name = label_of(self.kind.name).to_lowercase().replace(' ', "_");
        add_record(cx, "couplings", &wanted_name, vec![("kind", kind)]);
    }
}

impl Tool for Couple {
    fn hint(&self) -> String {
        let help = self
            .fields()
            .nth(self.joints.len())
            .map_or("", |field| field.help);
        format!(
            "Click {}, or its part",
            help.trim_end_matches('.').to_lowercase()
        )
    }

    fn update(
        &mut self,
        pointer: Pointer,
        painter: &OverlayPainter,
        cx: &mut UiContext,
    ) -> Progress {
        let model = &painter.snapshot.model;
        self.joints
            .retain(|name| joint_named(model, name).is_some());
        let hovered = pointer
            .place
            .and_then(|place| joint_at(painter, place, |id| self.accepts(&model.joints[id])));
        let chosen = self
            .joints
            .iter()
            .filter_map(|name| joint_named(model, name));
        for id in chosen.chain(hovered) {
            let (name, at) = (&model.joints[id].name, markers::anchor(painter, id));
            Marker {
                name,
                part: ItemId::Joint(id),
                at,
            }
            .draw(painter, theme::ACCENT);
        }
        if let Some((id, place)) = hovered.zip(pointer.place) {
            let name = model.joints[id].name.to_string();
            self.joints.extend(pointer.clicked.then(|| name.clone()));
            painter.label(place, name);
        }
        if self.joints.len() == self.fields().count() {
            self.make(cx);
            self.joints.clear();
        }
        Progress::Working
    }
}

/// Of the joints that are `wanted`, the one whose marker or whose part is under the pointer.
pub fn joint_at(
    painter: &OverlayPainter,
    place: Pos2,
    wanted: impl Fn(JointId) -> bool,
) -> Option<JointId> {
    let marked = markers::at(painter, place).map(|marker| marker.part);
    let body = painter.pick(place).and_then(|pick| pick.body);
    let joints = || painter.snapshot.model.joints.entries();
    let clicked = joints().filter(|(id, _)| marked == Some(ItemId::Joint(*id)));
    let carrying = joints().filter(|(_, joint)| Some(joint.body.index()) == body);
    clicked
        .chain(carrying)
        .map(|(id, _)| id)
        .find(|&id| wanted(id))
}

fn joint_named(model: &Model, name: &str) -> Option<JointId> {
    match model.find_item(name)? {
        ItemId::Joint(id) => Some(id),
        _ => None,
    }
}

/// The radius of the largest cylinder in the body that a joint carries.
fn radius(model: &Model, joint: &str) -> Option<f64> {
    let shapes = &model.bodies[model.joints[joint_named(model, joint)?].body].shapes;
    let radii = shapes.iter().filter_map(|shape| match shape.geometry {
        Geometry::Cylinder { radius, .. } => Some(radius),
        _ => None,
    });
    radii.reduce(f64::max)
}
