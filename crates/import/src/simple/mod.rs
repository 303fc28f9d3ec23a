//! The simplest shape that can stand for a mesh in collisions.
//!
//! `axis` proposes axes, and `slices` cuts the mesh across one. `profile` joins the slices into the
//! solid that the mesh sweeps as it turns, `flats` gives back the sides that are not round, and
//! `deviation` measures the result against the mesh. `round` puts these together.

mod axis;
mod deviation;
mod extrusion;
mod flats;
mod polyline;
mod profile;
mod round;
mod shape;
mod slices;

pub(crate) use extrusion::extrusion;
pub(crate) use round::round;
pub use shape::{Form, SimpleShape, Simplification};
