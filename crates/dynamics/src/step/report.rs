//! What a step says of itself.

use std::time::{Duration, Instant};

use crate::{BodyId, JointId, SolveError};

/// Why a step could not be taken. The bodies are as they were before it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum StepError {
    /// A body's velocity became infinite or not a number.
    #[error("a body's velocity is no longer finite")]
    NotFinite(BodyId),
    /// The chosen method cannot take this problem.
    #[error(transparent)]
    Solve(#[from] SolveError),
}

/// The time that each stage of a step took.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StageTimes {
    /// Gravity, loads and free velocities.
    pub forces: Duration,
    /// The broad and the narrow phase.
    pub collision: Duration,
    /// Setting up the rows of joints and contacts.
    pub rows: Duration,
    /// Islands, sweeps and the Newton finish.
    pub solve: Duration,
    /// The solve that corrects positions.
    pub stabilization: Duration,
    /// Keeping the forces, and moving the bodies.
    pub integration: Duration,
}

impl StageTimes {
    /// The whole step.
    pub fn total(&self) -> Duration {
        self.forces
            + self.collision
            + self.rows
            + self.solve
            + self.stabilization
            + self.integration
    }
}

/// Books the time since its last lap to a stage.
pub(super) struct Stopwatch(Instant);

impl Stopwatch {
    pub fn start() -> Self {
        Self(Instant::now())
    }

    pub fn lap(&mut self, stage: &mut Duration) {
        let now = Instant::now();
        *stage += now - std::mem::replace(&mut self.0, now);
    }
}

/// How a step went.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StepReport {
    /// The largest residual of an island.
    pub residual: f64,
    /// The most iterations that an island took, Newton's included.
    pub iterations: u32,
    /// The contacts in the solve, near ones included.
    pub contacts: usize,
    /// The deepest overlap at the start of the step, in metres.
    pub max_penetration: f64,
    /// The bodies of small islands that missed the tolerance, and those of large islands,
    /// which never reach it, that sink into each other.
    pub unconverged: Vec<BodyId>,
    /// Bodies that cannot do what is asked of them: wedged, or driven exactly against a stop.
    pub jammed: Vec<BodyId>,
    /// The joints whose drive gave all that it is rated for.
    pub at_rating: Vec<JointId>,
    /// The work that drives, loads, belts and the mouse did in this step, in joules.
    pub work: f64,
    /// Whether bodies were moved to take out an overlap or close a joint, which may change their energy.
    pub corrected: bool,
    /// The time by stage.
    pub times: StageTimes,
}

impl StepReport {
    /// Empties the report and keeps its memory.
    pub(super) fn clear(&mut self) {
        let Self {
            mut unconverged,
            mut jammed,
            mut at_rating,
            ..
        } = std::mem::take(self);
        unconverged.clear();
        jammed.clear();
        at_rating.clear();
        *self = Self {
            unconverged,
            jammed,
            at_rating,
            ..Self::default()
        };
    }
}
