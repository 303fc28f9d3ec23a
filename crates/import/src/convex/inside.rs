//! Point queries against a solid: inside or outside, and how far.

use parry3d_f64::query::{PointQuery, PointQueryWithLocation, Ray, RayCast};
use parry3d_f64::shape::TriMesh;

use super::hull::to_glam;
use crate::mesh::Surface;
use crate::types::Vector;

/// Ray directions that are oblique to the usual faces of a part, so that they seldom graze an edge.
const RAYS: [[f64; 3]; 3] = [
    [0.531, 0.723, 0.442],
    [-0.687, 0.309, -0.658],
    [0.277, -0.841, -0.465],
];

pub struct InsideTest {
    mesh: TriMesh,
    /// Lengths under this are round-off.
    pub epsilon: f64,
    /// The thickness given to flat pieces of an open surface. A closed solid has `None`, and drops them.
    pub sheet_thickness: Option<f64>,
}

impl InsideTest {
    pub fn new(surface: &Surface, epsilon: f64, sheet_thickness: Option<f64>) -> Option<Self> {
        let vertices = surface.vertices.iter().map(to_glam).collect();
        let mesh = TriMesh::new(vertices, surface.triangles.clone()).ok()?;
        Some(Self {
            mesh,
            epsilon,
            sheet_thickness,
        })
    }

    /// Whether the point is inside: most rays from it first hit the back of a triangle. The vote also
    /// works for a surface with holes.
    pub fn contains(&self, point: &Vector) -> bool {
        let hits_back = |direction: &[f64; 3]| {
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
        match [&RAYS[0], &RAYS[1]].map(hits_back) {
            [first, second] if first == second => first,
            _ => hits_back(&RAYS[2]),
        }
    }

    /// Whether a ray meets the surface.
    pub fn is_hit(&self, origin: &Vector, direction: &Vector) -> bool {
        let ray = Ray::new(to_glam(origin), to_glam(direction));
        self.mesh.intersects_local_ray(&ray, f64::MAX)
    }

    /// The distance from a point to the surface.
    pub fn distance(&self, point: &Vector) -> f64 {
        self.mesh.distance_to_local_point(to_glam(point), true)
    }

    /// The nearest point of the surface, and the outward normal of the triangle that it is on.
    pub fn project(&self, point: &Vector) -> (Vector, Vector) {
        let (projection, (triangle, _)) = self
            .mesh
            .project_local_point_and_get_location(to_glam(point), false);
        let normal = self
            .mesh
            .triangle(triangle)
            .scaled_normal()
            .normalize_or_zero();
        (projection.point.to_array().into(), normal.to_array().into())
    }

    /// How far a point lies outside, if that is more than `threshold`.
    pub fn clearance(&self, point: &Vector, threshold: f64) -> Option<f64> {
        let distance = self.distance(point);
        (distance > threshold && !self.contains(point)).then_some(distance)
    }
}
