//! A tyre's grip: springs between the wheel and its contact patch, which rolling lets relax.
//!
//! There are three axes: forward, sideways, and the twist about the normal times the patch's mean
//! radius. On each, with the deflection `e`, the slip speed `w` and the rolling speed `V`:
//!
//! ```text
//! F = k e + c ė        ė = w − V (1 + ρ⁴) F / C − β F        ρ = ‖F‖ / μ N ≤ 1
//! ```
//!
//! `C` is the slip stiffness, and `k` is that over the relaxation length. The sliding `β` is zero
//! until `ρ` is one. So a standing tyre is a spring that never creeps, a rolling one starts with
//! `F = C w / V` and reaches its friction at twice that slip, and a skid opposes the sliding.

use nalgebra::Vector3;
use trunnion_ccp::Row;

use super::Tyre;
use crate::equation::{LinearForce, Quantity, SpringLaw};
use crate::settings::{Interval, Scheme};

/// The rolling speed at which the dampers have faded to half, in m/s. A standing tyre needs them.
/// A rolling one is damped by its relaxation, which they would shorten.
const DAMPER_FADE_SPEED: f64 = 1.0;
/// The shortest half length of a patch, as a share of the radius.
const MIN_HALF_LENGTH: f64 = 1e-3;
const BISECTIONS: u32 = 36;

/// The constants of one patch through an interval.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TreadLaw {
    stiffness: Vector3<f64>,
    /// The damping over the stiffness, in seconds.
    loss_time: f64,
    /// `V / C`.
    relaxation: Vector3<f64>,
    /// The mean distance of the patch's points from its middle, at which friction resists a twist.
    pub mean_radius: f64,
    /// `μ N`.
    limit: f64,
}

impl TreadLaw {
    /// Of a patch that bears this `share` of its tyre's load, and whose friction is `limit`.
    pub fn new(tyre: &Tyre, share: f64, deflection: f64, speed: f64, limit: f64) -> Self {
        let depth = deflection.clamp(0.0, tyre.radius);
        let chord = (depth * (2.0 * tyre.radius - depth)).sqrt();
        let (a, b) = (chord.max(MIN_HALF_LENGTH * tyre.radius), tyre.width / 2.0);
        let mean_radius =
            (2.0 * a.hypot(b) + a * a / b * (b / a).asinh() + b * b / a * (a / b).asinh()) / 6.0;
        let [forward, sideways] = [tyre.slip_stiffness, tyre.cornering_stiffness]
            .map(|stiffness| share * stiffness / tyre.relaxation_length);
        let twist = (forward * b * b + sideways * a * a) / (3.0 * mean_radius * mean_radius);
        let stiffness = Vector3::new(forward, sideways, twist);
        // A twist is let go as the tread leaves the patch.
        let lengths = Vector3::new(tyre.relaxation_length, tyre.relaxation_length, a);
        let fade = 1.0 + (speed / DAMPER_FADE_SPEED).powi(2);
        Self {
            stiffness,
            loss_time: tyre.damping / tyre.radial_stiffness / fade,
            relaxation: stiffness.zip_map(&lengths, |k, length| speed / (k * length)),
            mean_radius,
            limit,
        }
    }
}

/// A patch's springs through an interval.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tread {
    law: TreadLaw,
    /// The deflections, if nothing relaxed or slid.
    slips: [Quantity; 3],
    /// The forces, likewise.
    trials: [LinearForce; 3],
    /// What each force loses for a unit speed of relaxing or sliding.
    gains: Vector3<f64>,
    /// By how much that divides the trial forces in the rows, and the most force of each row.
    divisors: Vector3<f64>,
    bounds: Vector3<f64>,
}

impl Tread {
    /// `accelerations` are those of the slips in the last interval, and `weights` their inverse masses.
    pub fn new(
        law: TreadLaw,
        slips: [Quantity; 3],
        accelerations: &Vector3<f64>,
        weights: [f64; 3],
        interval: &Interval,
    ) -> Self {
        let (h, mut gains) = (interval.length, Vector3::zeros());
        let trials = [0, 1, 2].map(|axis| {
            let (stiffness, slip) = (law.stiffness[axis], &slips[axis]);
            // The deflection at the end counts for more where it relaxes within an interval.
            let decay = h * stiffness * law.relaxation[axis];
            let lead = interval.before() * decay / (6.0 + decay);
            let damping = stiffness * (law.loss_time + lead);
            let spring = SpringLaw { stiffness, damping };
            gains[axis] = stiffness * interval.after() + damping;
            let elastic = match interval.scheme {
                Scheme::Midpoint => spring.elastic(slip, accelerations[axis], h),
                Scheme::Euler => LinearForce {
                    slope: stiffness * h,
                    offset: stiffness * slip.end,
                },
            };
            elastic.plus(&spring.viscous(slip, weights[axis], interval))
        });
        let mut tread = Self {
            law,
            slips,
            trials,
            gains,
            divisors: Vector3::repeat(1.0),
            bounds: Vector3::repeat(law.limit),
        };
        tread.linearize();
        tread
    }

