//! Writing rows into the solver's problem, and reading their impulses back.

use trunnion_ccp::parallel::Items;
use trunnion_ccp::{Body, Problem, Row, Spatial, Term};

use crate::equation::{Correction, Equation, LinearForce, PendingRow, Quantity, SpringLaw};
use crate::ledger::Work;
use crate::settings::{Interval, Scheme};

/// A place for rows between two different bodies.
pub(crate) trait PairRows {
    fn interval(&self) -> &Interval;
    fn bodies(&self) -> &[Body];
    fn next_index(&self) -> usize;
    fn push_pair(&mut self, row: PendingRow, terms: &[Term; 2]);

    /// The inverse effective mass of a quantity.
    #[inline(always)]
    fn weight(&self, Equation { terms, .. }: &Equation) -> f64 {
        terms[0].weight(self.bodies()) + terms[1].weight(self.bodies())
    }
}

/// Writes rows one after another. Past the problem's end it adds them. Before that it replaces
/// rows of an earlier pass, which keep their impulses.
pub(crate) struct Rows<'a> {
    pub problem: &'a mut Problem,
    /// One for each row.
    pub corrections: &'a mut Vec<Correction>,
    pub interval: Interval,
    pub next: usize,
}

impl PairRows for Rows<'_> {
    fn interval(&self) -> &Interval {
        &self.interval
    }

    fn bodies(&self) -> &[Body] {
        &self.problem.bodies
    }

    fn next_index(&self) -> usize {
        self.next
    }

    fn push_pair(&mut self, row: PendingRow, terms: &[Term; 2]) {
        self.push(row, *terms);
    }
}

impl<'a> Rows<'a> {
    /// At the end of the problem.
    pub fn new(
        problem: &'a mut Problem,
        corrections: &'a mut Vec<Correction>,
        interval: Interval,
    ) -> Self {
        Self {
            next: problem.rows().len(),
            problem,
            corrections,
            interval,
        }
    }

    /// Returns the row's index.
    pub fn push(
        &mut self,
        (row, correction): PendingRow,
        terms: impl IntoIterator<Item = Term>,
    ) -> usize {
        let index = self.next;
        if let Some(&Row { impulse, .. }) = self.problem.rows().get(index) {
            self.corrections[index] = correction;
            self.problem
                .replace_row(index, Row { impulse, ..row }, terms);
        } else {
            self.corrections.push(correction);
            self.problem.push_row(row, terms);
        }
        self.next += 1;
        index
    }

    /// Adds a row whose compliance is the share `give` of its own weight.
    pub fn push_giving(
        &mut self,
        row: PendingRow,
        give: f64,
        terms: impl IntoIterator<Item = Term>,
    ) -> usize {
        let index = self.push(row, terms);
        let weight = self.problem.weight(self.problem.terms(index));
        self.problem.rows_mut()[index].compliance = give * weight;
        index
    }

    /// Adds a row that exerts a force and sets no condition on positions.
    pub fn push_force(&mut self, row: Row, terms: impl IntoIterator<Item = Term>) -> usize {
        self.push((row, Correction::None), terms)
    }
}

type Places<'a> = ((&'a mut [Row], &'a mut [[Term; 2]]), &'a mut [Correction]);

/// Some of the problem's rows that are laid out already, so that threads can each write their own.
pub(crate) struct RowSlice<'a> {
    pub places: Places<'a>,
    /// The index of its first row in the problem, and how many it has been given.
    pub first: usize,
    pub written: usize,
    pub bodies: &'a [Body],
    pub interval: Interval,
    /// Whether it replaces the rows of an earlier pass, which keep their impulses.
    pub is_repeat: bool,
}

impl RowSlice<'_> {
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

impl PairRows for RowSlice<'_> {
    #[inline(always)]
    fn interval(&self) -> &Interval {
        &self.interval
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
    fn push_pair(&mut self, (mut row, correction): PendingRow, terms: &[Term; 2]) {
        let (((rows, pairs), corrections), at) = (&mut self.places, self.written);
        if self.is_repeat {
            row.impulse = rows[at].impulse;
        }
        (rows[at], pairs[at], corrections[at]) = (row, *terms, correction);
        self.written += 1;
    }
}

/// A solved interval.
#[derive(Clone, Copy)]
pub(crate) struct Solution<'a> {
    pub problem: &'a Problem,
    /// By body: the mean of its velocities before and after the impulse.
    pub means: &'a [Spatial],
    pub interval: Interval,
}

impl Solution<'_> {
    /// `J v̄`, which times a row's impulse is its work.
    #[inline]
    pub fn mean_rate(&self, terms: &[Term]) -> f64 {
        let of = |term: &Term| term.jacobian.dot(&self.means[term.body as usize]);
        terms.iter().map(of).sum()
    }
}

/// A row's force from one interval to the next.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RowForce {
    /// What the last solve gave, and the next one starts from.
    pub force: f64,
    /// The row's index in the problem, if it is there.
    pub row: Option<u32>,
}

impl RowForce {
    /// Starts a row from the last force, and notes that it will have this index.
    #[inline(always)]
    pub fn start(&mut self, (row, correction): PendingRow, rows: &impl PairRows) -> PendingRow {
        self.row = Some(rows.next_index() as u32);
        let impulse = self.force * rows.interval().length;
        (Row { impulse, ..row }, correction)
    }

