//! A fast path for a small polyhedron on the round side of a large frustum, as a nut on a bowl's floor.
//!
//! The height over that side is convex, and straight along its lines. So a polyhedron is lowest at a
//! corner, or where an edge is level, and no separating axis need be searched for.

use nalgebra::{Vector2, Vector3};

use super::axis::Axis;
use super::manifold::{ManifoldPoint, SHALLOW, Scale};
use super::solid::Solid;
use crate::shape::{Frustum, Polyhedron, highest};

/// An edge that leaves its ends by a smaller angle runs along a line of the side.
const ROUND_OFF: f64 = 1e-9;

/// A frustum's side, run on past its rims.
struct Side {
    /// In the (radius, z) plane: the lower rim, the outward normal, and the way to the upper rim.
    rim: Vector2<f64>,
    normal: Vector2<f64>,
    along: Vector2<f64>,
}

/// A point in the frustum's frame, with the side's normal below it and its height along that.
#[derive(Clone, Copy, Debug)]
struct Elevation {
    point: Vector3<f64>,
    normal: Vector3<f64>,
    height: f64,
    is_between_rims: bool,
}

impl Side {
    fn new(frustum: &Frustum) -> Self {
        let [low, high] = [0, 1].map(|end| Vector2::new(frustum.radii[end], frustum.heights[end]));
        Self {
            rim: low,
            normal: frustum.slope(),
            along: high - low,
        }
    }

    #[inline(always)]
    fn elevation(&self, point: Vector3<f64>) -> Elevation {
        let radius = point.xy().norm();
        let offset = Vector2::new(radius, point.z) - self.rim;
        Elevation {
            point,
            normal: (point.xy() * (self.normal.x / radius)).push(self.normal.y),
            height: offset.dot(&self.normal),
            is_between_rims: (0.0..self.along.norm_squared()).contains(&offset.dot(&self.along)),
        }
    }

    /// The lowest point of an edge, unless that is one of its ends.
    #[inline(always)]
    fn lowest_between(&self, start: &Elevation, end: &Elevation) -> Option<Elevation> {
        let edge = end.point - start.point;
        let dip = (-start.normal.dot(&edge)).min(end.normal.dot(&edge));
        if dip <= ROUND_OFF * edge.abs().sum() {
            return None;
        }
        // Seen along the axis, the edge is level where it has this cosine to the radial direction.
        let length = edge.xy().norm();
        let cosine = -self.normal.y * edge.z / (self.normal.x * length);
        let (from, toward) = (start.point.xy(), edge.xy() / length);
        let reached = from.perp(&toward).abs() * cosine / (1.0 - cosine * cosine).sqrt();
        let share = (reached - from.dot(&toward)) / length;
        (0.0..=1.0)
            .contains(&share)
            .then(|| self.elevation(start.point + edge * share))
    }
}

/// Finds such contacts, and keeps its working memory.
#[derive(Debug, Default)]
pub(super) struct SideSearch(Vec<Elevation>);

impl SideSearch {
    /// Returns the axis and the points within the envelope, unless the polyhedron is near a rim or deep inside.
    pub fn find(
        &mut self,
        [round, small]: [Solid; 2],
        frustum: &Frustum,
        polyhedron: &Polyhedron,
        scale: &Scale,
    ) -> Option<(Axis, impl Iterator<Item = ManifoldPoint>)> {
        let (side, (rotation, origin)) = (Side::new(frustum), round.at.sees(small.at));
        let center = side.elevation(rotation * small.whole.center + origin);
        // Over the axis, the tip of a cone could meet a face.
        if !center.is_between_rims || center.point.xy().norm() <= small.whole.radius {
            return None;
        }
        let all = &mut self.0;
        all.clear();
        let corners = polyhedron.vertices();
        all.extend(corners.map(|corner| side.elevation(rotation * corner + origin)));
        for edge in polyhedron.edges() {
            let [start, end] = edge.vertices;
            all.extend(side.lowest_between(&all[start], &all[end]));
        }
        let lowest = highest(all.iter(), |it| -it.height)?;
        let near = all.iter().filter(|it| it.height <= scale.envelope);
        if lowest.height < -SHALLOW * scale.size || near.clone().any(|it| !it.is_between_rims) {
            return None;
        }
        let axis = Axis {
            normal: round.at.rotation * lowest.normal,
            gap: lowest.height,
            flat: false,
        };
        let points = near.map(move |it| ManifoldPoint {
            point: round.at.point(&(it.point - it.normal * it.height)),
            normal: round.at.rotation * it.normal,
            gap: it.height,
        });
        Some((axis, points))
    }
}
