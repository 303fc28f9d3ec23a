//! The methods, and the choice among them for one island.

mod apgd;
mod lemke;
mod newton;
mod plain;
mod sweeps;
mod wide;

use nalgebra::Vector3;

use crate::island::{Elimination, Kind, Measure, System, triple};
use crate::partition::Part;
use crate::trace::Recorder;
use crate::{
    Iteration, Lanes, Method, Outcome, Problem, Settings, SolveError, Solved, Spatial, Trace, cone,
};

/// With fewer contacts, colours fill too few lanes to be worth setting up.
const LEAST_WIDE_CONTACTS: usize = 100;

/// What the islands of one share came to, with their indices in the whole problem.
#[derive(Clone, Debug, Default)]
pub struct Answers {
    pub islands: Vec<(Outcome, Solved)>,
    pub trace: Trace,
    velocities: Vec<(u32, Spatial)>,
    contacts: Vec<(u32, Vector3<f64>)>,
    rows: Vec<(u32, f64)>,
}

impl Answers {
    pub fn clear(&mut self) {
        self.islands.clear();
        self.trace.clear();
        self.velocities.clear();
        self.contacts.clear();
        self.rows.clear();
    }

    fn read(&mut self, system: &System, part: &Part) {
        self.velocities.extend(
            part.bodies
                .iter()
                .zip(&system.slots[1..])
                .map(|(&body, slot)| (body, slot.velocity)),
        );
        for unit in &system.units {
            if let Kind::Contact(_) = unit.kind {
                let (normal, impulse) = (
                    part.problem.contacts[unit.source as usize].normal,
                    triple(&system.impulses, unit.first),
                );
                let [across, beside] = cone::tangents(&normal);
                self.contacts.push((
                    unit.source,
                    normal * impulse.x + across * impulse.y + beside * impulse.z,
                ));
            } else {
                self.rows
                    .extend((unit.source..).zip(system.impulses[unit.lines()].iter().copied()));
            }
        }
    }

    pub fn write(&self, problem: &mut Problem) {
        self.velocities
            .iter()
            .for_each(|&(body, velocity)| problem.bodies[body as usize].velocity = velocity);
        self.contacts
            .iter()
            .for_each(|&(contact, impulse)| problem.contacts[contact as usize].impulse = impulse);
        self.rows
            .iter()
            .for_each(|&(row, impulse)| problem.rows_mut()[row as usize].impulse = impulse);
    }
}

/// An island in the course of being solved: what every method works on.
struct Run<'a> {
    system: &'a mut System,
    settings: &'a Settings,
    recorder: &'a mut Recorder,
    /// The residual's divisor.
    scale: f64,
    solved: Solved,
}

impl Run<'_> {
    fn residual(&self, measure: &Measure) -> f64 {
        measure.worst.sqrt() / self.scale
    }

    fn is_done(&self) -> bool {
        self.settings.stops_at(self.solved.residual)
    }

    /// Whether the warm start needs no iteration. It must be far within the tolerance, as impulses
    /// that are never corrected let bodies wander about inside it and never come to rest.
    fn starts_done(&self) -> bool {
        self.settings.stops_at(1e3 * self.solved.residual)
    }

    /// Takes the residual of an iteration that moved the impulses by `change`, and records it.
    fn note(&mut self, measure: &Measure, change: f64) {
        self.solved.residual = self.residual(measure);
        self.record(|_| *measure, change, false);
    }

    /// Records an iteration. `measure` runs only if a trace was asked for.
    fn record(
        &mut self,
        measure: impl FnOnce(&System) -> Measure,
        change: f64,
        halved_omega: bool,
    ) {
        self.recorder.record(|| {
            let measure = measure(self.system);
            let (residual, violation) =
                (measure.worst.sqrt() / self.scale, measure.violation.sqrt());
            Iteration {
                residual,
                violation,
                change,
                objective: self.system.objective(&measure),
                seconds: 0.0,
                halved_omega,
            }
        });
    }
}

/// The Euclidean distance between two lists of impulses.
fn distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter()
        .zip(b)
        .map(|(a, b)| (a - b) * (a - b))
        .sum::<f64>()
        .sqrt()
}