    /// Adds its row, if it has one in this interval.
    #[inline(always)]
    pub fn push(&mut self, row: Option<PendingRow>, terms: &[Term; 2], rows: &mut impl PairRows) {
        self.row = None;
        if let Some(row) = row {
            let row = self.start(row, rows);
            rows.push_pair(row, terms);
        }
    }

    #[inline(always)]
    pub fn impulse(&self, problem: &Problem) -> f64 {
        self.row
            .map_or(0.0, |index| problem.rows()[index as usize].impulse)
    }

    /// Keeps the solved force, and returns the impulse.
    #[inline(always)]
    pub fn commit(&mut self, solution: &Solution) -> f64 {
        let impulse = self.impulse(solution.problem);
        self.force = impulse * (1.0 / solution.interval.length);
        impulse
    }
}

/// The row of a spring with its damper, and what that keeps from one interval to the next.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SpringRow {
    pub force: RowForce,
    law: SpringLaw,
    stretch: Quantity,
    viscous: LinearForce,
    /// Of the stretch, in the last interval.
    acceleration: f64,
    /// The stretch's rate at the start of that interval, and [`Self::alternation`] then.
    earlier: [f64; 2],
}

impl SpringRow {
    pub fn push(&mut self, law: SpringLaw, equation: &Equation, rows: &mut impl PairRows) {
        let (interval, stretch) = (rows.interval(), &equation.quantity);
        let weight = rows.weight(equation);
        let elastic = match interval.scheme {
            Scheme::Midpoint => law.elastic(stretch, self.acceleration, interval.length),
            Scheme::Euler => law.elastic_damped(stretch, weight, interval),
        };
        let viscous = law.viscous(stretch, weight, interval);
        self.push_forces(law, [elastic, viscous], equation, rows);
    }

    /// The same for a spring that may be far too stiff for the step and is struck, as in a beam.
    /// The filter of [`SpringLaw::elastic`] would stretch it by `h` times the blow's speed, with
    /// energy from nowhere. This is the plain trapezoidal rule, with a damper of up to `k h / 2` on
    /// a rate that alternates. A vibration of `ω h = 0.1` gets a damping ratio of 2e-4.
    pub fn push_passive(&mut self, law: SpringLaw, equation: &Equation, rows: &mut impl PairRows) {
        let (interval, stretch) = (rows.interval(), &equation.quantity);
        if interval.scheme == Scheme::Euler {
            return self.push(law, equation, rows);
        }
        let (stiffness, h) = (law.stiffness, interval.length);
        let elastic = LinearForce {
            slope: stiffness * h / 4.0,
            offset: stiffness * (stretch.value + stretch.end) / 2.0,
        };
        let damping = law.damping + self.alternation(stretch.rate) * stiffness * h / 2.0;
        let viscous =
            SpringLaw { stiffness, damping }.viscous(stretch, rows.weight(equation), interval);
        self.push_forces(law, [elastic, viscous], equation, rows);
    }

    /// From 0 for a steady rate to 1 for one that has changed its sign. It falls by at most half in an interval.
    fn alternation(&self, rate: f64) -> f64 {
        let [earlier, alternation] = self.earlier;
        let (change, sum) = ((rate - earlier).powi(2), (rate + earlier).powi(2));
        (change / (change + sum + f64::MIN_POSITIVE)).max(alternation / 2.0)
    }

    fn push_forces(
        &mut self,
        law: SpringLaw,
        [elastic, viscous]: [LinearForce; 2],
        equation: &Equation,
        rows: &mut impl PairRows,
    ) {
        (self.law, self.stretch, self.viscous) = (law, equation.quantity, viscous);
        let row = elastic.plus(&viscous).row(rows.interval().length);
        self.force
            .push(Some((row, Correction::None)), &equation.terms, rows);
    }

    /// The index of its row and its law, if it is in the problem.
    pub fn law(&self) -> Option<(usize, SpringLaw)> {
        Some((self.force.row? as usize, self.law))
    }

    /// `k ΔΨ²` over the interval and `k Ψ²` at its end, from which its frequency follows.
    pub fn strain(&self, problem: &Problem, interval: &Interval) -> [f64; 2] {
        let Some(row) = self.force.row else {
            return [0.0; 2];
        };
        let end = self
            .stretch
            .at_end(problem.rate(problem.terms(row as usize)), interval);
        [end - self.stretch.value, end].map(|stretch| self.law.stiffness * stretch * stretch)
    }

    /// Keeps the solved force, books the damper's loss, and returns the impulse.
    pub fn commit(&mut self, solution: &Solution, work: &mut Work) -> f64 {
        if let Some(row) = self.force.row {
            let (terms, h) = (
                solution.problem.terms(row as usize),
                solution.interval.length,
            );
            let solved_rate = solution.problem.rate(terms);
            self.acceleration = (solved_rate + self.stretch.drift - self.stretch.rate) / h;
            self.earlier = [self.stretch.rate, self.alternation(self.stretch.rate)];
            work.dampers += self.viscous.at(solved_rate) * solution.mean_rate(terms) * h;
        }
        self.force.commit(solution)
    }
}
