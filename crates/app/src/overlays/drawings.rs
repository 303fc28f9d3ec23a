//! Force elements, ropes and rods, which have no shapes, as the simulation describes their lines.

use bevy::prelude::{App, Res};
use egui::{Color32, Stroke};
use trunnion_ui::theme;

use super::scale::MAX_MARKS;
use crate::context::{AddOverlay, LegendRow, OverlayPainter};
use crate::playback::LatestBending;

pub fn plugin(app: &mut App) {
    app.add_overlay(None, draw);
}

fn draw(painter: &OverlayPainter, bending: Res<LatestBending>) -> Vec<LegendRow> {
    for drawing in painter.snapshot.drawings_on(&bending.now).take(MAX_MARKS) {
        if !drawing.solids.is_empty() && !painter.selection.contains(&drawing.name) {
            continue;
        }
        let [red, green, blue] = drawing.color;
        let stroke = match painter.selection.covers(&drawing.name) {
            true => Stroke::new(2.8, theme::ACCENT),
            false => Stroke::new(1.8, Color32::from_rgb(red, green, blue)),
        };
        painter.path(drawing.line, stroke);
        for point in drawing.points {
            painter.dot(point, 2.5, stroke.color);
        }
    }
    Vec::new()
}
