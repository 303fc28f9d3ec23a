//! The part of a solid that lies in a convex cell, and how far its hull deviates from it.

use super::hull::{Plane, centroid, hull};
use super::inside::InsideTest;
use crate::mesh::{Surface, sides};
use crate::types::Vector;

/// The most pairs of a facet and a hull face that are tested in measuring one deviation.
const MAX_MEASURED_PAIRS: usize = 4_000_000;
/// The cost of a candidate cut is estimated from this many facets.
const MAX_TRIAL_FACETS: usize = 120;
/// How many of the largest facets give their planes as candidate cuts.
const MAX_TRIAL_PLANES: usize = 4;

/// A triangle clipped to a cell: a convex polygon.
#[derive(Clone)]
pub struct Facet {
    corners: Vec<Vector>,
    plane: Plane,
}

impl Facet {
    pub fn new([a, b, c]: [Vector; 3], epsilon: f64) -> Option<Self> {
        // A sliver has no reliable normal.
        let normal = (b - a)
            .cross(&(c - a))
            .try_normalize(epsilon * (b - a).norm().max((c - a).norm()))?;
        Some(Self {
            corners: vec![a, b, c],
            plane: Plane::through(&a, normal),
        })
    }

    fn area(&self) -> f64 {
        let arms =
            sides(&self.corners).map(|(a, b)| (a - self.corners[0]).cross(&(b - self.corners[0])));
        arms.sum::<Vector>().norm() / 2.0
    }

    /// The part below a plane. A facet in the plane goes to the side that has the solid behind it.
    fn below(&self, plane: &Plane, epsilon: f64) -> Option<Self> {
        let reaches = |sign: f64| {
            self.corners
                .iter()
                .any(|corner| sign * plane.height(corner) > epsilon)
        };
        match (reaches(-1.0), reaches(1.0)) {
            (true, false) => Some(self.clone()),
            (false, true) => None,
            (false, false) => (self.plane.normal.dot(&plane.normal) > 0.0).then(|| self.clone()),
            (true, true) => {
                let kept = sides(&self.corners).flat_map(|(from, to)| {
                    [
                        (plane.height(&from) <= epsilon).then_some(from),
                        crossing(plane, &from, &to, epsilon),
                    ]
                });
                Some(Self {
                    corners: kept.flatten().collect(),
                    plane: self.plane,
                })
            }
        }
    }
}

fn crossing(plane: &Plane, from: &Vector, to: &Vector, epsilon: f64) -> Option<Vector> {
    let (start, end) = (plane.height(from), plane.height(to));
    (start.min(end) < -epsilon && start.max(end) > epsilon)
        .then(|| from.lerp(to, start / (start - end)))
}

/// A solid clipped to a convex cell. Its hull is a candidate piece.
pub struct ClippedSolid {
    facets: Vec<Facet>,
    pub hull: Surface,
    /// The largest distance from a point of the hull to the solid.
    pub deviation: f64,
    /// The point of the hull at that distance.
    worst: Vector,
}

impl ClippedSolid {
    /// From its facets and from further points inside the solid. `None` if their hull has no volume.
    pub fn new(facets: Vec<Facet>, mut points: Vec<Vector>, solid: &InsideTest) -> Option<Self> {
        points.extend(facets.iter().flat_map(|facet| &facet.corners));
        let hull = hull(&points, solid.epsilon).or_else(|| {
            let back = facets.first()?.plane.normal * solid.sheet_thickness?;
            let backed: Vec<_> = points
                .iter()
                .flat_map(|point| [*point, point - back])
                .collect();
            hull(&backed, solid.epsilon)
        })?;
        let mut clipped = Self {
            worst: hull.vertices[0],
            facets,
            hull,
            deviation: 0.0,
        };
        clipped.measure(solid);
        Some(clipped)
    }

    /// Estimates the deviation from samples on the hull's faces, and between each facet and the hull.
    fn measure(&mut self, solid: &InsideTest) {
        let hull_faces: Vec<_> = self
            .hull
            .faces()
            .filter_map(|face| Facet::new(face, solid.epsilon))
            .collect();
        let stride = (self.facets.len() * hull_faces.len())
            .div_ceil(MAX_MEASURED_PAIRS)
            .max(1);
        let mut gaps = Vec::new();
        for facet in self.facets.iter().step_by(stride) {
            let (start, normal) = (centroid(&facet.corners), facet.plane.normal);
            let ahead = hull_faces
                .iter()
                .filter(|face| face.plane.normal.dot(&normal) > 1e-3);
            let exits =
                ahead.map(|face| -face.plane.height(&start) / face.plane.normal.dot(&normal));
            let gap = exits.fold(f64::INFINITY, f64::min);
            gaps.extend(gap.is_finite().then_some((gap, start, normal)));
        }
        gaps.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut try_point = |point: Vector| {
            if let Some(distance) = solid.clearance(&point, self.deviation.max(2.0 * solid.epsilon))
            {
                (self.deviation, self.worst) = (distance, point);
            }
            self.deviation.max(2.0 * solid.epsilon)
        };
        let mut found = 0.0;
        for face in hull_faces
            .iter()
            .step_by(hull_faces.len().div_ceil(500).max(1))
        {
            for (from, to) in
                sides(&face.corners).filter(|(from, to)| from.as_slice() < to.as_slice())
            {
                try_point(from.lerp(&to, 0.5));
            }
            found = try_point(centroid(&face.corners));
        }
        for (gap, start, normal) in gaps.into_iter().take(300) {
            // Halving the distance finds a narrow slot with more of the solid beyond it.
            let mut reach = gap;
            while reach > found {
                found = try_point(start + normal * reach);
                reach /= 2.0;
            }
        }
    }

