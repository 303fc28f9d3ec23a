//! Tyres: their contacts become springs without friction, and their grip gets rows of its own.

mod patches;
mod points;
mod stage;

pub(crate) use stage::Tyres;
