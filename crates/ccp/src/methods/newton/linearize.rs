//! Each constraint's Newton step `Δγ = g − K Δu`, with its offset `g` and its gain `K`.

use fearless_simd::prelude::*;

use crate::lanes::contacts::{ContactBatch, Trial};
use crate::lanes::vectors::{Tensor, Vectors, inverse_or_zero};
use crate::lanes::wide::Wide;
use crate::problem::Row;
use crate::settings::Friction;

/// A general row, with an immovable body's velocity in its bias.
#[derive(Clone, Copy)]
pub struct WeightedRow {
    pub row: Row,
    /// `N_ii` plus the compliance, and its inverse.
    pub weight: f64,
    pub step: f64,
}

impl WeightedRow {
    #[inline(always)]
    pub fn new(row: Row, rigid_weight: f64) -> Self {
        let weight = rigid_weight + row.compliance;
        // A row that moves nothing gets a weight of one, so that dividing by it is safe.
        let weight = if weight > 0.0 { weight } else { 1.0 };
        Self {
            row,
            weight,
            step: 1.0 / weight,
        }
    }

    /// Its share of the regularisation. An equality with a compliance is well posed as it is.
    #[inline(always)]
    pub fn sigma(&self, sigma: f64) -> f64 {
        if self.row.is_equality() && self.row.compliance > 0.0 {
            0.0
        } else {
            sigma
        }
    }

    /// The error `γ − P(γ − u/w − shift)`, and whether that trial is within the bounds.
    #[inline(always)]
    pub fn error(&self, rate: f64, impulse: f64, shift: f64) -> (f64, bool) {
        let (excess, [low, high]) = (rate * self.step + shift, self.row.bounds);
        let trial = impulse - excess;
        if trial <= low {
            (impulse - low, false)
        } else if trial >= high {
            (impulse - high, false)
        } else {
            (excess, true)
        }
    }

    #[inline(always)]
    pub fn linearize(&self, (error, is_within): (f64, bool), sigma: f64) -> (f64, f64) {
        if !is_within {
            return (-error, 0.0);
        }
        let stiffness = 1.0 / (sigma + self.row.compliance * self.step);
        (-error * stiffness, self.step * stiffness)
    }
}

/// What a step takes the contacts to do.
#[derive(Clone, Copy)]
pub enum ContactModel {
    /// What their trial impulses say.
    Trial,
    /// The same, but those stick whose weighted normal velocity is below this.
    StuckBelow(f64),
    /// They resist all relative motion, each in proportion to its load.
    Damped,
}

/// The step of [`ContactModel::Damped`], where `unit` is the gain for a unit load. It leaves out the
/// bias, as redundant contacts could meet their gaps only by a boundless self-stress.
#[inline(always)]
pub fn damp<V: Wide>(
    batch: &ContactBatch<V>,
    [rate, impulse]: [Vectors<V>; 2],
    unit: f64,
) -> (Vectors<V>, Tensor<V>) {
    let (normal, zero) = (batch.normal, V::splat(batch.weight.token(), 0.0));
    let along = impulse.dot(normal).max(0.0) * unit;
    let across = along * batch.friction * batch.friction;
    let mut gain = Tensor([
        Vectors([across, zero, zero]),
        Vectors([zero, across, zero]),
        Vectors([zero, zero, across]),
    ]);
    gain.add_outer(normal * (along - across), normal);
    (gain.times(batch.bias - rate), gain)
}

/// Makes every contact stick that is closed: one whose weighted normal velocity is below `limit`.
#[inline(always)]
pub fn assume_sticking<V: Wide>(
    batch: &ContactBatch<V>,
    [rate, impulse]: [Vectors<V>; 2],
    limit: f64,
    trial: &mut Trial<V>,
) {
    let load = impulse.dot(batch.normal);
    let (normal_rate, slip) = batch.split_rate(rate, load, Friction::Exact);
    let is_closed = normal_rate.simd_lt(batch.weight.sqrt() * limit);
    let simd = load.token();
    *trial = Trial {
        normal_impulse: is_closed.select(V::splat(simd, 1.0), trial.normal_impulse),
        tangential_impulse: Vectors::zeros(simd).or(is_closed, trial.tangential_impulse),
        normal_error: is_closed.select(normal_rate * batch.steps[0], trial.normal_error),
        tangential_error: (slip * batch.steps[1]).or(is_closed, trial.tangential_error),
    };
}

#[inline(always)]
pub fn linearize<V: Wide>(
    batch: &ContactBatch<V>,
    rate: Vectors<V>,
    trial: &Trial<V>,
    sigma: f64,
    law: Friction,
) -> (Vectors<V>, Tensor<V>) {
    let (normal, friction, [normal_step, step]) = (batch.normal, batch.friction, batch.steps);
    let (zero, one) = (V::splat(step.token(), 0.0), V::splat(step.token(), 1.0));
    let friction_limit = friction * trial.normal_impulse;
    let tangential_norm = trial
        .tangential_impulse
        .dot(trial.tangential_impulse)
        .sqrt();
    let is_active = trial.normal_impulse.simd_gt(zero);
    let sticks = tangential_norm.simd_lt(friction_limit);

    let stiffness = is_active.select((batch.compliance * normal_step + sigma).recip(), one);
    let normal_offset = -trial.normal_error * stiffness;
    let normal_gain = is_active.select(normal_step * stiffness, zero);
    // Sliding: along the slip, friction follows the normal impulse; across it, friction rotates
    // with the slip.
    let inverse_norm = (is_active & !sticks).select(inverse_or_zero(tangential_norm), zero);
    let (along, ratio) = (
        trial.tangential_impulse * inverse_norm,
        friction_limit * inverse_norm,
    );
    let (beside, turning) = (normal.cross(along), (one - ratio * (1.0 - sigma)).recip());
    let offset = normal * normal_offset
        - trial.tangential_error * sticks.select(one * (1.0 / sigma), one)
        + along * (friction * (normal_offset + trial.normal_error))
        + beside * (trial.tangential_error.dot(beside) * (one - turning));

    let sticking_gain = sticks.select(step * (1.0 / sigma), zero);
    let mut gain = Tensor([
        Vectors([sticking_gain, zero, zero]),
        Vectors([zero, sticking_gain, zero]),
        Vectors([zero, zero, sticking_gain]),
    ]);
    let loading = (normal + along * friction) * normal_gain;
    gain.add_outer(loading - normal * sticking_gain, normal);
    gain.add_outer(beside * (ratio * step * turning), beside);
    if law == Friction::Relaxed {
        let slip = rate.split(normal).1;
        gain.add_outer(
            loading,
            slip * (-friction * inverse_or_zero(slip.dot(slip).sqrt())),
        );
    }
    (offset, gain)
}
