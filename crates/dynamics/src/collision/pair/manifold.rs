//! The points at which two shapes touch, and the tolerances by which they are found.

use nalgebra::Vector3;

use super::solid::Placement;

/// Shapes that overlap sideways by less than this share of the smaller one's radius only graze.
const GRAZE: f64 = 1e-4;
/// An overlap under this share of that radius is not worth the search for a shorter way out.
pub(super) const NEGLIGIBLE: f64 = 1e-3;
/// Bodies at rest overlap by this share of that radius at most.
pub(in crate::collision) const SHALLOW: f64 = 1e-2;

/// Shapes at rest get a contact within this share of that radius.
const CUSHION: f64 = 0.01;
/// A body that is held up falls short of its free travel by its sag, and by half as much again if it
/// is slightly sunk and being pushed out.
const SAG_ALLOWANCE: f64 = 1.5;

/// The steps ahead over which a contact can stop a body. The midpoint rule gives its impulse half a
/// step in, and that keeps the gap open for a whole step more.
pub(in crate::collision) const HORIZON: f64 = 1.5;

/// The gap within which shapes are given a contact. `motion` is how far they may close in the step
/// at their free speeds, and `sag` is g h².
pub(in crate::collision) fn envelope(size: f64, motion: f64, sag: f64) -> f64 {
    CUSHION * size + HORIZON * motion + 2.0 * sag
}

/// What is left of a free `travel` of one shape past another, if either is held up against its `fall`.
#[inline(always)]
pub(in crate::collision) fn held(
    travel: &Vector3<f64>,
    fall: f64,
    down: &Vector3<f64>,
) -> Vector3<f64> {
    travel - down * travel.dot(down).max(-fall).min(fall)
}

/// The lengths by which a pair is judged. No tolerance is absolute.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::collision) struct Scale {
    /// The bounding radius of the smaller shape.
    pub(super) size: f64,
    pub(super) graze: f64,
    pub envelope: f64,
    /// What is left of the envelope without turning and the fall under gravity.
    pub(super) least_envelope: f64,
    /// The part of a free body's travel that is due to gravity.
    pub(super) sag: f64,
    /// The direction of that part, or zero.
    down: Vector3<f64>,
    /// The normal of the pair's deepest contact in the last step.
    pub hint: Option<Vector3<f64>>,
    /// Whether the shapes may overlap deeply, as when one was just put there.
    pub may_be_deep: bool,
}

impl Scale {
    #[inline]
    pub fn new(size: f64, [a, b]: &[Placement; 2], sag: f64, down: Vector3<f64>) -> Self {
        let (travel, fall) = (b.travel - a.travel, HORIZON * sag);
        let motion = travel.norm() + a.spin.norm() + b.spin.norm();
        Self {
            least_envelope: (CUSHION * size).max(2.0 * sag) + held(&travel, fall, &down).norm(),
            envelope: envelope(size, motion / HORIZON, sag),
            sag: fall,
            down,
            ..Self::at_rest(size)
        }
    }

    pub fn at_rest(size: f64) -> Self {
        Self {
            size,
            graze: GRAZE * size,
            envelope: envelope(size, 0.0, 0.0),
            least_envelope: envelope(size, 0.0, 0.0),
            sag: 0.0,
            down: Vector3::zeros(),
            hint: None,
            may_be_deep: false,
        }
    }

    /// How much of its free travel along a direction a body will not make if something holds it up.
    pub(super) fn held_up(&self, direction: &Vector3<f64>) -> f64 {
        SAG_ALLOWANCE * self.sag * self.down.dot(direction).abs()
    }

    /// Travel sideways below this length has no meaningful direction.
    pub(super) fn noise(&self) -> f64 {
        1e-2 * self.sag + 1e-6 * self.graze
    }

    /// Whether a round shape's turning about its axis would close this gap from a point of its rim.
    /// That turning leaves its surface in place, so a contact there would stop it for no cause.
    pub(super) fn is_closed_by_roll(
        &self,
        at: &Placement,
        point: &Vector3<f64>,
        outward: &Vector3<f64>,
        gap: f64,
    ) -> bool {
        let travel = at.rotation.column(2).cross(&(point - at.origin)) * at.roll;
        travel.dot(outward) > gap.max(0.0) / 2.0 + 1e-2 * self.graze
    }
}

/// A point on the first shape, and the way from it to the second.
#[derive(Clone, Copy, Debug)]
pub(in crate::collision) struct ManifoldPoint {
    pub point: Vector3<f64>,
    pub normal: Vector3<f64>,
    pub gap: f64,
}

impl ManifoldPoint {
    #[inline(always)]
    pub(super) fn on_second(&self) -> Vector3<f64> {
        self.point + self.normal * self.gap
    }

    /// The same contact with the shapes in the other order.
    #[inline(always)]
    pub(super) fn flipped(&self) -> Self {
        Self {
            point: self.on_second(),
            normal: -self.normal,
            gap: self.gap,
        }
    }

    /// Takes a contact that was found with the second shape moved by `shift` back to the present.
    /// The point keeps its place on the second shape or on the first.
    pub fn move_back(&mut self, shift: &Vector3<f64>, with_second: bool) {
        let closed = self.normal.dot(shift);
        self.gap -= closed;
        if with_second {
            self.point -= shift - self.normal * closed;
        }
    }
}
