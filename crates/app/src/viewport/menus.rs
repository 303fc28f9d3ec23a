//! The toolbar's lists of settings: views, what is hidden, and snaps.

use std::f64::consts::FRAC_PI_2;

use egui::{Button, Ui};
use trunnion_scene::Dimension;
use trunnion_scene::schema::Bounds;

use super::camera::Camera;
use crate::editor::{Command, Showing, ViewCommand};
use crate::panels::Desk;
use crate::tools::boxes;

pub fn views(ui: &mut Ui, camera: &mut Camera) {
    for (label, axis, sign) in [
        ("Top", 2, 1.0),
        ("Front", 1, -1.0),
        ("Right", 0, 1.0),
        ("Back", 1, 1.0),
        ("Left", 0, -1.0),
        ("Bottom", 2, -1.0),
    ] {
        if ui.button(label).clicked() {
            camera.look_from(axis, sign);
        }
    }
    if ui.button("Isometric").clicked() {
        (camera.azimuth, camera.elevation) = (-FRAC_PI_2 / 2.0, 0.5_f64.sqrt().atan());
    }
    ui.separator();
    ui.checkbox(&mut camera.orthographic, "Orthographic");
}

pub fn showing(ui: &mut Ui, desk: &mut Desk) {
    let selected = desk.selected().next().is_some();
    for (label, keys, showing, possible) in [
        ("Hide", "H", Showing::Hide, selected),
        ("Isolate", "I", Showing::Isolate, selected),
        ("See through", "T", Showing::SeeThrough, selected),
        (
            "Show all",
            "Shift+H",
            Showing::All,
            !desk.editor.figures.shows_all(),
        ),
    ] {
        if ui
            .add_enabled(possible, Button::new(label).shortcut_text(keys))
            .clicked()
        {
            desk.send(Command::Show(showing));
        }
    }
}

/// `step` is the length that is snapped to now.
pub fn snaps(ui: &mut Ui, step: f64, desk: &mut Desk) {
    let mut snaps = desk.editor.view.snaps;
    ui.checkbox(&mut snaps.on, "Snap to the grid and to features");
    let mut follows = snaps.length.is_none();
    ui.checkbox(&mut follows, "The grid follows the zoom");
    let mut length = snaps.length.unwrap_or(step);
    ui.horizontal(|ui| {
        follows &= !boxes::size(ui, desk, "Grid", &mut length);
        boxes::amount(
            ui,
            desk,
            "Turn",
            &mut snaps.angle,
            Dimension::ANGLE,
            Bounds::Positive,
        );
    });
    ui.weak("Holding Ctrl switches snapping over.");
    snaps.length = (!follows).then_some(length);
    if snaps != desk.editor.view.snaps {
        desk.view(ViewCommand::Snaps(snaps));
    }
}
