//! A probe's result for a whole run: its last value, or a statistic over time.

use trunnion_scene::{Diagnostic, Model};

use crate::record::Statistics;
use crate::signals::needs_a_step;
use crate::{SignalReader, Simulation};

type Statistic = fn(&Statistics) -> f64;

/// The statistics by name. They take one argument, and go before the functions of these names.
const STATISTICS: [(&str, Statistic); 4] = [
    ("max", Statistics::max),
    ("min", Statistics::min),
    ("mean", Statistics::mean),
    ("rms", Statistics::rms),
];

#[derive(Debug)]
pub(super) struct Measure {
    /// The text as it was given.
    pub text: String,
    pub expression: String,
    statistic: Option<Statistic>,
    needs_a_step: bool,
}

/// A measure during one run.
pub(super) struct Meter<'a> {
    measure: &'a Measure,
    reader: SignalReader,
    last: f64,
    statistics: Statistics,
}

impl Measure {
    pub fn parse(text: &str, model: &Model) -> Result<Self, Diagnostic> {
        let inside = |&(name, statistic): &(&str, Statistic)| {
            let call = text.trim().strip_prefix(name)?.trim_start();
            Some((call.strip_prefix('(')?.strip_suffix(')')?, Some(statistic)))
        };
        let over_time = STATISTICS
            .iter()
            .find_map(inside)
            .filter(|(inner, _)| model.compile(inner).is_ok() || model.compile(text).is_err());
        let (expression, statistic) = over_time.unwrap_or((text, None));
        Ok(Self {
            text: text.to_owned(),
            needs_a_step: needs_a_step(&model.compile(expression)?),
            expression: expression.to_owned(),
            statistic,
        })
    }

    pub fn meter(&self, simulation: &Simulation) -> Result<Meter<'_>, Diagnostic> {
        let reader = simulation.reader(&self.expression)?;
        Ok(Meter {
            measure: self,
            reader,
            last: f64::NAN,
            statistics: Statistics::default(),
        })
    }
}

impl Meter<'_> {
    /// Samples the present state. Statistics count from the step `first` on.
    pub fn record(&mut self, simulation: &Simulation, first: u64) {
        self.last = self.reader.sample(simulation);
        if simulation.steps() > first {
            self.statistics.add(self.last);
        } else if simulation.steps() == first && (first > 0 || !self.measure.needs_a_step) {
            self.statistics.reach(self.last);
        }
    }

    pub fn value(&self) -> f64 {
        self.measure
            .statistic
            .map_or(self.last, |of| of(&self.statistics))
    }
}
