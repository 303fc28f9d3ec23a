//! Projected sweeps: `γ ← λ Π(γ − ω η u) + (1 − λ) γ` for each constraint in turn.

use fearless_simd::dispatch;

use super::run::Run;
use super::scalar;
use super::simd::SimdContacts;
use crate::growth;
use crate::island::system::{SolverBody, System};
use crate::lanes::octet::Octet;
use crate::measure::Measure;
use crate::parallel::{self, Grain};
use crate::pass::{Movement, Pass};
use crate::settings::{Friction, Method};

/// The halvings of `ω` after which the safeguard accepts a sweep, as only round-off is left by
/// then.
const MAX_HALVINGS: u32 = 30;

/// A heap has stagnated when its root-mean-square update, scaled as a residual, is below
/// this times the square root of the tolerance.
const STAGNATION_THRESHOLD: f64 = 3.0;
/// The sweeps before stagnation is tested, as momentum needs a few to build up.
const MIN_SWEEPS_TO_STAGNATE: u32 = 4;
/// The same for each unit of its load's depth. A deep bed's impulses change slowly even while they
/// are far off, and with fewer sweeps it bounces.
const SWEEPS_PER_DEPTH: f64 = 0.4;
/// A heap at rest needs fewer. After a share of those sweeps, it may stop at that share of this
/// times the threshold.
const EARLY_STAGNATION: f64 = 0.03;

/// When sweeps may stop before they reach the tolerance or the iteration limit.
#[derive(Clone, Copy, PartialEq)]
pub enum StopRule {
    /// Never.
    Tolerance,
    /// When the impulses hardly change any more. The next time steps continue from there.
    Stagnated { rows: usize },
}

/// The buffers of Gauss-Seidel and Jacobi sweeps.
#[derive(Clone, Debug, Default)]
pub struct Sweeps {
    /// The bodies and the scalar rows' impulses before the latest sweep.
    bodies: Vec<Octet>,
    impulses: Vec<f64>,
    frozen: Vec<SolverBody>,
}

impl Sweeps {
    /// `depth` is that of a heap's [`WarmStart`](crate::warm_start::WarmStart).
    pub fn run(
        &mut self,
        run: &mut Run,
        simd_contacts: &mut SimdContacts,
        stop_rule: StopRule,
        depth: f64,
    ) {
        let min_sweeps = MIN_SWEEPS_TO_STAGNATE.max((SWEEPS_PER_DEPTH * depth) as u32);
        let settings = run.settings;
        let (max_iterations, stagnation) = match stop_rule {
            StopRule::Tolerance => (settings.iterations, 0.0),
            StopRule::Stagnated { rows } => (
                settings.calming_iterations,
                STAGNATION_THRESHOLD * (settings.tolerance * rows as f64).sqrt(),
            ),
        };
        let measure = |system: &System, simd_contacts: &mut SimdContacts| -> Measure {
            system
                .measure(settings.friction)
                .merge(simd_contacts.measure(&system.solver_bodies, settings.friction))
        };
        // A heap seldom starts converged, and its first sweep shows if it does.
        if max_iterations > 0 && stop_rule != StopRule::Tolerance {
            run.trace(|system| measure(system, simd_contacts), 0.0, false);
        } else {
            run.record(&measure(run.system, simd_contacts), 0.0);
        }
        if max_iterations == 0 || settings.starts_done(run.solved.residual) {
            return;
        }
        run.system.invert_blocks();
        growth::resize(&mut self.bodies, run.system.solver_bodies.len());
        self.impulses.clone_from(&run.system.impulses);

        let mut pass = Pass {
            friction: settings.friction,
            omega: settings.omega,
            lambda: settings.lambda,
            momentum: 0.0,
            backward: false,
            frozen: None,
        };
        let mut guard = settings.safeguard.then(|| Safeguard {
            objective: run.system.objective(&measure(run.system, simd_contacts)),
            min_movement: f64::INFINITY,
        });
        let mut last = Movement::default();
        while run.solved.iterations < max_iterations {
            let mut moved = self.sweep(run, simd_contacts, pass);
            let mut halvings = 0;
            while let Some(guard) = &mut guard
                && !guard.accepts(settings.friction, &moved, || {
                    run.system.objective(&measure(run.system, simd_contacts))
                })
                && halvings < MAX_HALVINGS
            {
                self.undo(run.system, simd_contacts);
                // A sweep with momentum is first retried without it.
                if std::mem::take(&mut pass.momentum) == 0.0 {
                    (pass.omega, halvings) = (pass.omega / 2.0, halvings + 1);
                }
                moved = self.sweep(run, simd_contacts, pass);
            }
            run.solved.iterations += 1;
            run.trace(
                |system| measure(system, simd_contacts),
                moved.squared.sqrt(),
                halvings > 0,
            );
            // The residual costs half a sweep, so it is computed only once the updates are near the
            // tolerance.
            let update = moved.weighted.sqrt() / (run.scale * pass.omega * pass.lambda);
            let threshold = match f64::from(run.solved.iterations) / f64::from(min_sweeps) {
                share @ ..1.0 => stagnation * EARLY_STAGNATION * share,
                _ => stagnation,
            };
            let has_stagnated = update < threshold;
            if update < 3.0 * settings.tolerance
                || has_stagnated
                || run.solved.iterations == max_iterations
            {
                run.solved.residual = run.residual(&measure(run.system, simd_contacts));
                if run.is_done() || has_stagnated {
                    break;
                }
            }
            // Nonsmooth conjugate gradients (Silcowitz-Hansen, Niebe and Erleben), restarted when the updates grow.
            pass.momentum = if settings.momentum && moved.weighted < last.weighted {
                moved.weighted / last.weighted
            } else {
                0.0
            };
            pass.backward = settings.symmetric && !pass.backward;
            last = moved;
        }
    }

