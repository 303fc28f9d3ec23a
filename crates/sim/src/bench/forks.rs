//! Finds the heel of the forks from their shapes.

use nalgebra::Point3;

/// The face of the forks is measured this far above their blades, in metres, clear of the bend.
const ABOVE_BLADES: f64 = 0.1;

/// The point midway between the forks where their top meets their face. The edges are those of the
/// forks and their carriage, with X toward the tips and Z up.
pub(super) fn heel(edges: &[[Point3<f64>; 2]]) -> Option<Point3<f64>> {
    let [back, tip] = span(edges.iter().flatten().copied(), 0)?;
    // Midway along, there is nothing but the blades.
    let blades = cut(edges, 0, back.midpoint(tip));
    let ([right, left], [_, top]) = (span(blades.clone(), 1)?, span(blades, 2)?);
    let face = span(cut(edges, 2, top + ABOVE_BLADES), 0).map_or(back, |[_, front]| front);
    Some(Point3::new(face, right.midpoint(left), top))
}

/// The points at which edges cross the plane where a coordinate has this value.
fn cut(
    edges: &[[Point3<f64>; 2]],
    axis: usize,
    at: f64,
) -> impl Iterator<Item = Point3<f64>> + Clone {
    edges.iter().filter_map(move |[from, to]| {
        let share = (at - from[axis]) / (to[axis] - from[axis]);
        (0.0..=1.0).contains(&share).then(|| from.lerp(to, share))
    })
}

/// The least and the greatest of a coordinate.
fn span(points: impl Iterator<Item = Point3<f64>>, axis: usize) -> Option<[f64; 2]> {
    let spans = points.map(|point| [point[axis]; 2]);
    spans.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}
