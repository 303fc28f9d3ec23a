//! How a shape has moved since an earlier update, and how one has moved relative to another.

use std::f64::consts::FRAC_1_SQRT_2;

use nalgebra::{Matrix3, Vector3};

use super::contact::Contact;

/// A rigid motion: a turn about a shape's centre, and the drift of that.
#[derive(Clone, Copy)]
pub(super) struct Displacement<'a> {
    pub turn: &'a Matrix3<f64>,
    pub drift: &'a Vector3<f64>,
    /// Where the centre is now.
    pub center: &'a Vector3<f64>,
}

/// The motion of a pair's smaller shape over its larger one.
pub(super) struct RelativeDisplacement<'a> {
    small: Displacement<'a>,
    large: Displacement<'a>,
    /// Of the smaller shape's centre, and the difference of the two turns.
    drift: Vector3<f64>,
    turn: Matrix3<f64>,
}

impl<'a> RelativeDisplacement<'a> {
    #[inline(always)]
    pub fn new(small: Displacement<'a>, large: Displacement<'a>) -> Self {
        let drift = small.drift - large.drift;
        let arm = small.center - large.center - drift;
        Self {
            drift: drift - (large.turn * arm - arm),
            turn: small.turn - large.turn,
            small,
            large,
        }
    }

    /// The most that it moves a point within `radius` of the smaller shape's centre.
    #[inline(always)]
    pub fn length(&self, radius: f64) -> f64 {
        self.drift.norm() + radius * FRAC_1_SQRT_2 * self.turn.norm()
    }

    /// Moves a contact's point with the smaller shape, and its normal with the larger. That is exact
    /// for a corner on a face. Otherwise the gap is right to first order in the motion.
    #[inline(always)]
    pub fn carry(&self, contact: &Contact, is_small_first: bool) -> Contact {
        let arm = contact.point - (self.small.center - self.small.drift);
        let normal = self.large.turn * contact.normal;
        let rise = normal.dot(&(self.drift + self.turn * arm));
        let point = self.small.center + self.small.turn * arm;
        let (point, gap) = match is_small_first {
            true => (point, contact.gap - rise),
            false => (point - normal * rise, contact.gap + rise),
        };
        Contact {
            normal,
            point,
            gap,
            ..*contact
        }
    }
}

/// The least rotation that takes one unit vector to another. It is not finite if they are opposed.
#[inline]
pub(super) fn swing(from: &Vector3<f64>, to: &Vector3<f64>) -> Matrix3<f64> {
    let (axis, cosine) = (from.cross(to), from.dot(to));
    let along = axis / (1.0 + cosine);
    Matrix3::from_diagonal_element(1.0 - along.dot(&axis))
        + axis.cross_matrix()
        + along * axis.transpose()
}
