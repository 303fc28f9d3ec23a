//! Linear filters, as cascades of second-order sections in continuous time.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

/// The substeps in a period of a filter's fastest section. The midpoint rule then shifts that
/// frequency by about 1 %, and those a tenth as high by 0.01 %.
const SUBSTEPS_PER_PERIOD: f64 = 16.0;
/// A section settles within this many of its periods, so a longer step is cut to that.
const SETTLING_PERIODS: f64 = 1e3;

/// H(s) = (n₀ + n₁ s/ω + n₂ s²/ω²) / (1 + s/(Q ω) + s²/ω²). Its state is the output p of the
/// denominator alone, and ṗ/ω.
#[derive(Clone, Copy, Debug)]
pub(super) struct Section {
    /// ω, in hertz.
    frequency: f64,
    quality: f64,
    numerator: [f64; 3],
}

/// The band limits of ISO 2631-1, which are Butterworth filters.
const HIGH_PASS: Section = Section {
    numerator: [0.0, 0.0, 1.0],
    ..Section::low_pass(0.4)
};
const LOW_PASS: Section = Section::low_pass(100.0);

/// The weighting of ISO 2631-1 for vertical vibration.
pub(super) const WK: [Section; 4] = [
    HIGH_PASS,
    LOW_PASS,
    Section::transition(12.5),
    // The upward step, from 2.37 Hz to 3.35 Hz.
    Section {
        frequency: 3.35,
        quality: 0.91,
        numerator: [(2.37 / 3.35) * (2.37 / 3.35), 2.37 / 3.35 / 0.91, 1.0],
    },
];

/// The same for horizontal vibration.
pub(super) const WD: [Section; 3] = [HIGH_PASS, LOW_PASS, Section::transition(2.0)];

impl Section {
    /// The numbers in its state.
    pub const SIZE: usize = 2;

    /// A Butterworth filter of second order.
    pub const fn low_pass(frequency: f64) -> Self {
        Self {
            frequency,
            quality: FRAC_1_SQRT_2,
            numerator: [1.0, 0.0, 0.0],
        }
    }

    /// The transition of ISO 2631-1, from weighting acceleration to weighting velocity.
    const fn transition(frequency: f64) -> Self {
        Self {
            frequency,
            quality: 0.63,
            numerator: [1.0, 1.0, 0.0],
        }
    }

    fn output(&self, input: f64, [value, rate]: [f64; 2]) -> f64 {
        let [n0, n1, n2] = self.numerator;
        n0 * value + n1 * rate + n2 * (input - value - rate / self.quality)
    }

    /// Takes one step of the implicit midpoint rule, and returns the output at its middle.
    fn step(&self, input: f64, step: f64, state: &mut [f64; 2]) -> f64 {
        let half = TAU * self.frequency * step / 2.0;
        let [value, rate] = *state;
        let middle_rate =
            (rate + half * (input - value)) / (1.0 + half / self.quality + half * half);
        let middle = [value + half * middle_rate, middle_rate];
        *state = [2.0 * middle[0] - value, 2.0 * middle_rate - rate];
        self.output(input, middle)
    }
}

/// Passes an input that is constant over the step through the sections, and returns the output at
/// the step's end. A simulation's forces and accelerations are such inputs.
pub(super) fn advance(sections: &[Section], input: f64, step: f64, state: &mut [f64]) -> f64 {
    let (states, _) = state.as_chunks_mut::<{ Section::SIZE }>();
    let fastest = sections.iter().map(|it| it.frequency).fold(0.0, f64::max);
    let step = step.min(SETTLING_PERIODS / fastest);
    let substeps = (step * fastest * SUBSTEPS_PER_PERIOD).ceil();
    for _ in 0..substeps as usize {
        let cascade = sections.iter().zip(states.iter_mut());
        cascade.fold(input, |input, (section, state)| {
            section.step(input, step / substeps, state)
        });
    }
    let cascade = sections.iter().zip(states);
    cascade.fold(input, |input, (section, state)| {
        section.output(input, *state)
    })
}
