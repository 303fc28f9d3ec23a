//! The axes about which a mesh may be round, or along which it may be extruded.

use std::collections::BTreeMap;

use nalgebra::{Isometry3, Matrix3, UnitQuaternion, Vector2};
use trunnion_dynamics::shape::MassProperties;

use crate::mesh::Surface;
use crate::types::Vector;

/// Directions within this angle, in radians, are one.
const PARALLEL: f64 = 1e-3;
/// How many of the largest flat areas give their normals. A hexagon bolt has four.
const MAX_NORMALS: usize = 6;
/// A thread or a flat unbalances a round part by less than this share of its spread or its radius.
const IMBALANCE: f64 = 0.2;

/// The normals of the largest flat areas, largest first.
pub fn flat_normals(surface: &Surface) -> Vec<Vector> {
    let mut areas = BTreeMap::new();
    for [a, b, c] in surface.faces() {
        let area = (b - a).cross(&(c - a));
        if let Some(normal) = area.try_normalize(0.0) {
            let key: [i32; 3] = normal.map(|x| (x / PARALLEL).round() as i32).into();
            let opposite = key.map(|x| -x);
            let sign = if key > opposite { 1.0 } else { -1.0 };
            *areas.entry(key.max(opposite)).or_insert(Vector::zeros()) += area * sign;
        }
    }
    let mut areas: Vec<_> = areas.into_values().collect();
    areas.sort_by(|a, b| b.norm_squared().total_cmp(&a.norm_squared()));
    areas
        .iter()
        .take(MAX_NORMALS)
        .map(Vector::normalize)
        .collect()
}

/// A rotation that takes Z to a direction or to its opposite.
pub fn turn_to(direction: &Vector) -> UnitQuaternion<f64> {
    let upward = direction * direction.z.signum();
    UnitQuaternion::rotation_between(&Vector::z(), &upward).unwrap_or_default()
}

/// Frames whose Z axes are those about which the mass is nearly balanced.
pub fn balanced_frames(surface: &Surface, mass: &MassProperties) -> Vec<Isometry3<f64>> {
    let spread = Matrix3::from_diagonal_element(mass.inertia.trace() / 2.0) - mass.inertia;
    let principal = spread.symmetric_eigen().eigenvectors;
    let others = (0..3).flat_map(|i| [Vector::ith(i, 1.0), principal.column(i).into()]);
    let mut directions: Vec<Vector> = Vec::new();
    for direction in flat_normals(surface).into_iter().chain(others) {
        if (directions.iter()).all(|known| known.cross(&direction).norm() > PARALLEL) {
            directions.push(direction);
        }
    }
    let frame = |direction: &Vector| {
        let rotation = turn_to(direction);
        let axes = rotation.to_rotation_matrix().into_inner();
        let seen = axes.transpose() * spread * axes;
        let oval = (seen.m11 - seen.m22).hypot(2.0 * seen.m12);
        let skew = seen.m13.hypot(seen.m23);
        if oval.max(4.0 * skew) > IMBALANCE * (seen.m11 + seen.m22) {
            return None;
        }
        let across = surface.vertices.iter().map(|at| axes.tr_mul(at).xy());
        let (center, radius) = enclosing_circle(across.collect());
        let offset = (axes.tr_mul(&mass.center).xy() - center).norm();
        let origin = axes * center.push(0.0);
        (offset < IMBALANCE * radius).then(|| Isometry3::from_parts(origin.into(), rotation))
    };
    directions.iter().filter_map(frame).collect()
}

/// The centre and radius of the smallest circle around some points, by Welzl's method.
fn enclosing_circle(points: Vec<Vector2<f64>>) -> (Vector2<f64>, f64) {
    // The method takes linear time if the points come in no order. The multiplier is 2⁶⁴ / φ.
    let mut order: Vec<_> = (0..points.len()).collect();
    order.sort_by_key(|&index| (index as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let points: Vec<_> = order.into_iter().map(|index| points[index]).collect();
    let is_outside = |point: &Vector2<f64>, (center, radius): (Vector2<f64>, f64)| {
        (point - center).norm() > radius * (1.0 + 1e-9)
    };
    let mut circle = (points.first().copied().unwrap_or_default(), 0.0);
    for (i, a) in points.iter().enumerate() {
        if !is_outside(a, circle) {
            continue;
        }
        circle = (*a, 0.0);
        for (j, b) in points[..i].iter().enumerate() {
            if !is_outside(b, circle) {
                continue;
            }
            circle = (a.lerp(b, 0.5), (b - a).norm() / 2.0);
            for c in &points[..j] {
                if is_outside(c, circle) {
                    let (u, v) = (b - a, c - a);
                    let across = v * u.norm_squared() - u * v.norm_squared();
                    let arm = Vector2::new(across.y, -across.x) / (2.0 * u.perp(&v));
                    circle = (a + arm, arm.norm());
                }
            }
        }
    }
    circle
}
