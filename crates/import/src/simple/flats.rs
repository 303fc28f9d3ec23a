//! The layers of a turned part whose outline is not round, such as a hexagon head, as convex pieces.

use std::f64::consts::{PI, TAU};
use std::ops::Range;

use trunnion_dynamics::shape::convex_hull;

use super::polyline::snapped;
use super::slices::{Silhouette, Slice};
use crate::convex::Plane;
use crate::mesh::{Surface, sides};
use crate::types::Vector;

/// A layer ends where the radius changes by this share from one slice to the next.
const LEDGE: f64 = 0.1;
/// A round end that is shorter than this share of a layer's radius is that layer's chamfer.
const CHAMFER: f64 = 0.3;
/// The round core of a layer has this share of the radius that fits in it, so that it stays hidden.
const CORE: f64 = 0.95;
/// The most pieces around a bore. Walls that need more are too thin for a core.
const MAX_PIECES: u32 = 12;

/// Takes the layers with flats out of the slices, leaving their round cores. Returns the corners of
/// convex pieces that make up for them within `tolerance`.
pub fn take_flats(
    slices: &mut Vec<Slice>,
    vertices: &[Vector],
    tolerance: f64,
    noise: f64,
) -> Option<Vec<Vec<Vector>>> {
    let mut pieces = Vec::new();
    for layer in layers(slices, tolerance).into_iter().rev() {
        let (corners, triangles) = convex_hull(&outer_points(slices, &layer), tolerance)?;
        let corners = corners.iter().map(|&at| snapped(at, vertices, 8.0 * noise));
        let hull = Surface::new(corners.collect(), triangles);
        let own = &slices[layer.clone()];
        let fitting = own.iter().map(|slice| slice.silhouette.inner_radius());
        let core = CORE * fitting.fold(f64::MAX, f64::min);
        let hollows = own.iter().filter_map(|slice| Some(slice.rings.last()?[0]));
        let bore = hollows.fold(0.0, f64::max);
        if bore > 0.0 {
            pieces.extend(around_bore(&hull, bore, core)?);
        } else {
            pieces.push(hull.vertices);
        }
        if bore == 0.0 && (layer.start == 0 || layer.end == slices.len()) {
            slices.drain(layer);
        } else {
            for slice in &mut slices[layer] {
                slice.rings.last_mut()?[1] = core;
            }
        }
    }
    Some(pieces)
}

/// The runs of slices with flats deeper than `tolerance`. No slice of a thread is round either, but together they are.
fn layers(slices: &[Slice], tolerance: f64) -> Vec<Range<usize>> {
    let outlines = slices.iter().map(|slice| &slice.silhouette);
    let outlines: Vec<_> = outlines.map(|it| (it.is_round(), it.radius())).collect();
    let runs = outlines.chunk_by(|a, b| a.0 == b.0 && (a.1 - b.1).abs() < LEDGE * a.1.max(b.1));
    let (mut layers, mut start) = (Vec::<Range<usize>>::new(), 0);
    for run in runs {
        let mut layer = start..start + run.len();
        start = layer.end;
        let silhouette = Silhouette::of(&slices[layer.clone()]);
        let radius = silhouette.radius();
        let is_thin = slices[layer.end - 1].z - slices[layer.start].z < tolerance;
        if radius - silhouette.inner_radius() < tolerance || (is_thin && run.len() < slices.len()) {
            continue;
        }
        let is_chamfer = |end: Range<usize>| {
            let height = slices[end.end - 1].z - slices[end.start].z;
            let is_within = |at: usize| (radius / 2.0..=radius).contains(&outlines[at].1);
            height < CHAMFER * radius && end.into_iter().all(is_within)
        };
        if layers.is_empty() && is_chamfer(0..layer.start + 1) {
            layer.start = 0;
        }
        if is_chamfer(layer.end - 1..slices.len()) {
            layers.push(layer.start..slices.len());
            break;
        }
        layers.push(layer);
    }
    layers
}

/// The outer points of a layer, which reaches to the slices on either side of it.
fn outer_points(slices: &[Slice], layer: &Range<usize>) -> Vec<Vector> {
    let mut points = Vec::new();
    for index in layer.clone() {
        let at = if index == layer.start {
            index.saturating_sub(1)
        } else if index + 1 == layer.end {
            layer.end.min(slices.len() - 1)
        } else {
            index
        };
        let outline = slices[index].silhouette.0.iter();
        let found = outline.filter(|point| point.norm_squared() > 0.0);
        points.extend(found.map(|point| point.push(slices[at].z)));
    }
    points
}

/// The parts of a hull beyond the sides of a polygon that lies between the bore and the core's wall.
fn around_bore(hull: &Surface, bore: f64, core: f64) -> Option<Vec<Vec<Vector>>> {
    let level = |count: u32| core * (PI / f64::from(count)).cos();
    let count = (3..=MAX_PIECES).find(|&count| level(count) > bore)?;
    let piece = |side: u32| {
        let (sin, cos) = (TAU * f64::from(side) / f64::from(count)).sin_cos();
        let plane = Plane {
            normal: Vector::new(cos, sin, 0.0),
            level: level(count),
        };
        let mut corners = Vec::new();
        for face in hull.faces() {
            for (from, to) in sides(&face).filter(|side| plane.height(&side.0) > 0.0) {
                let (start, end) = (plane.height(&from), plane.height(&to));
                corners.push(from);
                corners.extend((end < 0.0).then(|| from.lerp(&to, start / (start - end))));
            }
        }
        corners
    };
    Some((0..count).map(piece).collect())
}
