//! The viewport: an egui widget that shows the rendered scene, and owns the pointer over it.

#[cfg(test)]
pub mod bench;
pub mod camera;
pub mod canvas;
mod compass;
mod hud;
mod menus;
mod navigation;
mod outline;
mod snap;
#[cfg(test)]
mod tests;
mod toolbar;

use egui::{Color32, Rect, Sense, TextureId, Ui, pos2};

use crate::overlays::Overlays;
use crate::panels::Desk;
use crate::tools::Tools;
use camera::Camera;
use canvas::Canvas;
use navigation::Navigation;
use snap::Steps;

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
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let (editor, units) = (desk.editor, desk.units);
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
            return hud::status(ui, rect, editor, &mut desk.commands);
        };

        let reversed = ui.input(|input| input.modifiers.command);
        let canvas = |camera: &Camera| {
            let lens = camera.lens();
            Canvas {
                steps: Steps::new(
                    editor.view.snaps,
                    reversed,
                    lens.point_size(camera.focus),
                    units,
                ),
                editor,
                snapshot,
                units,
                lens,
                painter: painter.clone(),
            }
        };
        self.tools.grab(
            &response,
            &canvas(&self.camera),
            &self.camera,
            &mut desk.commands,
        );

        // A camera that followed a dragged body would carry it away from under the pointer.
        if !self.tools.is_dragging() {
            self.navigation.track(&mut self.camera, editor, snapshot);
            navigation::steer(&mut self.camera, &response, editor, snapshot);
        }

        let canvas = canvas(&self.camera);
        let legends = self.overlays.draw(&canvas);
        if editor.answers.capture.is_some() {
            return hud::legends(ui, rect, &legends);
        }
        self.tools.work(&response, &canvas, desk);
        compass::show(ui, &canvas, &mut self.camera);
        let toolbar = toolbar::show(ui, &canvas, &mut self.camera, &mut self.tools, desk);
        self.tools.was_typing = ui.ctx().text_edit_focused();
        hud::legends(ui, rect.with_min_y(toolbar.bottom()), &legends);
        hud::welcome(ui, rect, editor);
        hud::keys(ui, rect, editor, snapshot);
        hud::status(ui, rect, editor, &mut desk.commands);
    }
}
