//! Telling an island that has no solution from one that is only hard.
//!
//! For any impulses `γ` within the cones, velocities that meet the constraints differ from the free
//! ones by at least `−rᵀγ / √(γᵀNγ)` in the norm of `M` (Farkas). In a wedge, Newton's method runs
//! into a self-stress that moves nothing, and for which this bound is absurd.

use super::{Kind, System};

/// An island has no solution if it needs velocities this many times those that it was given.
const ABSURD: f64 = 1e3;
/// Impulses that only push are in no wedge while their norm is below this many times the residual's divisor.
pub const SUSPECT: f64 = 0.1 * ABSURD;
/// A misfit below this share of the residual's divisor is round-off in the gaps.
const LEAST_MISFIT: f64 = 1e-3;
/// A row whose compliance is below this share of its weight is meant to be rigid.
const RIGID: f64 = 1e-5;

impl System {
    /// Whether the present impulses prove a wedge. `scale` is the residual's divisor.
    pub fn is_jammed(&self, scale: f64) -> bool {
        let stress = |line: usize| self.impulses[line].powi(2) * self.lines[line].weight;
        let (mut one_sided, mut all) = (0.0, 0.0);
        for unit in &self.units {
            match unit.kind {
                Kind::Contact(_) | Kind::Bounded([_, f64::INFINITY]) => {
                    one_sided += stress(unit.first)
                }
                Kind::Equalities { .. } => all += unit.lines().map(stress).sum::<f64>(),
                Kind::Bounded(_) => {}
            }
        }
        all += one_sided;
        // A linkage at a singular pose strains its joints alone, and their compliance is there to carry it through.
        if one_sided < (SUSPECT * scale).powi(2) || one_sided < 1e-4 * all {
            return false;
        }

        let (mut demand, mut effect, mut liveliness) = (0.0, 0.0, scale * scale);
        let unbounded = self
            .units
            .iter()
            .filter(|unit| !matches!(unit.kind, Kind::Bounded([_, high]) if high.is_finite()));
        for line in unbounded.flat_map(|unit| unit.lines()) {
            let (compliance, impulse) = (self.lines[line].compliance, self.impulses[line]);
            demand -= self.unloaded_rate(line) * impulse;
            if compliance > RIGID * self.lines[line].weight {
                effect += compliance * impulse * impulse;
            }
        }
        for body in 1..self.bodies.len() {
            let (mass, free) = (self.mass(body), self.bodies[body].velocity);
            let change = self.slots[body].velocity - free;
            effect += change.dot(&(mass * change));
            liveliness += free.dot(&(mass * free));
        }
        demand > ABSURD * (effect * liveliness).sqrt() && demand > LEAST_MISFIT * scale * all.sqrt()
    }
}
