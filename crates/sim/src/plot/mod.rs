//! Line charts as SVG, and spectra.

mod axis;
mod chart;
mod spectrum;

pub use axis::Axis;
pub(crate) use chart::escaped;
pub use chart::{Chart, Series};
pub use spectrum::spectrum;
