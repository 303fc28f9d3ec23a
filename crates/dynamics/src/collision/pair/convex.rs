//! The contact points of two convex solids.

use nalgebra::Vector3;

use super::axis::{Axis, Search};
use super::clearance::CONTAINER;
use super::finder::ManifoldFinder;
use super::manifold::{ManifoldPoint, NEGLIGIBLE, SHALLOW};
use super::patch::Form;
use super::solid::{Placement, Segment, Solid, nearest_points};
use crate::shape::{Convex, Frustum, Nearest, Polyhedron, nearest_on_segment};

/// A face at a smaller cosine to the normal is seen too nearly edge-on to be clipped.
const EDGE_ON: f64 = 0.1;
/// Where edges meet, faces with at least this cosine to the normal may come to lie flat.
const NEARLY_FLAT: f64 = 0.9;
/// Ridges (edges, or straight lines of a round side) that part sideways by less than this share of their length run together.
pub(super) const TOGETHER: f64 = 1e-2;
/// Ridges that miss each other by this share of the size meet, as far as round-off can tell.
const ROUND_OFF: f64 = 1e-9;
/// With more pairs of edges than this, GJK is quicker than trying each.
const MAX_EDGE_PAIRS: usize = 40_000;

impl ManifoldFinder {
    /// Adds the points, and returns the axis unless the solids are too far apart.
    pub(super) fn convex_pair(&mut self, solids: [Solid; 2]) -> Option<Axis> {
        let is_large =
            |round: Solid, other: Solid| round.whole.radius > CONTAINER * other.whole.radius;
        let [a, b] = solids;
        match [a.convex, b.convex] {
            [Convex::Frustum(frustum), Convex::Polyhedron(polyhedron)] if is_large(a, b) => {
                self.on_large_frustum(solids, frustum, polyhedron)
            }
            [Convex::Polyhedron(polyhedron), Convex::Frustum(frustum)] if is_large(b, a) => {
                let axis = self.flipped(|it| it.on_large_frustum([b, a], frustum, polyhedron))?;
                Some(Axis {
                    normal: -axis.normal,
                    ..axis
                })
            }
            _ => self.nearest_features(solids),
        }
    }

    fn on_large_frustum(
        &mut self,
        solids: [Solid; 2],
        frustum: &Frustum,
        polyhedron: &Polyhedron,
    ) -> Option<Axis> {
        if let Some((axis, points)) = self.side.find(solids, frustum, polyhedron, &self.scale) {
            if axis.keeps_apart(solids, &self.scale) {
                return None;
            }
            self.points.extend(points);
            return Some(axis);
        }
        let axis = self.nearest_features(solids)?;
        self.corners_over(solids, polyhedron, &axis.normal, axis.gap);
        Some(axis)
    }

    /// A small polyhedron bears on a round side along one line, but may tip on to any corner near it.
    fn corners_over(
        &mut self,
        [round, small]: [Solid; 2],
        polyhedron: &Polyhedron,
        normal: &Vector3<f64>,
        least_gap: f64,
    ) {
        if round.at.local_direction(normal).z.abs() >= 1.0 - 1e-12 {
            return;
        }
        let highest = round.reach(normal) + self.scale.envelope - normal.dot(&small.at.origin);
        let up = small.at.local_direction(normal);
        for corner in polyhedron
            .vertices()
            .filter(|corner| corner.dot(&up) <= highest)
        {
            let corner = small.at.point(&corner);
            let Nearest {
                normal,
                distance: gap,
            } = round.nearest(&corner);
            if gap > least_gap + self.scale.graze && gap <= self.scale.envelope {
                self.points.push(ManifoldPoint {
                    point: corner - normal * gap,
                    normal,
                    gap,
                });
            }
        }
    }

