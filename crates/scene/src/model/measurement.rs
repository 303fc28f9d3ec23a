//! Measured data.

use super::Name;
use crate::expr::Samples;

/// A column of a table, as a function of time in SI units.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measurement {
    pub name: Name,
    /// The expression of the simulated value that it is a measurement of.
    pub compare: Option<String>,
    pub(crate) samples: Samples,
}

impl Measurement {
    /// The measured value at a time of the scene, unless that is before its first row or after its last.
    pub fn at(&self, time: f64) -> Option<f64> {
        let [first, last] = self.samples.span();
        (first..=last)
            .contains(&time)
            .then(|| self.samples.at(time))
    }

    /// The corners of its line from one time to another, as far as it reaches.
    pub fn between(&self, from: f64, to: f64) -> Vec<[f64; 2]> {
        let [start, end] = [from, to].map(|time| Some([time, self.at(time)?]));
        let rows = self.samples.0.iter().copied();
        let rows = rows.filter(|[time, _]| (from..=to).contains(time));
        start.into_iter().chain(rows).chain(end).collect()
    }
}
