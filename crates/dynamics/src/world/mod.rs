//! The world: how it is built, commanded, stepped and read.

mod assemble;
mod audit;
mod base;
mod command;
mod compliant;
mod edit;
mod mobility;
mod overlap_query;
mod power;
mod read;
mod tunneling;
mod tyres;

pub use base::World;
pub use mobility::Mobility;
pub use overlap_query::OverlapQuery;
pub use read::{ContactState, Energy, Overlap};
pub use tunneling::TunnelingTest;
