//! Turns equations of position into the solver's rows of velocity.

use trunnion_ccp::{Problem, Row, Term};

/// How errors of position, such as overlaps and open joints, are taken out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stabilization {
    /// A second, frictionless solve moves the bodies and leaves their velocities alone.
    /// Errors too small to throw anything are removed through the velocities.
    Post {
        /// The most sweeps of that solve.
        iterations: u32,
    },
    /// Each step's velocities remove this share of the error. Zero lets errors drift.
    Factor(f64),
    /// The velocities remove errors at no more than this speed, in m/s.
    Recovery(f64),
}

impl Default for Stabilization {
    fn default() -> Self {
        Self::Post { iterations: 20 }
    }
}

impl Stabilization {
    /// The part of `rate`, an error over the step, that the velocities are to remove.
    /// `gentle` is the speed that throws nothing, or zero if the error is for the second solve.
    #[inline]
    pub(crate) fn bias(self, rate: f64, gentle: f64) -> f64 {
        match self {
            Self::Post { .. } => rate.clamp(-gentle, gentle),
            Self::Factor(share) => share * rate,
            Self::Recovery(speed) => rate.clamp(-speed, speed),
        }
    }

    pub(crate) fn is_post(self) -> bool {
        matches!(self, Self::Post { .. })
    }
}

/// A joint open by more than this, in metres or radians, is closed by moving its bodies.
const JOINT_SLOP: f64 = 1e-4;

/// A quantity that depends on two bodies' poses.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Equation {
    /// Its value at the present poses.
    pub value: f64,
    /// Its rate at the present velocities: `J v`.
    pub rate: f64,
    /// What the curvature of the bodies' paths adds to that rate over the coming step.
    /// Leaving it out makes gaps some 300 times as large.
    pub drift: f64,
    /// `J`, the base's term first.
    pub terms: [Term; 2],
}

impl Equation {
    /// `factor` times the quantity, plus `offset`.
    pub fn affine(&self, factor: f64, offset: f64) -> Self {
        Self {
            value: factor * self.value + offset,
            rate: factor * self.rate,
            drift: factor * self.drift,
            terms: self.terms.map(|term| term.scaled(factor)),
        }
    }

    /// The sum of two quantities of the same two bodies.
    pub fn plus(mut self, other: &Self) -> Self {
        self.value += other.value;
        self.rate += other.rate;
        self.drift += other.drift;
        for (term, more) in self.terms.iter_mut().zip(&other.terms) {
            term.jacobian += more.jacobian;
        }
        self
    }
}

/// A row's part in the solve that corrects positions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Correction {
    /// It is a force, not a condition on positions.
    None,
    /// It holds there too, with this much more bias: the error that the velocities left.
    Holds(f64),
}

/// The problem under construction.
pub(crate) struct Rows<'a> {
    pub problem: &'a mut Problem,
    /// One for each row.
    pub corrections: &'a mut Vec<Correction>,
    pub step: f64,
    pub stabilization: Stabilization,
}

impl Rows<'_> {
    pub fn next_index(&self) -> usize {
        self.problem.rows().len()
    }

    fn push(
        &mut self,
        row: Row,
        correction: Correction,
        terms: impl IntoIterator<Item = Term>,
    ) -> usize {
        self.corrections.push(correction);
        self.problem.push_row(row, terms)
    }

    /// The bias that takes out `error`, and what that leaves to the second solve.
    fn stabilize(&self, error: f64) -> (f64, Correction) {
        let rate = error / self.step;
        let bias = self.stabilization.bias(
            rate,
            if error.abs() > JOINT_SLOP {
                0.0
            } else {
                f64::INFINITY
            },
        );
        (
            bias,
            Correction::Holds(if self.stabilization.is_post() {
                rate - bias
            } else {
                0.0
            }),
        )
    }

    /// Keeps a sum of terms at zero. `give` is the compliance as a share of the row's own weight.
    pub fn equality(
        &mut self,
        error: f64,
        drift: f64,
        give: f64,
        terms: impl IntoIterator<Item = Term>,
    ) -> usize {
        let (bias, correction) = self.stabilize(error);
        let index = self.push(Row::equality(bias + drift), correction, terms);
        let weight = self.problem.weight(self.problem.terms(index));
        self.problem.rows_mut()[index].compliance = give * weight;
        index
    }

    /// Keeps a quantity from going below zero.
    pub fn limit(&mut self, room: &Equation) -> usize {
        let (bias, correction) = if room.value >= 0.0 {
            (room.value / self.step, Correction::Holds(0.0))
        } else {
            self.stabilize(room.value)
        };
        self.push(Row::one_sided(bias + room.drift), correction, room.terms)
    }

    /// A row that exerts a force and sets no condition on positions.
    pub fn force(&mut self, row: Row, terms: impl IntoIterator<Item = Term>) -> usize {
        self.push(row, Correction::None, terms)
    }

    /// A linearly implicit spring and damper on `stretch`, if it has any strength.
    pub fn spring(&mut self, stretch: &Equation, stiffness: f64, damping: f64) -> Option<usize> {
        let weight = self.problem.weight(&stretch.terms);
        let (bias, compliance) = implicit_spring(
            stretch.value,
            stretch.rate,
            [stiffness, damping],
            weight,
            self.step,
        )?;
        Some(self.force(
            Row {
                compliance,
                ..Row::equality(bias)
            },
            stretch.terms,
        ))
    }
}

/// The bias and compliance of a spring's row. They blend Newmark's rule, which keeps a soft
/// spring's swing, into backward Euler, which settles a spring too stiff for the step.
pub(crate) fn implicit_spring(
    stretch: f64,
    rate: f64,
    [stiffness, damping]: [f64; 2],
    weight: f64,
    step: f64,
) -> Option<(f64, f64)> {
    let severity = (step * step * stiffness * weight).powi(2);
    let euler = 1.0 - 1.0 / (1.0 + severity);
    let resistance = (0.25 + 0.75 * euler) * step * stiffness + damping;
    (resistance > 0.0).then(|| {
        (
            stiffness * (stretch - 0.25 * (1.0 - euler) * step * rate) / resistance,
            1.0 / (step * resistance),
        )
    })
}

/// A row's impulse from step to step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Impulse {
    /// What the last solve gave.
    pub value: f64,
    /// The row's index in the problem, if it is there this step.
    pub row: Option<u32>,
}

impl Impulse {
    /// Takes a new row, and starts it from the last impulse.
    pub fn attach(&mut self, row: impl Into<Option<usize>>, problem: &mut Problem) {
        self.row = row.into().map(|index| {
            problem.rows_mut()[index].impulse = self.value;
            index as u32
        });
    }

    /// Reads the solved impulse.
    pub fn store(&mut self, problem: &Problem) {
        self.value = self
            .row
            .map_or(0.0, |index| problem.rows()[index as usize].impulse);
    }
}
