//! The loads on one body, for a finite-element analysis of it.

mod calculix;
mod case;
mod collect;
mod mesh;

pub use case::{Load, LoadCase, LoadKind};
pub use mesh::FeMesh;
