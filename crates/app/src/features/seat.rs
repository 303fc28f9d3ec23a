//! Where on a surface the pointer snaps to.

use egui::Pos2;
use nalgebra::{Isometry3, Point3, UnitQuaternion, Vector3};

use super::{Feature, Pick};
use crate::viewport::canvas::Canvas;

/// How near the pointer must come to a midpoint or a centre to be drawn to it, in points.
const PULL: f32 = 10.0;

impl Canvas<'_> {
    /// The feature whose anchor the pointer snaps to: a corner, a rim, or a nearby midpoint or centre.
    pub fn attraction(&self, place: Pos2, wanted: impl Fn(usize) -> bool) -> Option<Pick> {
        let pick = self.pick_among(place, wanted)?;
        self.attracts(&pick).then_some(pick)
    }

    fn attracts(&self, pick: &Pick) -> bool {
        let [anchor, spot] = [pick.anchor, pick.spot].map(|point| self.lens.project(point));
        self.steps.snapping
            && match pick.feature {
                Feature::Corner(_) | Feature::Rim(_) => true,
                Feature::Ground => false,
                _ => anchor.zip(spot).is_some_and(|(a, b)| a.distance(b) <= PULL),
            }
    }

    /// A frame on the surface under the pointer, with Z out of it and X as nearly along the body's
    /// as can be. It snaps to features, and else to a grid about a face's centre.
    pub fn seat(&self, pick: &Pick) -> Isometry3<f64> {
        let normal = match pick.feature {
            Feature::Rim(_) => pick.axis,
            _ => pick.normal,
        };
        let body = pick
            .body
            .map(|body| self.snapshot.bodies[body].world_from_body);
        let turn = body.unwrap_or_default().rotation;
        let rotation = turn * facing(turn.inverse() * normal);
        let on_grid = |offset: Vector3<f64>| offset.map(|length| self.steps.length(length));
        let offset = pick.spot - pick.anchor;
        let origin: Point3<f64> = match pick.feature {
            Feature::Cylinder { .. } | Feature::Curved(_) => pick.spot,
            Feature::Ground => pick.anchor,
            _ if self.attracts(pick) => pick.anchor,
            Feature::Edge(_) => pick.anchor + pick.axis * self.steps.length(offset.dot(&pick.axis)),
            Feature::Face { .. } => pick.anchor + rotation * on_grid(rotation.inverse() * offset),
            Feature::Corner(_) | Feature::Rim(_) => pick.spot,
        };
        Isometry3::from_parts(origin.into(), rotation)
    }
}

/// Axes with Z along a unit normal, and X level. On a wall, Y is up.
pub fn facing(normal: Vector3<f64>) -> UnitQuaternion<f64> {
    let x = Vector3::z().cross(&normal).try_normalize(1e-6);
    let y = normal.cross(&x.unwrap_or_else(Vector3::x)).normalize();
    UnitQuaternion::from_basis_unchecked(&[y.cross(&normal), y, normal])
}
