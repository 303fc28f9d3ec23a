//! A rigid motion, which may also mirror.

use std::fmt::Debug;
use std::ops::Mul;

use nalgebra::{Isometry3, Matrix3, Point3, Rotation3, UnitQuaternion, Vector3};

#[derive(Clone, Copy, Debug)]
pub struct Motion {
    linear: Matrix3<f64>,
    shift: Vector3<f64>,
}

impl From<Isometry3<f64>> for Motion {
    fn from(pose: Isometry3<f64>) -> Self {
        Self {
            linear: pose.rotation.to_rotation_matrix().into(),
            shift: pose.translation.vector,
        }
    }
}

impl Mul for Motion {
    type Output = Self;

    fn mul(self, first: Self) -> Self {
        Self {
            linear: self.linear * first.linear,
            shift: self.point(first.shift),
        }
    }
}

impl Motion {
    /// The reflection in the plane through a point, with this unit normal.
    pub fn mirror(point: Point3<f64>, normal: Vector3<f64>) -> Self {
        Self {
            linear: Matrix3::identity() - 2.0 * normal * normal.transpose(),
            shift: 2.0 * normal * normal.dot(&point.coords),
        }
    }

    pub fn mirrors(&self) -> bool {
        self.linear.determinant() < 0.0
    }

    pub fn point(&self, point: Vector3<f64>) -> Vector3<f64> {
        self.linear * point + self.shift
    }

    /// The inverse of [`point`](Self::point).
    pub fn back(&self, point: Vector3<f64>) -> Vector3<f64> {
        self.linear.transpose() * (point - self.shift)
    }

    pub fn vector(&self, vector: Vector3<f64>) -> Vector3<f64> {
        self.linear * vector
    }

    /// Transforms an axial vector. A wheel's image in a mirror beside it rolls the same way as the
    /// wheel.
    pub fn axle(&self, axis: Vector3<f64>) -> Vector3<f64> {
        self.linear * axis * self.linear.determinant().signum()
    }

    /// Transforms a diagonal tensor, and keeps the diagonal of the result.
    pub fn diagonal(&self, values: Vector3<f64>) -> Vector3<f64> {
        self.linear.component_mul(&self.linear) * values
    }

    /// Transforms a frame. A frame cannot be left-handed, so a reflection also reverses one of its
    /// first `axes` axes: the one that leaves it rotated least.
    pub fn frame(&self, frame: &Isometry3<f64>, axes: usize) -> Isometry3<f64> {
        let before = Self::from(*frame).linear;
        let mut linear = self.linear * before;
        if self.mirrors() {
            let kept = |i: &usize| linear.column(*i).dot(&before.column(*i));
            let reversed = (0..axes).min_by(|a, b| kept(a).total_cmp(&kept(b)));
            linear.column_mut(reversed.unwrap_or(0)).neg_mut();
        }
        let rotation = UnitQuaternion::from(Rotation3::from_matrix_unchecked(linear));
        Isometry3::from_parts(self.point(frame.translation.vector).into(), rotation)
    }

    /// The same motion, from coordinates in the frame `old` to coordinates in `new`.
    pub fn between(self, old: &Isometry3<f64>, new: &Isometry3<f64>) -> Self {
        Self::from(new.inverse()) * self * Self::from(*old)
    }
}
