//! What a probe makes of a whole run: its last value, or a statistic over time.

use trunnion_scene::{Model, Problem};

use crate::record::{Statistics, needs_a_step};
use crate::{Gauge, Simulation};

type Statistic = fn(&Statistics) -> f64;

/// As functions of an expression, `min` and `max` take two values or more, so there is no doubt.
const STATISTICS: [(&str, Statistic); 4] = [
    ("max", Statistics::max),
    ("min", Statistics::min),
    ("mean", Statistics::mean),
    ("rms", Statistics::rms),
];

#[derive(Debug)]
pub(super) struct Measure {
    /// As given.
    pub text: String,
    pub expression: String,
    statistic: Option<Statistic>,
    needs_a_step: bool,
}

/// A measure during one run.
pub(super) struct Meter<'a> {
    measure: &'a Measure,
    gauge: Gauge,
    last: f64,
    statistics: Statistics,
}

impl Measure {
    pub fn parse(text: &str, model: &Model) -> Result<Self, Problem> {
        let inside = |&(name, statistic): &(&str, Statistic)| {
            let call = text.trim().strip_prefix(name)?.trim_start();
            Some((call.strip_prefix('(')?.strip_suffix(')')?, Some(statistic)))
        };
        let over_time = STATISTICS
            .iter()
            .find_map(inside)
            .filter(|_| model.compile(text).is_err());
        let (expression, statistic) = over_time.unwrap_or((text, None));
        Ok(Self {
            text: text.to_owned(),
            needs_a_step: needs_a_step(&model.compile(expression)?),
            expression: expression.to_owned(),
            statistic,
        })
    }

    pub fn meter(&self, simulation: &Simulation) -> Result<Meter<'_>, Problem> {
        let gauge = simulation.gauge(&self.expression)?;
        Ok(Meter {
            measure: self,
            gauge,
            last: f64::NAN,
            statistics: Statistics::default(),
        })
    }
}

impl Meter<'_> {
    /// Looks at the present state. Statistics count from the step `first` on.
    pub fn note(&mut self, simulation: &Simulation, first: u64) {
        self.last = self.gauge.sample(simulation);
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
