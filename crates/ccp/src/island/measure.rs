//! The residual: how far impulses and velocities are from meeting their conditions.
//!
//! Each condition is `F = γ − P(z) = 0`, with the trial impulse `z = γ − u/w` and `P` the
//! projection onto what the constraint allows. The residual is `max |F| √w`, over its value at `γ = 0`.

use nalgebra::Vector3;

use super::{Cone, Kind, System, triple};
use crate::parallel::{self, Grain};
use crate::{Body, Friction, cone};

/// The floor of the residual's squared divisor, as a share of a body's `vᵀMv`. It keeps round-off
/// in a fast body's velocity from counting as an error.
pub const LIVELINESS: f64 = 1e-12;

/// The errors of some constraints.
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
    fn note(&mut self, squared_error: f64, weight: f64) {
        let error = squared_error * weight;
        // Written so that a value which is not a number is kept.
        self.worst = if error <= self.worst || self.worst.is_nan() {
            self.worst
        } else {
            error
        };
        self.violation = self.violation.max(error * weight);
    }

    pub fn with(self, other: Self) -> Self {
        Self {
            worst: self.worst.max(other.worst),
            violation: self.violation.max(other.violation),
            work: self.work + other.work,
        }
    }
}

/// The trial impulse of a contact, and its error.
pub struct Trial {
    pub impulse: Vector3<f64>,
    pub error: Vector3<f64>,
}

impl System {
    /// `shift` is taken off the trial impulse; Newton's method puts its proximal term there.
    #[inline]
    pub fn try_contact(
        &self,
        first: usize,
        cone: &Cone,
        friction: Friction,
        [impulse, mut rate, shift]: [Vector3<f64>; 3],
    ) -> Trial {
        if friction == Friction::Relaxed {
            rate.x -= cone.friction * rate.yz().norm();
        }
        let (normal, tangential) = (self.lines[first].weight, self.lines[first + 1].weight);
        let trial = impulse - shift - cone::join(rate.x / normal, rate.yz() / tangential);
        Trial {
            impulse: trial,
            error: impulse - cone::clip(trial, cone.friction),
        }
    }

    /// The errors of the lines, if they had these impulses and these rates `u`.
    pub fn measure_at(
        &self,
        friction: Friction,
        impulses: impl Fn(usize) -> f64,
        rates: impl Fn(usize) -> f64,
    ) -> Measure {
        let mut measure = Measure::default();
        for unit in &self.units {
            let (mut impulse, mut rate) = ([0.0; 6], [0.0; 6]);
            for (index, line) in unit.lines().enumerate() {
                (impulse[index], rate[index]) = (impulses(line), rates(line));
                measure.work += impulse[index]
                    * (rate[index] - 0.5 * self.lines[line].compliance * impulse[index]);
            }
            let lines = &self.lines[unit.lines()];
            match unit.kind {
                Kind::Contact(cone) => {
                    let error = self
                        .try_contact(
                            unit.first,
                            &cone,
                            friction,
                            [triple(&impulse, 0), triple(&rate, 0), Vector3::zeros()],
                        )
                        .error;
                    measure.note(error.x * error.x, lines[0].weight);
                    measure.note(error.yz().norm_squared(), lines[1].weight);
                }
                Kind::Equalities { .. } => lines.iter().zip(rate).for_each(|(line, rate)| {
                    measure.note((rate / line.weight).powi(2), line.weight)
                }),
                Kind::Bounded([low, high]) => {
                    let error =
                        impulse[0] - (impulse[0] - rate[0] / lines[0].weight).max(low).min(high);
                    measure.note(error * error, lines[0].weight);
                }
            }
        }
        measure
    }

    /// The errors of the lines now.
    pub fn measure(&self, friction: Friction) -> Measure {
        self.measure_at(friction, |line| self.impulses[line], |line| self.rate(line))
    }

    /// The errors of the lines with no impulses at all.
    pub fn measure_unloaded(&self, friction: Friction) -> Measure {
        self.measure_at(friction, |_| 0.0, |line| self.unloaded_rate(line))
    }

    /// The residual's divisor.
    pub fn scale(&self, unloaded: &Measure) -> f64 {
        let liveliness = |body: &Body| {
            let (linear, angular) = crate::parts(&body.velocity);
            linear.norm_squared() / body.inverse_mass
                + 3.0 * angular.norm_squared() / body.inverse_inertia.trace()
        };
        let of_run = |bodies: &[Body]| bodies.iter().map(liveliness).fold(0.0, f64::max);
        let liveliest = parallel::fold(&self.bodies[1..], Grain::LIGHT, of_run, f64::max);
        unloaded
            .worst
            .max(LIVELINESS * liveliest)
            .sqrt()
            .max(1e-100)
    }

    /// Whether the constraints leave the bodies under half of the speed that they took, as they do a standing wall.
    pub fn is_nearly_at_rest(&self) -> bool {
        let (mut left, mut taken) = (0.0, 0.0);
        for (body, slot) in self.bodies.iter().zip(&self.slots).skip(1) {
            left += slot.velocity.xyz().norm_squared() / body.inverse_mass;
            taken += (slot.velocity - body.velocity).xyz().norm_squared() / body.inverse_mass;
        }
        left < 0.25 * taken
    }

    /// `½ γᵀNγ + rᵀγ`, from `γᵀNγ = ΔvᵀMΔv`.
    pub fn objective(&self, measure: &Measure) -> f64 {
        let energies = (1..self.bodies.len()).map(|body| {
            let change = self.slots[body].velocity - self.bodies[body].velocity;
            change.dot(&(self.mass(body) * change))
        });
        measure.work - 0.5 * energies.sum::<f64>()
    }
}
