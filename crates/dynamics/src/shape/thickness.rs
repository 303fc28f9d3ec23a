//! The thinnest feature of a solid.
//!
//! A solid that is not convex is measured by rays, from the middle of a face inward to where they
//! leave it. So the slivers of a decomposition do not count, and neither does a sharp edge.

use nalgebra::{Vector2, Vector3};

use super::bounds::Bounds;
use super::convex::Convex;
use super::geometry::{Geometry, Kind};
use super::iter::{around, highest};
use super::mesh::Mesh;
use super::parts::{Pieces, face_center};
use super::polyhedron::Polyhedron;

/// Faces, pieces or sides that are measured at most. Larger solids are sampled evenly.
const MAX_SAMPLES: usize = 256;
/// Cosine of 30°. A ray that leaves by a face turned further from it has crossed an edge, not a wall.
const OPPOSITE: f64 = 0.866;
/// The thickness given to a sheet, as a share of its radius.
const SHEET: f64 = 1e-3;
/// How far a ray starts behind a face, as a share of the solid's radius.
const INSET: f64 = 1e-6;

impl Geometry {
    /// The thinnest feature, in metres: a sphere's diameter, a box's least side, the thinnest wall
    /// of a hollow solid. It is positive, and infinite for a plane.
    pub(crate) fn thickness(&self) -> f64 {
        self.thickness
    }

    pub(super) fn measure_thickness(&self) -> f64 {
        let inset = INSET * self.radius;
        let overall = 2.0 * self.half.min();
        match &self.kind {
            Kind::Convex(Convex::Polyhedron(hull @ Polyhedron::Hull(_))) => least_width(hull),
            Kind::Plane | Kind::Convex(_) => overall,
            Kind::Compound(pieces, _) => thinnest_of_pieces(pieces, inset).min(overall),
            Kind::Revolution(solid) => thinnest_of_profile(solid.profile.points()).min(overall),
            Kind::Union(both) => both[0].thickness.min(both[1].thickness),
            Kind::Mesh(mesh) => {
                let wall = self.thinnest_of_mesh(mesh, inset);
                wall.min(overall).max(SHEET * self.radius)
            }
        }
    }

    fn thinnest_of_mesh(&self, mesh: &Mesh, inset: f64) -> f64 {
        let wall = |triangle| {
            let [a, b, c] = mesh.corners(triangle);
            let outward = (b - a).cross(&(c - a)).normalize();
            let hit = self.cast_ray(&((a + b + c) / 3.0 - outward * inset), &-outward)?;
            (hit.normal.dot(&outward) > OPPOSITE).then_some(hit.distance + inset)
        };
        least(samples(mesh.triangles.len()).filter_map(wall))
    }
}

fn samples(count: usize) -> impl Iterator<Item = usize> {
    (0..count).step_by(count.div_ceil(MAX_SAMPLES).max(1))
}

fn least(lengths: impl Iterator<Item = f64>) -> f64 {
    lengths.fold(f64::INFINITY, f64::min)
}

fn least_width(hull: &Polyhedron) -> f64 {
    least(samples(hull.face_count()).map(|face| hull.level(face) + hull.reach(&-hull.normal(face))))
}

fn thinnest_of_pieces(pieces: &Pieces, inset: f64) -> f64 {
    let walls = samples(pieces.convexes.len()).flat_map(|piece| {
        let convex = &pieces.convexes[piece];
        let bare = samples(convex.face_count()).filter(move |&face| !pieces.covered[piece][face]);
        bare.filter_map(move |face| {
            let inward = -convex.face_plane(face).0;
            depth_in_pieces(pieces, &face_center(convex, face), &inward, inset)
        })
    });
    least(walls)
}

/// How far a ray runs from piece to piece before it leaves them all by an opposite face.
fn depth_in_pieces(
    pieces: &Pieces,
    start: &Vector3<f64>,
    direction: &Vector3<f64>,
    inset: f64,
) -> Option<f64> {
    let (mut depth, mut cosine) = (0.0, 0.0);
    for _ in 0..=pieces.convexes.len().min(MAX_SAMPLES) {
        let point = start + direction * (depth + inset);
        let spot = Bounds::from_points([point]);
        let mut farthest = None;
        pieces.visit(
            |bounds| bounds.meets(&spot),
            |part| {
                if part.convex.is_within(&point, 0.0) {
                    let exits = farthest
                        .into_iter()
                        .chain(exit(part.convex, &point, direction));
                    farthest = highest(exits, |&(distance, _)| distance);
                }
            },
        );
        let Some((distance, facing)) = farthest else {
            return (cosine > OPPOSITE).then_some(depth);
        };
        depth += inset + distance;
        cosine = facing;
    }
    None
}

/// How far a ray from within runs to a flat face, and its cosine to that face's normal.
fn exit(convex: &Convex, point: &Vector3<f64>, direction: &Vector3<f64>) -> Option<(f64, f64)> {
    let ahead = (0..convex.face_count()).filter_map(|face| {
        let (normal, level) = convex.face_plane(face);
        let cosine = normal.dot(direction);
        (cosine > 0.0).then(|| ((level - normal.dot(point)) / cosine, cosine))
    });
    highest(ahead, |&(distance, _)| -distance)
}

/// Measures in a section through the axis, which shows the profile and its mirror image.
fn thinnest_of_profile(profile: &[Vector2<f64>]) -> f64 {
    let mirror = |point: Vector2<f64>| Vector2::new(-point.x, point.y);
    let sides: Vec<_> = around(profile).filter(|(a, b)| a.x + b.x > 0.0).collect();
    let outward =
        |(a, b): (Vector2<f64>, Vector2<f64>)| Vector2::new(b.y - a.y, a.x - b.x).normalize();
    let wall = |side: usize| {
        let (start, inward) = (
            sides[side].0.lerp(&sides[side].1, 0.5),
            -outward(sides[side]),
        );
        let section = sides
            .iter()
            .flat_map(|&(a, b)| [(a, b), (mirror(b), mirror(a))]);
        let exits = section.filter_map(|(a, b)| {
            let cosine = outward((a, b)).dot(&inward);
            let distance = outward((a, b)).dot(&(a - start)) / cosine;
            let crossed = inward.perp(&(a - start)) * inward.perp(&(b - start)) <= 0.0;
            (crossed && cosine > 0.0 && distance > 0.0).then_some((distance, cosine))
        });
        let (distance, cosine) = highest(exits, |&(distance, _)| -distance)?;
        (cosine > OPPOSITE).then_some(distance)
    };
    least(samples(sides.len()).filter_map(wall))
}
