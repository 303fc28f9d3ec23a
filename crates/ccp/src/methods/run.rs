//! The state that a method works on while it solves the scalar rows of one island.

use crate::island::system::System;
use crate::measure::Measure;
use crate::outcome::Solved;
use crate::settings::Settings;
use crate::trace::{Iteration, Recorder};

/// One island in the course of being solved.
pub struct Run<'a> {
    pub system: &'a mut System,
    pub settings: &'a Settings,
    pub recorder: &'a mut Recorder,
    /// The residual's divisor.
    pub scale: f64,
    pub solved: Solved,
}

impl<'a> Run<'a> {
    pub fn new(
        system: &'a mut System,
        settings: &'a Settings,
        recorder: &'a mut Recorder,
        scale: f64,
    ) -> Self {
        let solved = Solved {
            residual: f64::INFINITY,
            iterations: 0,
        };
        Self {
            system,
            settings,
            recorder,
            scale,
            solved,
        }
    }

    pub fn residual(&self, measure: &Measure) -> f64 {
        measure.worst.sqrt() / self.scale
    }

    pub fn is_done(&self) -> bool {
        self.settings.stops_at(self.solved.residual)
    }

    /// Updates the residual after an iteration that moved the impulses by `change`, and traces it.
    pub fn record(&mut self, measure: &Measure, change: f64) {
        self.solved.residual = self.residual(measure);
        self.trace(|_| *measure, change, false);
    }

    /// Adds an iteration to the trace. `measure` runs only if a trace was asked for.
    pub fn trace(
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
pub fn distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter()
        .zip(b)
        .map(|(a, b)| (a - b) * (a - b))
        .sum::<f64>()
        .sqrt()
}
