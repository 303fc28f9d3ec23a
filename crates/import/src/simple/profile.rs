//! The half section of the solid that a mesh sweeps as it turns about Z.

use super::polyline::{Point, simplified, snapped};
use super::slices::Slice;

/// Slices with more rings than this in all are of no turned part, and slow to simplify.
const MAX_RINGS: usize = 4000;
/// A groove is narrow if its crests are within this share of their radius of each other.
const NARROW: f64 = 0.4;

/// The anticlockwise border of the slices' rings, less closed voids. `None` unless they hang together.
pub fn trace(slices: &[Slice]) -> Option<Vec<Point>> {
    let (mut ends, mut rows) = (Vec::new(), Vec::new());
    rows.push(0..0);
    for slice in slices {
        let first = ends.len();
        let radii = slice.rings.as_flattened().iter();
        ends.extend(radii.map(|&radius| Point::new(radius, slice.z)));
        rows.push(first..ends.len());
    }
    rows.push(0..0);
    if ends.len() > 2 * MAX_RINGS {
        return None;
    }
    // Between two slices the border runs wherever just one of them has material. So their ends, in
    // the order of their radii, are joined in twos. Each end has a link below it and one above.
    let mut links = vec![[(0, 0); 2]; ends.len()];
    for pair in rows.windows(2) {
        let lower = pair[0].clone().map(|end| (end, 1));
        let mut both: Vec<_> = lower.chain(pair[1].clone().map(|end| (end, 0))).collect();
        both.sort_by(|a, b| ends[a.0].x.total_cmp(&ends[b.0].x));
        for &[a, b] in both.as_chunks().0 {
            links[a.0][a.1] = b;
            links[b.0][b.1] = a;
        }
    }
    let (mut seen, mut borders) = (vec![false; ends.len()], Vec::new());
    // From the outer end of a ring the border runs up.
    for start in (1..ends.len()).step_by(2) {
        let (mut border, mut end, mut way) = (Vec::new(), start, 1);
        while !std::mem::replace(&mut seen[end], true) {
            border.push(ends[end]);
            let (next, arrival) = links[end][way];
            (end, way) = (next, 1 - arrival);
        }
        let sides = crate::mesh::sides(&border);
        let area: f64 = sides.map(|(a, b)| (a - border[0]).perp(&(b - a))).sum();
        borders.push((area, border));
    }
    // A sharp ridge leaves specks where it is thinner than it leans from slice to slice.
    borders.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (area, border) = borders.pop()?;
    let is_alone = borders.iter().all(|other| other.0 < 1e-4 * area);
    is_alone.then_some(border)
}

/// The fewest corners within `tolerance` of a border, moved onto the mesh's `vertices`. Walls that
/// are flat or cylindrical to within `noise` become exactly so.
pub fn corners(border: &[Point], tolerance: f64, vertices: &[Point], noise: f64) -> Vec<Point> {
    let mut corners = simplified(border, tolerance);
    for index in 0..corners.len() {
        let mut corner = snapped(corners[index], vertices, 8.0 * noise);
        for axis in 0..2 {
            let known = corners[..index].iter().map(|known| known[axis]);
            let mut known = known.chain((axis == 0).then_some(0.0));
            let same = known.find(|value| (value - corner[axis]).abs() < noise);
            corner[axis] = same.unwrap_or(corner[axis]);
        }
        corners[index] = corner;
    }
    corners
}

/// Fills each row of narrow grooves up to `depth` deep, whose crests are level within `tolerance`.
/// A single groove stays, as it is there to hold something.
pub fn without_ribs(mut corners: Vec<Point>, depth: f64, tolerance: f64) -> Vec<Point> {
    let mut start = 0;
    while start < corners.len() {
        let first = corners[start];
        let (mut last, mut grooves) = (start, 0);
        for (index, corner) in corners.iter().enumerate().skip(start + 1) {
            // The material is inward of a wall that runs up.
            let sunk = (first.x - corner.x) * (corner.y - first.y).signum();
            let is_wide = (corner.y - corners[last].y).abs() > NARROW * first.x;
            if corner.y != first.y && (is_wide || !(-tolerance..=depth).contains(&sunk)) {
                break;
            }
            if (first.x - corner.x).abs() <= tolerance {
                grooves += usize::from(index > last + 1);
                last = index;
            }
        }
        if grooves > 1 {
            corners.drain(start + 1..last);
        }
        start += 1;
    }
    corners
}
