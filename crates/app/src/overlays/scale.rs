//! How long an arrow is drawn.

use egui::Stroke;
use nalgebra::{Point3, Vector3};
use trunnion_scene::Dimension;

use super::legend::Row;
use crate::viewport::canvas::Canvas;

/// The length of the legend's arrow, in points.
pub const ARROW: f32 = 64.0;

/// Smaller forces and torques are rounding errors, and no reason to change the scale.
const NEGLIGIBLE: f64 = 1e-9;

/// The value that an arrow as long as the legend's stands for: 1, 2 or 5 times a power of ten.
pub struct Scale(f64);

impl Default for Scale {
    fn default() -> Self {
        Self(1.0)
    }
}

impl Scale {
    /// Changes only when the longest arrow gets far too long or short, so that arrows can be
    /// watched growing.
    pub fn fit(&mut self, values: impl Iterator<Item = f64>) {
        let largest = values.fold(0.0, f64::max);
        if largest > NEGLIGIBLE && !(0.3..2.5).contains(&(largest / self.0)) {
            let decade = 10_f64.powf(largest.log10().floor());
            let mut round = [5.0, 2.0].into_iter().map(|digit| digit * decade);
            self.0 = round.find(|value| *value <= largest).unwrap_or(decade);
        }
    }

    pub fn draw(
        &self,
        canvas: &Canvas,
        from: Point3<f64>,
        value: Vector3<f64>,
        heads: u8,
        stroke: Stroke,
    ) {
        canvas.arrow(from, value / self.0 * f64::from(ARROW), heads, stroke);
    }

    pub fn legend(&self, canvas: &Canvas, dimension: Dimension, heads: u8, stroke: Stroke) -> Row {
        let text = canvas.quantity(self.0, dimension);
        Row::Arrow {
            heads,
            stroke,
            text,
        }
    }
}
