//! The centre of mass of each moving body, and of the selection as a whole.

use egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2};
use nalgebra::{Point3, Vector3};
use trunnion_scene::Dimension;

use super::{largest, legend::Row};
use crate::theme;
use crate::viewport::canvas::Canvas;

/// The radius of the heaviest body's mark, in points. A mark's area goes with the mass.
const RADIUS: f32 = 7.5;

pub fn draw(canvas: &Canvas) -> Vec<Row> {
    let bodies = canvas
        .snapshot
        .model
        .bodies
        .iter()
        .zip(&canvas.snapshot.bodies);
    let moving = bodies.filter(|(body, _)| !body.fixed);
    let (marked, note) = largest(moving.clone(), |(_, state)| state.mass);
    let heaviest = marked
        .iter()
        .map(|(_, state)| state.mass)
        .fold(0.0, f64::max);
    for (_, state) in marked {
        if let Some(center) = canvas.lens.project(state.center_of_mass) {
            let radius = RADIUS * (state.mass / heaviest).sqrt() as f32;
            mark(&canvas.painter, center, radius.max(3.5), Color32::WHITE);
        }
    }
    let show = |mass| canvas.quantity(mass, Dimension::MASS);
    let mut rows = vec![Row::Mark(
        |painter, rect| mark(painter, rect.center(), RADIUS, Color32::WHITE),
        show(heaviest),
    )];

    let selected = moving.filter(|(body, _)| canvas.editor.selection.covers(&body.name));
    let (mass, moment) = selected.fold((0.0, Vector3::zeros()), |(mass, moment), (_, state)| {
        (
            mass + state.mass,
            moment + state.center_of_mass.coords * state.mass,
        )
    });
    if mass > 0.0 {
        if let Some(center) = canvas.lens.project(Point3::from(moment / mass)) {
            mark(&canvas.painter, center, RADIUS, theme::ACCENT);
        }
        rows.push(Row::Mark(
            |painter, rect| mark(painter, rect.center(), RADIUS, theme::ACCENT),
            format!("selection, {}", show(mass)),
        ));
    }
    rows.into_iter().chain(note).collect()
}

/// The quartered disc of engineering drawings.
fn mark(painter: &Painter, center: Pos2, radius: f32, color: Color32) {
    painter.circle(center, radius, theme::CHROME, Stroke::new(1.0, color));
    for start in [0.0_f32, 180.0] {
        let rim = [0.0, 30.0, 60.0, 90.0]
            .map(|angle| center + radius * Vec2::angled((start + angle).to_radians()));
        let quarter = [center].into_iter().chain(rim).collect();
        painter.add(Shape::convex_polygon(quarter, color, Stroke::NONE));
    }
}
