//! A simple shape, and how much of a mesh it may leave out.

use std::fmt;

use nalgebra::Isometry3;
use trunnion_dynamics::shape::Geometry;

/// What a simple shape may leave out of a mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Simplification {
    /// Only the facets of a solid of revolution.
    Facets,
    /// Everything within the solid that a wheel sweeps as it turns: tread, spokes and holes.
    Wheel,
    /// Threads, knurls and other narrow grooves of a round part. Its cavity, flats and holes stay.
    Grooves,
    /// Those, and the fine detail of a part that is not round.
    Detail,
}

/// The kind of a simple shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    Sphere,
    Cylinder,
    Revolution,
    /// A solid of revolution with layers that are not round, such as a hexagon head.
    RevolutionWithFlats,
    Extrusion,
    /// So many convex pieces.
    Pieces(usize),
}

impl fmt::Display for Form {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Sphere => out.write_str("a sphere"),
            Self::Cylinder => out.write_str("a cylinder"),
            Self::Revolution => out.write_str("a solid of revolution"),
            Self::RevolutionWithFlats => out.write_str("a solid of revolution with flats"),
            Self::Extrusion => out.write_str("an extrusion"),
            Self::Pieces(1) => out.write_str("a convex solid"),
            Self::Pieces(count) => write!(out, "{count} convex pieces"),
        }
    }
}

/// A solid that stands for a mesh in collisions.
#[derive(Debug)]
#[non_exhaustive]
pub struct SimpleShape {
    pub geometry: Geometry,
    /// Its frame in the mesh's. The axis of a round shape or an extrusion is Z.
    pub pose: Isometry3<f64>,
    pub form: Form,
    /// Its largest distance from the Z axis, if it is round about that, and otherwise zero.
    pub radius: f64,
    /// The largest distance that was found between it and the mesh.
    pub deviation: f64,
    /// Whether it leaves out more than the mesh's facets.
    pub drops_detail: bool,
}
