//! The share of a solid that lies in a convex cell, and how far its hull stands out from it.

use super::hull::{Plane, hull, middle};
use super::material::Material;
use crate::Vector;
use crate::mesh::{Surface, sides};

/// Of a lump's facets, at most this many times its hull's faces are measured.
const MEASURED: usize = 4_000_000;
/// Trial cuts are made on this many of its facets.
const TRIED_FACETS: usize = 120;
/// The largest facets that are tried as cuts.
const TRIED_PLANES: usize = 4;

/// What a cell holds of one triangle.
#[derive(Clone)]
pub struct Facet {
    corners: Vec<Vector>,
    plane: Plane,
}

impl Facet {
    pub fn new([a, b, c]: [Vector; 3], fuzz: f64) -> Option<Self> {
        // A needle has no sure normal.
        let normal = (b - a)
            .cross(&(c - a))
            .try_normalize(fuzz * (b - a).norm().max((c - a).norm()))?;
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

    /// What lies below a plane. A facet in the plane goes with the material behind it.
    fn below(&self, plane: &Plane, fuzz: f64) -> Option<Self> {
        let reaches = |sign: f64| {
            self.corners
                .iter()
                .any(|corner| sign * plane.height(corner) > fuzz)
        };
        match (reaches(-1.0), reaches(1.0)) {
            (true, false) => Some(self.clone()),
            (false, true) => None,
            (false, false) => (self.plane.normal.dot(&plane.normal) > 0.0).then(|| self.clone()),
            (true, true) => {
                let kept = sides(&self.corners).flat_map(|(from, to)| {
                    [
                        (plane.height(&from) <= fuzz).then_some(from),
                        crossing(plane, &from, &to, fuzz),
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

fn crossing(plane: &Plane, from: &Vector, to: &Vector, fuzz: f64) -> Option<Vector> {
    let (start, end) = (plane.height(from), plane.height(to));
    (start.min(end) < -fuzz && start.max(end) > fuzz).then(|| from.lerp(to, start / (start - end)))
}

pub struct Lump {
    facets: Vec<Facet>,
    pub hull: Surface,
    /// The largest distance from a point of the hull to the solid.
    pub deviation: f64,
    /// The point of the hull where it is found.
    worst: Vector,
}

impl Lump {
    /// Of these facets and of points within the solid. `None` if that has no volume.
    pub fn new(facets: Vec<Facet>, mut points: Vec<Vector>, material: &Material) -> Option<Self> {
        points.extend(facets.iter().flat_map(|facet| &facet.corners));
        let hull = hull(&points, material.fuzz).or_else(|| {
            let back = facets.first()?.plane.normal * material.sheet?;
            let backed: Vec<_> = points
                .iter()
                .flat_map(|point| [*point, point - back])
                .collect();
            hull(&backed, material.fuzz)
        })?;
        let mut lump = Self {
            worst: hull.vertices[0],
            facets,
            hull,
            deviation: 0.0,
        };
        lump.measure(material);
        Some(lump)
    }

    /// Looks for empty space on the hull's faces, and between each facet and the hull.
    fn measure(&mut self, material: &Material) {
        let walls: Vec<_> = self
            .hull
            .faces()
            .filter_map(|face| Facet::new(face, material.fuzz))
            .collect();
        let stride = (self.facets.len() * walls.len()).div_ceil(MEASURED).max(1);
        let mut gaps = Vec::new();
        for facet in self.facets.iter().step_by(stride) {
            let (start, normal) = (middle(&facet.corners), facet.plane.normal);
            let ahead = walls
                .iter()
                .filter(|wall| wall.plane.normal.dot(&normal) > 1e-3);
            let exits =
                ahead.map(|wall| -wall.plane.height(&start) / wall.plane.normal.dot(&normal));
            let gap = exits.fold(f64::INFINITY, f64::min);
            gaps.extend(gap.is_finite().then_some((gap, start, normal)));
        }
        gaps.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut try_point = |point: Vector| {
            if let Some(distance) =
                material.clearance(&point, self.deviation.max(2.0 * material.fuzz))
            {
                (self.deviation, self.worst) = (distance, point);
            }
            self.deviation.max(2.0 * material.fuzz)
        };
        let mut found = 0.0;
        for wall in walls.iter().step_by(walls.len().div_ceil(500).max(1)) {
            for (from, to) in
                sides(&wall.corners).filter(|(from, to)| from.as_slice() < to.as_slice())
            {
                try_point(from.lerp(&to, 0.5));
            }
            found = try_point(middle(&wall.corners));
        }
        for (gap, start, normal) in gaps.into_iter().take(300) {
            // Halving finds a slot that is narrow beside the material beyond it.
            let mut reach = gap;
            while reach > found {
                found = try_point(start + normal * reach);
                reach /= 2.0;
            }
        }
    }

    /// The two sides of the cut that leaves the least in their hulls. `None` if no cut parts it.
    pub fn split(&self, material: &Material) -> Option<[Option<Self>; 2]> {
        let fuzz = material.fuzz;
        let parts = |plane: &Plane| {
            let reaches = |sign: f64| {
                self.hull
                    .vertices
                    .iter()
                    .any(|at| sign * plane.height(at) > 4.0 * fuzz)
            };
            reaches(1.0) && reaches(-1.0)
        };
        let tried = || {
            self.facets
                .iter()
                .step_by(self.facets.len().div_ceil(TRIED_FACETS).max(1))
        };
        let volume = |side: Plane| {
            let mut points = self.held_below(&side, material);
            points.extend(
                tried()
                    .filter_map(|facet| facet.below(&side, fuzz))
                    .flat_map(|facet| facet.corners),
            );
            hull(&points, fuzz).map_or(0.0, |hull| hull.volume())
        };
        let costs = self
            .cuts(parts)
            .into_iter()
            .map(|(cut, bias)| (cut, bias * (volume(cut) + volume(cut.reversed()))));
        let (cut, _) = costs.min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some([cut, cut.reversed()].map(|side| {
            let facets = self
                .facets
                .iter()
                .filter_map(|facet| facet.below(&side, fuzz));
            Self::new(facets.collect(), self.held_below(&side, material), material)
        }))
    }

    /// The planes worth trying, each with a factor on its cost.
    ///
    /// Those of facets leave no sliver and end in exact pieces. Those through the worst point open
    /// rings and halve curved walls.
    fn cuts(&self, parts: impl Fn(&Plane) -> bool) -> Vec<(Plane, f64)> {
        let mut hollow: Vec<_> = self
            .facets
            .iter()
            .filter(|facet| parts(&facet.plane))
            .collect();
        let distance = |facet: &Facet| (middle(&facet.corners) - self.worst).norm();
        let nearest = hollow
            .iter()
            .copied()
            .min_by(|a, b| distance(a).total_cmp(&distance(b)));
        hollow.sort_by_cached_key(|facet| std::cmp::Reverse(facet.area().to_bits()));
        let mut planes: Vec<Plane> = Vec::new();
        for plane in nearest.iter().chain(&hollow).map(|facet| facet.plane) {
            let is_same = |known: &Plane| {
                known.normal.dot(&plane.normal) > 0.9999
                    && (known.level - plane.level).abs() < self.deviation
            };
            if planes.len() <= TRIED_PLANES && !planes.iter().any(is_same) {
                planes.push(plane);
            }
        }
        let mut across = vec![Vector::x(), Vector::y(), Vector::z()];
        if let Some(normal) = nearest.map(|facet| facet.plane.normal) {
            let bridge = self.bridge();
            across.extend((bridge - normal * normal.dot(&bridge)).try_normalize(0.0));
        }
        let through = across
            .into_iter()
            .map(|normal| Plane::through(&self.worst, normal));
        let through = through
            .filter(|plane| parts(plane))
            .map(|plane| (plane, 1.0 + 1e-6));
        planes
            .into_iter()
            .map(|plane| (plane, 1.0))
            .chain(through)
            .collect()
    }

    /// The edge of the hull whose middle is nearest to the worst point: it spans the hollow.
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

    /// The corners of the hull's part below a plane that belong to the solid there.
    fn held_below(&self, plane: &Plane, material: &Material) -> Vec<Vector> {
        let (fuzz, hull) = (material.fuzz, &self.hull);
        let corners = hull
            .vertices
            .iter()
            .filter(|corner| plane.height(corner) <= fuzz);
        let (mut held, mut cut): (Vec<Vector>, Vec<Vector>) =
            corners.partition(|corner| plane.height(corner) < -fuzz);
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
                fuzz,
            )
        }));
        // On the plane, the material may all be on the other side: so look a little way in.
        let center = (middle(&held) + middle(&cut)) / 2.0;
        let depth = -plane.height(&center);
        held.extend(
            cut.iter().filter(|point| {
                material.holds(&point.lerp(&center, (4.0 * fuzz / depth).min(0.5)))
            }),
        );
        held
    }
}
