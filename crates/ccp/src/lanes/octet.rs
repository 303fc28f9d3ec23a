//! Eight numbers in one cache line: the six of a body's velocity or of a Jacobian, padded.

use fearless_simd::{Simd, f64x2, f64x4, f64x8, prelude::*};
use nalgebra::Matrix3;

use crate::problem::Spatial;

#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub struct Octet(pub [f64; 8]);

impl Octet {
    pub const ZERO: Self = Self([0.0; 8]);

    #[inline(always)]
    pub fn new(six: &Spatial) -> Self {
        Self([six[0], six[1], six[2], six[3], six[4], six[5], 0.0, 0.0])
    }

    /// A symmetric matrix, as xx, yy, zz, xy, xz, yz.
    #[inline(always)]
    pub fn symmetric(m: &Matrix3<f64>) -> Self {
        Self([m.m11, m.m22, m.m33, m.m12, m.m13, m.m23, 0.0, 0.0])
    }

    /// The inverse of [`Self::symmetric`].
    pub fn matrix(&self) -> Matrix3<f64> {
        let [xx, yy, zz, xy, xz, yz, ..] = self.0;
        Matrix3::new(xx, xy, xz, xy, yy, yz, xz, yz, zz)
    }

    #[inline(always)]
    pub fn spatial(&self) -> Spatial {
        let [x, y, z, p, q, r, ..] = self.0;
        Spatial::new(x, y, z, p, q, r)
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f64x8<S> {
        f64x8::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, value: f64x8<S>) {
        value.store_array(&mut self.0);
    }

    #[inline(always)]
    pub fn add<S: Simd>(&mut self, value: f64x8<S>) {
        self.store(self.load(value.simd) + value);
    }

    /// Adds to the first four numbers.
    #[inline(always)]
    pub fn add_four<S: Simd>(&mut self, head: f64x4<S>) {
        (f64x4::from_slice(head.simd, &self.0[..4]) + head).store_slice(&mut self.0[..4]);
    }

    /// The same, and to the next two.
    #[inline(always)]
    pub fn add_six<S: Simd>(&mut self, head: f64x4<S>, tail: f64x2<S>) {
        self.add_four(head);
        (f64x2::from_slice(head.simd, &self.0[4..6]) + tail).store_slice(&mut self.0[4..6]);
    }
}

/// Six numbers, padded with zeros.
#[inline(always)]
pub fn padded<S: Simd>(simd: S, six: &Spatial) -> f64x8<S> {
    let (head, tail) = six.data.0[0].split_at(4);
    let tail = f64x2::from_slice(simd, tail).combine(f64x2::splat(simd, 0.0));
    f64x4::from_slice(simd, head).combine(tail)
}

/// The sum of the lanes. The order of a vector instruction's own sum depends on the processor.
#[inline(always)]
pub fn total<S: Simd>(lanes: f64x4<S>) -> f64 {
    let (low, high) = lanes.split();
    let pair = low + high;
    pair[0] + pair[1]
}

/// The same for eight lanes.
#[inline(always)]
pub fn sum<S: Simd>(lanes: f64x8<S>) -> f64 {
    let (low, high) = lanes.split();
    total(low + high)
}
