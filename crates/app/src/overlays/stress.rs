//! The legend of the flexible bodies' colours, and of their magnification.

use bevy::prelude::{App, Res};
use egui::Color32;
use egui_phosphor::regular as icons;
use trunnion_scene::format_number;

use crate::context::{AddOverlay, LegendRow, OverlayPainter, Toggle};
use crate::playback::LatestBending;
use crate::view::{STRESS, STRESS_COLORS};

pub fn plugin(app: &mut App) {
    let (icon, label) = (icons::GRADIENT, STRESS);
    app.add_overlay(Some(Toggle { icon, label }), stress);
    app.add_overlay(None, magnification);
}

fn stress(painter: &OverlayPainter, bending: Res<LatestBending>) -> Vec<LegendRow> {
    let beams = bending.now.beams.iter();
    let Some((body, worst)) = beams.max_by(|a, b| a.1.max_stress.total_cmp(&b.1.max_stress)) else {
        return vec![LegendRow::Note("No body is flexible".to_owned())];
    };
    if painter.playback.shows_mode() {
        return vec![LegendRow::Note(
            "A mode has no size, and so no stress".to_owned(),
        )];
    }
    let megapascals =
        |stress: f64| format!("{} MPa", format_number((stress / 1e3).round() / 1e3, 3));
    let colors = STRESS_COLORS.map(|[red, green, blue]| Color32::from_rgb(red, green, blue));
    let name = &painter.body(body.index()).name;
    vec![
        LegendRow::Ramp(colors, "von Mises"),
        LegendRow::Note(format!(
            "From 0 to {}, the most so far",
            megapascals(bending.peak_stress)
        )),
        LegendRow::Note(format!("Now {} in {name}", megapascals(worst.max_stress))),
    ]
}

fn magnification(painter: &OverlayPainter, bending: Res<LatestBending>) -> Vec<LegendRow> {
    let factor = painter.playback.magnification;
    let is_shown = factor != 1.0 && !bending.now.beams.is_empty() && !painter.playback.shows_mode();
    let note = || LegendRow::Note(format!("Bending is drawn {factor:.0} × as large"));
    Vec::from_iter(is_shown.then(note))
}
