//! The errors of an island's scalar rows, and its objective.

use std::ops::Range;

use nalgebra::Vector3;

use super::system::{BlockKind, Cone, System, triple};
use crate::cone;
use crate::measure::Measure;
use crate::parallel::{self, Grain};
use crate::problem::parts;
use crate::settings::Friction;
use crate::warm_start::WarmStart;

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

    /// Adds the scalar rows to the sums, once the whole warm start has been applied.
    pub fn add_rows_to(&self, sums: &mut WarmStart) {
        for block in &self.blocks {
            if let BlockKind::Contact(_) = block.kind {
                let closing = self.unloaded_rate(block.first).min(0.0);
                sums.approach += closing * closing / self.rows[block.first].weight;
            }
            for row in block.rows().filter(|&row| self.impulses[row] != 0.0) {
                let (impulse, mut rate) = (self.impulses[row], self.unloaded_rate(row));
                let mut weight = self.rows[row].weight;
                match block.kind {
                    BlockKind::Contact(_) => weight = self.rows[block.first].weight,
                    // The work of a given force is no sign that it is too large.
                    BlockKind::Bounded([low, high]) if low > 0.0 || high < 0.0 => {
                        rate -= self.rate(row)
                    }
                    _ => {}
                }
                sums.free_work += impulse * rate;
                sums.diagonal += impulse * impulse * weight;
            }
        }
    }

    /// `γᵀNγ = ΔvᵀMΔv`, where `Δv` is what the impulses add to the free velocities.
    pub fn squared_change(&self) -> f64 {
        let of = |body: usize| {
            let free = &self.free[body];
            let (linear, angular) = parts(&(self.solver_bodies[body].velocity - free.velocity));
            let turning = match free.inverse_moment > 0.0 {
                true => angular.norm_squared() / free.inverse_moment,
                false => angular.dot(&(self.body(body).mass().1 * angular)),
            };
            linear.norm_squared() / free.inverse_mass + turning
        };
        let sum = |bodies: Range<usize>| bodies.map(of).sum::<f64>();
        parallel::fold(1..self.free.len(), Grain::LIGHT, sum, |a, b| a + b)
    }

    /// `½ γᵀNγ + rᵀγ`.
    pub fn objective(&self, measure: &Measure) -> f64 {
        measure.work - 0.5 * self.squared_change()
    }
}