    fn sweep(&mut self, run: &mut Run, simd_contacts: &mut SimdContacts, pass: Pass) -> Movement {
        let system = &mut *run.system;
        if run.settings.momentum || run.settings.safeguard {
            let both = (
                SolverBody::octets_mut(&mut system.solver_bodies),
                &mut self.bodies[..],
            );
            let level = run.settings.lanes.level();
            parallel::for_runs(both, Grain::LIGHT, |(bodies, befores)| {
                dispatch!(level, simd => for (body, before) in bodies.iter_mut().zip(befores) {
                    let last = std::mem::replace(before, *body);
                    if pass.momentum != 0.0 {
                        body.add((body.load(simd) - last.load(simd)) * pass.momentum);
                    }
                })
            });
        }
        let is_jacobi = run.settings.method == Method::Jacobi;
        if is_jacobi {
            self.frozen.clone_from(&system.solver_bodies);
        }
        let pass = Pass {
            frozen: is_jacobi.then_some(&self.frozen),
            ..pass
        };
        if pass.backward {
            let first = simd_contacts.sweep(system, &pass);
            scalar::sweep(system, &mut self.impulses, &pass).merge(first)
        } else {
            scalar::sweep(system, &mut self.impulses, &pass)
                .merge(simd_contacts.sweep(system, &pass))
        }
    }

    fn undo(&self, system: &mut System, simd_contacts: &mut SimdContacts) {
        SolverBody::octets_mut(&mut system.solver_bodies).copy_from_slice(&self.bodies);
        system.impulses.copy_from_slice(&self.impulses);
        simd_contacts.undo();
    }
}

/// Detects a sweep that diverges.
struct Safeguard {
    objective: f64,
    /// The least weighted movement so far.
    min_movement: f64,
}

impl Safeguard {
    fn accepts(
        &mut self,
        friction: Friction,
        moved: &Movement,
        objective: impl FnOnce() -> f64,
    ) -> bool {
        if friction == Friction::Exact {
            // Exact friction minimises nothing, but a diverging sweep's updates grow.
            let is_steady = moved.weighted <= 4.0 * self.min_movement || self.min_movement == 0.0;
            self.min_movement = self.min_movement.min(moved.weighted);
            return is_steady;
        }
        let objective = objective();
        let is_lower = objective <= self.objective + 1e-12 * self.objective.abs();
        if is_lower {
            self.objective = objective;
        }
        is_lower
    }
}
