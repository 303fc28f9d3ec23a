//! Chooses the search that suits two kinds of shape.

use nalgebra::Vector3;

use super::finder::ManifoldFinder;
use super::manifold::{ManifoldPoint, Scale};
use super::parts::visit_near_parts;
use super::reduce::drop_duplicates;
use super::solid::{Placement, Shape, Solid};
use crate::shape::{Convex, Geometry, Kind, Part, Polyhedron};

impl ManifoldFinder {
    pub fn find(&mut self, a: Shape, b: Shape, scale: Scale) -> &[ManifoldPoint] {
        self.scale = scale;
        self.points.clear();
        self.clearance = None;
        match [&a.geometry.kind, &b.geometry.kind] {
            [Kind::Convex(first), Kind::Convex(second)] => {
                self.whole_solids([a.solid(Part::whole(first)), b.solid(Part::whole(second))]);
            }
            _ if self.hulls([a, b]) => {}
            _ => self.shapes(a, b),
        }
        let convex = |shape: Shape| matches!(shape.geometry.kind, Kind::Plane | Kind::Convex(_));
        if self.points.len() <= 4 && convex(a) && convex(b) {
            drop_duplicates(&mut self.points, &scale);
        } else {
            self.reducer.reduce(&mut self.points, &scale);
        }
        &self.points
    }

    fn whole_solids(&mut self, solids @ [a, b]: [Solid; 2]) {
        use Convex::{Polyhedron as Angular, Sphere};
        let axis = match [a.convex, b.convex] {
            [
                Angular(Polyhedron::Box(first)),
                Angular(Polyhedron::Box(second)),
            ] => self.boxes([first, second], solids),
            [Sphere(_), _] | [_, Sphere(_)] => {
                let axis = self.sphere_pair(solids);
                self.clearance = Some(axis.gap).filter(|&gap| gap > self.scale.envelope);
                Some(axis).filter(|_| self.clearance.is_none())
            }
            _ => self.convex_pair(solids),
        };
        if let Some(axis) = axis {
            self.look_ahead(solids, &axis, 0);
        }
    }

    pub(super) fn shapes(&mut self, a: Shape, b: Shape) {
        if rank(b.geometry) < rank(a.geometry) {
            return self.flipped(|finder| finder.shapes(b, a));
        }
        match (&a.geometry.kind, &b.geometry.kind) {
            (Kind::Plane, _) => self.plane(a.at, b),
            (Kind::Union(both), _) => {
                for geometry in both.iter() {
                    let member = Shape { geometry, ..a };
                    if !self.hulls([member, b]) {
                        self.shapes(member, b);
                    }
                }
            }
            (Kind::Revolution(solid), _) => self.revolution(solid, a, b),
            (Kind::Convex(first), Kind::Convex(second)) => {
                self.solids([a.solid(Part::whole(first)), b.solid(Part::whole(second))]);
            }
            _ => self.parts(a, b),
        }
    }

    /// Takes each convex part of one shape against each near part of the other.
    pub(super) fn parts(&mut self, a: Shape, b: Shape) {
        let start = self.points.len();
        self.sunk = None;
        visit_near_parts([a, b], self.scale.envelope, |solids| {
            self.solids(solids);
        });
        self.restore_sunk(start);
    }

    /// Returns the gap between the solids, whether or not they gave a point.
    pub(super) fn solids(&mut self, solids: [Solid; 2]) -> f64 {
        let first = self.points.len();
        let Some(axis) = self.convex_pair(solids) else {
            return f64::INFINITY;
        };
        self.least_gap = self.least_gap.min(axis.gap);
        self.record_sunk(solids, &axis, first);
        if self.correct_seam(solids, &axis, first) {
            self.look_past_seam(solids, &axis, first);
        } else {
            self.look_ahead(solids, &axis, first);
        }
        axis.gap
    }

    fn plane(&mut self, plane: &Placement, other: Shape) {
        let normal: Vector3<f64> = plane.rotation.column(2).into();
        let down = other.at.local_direction(&-normal);
        let clearance = normal.dot(&(other.at.origin - plane.origin)) - self.scale.envelope;
        other.geometry.visit_parts(
            |bounds| bounds.reach(&down) >= clearance,
            |part| {
                if part.convex.reach(&down) >= clearance {
                    self.convex_on_plane(other.solid(part), plane, &normal);
                }
            },
        );
    }
}

/// Of two shapes, the one with the lower rank comes first.
fn rank(geometry: &Geometry) -> u8 {
    match geometry.kind {
        Kind::Plane => 0,
        Kind::Union(_) => 1,
        Kind::Revolution(_) => 2,
        Kind::Compound(..) => 3,
        Kind::Mesh(_) => 4,
        Kind::Convex(_) => 5,
    }
}
