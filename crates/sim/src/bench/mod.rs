//! A test bench for any lift truck.
//!
//! [`Bench::new`] finds the truck in a scene, and [`Bench::run`] takes it through [`Test`]s on a
//! floor of its own. The truck is worked by its own inputs, as a driver would.

mod cornering;
mod driver;
mod energy;
mod forks;
mod outcome;
mod report;
mod rig;
mod stability;
mod stopping;
mod suite;
mod track;
mod truck;
mod vibration;

pub use outcome::{Figure, Grade, Outcome, Test};
pub use report::Results;
pub use suite::Bench;
pub use truck::Truck;
