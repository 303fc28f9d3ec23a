//! A mesh cut across Z at many heights, with the radii at which each cut has material.

use std::f64::consts::{PI, TAU};

use nalgebra::Vector2;

use super::polyline::nearest_on_segment;
use crate::mesh::{Surface, sides};
use crate::types::Vector;

/// The cosine of 23°. An edge that spans less about the axis is a chord of a circle, so a regular
/// polygon of 16 sides or more is round.
const CHORD: f64 = 0.9205;
/// An outline is round if it comes this near its circle all around, as one of 16 sides does.
const ROUND: f64 = 0.98;
/// The heights of vertices that are cut at, and the evenly spaced cuts between them.
const MAX_LEVELS: usize = 256;
const EVEN_CUTS: usize = 256;
/// The sectors in each of which a slice keeps its outermost point.
const SECTORS: usize = 96;

/// The outermost point of each sector about the axis, or zero.
#[derive(Clone)]
pub struct Silhouette(pub [Vector2<f64>; SECTORS]);

impl Default for Silhouette {
    fn default() -> Self {
        Self([Vector2::zeros(); SECTORS])
    }
}

impl Silhouette {
    pub fn of(slices: &[Slice]) -> Self {
        let mut all = Self::default();
        for point in slices.iter().flat_map(|slice| &slice.silhouette.0) {
            all.add(point);
        }
        all
    }

    fn add(&mut self, point: &Vector2<f64>) {
        let sector = ((point.y.atan2(point.x) + PI) / TAU * SECTORS as f64) as usize;
        let known = &mut self.0[sector % SECTORS];
        if point.norm_squared() > known.norm_squared() {
            *known = *point;
        }
    }

    pub fn radius(&self) -> f64 {
        self.0.iter().map(Vector2::norm).fold(0.0, f64::max)
    }

    /// The least distance from the axis to a side of the convex hull.
    pub fn inner_radius(&self) -> f64 {
        let reach = |sector: usize| {
            let (sin, cos) = (TAU * sector as f64 / SECTORS as f64).sin_cos();
            let heights = self.0.iter().map(|point| point.x * cos + point.y * sin);
            heights.fold(0.0, f64::max)
        };
        (0..SECTORS).map(reach).fold(f64::MAX, f64::min)
    }

    pub fn is_round(&self) -> bool {
        self.inner_radius() >= ROUND * self.radius()
    }
}

#[derive(Clone)]
pub struct Slice {
    /// The cuts just below and just above a level of vertices both have that level's height.
    pub z: f64,
    /// The rising radii between which there is material at some angle.
    pub rings: Vec<[f64; 2]>,
    pub silhouette: Silhouette,
}

/// A triangle's share of a cut's border.
struct Side {
    radii: [f64; 2],
    /// The angle that it spans about the axis, positive with the material inward of it.
    angle: f64,
}

/// The slices from the lowest up. Lengths under `noise` are the file's round-off.
pub fn slices(surface: &Surface, noise: f64) -> Vec<Slice> {
    let cuts = cuts(surface, noise);
    let mut starting = vec![Vec::new(); cuts.len() + 1];
    for face @ [a, b, c] in surface.faces() {
        starting[cuts.partition_point(|cut| cut.0 <= a.z.min(b.z).min(c.z))].push(face);
    }
    let mut crossed: Vec<[Vector; 3]> = Vec::new();
    let slice = |(&(height, z), starting): (&(f64, f64), Vec<[Vector; 3]>)| {
        crossed.extend(starting);
        crossed.retain(|face| face.iter().any(|corner| corner.z >= height));
        let mut silhouette = Silhouette::default();
        let border = crossed.iter().map(|face| {
            let (start, side) = cut(face, height, noise);
            silhouette.add(&start);
            side
        });
        let rings = rings(border.collect(), noise);
        Slice {
            z,
            rings,
            silhouette,
        }
    };
    let all = cuts.iter().zip(starting).map(slice);
    all.filter(|slice| !slice.rings.is_empty()).collect()
}