    fn nearest_features(&mut self, solids: [Solid; 2]) -> Option<Axis> {
        if solids
            .iter()
            .any(|it| matches!(it.convex, Convex::Sphere(_)))
        {
            return Some(self.sphere_pair(solids)).filter(|axis| axis.gap <= self.scale.envelope);
        }
        let mut search = Search::new(solids, self.scale);
        let edges = |solid: Solid| {
            solid
                .polyhedron()
                .map_or(1, |polyhedron| polyhedron.edges().len())
        };
        let mut settled = false;
        // The cheap directions come first, and most often the points along one prove it right.
        if edges(solids[0]) * edges(solids[1]) <= MAX_EDGE_PAIRS {
            if let Some(axis) = search.like_last()
                && self.proves(solids, &axis)
            {
                return Some(axis);
            }
            search.faces();
            if search.best.keeps_apart(solids, &self.scale) {
                return None;
            }
            if self.proves(solids, &search.best) {
                return Some(search.best);
            }
            settled = search.ridges(&mut self.edges);
            if !settled && !search.apart() && !search.best.flat && self.proves(solids, &search.best)
            {
                return Some(search.best);
            }
        }
        let frusta = match solids.map(|solid| solid.convex) {
            [Convex::Frustum(first), Convex::Frustum(second)] => Some([first, second]),
            _ => None,
        };
        // Two frusta have an exact search, but only EPA finds the way out of a deep overlap.
        let is_general = frusta.is_none() || self.scale.may_be_deep;
        if is_general && !settled && !search.apart() {
            search.general();
        }
        if search.best.keeps_apart(solids, &self.scale) {
            return None;
        }
        if let Some(frusta) = frusta {
            let first = self.points.len();
            let axis = self.frusta(frusta, solids);
            let (known, exact) = (search.best.gap, axis.map_or(0.0, |axis| axis.gap));
            let is_deep = known < -SHALLOW * self.scale.size || known < exact - self.scale.graze;
            if !(is_general && known < 0.0 && is_deep) {
                return axis;
            }
            self.points.truncate(first);
        }
        self.points_along(solids, &search.best, TOGETHER * self.scale.size);
        Some(search.best)
    }

    /// The axis of two solids of which one is a sphere. Adds its point, if that is within the envelope.
    #[inline]
    pub(super) fn sphere_pair(&mut self, solids: [Solid; 2]) -> Axis {
        let is_second = matches!(solids[1].convex, Convex::Sphere(_));
        let [solid, sphere] = [!is_second, is_second].map(|side| solids[usize::from(side)]);
        let (center, radius) = (sphere.at.origin, sphere.convex.reach(&Vector3::z()));
        let nearest = solid.nearest(&center);
        let point = ManifoldPoint {
            point: center - nearest.normal * nearest.distance,
            normal: nearest.normal,
            gap: nearest.distance - radius,
        };
        let point = if is_second { point } else { point.flipped() };
        if point.gap <= self.scale.envelope {
            self.points.push(point);
        }
        // Only a box is tested for a flat contact: it is cheap, and bulk spheres lie against boxes.
        let on_box = matches!(solid.polyhedron(), Some(Polyhedron::Box(_)));
        Axis {
            normal: point.normal,
            gap: point.gap,
            flat: on_box && solid.at.local_direction(&point.normal).amax() > 1.0 - 1e-15,
        }
    }

    /// Adds the points along the axis, if one of them shows that no other axis has a larger gap.
    fn proves(&mut self, solids: [Solid; 2], axis: &Axis) -> bool {
        if axis.gap < -NEGLIGIBLE * self.scale.size {
            return false;
        }
        let first = self.points.len();
        let grazing = !self.points_along(solids, axis, ROUND_OFF * self.scale.size);
        // Between faces that lie on each other, any other axis is nearly the same.
        let are_level = self
            .patches
            .iter()
            .all(|patch| patch.is_square_to(&axis.normal));
        let slack = self.scale.graze * if are_level { 1.0 } else { 1e-2 };
        let proven = self.points[first..]
            .iter()
            .any(|point| point.gap <= axis.gap + slack);
        if !proven {
            self.points.truncate(first);
        }
        proven || grazing
    }

    /// Adds the points along an axis, from ridges that miss each other by `miss` at most. Returns
    /// false if there are none because the solids only graze.
    pub(super) fn points_along(&mut self, solids: [Solid; 2], axis: &Axis, miss: f64) -> bool {
        let (normal, [a, b]) = (axis.normal, solids);
        let lean = self.lean(a.at, b.at, &normal);
        let facing = if axis.flat { EDGE_ON } else { NEARLY_FLAT };
        self.patches[0].select(a, &normal, facing, &lean);
        self.patches[1].select(b, &-normal, facing, &-lean);
        if axis.flat && self.grazes(solids, &normal) {
            return false;
        }
        for (side, outward) in [normal, -normal].iter().enumerate() {
            let gap =
                |point: &Vector3<f64>| -solids[1 - side].reach(&-outward) - outward.dot(point);
            self.patches[side].drop_rolling(solids[side].at, outward, &self.scale, gap);
        }
        self.overlap_patches(axis);
        if !axis.flat {
            self.meet_ridges([a.ridge(&normal), b.ridge(&-normal)], axis, miss);
        }
        true
    }

