//! A joint's limits in the viewport: an arc or a line, whose ends can be dragged.

use std::f64::consts::TAU;

use egui::{Color32, Pos2};
use nalgebra::{Point3, UnitQuaternion, Vector3};
use trunnion_edit::displacement;
use trunnion_edit::joints::position_of;
use trunnion_edit::space::{fraction_along, tangent_basis};
use trunnion_scene::{Dimension, Edit, ItemId, JointId, JointKind};

use super::glyph;
use crate::context::OverlayPainter;
use crate::document::DocumentCommand;

/// How near the pointer must come to a handle or a marker, in points.
pub const PICK_RADIUS: f32 = 9.0;

/// The radius of an arc, in points.
const RADIUS: f64 = 46.0;

pub struct JointRange {
    /// The anchor and the axis at time zero, moved along with the base.
    origin: Point3<f64>,
    axis: Vector3<f64>,
    /// For a joint that turns: the radius vector of the arc at time zero.
    radius_vector: Option<Vector3<f64>>,
    start: f64,
    position: f64,
    limits: [f64; 2],
    has_handles: bool,
}

impl JointRange {
    pub fn new(painter: &OverlayPainter, id: JointId) -> Option<Self> {
        let (now, joint) = (painter.snapshot, &painter.snapshot.model.joints[id]);
        let (limits, body) = (joint.limits?, &now.bodies[joint.body.index()]);
        let drawn = displacement(now, joint.base) * now.model.bodies[joint.body].pose;
        let (mut origin, mut axis) = (drawn * Point3::from(joint.anchor), drawn * *joint.axis);
        if let JointKind::Strut { base_anchor } = joint.kind {
            // It has no axis but the line through its pins.
            let base = joint.base.map(|id| now.bodies[id.index()].world_from_body);
            let foot = base.unwrap_or_default() * Point3::from(base_anchor);
            axis = (body.world_from_body * Point3::from(joint.anchor) - foot).try_normalize(0.0)?;
            origin = foot + axis * (origin - foot).norm();
        }
        let size = painter.lens.point_size(origin);
        let arm = (body.world_from_body.inverse() * body.center_of_mass).coords - joint.anchor;
        let radius_vector = (arm - *joint.axis * arm.dot(&joint.axis)).try_normalize(1e-6);
        let radius_vector =
            drawn * radius_vector.unwrap_or(tangent_basis(*joint.axis)[0]) * RADIUS * size;
        Some(Self {
            origin,
            axis,
            radius_vector: (position_of(joint)? == Dimension::ANGLE).then_some(radius_vector),
            start: joint.start_position,
            position: now.joints[id.index()].position,
            limits,
            has_handles: joint.place.component.is_none()
                && painter.selection.primary() == Some(&joint.name),
        })
    }

    /// The point of the arc or the line for a joint position.
    pub fn at(&self, position: f64) -> Point3<f64> {
        let moved = self.axis * (position - self.start);
        self.origin
            + self.radius_vector.map_or(moved, |radius_vector| {
                UnitQuaternion::new(moved) * radius_vector
            })
    }

    pub fn draw(&self, painter: &OverlayPainter, color: Color32) {
        const POINTS: u8 = 48;
        let [low, high] = self.limits;
        let span = self
            .radius_vector
            .map_or(high - low, |_| (high - low).min(TAU));
        let line = (0..=POINTS).map(|i| self.at(low + span * f64::from(i) / f64::from(POINTS)));
        glyph::trace(painter, &line.collect::<Vec<_>>(), color);
        if self.radius_vector.is_some() {
            glyph::trace(painter, &[self.origin, self.at(self.position)], color);
        }
        for limit in self.limits {
            match self.has_handles {
                true => painter.dot(self.at(limit), 6.0, Color32::WHITE),
                false => painter.dot(self.at(limit), 3.0, color),
            }
        }
    }

    /// The joint position under the pointer. An angle is unwrapped to lie nearest to `near`.
    fn under(&self, painter: &OverlayPainter, pointer: Pos2, near: f64) -> Option<f64> {
        let (ray, axis) = (painter.lens.ray(pointer), self.axis);
        let offset = |normal| Some(ray.at(ray.meet_plane(self.origin, normal)?) - self.origin);
        if self.radius_vector.is_some() {
            let (from, to) = (self.at(near) - self.origin, offset(axis)?);
            let turn = from.cross(&to).dot(&axis).atan2(from.dot(&to));
            return Some(painter.steps.angle(near + turn));
        }
        let slide = fraction_along(ray, [self.origin, self.origin + axis]);
        Some(painter.steps.length(self.start + slide))
    }
}

/// One end of the selected joint's travel.
pub struct LimitHandle {
    joint: String,
    end: usize,
}

impl LimitHandle {
    pub fn at(painter: &OverlayPainter, pointer: Pos2) -> Option<Self> {
        let joint = painter.selection.primary()?;
        let ItemId::Joint(id) = painter.snapshot.model.find_item(joint)? else {
            return None;
        };
        let range = JointRange::new(painter, id).filter(|range| range.has_handles)?;
        let is_near = |&end: &usize| {
            let place = painter.lens.project(range.at(range.limits[end]));
            place.is_some_and(|place| place.distance(pointer) <= PICK_RADIUS)
        };
        // Where the limits coincide, the upper one is taken.
        let end = [1, 0].into_iter().find(is_near)?;
        let joint = joint.to_owned();
        Some(Self { joint, end })
    }

    /// The edit that takes the limit to the pointer, but not past the other one.
    pub fn follow(
        &self,
        painter: &OverlayPainter,
        pointer: Pos2,
        gesture: u64,
    ) -> Option<DocumentCommand> {
        // The document is ahead of the snapshot by the edits of the last frames.
        let model = painter.document.model();
        let found = [model, &painter.snapshot.model].map(|model| model.find_item(&self.joint));
        let [Some(ItemId::Joint(written)), Some(ItemId::Joint(shown))] = found else {
            return None;
        };
        let (joint, range) = (&model.joints[written], JointRange::new(painter, shown)?);
        let limits = joint.limits?;
        let wanted = range.under(painter, pointer, limits[self.end])?;
        let value = [wanted.min(limits[1]), wanted.max(limits[0])][self.end];
        painter.label(pointer, painter.quantity(value, position_of(joint)?));
        let by = value - limits[self.end];
        let path = joint.place.path.field("limits").index(self.end);
        (by.abs() > 1e-9).then_some(DocumentCommand::Edit {
            edit: Edit::Offset { path, by },
            merge: Some(gesture),
        })
    }
}