    /// The two sides of the cut that minimises the volume of their hulls. `None` if no cut divides it.
    pub fn split(&self, solid: &InsideTest) -> Option<[Option<Self>; 2]> {
        let epsilon = solid.epsilon;
        let divides = |plane: &Plane| {
            let reaches = |sign: f64| {
                self.hull
                    .vertices
                    .iter()
                    .any(|at| sign * plane.height(at) > 4.0 * epsilon)
            };
            reaches(1.0) && reaches(-1.0)
        };
        let sampled = || {
            self.facets
                .iter()
                .step_by(self.facets.len().div_ceil(MAX_TRIAL_FACETS).max(1))
        };
        let volume = |side: Plane| {
            let mut points = self.corners_below(&side, solid);
            points.extend(
                sampled()
                    .filter_map(|facet| facet.below(&side, epsilon))
                    .flat_map(|facet| facet.corners),
            );
            hull(&points, epsilon).map_or(0.0, |hull| hull.volume())
        };
        let costs = self
            .cuts(divides)
            .into_iter()
            .map(|(cut, bias)| (cut, bias * (volume(cut) + volume(cut.reversed()))));
        let (cut, _) = costs.min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some([cut, cut.reversed()].map(|side| {
            let facets = self
                .facets
                .iter()
                .filter_map(|facet| facet.below(&side, epsilon));
            Self::new(facets.collect(), self.corners_below(&side, solid), solid)
        }))
    }

    /// The candidate cuts, each with a factor on its cost.
    ///
    /// Planes of facets leave no sliver and lead to exact pieces. Planes through the worst point open
    /// rings and halve curved walls.
    fn cuts(&self, divides: impl Fn(&Plane) -> bool) -> Vec<(Plane, f64)> {
        let mut concave: Vec<_> = self
            .facets
            .iter()
            .filter(|facet| divides(&facet.plane))
            .collect();
        let distance = |facet: &Facet| (centroid(&facet.corners) - self.worst).norm();
        let nearest = concave
            .iter()
            .copied()
            .min_by(|a, b| distance(a).total_cmp(&distance(b)));
        concave.sort_by_cached_key(|facet| std::cmp::Reverse(facet.area().to_bits()));
        let mut planes: Vec<Plane> = Vec::new();
        for plane in nearest.iter().chain(&concave).map(|facet| facet.plane) {
            let is_same = |known: &Plane| {
                known.normal.dot(&plane.normal) > 0.9999
                    && (known.level - plane.level).abs() < self.deviation
            };
            if planes.len() <= MAX_TRIAL_PLANES && !planes.iter().any(is_same) {
                planes.push(plane);
            }
        }
        let mut across = vec![Vector::x(), Vector::y(), Vector::z()];
        if let Some(normal) = nearest.map(|facet| facet.plane.normal) {
            let bridge = self.bridge();
            across.extend((bridge - normal * normal.dot(&bridge)).try_normalize(0.0));
        }
        // A cut across the length of a bore leaves it as it is in both halves, at no more cost than any other.
        across.retain(|axis| {
            let is_along = |facet: &&Facet| facet.plane.normal.dot(axis).abs() < 1e-3;
            concave.is_empty() || !concave.iter().all(is_along)
        });
        let through = across
            .into_iter()
            .map(|normal| Plane::through(&self.worst, normal));
        let through = through
            .filter(|plane| divides(plane))
            .map(|plane| (plane, 1.0 + 1e-6));
        planes
            .into_iter()
            .map(|plane| (plane, 1.0))
            .chain(through)
            .collect()
    }

    /// The edge of the hull whose midpoint is nearest to the worst point. It spans the concavity.
    fn bridge(&self) -> Vector {
        let edges = self
            .hull
            .faces()
            .flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]);
        let distance = |(from, to): &(Vector, Vector)| (from.lerp(to, 0.5) - self.worst).norm();
        edges
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .map_or_else(Vector::x, |(from, to)| to - from)
    }

    /// The corners of the hull, clipped to below a plane, that lie in the solid.
    fn corners_below(&self, plane: &Plane, solid: &InsideTest) -> Vec<Vector> {
        let (epsilon, hull) = (solid.epsilon, &self.hull);
        let corners = hull
            .vertices
            .iter()
            .filter(|corner| plane.height(corner) <= epsilon);
        let (mut kept, mut cut): (Vec<Vector>, Vec<Vector>) =
            corners.partition(|corner| plane.height(corner) < -epsilon);
        let edges = hull
            .triangles
            .iter()
            .flat_map(|triangle| sides(triangle))
            .filter(|(from, to)| from < to);
        cut.extend(edges.filter_map(|(from, to)| {
            crossing(
                plane,
                &hull.vertices[from as usize],
                &hull.vertices[to as usize],
                epsilon,
            )
        }));
        // At a point on the plane the solid may be only on the other side, so test slightly further in.
        let center = (centroid(&kept) + centroid(&cut)) / 2.0;
        let depth = -plane.height(&center);
        kept.extend(cut.iter().filter(|point| {
            solid.contains(&point.lerp(&center, (4.0 * epsilon / depth).min(0.5)))
        }));
        kept
    }
}
