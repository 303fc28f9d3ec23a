//! The separating axis of two convex solids: the direction of the largest gap, or of the least overlap.
//!
//! The gap along any direction is exact, and never more than the true one. So candidates can be
//! tried freely: the best is right as soon as the true direction is among them.

use nalgebra::{Vector2, Vector3};
use parry3d_f64::math::{Pose, Vector};
use parry3d_f64::query::details::contact_support_map_support_map;
use parry3d_f64::shape::SupportMap;

use super::manifold::{NEGLIGIBLE, SHALLOW, Scale};
use super::solid::{Solid, nearest_points};
use crate::shape::{
    Convex, Frustum, Polyhedron, ellipsoid_normal, from_glam, highest, nearest_on_segment, to_glam,
};

/// A candidate must be better by this share of the size, so that round-off never changes the choice.
pub(super) const MIN_IMPROVEMENT: f64 = 1e-11;
/// A face within this cosine, 2.6°, of the last normal most likely gave it.
const SAME_FACE: f64 = 0.999;
/// Bisections that place a point on a capsule's axis to a billionth of its length.
const BISECTIONS: usize = 30;
/// The most runs of GJK that refine one direction. Three or four are usual.
const MAX_REFINEMENTS: usize = 12;

#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    /// From the first solid toward the second.
    pub normal: Vector3<f64>,
    pub gap: f64,
    /// Whether it is the normal of a flat face.
    pub flat: bool,
}

impl Axis {
    /// Whether the solids are too far apart for a contact, or are parts of larger shapes whose motion
    /// cannot close their gap.
    pub fn keeps_apart(&self, [a, b]: [Solid; 2], scale: &Scale) -> bool {
        let Self { normal, gap, .. } = *self;
        let spare = gap - scale.least_envelope - scale.held_up(&normal);
        let is_part = !(a.is_whole() && b.is_whole());
        gap > scale.envelope
            || (is_part
                && spare > 0.0
                && spare > a.turning_along(&normal) + b.turning_along(&-normal))
    }
}

/// An edge that may touch the other solid, with the normals of its two faces.
#[derive(Clone, Copy, Debug)]
pub(super) struct NearEdge {
    start: Vector3<f64>,
    along: Vector3<f64>,
    normals: [Vector3<f64>; 2],
}

/// The gap between two solids along a unit direction.
#[inline]
pub(super) fn gap_along([a, b]: [Solid; 2], normal: &Vector3<f64>) -> f64 {
    -b.reach(&-normal) - a.reach(normal)
}

pub(super) struct Search<'a> {
    solids: [Solid<'a>; 2],
    scale: Scale,
    pub best: Axis,
}

