//! Vectors, tensors and bodies, one for each lane.

use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;
use nalgebra::Vector3;

use super::wide::Wide;

/// A vector for each lane.
#[derive(Clone, Copy)]
pub struct Vectors<V>(pub [V; 3]);

impl<V: Wide> Vectors<V> {
    #[inline(always)]
    pub fn zeros(simd: V::Simd) -> Self {
        Self([V::splat(simd, 0.0); 3])
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vector3<f64> {
        Vector3::new(self.0[0][lane], self.0[1][lane], self.0[2][lane])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, vector: &Vector3<f64>) {
        (self.0[0][lane], self.0[1][lane], self.0[2][lane]) = (vector.x, vector.y, vector.z);
    }

    /// `self` in the lanes where the mask is set, and `other` in the rest.
    #[inline(always)]
    pub fn or(self, mask: V::Mask, Self(other): Self) -> Self {
        Self([
            mask.select(self.0[0], other[0]),
            mask.select(self.0[1], other[1]),
            mask.select(self.0[2], other[2]),
        ])
    }

    #[inline(always)]
    pub fn scaled(self, factor: f64) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor, self.0[2] * factor])
    }

    #[inline(always)]
    pub fn dot(self, Self(b): Self) -> V {
        self.0[0] * b[0] + self.0[1] * b[1] + self.0[2] * b[2]
    }

    #[inline(always)]
    pub fn cross(self, Self(b): Self) -> Self {
        let a = self.0;
        Self([
            a[1] * b[2] - a[2] * b[1],
            a[2] * b[0] - a[0] * b[2],
            a[0] * b[1] - a[1] * b[0],
        ])
    }

    /// The component along a unit vector, and the perpendicular remainder.
    #[inline(always)]
    pub fn split(self, unit: Self) -> (V, Self) {
        let along = self.dot(unit);
        (along, self - unit * along)
    }

    /// Shortened to `length` if it is longer.
    #[inline(always)]
    pub fn clamp_length(self, length: V) -> Self {
        let square = self.dot(self);
        self * square
            .simd_gt(length * length)
            .select(length / square.sqrt(), V::splat(length.token(), 1.0))
    }
}

impl<V: Wide> Add for Vectors<V> {
    type Output = Self;

    #[inline(always)]
    fn add(self, Self(b): Self) -> Self {
        Self([self.0[0] + b[0], self.0[1] + b[1], self.0[2] + b[2]])
    }
}

impl<V: Wide> Sub for Vectors<V> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, Self(b): Self) -> Self {
        Self([self.0[0] - b[0], self.0[1] - b[1], self.0[2] - b[2]])
    }
}

impl<V: Wide> Mul<V> for Vectors<V> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: V) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor, self.0[2] * factor])
    }
}

/// `1 / value` where that is positive, and zero elsewhere.
#[inline(always)]
pub fn inverse_or_zero<V: Wide>(value: V) -> V {
    value
        .simd_gt(0.0)
        .select(value.recip(), V::splat(value.token(), 0.0))
}

/// A 3 × 3 matrix for each lane, as columns.
#[derive(Clone, Copy)]
pub struct Tensor<V>(pub [Vectors<V>; 3]);

impl<V: Wide> Tensor<V> {
    /// From the fields of [`Octet::symmetric`](super::octet::Octet::symmetric).
    #[inline(always)]
    pub fn symmetric([xx, yy, zz, xy, xz, yz, ..]: [V; 8]) -> Self {
        Self([
            Vectors([xx, xy, xz]),
            Vectors([xy, yy, yz]),
            Vectors([xz, yz, zz]),
        ])
    }

    #[inline(always)]
    pub fn times(&self, Vectors([x, y, z]): Vectors<V>) -> Vectors<V> {
        self.0[0] * x + self.0[1] * y + self.0[2] * z
    }

    /// `self += left rightᵀ`.
    #[inline(always)]
    pub fn add_outer(&mut self, left: Vectors<V>, right: Vectors<V>) {
        for column in 0..3 {
            self.0[column] = self.0[column] + left * right.0[column];
        }
    }
}

/// The inverse inertia of a body for each lane.
pub trait Inertia<V> {
    /// The angular velocity that an angular impulse gives.
    fn spin(&self, torque: Vectors<V>) -> Vectors<V>;
}

/// The inverse moment of bodies that have the same about every axis.
#[derive(Clone, Copy)]
pub struct Isotropic<V>(pub V);

impl<V: Wide> Inertia<V> for Isotropic<V> {
    #[inline(always)]
    fn spin(&self, torque: Vectors<V>) -> Vectors<V> {
        torque * self.0
    }
}

impl<V: Wide> Inertia<V> for Tensor<V> {
    #[inline(always)]
    fn spin(&self, torque: Vectors<V>) -> Vectors<V> {
        self.times(torque)
    }
}

/// A body for each lane: the fields of a `SolverBody`.
#[derive(Clone, Copy)]
pub struct Side<V> {
    pub linear: Vectors<V>,
    pub angular: Vectors<V>,
    pub inverse_mass: V,
    pub inverse_moment: V,
}

impl<V: Wide> Side<V> {
    #[inline(always)]
    pub fn new([x, y, z, p, q, r, inverse_mass, inverse_moment]: [V; 8]) -> Self {
        Self {
            linear: Vectors([x, y, z]),
            angular: Vectors([p, q, r]),
            inverse_mass,
            inverse_moment,
        }
    }
}
