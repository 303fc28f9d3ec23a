//! Projected sweeps: `γ ← λ Π(γ − ω η u) + (1 − λ) γ` for each constraint in turn.

use super::newton::NEAR;
use super::wide::Wide;
use super::{Run, plain};
use crate::island::{Measure, Slot, System};
use crate::parallel::{self, Grain};
use crate::{Friction, Method, Spatial};

/// The safeguard gives up on a sweep after this many halvings; only round-off is left by then.
const MOST_HALVINGS: u32 = 30;

/// A large island is calm when its mean update is below this times the root of the tolerance, as a residual.
const CALM: f64 = 3.0;
/// Momentum needs a few sweeps to gather.
const LEAST_CALMING_SWEEPS: u32 = 4;

/// An island with more rows never starts at its answer, so the residual of its start is not worth a pass.
const VAST: usize = 60_000;

/// When sweeps may stop, short of the tolerance and of their greatest number.
#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// Never.
    Tolerance,
    /// In a crowd of islands, at once if the start is near enough for Newton's finish.
    Handover { in_crowd: bool },
    /// When the island's rows hardly change any more; the next steps carry on from there.
    Calm { rows: usize },
}

/// The numbers of one sweep.
#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub friction: Friction,
    pub omega: f64,
    pub lambda: f64,
    /// The share of its last change by which each impulse runs ahead before its update.
    pub momentum: f64,
    pub backward: bool,
    /// For Jacobi, the velocities at the start of the sweep.
    pub frozen: Option<&'a [Slot]>,
}

/// How far a sweep's updates moved the impulses.
#[derive(Clone, Copy, Debug, Default)]
pub struct Movement {
    /// `Σ Δγ²`.
    pub squared: f64,
    /// `Σ w Δγ²`.
    pub weighted: f64,
}

impl Movement {
    #[inline]
    pub fn add(&mut self, squared: f64, weight: f64) {
        self.squared += squared;
        self.weighted += squared * weight;
    }

    pub fn with(self, other: Self) -> Self {
        Self {
            squared: self.squared + other.squared,
            weighted: self.weighted + other.weighted,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Sweeps {
    /// The velocities and the lines' impulses before the latest sweep.
    velocities: Vec<Spatial>,
    impulses: Vec<f64>,
    frozen: Vec<Slot>,
}

impl Sweeps {
    pub(super) fn run(&mut self, run: &mut Run, wide: &mut Wide, goal: Goal) {
        let settings = run.settings;
        let most = if matches!(goal, Goal::Calm { .. }) {
            settings.calming_iterations
        } else {
            settings.iterations
        };
        let measure = |system: &System, wide: &mut Wide| -> Measure {
            system
                .measure(settings.friction)
                .with(wide.measure(&system.slots, settings.friction))
        };
        if most > 0 && matches!(goal, Goal::Calm { rows } if rows > VAST) {
            run.record(|system| measure(system, wide), 0.0, false);
        } else {
            run.note(&measure(run.system, wide), 0.0);
        }
        run.first_residual = run.solved.residual;
        if most == 0
            || run.starts_done()
            || (goal == (Goal::Handover { in_crowd: true }) && run.solved.residual < NEAR)
        {
            return;
        }
        run.system.invert_blocks();
        self.velocities
            .resize(run.system.slots.len(), Spatial::zeros());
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
            objective: run.system.objective(&measure(run.system, wide)),
            least: f64::INFINITY,
        });
        let mut last = Movement::default();
        while run.solved.iterations < most {
            let mut moved = self.sweep(run, wide, pass);
            let mut halvings = 0;
            while let Some(guard) = &mut guard
                && !guard.accepts(settings.friction, &moved, || {
                    run.system.objective(&measure(run.system, wide))
                })
                && halvings < MOST_HALVINGS
            {
                self.undo(run.system, wide);
                // A sweep that ran ahead is first tried again without doing so.
                if std::mem::take(&mut pass.momentum) == 0.0 {
                    (pass.omega, halvings) = (pass.omega / 2.0, halvings + 1);
                }
                moved = self.sweep(run, wide, pass);
            }
            run.solved.iterations += 1;
            run.record(
                |system| measure(system, wide),
                moved.squared.sqrt(),
                halvings > 0,
            );
            // The residual costs half a sweep, so it is taken only when the updates have become as small.
            let update = moved.weighted.sqrt() / (run.scale * pass.omega * pass.lambda);
            let is_calm = run.solved.iterations >= LEAST_CALMING_SWEEPS
                && matches!(goal, Goal::Calm { rows } if update < CALM * (settings.tolerance * rows as f64).sqrt());
            if update < 3.0 * settings.tolerance || is_calm || run.solved.iterations == most {
                run.solved.residual = run.residual(&measure(run.system, wide));
                if run.is_done() || is_calm {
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

    fn sweep(&mut self, run: &mut Run, wide: &mut Wide, pass: Pass) -> Movement {
        let system = &mut *run.system;
        if run.settings.momentum || run.settings.safeguard {
            let both = (&mut system.slots[..], &mut self.velocities[..]);
            parallel::for_runs(both, Grain::LIGHT, |(slots, befores)| {
                for (slot, before) in slots.iter_mut().zip(befores) {
                    let last = std::mem::replace(before, slot.velocity);
                    if pass.momentum != 0.0 {
                        slot.velocity += (slot.velocity - last) * pass.momentum;
                    }
                }
            });
        }
        let is_jacobi = run.settings.method == Method::Jacobi;
        if is_jacobi {
            self.frozen.clone_from(&system.slots);
        }
        let pass = Pass {
            frozen: is_jacobi.then_some(&self.frozen),
            ..pass
        };
        if pass.backward {
            let first = wide.sweep(&mut system.slots, &pass);
            plain::sweep(system, &mut self.impulses, &pass).with(first)
        } else {
            plain::sweep(system, &mut self.impulses, &pass)
                .with(wide.sweep(&mut system.slots, &pass))
        }
    }

    fn undo(&self, system: &mut System, wide: &mut Wide) {
        for (slot, before) in system.slots.iter_mut().zip(&self.velocities) {
            slot.velocity = *before;
        }
        system.impulses.copy_from_slice(&self.impulses);
        wide.undo();
    }
}

/// Tells a sweep that made things worse.
struct Safeguard {
    objective: f64,
    /// The least weighted movement so far.
    least: f64,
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
            let is_steady = moved.weighted <= 4.0 * self.least || self.least == 0.0;
            self.least = self.least.min(moved.weighted);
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
