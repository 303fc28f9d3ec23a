//! The state of a vibration drive.

use std::f64::consts::TAU;

/// The amplitude closes in on its setting by a factor of e in this many cycles. A jump would kick.
const BUILD_UP: f64 = 0.5;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Swing {
    /// In cycles, from 0 to 1. It is the integral of the frequency, and so never jumps.
    pub phase: f64,
    pub frequency: f64,
    pub amplitude: f64,
}

impl Swing {
    pub fn advance(&mut self, frequency: f64, amplitude: f64, elapsed: f64) {
        let cycles = frequency.max(0.0) * elapsed;
        self.frequency = frequency;
        self.phase = (self.phase + cycles).fract();
        self.amplitude -= (amplitude - self.amplitude) * (-cycles / BUILD_UP).exp_m1();
    }

    /// How far it is from the middle of its stroke.
    pub fn stroke(&self) -> f64 {
        self.amplitude * (TAU * self.phase).sin()
    }
}
