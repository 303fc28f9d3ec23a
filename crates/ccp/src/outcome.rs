//! What a solve reports: how each island ended, or why the problem was refused.

use crate::measure::greater;
use crate::settings::{Method, Settings};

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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// It met the tolerance.
    #[default]
    Converged,
    /// It missed the tolerance.
    Unconverged,
    /// It has no solution. Its impulses are those of a few sweeps from zero, which keeps them
    /// bounded.
    Jammed,
}

impl Outcome {
    /// Whether a residual is converged or not under these settings.
    pub(crate) fn from_residual(residual: f64, settings: &Settings) -> Self {
        if settings.accepts(residual) {
            Self::Converged
        } else {
            Self::Unconverged
        }
    }
}

/// The residual and iteration count of an island, or the largest over all islands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Solved {
    /// The largest residual.
    pub residual: f64,
    /// The largest number of iterations, Newton polishing included.
    pub iterations: u32,
}

impl Solved {
    pub(crate) fn merge(self, other: Self) -> Self {
        Self {
            residual: greater(self.residual, other.residual),
            iterations: self.iterations.max(other.iterations),
        }
    }
}

/// One island's outcome, with its cost.
#[derive(Clone, Copy, Debug, Default)]
pub struct IslandReport {
    pub outcome: Outcome,
    pub solved: Solved,
    /// What `Auto` is to charge for it, in block products, and whether it needed more than it was allowed.
    pub spent: usize,
    pub ran_out: bool,
}

impl IslandReport {
    pub fn new(outcome: Outcome, solved: Solved) -> Self {
        Self {
            outcome,
            solved,
            ..Self::default()
        }
    }

    pub fn merge(self, other: Self) -> Self {
        Self {
            outcome: self.outcome.max(other.outcome),
            solved: self.solved.merge(other.solved),
            spent: self.spent + other.spent,
            ran_out: self.ran_out || other.ran_out,
        }
    }
}
