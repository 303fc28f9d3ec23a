//! The samples that the plots draw.

use std::collections::BTreeMap;

/// A series that grows past this forgets its older half: 16 MB, or over an hour at 5 ms a step.
const MOST_SAMPLES: usize = 1 << 20;

/// Values against simulated time, from the start of the run or from when they were first watched.
#[derive(Default)]
pub struct History {
    pub residual: Series,
    watched: BTreeMap<String, Series>,
}

#[derive(Default)]
pub struct Series {
    /// Time and value, in SI units, one for each step.
    pub samples: Vec<[f64; 2]>,
    /// The present value, also while paused.
    pub now: Option<f64>,
    /// Why the expression cannot be read.
    pub error: Option<String>,
}

impl History {
    pub fn series(&self, expression: &str) -> Option<&Series> {
        self.watched.get(expression)
    }

    pub(super) fn clear(&mut self) {
        for series in self.watched.values_mut().chain([&mut self.residual]) {
            series.samples.clear();
        }
    }

    pub(super) fn record(&mut self, new: trunnion_sim::History) {
        self.residual.extend(&new.time, Ok(new.residual));
        let mut known = std::mem::take(&mut self.watched);
        for column in new.watched {
            let mut series = known.remove(&column.expression).unwrap_or_default();
            series.now = column.now;
            series.extend(&new.time, column.values);
            self.watched.entry(column.expression).or_insert(series);
        }
    }
}

impl Series {
    fn extend(&mut self, times: &[f64], values: Result<Vec<f64>, String>) {
        let samples = times.iter().zip(values.iter().flatten());
        self.samples
            .extend(samples.map(|(&time, &value)| [time, value]));
        self.error = values.err();
        if self.samples.len() > MOST_SAMPLES {
            self.samples.drain(..self.samples.len() - MOST_SAMPLES / 2);
        }
    }
}
