//! Chooses the search for a solid of revolution and its partner, and follows them through the step.

use nalgebra::{Vector2, Vector3};

use super::features::FeatureSearch;
use super::site::Revolved;
use crate::collision::pair::axis::Axis;
use crate::collision::pair::finder::ManifoldFinder;
use crate::collision::pair::manifold::{ManifoldPoint, SHALLOW};
use crate::collision::pair::solid::{Placement, Shape, Solid};
use crate::shape::{
    Convex, Frustum, FrustumSection, Kind, Part, Polyhedron, Rect, Revolution, Section, Wall,
    highest,
};

/// Times that two shapes are moved on, to see whether they meet where a contact would stop them.
const MAX_ADVANCES: usize = 24;

impl ManifoldFinder {
    pub(in crate::collision::pair) fn revolution(
        &mut self,
        solid: &Revolution,
        a: Shape,
        b: Shape,
    ) {
        let own = &Revolved::new(solid.section(), a);
        let mut round = |section: Section| {
            self.search_features(a, b, |search, b| {
                let other = Revolved::new(section, b);
                if search.revolved_pair(own, &other) {
                    search.find_intrusion(own, &other);
                }
            });
        };
        match &b.geometry.kind {
            Kind::Revolution(other) => round(other.section()),
            Kind::Convex(Convex::Frustum(frustum)) => round(FrustumSection::new(frustum).section()),
            &Kind::Convex(Convex::Sphere(radius)) => self.search_features(a, b, |search, b| {
                search.sphere(own, &b.at.origin, radius, |_| true);
            }),
            // Without hollows the solid is its frusta.
            _ if !solid.is_hollow => self.parts(a, b),
            &Kind::Convex(Convex::Capsule { radius, half }) => {
                self.search_features(a, b, |search, b| {
                    let spine = [-half, half].map(|z| b.at.point(&(Vector3::z() * z)));
                    search.capsule(own, &spine, radius);
                    search.find_intrusion_of_capsule(own, &spine, radius);
                })
            }
            Kind::Convex(ellipsoid @ Convex::Ellipsoid(_)) => {
                self.search_features(a, b, |search, b| {
                    let other = b.solid(Part::whole(ellipsoid));
                    search.ellipsoid(own, other);
                    search.find_intrusion_of_convex(own, other);
                })
            }
            _ => self.hollow_and_polyhedra(own, a, b),
        }
    }

    /// Adds the contacts of two frusta that do not overlap deeply, and returns the axis of the deepest.
    pub(in crate::collision::pair) fn frusta(
        &mut self,
        frusta: [&Frustum; 2],
        solids: [Solid; 2],
    ) -> Option<Axis> {
        let sections = frusta.map(FrustumSection::new);
        let [a, b] = [0, 1].map(|side| {
            let (geometry, at) = (solids[side].whole, solids[side].at);
            Revolved::new(sections[side].section(), Shape { geometry, at })
        });
        let thickness = a.thickness.min(b.thickness);
        // Without travel no point is uncertain. Convex solids look ahead by themselves.
        FeatureSearch::new(
            &mut self.candidates,
            self.scale,
            Vector3::zeros(),
            thickness,
        )
        .revolved_pair(&a, &b);
        let found = &self.candidates.points;
        let &ManifoldPoint { normal, gap, .. } = highest(found, |point| -point.gap)?;
        // The plane at the deepest point parts the solids, so no other need stop their travel sooner.
        let travel = b.at.travel - a.at.travel;
        let end = (gap + normal.dot(&travel)).min(0.0) - 1e-2 * self.scale.graze;
        let is_needed = |point: &&ManifoldPoint| point.gap + point.normal.dot(&travel) >= end;
        self.points.extend(found.iter().filter(is_needed));
        Some(Axis {
            normal,
            gap,
            flat: false,
        })
    }

    fn hollow_and_polyhedra(&mut self, own: &Revolved, a: Shape, b: Shape) {
        let (start, envelope) = (self.points.len(), self.scale.envelope);
        // A fast shape that is outside now may be bound for a hollow, with any of its parts ahead.
        if (b.at.travel - a.at.travel).norm() > self.scale.size / 2.0 {
            return self.search_features(a, b, |search, b| {
                visit_near_polyhedra(own, [a, b], Vector2::repeat(envelope), |part, _| {
                    search.polyhedron(own, part)
                });
            });
        }
        self.sunk = None;
        let least = self.scale.least_envelope + a.at.spin.norm() + b.at.spin.norm();
        let [x, y, z] = [own.spokes[0], own.spokes[1], own.axis].map(|it| self.scale.held_up(&it));
        let range = Vector2::new(x + y, z).map(|fall| envelope.min(least + fall));
        visit_near_polyhedra(own, [a, b], range, |part, is_outside| {
            if !(is_outside && self.touches_from_outside(own, a, part)) {
                self.search_features(a, b, |search, Shape { at, .. }| {
                    search.polyhedron(own, Solid { at, ..part })
                });
            }
        });
        self.restore_sunk(start);
    }

