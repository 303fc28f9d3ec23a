//! The errors of an island's scalar rows, and its objective.

use nalgebra::Vector3;

use super::system::{BlockKind, Cone, System, triple};
use crate::cone;
use crate::measure::Measure;
use crate::problem::parts;
use crate::settings::Friction;

impl System {
    /// A contact's `γ − P(γ − u/w)`.
    #[inline]
    fn contact_error(
        &self,
        first: usize,
        cone: &Cone,
        friction: Friction,
        [impulse, mut rate]: [Vector3<f64>; 2],
    ) -> Vector3<f64> {
        if friction == Friction::Relaxed {
            rate.x -= cone.friction * rate.yz().norm();
        }
        let (normal, tangential) = (self.rows[first].weight, self.rows[first + 1].weight);
        let trial = impulse - cone::join(rate.x / normal, rate.yz() / tangential);
        impulse - cone::clip(trial, cone.friction)
    }

    /// The errors that the rows would have at these impulses and these velocities `u`.
    fn measure_at(
        &self,
        friction: Friction,
        impulses: impl Fn(usize) -> f64,
        rates: impl Fn(usize) -> f64,
    ) -> Measure {
        let mut measure = Measure::default();
        for block in &self.blocks {
            let is_exact =
                matches!(block.kind, BlockKind::Contact(_)) && friction == Friction::Exact;
            // An open contact that stays so has no error.
            if is_exact && impulses(block.first) == 0.0 && rates(block.first) >= 0.0 {
                continue;
            }
            let (mut impulse, mut rate) = ([0.0; 6], [0.0; 6]);
            for (index, row) in block.rows().enumerate() {
                (impulse[index], rate[index]) = (impulses(row), rates(row));
                measure.work += impulse[index]
                    * (rate[index] - 0.5 * self.rows[row].compliance * impulse[index]);
            }
            let rows = &self.rows[block.rows()];
            match block.kind {
                BlockKind::Contact(cone) => {
                    let state = [triple(&impulse, 0), triple(&rate, 0)];
                    let error = self.contact_error(block.first, &cone, friction, state);
                    measure.record(error.x * error.x, rows[0].weight);
                    measure.record(error.yz().norm_squared(), rows[1].weight);
                }
                BlockKind::Equalities { .. } => rows.iter().zip(rate).for_each(|(row, rate)| {
                    measure.record((rate / row.weight).powi(2), row.weight)
                }),
                BlockKind::Bounded([low, high]) => {
                    let error =
                        impulse[0] - (impulse[0] - rate[0] / rows[0].weight).max(low).min(high);
                    measure.record(error * error, rows[0].weight);
                }
            }
        }
        measure
    }

    /// The rows' present errors.
    pub fn measure(&self, friction: Friction) -> Measure {
        self.measure_at(friction, |row| self.impulses[row], |row| self.rate(row))
    }

    /// The rows' errors when all impulses are zero.
    pub fn measure_unloaded(&self, friction: Friction) -> Measure {
        self.measure_at(friction, |_| 0.0, |row| self.unloaded_rate(row))
    }

    /// `½ γᵀNγ + rᵀγ`, from `γᵀNγ = ΔvᵀMΔv`.
    pub fn objective(&self, measure: &Measure) -> f64 {
        let energies = (1..self.bodies.len()).map(|body| {
            let (linear, angular) =
                parts(&(self.solver_bodies[body].velocity - self.bodies[body].velocity));
            let (mass, inertia) = self.bodies[body].mass();
            mass * linear.norm_squared() + angular.dot(&(inertia * angular))
        });
        measure.work - 0.5 * energies.sum::<f64>()
    }
}
