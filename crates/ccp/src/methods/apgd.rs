//! Accelerated projected gradient descent (Mazhar, Heyn, Tasora and Negrut), scaled by `η`.
//!
//! For exact friction, anti-relaxation adds `μ ‖u_t‖` of the latest iterate back to each `u_n`.

use super::{Run, distance};
use crate::island::{Kind, System, triple};
use crate::{Friction, cone};

/// The estimate `L` of the curvature shrinks by this each iteration, so that steps may lengthen again.
const SHRINK: f64 = 0.9;

#[derive(Clone, Debug, Default)]
pub struct Apgd {
    /// By line: `η`, the point `y` that runs ahead, and `u` there.
    steps: Vec<f64>,
    ahead: Vec<f64>,
    rates: Vec<f64>,
    gradient: Vec<f64>,
    last: Vec<f64>,
    best: Vec<f64>,
}

impl Apgd {
    pub(super) fn solve(&mut self, run: &mut Run) {
        let friction = run.settings.friction;
        run.note(&run.system.measure(friction), 0.0);
        self.start(run.system);
        let (mut theta, mut curvature, mut least) = (1.0_f64, 1.0, run.solved.residual);
        while run.solved.iterations < run.settings.iterations && !run.is_done() {
            self.find_gradient(run.system, friction);
            while !self.descend(run.system, curvature) {
                curvature *= 2.0;
            }
            curvature = (curvature * SHRINK).max(1e-3);
            run.solved.iterations += 1;
            run.note(
                &run.system.measure(friction),
                distance(&self.last, &run.system.impulses),
            );
            let impulses = &run.system.impulses;
            if run.solved.residual < least {
                least = run.solved.residual;
                self.best.clone_from(impulses);
            }
            let next = (theta * (theta * theta + 4.0).sqrt() - theta * theta) / 2.0;
            let uphill = (0..impulses.len())
                .map(|line| self.gradient[line] * (impulses[line] - self.last[line]))
                .sum::<f64>()
                > 0.0;
            let beta = if uphill {
                0.0
            } else {
                theta * (1.0 - theta) / (theta * theta + next)
            };
            theta = if uphill { 1.0 } else { next };
            for ((ahead, last), &impulse) in self.ahead.iter_mut().zip(&mut self.last).zip(impulses)
            {
                *ahead = impulse + beta * (impulse - std::mem::replace(last, impulse));
            }
        }
        run.system.set_impulses(&self.best);
        run.solved.residual = least;
    }

    fn start(&mut self, system: &System) {
        self.steps.clear();
        for unit in &system.units {
            self.steps.extend(unit.lines().map(|line| {
                if let Kind::Contact(cone) = unit.kind {
                    cone.eta
                } else {
                    1.0 / system.lines[line].weight
                }
            }));
        }
        for list in [&mut self.ahead, &mut self.last, &mut self.best] {
            list.clone_from(&system.impulses);
        }
    }

    fn find_gradient(&mut self, system: &mut System, friction: Friction) {
        system.set_impulses(&self.ahead);
        self.rates.clear();
        self.rates
            .extend((0..system.lines.len()).map(|line| system.rate(line)));
        self.gradient.clone_from(&self.rates);
        for unit in &system.units {
            if let (Kind::Contact(cone), Friction::Exact) = (unit.kind, friction) {
                self.gradient[unit.first] +=
                    cone.friction * triple(&self.rates, unit.first).yz().norm();
            }
        }
    }

    /// Moves to `Π(y − η ∇f / L)`, and says whether the quadratic bound held on the way.
    fn descend(&self, system: &mut System, curvature: f64) -> bool {
        for (line, impulse) in system.impulses.iter_mut().enumerate() {
            *impulse = self.ahead[line] - self.steps[line] * self.gradient[line] / curvature;
        }
        for unit in &system.units {
            let impulses = &mut system.impulses[unit.lines()];
            match unit.kind {
                Kind::Contact(cone) => {
                    let projected = cone::project(triple(impulses, 0), cone.friction);
                    impulses.copy_from_slice(projected.as_slice());
                }
                Kind::Bounded([low, high]) => impulses[0] = impulses[0].max(low).min(high),
                Kind::Equalities { .. } => {}
            }
        }
        system.refresh_velocities();
        let (mut bend, mut bound) = (0.0, 0.0);
        for line in 0..system.lines.len() {
            let change = system.impulses[line] - self.ahead[line];
            bend += change * (system.rate(line) - self.rates[line]);
            bound += curvature * change * change / self.steps[line];
        }
        // Scaled by η, no eigenvalue of N exceeds the number of lines; beyond that the test sees only round-off.
        bend <= bound || curvature > system.lines.len() as f64
    }
}
