//! Removes ghost collisions from the speculative contacts of solids that are still apart.
//!
//! A contact stands for a whole plane between the solids. The plane at their nearest points can stop
//! a body that would have passed by, as at the join of two flush belts. Any plane that parts them
//! is as safe, so such contacts are taken instead from where the solids will be.

use nalgebra::Vector3;

use super::axis::{Axis, Search, gap_along};
use super::finder::ManifoldFinder;
use super::manifold::SHALLOW;
use super::solid::{Placement, Solid};
use crate::shape::{Bounds, Convex, Kind};

/// Travel of more than this share of the size in a step can carry a solid around a corner.
pub(super) const FAST: f64 = 0.05;
/// The most steps of conservative advancement.
const MAX_ADVANCES: usize = 8;

/// Whether two spheres would be stopped by the plane between them, though their paths miss.
pub(in crate::collision) fn spheres_miss(
    between: &Vector3<f64>,
    travel: &Vector3<f64>,
    reach: f64,
) -> bool {
    let (squared, closing) = (between.norm_squared(), -between.dot(travel));
    closing > squared - reach * squared.sqrt()
        && (squared - reach * reach) * travel.norm_squared() > closing * closing
}

impl ManifoldFinder {
    /// Corrects the points from `first` on.
    pub(super) fn look_ahead(&mut self, solids: [Solid; 2], axis: &Axis, first: usize) {
        let travel = solids[1].at.travel - solids[0].at.travel;
        let (graze, found) = (self.scale.graze, self.points.len() > first);
        // Polyhedra that touch are already covered by the rule for grazing.
        let angular = || solids.iter().all(|solid| solid.polyhedron().is_some());
        let lying = found && axis.gap <= graze && (axis.flat || angular());
        if lying || axis.gap < -graze || axis.gap + axis.normal.dot(&travel) >= 0.0 {
            return;
        }
        if let Some(shift) = self.passing(solids, axis, &travel) {
            self.points.truncate(first);
            self.shifted(solids, &shift);
        } else if self.misses(solids, *axis, &travel) {
            self.points.truncate(first);
        } else if !found {
            self.advance(solids, *axis, &travel);
        }
    }

    /// The gap within which solids keep their true contact. Round ones that nearly touch may roll on
    /// each other, and then need their true arms.
    fn rolling_gap(&self, solids: [Solid; 2]) -> f64 {
        if solids.iter().all(|solid| solid.polyhedron().is_none()) {
            SHALLOW * self.scale.size
        } else {
            self.scale.graze
        }
    }

    /// A fast part that is nearest at a seam may yet be the first to hit, somewhere else.
    pub(super) fn look_past_seam(&mut self, solids: [Solid; 2], axis: &Axis, first: usize) {
        let travel = solids[1].at.travel - solids[0].at.travel;
        if travel.norm() < FAST * self.scale.size || axis.gap <= self.scale.graze {
            return;
        }
        if axis.gap + axis.normal.dot(&travel) >= 0.0 {
            self.retain(first, |point| point.gap + point.normal.dot(&travel) >= 0.0);
        } else if self.misses(solids, *axis, &travel) {
            self.points.truncate(first);
        } else {
            self.advance(solids, *axis, &travel);
        }
    }

    /// Whether fast solids pass each other, though the plane between them would stop them. They are
    /// moved up to each such plane in turn (conservative advancement).
    fn misses(&mut self, solids: [Solid; 2], mut axis: Axis, travel: &Vector3<f64>) -> bool {
        let (first, scale) = (self.points.len(), self.scale);
        let closing = -axis.normal.dot(travel);
        let slide = (travel + axis.normal * closing) * (axis.gap / closing);
        if axis.gap <= self.rolling_gap(solids) || slide.norm() < FAST * scale.size {
            return false;
        }
        // Turning, or being held up against gravity, may close this much more.
        let doubt = scale.graze + scale.sag + solids[0].at.spin.norm() + solids[1].at.spin.norm();
        let mut share = 0.0;
        for _ in 0..MAX_ADVANCES {
            let closing = -axis.normal.dot(travel);
            if axis.gap - closing.max(0.0) * (1.0 - share) > doubt {
                return true;
            }
            if share >= 1.0 || (share > 0.0 && axis.gap <= 2.0 * doubt) {
                return false;
            }
            share += ((axis.gap - doubt).max(axis.gap / 2.0) / closing).min(1.0 - share);
            let next = self.shifted(solids, &(travel * share));
            self.points.truncate(first);
            let Some(next) = next else {
                return true;
            };
            axis = next;
        }
        false
    }

