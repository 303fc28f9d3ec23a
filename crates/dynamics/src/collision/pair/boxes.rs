//! A fast path for the commonest pair, two boxes, whose fifteen axes have a closed form.

use nalgebra::{Matrix3, Vector3};

use super::axis::{Axis, MIN_IMPROVEMENT};
use super::convex::TOGETHER;
use super::finder::ManifoldFinder;
use super::manifold::{ManifoldPoint, NEGLIGIBLE};
use super::motion::FAST;
use super::solid::{Placement, Solid};
use crate::shape::highest;

/// Edges with a smaller squared sine between them are parallel, and give no axis.
const PARALLEL: f64 = 1e-12;

/// A rectangle cut by four lines has eight corners at most.
struct Polygon {
    corners: [Vector3<f64>; 8],
    count: usize,
}

/// The second box in the first one's frame.
struct View {
    /// Its half edges, as columns.
    edges: Matrix3<f64>,
    center: Vector3<f64>,
    /// The gap along each of the first box's axes.
    gaps: Vector3<f64>,
}

impl View {
    #[inline(always)]
    fn new(
        half: &Vector3<f64>,
        other_half: &Vector3<f64>,
        axes: &Matrix3<f64>,
        center: Vector3<f64>,
    ) -> Self {
        let edges = Matrix3::from_fn(|row, column| axes[(row, column)] * other_half[column]);
        let reach = |i: usize| edges[(i, 0)].abs() + edges[(i, 1)].abs() + edges[(i, 2)].abs();
        Self {
            edges,
            center,
            gaps: Vector3::from_fn(|i, _| center[i].abs() - half[i] - reach(i)),
        }
    }
}

/// The largest gap across an edge of each box, and that direction from the first. `axes` and `center`
/// are the second box's in the first one's frame.
#[inline(always)]
fn across_edges(
    [half, other]: [&Vector3<f64>; 2],
    axes: &Matrix3<f64>,
    center: &Vector3<f64>,
) -> (f64, Vector3<f64>) {
    let (spread, mut gaps) = (axes.abs(), Matrix3::zeros());
    for (i, i1, i2) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
        for (j, j1, j2) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
            let offset = center[i2] * axes[(i1, j)] - center[i1] * axes[(i2, j)];
            let own = half[i1] * spread[(i2, j)] + half[i2] * spread[(i1, j)];
            let theirs = other[j1] * spread[(i, j2)] + other[j2] * spread[(i, j1)];
            let square = axes[(i1, j)].powi(2) + axes[(i2, j)].powi(2);
            let gap = offset.abs() - own - theirs;
            gaps[(i, j)] = if square > PARALLEL {
                gap * gap.abs() / square
            } else {
                f64::MIN
            };
        }
    }
    let best = highest(0..9, |&index| gaps[index]).unwrap_or(0);
    let across = Vector3::ith(best % 3, 1.0).cross(&axes.column(best / 3));
    let gap = gaps[best].abs().sqrt().copysign(gaps[best]);
    (gap, across * across.dot(center).signum())
}

