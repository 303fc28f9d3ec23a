//! A scene in motion: load it, step it, and read its signals.
//!
//! ```
//! use trunnion_sim::{Simulation, scene::Document};
//!
//! // `Simulation::load("drop.ron")` reads a file.
//! let text = r#"Scene(version: 1, bodies: [
//!     (name: "ball", shapes: [(geometry: Sphere(radius: 0.1))]),
//! ])"#;
//! let mut simulation = Simulation::of(&Document::from_text(text)).expect("a sound scene");
//! while simulation.time() < 1.0 {
//!     simulation.step()?;
//! }
//! assert!((simulation.read("ball.vz")? + 9.81).abs() < 1e-9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Command`] changes a run between two steps. A [`Monitor`] gathers what a window shows,
//! [`check`] finds the faults of a design, and the [`lab`] compares solvers on one frozen step.
//! [`record`] rewinds, replays, verifies and reports a run, and a [`study`] makes many.

pub mod bulk;
mod check;
mod control;
mod judge;
pub mod lab;
mod machine;
mod observe;
pub mod record;
mod simulation;
pub mod study;
mod table;
mod vehicle;
mod workers;

pub use trunnion_dynamics::{SolverSettings, shape};
pub use trunnion_import as import;
pub use trunnion_scene as scene;

pub use check::{Check, check};
pub use control::Command;
pub use judge::Verdict;
pub use machine::{collision, geometry, mass_properties, solver_settings};
pub use observe::*;
pub use simulation::Simulation;
pub use table::write_row;
pub use vehicle::{Stability, WheelLoad};
pub use workers::Workers;