    /// If the solids pass along some plane between them, their travel along it.
    fn passing(
        &self,
        solids: [Solid; 2],
        axis: &Axis,
        travel: &Vector3<f64>,
    ) -> Option<Vector3<f64>> {
        let ([a, b], scale) = (solids, self.scale);
        // No gap is larger than the way from a point of one solid to a point of the other.
        let nearest = [a.support(&axis.normal), b.support(&-axis.normal)];
        let witnesses = [
            nearest[1] - nearest[0],
            b.support(&axis.normal) - nearest[0],
            nearest[1] - a.support(&-axis.normal),
        ];
        let passes = |normal: Vector3<f64>| {
            let rise = normal.dot(travel);
            let along = travel - normal * rise;
            if axis.gap.max(0.0) + axis.normal.dot(&along) >= -1e-6 * scale.graze {
                return None;
            }
            if witnesses.iter().any(|it| normal.dot(it) < -scale.graze) {
                return None;
            }
            let gap = gap_along(solids, &normal) + scale.graze;
            let turning = || a.at.spin.cross(&normal).norm() + b.at.spin.cross(&normal).norm();
            (gap >= 0.0 && gap + rise + scale.held_up(&normal) >= turning()).then_some(along)
        };
        let mut along_face = a
            .face_normals()
            .chain(b.face_normals().map(|normal| -normal))
            .find_map(passes);
        // The face that a body passes along may belong to a neighbouring part.
        for (solid, sign) in [(a, 1.0), (b, -1.0)] {
            if along_face.is_none() && !matches!(solid.whole.kind, Kind::Convex(_)) {
                let corner = solid
                    .convex
                    .support(&solid.at.local_direction(&(axis.normal * sign)));
                let spot = Bounds::from_points([corner]).widened(scale.graze);
                solid.whole.visit_parts(
                    |bounds| bounds.meets(&spot),
                    |part| {
                        let mut normals = part
                            .convex
                            .face_normals()
                            .map(|normal| solid.at.rotation * normal * sign);
                        along_face = along_face.or_else(|| normals.find_map(passes));
                    },
                );
            }
        }
        let near = self.rolling_gap(solids);
        if along_face.is_some() || axis.gap <= near || travel.norm() < FAST * scale.size {
            return along_face;
        }
        let lines = a
            .edges()
            .chain(b.edges())
            .chain(a.spine())
            .chain(b.spine())
            .map(|[start, end]| end - start);
        let across = lines
            .chain([axis.normal.cross(travel)])
            .map(|line| line.cross(travel));
        across
            .filter_map(|normal| normal.try_normalize(0.0))
            .flat_map(|normal| [normal, -normal])
            .find_map(passes)
    }

    /// Moves the solids up to each plane between them in turn, until they have points or miss.
    fn advance(&mut self, solids: [Solid; 2], mut axis: Axis, travel: &Vector3<f64>) {
        let (first, mut share) = (self.points.len(), 0.0);
        for _ in 0..MAX_ADVANCES {
            let closing = -axis.normal.dot(travel);
            if self.points.len() > first
                || axis.gap <= 0.0
                || closing * (1.0 - share) <= axis.gap + self.scale.sag
            {
                return;
            }
            share += axis.gap / closing;
            let Some(next) = self.shifted(solids, &(travel * share)) else {
                return;
            };
            axis = next;
        }
    }

    /// Adds the points that the solids have once the second has moved by `shift`, with the gaps
    /// that they have now.
    fn shifted(&mut self, [a, b]: [Solid; 2], shift: &Vector3<f64>) -> Option<Axis> {
        let (first, graze) = (self.points.len(), self.scale.graze);
        let ahead = Placement {
            origin: b.at.origin + shift,
            ..*b.at
        };
        let solids = [a, Solid { at: &ahead, ..b }];
        let mut axis = self.convex_pair(solids)?;
        if axis.flat && self.points.len() == first {
            // Beside a face, its plane is not the one that parts the solids most.
            let mut search = Search::new(solids, self.scale);
            search.best = axis;
            if !search.ridges(&mut self.edges) {
                search.general();
            }
            axis = search.best;
        }
        self.correct_seam(solids, &axis, first);
        // The point keeps its place on the solid whose spin a wrong arm would disturb most.
        let sensitivity = |solid: Solid| {
            (
                matches!(solid.convex, Convex::Sphere(_)),
                solid.polyhedron().is_none(),
                -solid.whole.radius,
            )
        };
        let on_second = sensitivity(b) > sensitivity(a);
        self.retain(first, |contact| {
            contact.move_back(shift, on_second);
            contact.gap >= -graze
        });
        Some(axis)
    }
}
