//! Drawing over the picture, in the world's coordinates.

use std::f64::consts::TAU;

use egui::{Align2, Color32, FontId, Painter, Pos2, Shape, Stroke, Vec2};
use nalgebra::{Point3, Vector3};
use trunnion_scene::{Body, BodyId, Dimension, DisplayUnits};
use trunnion_sim::Snapshot;

use super::{camera::Lens, snap::Steps};
use crate::figures::Ray;
use crate::modelling::values::DUST;
use crate::widgets::units::quantity;
use crate::{Editor, theme};

/// What tools and overlays read, and draw on, for one frame.
pub struct Canvas<'a> {
    pub editor: &'a Editor,
    pub snapshot: &'a Snapshot,
    pub units: DisplayUnits,
    pub lens: Lens,
    pub steps: Steps,
    pub painter: Painter,
}

impl<'a> Canvas<'a> {
    /// The record of a body of the snapshot.
    pub fn body(&self, body: usize) -> &'a Body {
        &self.snapshot.model.bodies[BodyId::new(body)]
    }

    /// An SI value in the user's units.
    pub fn quantity(&self, value: f64, dimension: Dimension) -> String {
        quantity(self.units, value, dimension)
    }

    pub fn line(&self, ends: [Point3<f64>; 2], stroke: Stroke) {
        if let Some(ends) = self.lens.project_line(ends) {
            self.painter.line_segment(ends, stroke);
        }
    }

    /// Draws nothing unless every point is in front of the camera.
    pub fn path(&self, points: impl IntoIterator<Item = Point3<f64>>, stroke: Stroke) {
        if let Some(points) = self.project_all(points) {
            self.painter.line(points, stroke);
        }
    }

    pub fn project_all(&self, points: impl IntoIterator<Item = Point3<f64>>) -> Option<Vec<Pos2>> {
        let points = points.into_iter();
        points.map(|point| self.lens.project(point)).collect()
    }

    pub fn dot(&self, at: Point3<f64>, radius: f32, color: Color32) {
        if let Some(center) = self.lens.project(at) {
            let outline = Stroke::new(1.0, theme::CHROME);
            self.painter.circle(center, radius, color, outline);
        }
    }

    /// An arrow whose `vector` is measured in points of the screen, as if it were seen side on.
    pub fn arrow(&self, from: Point3<f64>, vector: Vector3<f64>, heads: u8, stroke: Stroke) {
        let to = from + vector * self.lens.point_size(from);
        if let Some(ends) = self.lens.project_line([from, to]) {
            arrow(&self.painter, ends, heads, stroke);
        }
    }

    /// Says where in the world the pointer has snapped to.
    pub fn coordinates(&self, at: Pos2, point: Vector3<f64>) {
        let tidy = |length: f64| if length.abs() < DUST { 0.0 } else { length };
        let [x, y, z] = [0, 1, 2].map(|i| self.quantity(tidy(point[i]), Dimension::LENGTH));
        self.label(at, format!("X {x}   Y {y}   Z {z}"));
    }

    /// A short text on a plate, above and to the right of a place.
    pub fn label(&self, at: Pos2, text: String) {
        let font = FontId::proportional(12.0);
        let text = self.painter.layout_no_wrap(text, font, theme::TEXT);
        let rect = Align2::LEFT_BOTTOM.anchor_size(at + Vec2::new(14.0, -12.0), text.size());
        // Near the right edge it stops short, to stay whole.
        let excess = rect.right() + 8.0 - self.painter.clip_rect().right();
        let rect = rect.translate(Vec2::new(-excess.max(0.0), 0.0));
        let plate = rect.expand2(Vec2::new(6.0, 3.0));
        self.painter
            .rect_filled(plate, theme::ROUNDING, theme::CHROME);
        self.painter.galley(rect.min, text, theme::TEXT);
    }
}

/// An arrow on the screen. A force has one head, and a torque two.
pub fn arrow(painter: &Painter, [from, to]: [Pos2; 2], heads: u8, stroke: Stroke) {
    let length = from.distance(to);
    if length < 2.0 {
        return;
    }
    let head = (4.0 + 2.5 * stroke.width).min(length / (f32::from(heads) + 0.5));
    let along = (to - from) / length * head;
    let across = 0.4 * along.rot90();
    painter.line_segment([from, to - 0.8 * along], stroke);
    for tip in (0..heads).map(|i| to - 0.8 * f32::from(i) * along) {
        let corners = vec![tip, tip - along - across, tip - along + across];
        painter.add(Shape::convex_polygon(corners, stroke.color, Stroke::NONE));
    }
}

/// Two unit vectors at right angles to `axis` and to each other, in right-handed order.
pub fn across(axis: Vector3<f64>) -> [Vector3<f64>; 2] {
    let first = axis.cross(&Vector3::ith(axis.iamin(), 1.0)).normalize();
    [first, axis.normalize().cross(&first)]
}

/// Points all the way round a circle, with the first again at the end.
pub fn circle(
    center: Point3<f64>,
    axis: Vector3<f64>,
    radius: f64,
) -> impl Iterator<Item = Point3<f64>> {
    const SIDES: u8 = 64;
    let [u, v] = across(axis);
    (0..=SIDES).map(move |i| {
        let (sin, cos) = (TAU * f64::from(i) / f64::from(SIDES)).sin_cos();
        center + (u * cos + v * sin) * radius
    })
}

/// Where the line through two points comes nearest to a ray: 0 at the first, and 1 at the second.
pub fn share_along(ray: Ray, [a, b]: [Point3<f64>; 2]) -> f64 {
    let across = (b - a).cross(&ray.direction);
    let moment = (ray.origin - a).cross(&ray.direction);
    moment.dot(&across) / across.norm_squared().max(f64::MIN_POSITIVE)
}
