//! The direction along which two convex solids are farthest apart, or overlap least.
//!
//! The gap along any direction is exact, and never more than the true one. So candidates can be
//! tried freely: the best is right as soon as the true direction is among them.

use nalgebra::{Vector2, Vector3};
use parry3d_f64::math::{Pose, Vector};
use parry3d_f64::query::details::contact_support_map_support_map;
use parry3d_f64::shape::SupportMap;

use super::Scale;
use super::solid::{Solid, nearest_points};
use crate::shape::{
    Convex, Frustum, Polyhedron, ellipsoid_normal, from_glam, nearest_on_segment, to_glam,
};

/// A candidate must be better by this share of the size, so that round-off never changes the choice.
const CLEARLY: f64 = 1e-11;

#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    /// From the first solid toward the second.
    pub normal: Vector3<f64>,
    pub gap: f64,
    /// Whether it is the normal of a flat face.
    pub flat: bool,
}

/// The room between two solids along a unit direction.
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
        gap > self.best.gap + CLEARLY * self.scale.size
    }

    /// Tries a direction that points out of the solid numbered `side`.
    fn offer(&mut self, side: usize, direction: Vector3<f64>) {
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

    /// Tries the normals of all flat faces.
    pub fn faces(&mut self) {
        for (side, sign) in [(0, 1.0), (1, -1.0)] {
            let (own, other) = (self.solids[side], self.solids[1 - side]);
            let other_from_own = other.at.rotation.tr_mul(&own.at.rotation);
            let other_origin = own.at.local_point(&other.at.origin);
            let mut offer = |normal: Vector3<f64>, level: f64| {
                let gap = normal.dot(&other_origin)
                    - level
                    - other.convex.reach(&-(other_from_own * normal));
                if self.beats_best(gap) {
                    self.best = Axis {
                        normal: own.at.rotation * normal * sign,
                        gap,
                        flat: true,
                    };
                }
                self.apart()
            };
            let apart = match own.polyhedron() {
                Some(Polyhedron::Box(half)) if is_box(other) => {
                    (0..3).any(|i| offer(Vector3::ith(i, other_origin[i].signum()), half[i]))
                }
                Some(polyhedron) => (0..polyhedron.face_count()).any(|face| {
                    let normal = polyhedron.normal(face);
                    offer(
                        normal,
                        normal.dot(&polyhedron.vertex(polyhedron.face(face)[0])),
                    )
                }),
                None => own
                    .convex
                    .face_normals()
                    .any(|normal| offer(normal, own.convex.reach(&normal))),
            };
            if apart {
                return;
            }
        }
    }

    /// Tries the directions that edges, rims and round sides give. Returns whether the true one is
    /// sure to be among those tried so far.
    pub fn ridges(&mut self) -> bool {
        let Some(flat) = self
            .solids
            .iter()
            .position(|solid| solid.polyhedron().is_some())
        else {
            return self.round_sides();
        };
        let side = 1 - flat;
        match (self.solids[side].convex, self.solids[flat].convex) {
            (Convex::Polyhedron(second), Convex::Polyhedron(first)) => {
                self.edge_pairs(first, second)
            }
            (Convex::Frustum(frustum), _) => self.frustum_and_edges(side, frustum),
            (Convex::Capsule { .. }, _) => self.capsule_and_edges(side),
            _ => return false,
        }
        true
    }

    /// Two edges can meet only if their arcs on the sphere of normals cross.
    fn edge_pairs(&mut self, first: &Polyhedron, second: &Polyhedron) {
        let [a, b] = self.solids;
        let b_from_a = b.at.rotation.tr_mul(&a.at.rotation);
        for edge in first.edges() {
            let [start, end] = first.ends(edge);
            let along = b_from_a * (end - start);
            let [left, right] = edge.faces.map(|face| b_from_a * first.normal(face));
            for other in second.edges() {
                let sign = along.dot(&second.normal(other.faces[0]));
                if sign * along.dot(&second.normal(other.faces[1])) >= 0.0 {
                    continue;
                }
                let [start, end] = second.ends(other);
                let other_along = (end - start) * sign;
                if other_along.dot(&left) > 0.0 && other_along.dot(&right) < 0.0 {
                    self.offer(0, b.at.rotation * along.cross(&other_along));
                }
            }
        }
    }

    fn frustum_and_edges(&mut self, side: usize, frustum: &Frustum) {
        let (own, other) = (self.solids[side], self.solids[1 - side]);
        let [low, high] = frustum.heights;
        let middle = own.at.point(&(Vector3::z() * f64::midpoint(low, high)));
        self.offer(1 - side, other.nearest(&middle).normal);
        let range = frustum.radii[0]
            .max(frustum.radii[1])
            .hypot((high - low) / 2.0)
            + self.scale.envelope;
        for edge in other.edges() {
            if self.apart() || (nearest_on_segment(&middle, edge) - middle).norm() > range {
                continue;
            }
            let ends = edge.map(|end| own.at.local_point(&end));
            let along = (ends[1] - ends[0]).normalize();
            let rims = [0, 1].map(|rim| rim_to_line(frustum, rim, &ends[0], &along));
            let corners = ends.map(|end| frustum.nearest(&end).normal);
            for normal in side_normals_across(frustum, &along)
                .into_iter()
                .chain(rims)
                .chain(corners)
            {
                self.offer(side, own.at.rotation * normal);
            }
        }
    }

    fn capsule_and_edges(&mut self, side: usize) {
        let other = self.solids[1 - side];
        let Some(spine) = self.solids[side].spine() else {
            return;
        };
        for end in spine {
            self.offer(1 - side, other.nearest(&end).normal);
        }
        for edge in other.edges() {
            let [on_spine, on_edge] = nearest_points(spine, edge);
            let across = (spine[1] - spine[0]).cross(&(edge[1] - edge[0]));
            for direction in [across, -across, on_edge - on_spine] {
                self.offer(side, direction);
            }
        }
    }

    /// For two solids with spines, side against side and round end against anything.
    fn round_sides(&mut self) -> bool {
        let [Some(a), Some(b)] = self.solids.map(|solid| solid.spine()) else {
            return false;
        };
        let [on_a, on_b] = nearest_points(a, b);
        let mut capsules = 0;
        for (side, spine, toward) in [(0, a, on_b - on_a), (1, b, on_a - on_b)] {
            let own = self.solids[side];
            if let Convex::Frustum(frustum) = own.convex {
                self.offer(
                    side,
                    own.at.rotation * frustum.side_normal(&own.at.local_direction(&toward)),
                );
            } else {
                capsules += 1;
                self.offer(side, toward);
                spine.iter().for_each(|end| {
                    self.offer(1 - side, self.solids[1 - side].nearest(end).normal)
                });
            }
        }
        capsules == 2 && on_a != on_b
    }

    /// Tries the direction that GJK or EPA finds, and the faces nearest to it.
    pub fn anywhere(&mut self) {
        let unit = self.scale.size;
        let [a, b] = self.solids.map(|solid| Scaled { solid, unit });
        let Some(found) = contact_support_map_support_map(&Pose::IDENTITY, &a, &b, f64::MAX) else {
            return self.offer(0, b.solid.at.origin - a.solid.at.origin);
        };
        let normal = from_glam(found.normal1);
        self.offer(0, normal);
        for (solid, sign) in self.solids.into_iter().zip([1.0, -1.0]) {
            let Some(polyhedron) = solid.polyhedron() else {
                continue;
            };
            let face = polyhedron.support_face(&solid.at.local_direction(&(normal * sign)));
            let normal = solid.at.rotation * polyhedron.normal(face) * sign;
            let gap = gap_along(self.solids, &normal);
            if gap >= self.best.gap - CLEARLY * unit {
                self.best = Axis {
                    normal,
                    gap,
                    flat: true,
                };
            }
        }
    }
}

fn is_box(solid: Solid) -> bool {
    matches!(solid.polyhedron(), Some(Polyhedron::Box(_)))
}

/// The two normals of a frustum's side that are square to a line. They are NaN if there are none.
fn side_normals_across(frustum: &Frustum, along: &Vector3<f64>) -> [Vector3<f64>; 2] {
    let (slope, level) = (frustum.slope(), along.xy().normalize());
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
        seen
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
