//! What an engineer points at: corners, edges, faces and holes.
//!
//! They are found from a shape's triangles alone, so an imported mesh has them as a box does.

mod circle;
mod creases;
mod faces;
mod pick;
mod seat;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use nalgebra::{Isometry3, Point3, Vector3};
use trunnion_sim::shape::Tessellation;

pub use circle::Circle;
pub use pick::Pick;
pub use seat::facing;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feature {
    Corner(Point3<f64>),
    /// A straight edge, by its ends.
    Edge([Point3<f64>; 2]),
    /// A round edge, or a part of one.
    Rim(Circle),
    Face {
        center: Point3<f64>,
        /// Out of the solid.
        normal: Vector3<f64>,
    },
    Cylinder {
        /// The centres of its ends.
        ends: [Point3<f64>; 2],
        radius: f64,
        hole: bool,
    },
    /// Any other surface, with the origin of its shape: a ball's centre.
    Curved(Point3<f64>),
    /// An endless plane.
    Ground,
}

impl Feature {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Corner(_) => "Corner",
            Self::Edge(_) => "Edge",
            Self::Rim(_) => "Circle",
            Self::Face { .. } => "Face",
            Self::Cylinder { hole: true, .. } => "Hole",
            Self::Cylinder { .. } => "Cylinder",
            Self::Curved(_) => "Centre",
            Self::Ground => "Ground",
        }
    }

    fn transformed(mut self, pose: &Isometry3<f64>) -> Self {
        match &mut self {
            Self::Corner(point) | Self::Curved(point) => *point = pose * *point,
            Self::Edge(ends) | Self::Cylinder { ends, .. } => *ends = ends.map(|end| pose * end),
            Self::Rim(Circle { center, axis, .. })
            | Self::Face {
                center,
                normal: axis,
            } => (*center, *axis) = (pose * *center, pose * *axis),
            Self::Ground => {}
        }
        self
    }
}

/// The features of one shape, in its frame.
pub struct Features {
    pub corners: Vec<Point3<f64>>,
    /// Each edge and rim, with the points that it runs through.
    pub edges: Vec<(Feature, Vec<Point3<f64>>)>,
    /// The face or cylinder that each triangle lies in.
    surfaces: Vec<Feature>,
}

impl Features {
    pub fn of(surface: &Tessellation) -> Self {
        let (mut corners, edges) = creases::find(surface);
        let tips = surface.triangles.iter().filter_map(|&t| tip(surface, t));
        let mut tips: Vec<_> = tips.collect();
        tips.sort_unstable();
        tips.dedup();
        corners.extend(tips.into_iter().map(|vertex| position(surface, vertex)));
        Self {
            corners,
            edges,
            surfaces: faces::find(surface),
        }
    }
}

/// The vertex of a triangle at which a round surface comes to a point, and so has no true normal.
pub fn tip(surface: &Tessellation, triangle: [u32; 3]) -> Option<u32> {
    /// The cosine of 16°. The normals of a smooth surface stray less from its triangles'.
    const SMOOTH: f64 = 0.96;
    let normal = area(surface, triangle).try_normalize(0.0)?;
    let strays = |&vertex: &u32| surface.normals[vertex as usize].dot(&normal) < SMOOTH;
    triangle.into_iter().find(strays)
}

fn position(surface: &Tessellation, vertex: u32) -> Point3<f64> {
    surface.positions[vertex as usize].into()
}

/// A triangle's normal, as long as its area.
fn area(surface: &Tessellation, triangle: [u32; 3]) -> Vector3<f64> {
    let [a, b, c] = triangle.map(|vertex| position(surface, vertex));
    (b - a).cross(&(c - a)) / 2.0
}

/// For each vertex, the first that lies at the same place. A crease has one on each side.
fn welded(surface: &Tessellation) -> Vec<u32> {
    let mut first = HashMap::new();
    let vertices = surface.positions.iter().zip(0..);
    vertices
        .map(|(place, vertex)| *first.entry(place.map(f64::to_bits)).or_insert(vertex))
        .collect()
}
