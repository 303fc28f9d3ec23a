//! The residual: how far impulses and velocities are from meeting their conditions.
//!
//! Each condition is `F = γ − P(z) = 0`, with the trial impulse `z = γ − u/w` and `P` the
//! projection onto what the constraint allows. The residual is `max |F| √w`, over its value at `γ = 0`.

use crate::problem::{Body, parts};

/// The floor of the residual's squared divisor, as a fraction of the largest `vᵀMv` of a body. It
/// keeps round-off in a fast body's velocity from counting as an error.
const RESIDUAL_FLOOR: f64 = 1e-12;

/// Error norms over a set of constraints.
#[derive(Clone, Copy, Debug, Default)]
pub struct Measure {
    /// `max F² w`.
    pub worst: f64,
    /// `max (F w)²`, a squared velocity.
    pub violation: f64,
    /// `Σ γ u − ½ c γ²`, the constraints' part of the objective.
    pub work: f64,
}

impl Measure {
    #[inline]
    pub fn record(&mut self, squared_error: f64, weight: f64) {
        let error = squared_error * weight;
        self.worst = greater(self.worst, error);
        self.violation = greater(self.violation, error * weight);
    }

    pub fn merge(self, other: Self) -> Self {
        Self {
            worst: greater(self.worst, other.worst),
            violation: greater(self.violation, other.violation),
            work: self.work + other.work,
        }
    }

    /// The residual's divisor, if these are the errors at zero impulses and `liveliest` is the
    /// largest [`squared_speed`] of a body.
    pub fn scale(&self, liveliest: f64) -> f64 {
        self.worst
            .max(RESIDUAL_FLOOR * liveliest)
            .sqrt()
            .max(1e-100)
    }
}

/// Unlike `f64::max`, this keeps a NaN.
#[inline]
pub fn greater(a: f64, b: f64) -> f64 {
    if b <= a || a.is_nan() { a } else { b }
}

/// About `vᵀMv`.
#[inline]
pub fn squared_speed(body: &Body) -> f64 {
    let (linear, angular) = parts(&body.velocity);
    linear.norm_squared() / body.inverse_mass
        + 3.0 * angular.norm_squared() / body.inverse_inertia.trace()
}
