//! Closed polygons with fewer corners.

use nalgebra::{SVector, Vector2};

pub type Point = Vector2<f64>;

pub fn nearest_on_segment(point: &Point, [start, end]: [Point; 2]) -> Point {
    let along = end - start;
    let share = along.dot(&(point - start)) / along.norm_squared().max(f64::MIN_POSITIVE);
    start + along * share.clamp(0.0, 1.0)
}

/// Drops the corner whose loss moves the polygon least, for as long as it stays within `tolerance`
/// of all the given ones.
pub fn simplified(corners: &[Point], tolerance: f64) -> Vec<Point> {
    let error = |kept: &[usize], at: usize| {
        let [before, after] = [at + kept.len() - 1, at + 1].map(|at| kept[at % kept.len()]);
        let between = 1..(after + corners.len() - before) % corners.len();
        let lost = between.map(|step| corners[(before + step) % corners.len()]);
        let side = [corners[before], corners[after]];
        lost.map(|point| (point - nearest_on_segment(&point, side)).norm())
            .fold(0.0, f64::max)
    };
    let mut kept: Vec<_> = (0..corners.len()).collect();
    let mut errors: Vec<_> = (0..kept.len()).map(|at| error(&kept, at)).collect();
    while kept.len() > 3 {
        let least = (0..kept.len()).min_by(|&a, &b| errors[a].total_cmp(&errors[b]));
        let Some(at) = least.filter(|&at| errors[at] <= tolerance) else {
            break;
        };
        kept.remove(at);
        errors.remove(at);
        for neighbor in [at + kept.len() - 1, at].map(|at| at % kept.len()) {
            errors[neighbor] = error(&kept, neighbor);
        }
    }
    kept.into_iter().map(|index| corners[index]).collect()
}

/// The nearest of the targets if that is within `range`, or else the point itself.
pub fn snapped<const N: usize>(
    point: SVector<f64, N>,
    targets: &[SVector<f64, N>],
    range: f64,
) -> SVector<f64, N> {
    let distance = |target: &SVector<f64, N>| (target - point).norm_squared();
    let near = targets.iter().filter(|at| distance(at) < range * range);
    *near
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        .unwrap_or(&point)
}
