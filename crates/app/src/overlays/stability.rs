//! Each vehicle's wheel loads, its support polygon and its centre of pressure.

use egui::{Color32, Shape, Stroke, Vec2, vec2};
use trunnion_scene::Dimension;
use trunnion_sim::Stability;

use super::legend::Row;
use crate::theme;
use crate::viewport::canvas::Canvas;

/// Further vehicles are drawn without their numbers.
const MOST_LABELLED: usize = 4;
const LABEL_REACH: Vec2 = vec2(48.0, 28.0);
/// A label stands above and to the right of its place. This puts one of five digits on it.
const LABEL_CENTRED: Vec2 = vec2(-38.0, 19.0);

pub fn draw(canvas: &Canvas) -> Vec<Row> {
    let vehicles = &canvas.snapshot.stability;
    for (index, vehicle) in vehicles.iter().enumerate() {
        let color = color(vehicle);
        if let Some(corners) = canvas.project_all(vehicle.polygon.iter().copied()) {
            let polygon =
                Shape::convex_polygon(corners, color.gamma_multiply(0.25), Stroke::new(2.0, color));
            canvas.painter.add(polygon);
        }
        let points = vehicle.wheels.iter().map(|wheel| wheel.point);
        let spots = canvas.project_all(points).unwrap_or_default();
        let middle = egui::Rect::from_points(&spots).center();
        for (wheel, at) in vehicle.wheels.iter().zip(spots) {
            canvas.dot(wheel.point, 3.5, color);
            if index < MOST_LABELLED {
                // Outward, so that the numbers hide neither each other nor the polygon.
                let aside = (at - middle).normalized() * LABEL_REACH + LABEL_CENTRED;
                let load = canvas.quantity(wheel.load.round(), Dimension::FORCE);
                canvas.label(at + aside, load);
            }
        }
        canvas.dot(vehicle.center_of_pressure, 6.0, Color32::WHITE);
    }
    match vehicles
        .iter()
        .map(|vehicle| vehicle.margin)
        .reduce(f64::min)
    {
        None if canvas.snapshot.step == 0 => vec![Row::before_the_first_step()],
        None => vec![Row::Note("No vehicle stands on its wheels".to_owned())],
        Some(margin) => vec![
            Row::Mark(
                |painter, rect| _ = painter.circle_filled(rect.center(), 5.0, Color32::WHITE),
                "centre of pressure".to_owned(),
            ),
            Row::Note(format!(
                "Margin to tipping: {}",
                canvas.quantity((margin * 1e3).round() / 1e3, Dimension::LENGTH)
            )),
        ],
    }
}

/// By the margin, as a share of the polygon's size.
fn color(vehicle: &Stability) -> Color32 {
    let reach = vehicle
        .polygon
        .iter()
        .map(|corner| (corner - vehicle.center_of_pressure).norm());
    match vehicle.margin / reach.fold(f64::MIN_POSITIVE, f64::max) {
        ..0.02 => theme::DANGER,
        ..0.08 => theme::WARNING,
        _ => theme::GOOD,
    }
}
