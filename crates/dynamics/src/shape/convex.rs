//! Convex solids, each known by two exact queries: its farthest point and its nearest.

use std::sync::Arc;

use nalgebra::Vector3;

use super::bounds::Bounds;
use super::error::GeometryError;
use super::frustum::Frustum;
use super::hull::Hull;
use super::nearest::{Nearest, ellipsoid_normal};
use super::polyhedron::Polyhedron;

#[derive(Clone, Debug)]
pub(crate) enum Convex {
    Sphere(f64),
    Capsule { radius: f64, half: f64 },
    Ellipsoid(Vector3<f64>),
    Frustum(Frustum),
    Polyhedron(Polyhedron),
}

impl Convex {
    pub fn hull(points: &[Vector3<f64>]) -> Result<Self, GeometryError> {
        Ok(Self::Polyhedron(Polyhedron::Hull(Arc::new(Hull::new(
            points,
        )?))))
    }

    /// A point that lies farthest along a unit direction.
    #[inline]
    pub fn support(&self, direction: &Vector3<f64>) -> Vector3<f64> {
        match self {
            Self::Polyhedron(polyhedron) => polyhedron.vertex(polyhedron.support(direction)),
            Self::Sphere(radius) => direction * *radius,
            Self::Capsule { radius, half } => {
                direction * *radius + Vector3::z() * half.copysign(direction.z)
            }
            Self::Ellipsoid(radii) => {
                radii.component_mul(&radii.component_mul(direction).normalize())
            }
            Self::Frustum(frustum) => frustum.support(direction),
        }
    }

    /// How far the solid reaches along a unit direction.
    #[inline(always)]
    pub fn reach(&self, direction: &Vector3<f64>) -> f64 {
        match self {
            Self::Polyhedron(polyhedron) => polyhedron.reach(direction),
            Self::Frustum(frustum) => frustum.reach(direction),
            _ => self.support(direction).dot(direction),
        }
    }

    pub fn nearest(&self, point: &Vector3<f64>) -> Nearest {
        match self {
            Self::Sphere(radius) => Nearest::to_ball(*point, *radius, Vector3::z()),
            Self::Capsule { radius, half } => {
                let core = Vector3::z() * point.z.clamp(-half, *half);
                Nearest::to_ball(point - core, *radius, Vector3::x())
            }
            Self::Ellipsoid(radii) => {
                let normal = ellipsoid_normal(radii, point);
                Nearest {
                    normal,
                    distance: normal.dot(point) - self.reach(&normal),
                }
            }
            Self::Frustum(frustum) => frustum.nearest(point),
            Self::Polyhedron(polyhedron) => polyhedron.nearest(point),
        }
    }

    #[inline]
    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Polyhedron(Polyhedron::Box(half)) => Bounds::about(Vector3::zeros(), *half),
            Self::Polyhedron(Polyhedron::Hull(hull)) => hull.bounds,
            Self::Polyhedron(Polyhedron::Triangle(corners, _)) => Bounds::from_points(*corners),
            Self::Frustum(Frustum { radii, heights }) => {
                let radius = radii[0].max(radii[1]);
                Bounds {
                    low: Vector3::new(-radius, -radius, heights[0]),
                    high: Vector3::new(radius, radius, heights[1]),
                }
            }
            _ => Bounds::from_reach(|direction| self.reach(&direction)),
        }
    }

    /// Whether a point is nearer than `distance`. Most often the plane of some face shows that it is not.
    pub fn is_within(&self, point: &Vector3<f64>, distance: f64) -> bool {
        let mut highest = f64::MIN;
        let mut planes = (0..self.face_count()).map(|face| self.face_plane(face));
        let is_near_planes = planes.all(|(normal, level)| {
            highest = highest.max(normal.dot(point) - level);
            highest < distance
        });
        // A point on a face is outside by round-off at most.
        let is_inside =
            highest <= 1e-6 * distance && matches!(self, Self::Polyhedron(Polyhedron::Hull(_)));
        is_near_planes && (is_inside || self.nearest(point).distance < distance)
    }

    /// The number of flat faces.
    #[inline(always)]
    pub fn face_count(&self) -> usize {
        match self {
            Self::Polyhedron(polyhedron) => polyhedron.face_count(),
            Self::Frustum(_) => 2,
            _ => 0,
        }
    }

    /// A flat face's outward normal, and its height along that.
    #[inline(always)]
    pub fn face_plane(&self, face: usize) -> (Vector3<f64>, f64) {
        match self {
            Self::Polyhedron(polyhedron) => (polyhedron.normal(face), polyhedron.level(face)),
            _ => (
                Frustum::cap_normal(face),
                self.reach(&Frustum::cap_normal(face)),
            ),
        }
    }

    pub fn face_normals(&self) -> impl Iterator<Item = Vector3<f64>> {
        (0..self.face_count()).map(|face| self.face_plane(face).0)
    }
}
