//! Convex hulls and planes.

use nalgebra::Matrix3;
use parry3d_f64::math::Vector as Glam;
use parry3d_f64::transformation::try_convex_hull;

use crate::Vector;
use crate::mesh::{Surface, bounds};

/// The points `x` with `normal · x = level`.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    pub normal: Vector,
    pub level: f64,
}

impl Plane {
    pub fn through(point: &Vector, normal: Vector) -> Self {
        Self {
            normal,
            level: normal.dot(point),
        }
    }

    pub fn height(&self, point: &Vector) -> f64 {
        self.normal.dot(point) - self.level
    }

    pub fn reversed(&self) -> Self {
        Self {
            normal: -self.normal,
            level: -self.level,
        }
    }
}

pub fn to_glam(vector: &Vector) -> Glam {
    Glam::new(vector.x, vector.y, vector.z)
}

pub fn middle(points: &[Vector]) -> Vector {
    points.iter().sum::<Vector>() / points.len() as f64
}

/// The hull of points, unless they lie within `flat` of one plane. Points that near are one.
pub fn hull(points: &[Vector], flat: f64) -> Option<Surface> {
    let mut points = points.to_vec();
    let cell = |point: &Vector| <[i64; 3]>::from(point.map(|x| (x / flat).round() as i64));
    points.sort_by_cached_key(cell);
    points.dedup_by_key(|point| cell(point));
    if points.len() < 4 || thickness(&points) <= 2.0 * flat {
        return None;
    }
    // Many points in one plane can defeat the search, and a shake parts them.
    (0..4).find_map(|attempt| {
        let shaken = points.iter().zip(1..).map(|(point, at)| {
            let phases = Vector::new(12.9898, 78.233, 37.719) * f64::from(at * attempt);
            to_glam(&(point + phases.map(f64::sin) * 0.01 * flat))
        });
        let (vertices, triangles) = try_convex_hull(&shaken.collect::<Vec<_>>()).ok()?;
        let vertices = vertices
            .iter()
            .map(|at| Vector::new(at.x, at.y, at.z))
            .collect();
        Some(Surface {
            vertices,
            triangles,
        })
        .filter(|hull| hull.volume() > 0.0 && hull.border().is_empty())
    })
}

/// How far points spread in the direction in which they spread least.
fn thickness(points: &[Vector]) -> f64 {
    let center = middle(points);
    let spread: Matrix3<f64> = points
        .iter()
        .map(|point| (point - center) * (point - center).transpose())
        .sum();
    let axes = spread.symmetric_eigen().eigenvectors.transpose();
    let [low, high] = bounds(points.iter().map(|point| axes * (point - center)));
    (high - low).min()
}

/// Few enough of the points for a hull to be quick: the outermost in each of many directions.
pub fn thinned(points: Vec<Vector>) -> Vec<Vector> {
    /// Directions along each side of a cube's face. A ball's hull is then true to 0.1 % of its radius.
    const GRID: f64 = 32.0;
    if points.len() <= 20_000 {
        return points;
    }
    let [low, high] = bounds(points.iter().copied());
    let (center, size) = (
        (low + high) / 2.0,
        (high - low).add_scalar(f64::MIN_POSITIVE),
    );
    let mut outermost = std::collections::BTreeMap::new();
    for point in points {
        let arm = (point - center).component_div(&size);
        let direction =
            <[i32; 3]>::from((arm / arm.amax()).map(|x| (x * GRID / 2.0).round() as i32));
        let best = outermost.entry(direction).or_insert((0.0, point));
        if arm.norm() > best.0 {
            *best = (arm.norm(), point);
        }
    }
    outermost.into_values().map(|(_, point)| point).collect()
}