    pub(super) fn convex_on_plane(
        &mut self,
        solid: Solid,
        plane: &Placement,
        normal: &Vector3<f64>,
    ) {
        let lean = self.lean(solid.at, plane, normal);
        let patch = &mut self.patches[0];
        if let Some(polyhedron) = solid.polyhedron() {
            patch.points.clear();
            patch
                .points
                .extend(polyhedron.vertices().map(|vertex| solid.at.point(&vertex)));
        } else {
            patch.select(solid, &-normal, EDGE_ON, &lean);
            let gap = |point: &Vector3<f64>| normal.dot(&(point - plane.origin));
            patch.drop_rolling(solid.at, &-normal, &self.scale, gap);
        }
        for point in &patch.points {
            let gap = normal.dot(&(point - plane.origin));
            if gap <= self.scale.envelope {
                self.points.push(ManifoldPoint {
                    point: point - normal * gap,
                    normal: *normal,
                    gap,
                });
            }
        }
    }

    /// How `own` slides or is pushed across `other`, or zero if that is only noise.
    fn lean(&self, own: &Placement, other: &Placement, normal: &Vector3<f64>) -> Vector3<f64> {
        let travel = own.travel - other.travel;
        let sideways = travel - normal * normal.dot(&travel);
        let noise = self.scale.noise();
        if sideways.norm_squared() > noise * noise {
            sideways
        } else {
            Vector3::zeros()
        }
    }

    /// Whether one solid hardly reaches over the border of the face that gives the normal.
    fn grazes(&self, solids: [Solid; 2], normal: &Vector3<f64>) -> bool {
        let facing = [
            self.patches[0].normal.dot(normal),
            -self.patches[1].normal.dot(normal),
        ];
        let side = usize::from(self.patches[0].form == Form::Line || facing[0] < 1.0 - 1e-12);
        let (face, other) = (&self.patches[side], solids[1 - side]);
        let outside = |(corner, plane): (Vector3<f64>, Vector3<f64>)| {
            other.reach(&-plane) + plane.dot(&corner) < self.scale.graze
        };
        face.form == Form::Polygon && face.side_planes(&face.normal).any(outside)
    }

    /// Adds the corners of the area that the two patches share, seen along the axis.
    fn overlap_patches(&mut self, axis: &Axis) {
        let (normal, scale, points) = (axis.normal, self.scale, &mut self.points);
        let mut add = |point, gap: f64| {
            if gap <= scale.envelope {
                points.push(ManifoldPoint {
                    point,
                    normal,
                    gap: gap.max(axis.gap),
                });
            }
        };
        let [a, b] = &mut self.patches;
        if a.form == Form::Polygon && b.form == Form::Polygon {
            a.clip_polygon(&mut b.points, &mut self.spare, &normal, scale.graze);
            for point in &b.points {
                let gap = a.distance(point, &-normal);
                add(point - normal * gap, gap);
            }
            return;
        }
        a.mark_overlap(b.form, scale.graze);
        b.mark_overlap(a.form, scale.graze);
        if a.form != Form::Line {
            for point in b
                .border_segments()
                .filter_map(|stroke| a.clip(stroke, &normal, scale.graze))
                .flatten()
            {
                let gap = a.distance(&point, &-normal);
                add(point - normal * gap, gap);
            }
        }
        if b.form != Form::Line {
            for point in a
                .border_segments()
                .filter_map(|stroke| b.clip(stroke, &-normal, scale.graze))
                .flatten()
            {
                add(point, b.distance(&point, &normal));
            }
        }
    }

    /// Adds the ends of the stretch along which two ridges run together, or else their crossing.
    fn meet_ridges(&mut self, [a, b]: [Segment; 2], axis: &Axis, miss: f64) {
        let (normal, scale) = (axis.normal, self.scale);
        let b = b.map(|end| end - normal * axis.gap);
        let sideways = |offset: Vector3<f64>| (offset - normal * normal.dot(&offset)).norm();
        let [on_a, on_b] = nearest_points(a, b);
        if (on_b - on_a).norm() > miss {
            return;
        }
        let stretch = b.map(|end| {
            let on_a = nearest_on_segment(&end, a);
            (on_a, nearest_on_segment(&on_a, b) - on_a)
        });
        let parting = TOGETHER * scale.size.min((stretch[1].0 - stretch[0].0).norm());
        if stretch
            .iter()
            .all(|&(_, offset)| sideways(offset) <= parting)
        {
            let points = stretch.map(|(point, offset)| ManifoldPoint {
                point,
                normal,
                gap: axis.gap + normal.dot(&offset),
            });
            self.points.extend(
                points
                    .iter()
                    .filter(|contact| contact.gap <= scale.envelope),
            );
            if points
                .iter()
                .any(|contact| contact.gap <= axis.gap + scale.graze)
            {
                return;
            }
        }
        self.points.push(ManifoldPoint {
            point: on_a,
            normal,
            gap: axis.gap,
        });
    }
}
