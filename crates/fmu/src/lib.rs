//! Exports a scene as an FMU for co-simulation, which needs nothing else to run.

mod description;
mod export;
mod variables;
mod version;
mod xml;

pub use export::export;
pub use version::Version;
