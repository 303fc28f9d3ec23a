//! Quantities that depend on poses, and the solver's rows that hold, limit or resist them.

use trunnion_ccp::{Row, Term};

use crate::settings::{Interval, Scheme, Stabilization};

/// A joint that is open by more than this, in metres or radians, is closed by moving its bodies.
pub(crate) const JOINT_SLOP: f64 = 1e-5;
/// The most acceleration with which the velocities take out the error of a limit or a drive, in
/// m/s² or rad/s². It is a hundredth of gravity, and so does not show in the forces.
const GENTLE_ACCELERATION: f64 = 0.1;
/// `ε` in a joint's condition `Ψ⁺ + ε h (Ψ̇⁺ − Ψ̇) = 0`. Without it, an error of `Ψ̇` would change its
/// sign in each step for ever. With it, that error falls to a third in each step.
pub(crate) const RATE_WEIGHT: f64 = 1.0 / 16.0;
/// A limit gives way by this share of what the curve of its bodies' paths adds in an interval. A rope
/// that other joints hold at its full length would otherwise fight them over the error in that.
const LIMIT_SLACK: f64 = 0.1;
/// The weights of this interval's change of rate and of the last one's in a spring's force. With
/// them a vibration far too quick for the step halves in each step, and one of `ω h = 0.1` has a
/// damping ratio of 2e-5.
const SPRING_FILTER: [f64; 2] = [5.0 / 108.0, 4.0 / 108.0];

/// A quantity over one interval. With `v` the velocities after the impulse, it ends at
/// `end + J v × interval.after()`, with the rate `J v + drift`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Quantity {
    /// At the start.
    pub value: f64,
    /// At the start.
    pub rate: f64,
    pub end: f64,
    pub drift: f64,
}

/// A row's part in the solve that corrects positions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Correction {
    /// It is a force, and no condition on positions.
    None,
    /// An equation, with the error that the velocities leave.
    Equality(f64),
    /// A limit, with its [`Quantity::end`] and whether it is passed too far for the velocities.
    Limit { end: f64, is_passed: bool },
}

impl Correction {
    /// Whether the error is more than a joint's slop.
    pub fn is_large(&self, solved_rate: f64, interval: &Interval) -> bool {
        match *self {
            Self::None => false,
            Self::Equality(error) => error.abs() > JOINT_SLOP,
            Self::Limit { end, .. } => end + solved_rate * interval.after() < -JOINT_SLOP,
        }
    }

    /// Whether the positions need correcting for its sake.
    pub fn is_due(&self) -> bool {
        match *self {
            Self::None => false,
            Self::Equality(error) => error != 0.0,
            Self::Limit { is_passed, .. } => is_passed,
        }
    }
}

/// A row that is not yet in the problem.
pub(crate) type PendingRow = (Row, Correction);

/// The bias that takes out an `error` of position, and what it leaves to the solve that corrects positions.
#[inline(always)]
fn stabilize(error: f64, slop: f64, interval: &Interval) -> (f64, f64) {
    match interval.stabilization {
        Stabilization::Post { .. } if error.abs() > slop => (0.0, error),
        Stabilization::Post { .. } => (error / interval.length, 0.0),
        // The user's factor is one per step, however that is split.
        other => (other.bias(error / interval.step, f64::INFINITY), 0.0),
    }
}

/// The largest error of a limit or a drive that the velocities take out.
#[inline(always)]
fn gentle_slop(interval: &Interval) -> f64 {
    match interval.scheme {
        Scheme::Midpoint => GENTLE_ACCELERATION * interval.length * interval.length,
        Scheme::Euler => JOINT_SLOP,
    }
}

impl Quantity {
    /// From its value and rate at the start, those at the guessed end, and `J v` of the guess.
    #[inline(always)]
    pub fn new(
        [value, rate]: [f64; 2],
        at_end: [f64; 2],
        guessed: f64,
        interval: &Interval,
    ) -> Self {
        let end = at_end[0] - interval.after() * guessed;
        let drift = match interval.scheme {
            Scheme::Midpoint => at_end[1] - guessed,
            Scheme::Euler => (end - value) / interval.length,
        };
        Self {
            value,
            rate,
            end,
            drift,
        }
    }

    /// `factor` times the quantity, plus `offset`.
    #[inline(always)]
    pub fn affine(&self, factor: f64, offset: f64) -> Self {
        Self {
            value: factor * self.value + offset,
            rate: factor * self.rate,
            end: factor * self.end + offset,
            drift: factor * self.drift,
        }
    }

    #[inline(always)]
    pub fn plus(&self, other: &Self) -> Self {
        Self {
            value: self.value + other.value,
            rate: self.rate + other.rate,
            end: self.end + other.end,
            drift: self.drift + other.drift,
        }
    }

    /// Its value at the instant of the impulse, if it kept its rate.
    #[inline(always)]
    pub fn at_impulse(&self, interval: &Interval) -> f64 {
        self.value + self.rate * interval.before()
    }

    /// Its value at the end, once the solve has given `J v`.
    #[inline(always)]
    pub fn at_end(&self, solved_rate: f64, interval: &Interval) -> f64 {
        self.end + solved_rate * interval.after()
    }

