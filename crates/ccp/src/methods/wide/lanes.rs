//! Eight contacts side by side: vectors of lanes, and the gathering and scattering of their bodies.
//!
//! No operation here is fused or approximate, so every instruction set gives the same bits.

use std::marker::PhantomData;
use std::ops::{Add, Mul, Sub};

use fearless_simd::{Simd, f64x8, prelude::*};

use crate::island::Slot;

pub const LANES: usize = 8;

/// A number for each lane, or eight numbers of one body, in one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub struct Eight(pub [f64; LANES]);

impl Eight {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f64x8<S> {
        f64x8::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, value: f64x8<S>) {
        value.store_array(&mut self.0);
    }
}

/// A vector for each lane.
#[derive(Clone, Copy)]
pub struct Vectors<S: Simd>(pub [f64x8<S>; 3]);

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn load(simd: S, [x, y, z]: &[Eight; 3]) -> Self {
        Self([x.load(simd), y.load(simd), z.load(simd)])
    }

    #[inline(always)]
    pub fn store(self, [x, y, z]: &mut [Eight; 3]) {
        x.store(self.0[0]);
        y.store(self.0[1]);
        z.store(self.0[2]);
    }

    #[inline(always)]
    pub fn dot(self, Self(b): Self) -> f64x8<S> {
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

    /// The part along a unit vector, and the rest.
    #[inline(always)]
    pub fn split(self, unit: Self) -> (f64x8<S>, Self) {
        let along = self.dot(unit);
        (along, self - unit * along)
    }

    /// Shortened to `length` if it is longer.
    #[inline(always)]
    pub fn cut(self, length: f64x8<S>) -> Self {
        let square = self.dot(self);
        self * square
            .simd_gt(length * length)
            .select(length / square.sqrt(), f64x8::splat(length.simd, 1.0))
    }
}

impl<S: Simd> Add for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, Self(b): Self) -> Self {
        Self([self.0[0] + b[0], self.0[1] + b[1], self.0[2] + b[2]])
    }
}

impl<S: Simd> Sub for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, Self(b): Self) -> Self {
        Self([self.0[0] - b[0], self.0[1] - b[1], self.0[2] - b[2]])
    }
}

impl<S: Simd> Mul<f64x8<S>> for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64x8<S>) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor, self.0[2] * factor])
    }
}

/// Turns eight numbers of each of eight bodies into eight lanes of each number, or back.
#[inline(always)]
fn transpose<S: Simd>(mut rows: [f64x8<S>; LANES]) -> [f64x8<S>; LANES] {
    for _ in 0..3 {
        let [a, b, c, d, e, f, g, h] = rows;
        let ((a, e), (b, f), (c, g), (d, h)) = (
            a.interleave(e),
            b.interleave(f),
            c.interleave(g),
            d.interleave(h),
        );
        rows = [a, e, b, f, c, g, d, h];
    }
    rows
}

/// Eight numbers of each of eight bodies, from a table by body.
#[inline(always)]
pub fn gather<S: Simd>(simd: S, table: &[Eight], bodies: &[u32; LANES]) -> [f64x8<S>; LANES] {
    let mut rows = [f64x8::splat(simd, 0.0); LANES];
    for lane in 0..LANES {
        rows[lane] = table[bodies[lane] as usize].load(simd);
    }
    transpose(rows)
}

/// The slots as plain numbers: velocity, angular velocity, inverse mass and inverse moment.
pub fn numbers(slots: &[Slot]) -> &[Eight] {
    const {
        assert!(
            size_of::<Slot>() == size_of::<Eight>() && align_of::<Slot>() == align_of::<Eight>()
        )
    };
    // SAFETY: both types are `repr(C)`, eight `f64`s with no padding, and aligned alike.
    unsafe { std::slice::from_raw_parts(slots.as_ptr().cast(), slots.len()) }
}

/// The bodies' slots, while the threads that sweep one colour each change their own.
#[derive(Clone, Copy)]
pub struct SharedSlots<'a> {
    start: *mut Eight,
    count: usize,
    slots: PhantomData<&'a mut [Slot]>,
}

// SAFETY: the slots are plain numbers, and the two unsafe methods leave it to their callers to keep threads apart.
unsafe impl Sync for SharedSlots<'_> {}

impl<'a> SharedSlots<'a> {
    pub fn new(slots: &'a mut [Slot]) -> Self {
        Self {
            start: slots.as_mut_ptr().cast(),
            count: slots.len(),
            slots: PhantomData,
        }
    }

    /// # Safety
    /// No other thread may be writing these bodies.
    #[inline(always)]
    pub unsafe fn gather<S: Simd>(&self, simd: S, bodies: &[u32; LANES]) -> [f64x8<S>; LANES] {
        let mut rows = [f64x8::splat(simd, 0.0); LANES];
        for lane in 0..LANES {
            assert!((bodies[lane] as usize) < self.count);
            // SAFETY: the index is within the slice, which has `Eight`'s layout, and nobody writes there.
            rows[lane] = unsafe { &*self.start.add(bodies[lane] as usize) }.load(simd);
        }
        transpose(rows)
    }

    /// Writes all but body zero, which stands for the immovable ones and which every thread reads.
    ///
    /// # Safety
    /// No other thread may be reading or writing the others.
    #[inline(always)]
    pub unsafe fn scatter<S: Simd>(&self, bodies: &[u32; LANES], values: [f64x8<S>; LANES]) {
        let (rows, mut nowhere) = (transpose(values), Eight::default());
        for lane in 0..LANES {
            let body = bodies[lane] as usize;
            let target = std::hint::select_unpredictable(
                body.wrapping_sub(1) < self.count - 1,
                self.start.wrapping_add(body),
                &raw mut nowhere,
            );
            // SAFETY: the target is a local, or within the slice and used by this thread alone.
            unsafe { &mut *target }.store(rows[lane]);
        }
    }
}
