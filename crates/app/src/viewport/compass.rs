//! The world's axes and the grid's spacing, in a corner of the viewport.

use egui::{Align2, FontId, Stroke, vec2};
use nalgebra::Vector3;
use trunnion_scene::Dimension;

use super::camera::Camera;
use super::canvas::Canvas;
use crate::theme;

const RADIUS: f32 = 26.0;

pub fn draw(canvas: &Canvas, camera: &Camera) {
    let painter = &canvas.painter;
    let center = camera.rect.right_bottom() - vec2(50.0, 64.0);
    let camera_from_world = camera.world_from_camera().rotation.inverse();
    let mut axes = [0, 1, 2].map(|i| (i, camera_from_world * Vector3::ith(i, 1.0)));
    axes.sort_by(|a, b| f64::total_cmp(&a.1.z, &b.1.z));
    for (i, axis) in axes {
        let tip = center + RADIUS * vec2(axis.x as f32, -axis.y as f32);
        painter.line_segment([center, tip], Stroke::new(2.0, theme::AXES[i]));
        painter.circle_filled(tip, 7.5, theme::AXES[i]);
        let font = FontId::proportional(10.5);
        painter.text(
            tip,
            Align2::CENTER_CENTER,
            ["X", "Y", "Z"][i],
            font,
            theme::CHROME,
        );
    }
    let spacing = canvas.quantity(camera.grid_spacing(), Dimension::LENGTH);
    let (place, font) = (center + vec2(0.0, 47.0), FontId::proportional(11.0));
    painter.text(
        place,
        Align2::CENTER_CENTER,
        format!("Grid {spacing}"),
        font,
        theme::TEXT,
    );
}
