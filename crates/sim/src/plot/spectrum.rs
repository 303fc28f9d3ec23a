//! The amplitude spectrum of a curve.

use std::f64::consts::{PI, TAU};

use nalgebra::Complex;

/// A longer curve is cut to its last so many samples, which bounds the time that a spectrum takes.
const MAX_SAMPLES: usize = 1 << 15;
/// The samples are padded with zeros to at least this many times their number. A peak between two
/// frequencies then reads at most 1 % low.
const PADDING: usize = 4;

/// The amplitude at each frequency, in hertz, of samples of time and value that are evenly spaced.
///
/// The mean is left out, and the window is Hann's. A sine shows as a peak of its own amplitude.
pub fn spectrum(samples: &[[f64; 2]]) -> Vec<[f64; 2]> {
    let samples = &samples[samples.len().saturating_sub(MAX_SAMPLES)..];
    let [[first, _], _, .., [last, _]] = samples else {
        return Vec::new();
    };
    let count = samples.len() as f64;
    let window = |at: usize| (PI * (at as f64 + 0.5) / count).sin().powi(2);
    let windowed = samples.iter().enumerate();
    let mean = 2.0 / count * (windowed.clone().map(|(at, it)| window(at) * it[1])).sum::<f64>();
    let mut values: Vec<_> = windowed
        .map(|(at, [_, value])| Complex::from(window(at) * (value - mean)))
        .collect();
    let size = (PADDING * samples.len()).next_power_of_two();
    values.resize(size, Complex::from(0.0));
    transform(&mut values);
    let resolution = (count - 1.0) / (last - first) / size as f64;
    let lines = values[..=size / 2].iter().enumerate();
    lines
        .map(|(at, value)| {
            [
                at as f64 * resolution,
                4.0 / count * value.re.hypot(value.im),
            ]
        })
        .collect()
}

/// The discrete Fourier transform of a power of two of values, by Cooley and Tukey's method.
fn transform(values: &mut [Complex<f64>]) {
    let (size, bits) = (values.len(), values.len().ilog2());
    for at in 0..size {
        let reversed = at.reverse_bits() >> (usize::BITS - bits);
        if at < reversed {
            values.swap(at, reversed);
        }
    }
    let root = |at: usize| {
        let (sin, cos) = (-TAU * at as f64 / size as f64).sin_cos();
        Complex::new(cos, sin)
    };
    let roots: Vec<_> = (0..size / 2).map(root).collect();
    for half in (0..bits).map(|level| 1 << level) {
        for block in values.chunks_mut(2 * half) {
            let (even, odd) = block.split_at_mut(half);
            let roots = roots.iter().step_by(size / (2 * half));
            for ((even, odd), root) in even.iter_mut().zip(odd).zip(roots) {
                let turned = *odd * root;
                (*even, *odd) = (*even + turned, *even - turned);
            }
        }
    }
}
