//! The steps in which lengths and angles change under the pointer.

use trunnion_scene::{Dimension, DisplayUnits};

use crate::editor::Snaps;

/// The step of a turn that does not snap.
const FINE_ANGLE: f64 = 0.5_f64.to_radians();
/// A step that follows the zoom is at least this long on the screen, in points.
const LEAST_STEP: f64 = 5.0;

#[derive(Clone, Copy)]
pub struct Steps {
    pub length: f64,
    pub angle: f64,
    /// A round length of the size that a new part should have at this zoom.
    pub handy: f64,
    /// Whether features attract the pointer.
    pub snapping: bool,
}

impl Steps {
    /// Even without snapping a length is round, though under a `point_size`. Ctrl is `reversed`.
    pub fn new(snaps: Snaps, reversed: bool, point_size: f64, units: DisplayUnits) -> Self {
        let unit = units.unit(Dimension::LENGTH).size;
        let decade = |length: f64| unit * 10_f64.powf((length / unit).log10().floor());
        let least = LEAST_STEP * point_size;
        let round = decade(least)
            * if 5.0 * decade(least) < least {
                10.0
            } else {
                5.0
            };
        let snapping = snaps.on != reversed;
        let (length, angle) = match snapping {
            true => (snaps.length.unwrap_or(round), snaps.angle),
            false => (decade(point_size), FINE_ANGLE),
        };
        Self {
            length,
            angle,
            handy: 10.0 * round,
            snapping,
        }
    }

    pub fn length(&self, length: f64) -> f64 {
        (length / self.length).round() * self.length
    }

    pub fn angle(&self, angle: f64) -> f64 {
        (angle / self.angle).round() * self.angle
    }
}