    /// Adds the contacts of the solid with its hollows filled, unless the other meets the filling.
    fn touches_from_outside(&mut self, own: &Revolved, a: Shape, other: Solid) -> bool {
        let (first, sunk, scale) = (self.points.len(), self.sunk, self.scale);
        let mut least = f64::INFINITY;
        let around_other = other.bounds_in(a.at).widened(scale.envelope);
        a.geometry.visit_parts(
            |bounds| bounds.meets(&around_other),
            |part| least = least.min(self.solids([a.solid(part), other])),
        );
        let is_real = |point: &ManifoldPoint| own.distance(&point.point) <= scale.graze;
        let is_outside = least > -SHALLOW * scale.size && self.points[first..].iter().all(is_real);
        if !is_outside {
            self.points.truncate(first);
            self.sunk = sunk;
        }
        is_outside
    }

    /// Runs a search, and keeps its points. Where one would stop a shape at a corner or a curve, the
    /// shapes are moved on to where it would close, and its place is taken by what they meet there.
    fn search_features(&mut self, a: Shape, b: Shape, query: impl Fn(&mut FeatureSearch, Shape)) {
        let (travel, mut scale) = (b.at.travel - a.at.travel, self.scale);
        let thickness = a.geometry.thickness().min(b.geometry.thickness());
        let with_second = b.geometry.radius < a.geometry.radius;
        let mut share = 0.0;
        for advances in 0..=MAX_ADVANCES {
            let (found, shift) = (&mut self.candidates, travel * share);
            let at = &Placement {
                origin: b.at.origin + shift,
                ..*b.at
            };
            let mut search = FeatureSearch::new(found, scale, travel - shift, thickness);
            query(&mut search, Shape { at, ..b });

            let closing = |point: &ManifoldPoint| -point.normal.dot(&travel);
            let was_open = |point: &ManifoldPoint| point.gap + closing(point) * share > scale.graze;
            let has_hit = |point: &ManifoldPoint| point.gap <= scale.graze && was_open(point);
            let is_last = advances == MAX_ADVANCES || found.points.iter().any(has_hit);
            if is_last {
                found.points.append(&mut found.uncertain);
            }
            let mut next = least(
                found
                    .uncertain
                    .iter()
                    .map(|point| point.gap / closing(point)),
            );
            // So fast a shape could pass through a part of the other that is not yet nearest.
            if travel.norm() > thickness {
                let gap = least(
                    found
                        .points
                        .iter()
                        .chain(&found.uncertain)
                        .map(|point| point.gap),
                );
                if advances > 0 || gap > SHALLOW * scale.size {
                    next = next.min(gap.max(thickness / 2.0) / travel.norm());
                }
            }
            if advances > 0 {
                let will_close = |point: &ManifoldPoint| {
                    let turning = [a, b].map(|shape| shape.at.spin.cross(&point.normal).norm());
                    point.gap < closing(point) * (1.0 - share) + turning[0] + turning[1]
                };
                found
                    .points
                    .retain(|point| was_open(point) && will_close(point));
                for point in &mut found.points {
                    point.move_back(&shift, with_second);
                }
            }
            self.points.append(&mut found.points);
            if is_last || share + next >= 1.0 {
                return;
            }
            share += next;
            scale.may_be_deep = false;
        }
    }
}

/// Visits the parts of a shape that may be within `range` of a solid, across and along its axis, each with whether its middle
/// lies outside the bounds of the solid's section.
fn visit_near_polyhedra(
    solid: &Revolved,
    [shape, other]: [Shape; 2],
    range: Vector2<f64>,
    mut visit: impl FnMut(Solid, bool),
) {
    let (around, section) = (
        shape.bounds_in(other.at).widened(range.max()),
        solid.section,
    );
    let visit = |part: Part| {
        let Convex::Polyhedron(polyhedron) = part.convex else {
            return;
        };
        let (bounds, center) = bounds_of_polyhedron(solid, polyhedron, other.at);
        let bounds = bounds.with(bounds.low - range).with(bounds.high + range);
        let is_near = |wall: &Wall| Rect::from_points(wall.ends).meets(&bounds);
        if section.walls.iter().any(is_near) || section.contains(&center) {
            visit(
                other.solid(part),
                !section.bounds.meets(&Rect::from_points([center])),
            );
        }
    };
    other
        .geometry
        .visit_parts(|bounds| bounds.meets(&around), visit);
}

fn least(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(f64::INFINITY, f64::min)
}

/// The rectangle of (radius, z) that holds a polyhedron, and the (radius, z) of its vertices' mean.
fn bounds_of_polyhedron(
    solid: &Revolved,
    polyhedron: &Polyhedron,
    at: &Placement,
) -> (Rect, Vector2<f64>) {
    let rotation = solid.at.rotation.tr_mul(&at.rotation);
    let origin = solid.at.local_point(&at.origin);
    let (mut bounds, mut sum, mut count) = (Rect::from_points([]), Vector3::zeros(), 0.0);
    for vertex in polyhedron
        .vertices()
        .map(|vertex| rotation * vertex + origin)
    {
        bounds = bounds.with(Vector2::new(vertex.xy().norm_squared(), vertex.z));
        sum += vertex;
        count += 1.0;
    }
    let center = sum / count;
    let inward = -center.xy().try_normalize(0.0).unwrap_or_default().push(0.0);
    bounds.low.x = (-origin.dot(&inward) - polyhedron.reach(&rotation.tr_mul(&inward))).max(0.0);
    bounds.high.x = bounds.high.x.sqrt();
    (bounds, Vector2::new(center.xy().norm(), center.z))
}
