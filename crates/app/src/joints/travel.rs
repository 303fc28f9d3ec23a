//! A joint's limits in the viewport: an arc or a rail, whose ends can be dragged.

use std::f64::consts::TAU;

use egui::{Color32, Pos2};
use nalgebra::{Point3, UnitQuaternion, Vector3};
use trunnion_scene::{Dimension, Edit, JointId, Part};

use super::marks::REACH;
use super::{glyph, position_of};
use crate::Command;
use crate::editor::motion;
use crate::viewport::canvas::{Canvas, across, share_along};

/// The radius of an arc, in points.
const RADIUS: f64 = 46.0;

pub struct Travel {
    /// The anchor and the axis as they are drawn, carried along by the base.
    origin: Point3<f64>,
    axis: Vector3<f64>,
    /// For a joint that turns: from the origin to the arc, toward the body as it is drawn.
    hand: Option<Vector3<f64>>,
    start: f64,
    position: f64,
    limits: [f64; 2],
    has_handles: bool,
}

impl Travel {
    pub fn of(canvas: &Canvas, id: JointId) -> Option<Self> {
        let (now, joint) = (canvas.snapshot, &canvas.snapshot.model.joints[id]);
        let (limits, body) = (joint.limits?, &now.bodies[joint.body.index()]);
        let drawn = motion(now, joint.base) * now.model.bodies[joint.body].pose;
        let origin = drawn * Point3::from(joint.anchor);
        let size = canvas.lens.point_size(origin);
        let arm = (body.world_from_body.inverse() * body.center_of_mass).coords - joint.anchor;
        let hand = (arm - *joint.axis * arm.dot(&joint.axis)).try_normalize(1e-6);
        let hand = drawn * hand.unwrap_or(across(*joint.axis)[0]) * RADIUS * size;
        Some(Self {
            origin,
            axis: drawn * *joint.axis,
            hand: (position_of(joint)? == Dimension::ANGLE).then_some(hand),
            start: joint.start_position,
            position: now.joints[id.index()].position,
            limits,
            has_handles: joint.place.component.is_none()
                && canvas.editor.selection.primary() == Some(&joint.name),
        })
    }

    /// Where a position lies on the arc or the rail.
    pub fn at(&self, position: f64) -> Point3<f64> {
        let moved = self.axis * (position - self.start);
        self.origin
            + self
                .hand
                .map_or(moved, |hand| UnitQuaternion::new(moved) * hand)
    }

    pub fn draw(&self, canvas: &Canvas, color: Color32) {
        const POINTS: u8 = 48;
        let [low, high] = self.limits;
        let span = self.hand.map_or(high - low, |_| (high - low).min(TAU));
        let line = (0..=POINTS).map(|i| self.at(low + span * f64::from(i) / f64::from(POINTS)));
        glyph::trace(canvas, &line.collect::<Vec<_>>(), color);
        if self.hand.is_some() {
            glyph::trace(canvas, &[self.origin, self.at(self.position)], color);
        }
        for limit in self.limits {
            match self.has_handles {
                true => canvas.dot(self.at(limit), 6.0, Color32::WHITE),
                false => canvas.dot(self.at(limit), 3.0, color),
            }
        }
    }

    /// The position under the pointer. Of an angle's many, the one nearest to `near`.
    fn under(&self, canvas: &Canvas, pointer: Pos2, near: f64) -> Option<f64> {
        let (ray, axis) = (canvas.lens.ray(pointer), self.axis);
        let offset = |normal| Some(ray.at(ray.meet_plane(self.origin, normal)?) - self.origin);
        if self.hand.is_some() {
            let (from, to) = (self.at(near) - self.origin, offset(axis)?);
            let turn = from.cross(&to).dot(&axis).atan2(from.dot(&to));
            return Some(canvas.steps.angle(near + turn));
        }
        let slide = share_along(ray, [self.origin, self.origin + axis]);
        Some(canvas.steps.length(self.start + slide))
    }
}

/// One end of the selected joint's travel.
pub struct Limit {
    joint: String,
    end: usize,
}

impl Limit {
    pub fn at(canvas: &Canvas, pointer: Pos2) -> Option<Self> {
        let joint = canvas.editor.selection.primary()?;
        let Part::Joint(id) = canvas.snapshot.model.find(joint)? else {
            return None;
        };
        let travel = Travel::of(canvas, id).filter(|travel| travel.has_handles)?;
        let is_near = |&end: &usize| {
            let place = canvas.lens.project(travel.at(travel.limits[end]));
            place.is_some_and(|place| place.distance(pointer) <= REACH)
        };
        // Limits that coincide part by the upper one.
        let end = [1, 0].into_iter().find(is_near)?;
        let joint = joint.to_owned();
        Some(Self { joint, end })
    }

    /// The edit that takes the limit to the pointer, but not past the other one.
    pub fn follow(&self, canvas: &Canvas, pointer: Pos2, gesture: u64) -> Option<Command> {
        // The document is ahead of the snapshot by the edits of the last frames.
        let model = canvas.editor.model();
        let found = [model, &canvas.snapshot.model].map(|model| model.find(&self.joint));
        let [Some(Part::Joint(written)), Some(Part::Joint(shown))] = found else {
            return None;
        };
        let (joint, travel) = (&model.joints[written], Travel::of(canvas, shown)?);
        let limits = joint.limits?;
        let wanted = travel.under(canvas, pointer, limits[self.end])?;
        let value = [wanted.min(limits[1]), wanted.max(limits[0])][self.end];
        canvas.label(pointer, canvas.quantity(value, position_of(joint)?));
        let by = value - limits[self.end];
        let path = joint.place.path.field("limits").index(self.end);
        (by.abs() > 1e-9).then_some(Command::Edit {
            edit: Edit::Offset { path, by },
            merge: Some(gesture),
        })
    }
}
