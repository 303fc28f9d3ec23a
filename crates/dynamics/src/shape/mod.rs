//! The solids that bodies are made of: their mass, their surface, and the parts that collide.

mod bounds;
mod convex;
mod error;
mod frustum;
mod geometry;
mod helix;
mod hull;
mod iter;
mod mass;
mod mesh;
mod nearest;
mod outer;
mod outline;
mod parts;
mod polyhedron;
mod quickhull;
mod ray;
mod revolution;
mod scale;
mod section;
mod tessellate;
mod tessellation;
#[cfg(test)]
pub(crate) mod tests;
mod thickness;
pub(crate) mod weld;

pub(crate) use bounds::{Bounds, Tree, from_glam, to_glam};
pub(crate) use convex::Convex;
pub use error::GeometryError;
pub(crate) use frustum::Frustum;
pub use geometry::Geometry;
pub(crate) use geometry::Kind;
pub(crate) use iter::{around, highest};
pub use mass::MassProperties;
pub(crate) use nearest::{Nearest, ellipsoid_normal, nearest_on_segment};
pub(crate) use outline::Outline;
pub(crate) use parts::Part;
pub(crate) use polyhedron::Polyhedron;
pub use quickhull::convex_hull;
pub use ray::RayHit;
pub(crate) use revolution::Revolution;
pub(crate) use section::{FrustumSection, Rect, Rim, Section, Wall};
pub use tessellation::Tessellation;
