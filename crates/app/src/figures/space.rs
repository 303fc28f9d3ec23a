//! Rays and boxes, for picking and framing.

use nalgebra::{Isometry3, Point3, Vector3};

#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: Point3<f64>,
    /// Of unit length.
    pub direction: Vector3<f64>,
}

impl Ray {
    pub fn at(&self, distance: f64) -> Point3<f64> {
        self.origin + self.direction * distance
    }

    pub fn transformed(&self, pose: &Isometry3<f64>) -> Self {
        Self {
            origin: pose * self.origin,
            direction: pose * self.direction,
        }
    }

    /// The distance to a plane, if it lies ahead.
    pub fn meet_plane(&self, point: Point3<f64>, normal: Vector3<f64>) -> Option<f64> {
        let distance = (point - self.origin).dot(&normal) / self.direction.dot(&normal);
        (distance.is_finite() && distance > 0.0).then_some(distance)
    }

    /// Whether the ray's line passes within `radius` of a point.
    pub fn passes(&self, point: Point3<f64>, radius: f64) -> bool {
        (point - self.origin).cross(&self.direction).norm() <= radius
    }
}

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    low: Point3<f64>,
    high: Point3<f64>,
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = Point3<f64>>) -> Option<Self> {
        let pairs = points.into_iter().map(|point| (point, point));
        let (low, high) = pairs.reduce(|a, b| (a.0.inf(&b.0), a.1.sup(&b.1)))?;
        Some(Self { low, high })
    }

    pub fn center(&self) -> Point3<f64> {
        nalgebra::center(&self.low, &self.high)
    }

    /// Of the sphere through its corners.
    pub fn radius(&self) -> f64 {
        (self.high - self.low).norm() / 2.0
    }

    pub fn corners(&self) -> [Point3<f64>; 8] {
        let ends = [self.low, self.high];
        std::array::from_fn(|i| Point3::new(ends[i & 1].x, ends[i >> 1 & 1].y, ends[i >> 2].z))
    }
}
