//! What a step says of itself.

use std::time::{Duration, Instant};

use trunnion_ccp::parallel::{self, Grain};
use trunnion_ccp::{Body, Problem, SolveError};

use crate::id::{BodyId, JointId};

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

/// No machine moves this fast, in m/s or rad/s, and squaring much more would overflow.
const MAX_SPEED: f64 = 1e12;

/// Fails if the velocity of a body that `counts` has run away.
pub(super) fn check_finite(
    problem: &Problem,
    counts: impl Fn(u32) -> bool,
) -> Result<(), StepError> {
    let is_sane = |body: &Body| body.velocity.norm_squared() < MAX_SPEED * MAX_SPEED;
    if !parallel::any(&problem.bodies, Grain::LIGHT, |body| !is_sane(body)) {
        return Ok(());
    }
    let mut bodies = (0..).zip(&problem.bodies);
    let runaway = bodies.find(|&(index, body)| !is_sane(body) && counts(index));
    runaway.map_or(Ok(()), |(index, _)| {
        Err(StepError::NotFinite(BodyId(index)))
    })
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
    /// Islands, sweeps, Newton's method and impacts.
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
    /// The most pieces into which an island split the step.
    pub substeps: u32,
    /// The contacts in the solve, near ones included.
    pub contacts: usize,
    /// The deepest overlap at the start of the step, in metres.
    pub max_penetration: f64,
    /// The bodies of islands that missed the tolerance, and those of heaps,
    /// which never reach it, that sink into each other.
    pub unconverged: Vec<BodyId>,
    /// Bodies that cannot do what is asked of them: wedged, or driven exactly against a stop.
    pub jammed: Vec<BodyId>,
    /// Bodies whose motion needed several times as many substeps as they were allowed.
    pub under_resolved: Vec<BodyId>,
    /// The joints whose drive gave all that it is rated for.
    pub at_rating: Vec<JointId>,
    /// The time by stage.
    pub times: StageTimes,
}

impl StepReport {
    /// Names each part once, though several substeps may have.
    pub(super) fn sort(&mut self) {
        for list in [
            &mut self.unconverged,
            &mut self.jammed,
            &mut self.under_resolved,
        ] {
            list.sort_unstable();
            list.dedup();
        }
        self.at_rating.sort_unstable();
        self.at_rating.dedup();
    }

    /// Empties the report and keeps its memory.
    pub(super) fn clear(&mut self) {
        let Self {
            mut unconverged,
            mut jammed,
            mut under_resolved,
            mut at_rating,
            ..
        } = std::mem::take(self);
        unconverged.clear();
        jammed.clear();
        under_resolved.clear();
        at_rating.clear();
        *self = Self {
            unconverged,
            jammed,
            under_resolved,
            at_rating,
            ..Self::default()
        };
    }
}