/// The rising heights at which to cut, each with the height that it stands for.
fn cuts(surface: &Surface, noise: f64) -> Vec<(f64, f64)> {
    // Flat faces come first, and then the levels with the most vertices.
    let mut heights: Vec<_> = (surface.faces())
        .flat_map(|face @ [a, b, c]| {
            let is_flat = (a.z - b.z).abs().max((a.z - c.z).abs()) < noise / 2.0;
            let area = (b - a).cross(&(c - a)).norm() / (noise * noise);
            face.map(|corner| (corner.z, if is_flat { 1.0 + area } else { 1.0 }))
        })
        .collect();
    heights.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut levels: Vec<(f64, f64)> = Vec::new();
    let mut rest = &heights[..];
    while let Some(&(lowest, _)) = rest.first() {
        let (level, above) = rest.split_at(rest.partition_point(|at| at.0 <= lowest + noise));
        levels.push((level[level.len() / 2].0, level.iter().map(|at| at.1).sum()));
        rest = above;
    }
    let (Some(&(low, _)), Some(&(high, _))) = (levels.first(), levels.last()) else {
        return Vec::new();
    };
    levels.sort_by(|a, b| b.1.total_cmp(&a.1));

    let mut cuts: Vec<(f64, f64)> = Vec::new();
    let is_free =
        |cuts: &[(f64, f64)], z: f64| cuts.iter().all(|cut| (cut.1 - z).abs() > 3.0 * noise);
    let chosen = levels.iter().take(MAX_LEVELS).map(|level| level.0);
    for z in [low, high].into_iter().chain(chosen) {
        if is_free(&cuts, z) {
            cuts.extend([(z - noise, z), (z + noise, z)]);
        }
    }
    for z in (1..EVEN_CUTS).map(|step| low + (high - low) * step as f64 / EVEN_CUTS as f64) {
        if is_free(&cuts, z) {
            cuts.push((z, z));
        }
    }
    cuts.sort_by(|a, b| a.0.total_cmp(&b.0));
    cuts
}

/// Where the cut through a triangle starts, and its side.
fn cut(face: &[Vector; 3], height: f64, noise: f64) -> (Vector2<f64>, Side) {
    let is_chord = |a: Vector2<f64>, b: Vector2<f64>| {
        a.norm().min(b.norm()) < noise || a.dot(&b) >= CHORD * a.norm() * b.norm()
    };
    let mut ends = [(Vector2::zeros(), 0.0); 2];
    for (from, to) in sides(face).filter(|(from, to)| (from.z < height) != (to.z < height)) {
        let rises = from.z < height;
        let (low, high) = if rises { (from, to) } else { (to, from) };
        let share = (height - low.z) / (high.z - low.z);
        let (low, high) = (low.xy(), high.xy());
        let point = low.lerp(&high, share);
        let radius = if is_chord(low, high) {
            low.norm() + (high.norm() - low.norm()) * share
        } else {
            point.norm()
        };
        ends[usize::from(rises)] = (point, radius);
    }
    let [(start, first), (end, second)] = ends;
    let mut radii = [first.min(second), first.max(second)];
    if !is_chord(start, end) {
        radii[0] = radii[0].min(nearest_on_segment(&Vector2::zeros(), [start, end]).norm());
    }
    let angle = start.perp(&end).atan2(start.dot(&end));
    (start, Side { radii, angle })
}

/// A circle that crosses no side is in the material if the sides outside it wind around it.
fn rings(mut border: Vec<Side>, noise: f64) -> Vec<[f64; 2]> {
    border.sort_by(|a, b| b.radii[1].total_cmp(&a.radii[1]));
    let (mut rings, mut winding) = (Vec::<[f64; 2]>::new(), 0.0);
    for Side { radii, angle } in border {
        match rings.last_mut() {
            Some([inner, _]) if winding > PI || radii[1] > *inner - noise => {
                *inner = inner.min(radii[0]);
            }
            _ => rings.push(radii),
        }
        winding += angle;
    }
    if let Some([inner, _]) = rings
        .last_mut()
        .filter(|ring| winding > PI || ring[0] < noise)
    {
        *inner = 0.0;
    }
    rings.reverse();
    rings
}
