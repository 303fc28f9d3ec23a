//! A fast path for parts that are not convex: most often they touch only where they reach their hulls.
//!
//! The hull holds the solid. So if it overlaps nothing, and all its contact points are on the solid,
//! those points are all that the solid needs.

use nalgebra::Vector3;

use super::clearance::CONTAINER;
use super::finder::ManifoldFinder;
use super::manifold::{ManifoldPoint, SHALLOW};
use super::solid::Shape;
use crate::shape::Kind;

impl ManifoldFinder {
    /// Returns whether the hulls have settled the pair. If not, it has added nothing.
    pub(super) fn hulls(&mut self, shapes: [Shape; 2]) -> bool {
        let hulls = [0, 1].map(|side| {
            let [own, other] = [side, 1 - side].map(|side| shapes[side].geometry);
            (own.hull.as_deref()).filter(|_| own.radius < CONTAINER * other.radius)
        });
        let [a, b] = [0, 1].map(|side| Shape {
            geometry: hulls[side].unwrap_or(shapes[side].geometry),
            ..shapes[side]
        });
        // Only the search of convex parts is sure to measure a deep overlap.
        let has_parts = |shape: Shape| match &shape.geometry.kind {
            Kind::Revolution(solid) => !solid.is_hollow,
            kind => !matches!(kind, Kind::Union(_)),
        };
        if hulls.iter().all(Option::is_none) || !has_parts(a) || !has_parts(b) {
            return false;
        }
        // Parts that were last nearest within their hulls most likely still are.
        let overlaps_along = |normal: Vector3<f64>| {
            let lowest =
                b.at.point(&b.geometry.support(&b.at.local_direction(&-normal)));
            let highest =
                a.at.point(&a.geometry.support(&a.at.local_direction(&normal)));
            normal.dot(&(highest - lowest)) > SHALLOW * self.scale.size
        };
        let are_convex = [a, b]
            .iter()
            .all(|it| matches!(it.geometry.kind, Kind::Convex(_)));
        // Across a large shape, the least turn of the normal would seem an overlap.
        let [small, large] =
            [f64::min, f64::max].map(|of| of(a.geometry.radius, b.geometry.radius));
        if are_convex && large < CONTAINER * small && self.scale.hint.is_some_and(overlaps_along) {
            return false;
        }
        let first = self.points.len();
        self.least_gap = f64::INFINITY;
        self.shapes(a, b);
        let is_real = |point: &ManifoldPoint| {
            let mut sides = [point.point, point.on_second()].into_iter().enumerate();
            sides.all(|(side, place)| {
                let Shape { geometry, at } = shapes[side];
                hulls[side].is_none()
                    || geometry.is_within(&at.local_point(&place), self.scale.graze)
            })
        };
        let is_settled =
            self.least_gap > -SHALLOW * self.scale.size && self.points[first..].iter().all(is_real);
        if !is_settled {
            self.points.truncate(first);
        }
        is_settled
    }
}
