//! Tests whether two shapes at rest overlap.

use nalgebra::{Isometry3, Vector3};

use super::pair::{ManifoldFinder, Placement, Scale, Shape};
use crate::shape::{Bounds, Geometry};

/// Overlap that is put down to round-off, as a share of the smaller shape's radius. A part that is
/// set down exactly on a surface may be inside it by that much.
const ROUND_OFF: f64 = 1e-9;

/// A shape at a pose in the world.
#[derive(Debug)]
pub struct PlacedShape {
    geometry: Geometry,
    at: Placement,
    center: Vector3<f64>,
}

impl PlacedShape {
    pub fn new(geometry: &Geometry, pose: &Isometry3<f64>) -> Self {
        Self {
            geometry: geometry.clone(),
            center: pose.transform_point(&geometry.center.into()).coords,
            at: Placement {
                rotation: pose.rotation.to_rotation_matrix().into_inner(),
                origin: pose.translation.vector,
                travel: Vector3::zeros(),
                spin: Vector3::zeros(),
                roll: 0.0,
            },
        }
    }

    pub(crate) fn bounds(&self) -> Bounds {
        Bounds::about(self.center, Vector3::repeat(self.geometry.radius))
    }

    fn shape(&self) -> Shape<'_> {
        Shape {
            geometry: &self.geometry,
            at: &self.at,
        }
    }

    /// Whether the other shape lies within this one. Contact points show only overlaps near the surface.
    fn contains(&self, other: &Self) -> bool {
        let inner = other.at.origin + other.at.rotation * other.geometry.inner_point();
        let local = self.at.rotation.tr_mul(&(inner - self.at.origin));
        self.geometry.encloses(&local)
    }
}

/// The working memory for overlap tests.
#[derive(Debug, Default)]
pub struct OverlapTest(ManifoldFinder);

impl OverlapTest {
    pub fn overlaps(&mut self, a: &PlacedShape, b: &PlacedShape) -> bool {
        let radii = [a.geometry.radius, b.geometry.radius];
        if (b.center - a.center).norm() >= radii[0] + radii[1] {
            return false;
        }
        let size = radii[0].min(radii[1]);
        let mut scale = Scale::at_rest(size);
        scale.may_be_deep = true;
        let points = self.0.find(a.shape(), b.shape(), scale);
        points.iter().any(|point| point.gap < -ROUND_OFF * size) || a.contains(b) || b.contains(a)
    }
}
