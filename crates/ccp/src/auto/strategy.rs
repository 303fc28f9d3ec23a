//! How `Auto` combines sweeps with Newton's method, within an island's credit.

use nalgebra::Vector3;

use super::policy::{Plan, step_cost, sweeps_cost};
use crate::methods::newton::Newton;
use crate::methods::row_methods::RowMethods;
use crate::methods::sweeps::StopRule;
use crate::outcome::{IslandReport, Outcome, Solved};
use crate::partition::IslandView;
use crate::settings::{Approach, SKIP_MARGIN, Settings};
use crate::solutions::IslandSolutions;
use crate::trace::Recorder;

/// The most Newton steps in one solve. One or two are usual, and an impact may take a hundred.
const MAX_STEPS: usize = 200;
/// The Newton steps for a stack that has no warm start. Four or five are usual.
const MAX_COLD_STEPS: u32 = 8;
/// A heap is nearly at rest if its `Σ m v²` is below this share of what its constraints take away.
const NEARLY_AT_REST: f64 = 0.25;
/// A residual that is good enough not to count as a failure, though the credit has run out.
const NEAR_RESIDUAL: f64 = 1e-3;

/// The buffers of all methods, for one thread.
#[derive(Default)]
pub struct Methods {
    pub rows: RowMethods,
    pub newton: Newton,
    pub recorder: Recorder,
    /// The sweeps' solution, from which Newton's method goes on.
    swept: IslandSolutions,
    /// By the problem's contacts: the impulses from which a settling heap is swept.
    damped: Vec<Vector3<f64>>,
}

impl Methods {
    /// Solves to the tolerance: by a few undamped Newton steps if the warm start is good, and
    /// otherwise by sweeps and then damped steps.
    pub fn solve_exactly(
        &mut self,
        view: &IslandView,
        (settings, approach): (&Settings, Approach),
        credit: usize,
        solutions: &mut IslandSolutions,
    ) -> IslandReport {
        let sweeps_first =
            approach == Approach::Lab || (approach.is_full() && settings.tunes_sweeps());
        let mut spent = 0;
        if !sweeps_first && settings.warm_start > 0.0 {
            let mut run = self.newton.start(view, settings);
            run.record(&mut self.recorder);
            let mut is_solved = settings.starts_done(run.residual());
            if !is_solved
                && (run.is_warm() || view.contacts.is_empty())
                && let Some(products) = run.analyze(credit)
            {
                self.recorder.begin_polish();
                is_solved = run.try_undamped(&mut self.recorder);
                spent = step_cost(view, products) * run.steps as usize;
            }
            if is_solved {
                run.write(solutions);
                return IslandReport {
                    spent,
                    ..IslandReport::new(Outcome::Converged, run.solved())
                };
            }
            self.recorder.restart();
        }

        let swept = self
            .rows
            .sweep(view, settings, StopRule::Tolerance, &mut self.recorder);
        // Sweeps load redundant constraints unevenly, by their order; one Newton step evens the load.
        let is_even = match swept.solved.iterations {
            _ if approach == Approach::Velocities => swept.outcome == Outcome::Converged,
            0 => settings.starts_done(swept.solved.residual),
            _ => swept.outcome == Outcome::Converged && !self.rows.shares_load(),
        };
        spent += sweeps_cost(view, swept.solved.iterations);
        let mut report = swept;
        if is_even {
            self.rows.write(view, solutions);
        } else {
            report = self.polish(
                view,
                settings,
                (swept, credit.saturating_sub(spent)),
                solutions,
            );
        }
        report.spent += spent;
        report
    }

