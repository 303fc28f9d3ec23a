//! What an island's warm start says of its load, before any sweep.

use crate::measure::Measure;

/// Impulses that are over twice too large leave more motion than none would.
const MIN_KEPT: f64 = 0.5;
/// The depth from which sweeps are slow to take them back. A blow between a few grains has less.
const MIN_DEPTH: f64 = 4.0;
/// A blow goes on if the contacts that close take this share of what the last one took. A pour
/// takes 0.03 to 0.3, and its bed is crushed unless the impulses that lead to the floor are kept.
const MAX_APPROACH: f64 = 0.01;

/// Sums over the constraints, with the impulses `γ` of the warm start.
#[derive(Clone, Copy, Debug, Default)]
pub struct WarmStart {
    /// The errors at zero impulses.
    pub unloaded: Measure,
    /// `rᵀγ`, where `r` is the constraints' free velocity.
    pub free_work: f64,
    /// `Σ w γ²`, which is `γᵀNγ` with only the diagonal of `N`.
    pub diagonal: f64,
    /// `Σ r² / w` of the contacts that close: the `γᵀNγ` of stopping each by itself.
    pub approach: f64,
}

impl WarmStart {
    pub fn merge(self, other: Self) -> Self {
        Self {
            unloaded: self.unloaded.merge(other.unloaded),
            free_work: self.free_work + other.free_work,
            diagonal: self.diagonal + other.diagonal,
            approach: self.approach + other.approach,
        }
    }

    /// How slowly sweeps change the load as a whole, by Rayleigh's quotient with `γᵀNγ`. It is about
    /// the number of layers in a bed, and grows with the root of the mass that a layer carries.
    pub fn depth(&self, squared_change: f64) -> f64 {
        (self.diagonal / squared_change).sqrt()
    }

    /// After a blow on a heap, the factor that leaves its impulses the least objective. What the
    /// sweeps left of the whole ones would throw the striker back.
    pub fn reduction(&self, squared_change: f64) -> Option<f64> {
        let factor = -self.free_work / squared_change;
        let is_past = factor < MIN_KEPT && self.approach < MAX_APPROACH * squared_change;
        (is_past && self.depth(squared_change) > MIN_DEPTH).then(|| factor.max(0.0))
    }
}
