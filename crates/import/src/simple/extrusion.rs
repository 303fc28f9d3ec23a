//! Recognises an outline without holes that is extruded.

use std::collections::BTreeMap;

use nalgebra::Isometry3;
use trunnion_dynamics::shape::Geometry;

use super::axis::{flat_normals, turn_to};
use super::polyline::{Point, nearest_on_segment, simplified};
use super::shape::{Form, SimpleShape};
use crate::convex::DEFAULT_TOLERANCE;
use crate::mesh::{Surface, sides};
use crate::types::Vector;

/// The round-off of a file, as a share of the part's size.
const NOISE: f64 = 1e-5;
/// An outline with more corners takes long to simplify, and is no cheaper than pieces.
const MAX_CORNERS: usize = 4000;

/// The extrusion that a mesh is, with its outline as simple as the default tolerance allows.
pub fn extrusion(surface: &Surface) -> Option<SimpleShape> {
    let normals = flat_normals(surface);
    // The ends of a long profile are not among its largest faces, but they are square to those.
    let across = (normals.iter()).find_map(|other| normals[0].cross(other).try_normalize(0.1));
    let mut directions = normals.iter().copied().chain(across);
    directions.find_map(|direction| along(surface, &direction))
}

fn along(given: &Surface, direction: &Vector) -> Option<SimpleShape> {
    let rotation = turn_to(direction);
    let mut surface = Surface::default();
    surface.extend(given, &rotation.inverse().to_homogeneous());
    let ([low, high], size) = (surface.bounds(), surface.size());
    let noise = NOISE * size;
    let is_at = |face: &[Vector; 3], z: f64| face.iter().all(|corner| (corner.z - z).abs() < noise);
    let is_upright = |[a, b, c]: [Vector; 3]| {
        let (u, v) = ((b - a).xy(), (c - a).xy());
        u.perp(&v).abs() <= noise * u.norm().max(v.norm())
    };
    let is_prism =
        |face: [Vector; 3]| is_at(&face, low.z) || is_at(&face, high.z) || is_upright(face);
    if !surface.faces().all(is_prism) {
        return None;
    }
    let top = (0..).zip(surface.faces());
    let top = top.filter_map(|(index, face)| is_at(&face, high.z).then_some(index));
    let drawn = only_border(&surface.select(top, |vertex| vertex))?;
    [DEFAULT_TOLERANCE * size, noise]
        .into_iter()
        .find_map(|tolerance| {
            let outline = simplified(&drawn, tolerance);
            let distance = |point: &Point| {
                let nearest = sides(&outline).map(|side| nearest_on_segment(point, side.into()));
                nearest
                    .map(|at| (at - point).norm())
                    .fold(f64::MAX, f64::min)
            };
            let deviation = drawn.iter().map(distance).fold(0.0, f64::max);
            let middle = rotation * Vector::z() * f64::midpoint(low.z, high.z);
            Some(SimpleShape {
                geometry: Geometry::extrusion(&outline, high.z - low.z).ok()?,
                pose: Isometry3::from_parts(middle.into(), rotation),
                form: Form::Extrusion,
                radius: 0.0,
                deviation: if deviation > noise { deviation } else { 0.0 },
                drops_detail: false,
            })
        })
}

/// The corners of a flat surface's border, if that is a single loop.
fn only_border(face: &Surface) -> Option<Vec<Point>> {
    let sides = face.boundary();
    let mut next: BTreeMap<_, _> = sides.iter().map(|&[from, to]| (from, to)).collect();
    let (mut corners, mut at) = (Vec::new(), sides.first()?[0]);
    while let Some(to) = next.remove(&at) {
        corners.push(face.vertices[at as usize].xy());
        at = to;
    }
    (corners.len() == sides.len() && corners.len() <= MAX_CORNERS).then_some(corners)
}