    fn polish(
        &mut self,
        view: &IslandView,
        settings: &Settings,
        (swept, credit): (IslandReport, usize),
        solutions: &mut IslandSolutions,
    ) -> IslandReport {
        let mut run = self.newton.start(view, settings);
        let Some(products) = run.analyze(credit.saturating_sub(view.size())) else {
            self.rows.write(view, solutions);
            return IslandReport {
                ran_out: swept.solved.residual > NEAR_RESIDUAL,
                ..swept
            };
        };
        self.swept.clear();
        self.rows.write(view, &mut self.swept);
        run.adopt(&self.swept);
        let cost = step_cost(view, products);
        let steps = MAX_STEPS.min(credit / cost);
        self.recorder.begin_polish();
        // Sweeps pass a load on by one body each.
        let starts_sticking = !run.is_warm() && view.bodies.len() > settings.iterations as usize;
        let outcome = run.converge(steps as u32, starts_sticking, &mut self.recorder);
        let mut report = IslandReport {
            spent: cost * run.steps as usize,
            ran_out: steps < MAX_STEPS && run.residual() > NEAR_RESIDUAL,
            ..IslandReport::new(outcome, run.solved())
        };
        report.solved.iterations += swept.solved.iterations;
        if report.outcome == Outcome::Jammed {
            report = self
                .rows
                .sweep_jammed(view, settings, report.solved.iterations);
            self.rows.write(view, solutions);
        } else {
            run.write(solutions);
        }
        report
    }

    /// Sweeps until the impulses hardly change. Sweeps hardly see the slowest modes of a tall
    /// stack, which would sway and buckle as if it were elastic. So if `may_settle`, a heap that is
    /// nearly at rest gets Newton's method too.
    pub fn solve_heap(
        &mut self,
        view: &IslandView,
        (settings, may_settle): (&Settings, bool),
        plan: &Plan,
        solutions: &mut IslandSolutions,
    ) -> IslandReport {
        let swept = self.rows.sweep(
            view,
            settings,
            StopRule::Stagnated { rows: view.size() },
            &mut self.recorder,
        );
        // It ends far within the tolerance, or the impulse that stopped the last motion would start the next.
        let is_unsettled = match plan.is_settling() {
            true => SKIP_MARGIN * swept.solved.residual > settings.tolerance,
            false => swept.outcome == Outcome::Unconverged,
        };
        if may_settle
            && is_unsettled
            && let [motion, stopped] = self.rows.motion()
            && motion < NEARLY_AT_REST * stopped
            && let Some(credit) = plan.settling_credit(view)
        {
            self.swept.clear();
            self.rows.write(view, &mut self.swept);
            return self.settle(view, settings, (swept, motion, credit), solutions);
        }
        self.rows.write(view, solutions);
        swept
    }

    /// From cold, a stack is solved exactly. Later, a step damps all its modes at once, and sweeps
    /// put the impulses back in their cones. Either result counts only if it leaves less motion.
    fn settle(
        &mut self,
        view: &IslandView,
        settings: &Settings,
        (swept, motion, credit): (IslandReport, f64, usize),
        solutions: &mut IslandSolutions,
    ) -> IslandReport {
        let strict = Settings {
            tolerance: settings.tolerance / SKIP_MARGIN,
            ..*settings
        };
        let mut run = self.newton.start(view, &strict);
        let Some(products) = run.analyze(credit - view.size()) else {
            solutions.append(&self.swept);
            return IslandReport {
                ran_out: true,
                ..swept
            };
        };
        self.recorder.begin_polish();
        // The solution from Newton's method, if it is the better one.
        let mut better = None;
        if run.is_warm() {
            run.adopt(&self.swept);
            run.damp(&mut self.recorder);
            run.list_impulses(&mut self.damped);
            let whole = Settings {
                warm_start: 1.0,
                ..*settings
            };
            let (view, stop_rule) = (
                view.starting_from(&self.damped),
                StopRule::Stagnated { rows: view.size() },
            );
            let again = self
                .rows
                .sweep(&view, &whole, stop_rule, &mut self.recorder)
                .solved;
            if self.rows.motion()[0] <= motion {
                self.rows.write(&view, solutions);
                better = Some(again);
            }
        } else if run.converge(MAX_COLD_STEPS, true, &mut self.recorder) != Outcome::Jammed
            && run.residual() < swept.solved.residual
        {
            run.write(solutions);
            better = Some(Solved {
                iterations: 0,
                ..run.solved()
            });
        }
        let mut solved = better.unwrap_or_else(|| {
            solutions.append(&self.swept);
            Solved {
                iterations: 0,
                ..swept.solved
            }
        });
        solved.iterations += swept.solved.iterations + run.steps;
        IslandReport {
            spent: step_cost(view, products) * run.steps as usize,
            ..IslandReport::new(Outcome::from_residual(solved.residual, settings), solved)
        }
    }
}
