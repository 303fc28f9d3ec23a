//! Keeps the mean cost of finishing walls within bounds. It counts block products, and never time.

use crate::Outcome;
use crate::methods::Ending;

/// What each step may spend in the long run.
const INCOME: usize = 300_000;
/// A wall calms only under several finishes in a row, so this much may be spent at once.
const CREDIT: usize = 24_000_000;
/// After so many failures in a row each counts double, up to sixteenfold: it is a heap, and no wall.
const PARDONED: u32 = 4;

#[derive(Clone, Copy, Debug, Default)]
pub struct Allowance {
    debt: usize,
    failures: u32,
    is_repaying: bool,
}

impl Allowance {
    pub fn is_open(&self) -> bool {
        !self.is_repaying
    }

    /// Books a step.
    pub fn note(&mut self, endings: &[Ending]) {
        let mut walls = endings.iter().filter(|ending| ending.wall_effort > 0);
        let spent: usize = walls.clone().map(|wall| wall.wall_effort).sum();
        if spent > 0 {
            let holds = walls.all(|wall| wall.outcome == Outcome::Converged);
            self.failures = if holds {
                0
            } else {
                (self.failures + 1).min(PARDONED + 4)
            };
        }
        let charge = spent << self.failures.saturating_sub(PARDONED);
        self.debt = (self.debt + charge).saturating_sub(INCOME);
        self.is_repaying = self.debt > if self.is_repaying { 0 } else { CREDIT };
    }
}
