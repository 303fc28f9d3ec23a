//! A value that is known at some times.

use std::sync::Arc;

/// Pairs of a time and a value, in order of time. There is at least one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Samples(pub Arc<[[f64; 2]]>);

impl Samples {
    /// Linear interpolation, constant beyond the first and the last.
    pub fn at(&self, time: f64) -> f64 {
        let next = self.0.partition_point(|point| point[0] <= time);
        match (self.0[next.saturating_sub(1)], self.0.get(next)) {
            ([t0, y0], Some([t1, y1])) if next > 0 => y0 + (y1 - y0) * (time - t0) / (t1 - t0),
            ([_, end], _) => end,
        }
    }

    /// The first and the last time.
    pub fn span(&self) -> [f64; 2] {
        [self.0[0][0], self.0[self.0.len() - 1][0]]
    }
}
