//! Turns equations of position into the solver's rows of velocity.

use trunnion_ccp::parallel::Items;
use trunnion_ccp::{Body, Problem, Row, Term};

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

    /// The bias that takes out a joint's `error`, and what that leaves to the second solve.
    #[inline]
    fn of_joint(self, error: f64, step: f64) -> (f64, Correction) {
        let rate = error / step;
        match self {
            Self::Post { .. } if error.abs() > JOINT_SLOP => (0.0, Correction::Holds(rate)),
            _ => (self.bias(rate, f64::INFINITY), Correction::Holds(0.0)),
        }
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
    #[inline(always)]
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

/// A row that is not yet in the problem.
pub(crate) type Draft = (Row, Correction);

/// Where rows between two different bodies go, and how they are drafted.
pub(crate) trait PairRows {
    fn step(&self) -> f64;
    fn stabilization(&self) -> Stabilization;
    fn bodies(&self) -> &[Body];
    fn next_index(&self) -> usize;
    fn push_pair(&mut self, draft: Draft, terms: &[Term; 2]);

    /// The inverse effective mass of a quantity.
    #[inline(always)]
    fn weight(&self, Equation { terms, .. }: &Equation) -> f64 {
        terms[0].weight(self.bodies()) + terms[1].weight(self.bodies())
    }

    /// Keeps a sum of terms at zero.
    #[inline(always)]
    fn holding(&self, error: f64, drift: f64, compliance: f64) -> Draft {
        let (bias, correction) = self.stabilization().of_joint(error, self.step());
        let row = Row::equality(bias + drift);
        (Row { compliance, ..row }, correction)
    }

    /// Keeps a quantity from going below zero.
    fn limit(&self, room: &Equation) -> Draft {
        let (bias, correction) = if room.value >= 0.0 {
            (room.value / self.step(), Correction::Holds(0.0))
        } else {
            self.stabilization().of_joint(room.value, self.step())
        };
        (Row::one_sided(bias + room.drift), correction)
    }

    /// A linearly implicit spring and damper on `stretch`, if it has any strength.
    fn spring(&self, stretch: &Equation, stiffness: f64, damping: f64) -> Option<Draft> {
        let (bias, compliance) = implicit_spring(
            stretch.value,
            stretch.rate,
            [stiffness, damping],
            self.weight(stretch),
            self.step(),
        )?;
        let row = Row::equality(bias);
        Some((Row { compliance, ..row }, Correction::None))
    }
}

/// The problem under construction, which takes rows at its end.
pub(crate) struct Rows<'a> {
    pub problem: &'a mut Problem,
    /// One for each row.
    pub corrections: &'a mut Vec<Correction>,
    pub step: f64,
    pub stabilization: Stabilization,
}

impl PairRows for Rows<'_> {
    fn step(&self) -> f64 {
        self.step
    }

    fn stabilization(&self) -> Stabilization {
        self.stabilization
    }

    fn bodies(&self) -> &[Body] {
        &self.problem.bodies
    }

    fn next_index(&self) -> usize {
        self.problem.rows().len()
    }

    fn push_pair(&mut self, draft: Draft, terms: &[Term; 2]) {
        self.push(draft, *terms);
    }
}

impl Rows<'_> {
    fn push(&mut self, (row, correction): Draft, terms: impl IntoIterator<Item = Term>) -> usize {
        self.corrections.push(correction);
        self.problem.push_row(row, terms)
    }

    /// Keeps a sum of terms at zero. `give` is the compliance as a share of the row's own weight.
    pub fn equality(
        &mut self,
        error: f64,
        drift: f64,
        give: f64,
        terms: impl IntoIterator<Item = Term>,
    ) -> usize {
        let index = self.push(self.holding(error, drift, 0.0), terms);
        let weight = self.problem.weight(self.problem.terms(index));
        self.problem.rows_mut()[index].compliance = give * weight;
        index
    }

    /// A row that exerts a force and sets no condition on positions.
    pub fn force(&mut self, row: Row, terms: impl IntoIterator<Item = Term>) -> usize {
        self.push((row, Correction::None), terms)
    }
}

type Places<'a> = ((&'a mut [Row], &'a mut [[Term; 2]]), &'a mut [Correction]);

/// A stretch of the problem's rows that is laid out already, so that threads can each write their own.
pub(crate) struct Stretch<'a> {
    pub places: Places<'a>,
    /// The index of its first row in the problem, and how many it has been given.
    pub first: usize,
    pub written: usize,
    pub bodies: &'a [Body],
    pub step: f64,
    pub stabilization: Stabilization,
    /// This step over the last. The warm start is a force, and so follows a change of step.
    pub step_ratio: f64,
}

impl Stretch<'_> {
    /// The rows before the one with this index, and the rest.
    pub fn cut_at(self, first: usize) -> (Self, Self) {
        let (before, places) = self.places.cut(first - self.first);
        let rest = Self {
            places,
            first,
            ..self
        };
        (
            Self {
                places: before,
                ..self
            },
            rest,
        )
    }
}

impl PairRows for Stretch<'_> {
    #[inline(always)]
    fn step(&self) -> f64 {
        self.step
    }

    #[inline(always)]
    fn stabilization(&self) -> Stabilization {
        self.stabilization
    }

    #[inline(always)]
    fn bodies(&self) -> &[Body] {
        self.bodies
    }

    #[inline(always)]
    fn next_index(&self) -> usize {
        self.first + self.written
    }

    #[inline(always)]
    fn push_pair(&mut self, (row, correction): Draft, terms: &[Term; 2]) {
        let (((rows, pairs), corrections), at) = (&mut self.places, self.written);
        let impulse = row.impulse * self.step_ratio;
        (rows[at], pairs[at], corrections[at]) = (Row { impulse, ..row }, *terms, correction);
        self.written += 1;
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
    /// Adds its row, if it has one in this step, and starts that from the last impulse.
    #[inline(always)]
    pub fn push(&mut self, draft: Option<Draft>, terms: &[Term; 2], rows: &mut impl PairRows) {
        self.row = draft.map(|_| rows.next_index() as u32);
        if let Some((row, correction)) = draft {
            let impulse = self.value;
            rows.push_pair((Row { impulse, ..row }, correction), terms);
        }
    }

    /// Takes a new row, and starts it from the last impulse.
    pub fn attach(&mut self, row: impl Into<Option<usize>>, problem: &mut Problem) {
        self.row = row.into().map(|index| {
            problem.rows_mut()[index].impulse = self.value;
            index as u32
        });
    }

    /// Reads the solved impulse.
    #[inline]
    pub fn store(&mut self, problem: &Problem) {
        self.value = self
            .row
            .map_or(0.0, |index| problem.rows()[index as usize].impulse);
    }
}