    /// The row that holds it at zero at the end of the interval. `deflection` is how far its
    /// compliance lets it open under its last load, which is no error.
    #[inline(always)]
    pub fn held(&self, deflection: f64, interval: &Interval) -> PendingRow {
        let lead = 2.0 * RATE_WEIGHT * interval.before();
        // A short substep must not turn the error that a long one left into speed.
        let harmless =
            gentle_slop(interval) + interval.length * (self.rate.abs() + 0.1 * self.drift.abs());
        let (bias, left) = stabilize(self.value, harmless.min(JOINT_SLOP) + deflection, interval);
        let withheld = self.value - bias * interval.length;
        let miss = self.end + lead * (self.drift - self.rate) - withheld;
        let row = Row::equality(miss / (interval.after() + lead));
        (row, Correction::Equality(left))
    }

    /// The row that gives it the rate `speed` at the end, and the value `target` if there is one.
    pub fn driven(&self, target: Option<f64>, speed: f64, interval: &Interval) -> PendingRow {
        let solved_rate = speed - self.drift;
        let error = target.map_or(0.0, |target| self.at_end(solved_rate, interval) - target);
        let (bias, left) = stabilize(error, gentle_slop(interval), interval);
        (
            Row::equality(bias - solved_rate),
            Correction::Equality(left),
        )
    }

    /// The row that keeps it from going below zero. It holds the rate at the end, and so cannot ring.
    /// `before` is `J v` just before the impulse.
    #[inline]
    pub fn limited(&self, before: f64, interval: &Interval) -> PendingRow {
        let slack = 2.0 * LIMIT_SLACK * self.drift.abs() * interval.before();
        let room = self.at_impulse(interval) + slack;
        let (push, left) = stabilize(room.min(0.0), gentle_slop(interval), interval);
        let mut bias = room.max(0.0) / interval.length + self.drift;
        if interval.scheme == Scheme::Midpoint {
            // Its work is `γ (before − bias) / 2`, and a limit can only take energy. A slight rate
            // is stopped, as it would otherwise change its sign in each interval for ever.
            bias = bias.max(before - JOINT_SLOP / interval.step);
        }
        let correction = Correction::Limit {
            end: self.end + slack,
            is_passed: left != 0.0,
        };
        (Row::one_sided(bias + push), correction)
    }
}

/// A quantity of two bodies, with its Jacobian.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Equation {
    pub quantity: Quantity,
    /// `J`, the base's term first.
    pub terms: [Term; 2],
}

impl Equation {
    /// `factor` times the quantity, plus `offset`.
    #[inline(always)]
    pub fn affine(&self, factor: f64, offset: f64) -> Self {
        Self {
            quantity: self.quantity.affine(factor, offset),
            terms: [self.terms[0].scaled(factor), self.terms[1].scaled(factor)],
        }
    }

    /// The sum of two quantities of the same two bodies.
    pub fn plus(mut self, other: &Self) -> Self {
        self.quantity = self.quantity.plus(&other.quantity);
        for (term, more) in self.terms.iter_mut().zip(&other.terms) {
            term.jacobian += more.jacobian;
        }
        self
    }
}

/// A linear spring and damper on a stretch. It is implicit, so no stiffness limits the step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SpringLaw {
    pub stiffness: f64,
    pub damping: f64,
}

/// A force that is linear in the solved rate: `slope × J v + offset`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LinearForce {
    pub slope: f64,
    pub offset: f64,
}

impl LinearForce {
    pub fn at(&self, solved_rate: f64) -> f64 {
        self.slope * solved_rate + self.offset
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self {
            slope: self.slope + other.slope,
            offset: self.offset + other.offset,
        }
    }

    /// The row in which this force opposes the rate for `duration`.
    pub fn row(&self, duration: f64) -> Row {
        if self.slope <= 0.0 {
            return Row::bounded(0.0, [0.0; 2]);
        }
        Row {
            compliance: 1.0 / (duration * self.slope),
            ..Row::equality(self.offset / self.slope)
        }
    }
}

impl SpringLaw {
    /// The spring's mean force by the trapezoidal rule, which keeps its energy, with [`SPRING_FILTER`].
    /// `acceleration` is that of the stretch in the last interval.
    pub fn elastic(&self, stretch: &Quantity, acceleration: f64, h: f64) -> LinearForce {
        let [present, last] = SPRING_FILTER;
        let filter = present * (stretch.drift - stretch.rate) + last * h * acceleration;
        LinearForce {
            slope: self.stiffness * h * (0.25 + present),
            offset: self.stiffness * ((stretch.value + stretch.end) / 2.0 + h * filter),
        }
    }

    /// The spring's force by Newmark's rule, blended into backward Euler where it is too stiff for
    /// the step. It needs no history, and damps. `weight` is the inverse effective mass.
    pub fn elastic_damped(
        &self,
        stretch: &Quantity,
        weight: f64,
        interval: &Interval,
    ) -> LinearForce {
        let h = interval.length;
        let euler = 1.0 - 1.0 / (1.0 + (h * h * self.stiffness * weight).powi(2));
        let offset = stretch.at_impulse(interval) - 0.25 * (1.0 - euler) * h * stretch.rate;
        LinearForce {
            slope: self.stiffness * h * (0.25 + 0.75 * euler),
            offset: self.stiffness * offset,
        }
    }

    /// The damper's mean force. The rate at the end counts for more where the damper stops its
    /// bodies within a step, as it does in the exact decay.
    pub fn viscous(&self, stretch: &Quantity, weight: f64, interval: &Interval) -> LinearForce {
        let decay = interval.length * self.damping * weight;
        let late = match interval.scheme {
            Scheme::Midpoint => 0.5 + 0.5 * decay / (6.0 + decay),
            Scheme::Euler => 1.0,
        };
        LinearForce {
            slope: self.damping * late,
            offset: self.damping * (late * stretch.drift + (1.0 - late) * stretch.rate),
        }
    }
}
