//! The tools for motors, pumps and batteries, and the first values of a cylinder.

use std::f64::consts::FRAC_PI_4;

use trunnion_edit::features::Feature;
use trunnion_edit::joints::position_of;
use trunnion_edit::records;
use trunnion_scene::schema::ElementKind;
use trunnion_scene::{BodyId, Dimension, Edit, ItemId, JointId, Model, Path, Value};
use trunnion_ui::theme;

use super::couple::joint_at;
use super::record::{GRAVITY, add_record, round, written, written_vector};
use crate::context::{OverlayPainter, Pointer, Progress, Tool, UiContext};
use crate::overlays::markers::{self, Marker};

/// A new cylinder or motor moves this many times the weight of its part, which allows for a lever.
const RESERVE: f64 = 5.0;
const RELIEF_PRESSURE: f64 = 180e5; // Pa
/// A new cylinder's bore is at least this share of its length, and its stroke each way is this share.
const MIN_BORE: f64 = 0.06;
const HALF_STROKE: f64 = 0.25;
/// The time in which it runs through its stroke, in seconds.
const STROKE_TIME: f64 = 4.0;
const GEAR_RATIO: f64 = 20.0;
/// The pinion of a new motor on a slide, and the least lever of one on a hinge, in metres.
const PINION: f64 = 0.05;

/// The `limits` and the `drive` of a cylinder that is this long, on a part of this weight.
pub fn cylinder_fields(cx: &UiContext, length: f64, weight: f64) -> [(&'static str, Value); 2] {
    let needed = (RESERVE * weight / RELIEF_PRESSURE / FRAC_PI_4).sqrt();
    let (bore, travel) = (
        round(needed.max(MIN_BORE * length)),
        round(HALF_STROKE * length),
    );
    let flow = round(FRAC_PI_4 * bore * bore * 2.0 * travel / STROKE_TIME * 6e4) / 6e4;
    let mut drive = vec![
        ("valve", Value::number(0.0)),
        ("bore", written(cx, bore, Dimension::LENGTH)),
        ("rod", written(cx, 0.6 * bore, Dimension::LENGTH)),
        ("flow", written(cx, flow, Dimension::FLOW)),
        (
            "relief_pressure",
            written(cx, RELIEF_PRESSURE, Dimension::PRESSURE),
        ),
    ];
    drive.extend(newest(cx.model(), "pump"));
    let limits = [-travel, travel].map(|end| written(cx, end, Dimension::LENGTH));
    [
        ("limits", Value::tuple(limits)),
        ("drive", Value::tagged("Hydraulic", drive)),
    ]
}

/// A field that names the scene's last element of the kind that it is called after.
fn newest(model: &Model, kind: &'static str) -> Option<(&'static str, Value)> {
    let elements = model
        .elements
        .iter()
        .filter(|it| it.kind.record.name == kind);
    Some((kind, Value::text(&elements.last()?.name)))
}

/// Puts a motor on the joint that is clicked.
#[derive(Default)]
pub struct AddMotor;

impl AddMotor {
    fn make(cx: &mut UiContext, painter: &OverlayPainter, id: JointId) {
        let joint = &painter.snapshot.model.joints[id];
        let part = &painter.snapshot.bodies[joint.body.index()];
        let slides = position_of(joint) == Some(Dimension::LENGTH);
        let lever = match slides {
            true => PINION,
            false => (part.center_of_mass - markers::anchor(painter, id))
                .norm()
                .max(PINION),
        };
        let torque = round(RESERVE * part.mass * GRAVITY * lever / GEAR_RATIO);
        let mut fields = vec![
            ("joint", Value::text(&joint.name)),
            ("speed", Value::text("300 rpm")),
            ("max_torque", written(cx, torque, Dimension::TORQUE)),
            ("gear_ratio", Value::number(GEAR_RATIO)),
        ];
        fields.extend(slides.then(|| ("radius", written(cx, PINION, Dimension::LENGTH))));
        fields.extend(newest(cx.model(), "battery"));
        add_record(
            cx,
            "motors",
            &format!("{}_motor", records::short_name(&joint.name)),
            fields,
        );
    }
}

impl Tool for AddMotor {
    fn hint(&self) -> String {
        "Click a joint that has no drive, or its part".to_owned()
    }

    fn update(
        &mut self,
        pointer: Pointer,
        painter: &OverlayPainter,
        cx: &mut UiContext,
    ) -> Progress {
        let model = &painter.snapshot.model;
        let is_free = |id: JointId| {
            let joint = &model.joints[id];
            position_of(joint).is_some() && joint.drive.is_none() && model.motor_of(id).is_none()
        };
        if let Some(place) = pointer.place
            && let Some(id) = joint_at(painter, place, is_free)
        {
            let (name, at) = (&model.joints[id].name, markers::anchor(painter, id));
            let part = ItemId::Joint(id);
            Marker { name, part, at }.draw(painter, theme::ACCENT);
            painter.label(place, name.to_string());
            if pointer.clicked {
                Self::make(cx, painter, id);
            }
        }
        Progress::Working
    }
}

/// Stands a pump or a battery where the click is, and connects all that could draw from it and has no supply.
pub struct AddSupply(pub &'static ElementKind);

impl AddSupply {
    fn make(&self, cx: &mut UiContext, given: Vec<(&'static str, Value)>) {
        let (model, field) = (cx.model(), self.0.record.name);
        let name = records::free_name(cx.document, field);
        let value = cx.defaults().record(self.0.record, given);
        let list = Path::from(self.0.list);
        let consumers = model.elements.iter().filter(|it| {
            it.place.component.is_none()
                && it.kind.record.field(field).is_some()
                && it.properties.text(field).is_none()
        });
        let connections = consumers.map(|it| {
            let steps = [it.place.path.steps(), it.within.steps()].concat();
            Edit::Set {
                path: Path::from(&steps[..]).field(field),
                value: Value::text(&name),
            }
        });
        let edits = [Edit::Push { list, value }].into_iter().chain(connections);
        cx.edit(Edit::Batch(edits.collect()));
        cx.inspect(name);
    }
}

impl Tool for AddSupply {
    fn hint(&self) -> String {
        format!("Click where the {} is to stand", self.0.record.name)
    }

    fn update(
        &mut self,
        pointer: Pointer,
        painter: &OverlayPainter,
        cx: &mut UiContext,
    ) -> Progress {
        let Some((place, pick)) = pointer
            .place
            .and_then(|place| Some((place, painter.pick(place)?)))
        else {
            return Progress::Working;
        };
        let now = painter.snapshot;
        let body = pick.body.filter(|_| pick.feature != Feature::Ground);
        let name = body.map_or("world", |body| &now.model.bodies[BodyId::new(body)].name);
        painter.dot(pick.spot, 4.5, theme::ACCENT);
        painter.label(place, format!("On {name}"));
        if pointer.clicked {
            let pose = body.map(|body| now.bodies[body].world_from_body);
            let point = pose.unwrap_or_default().inverse() * pick.spot;
            let point = point.coords.map(|length| painter.steps.length(length));
            let position = written_vector(cx, point, Dimension::LENGTH);
            self.make(
                cx,
                vec![("body", Value::text(name)), ("position", position)],
            );
        }
        Progress::Working
    }
}
