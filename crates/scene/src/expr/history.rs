//! The recent values of a signal, kept in a slice of numbers.

/// The samples that a history holds. Over more steps than this, it keeps every second, third and so on.
const SAMPLES: usize = 4096;

/// The numbers in its state: the steps so far, the first value, and a ring of samples.
pub(super) const SIZE: usize = 2 + SAMPLES;

/// Starts a history with the value that is taken to have held before it.
pub(super) fn start(value: f64, state: &mut [f64]) {
    state[..3].copy_from_slice(&[0.0, value, value]);
}

/// Adds the value at the end of a step, and returns that of `delay` seconds before.
pub(super) fn advance(value: f64, delay: f64, step: f64, state: &mut [f64]) -> f64 {
    let [steps, first, ring @ ..] = state else {
        return f64::NAN;
    };
    *steps += 1.0;
    let back = delay / step;
    // Two samples are spare, as both ends of the span lie between samples.
    let stride = (back / (SAMPLES - 2) as f64).ceil().max(1.0);
    if *steps % stride == 0.0 {
        ring[(*steps / stride) as usize % SAMPLES] = value;
    }
    let place = (*steps - back) / stride;
    if place <= 0.0 {
        return *first;
    }
    let [before, after] = [place.floor(), place.ceil()].map(|at| ring[at as usize % SAMPLES]);
    before + (after - before) * place.fract()
}