impl ManifoldFinder {
    /// Adds the points. Returns their axis, if the boxes' travel may yet change them.
    pub(super) fn boxes(&mut self, halves: [&Vector3<f64>; 2], solids: [Solid; 2]) -> Option<Axis> {
        let ([a, b], scale) = (solids.map(|solid| solid.at), self.scale);
        let a_from_b = a.rotation.transpose() * b.rotation;
        let from_a = View::new(halves[0], halves[1], &a_from_b, a.local_point(&b.origin));
        let from_b = View::new(
            halves[1],
            halves[0],
            &a_from_b.transpose(),
            b.local_point(&a.origin),
        );
        let ((axis_a, gap_a), (axis_b, gap_b)) = (from_a.gaps.argmax(), from_b.gaps.argmax());
        let gap = gap_a.max(gap_b);
        if gap > scale.envelope {
            self.clearance = Some(gap);
            return None;
        }
        let is_on_b = gap_b > gap_a + 1e-3 * scale.graze;
        let (at, view, axis, sign) = match is_on_b {
            true => (b, &from_b, axis_b, -1.0),
            false => (a, &from_a, axis_a, 1.0),
        };
        let normal = at.rotation.column(axis) * (sign * view.center[axis].signum());
        let travel = b.travel - a.travel;
        let closing = -normal.dot(&travel);
        let grazes = [1, 2]
            .iter()
            .any(|side| view.gaps[(axis + side) % 3] > -scale.graze);
        // Unless the plane would stop them, boxes that only graze have no points.
        if grazes && gap >= closing.max(-scale.graze) {
            return None;
        }
        let (edge_gap, across) = across_edges(halves, &a_from_b, &from_a.center);
        if edge_gap > scale.envelope {
            self.clearance = Some(edge_gap);
            return None;
        }
        // Fast boxes that are apart and closing may yet pass each other.
        let may_pass = gap > scale.graze && gap < closing && travel.norm() >= FAST * scale.size;
        let lies = !grazes
            && edge_gap <= gap + scale.graze
            && match is_on_b {
                true => self.flipped(|it| it.box_on_face(halves[1], b, view, axis, halves[0])),
                false => self.box_on_face(halves[0], a, view, axis, halves[1]),
            };
        let mut axis = Axis {
            normal,
            gap,
            flat: true,
        };
        // A shallow graze keeps the face's axis, along which it has no points.
        let is_settled = lies || (grazes && gap >= -NEGLIGIBLE * scale.size);
        if !is_settled && edge_gap > gap + MIN_IMPROVEMENT * scale.size {
            (axis.normal, axis.gap, axis.flat) = (a.rotation * across.normalize(), edge_gap, false);
        }
        if !lies {
            self.points_along(solids, &axis, TOGETHER * scale.size);
        }
        (may_pass || !lies).then_some(axis)
    }

    fn box_on_face(
        &mut self,
        half: &Vector3<f64>,
        at: &Placement,
        other: &View,
        axis: usize,
        other_half: &Vector3<f64>,
    ) -> bool {
        let (scale, sign) = (self.scale, other.center[axis].signum());
        let sideways = [(axis + 1) % 3, (axis + 2) % 3];
        let facing = Vector3::from_fn(|i, _| other.edges[(axis, i)] / other_half[i]).iamax();
        let edge = |i: usize| -> Vector3<f64> { other.edges.column((facing + i) % 3).into() };
        let middle = other.center - edge(0) * (sign * other.edges[(axis, facing)].signum());
        let (u, v) = (edge(1), edge(2));
        let mut face = Polygon {
            corners: [middle; 8],
            count: 4,
        };
        face.corners[..4].copy_from_slice(&[
            middle + u + v,
            middle - u + v,
            middle - u - v,
            middle + u - v,
        ]);
        for side in sideways {
            face.cut(|corner| corner[side] - half[side], scale.graze);
            face.cut(|corner| -corner[side] - half[side], scale.graze);
        }

        let corners = &face.corners[..face.count];
        let gap_at = |corner: &Vector3<f64>| corner[axis] * sign - half[axis];
        if !corners
            .iter()
            .any(|corner| gap_at(corner) <= other.gaps[axis] + scale.graze)
        {
            return false;
        }
        let normal = at.rotation.column(axis) * sign;
        for corner in corners {
            let gap = gap_at(corner);
            if gap <= scale.envelope {
                self.points.push(ManifoldPoint {
                    point: at.point(corner) - normal * gap,
                    normal,
                    gap,
                });
            }
        }
        true
    }
}

impl Polygon {
    #[inline(always)]
    fn cut(&mut self, beyond: impl Fn(&Vector3<f64>) -> f64, slack: f64) {
        if self.corners[..self.count]
            .iter()
            .all(|corner| beyond(corner) <= slack)
        {
            return;
        }
        let (corners, count) = (self.corners, std::mem::take(&mut self.count));
        super::patch::cut_polygon(&corners[..count], beyond, slack, |corner| {
            self.corners[self.count.min(7)] = corner;
            self.count = (self.count + 1).min(8);
        });
    }
}
