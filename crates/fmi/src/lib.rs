//! The library inside an exported FMU: the functions of FMI 2.0 and 3.0 for co-simulation.
//!
//! It is the same for every scene. The FMU's resources hold the scene and a [`Manifest`].

mod cosimulation;
mod fmi2;
mod fmi3;
mod instance;
mod manifest;
mod variable;

pub use manifest::Manifest;
pub use variable::{Causality, Variable};