impl<'a> Search<'a> {
    pub fn new(solids: [Solid<'a>; 2], scale: Scale) -> Self {
        Self {
            solids,
            scale,
            best: Axis {
                normal: Vector3::z(),
                gap: f64::MIN,
                flat: false,
            },
        }
    }

    /// Whether the solids are too far apart for a contact.
    pub fn apart(&self) -> bool {
        self.best.gap > self.scale.envelope
    }

    #[inline]
    fn beats_best(&self, gap: f64) -> bool {
        gap > self.best.gap + MIN_IMPROVEMENT * self.scale.size
    }

    /// Tries a direction that points out of the solid numbered `side`.
    fn try_direction(&mut self, side: usize, direction: Vector3<f64>) {
        let normal = if side == 0 { direction } else { -direction }.normalize();
        let gap = gap_along(self.solids, &normal);
        if self.beats_best(gap) {
            self.best = Axis {
                normal,
                gap,
                flat: false,
            };
        }
    }

    /// The axis of the features that gave two polyhedra their last normal: a face of either, or an edge of each.
    pub fn like_last(&self) -> Option<Axis> {
        let ([a, b], hint) = (self.solids, self.scale.hint?);
        if !(a.is_whole() && b.is_whole()) {
            return None;
        }
        let face = |solid: Solid, outward: Vector3<f64>| {
            let polyhedron = solid.polyhedron()?;
            let face = polyhedron.support_face(&solid.at.local_direction(&outward));
            Some(solid.at.rotation * polyhedron.normal(face))
        };
        let faces = [face(a, hint)?, -face(b, -hint)?];
        let mut normal = *highest(&faces, |normal| normal.dot(&hint))?;
        let flat = normal.dot(&hint) > SAME_FACE;
        if !flat {
            let [first, second] = [a.ridge(&hint), b.ridge(&-hint)].map(|[from, to]| to - from);
            let across = first.cross(&second);
            normal = (across * across.dot(&hint)).try_normalize(0.0)?;
        }
        let gap = gap_along(self.solids, &normal);
        (gap <= self.scale.envelope).then_some(Axis { normal, gap, flat })
    }

    /// Tries the normals of all flat faces.
    pub fn faces(&mut self) {
        for side in 0..2 {
            let (own, other) = (self.solids[side], self.solids[1 - side]);
            if self.apart() {
                return;
            }
            let (rotation, origin) = own.at.sees(other.at);
            let back = rotation.transpose();
            match other.polyhedron() {
                Some(Polyhedron::Triangle([a, b, c], _)) => {
                    let [a, b, c] = [rotation * a, rotation * b, rotation * c];
                    self.faces_of(side, |normal, _| {
                        normal.dot(&origin) + normal.dot(&a).min(normal.dot(&b)).min(normal.dot(&c))
                    });
                }
                Some(hull @ Polyhedron::Hull(_)) => {
                    // Most faces are ruled out by the corner that was lowest for an earlier one.
                    let toward = rotation * other.middle() + origin - own.middle();
                    let mut corner =
                        rotation * hull.vertex(hull.support(&-(back * toward))) + origin;
                    self.faces_of(side, |normal, to_beat| {
                        if normal.dot(&corner) > to_beat {
                            corner =
                                rotation * hull.vertex(hull.support(&-(back * normal))) + origin;
                        }
                        normal.dot(&corner)
                    });
                }
                _ => self.faces_of(side, |normal, _| {
                    normal.dot(&origin) - other.convex.reach(&-(back * normal))
                }),
            }
        }
    }

    /// `lowest` gives the other solid's least height along a direction, in this one's frame. If that
    /// is under the height that it is given, so may any result be.
    #[inline(always)]
    fn faces_of(&mut self, side: usize, mut lowest: impl FnMut(&Vector3<f64>, f64) -> f64) {
        let own = self.solids[side];
        for face in 0..own.convex.face_count() {
            let (normal, level) = own.convex.face_plane(face);
            let gap = lowest(&normal, level + self.best.gap) - level;
            if self.beats_best(gap) {
                let normal = own.at.rotation * if side == 0 { normal } else { -normal };
                self.best = Axis {
                    normal,
                    gap,
                    flat: true,
                };
                if self.apart() {
                    return;
                }
            }
        }
    }

    /// Tries the directions that edges, rims and round sides give. Returns whether the true one is
    /// sure to be among those tried so far.
    pub fn ridges(&mut self, near: &mut Vec<NearEdge>) -> bool {
        use Convex::{Capsule, Frustum, Polyhedron};
        match self.solids.map(|solid| solid.convex) {
            [Polyhedron(first), Polyhedron(second)] => self.edge_pairs([first, second], near),
            [Frustum(frustum), Polyhedron(other)] => {
                self.frustum_and_edges(0, frustum, other, near)
            }
            [Polyhedron(other), Frustum(frustum)] => {
                self.frustum_and_edges(1, frustum, other, near)
            }
            [Capsule { .. }, _] => return self.capsule(0),
            [_, Capsule { .. }] => return self.capsule(1),
            [Frustum(first), Frustum(second)] => {
                if [first, second]
                    .iter()
                    .all(|frustum| frustum.radii[0] == frustum.radii[1])
                {
                    self.side_to_side([first, second]);
                }
                return false;
            }
            _ => return false,
        }
        true
    }

    /// Two edges can meet only if their arcs on the sphere of normals cross. It works in the second
    /// solid's frame, on the edges that reach the other solid along the best direction so far.
    fn edge_pairs(&mut self, [first, second]: [&Polyhedron; 2], near: &mut Vec<NearEdge>) {
        let ([a, b], Axis { normal, gap, .. }) = (self.solids, self.best);
        let slab = self.scale.envelope.max(-gap) - gap + self.scale.graze;
        near.clear();
        add_near_edges(second, &b.at.local_direction(&-normal), slab, near);
        let count = near.len();
        add_near_edges(first, &a.at.local_direction(&normal), slab, near);
        let (others, own) = near.split_at(count);
        let (rotation, origin) = b.at.sees(a.at);
        for edge in own {
            let (along, [left, right]) = (
                rotation * edge.along,
                [rotation * edge.normals[0], rotation * edge.normals[1]],
            );
            for other in others {
                let sign = along.dot(&other.normals[0]);
                if sign * along.dot(&other.normals[1]) < 0.0
                    && (sign * other.along.dot(&left) > 0.0)
                        & (sign * other.along.dot(&right) < 0.0)
                {
                    let across = along.cross(&other.along) * sign;
                    let offset = other.start - origin - rotation * edge.start;
                    if self.beats_best(across.dot(&offset) / across.norm()) {
                        self.try_direction(0, b.at.rotation * across);
                    }
                }
            }
        }
    }

    fn frustum_and_edges(
        &mut self,
        side: usize,
        frustum: &Frustum,
        polyhedron: &Polyhedron,
        edges: &mut Vec<NearEdge>,
    ) {
        let (own, other) = (self.solids[side], self.solids[1 - side]);
        let [low, high] = frustum.heights;
        let middle = Vector3::z() * f64::midpoint(low, high);
        if own.whole.radius < other.whole.radius {
            self.try_direction(1 - side, other.nearest(&own.at.point(&middle)).normal);
        }
        // On a large frustum this is nearly the true direction.
        self.try_direction(side, own.nearest(&other.center()).normal);
        let Axis { normal, gap, .. } = self.best;
        let inward = other
            .at
            .local_direction(&if side == 0 { -normal } else { normal });
        let (rotation, origin) = own.at.sees(other.at);
        // The solids are no farther apart than the foremost corner is, and no deeper than the best gap.
        let corner = rotation * polyhedron.vertex(polyhedron.support(&inward)) + origin;
        let nearest = frustum.nearest(&corner);
        if self.beats_best(nearest.distance) {
            self.try_direction(side, own.at.rotation * nearest.normal);
        }
        if !self.beats_best(nearest.distance) {
            return;
        }
        let farthest = nearest.distance.min(self.scale.envelope);
        let near = farthest.max(-gap) + self.scale.graze;
        let range = (frustum.radii[0].max(frustum.radii[1])).hypot((high - low) / 2.0) + near;
        let slope = frustum.slope();
        edges.clear();
        add_near_edges(polyhedron, &inward, near - gap, edges);
        for edge in edges.iter() {
            let (start, along) = (rotation * edge.start + origin, rotation * edge.along);
            let ends = [start, start + along];
            if self.apart() {
                return;
            } else if (nearest_on_segment(&middle, ends) - middle).norm_squared() > range * range {
                continue;
            }
            let (center, length) = (start + along / 2.0, along.norm());
            let along = along / length;
            let is_near = |&rim: &usize| {
                let offset = Vector2::new(
                    center.xy().norm() - frustum.radii[rim],
                    center.z - frustum.heights[rim],
                );
                offset.norm() <= length / 2.0 + near
            };
            let rims = (0..2).filter(is_near);
            let rims = rims.map(|rim| rim_to_line(frustum, rim, &start, &along));
            let corners = ends.map(|end| frustum.nearest(&end).normal);
            let sides = side_normals_across(&slope, &along).into_iter();
            for normal in sides.chain(rims).chain(corners) {
                // The gap to the whole polyhedron is no larger than that to this edge.
                let lowest = normal.dot(&ends[0]).min(normal.dot(&ends[1]));
                if self.beats_best(lowest - frustum.reach(&normal)) {
                    self.try_direction(side, own.at.rotation * normal);
                }
            }
        }
    }

    /// The distance to a convex solid is convex along the spine, so bisection finds its minimum.
    /// Returns whether the spine is outside the solid, as only then is that the way out.
    fn capsule(&mut self, side: usize) -> bool {
        let other = self.solids[1 - side];
        let Some(mut ends) = self.solids[side].spine() else {
            return false;
        };
        let along = ends[1] - ends[0];
        let mut nearest = ends.map(|end| other.nearest(&end));
        for _ in 0..BISECTIONS {
            if nearest[0].normal.dot(&along) >= 0.0 || nearest[1].normal.dot(&along) <= 0.0 {
                break;
            }
            let middle = ends[0].lerp(&ends[1], 0.5);
            let found = other.nearest(&middle);
            let end = usize::from(found.normal.dot(&along) > 0.0);
            (ends[end], nearest[end]) = (middle, found);
        }
        let square =
            nearest[0].normal - along * (nearest[0].normal.dot(&along) / along.norm_squared());
        for normal in [square, nearest[0].normal, nearest[1].normal] {
            self.try_direction(1 - side, normal);
        }
        nearest
            .iter()
            .all(|nearest| nearest.distance > self.scale.graze)
    }

    fn side_to_side(&mut self, frusta: [&Frustum; 2]) {
        let [Some(a), Some(b)] = self.solids.map(|solid| solid.spine()) else {
            return;
        };
        let [on_a, on_b] = nearest_points(a, b);
        for (side, toward) in [on_b - on_a, on_a - on_b].iter().enumerate() {
            let at = self.solids[side].at;
            self.try_direction(
                side,
                at.rotation * frusta[side].side_normal(&at.local_direction(toward)),
            );
        }
    }

    /// Searches all directions with GJK and EPA, and then tries the faces nearest to the best.
    pub fn general(&mut self) {
        let between = self.solids[1].center() - self.solids[0].center();
        let between = between.try_normalize(0.0).unwrap_or_else(Vector3::z);
        self.try_direction(0, between);
        self.refine();
        // Refinement may end at a local maximum. EPA finds the global one, unless the solids just touch.
        for shift in [0.0, SHALLOW, -SHALLOW] {
            let before = self.best.gap;
            if before < -(NEGLIGIBLE + shift.abs()) * self.scale.size {
                self.try_gjk_epa(between * (shift * self.scale.size));
            }
            if self.best.gap > before {
                self.refine();
            }
        }
        let normal = self.best.normal;
        for (solid, sign) in self.solids.into_iter().zip([1.0, -1.0]) {
            let Some(polyhedron) = solid.polyhedron() else {
                continue;
            };
            let face = polyhedron.support_face(&solid.at.local_direction(&(normal * sign)));
            let normal = solid.at.rotation * polyhedron.normal(face) * sign;
            let gap = gap_along(self.solids, &normal);
            if gap >= self.best.gap - MIN_IMPROVEMENT * self.scale.size {
                self.best = Axis {
                    normal,
                    gap,
                    flat: true,
                };
            }
        }
    }

    /// GJK is accurate for solids that are apart, but not for those that touch. So they are moved
    /// just apart along the best direction, which gives a better one, until it stops improving.
    fn refine(&mut self) {
        for _ in 0..MAX_REFINEMENTS {
            let Axis { normal, gap, .. } = self.best;
            self.try_gjk_epa(normal * (self.scale.graze - gap).max(0.0));
            if gap > self.scale.graze
                || self.apart()
                || self.best.gap - gap < 1e-3 * self.scale.graze
            {
                return;
            }
        }
    }

    /// Tries the direction that GJK or EPA finds with the second solid moved by `shift`.
    fn try_gjk_epa(&mut self, shift: Vector3<f64>) {
        let unit = self.scale.size;
        let [a, b] = self.solids.map(|solid| Scaled { solid, unit });
        let pose = Pose::from_translation(to_glam(shift / unit));
        if let Some(found) = contact_support_map_support_map(&pose, &a, &b, f64::MAX) {
            self.try_direction(0, from_glam(found.normal1));
        }
    }
}

/// Adds the edges with an end that is within `slab` of a polyhedron's farthest point along a direction.
fn add_near_edges(
    polyhedron: &Polyhedron,
    direction: &Vector3<f64>,
    slab: f64,
    near: &mut Vec<NearEdge>,
) {
    let level = polyhedron.reach(direction) - slab;
    for edge in polyhedron.edges() {
        let [start, end] = polyhedron.ends(edge);
        if (start.dot(direction) >= level) | (end.dot(direction) >= level) {
            near.push(NearEdge {
                start,
                along: end - start,
                normals: [
                    polyhedron.normal(edge.faces[0]),
                    polyhedron.normal(edge.faces[1]),
                ],
            });
        }
    }
}

/// The two normals of a frustum's side, of this slope, that are square to a line. They are NaN if there are none.
fn side_normals_across(slope: &Vector2<f64>, along: &Vector3<f64>) -> [Vector3<f64>; 2] {
    let level = along.xy().normalize();
    let cosine = -slope.y * along.z / (slope.x * along.xy().norm());
    let sideways = Vector2::new(-level.y, level.x) * (1.0 - cosine * cosine).sqrt();
    [sideways, -sideways].map(|sideways| ((level * cosine + sideways) * slope.x).push(slope.y))
}

/// Seen along the line, a rim is an ellipse and the line a point.
fn rim_to_line(
    frustum: &Frustum,
    rim: usize,
    through: &Vector3<f64>,
    along: &Vector3<f64>,
) -> Vector3<f64> {
    let level = Frustum::radial(along);
    let major = Vector3::new(-level.y, level.x, 0.0);
    let minor = along.cross(&major);
    let offset = through - Vector3::z() * frustum.heights[rim];
    let seen = Vector2::new(major.dot(&offset), minor.dot(&offset));
    let radius = frustum.radii[rim];
    let normal = if radius > 0.0 {
        ellipsoid_normal(&Vector2::new(radius, radius * along.z.abs()), &seen)
    } else {
        seen.normalize()
    };
    major * normal.x + minor * normal.y
}

/// A solid in units of the pair's size, as parry's tolerances are absolute.
struct Scaled<'a> {
    solid: Solid<'a>,
    unit: f64,
}

impl SupportMap for Scaled<'_> {
    fn local_support_point(&self, direction: Vector) -> Vector {
        let direction = from_glam(direction)
            .try_normalize(0.0)
            .unwrap_or_else(Vector3::x);
        to_glam(self.solid.support(&direction) / self.unit)
    }
}
