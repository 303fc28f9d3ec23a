//! The viewport: an egui widget that shows the rendered scene, and owns the pointer over it.

pub mod camera;
pub mod canvas;
mod compass;
mod hud;
mod navigation;
#[cfg(test)]
mod tests;
mod toolbar;

use egui::{Color32, Rect, Sense, TextureId, Ui, pos2};
use trunnion_scene::DisplayUnits;

use crate::overlays::Overlays;
use crate::tools::Tools;
use crate::{Command, Editor};
use camera::Camera;
use canvas::Canvas;
use navigation::Navigation;

/// What the picture fades into.
pub const BACKDROP: Color32 = Color32::from_rgb(58, 64, 76);

#[derive(Default, bevy::prelude::Resource)]
pub struct Viewport {
    pub camera: Camera,
    pub tools: Tools,
    /// The scene as the renderer has drawn it from `camera`.
    pub picture: Option<TextureId>,
    navigation: Navigation,
    overlays: Overlays,
}

impl Viewport {
    /// Fills the rest of `ui`.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        editor: &Editor,
        units: DisplayUnits,
        out: &mut Vec<Command>,
    ) {
        let (rect, response) =
            ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        let rect = egui::emath::GuiRounding::round_to_pixels(rect, ui.pixels_per_point());
        self.camera.rect = rect;
        let painter = ui.painter_at(rect);
        match self.picture {
            Some(picture) => {
                let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
                painter.image(picture, rect, whole, Color32::WHITE)
            }
            None => painter.rect_filled(rect, 0.0, BACKDROP),
        };
        let Some(snapshot) = &editor.run.snapshot else {
            return hud::status(ui, rect, editor, out);
        };

        self.tools
            .grab(&response, editor, snapshot, &self.camera, out);

        // A camera that followed a dragged body would carry it away from under the pointer.
        if !self.tools.is_dragging() {
            self.navigation.track(&mut self.camera, editor, snapshot);
            navigation::steer(&mut self.camera, &response, editor, snapshot);
        }

        let canvas = Canvas {
            editor,
            snapshot,
            units,
            lens: self.camera.lens(),
            painter,
        };
        let legends = self.overlays.draw(&canvas);
        self.tools.work(&response, &canvas, out);
        compass::draw(&canvas, &self.camera);
        toolbar::show(ui, rect, editor, snapshot, out);
        hud::legends(ui, rect, &legends);
        hud::keys(ui, rect, editor, snapshot);
        hud::status(ui, rect, editor, out);
    }
}
