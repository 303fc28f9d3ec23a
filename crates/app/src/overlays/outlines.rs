//! The outlines of the shapes that collide, hidden edges too.

use egui::{Color32, Painter, Rect, Stroke};
use nalgebra::{Point3, Vector3};
use trunnion_scene::BodyId;
use trunnion_sim::shape::Tessellation;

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
            let eye = pose.inverse() * canvas.lens.eye();
            for ends in outline(&piece.surface, eye.coords) {
                canvas.line(
                    ends.map(|end| pose * Point3::from(end)),
                    Stroke::new(1.0, color),
                );
            }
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

/// The sharp edges, and the lines along which a round surface turns away from the eye.
fn outline(surface: &Tessellation, eye: Vector3<f64>) -> impl Iterator<Item = [Vector3<f64>; 2]> {
    let position = |vertex: u32| surface.positions[vertex as usize];
    let vertices = surface.positions.iter().zip(&surface.normals);
    let facing: Vec<_> = vertices
        .map(|(position, normal)| normal.dot(&(eye - position)))
        .collect();
    let rims = surface.triangles.iter().filter_map(move |&[a, b, c]| {
        let mut crossings = [(a, b), (b, c), (c, a)]
            .into_iter()
            .filter_map(|(from, to)| {
                let (here, there) = (facing[from as usize], facing[to as usize]);
                ((here > 0.0) != (there > 0.0))
                    .then(|| position(from).lerp(&position(to), here / (here - there)))
            });
        Some([crossings.next()?, crossings.next()?])
    });
    surface
        .edges
        .iter()
        .map(move |edge| edge.map(position))
        .chain(rims)
}

fn sample(painter: &Painter, rect: Rect, color: Color32) {
    painter.hline(rect.x_range(), rect.center().y, Stroke::new(1.5, color));
}
