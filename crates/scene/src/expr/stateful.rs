//! The operations whose value depends on the past: integrals, filters, delays and RMS values.

use super::{
    filter::{self, Section},
    history,
};

/// An operation with a state. The first number of that state is its value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stateful {
    Integral,
    /// With its corner frequency, in hertz.
    LowPass(f64),
    Wk,
    Wd,
    /// With its time, in seconds.
    Delay(f64),
    /// Over all time so far, or over the last so many seconds.
    Rms(Option<f64>),
}

impl Stateful {
    /// The numbers in its state. All but an integral keep their value, then whether they have started.
    pub fn size(self) -> usize {
        match self {
            Self::Integral => 1,
            Self::LowPass(_) => 2 + Section::SIZE,
            Self::Wk => 2 + filter::WK.len() * Section::SIZE,
            Self::Wd => 2 + filter::WD.len() * Section::SIZE,
            Self::Delay(_) => 2 + history::SIZE,
            Self::Rms(window) => 4 + window.map_or(0, |_| history::SIZE),
        }
    }

    /// Whether its value is that of its argument until the first step. Otherwise it is zero.
    pub fn starts_at_argument(self) -> bool {
        matches!(self, Self::LowPass(_) | Self::Delay(_))
    }

    /// Whether it can go on from the state of `other`.
    pub fn continues(self, other: Self) -> bool {
        self == other || matches!((self, other), (Self::LowPass(_), Self::LowPass(_)))
    }

    /// The instant at which it takes its argument, in steps from the middle of the step.
    pub fn instant(self) -> f64 {
        match self {
            Self::Delay(_) => 0.5,
            _ => 0.0,
        }
    }

    /// Adds a step in which its argument was `input`. `initial` is the argument before the first step.
    pub fn advance(self, input: f64, initial: f64, step: f64, state: &mut [f64]) {
        let [value, started, rest @ ..] = state else {
            return state[0] += step * input;
        };
        let is_first = std::mem::replace(started, 1.0) == 0.0;
        *value = match (self, rest) {
            (Self::LowPass(frequency), rest) => {
                if is_first {
                    rest[0] = initial;
                }
                filter::advance(&[Section::low_pass(frequency)], input, step, rest)
            }
            (Self::Wk, rest) => filter::advance(&filter::WK, input, step, rest),
            (Self::Wd, rest) => filter::advance(&filter::WD, input, step, rest),
            (Self::Delay(time), rest) => {
                if is_first {
                    history::start(initial, rest);
                }
                history::advance(input, time, step, rest)
            }
            (Self::Rms(window), [time, squares, rest @ ..]) => {
                *time += step;
                *squares += step * input * input;
                let (earlier, span) = window.map_or((0.0, *time), |window| {
                    let earlier = history::advance(*squares, window, step, rest);
                    (earlier, window.min(*time))
                });
                ((*squares - earlier).abs() / span).sqrt()
            }
            (Self::Integral | Self::Rms(_), _) => f64::NAN,
        };
    }
}
