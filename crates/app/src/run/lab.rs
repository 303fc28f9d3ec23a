//! Convergence curves: of the steps as they run, and of a frozen step solved again.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::task::Waker;

use trunnion_scene::Solver;
use trunnion_sim::lab::{self, Curve, Start, Suggestion};

use super::worker::Request;
use super::{Run, RunCommand};
use crate::editor::Background;

/// How many curves fade behind the latest.
const TRAIL: usize = 8;

#[derive(Clone, Debug)]
pub enum LabCommand {
    /// Says whether anyone is looking at [`Lab::recent`]. Tracing costs time.
    Trace(bool),
    /// Whether a frozen step is solved from zero, or from the impulses of the step before.
    Start(Start),
    /// Pauses, solves the next step with each of these, and puts the curves in [`Lab::compared`].
    Compare(Vec<Solver>),
    /// Pauses, and searches for the best omega and lambda for the next step.
    Suggest(Solver),
    Clear,
}

enum Finding {
    Compared(Vec<Result<Curve, String>>),
    Suggested(Suggestion),
}

pub struct Lab {
    pub tracing: bool,
    pub start: Start,
    /// The latest last. While paused, that is the next step, solved with the scene's settings.
    pub recent: VecDeque<Curve>,
    pub compared: Vec<Curve>,
    pub suggestion: Option<Suggestion>,
    /// Why a curve is missing.
    pub error: Option<String>,
    solving: Background<Result<Curve, String>>,
    studying: Background<Result<Finding, String>>,
    /// The step and the model of the last frozen step that was solved.
    solved: Option<(u64, std::sync::Arc<trunnion_scene::Model>)>,
}

impl Lab {
    pub fn new(waker: &Waker) -> Self {
        Self {
            tracing: false,
            start: Start::Cold,
            recent: VecDeque::new(),
            compared: Vec::new(),
            suggestion: None,
            error: None,
            solving: Background::new(waker),
            studying: Background::new(waker),
            solved: None,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.solving.is_busy() || self.studying.is_busy()
    }

    pub fn apply(&mut self, command: LabCommand, run: &mut Run) {
        let start = self.start;
        match command {
            LabCommand::Trace(on) if on == self.tracing => {}
            LabCommand::Trace(on) => {
                self.tracing = on;
                run.ask(Request::Trace(on));
            }
            LabCommand::Start(start) => {
                (self.start, self.solved) = (start, None);
                self.follow(run);
            }
            LabCommand::Compare(solvers) => self.study(run, move |step| {
                Finding::Compared(
                    solvers
                        .iter()
                        .map(|solver| step.solve(solver, start))
                        .collect(),
                )
            }),
            LabCommand::Suggest(solver) => {
                self.study(run, move |step| Finding::Suggested(step.suggest(&solver)))
            }
            LabCommand::Clear => {
                self.solving.cancel();
                self.studying.cancel();
                self.compared.clear();
                self.recent.clear();
                (self.suggestion, self.error, self.solved) = (None, None, None);
                self.follow(run);
            }
        }
    }

    /// Keeps [`recent`](Self::recent) up with a new snapshot.
    pub fn follow(&mut self, run: &mut Run) {
        let Some(snapshot) = run.snapshot.as_mut().filter(|_| self.tracing) else {
            return;
        };
        if run.playing {
            self.solved = None;
            return self.remember(snapshot.solver.curve.take());
        }
        let now = Some((snapshot.step, snapshot.model.clone()));
        if self.solved != now {
            let (solver, start) = (snapshot.model.solver, self.start);
            self.solved = now;
            let job = frozen(run, move |step| step.solve(&solver, start));
            self.solving.start(move || job()?);
        }
    }

    pub fn receive(&mut self) {
        if let Some(solved) = self.solving.poll().map(Result::flatten) {
            self.error = solved.as_ref().err().cloned();
            self.remember(solved.ok());
        }
        match self.studying.poll().map(Result::flatten) {
            Some(Ok(Finding::Compared(curves))) => {
                self.error = curves
                    .iter()
                    .find_map(|curve| curve.as_ref().err().cloned());
                self.compared = curves.into_iter().flatten().collect();
            }
            Some(Ok(Finding::Suggested(suggestion))) => self.suggestion = Some(suggestion),
            Some(Err(error)) => self.error = Some(error),
            None => {}
        }
    }

    fn study(
        &mut self,
        run: &mut Run,
        work: impl FnOnce(lab::Lab) -> Finding + Send + Sync + 'static,
    ) {
        run.apply(RunCommand::Pause);
        self.error = None;
        self.studying.start(frozen(run, work));
    }

    fn remember(&mut self, curve: Option<Curve>) {
        self.recent.extend(curve);
        if self.recent.len() > TRAIL {
            self.recent.pop_front();
        }
    }
}

/// A job that waits for a copy of the simulation, and works on its next step.
fn frozen<T, W>(run: &mut Run, work: W) -> impl FnOnce() -> Result<T, String> + use<T, W>
where
    W: FnOnce(lab::Lab) -> T,
{
    let copy = Mutex::new(run.borrow());
    move || {
        let simulation = copy.into_inner().ok().and_then(|copy| copy.recv().ok());
        let simulation =
            simulation.ok_or("The scene cannot be built, so there is no step to solve.")?;
        Ok(work(lab::Lab::freeze(&simulation)))
    }
}
