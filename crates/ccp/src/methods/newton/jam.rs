//! Detects an island that is infeasible (jammed), as opposed to slow to converge.
//!
//! For any impulses `γ` within the cones, velocities that meet the constraints differ from the free
//! ones by at least `−rᵀγ / √(γᵀNγ)` in the norm of `M` (Farkas). In a jam, Newton's method runs
//! into a self-stress that moves nothing, for which this bound is huge.

/// The ratio of required to free velocities above which an island counts as infeasible.
const INFEASIBLE_RATIO: f64 = 1e3;
/// The norm of the unilateral impulses, over the residual's divisor, below which the full test is
/// skipped.
const INFEASIBLE_SCREEN: f64 = 0.1 * INFEASIBLE_RATIO;
/// The least constraint violation that counts as a jam, over the residual's divisor. Less is
/// round-off in the gaps.
const MIN_VIOLATION: f64 = 1e-3;
/// The ratio of compliance to weight below which a row counts as rigid, its compliance being only
/// regularisation.
const MAX_RIGID_COMPLIANCE: f64 = 1e-5;

/// `Σ w γ²` of the contacts and limits, and of the equalities.
pub struct Stress {
    pub one_sided: f64,
    pub two_sided: f64,
}

impl Stress {
    /// Whether a row gives in earnest, if its compliance is this share of its weight.
    pub fn is_soft(give: f64) -> bool {
        give > MAX_RIGID_COMPLIANCE
    }

    /// Whether the full test is needed. A linkage at a singular pose loads only its joints. That is
    /// no jam, as their compliance carries it through.
    pub fn is_suspect(&self, scale: f64) -> bool {
        self.one_sided >= (INFEASIBLE_SCREEN * scale).powi(2)
            && self.one_sided >= 1e-4 * (self.one_sided + self.two_sided)
    }

    /// From `−rᵀγ`, `γᵀNγ`, and `vᵀMv` of the free velocities.
    pub fn certifies(
        &self,
        work: f64,
        squared_change: f64,
        squared_speed: f64,
        scale: f64,
    ) -> bool {
        work > INFEASIBLE_RATIO * (squared_change.abs() * (squared_speed + scale * scale)).sqrt()
            && work > MIN_VIOLATION * scale * (self.one_sided + self.two_sided).sqrt()
    }
}
