//! One timed run of a scene.

use std::time::Instant;

use trunnion_scene::{Document, Override, Problem, format_number};
use trunnion_sim::{Monitor, Simulation, Stopped, Workers};

use crate::cases::{Case, Check, Trial};
use crate::heap;

pub const TOTALS: [&str; 10] = [
    "Case",
    "Threads",
    "Bodies",
    "Contacts",
    "ms a step",
    "Loading, s",
    "Loading, MB",
    "Running, MB",
    "Bytes a contact",
    "Errors",
];
pub const STAGES: [&str; 9] = [
    "Case",
    "Threads",
    "Forces",
    "Collision",
    "Rows",
    "Solve",
    "Stabilization",
    "Integration",
    "Expressions",
];

#[derive(Default)]
pub struct Run {
    label: String,
    threads: usize,
    bodies: usize,
    /// Of the last step, near ones included.
    contacts: usize,
    /// In seconds, like the other times.
    loading: f64,
    /// The most bytes on the heap while loading, and while stepping.
    peaks: [usize; 2],
    steps: u64,
    /// Summed over the steps.
    stepping: f64,
    stages: [f64; 6],
    checks: Vec<Check>,
}

impl Run {
    pub fn new(
        case: Case,
        size: usize,
        threads: usize,
        settings: &[Override],
    ) -> Result<Self, String> {
        let mut run = Self {
            label: format!("{}:{size}", case.name),
            threads,
            ..Self::default()
        };
        let workers = Workers::new(Some(threads)).map_err(|error| error.to_string())?;
        let Trial {
            fields,
            step,
            duration,
            judge,
        } = (case.build)(size);
        heap::take_peak();
        let began = Instant::now();
        let mut simulation = workers.run(|| load(fields, step, settings))?;
        (run.loading, run.peaks[0]) = (began.elapsed().as_secs_f64(), heap::take_peak());
        let carried = workers.run(|| run.step_through(&mut simulation, duration));
        let carried = carried.map_err(|stopped| stopped.to_string())?;
        run.peaks[1] = heap::take_peak();
        let end = Monitor::default().snapshot(&simulation);
        (run.bodies, run.contacts) = (end.bodies.len(), end.solver.contacts);
        run.checks = judge(&end, carried);
        Ok(run)
    }

    /// Returns the mean downward force on the fixed bodies over the last tenth of the run.
    fn step_through(&mut self, simulation: &mut Simulation, duration: f64) -> Result<f64, Stopped> {
        let fixed = simulation.model().bodies.iter().filter(|body| body.fixed);
        let forces: String = fixed
            .map(|body| format!("- {}.contact_fz", body.name))
            .collect();
        let mut gauge = simulation.gauge(&forces).expect("every case has a floor");
        let mut loads = Vec::new();
        while self.steps < simulation.steps_in(duration) {
            let began = Instant::now();
            simulation.step()?;
            self.stepping += began.elapsed().as_secs_f64();
            self.steps += 1;
            for (sum, (_, time)) in self.stages.iter_mut().zip(simulation.stage_times()) {
                *sum += time;
            }
            if simulation.time() > 0.9 * duration {
                loads.push(gauge.sample(simulation));
            }
        }
        Ok(loads.iter().sum::<f64>() / loads.len() as f64)
    }

    pub fn holds(&self) -> bool {
        self.checks.iter().all(Check::holds)
    }

    /// A row under [`TOTALS`].
    pub fn totals(&self) -> [String; 10] {
        let megabytes = |bytes: usize| format_number(bytes as f64 / 1e6, 3);
        let error = |check: &Check| match check {
            Check(name, error, _) if check.holds() => format!("{name} {error:.1e}"),
            Check(name, error, limit) => format!("**{name} {error:.1e} fails {limit:e}**"),
        };
        [
            self.label.clone(),
            self.threads.to_string(),
            self.bodies.to_string(),
            self.contacts.to_string(),
            self.per_step(self.stepping),
            format_number(self.loading, 2),
            megabytes(self.peaks[0]),
            megabytes(self.peaks[1]),
            (self.peaks[1] / self.contacts.max(1)).to_string(),
            self.checks.iter().map(error).collect::<Vec<_>>().join(", "),
        ]
    }

    /// A row under [`STAGES`].
    pub fn stages(&self) -> [String; 9] {
        std::array::from_fn(|column| match column {
            0 => self.label.clone(),
            1 => self.threads.to_string(),
            8 => self.per_step(self.stepping - self.stages.iter().sum::<f64>()),
            _ => self.per_step(self.stages[column - 2]),
        })
    }

    fn per_step(&self, seconds: f64) -> String {
        format!("{:.3}", 1e3 * seconds / self.steps as f64)
    }
}

/// Nothing sleeps, or a settled scene would cost no time.
fn load(fields: String, step: f64, settings: &[Override]) -> Result<Simulation, String> {
    let text = format!("Scene(version: 1, solver: (step: {step}, sleep: false), {fields})");
    let mut document = Document::from_text(&text);
    if !settings.is_empty() {
        document.set_overrides(settings);
    }
    Simulation::of(&document).map_err(|problems| {
        let lines: Vec<_> = problems.iter().map(Problem::to_string).collect();
        lines.join("\n")
    })
}
