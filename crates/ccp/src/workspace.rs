//! Solves one island after another by the chosen method, on one thread.

use crate::auto::active_set::ActiveSet;
use crate::auto::policy::Plan;
use crate::auto::strategy::Methods;
use crate::methods::newton;
use crate::methods::sweeps::StopRule;
use crate::outcome::{IslandReport, Outcome, SolveError};
use crate::partition::IslandView;
use crate::settings::{Approach, Method, Settings};
use crate::solutions::IslandSolutions;

/// The buffers with which one thread solves islands.
#[derive(Default)]
pub struct Workspace {
    methods: Methods,
    active_set: ActiveSet,
}

impl Workspace {
    /// Appends an island's solution and its trace, and returns its report.
    pub fn solve(
        &mut self,
        view: &IslandView,
        (settings, approach): (&Settings, Approach),
        plan: &Plan,
        solutions: &mut IslandSolutions,
    ) -> Result<IslandReport, SolveError> {
        let (methods, is_full) = (&mut self.methods, approach.is_full());
        let tracing = matches!(approach, Approach::Full { tracing: true } | Approach::Lab);
        let mut trace = std::mem::take(&mut solutions.trace);
        let mut credit = plan.credit();
        let mut solve = |view: &IslandView, solutions: &mut IslandSolutions| {
            methods.recorder.start(tracing);
            let report = match settings.method {
                Method::Auto if plan.is_heap => {
                    methods.solve_heap(view, (settings, is_full), plan, solutions)
                }
                Method::Auto => {
                    methods.solve_exactly(view, (settings, approach), credit, solutions)
                }
                _ => solve_by_name(methods, view, settings, solutions)?,
            };
            credit = credit.saturating_sub(report.spent);
            if tracing {
                trace.merge(&methods.recorder.trace);
            }
            Ok(report)
        };
        let report = if !plan.is_heap && settings.predicts_active_set() {
            self.active_set.solve(view, solutions, solve)
        } else {
            solve(view, solutions)
        };
        solutions.trace = trace;
        report
    }
}

fn solve_by_name(
    Methods {
        rows,
        newton,
        recorder,
        ..
    }: &mut Methods,
    view: &IslandView,
    settings: &Settings,
    solutions: &mut IslandSolutions,
) -> Result<IslandReport, SolveError> {
    let report = match settings.method {
        Method::Apgd => rows.apgd(view, settings, recorder),
        Method::Lemke => rows.lemke(view, settings, recorder)?,
        Method::Newton => {
            newton::check_size(view)?;
            let (mut run, mut outcome) = (newton.start(view, settings), Outcome::Converged);
            run.record(recorder);
            if !settings.starts_done(run.residual()) {
                run.analyze(usize::MAX);
                outcome = run.converge(settings.iterations, false, recorder);
            }
            if outcome != Outcome::Jammed {
                run.write(solutions);
                return Ok(IslandReport::new(outcome, run.solved()));
            }
            rows.sweep_jammed(view, settings, run.steps)
        }
        Method::Auto | Method::GaussSeidel | Method::Jacobi => {
            rows.sweep(view, settings, StopRule::Tolerance, recorder)
        }
    };
    rows.write(view, solutions);
    Ok(report)
}
