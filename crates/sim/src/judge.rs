//! Judging a run by its scene's requirements, step by step.

use std::fmt;

use trunnion_scene::{Model, Requirement, When, format_number};

use crate::Simulation;
use crate::control::Formula;

/// How a requirement stands, were the run to end now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    /// Its program has not been started.
    Idle,
    /// Its time has not come.
    Open,
    Passed,
    /// Holds the simulated time at which it did.
    Failed(f64),
}

impl Verdict {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Failed(_))
    }

    /// One word, for a table.
    pub fn label(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Open => "undecided",
            Self::Passed => "passed",
            Self::Failed(_) => "failed",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Failed(time) => write!(f, "failed at t = {} s", format_number(*time, 6)),
            _ => f.write_str(self.label()),
        }
    }
}

/// One for each requirement of the model.
#[derive(Clone, Debug)]
pub(crate) struct Judge {
    condition: Formula,
    /// When it began to apply.
    since: Option<f64>,
    verdict: Verdict,
}

impl Judge {
    fn new(requirement: &Requirement) -> Self {
        let applies = requirement.program.is_none();
        Self {
            condition: Formula::new(&requirement.condition),
            since: applies.then_some(0.0),
            verdict: if applies {
                Verdict::Open
            } else {
                Verdict::Idle
            },
        }
    }

    /// The judges of an edited scene. A requirement with the same name and words keeps its verdict.
    pub fn carried_over(judges: &[Self], earlier: &Model, model: &Model) -> Vec<Self> {
        let carried = |new: &Requirement| {
            let mut judge = Self::new(new);
            let is_same = |old: &Requirement| {
                (&old.name, &old.description, old.when) == (&new.name, &new.description, new.when)
            };
            if let Some(old) = earlier.requirements.iter().position(is_same) {
                judge.condition.inherit(&judges[old].condition);
                (judge.since, judge.verdict) = (judges[old].since, judges[old].verdict);
            }
            judge
        };
        model.requirements.iter().map(carried).collect()
    }

    fn note(&mut self, requirement: &Requirement, simulation: &Simulation) {
        let running = simulation
            .script
            .as_ref()
            .filter(|script| Some(script.program()) == requirement.program);
        self.since = self.since.or(running.map(|script| script.state.since));
        let Some(since) = self.since else { return };
        let (now, step) = (simulation.time(), simulation.clock.step);
        let holds = self.condition.update(&simulation.signals(), step).abs() > 0.0;
        // A time means the step that ends nearest to it.
        let reached = |time: f64| now - since > time - step / 2.0;
        let outcome = if holds {
            Verdict::Passed
        } else {
            Verdict::Failed(now)
        };
        self.verdict = match (requirement.when, self.verdict) {
            (When::AtEnd, _) => outcome,
            (_, Verdict::Failed(_)) | (When::By(_), Verdict::Passed) => self.verdict,
            (When::By(time), _) if holds || reached(time) => outcome,
            (When::During(from, to), _) if reached(from) && !reached(to + step) => outcome,
            (_, Verdict::Idle) => Verdict::Open,
            _ => self.verdict,
        };
    }
}

impl Simulation {
    /// How each of the model's requirements stands, in their order.
    pub fn verdicts(&self) -> impl Iterator<Item = (&Requirement, Verdict)> {
        let verdicts = self.judges.iter().map(|judge| judge.verdict);
        self.model.requirements.iter().zip(verdicts)
    }

    pub(crate) fn judge_step(&mut self) {
        let mut judges = std::mem::take(&mut self.judges);
        for (judge, requirement) in judges.iter_mut().zip(self.model.requirements.iter()) {
            judge.note(requirement, self);
        }
        self.judges = judges;
    }
}