    /// By how much relaxing and sliding divide each trial force.
    fn divisors_at(&self, usage: f64, sliding: f64) -> Vector3<f64> {
        let flow = (self.law.relaxation * (1.0 + usage.powi(4))).add_scalar(sliding);
        self.gains.component_mul(&flow).add_scalar(1.0)
    }

    /// `ρ` and `β` for these trial forces. They are bisected as one number, as `β` starts where `ρ` ends.
    fn usage_and_sliding(&self, trial: &Vector3<f64>) -> (f64, f64) {
        let split = |x: f64| (x.min(1.0), (x - 1.0).max(0.0) / ((2.0 - x) * self.gains.x));
        let (mut x, mut step) = (1.0, 0.5);
        for _ in 0..BISECTIONS {
            let (usage, sliding) = split(x);
            let force = trial.component_div(&self.divisors_at(usage, sliding));
            let is_more = force.norm_squared() > (usage * self.law.limit).powi(2);
            x += if is_more { step } else { -step };
            step /= 2.0;
        }
        split(x)
    }

    /// Takes `ρ` and `β` as they will be if the slips keep their speeds. The largest force slides by
    /// its bound instead, so that it can stick or break away within the interval.
    fn linearize(&mut self) {
        let trial = Vector3::from_fn(|axis, _| {
            self.trials[axis].at(self.slips[axis].rate - self.slips[axis].drift)
        });
        let (usage, sliding) = self.usage_and_sliding(&trial);
        self.divisors = self.divisors_at(usage, sliding);
        let forces = trial.component_div(&self.divisors);
        let largest = forces.iamax();
        let others = forces.norm_squared() - forces[largest].powi(2);
        self.bounds[largest] = (self.law.limit.powi(2) - others).max(0.0).sqrt();
        self.divisors[largest] = self.divisors_at(usage, 0.0)[largest];
    }

    /// Its three springs while it stands.
    pub fn laws(&self) -> [SpringLaw; 3] {
        [0, 1, 2].map(|axis| SpringLaw {
            stiffness: self.law.stiffness[axis],
            damping: self.law.stiffness[axis] * self.law.loss_time,
        })
    }

    pub fn rows(&self, h: f64) -> [Row; 3] {
        [0, 1, 2].map(|axis| {
            let force = LinearForce {
                slope: self.trials[axis].slope / self.divisors[axis],
                offset: self.trials[axis].offset / self.divisors[axis],
            };
            Row {
                bounds: [-self.bounds[axis] * h, self.bounds[axis] * h],
                ..force.row(h)
            }
        })
    }

    /// The deflections at the end, once the solve has given `J v`. They follow from the law and not
    /// from the solved forces, whose tolerance would add up to a creep.
    pub fn deflections(&self, solved_rates: &Vector3<f64>, interval: &Interval) -> Vector3<f64> {
        let deflections = Vector3::from_fn(|axis, _| {
            let (rate, bound) = (solved_rates[axis], self.bounds[axis]);
            let trial = self.trials[axis].at(rate);
            let force = (trial / self.divisors[axis]).max(-bound).min(bound);
            let flow = (trial - force) / self.gains[axis];
            self.slips[axis].at_end(rate, interval) - flow * interval.length
        });
        // The springs hold no more than friction does.
        let held = deflections.component_mul(&self.law.stiffness).norm();
        deflections * (self.law.limit / held).min(1.0)
    }

    pub fn accelerations(&self, solved_rates: &Vector3<f64>, h: f64) -> Vector3<f64> {
        Vector3::from_fn(|axis, _| {
            (solved_rates[axis] + self.slips[axis].drift - self.slips[axis].rate) / h
        })
    }

    pub fn energy(&self, deflections: &Vector3<f64>) -> f64 {
        0.5 * deflections
            .component_mul(deflections)
            .dot(&self.law.stiffness)
    }
}
