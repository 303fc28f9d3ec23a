//! Solves a problem island by island, on as many threads as rayon offers.

use rayon::prelude::*;

use crate::methods::{Answers, Ending, Occasion, Workspace};
use crate::partition::Partition;
use crate::{Method, Problem, Settings, Trace};

/// Small islands are dealt out in shares of about this many rows, which is well worth a thread.
const SHARE_ROWS: usize = 1000;
/// Each share keeps a workspace; with more shares than this, they grow instead.
const MOST_SHARES: usize = 64;
/// An island with this many rows has the threads to itself.
const HUGE_ROWS: usize = 10_000;
/// This many islands are a crowd.
const CROWD: usize = 10;

/// Why a problem was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SolveError {
    /// An island is beyond what the method can do in reasonable time.
    #[error("{method:?} takes at most {limit} {counted} in one island, and this step has {size}")]
    TooLarge {
        /// The method that refused.
        method: Method,
        /// What the limit counts.
        counted: &'static str,
        /// How many there are.
        size: usize,
        /// How many it takes.
        limit: usize,
    },
}

/// How an island's solve ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Outcome {
    /// It met the tolerance.
    #[default]
    Converged,
    /// It did not.
    Unconverged,
    /// It has no solution. Its impulses are those of a few sweeps from zero.
    Jammed,
}

/// The worst of all islands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Solved {
    /// The largest residual.
    pub residual: f64,
    /// The most iterations, Newton's finish included.
    pub iterations: u32,
}

/// An island of the last solve.
#[derive(Clone, Copy, Debug)]
pub struct Island<'a> {
    /// Its bodies, as indices into [`Problem::bodies`], in rising order.
    pub bodies: &'a [u32],
    /// How it ended.
    pub outcome: Outcome,
    /// Whether it is too large for Newton's finish. Sweeps seldom bring such an island
    /// to the tolerance, so it is to be judged by its overlaps.
    pub is_large: bool,
}

/// Some islands, and what one thread needs to solve them.
#[derive(Clone, Debug, Default)]
struct Share {
    islands: Vec<usize>,
    workspace: Workspace,
    answers: Answers,
    error: Option<SolveError>,
}

/// Solves problems. Between them it keeps its memory, and how its last finish of a large island went.
///
/// The answer is the same to the bit on any number of threads and with any instruction set.
#[derive(Clone, Debug, Default)]
pub struct Solver {
    partition: Partition,
    /// The first holds the huge islands.
    shares: Vec<Share>,
    endings: Vec<Ending>,
    patience: Patience,
    trace: Trace,
}

/// Finishing a wall costs as much as a hundred steps, so each failure doubles the wait for the next try.
#[derive(Clone, Copy, Debug, Default)]
struct Patience {
    failures: u32,
    waiting: u32,
}

impl Patience {
    fn note(&mut self, endings: &[Ending]) {
        self.waiting = self.waiting.saturating_sub(1);
        let walls = endings.iter().filter(|ending| ending.is_finished_wall);
        match walls.map(|wall| wall.outcome == Outcome::Converged).min() {
            Some(true) => self.failures = 0,
            Some(false) => {
                (self.failures, self.waiting) = (self.failures + 1, 2 << self.failures.min(8))
            }
            None => {}
        }
    }
}

impl Solver {
    /// Replaces the problem's impulses and velocities by the answer. `tracing` records the
    /// convergence for [`Solver::trace`], and changes no result.
    pub fn solve(
        &mut self,
        problem: &mut Problem,
        settings: &Settings,
        tracing: bool,
    ) -> Result<Solved, SolveError> {
        self.partition.update(problem);
        let used = self.deal(problem);
        let (partition, given) = (&self.partition, &*problem);
        let occasion = Occasion {
            settings,
            tracing,
            is_crowded: partition.len() >= CROWD && settings.tolerance > 0.0,
            may_finish_walls: self.patience.waiting == 0,
        };
        let work = |share: &mut Share| {
            share.answers.clear();
            let mut parts = share
                .islands
                .iter()
                .map(|&island| partition.part(given, island));
            share.error = parts
                .try_for_each(|part| share.workspace.solve(&part, occasion, &mut share.answers))
                .err();
        };
        let (huge, small) = self.shares[..used].split_at_mut(1);
        work(&mut huge[0]);
        if small.len() > 1 && rayon::current_num_threads() > 1 {
            small.par_iter_mut().for_each(work);
        } else {
            small.iter_mut().for_each(work);
        }
        self.endings.clear();
        self.endings.resize(self.partition.len(), Ending::default());
        match self.shares[..used]
            .iter_mut()
            .find_map(|share| share.error.take())
        {
            Some(error) => Err(error),
            None => Ok(self.collect(used, problem)),
        }
    }

    /// Deals the islands into shares, and returns how many are in use.
    fn deal(&mut self, problem: &Problem) -> usize {
        self.shares
            .resize_with(self.shares.len().max(2), Share::default);
        self.shares
            .iter_mut()
            .for_each(|share| share.islands.clear());
        let full =
            SHARE_ROWS.max((3 * problem.contacts.len() + problem.rows().len()) / MOST_SHARES);
        let (mut current, mut rows) = (1, 0);
        for island in 0..self.partition.len() {
            let size = self.partition.part(problem, island).size();
            if size >= HUGE_ROWS {
                self.shares[0].islands.push(island);
                continue;
            }
            if rows >= full {
                (current, rows) = (current + 1, 0);
                self.shares
                    .resize_with(self.shares.len().max(current + 1), Share::default);
            }
            self.shares[current].islands.push(island);
            rows += size;
        }
        current + 1
    }

    fn collect(&mut self, used: usize, problem: &mut Problem) -> Solved {
        let mut worst = Solved::default();
        self.trace.clear();
        for Share {
            islands, answers, ..
        } in &self.shares[..used]
        {
            answers.write(problem);
            self.trace.merge(&answers.trace);
            for (&island, ending) in islands.iter().zip(&answers.islands) {
                self.endings[island] = *ending;
                let solved = ending.solved;
                worst = Solved {
                    residual: worst.residual.max(solved.residual),
                    iterations: worst.iterations.max(solved.iterations),
                };
            }
        }
        self.patience.note(&self.endings);
        worst
    }

    /// The convergence of the last solve, if it was recorded.
    pub fn trace(&self) -> &Trace {
        &self.trace
    }

    /// The islands of the last solve.
    pub fn islands(&self) -> impl ExactSizeIterator<Item = Island<'_>> {
        (0..self.endings.len()).map(|index| self.island(index))
    }

    /// One of them.
    pub fn island(&self, index: usize) -> Island<'_> {
        Island {
            bodies: self.partition.bodies(index),
            outcome: self.endings[index].outcome,
            is_large: self.endings[index].is_large,
        }
    }

    /// The index of a body's island, unless it was immovable or unconstrained.
    #[inline]
    pub fn island_of(&self, body: u32) -> Option<usize> {
        self.partition.island_of(body)
    }
}
