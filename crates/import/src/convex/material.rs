//! Where a solid is, and where it is not.

use parry3d_f64::query::{PointQuery, Ray, RayCast};
use parry3d_f64::shape::TriMesh;

use super::hull::to_glam;
use crate::Vector;
use crate::mesh::Surface;

/// Skew to any face of a drawn part, so that a ray seldom grazes an edge.
const RAYS: [[f64; 3]; 3] = [
    [0.531, 0.723, 0.442],
    [-0.687, 0.309, -0.658],
    [0.277, -0.841, -0.465],
];

pub struct Material {
    mesh: TriMesh,
    /// Lengths under this are round-off.
    pub fuzz: f64,
    /// How thick a sheet is made. `None` for a closed solid, whose flat bits are only slivers.
    pub sheet: Option<f64>,
}

impl Material {
    pub fn new(surface: &Surface, fuzz: f64, sheet: Option<f64>) -> Option<Self> {
        let vertices = surface.vertices.iter().map(to_glam).collect();
        let mesh = TriMesh::new(vertices, surface.triangles.clone()).ok()?;
        Some(Self { mesh, fuzz, sheet })
    }

    /// Whether most rays from the point first meet the back of a triangle. That also serves for a
    /// surface with holes.
    pub fn holds(&self, point: &Vector) -> bool {
        let meets_back = |direction: &[f64; 3]| {
            let ray = Ray::new(to_glam(point), (*direction).into());
            let hit = self
                .mesh
                .cast_local_ray_and_get_normal(&ray, f64::MAX, true);
            hit.is_some_and(|hit| {
                self.mesh
                    .triangle(hit.subshape)
                    .scaled_normal()
                    .dot(ray.dir)
                    > 0.0
            })
        };
        match [&RAYS[0], &RAYS[1]].map(meets_back) {
            [first, second] if first == second => first,
            _ => meets_back(&RAYS[2]),
        }
    }

    /// From a point to the surface.
    pub fn distance(&self, point: &Vector) -> f64 {
        self.mesh.distance_to_local_point(to_glam(point), true)
    }

    /// How far a point lies outside, if that is more than `least`.
    pub fn clearance(&self, point: &Vector, least: f64) -> Option<f64> {
        let distance = self.distance(point);
        (distance > least && !self.holds(point)).then_some(distance)
    }
}
