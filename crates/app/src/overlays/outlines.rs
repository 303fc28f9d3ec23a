//! The outlines of the shapes that collide, hidden edges too.

use egui::{Color32, Painter, Rect, Stroke};
use trunnion_scene::BodyId;

use super::{largest, legend::Row};
use crate::viewport::canvas::Canvas;

const MOVING: Color32 = Color32::from_rgb(90, 255, 200);
const FIXED: Color32 = Color32::from_rgb(170, 180, 255);
const ASLEEP: Color32 = Color32::from_rgb(150, 150, 150);

pub fn draw(canvas: &Canvas) -> Vec<Row> {
    let figures = canvas.editor.figures.iter().enumerate();
    let (figures, note) = largest(figures, |(_, figure)| {
        figure.bounds.map_or(0.0, |bounds| bounds.radius())
    });
    for (body, figure) in figures {
        let state = &canvas.snapshot.bodies[body];
        let color = match (
            canvas.snapshot.model.bodies[BodyId::new(body)].fixed,
            state.asleep,
        ) {
            (true, _) => FIXED,
            (false, true) => ASLEEP,
            (false, false) => MOVING,
        };
        for piece in figure.pieces.iter().filter(|piece| piece.collides) {
            let pose = state.world_from_body * piece.body_from_shape;
            canvas.outline(&piece.surface, &pose, Stroke::new(1.0, color));
        }
    }
    let rows = [
        Row::Mark(
            |painter, rect| sample(painter, rect, MOVING),
            "moving".to_owned(),
        ),
        Row::Mark(
            |painter, rect| sample(painter, rect, ASLEEP),
            "asleep".to_owned(),
        ),
        Row::Mark(
            |painter, rect| sample(painter, rect, FIXED),
            "fixed".to_owned(),
        ),
    ];
    rows.into_iter().chain(note).collect()
}

fn sample(painter: &Painter, rect: Rect, color: Color32) {
    painter.hline(rect.x_range(), rect.center().y, Stroke::new(1.5, color));
}
