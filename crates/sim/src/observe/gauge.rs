//! An expression that is read from outside, step after step.

use std::sync::Arc;

use trunnion_scene::{Model, Problem};

use crate::Simulation;
use crate::control::Formula;

/// Reads one expression from a run. [`Simulation::gauge`] makes one.
///
/// Its `integral`s count from when it was made, and need a sample after every step.
#[derive(Clone, Debug)]
pub struct Gauge {
    pub(super) text: String,
    /// The scene that `formula` was compiled for.
    model: Arc<Model>,
    formula: Result<Formula, Problem>,
    sampled_at: f64,
}

impl Gauge {
    pub(crate) fn new(simulation: &Simulation, text: &str) -> Self {
        let model = simulation.model().clone();
        let formula = model.compile(text).map(|expr| Formula::new(&expr));
        Self {
            text: text.to_owned(),
            model,
            formula,
            sampled_at: simulation.time(),
        }
    }

    /// The present value. It is NaN while the scene lacks a part that the expression names.
    pub fn sample(&mut self, simulation: &Simulation) -> f64 {
        if !Arc::ptr_eq(&self.model, simulation.model()) {
            let mut fresh = Self {
                sampled_at: self.sampled_at,
                ..Self::new(simulation, &self.text)
            };
            if let (Ok(new), Ok(old)) = (&mut fresh.formula, &self.formula) {
                new.inherit(old);
            }
            *self = fresh;
        }
        let signals = simulation.signals();
        let elapsed = signals.time - std::mem::replace(&mut self.sampled_at, signals.time);
        self.formula
            .as_mut()
            .map_or(f64::NAN, |formula| formula.update(&signals, elapsed))
    }

    /// Starts its integrals anew if the run has gone back in time.
    pub(crate) fn rewind(&mut self, simulation: &Simulation) {
        if simulation.time() < self.sampled_at {
            *self = Self::new(simulation, &self.text);
        }
    }

    /// Why the expression cannot be read, as of the last sample.
    pub(crate) fn problem(&self) -> Option<&Problem> {
        self.formula.as_ref().err()
    }
}
