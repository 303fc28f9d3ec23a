//! The bodies on one side of four constraints, and their way between the lanes and a table by body.

use fearless_simd::{Simd, f64x2, f64x4, prelude::*};

use super::{LANES, Numbers, Vectors};

/// A body for each lane.
#[derive(Clone, Copy)]
pub struct Side<S: Simd> {
    pub linear: Vectors<S>,
    pub angular: Vectors<S>,
    pub inverse_mass: Numbers<S>,
}

/// The inverse inertia of a body for each lane.
pub trait Inertia<S: Simd> {
    /// The angular velocity that an angular impulse gives.
    fn spin(&self, torque: Vectors<S>) -> Vectors<S>;
}

/// That of bodies which have the same about all axes.
impl<S: Simd> Inertia<S> for Numbers<S> {
    #[inline(always)]
    fn spin(&self, torque: Vectors<S>) -> Vectors<S> {
        torque * *self
    }
}

/// A 3 × 3 matrix for each lane, as columns.
#[derive(Clone, Copy)]
pub struct Tensor<S: Simd>(pub [Vectors<S>; 3]);

impl<S: Simd> Tensor<S> {
    #[inline(always)]
    pub fn times(&self, Vectors([x, y, z]): Vectors<S>) -> Vectors<S> {
        self.0[0] * x + self.0[1] * y + self.0[2] * z
    }

    /// `self += left rightᵀ`.
    #[inline(always)]
    pub fn add_outer(&mut self, left: Vectors<S>, right: Vectors<S>) {
        for column in 0..3 {
            self.0[column] = self.0[column] + left * right.0[column];
        }
    }
}

impl<S: Simd> Inertia<S> for Tensor<S> {
    #[inline(always)]
    fn spin(&self, torque: Vectors<S>) -> Vectors<S> {
        self.times(torque)
    }
}

/// Turns eight numbers of each of four bodies into four lanes of each number.
#[inline(always)]
pub fn gather<S: Simd>(simd: S, [a, b, c, d]: [&[f64; 8]; LANES]) -> [Numbers<S>; 8] {
    let mut numbers = [f64x4::splat(simd, 0.0); 8];
    for at in [0, 2, 4, 6] {
        let even = pair(simd, a, at).combine(pair(simd, c, at));
        let odd = pair(simd, b, at).combine(pair(simd, d, at));
        [numbers[at], numbers[at + 1]] = transpose_halves(even, odd);
    }
    numbers
}

/// The reverse of [`gather`]: the six velocities of each lane, in pairs.
#[inline(always)]
pub fn scatter<S: Simd>(side: &Side<S>) -> [[f64x2<S>; 3]; LANES] {
    let (Vectors([x, y, z]), Vectors([p, q, r])) = (side.linear, side.angular);
    let ([xy0, xy1], [zp0, zp1], [qr0, qr1]) = (
        transpose_halves(x, y),
        transpose_halves(z, p),
        transpose_halves(q, r),
    );
    let (even, odd) = (
        [xy0.split(), zp0.split(), qr0.split()],
        [xy1.split(), zp1.split(), qr1.split()],
    );
    [
        [even[0].0, even[1].0, even[2].0],
        [odd[0].0, odd[1].0, odd[2].0],
        [even[0].1, even[1].1, even[2].1],
        [odd[0].1, odd[1].1, odd[2].1],
    ]
}

#[inline(always)]
fn pair<S: Simd>(simd: S, numbers: &[f64; 8], at: usize) -> f64x2<S> {
    f64x2::from_slice(simd, &numbers[at..at + 2])
}

/// Transposes the 2 × 2 matrix in each half. That is one instruction a result, as nothing crosses the halves.
#[inline(always)]
fn transpose_halves<S: Simd>(a: Numbers<S>, b: Numbers<S>) -> [Numbers<S>; 2] {
    let ((a_low, a_high), (b_low, b_high)) = (a.split(), b.split());
    [
        a_low.zip_low(b_low).combine(a_high.zip_low(b_high)),
        a_low.zip_high(b_low).combine(a_high.zip_high(b_high)),
    ]
}
