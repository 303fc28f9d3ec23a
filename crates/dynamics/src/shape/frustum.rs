//! A cylinder, a cone, or anything between, about Z.

use nalgebra::{Vector2, Vector3};

use super::nearest::Nearest;

/// Two rims, the lower first, and the solid between them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frustum {
    pub radii: [f64; 2],
    pub heights: [f64; 2],
}

impl Frustum {
    pub fn cap_normal(end: usize) -> Vector3<f64> {
        if end == 0 {
            -Vector3::z()
        } else {
            Vector3::z()
        }
    }

    /// The unit vector in XY on the side of `direction`.
    pub fn radial(direction: &Vector3<f64>) -> Vector2<f64> {
        direction.xy().try_normalize(0.0).unwrap_or_else(Vector2::x)
    }

    /// The side's outward normal, as (radial, axial).
    #[inline]
    pub fn slope(&self) -> Vector2<f64> {
        Vector2::new(
            self.heights[1] - self.heights[0],
            self.radii[0] - self.radii[1],
        )
        .normalize()
    }

    /// The side's outward normal along the line that faces `direction`.
    pub fn side_normal(&self, direction: &Vector3<f64>) -> Vector3<f64> {
        let slope = self.slope();
        (Self::radial(direction) * slope.x).push(slope.y)
    }

    /// The line from rim to rim that faces `direction`.
    pub fn side_line(&self, direction: &Vector3<f64>) -> [Vector3<f64>; 2] {
        let radial = Self::radial(direction);
        [0, 1].map(|end| (radial * self.radii[end]).push(self.heights[end]))
    }

    pub fn support(&self, direction: &Vector3<f64>) -> Vector3<f64> {
        let [lower, upper] = self.side_line(direction);
        if direction.dot(&(upper - lower)) > 0.0 {
            upper
        } else {
            lower
        }
    }

    #[inline]
    pub fn reach(&self, direction: &Vector3<f64>) -> f64 {
        let sideways = direction.xy().norm();
        let rim = |end: usize| sideways * self.radii[end] + direction.z * self.heights[end];
        rim(0).max(rim(1))
    }

    pub fn nearest(&self, point: &Vector3<f64>) -> Nearest {
        let at = Vector2::new(point.xy().norm(), point.z);
        let [below, above] =
            [0, 1].map(|end| at - Vector2::new(self.radii[end], self.heights[end]));
        // The distance is the greatest of those to the tangent planes: side, caps, and at a rim.
        let (slope, side) = (self.slope(), below - above);
        let (mut normal, mut distance) = (slope, slope.dot(&below).min(slope.dot(&above)));
        let mut consider = |other: Vector2<f64>, height: f64| {
            if height > distance + 4.0 * f64::EPSILON * (at.x + at.y.abs()) {
                (normal, distance) = (other, height);
            }
        };
        consider(-Vector2::y(), -below.y);
        consider(Vector2::y(), above.y);
        for (offset, outward) in [(below, -side), (above, side)] {
            if offset.x > 0.0 && offset.dot(&outward) > 0.0 {
                consider(offset.normalize(), offset.norm());
            }
        }
        Nearest {
            normal: (Self::radial(point) * normal.x).push(normal.y),
            distance,
        }
    }

    /// The closed section, as (radius, z), anticlockwise.
    pub fn profile(&self) -> Vec<Vector2<f64>> {
        let ([r0, r1], [z0, z1]) = (self.radii, self.heights);
        [[0.0, z0], [r0, z0], [r1, z1], [0.0, z1]]
            .map(Vector2::from)
            .to_vec()
    }
}
