//! Builds a physics world from a model, and keeps it in step with the model's edits.

mod beam;
mod body;
mod coincident;
mod convert;
mod handles;
mod linkage;
mod pairing;
mod rebuild;

pub(crate) use body::collider;
pub use body::{collision, geometry, mass_properties};
pub use convert::solver_settings;
pub(crate) use handles::WorldBinding;
pub(crate) use linkage::{kept_apart, mounts};
