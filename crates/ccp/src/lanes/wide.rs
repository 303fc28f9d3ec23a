//! Scalars of four or eight lanes, and their transposition from and to one record for each lane.

use std::ops::IndexMut;

use fearless_simd::{Simd, SimdFloat, f64x2, f64x4, f64x8, prelude::*};

pub const MAX_LANES: usize = 8;

/// A scalar for each lane.
pub trait Wide: SimdFloat<<Self as Wide>::Simd, Element = f64> {
    type Simd: Simd;
    /// An index for each lane.
    type Indices: Copy + Default + PartialEq + Send + Sync + IndexMut<usize, Output = u32>;

    /// Transposes each lane's record into eight fields.
    fn gather<'a>(simd: Self::Simd, record: impl Fn(usize) -> &'a [f64; 8]) -> [Self; 8];

    /// Transposes six fields, and passes on the first four and the last two of each lane.
    fn scatter(fields: [Self; 6], put: impl FnMut(usize, f64x4<Self::Simd>, f64x2<Self::Simd>));

    /// Adds itself to `sums` four lanes at a time, so that a sum does not depend on the width.
    fn add_to(self, sums: &mut f64x4<Self::Simd>);
}

impl<S: Simd> Wide for f64x4<S> {
    type Simd = S;
    type Indices = [u32; 4];

    #[inline(always)]
    fn gather<'a>(simd: S, record: impl Fn(usize) -> &'a [f64; 8]) -> [Self; 8] {
        let [a, b, c, d] = [record(0), record(1), record(2), record(3)];
        let mut fields = [Self::splat(simd, 0.0); 8];
        for at in [0, 2, 4, 6] {
            let even = two(simd, a, at).combine(two(simd, c, at));
            let odd = two(simd, b, at).combine(two(simd, d, at));
            [fields[at], fields[at + 1]] = transpose_halves(even, odd);
        }
        fields
    }

    #[inline(always)]
    fn scatter([x, y, z, p, q, r]: [Self; 6], mut put: impl FnMut(usize, Self, f64x2<S>)) {
        let (xy, zp) = (transpose_halves(x, y), transpose_halves(z, p));
        let qr = transpose_halves(q, r);
        for lane in 0..2 {
            let (xy, zp, qr) = (xy[lane].split(), zp[lane].split(), qr[lane].split());
            put(lane, xy.0.combine(zp.0), qr.0);
            put(lane + 2, xy.1.combine(zp.1), qr.1);
        }
    }

    #[inline(always)]
    fn add_to(self, sums: &mut Self) {
        *sums += self;
    }
}

impl<S: Simd> Wide for f64x8<S> {
    type Simd = S;
    type Indices = [u32; 8];

    #[inline(always)]
    fn gather<'a>(simd: S, record: impl Fn(usize) -> &'a [f64; 8]) -> [Self; 8] {
        let [a, b, c, d] = [record(0), record(1), record(2), record(3)];
        let [e, f, g, h] = [record(4), record(5), record(6), record(7)];
        let mut fields = [Self::splat(simd, 0.0); 8];
        for at in [0, 4] {
            let first = fours(simd, a, b, at).deinterleave(fours(simd, c, d, at));
            let last = fours(simd, e, f, at).deinterleave(fours(simd, g, h, at));
            (fields[at], fields[at + 2]) = first.0.deinterleave(last.0);
            (fields[at + 1], fields[at + 3]) = first.1.deinterleave(last.1);
        }
        fields
    }

    #[inline(always)]
    fn scatter([x, y, z, p, q, r]: [Self; 6], mut put: impl FnMut(usize, f64x4<S>, f64x2<S>)) {
        let (xz, yp, qr) = (x.interleave(z), y.interleave(p), q.interleave(r));
        for (first, xz, yp, qr) in [(0, xz.0, yp.0, qr.0), (4, xz.1, yp.1, qr.1)] {
            let (heads, tails) = (xz.interleave(yp), qr.split());
            for (lane, heads, tails) in [(first, heads.0, tails.0), (first + 2, heads.1, tails.1)] {
                let (heads, tails) = (heads.split(), tails.split());
                put(lane, heads.0, tails.0);
                put(lane + 1, heads.1, tails.1);
            }
        }
    }

    #[inline(always)]
    fn add_to(self, sums: &mut f64x4<S>) {
        let (low, high) = self.split();
        *sums = (*sums + low) + high;
    }
}

#[inline(always)]
fn two<S: Simd>(simd: S, record: &[f64; 8], at: usize) -> f64x2<S> {
    f64x2::from_slice(simd, &record[at..at + 2])
}

#[inline(always)]
fn fours<S: Simd>(simd: S, first: &[f64; 8], second: &[f64; 8], at: usize) -> f64x8<S> {
    f64x4::from_slice(simd, &first[at..at + 4])
        .combine(f64x4::from_slice(simd, &second[at..at + 4]))
}

/// Transposes the 2 × 2 matrix in each half. That is one instruction a result, as nothing crosses the halves.
#[inline(always)]
fn transpose_halves<S: Simd>(a: f64x4<S>, b: f64x4<S>) -> [f64x4<S>; 2] {
    let ((a_low, a_high), (b_low, b_high)) = (a.split(), b.split());
    [
        a_low.zip_low(b_low).combine(a_high.zip_low(b_high)),
        a_low.zip_high(b_low).combine(a_high.zip_high(b_high)),
    ]
}
