//! The oil on one side of a piston. Its coordinate is the piston's travel in the direction that enlarges it.

use trunnion_ccp::Row;

use super::port::{Piece, Port};
use crate::equation::{Quantity, SpringLaw};
use crate::settings::{Interval, Scheme};

/// A force within this share of a valve's setting is at it.
pub(super) const ROUND_OFF: f64 = 1e-6;
/// A piston that runs backward faster than this, in m/s, is not merely standing at a stop.
const SINKING: f64 = 1e-5;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Chamber {
    pub port: Port,
    /// How much longer its column of oil would be without pressure. It is negative where the piston
    /// has left the oil, which cannot pull.
    pub compression: f64,
    /// On the piston, in the last interval.
    pub force: f64,
    /// The means of the last step. The inflow is a speed of the piston.
    pub mean_force: f64,
    pub mean_inflow: f64,
    /// Of the piston, in the last interval.
    acceleration: f64,
}

/// A chamber's mean force over an interval: `J v + bias − gain × inflow + softness × force = 0`.
pub(super) struct ChamberLaw {
    bias: f64,
    gain: f64,
    softness: f64,
}

impl ChamberLaw {
    /// The row of one piece of the port's curve, without its bounds.
    pub fn row(&self, piece: &Piece, interval: &Interval) -> Row {
        Row {
            compliance: (self.softness + self.gain * piece.conductance) / interval.length,
            ..Row::equality(self.bias - self.gain * piece.flow + self.softness * piece.from)
        }
    }
}

impl Chamber {
    /// Whether its load has been more than the force `relief` can move.
    pub fn is_overloaded(&self, relief: f64) -> bool {
        let load = self.force / relief;
        load > 1.0 + ROUND_OFF || (load > 1.0 - ROUND_OFF && self.mean_inflow < -SINKING)
    }

    /// `stiffness` is that of its column of oil, or `None` if that is stiff.
    pub fn law(
        &self,
        travel: &Quantity,
        stiffness: Option<f64>,
        interval: &Interval,
    ) -> ChamberLaw {
        let h = interval.length;
        let Some(stiffness) = stiffness else {
            let void = -self.compression;
            let room = void + (travel.rate - self.port.filling()) * interval.before();
            let closing = if void > 0.0 { room.max(0.0) / h } else { 0.0 };
            return ChamberLaw {
                bias: travel.drift + closing,
                gain: 1.0,
                softness: 0.0,
            };
        };
        let end = travel.end - travel.value - self.compression;
        if interval.scheme == Scheme::Euler {
            return ChamberLaw {
                bias: end / h,
                gain: 1.0,
                softness: 1.0 / (stiffness * h),
            };
        }
        // A void counts as no force at the start, or closing it would give energy.
        let stretch = Quantity {
            value: -self.compression.max(0.0),
            end,
            ..*travel
        };
        let law = SpringLaw {
            stiffness,
            damping: 0.0,
        };
        let tension = law.elastic(&stretch, self.acceleration, h);
        ChamberLaw {
            bias: tension.offset / tension.slope,
            gain: stiffness * h / (2.0 * tension.slope),
            softness: 1.0 / tension.slope,
        }
    }

    /// The compression after the piston has moved by `growth` within `h`, and the inflow meanwhile.
    pub fn compressed(&self, growth: f64, stiffness: f64, h: f64) -> (f64, f64) {
        let trapped = stiffness * (self.compression - growth);
        let force = self.port.balance(trapped, stiffness * h);
        (force / stiffness, (force - trapped) / (stiffness * h))
    }

    /// Keeps the state at the end of an interval, and returns the inflow.
    pub fn advance(
        &mut self,
        travel: &Quantity,
        solved_rate: f64,
        stiffness: Option<f64>,
        interval: &Interval,
    ) -> f64 {
        let (h, speed) = (interval.length, solved_rate + travel.drift);
        let growth = travel.at_end(solved_rate, interval) - travel.value;
        self.acceleration = (speed - travel.rate) / h;
        let inflow;
        (self.compression, inflow) = match stiffness {
            Some(stiffness) => self.compressed(growth, stiffness, h),
            None if self.force > 0.0 && self.compression >= 0.0 => (0.0, speed),
            None => {
                let trapped = self.compression - growth;
                let compression = (trapped + self.port.filling() * h).min(0.0);
                (compression, (compression - trapped) / h)
            }
        };
        interval.add_to_mean(&mut self.mean_force, self.force * h);
        interval.add_to_mean(&mut self.mean_inflow, inflow * h);
        inflow
    }
}