/// The memory with which one thread solves islands.
#[derive(Clone, Debug, Default)]
pub struct Workspace {
    system: System,
    joints: Elimination,
    wide: wide::Wide,
    sweeps: sweeps::Sweeps,
    newton: newton::Newton,
    apgd: apgd::Apgd,
    recorder: Recorder,
}

impl Workspace {
    pub fn solve(
        &mut self,
        part: &Part,
        settings: &Settings,
        tracing: bool,
        answers: &mut Answers,
    ) -> Result<(), SolveError> {
        match settings.method {
            Method::Newton => newton::check_size(part)?,
            Method::Lemke => lemke::check_size(part, settings)?,
            _ => {}
        }
        self.recorder.start(tracing);
        let is_small = part.is_small();
        let (mut outcome, mut solved) = self.attempt(part, settings, is_small);
        answers.trace.merge(&self.recorder.trace);
        if outcome == Outcome::Jammed {
            self.recorder.start(false);
            solved.residual = self
                .attempt(part, &Settings::jammed(settings.friction), is_small)
                .1
                .residual;
        } else if outcome == Outcome::Unconverged && !is_small && settings.method != Method::Lemke {
            outcome = Outcome::Approximate;
        }
        self.joints.restore(&mut self.system);
        answers.read(&self.system, part);
        self.wide.read(&mut answers.contacts);
        answers.islands.push((outcome, solved));
        Ok(())
    }

    fn attempt(&mut self, part: &Part, settings: &Settings, is_small: bool) -> (Outcome, Solved) {
        let scale = self.load(part, settings, is_small);
        let mut run = Run {
            system: &mut self.system,
            settings,
            recorder: &mut self.recorder,
            scale,
            solved: Solved {
                residual: f64::INFINITY,
                iterations: 0,
            },
        };
        let mut verdict = None;
        match settings.method {
            Method::Auto if is_small => {
                self.newton.keep_start(run.system);
                self.sweeps.run(&mut run, &mut self.wide);
                // Sweeps leave redundant constraints with whatever share of a load came first; one Newton step evens it.
                let is_uneven = run.solved.iterations > 0 && run.system.units.len() > 1;
                if is_uneven || !settings.accepts(run.solved.residual) {
                    run.recorder.begin_finish();
                    verdict = self.newton.finish(&mut run);
                }
            }
            Method::Auto | Method::GaussSeidel | Method::Jacobi => {
                self.sweeps.run(&mut run, &mut self.wide)
            }
            Method::Newton => verdict = self.newton.solve(&mut run),
            Method::Apgd => self.apgd.solve(&mut run),
            Method::Lemke => verdict = Some(lemke::solve(&mut run)),
        }
        let by_residual = if settings.accepts(run.solved.residual) {
            Outcome::Converged
        } else {
            Outcome::Unconverged
        };
        (verdict.unwrap_or(by_residual), run.solved)
    }

    /// Sets the island up at its warm start, and returns the residual's divisor.
    fn load(&mut self, part: &Part, settings: &Settings, is_small: bool) -> f64 {
        let Self {
            system,
            joints,
            wide,
            ..
        } = self;
        let only_sweeps = matches!(settings.method, Method::GaussSeidel | Method::Jacobi)
            || (settings.method == Method::Auto && !is_small);
        system.load_bodies(part);
        joints.clear();
        if only_sweeps && settings.method == Method::Auto {
            joints.load_rows(system, part, settings.warm_start);
        } else {
            system.load_rows(part, joints, settings.warm_start, |_| true);
        }
        let goes_wide = only_sweeps && part.contacts.len() >= LEAST_WIDE_CONTACTS;
        wide.clear();
        if goes_wide {
            wide.colour(part, joints);
            for source in wide.plain_contacts(part, settings.lanes == Lanes::Scalar) {
                system.load_contact(part, joints, settings.warm_start, source);
            }
        } else {
            part.contacts
                .iter()
                .for_each(|&source| system.load_contact(part, joints, settings.warm_start, source));
        }
        system.refresh_velocities();
        let mut unloaded = system.measure_unloaded(settings.friction);
        if goes_wide && settings.lanes != Lanes::Scalar {
            unloaded = unloaded.with(wide.pack(part, system, settings));
        }
        system.scale(&unloaded)
    }
}
