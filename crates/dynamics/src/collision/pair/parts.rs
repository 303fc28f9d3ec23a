//! Finds the pairs of convex parts of two shapes that are near each other.

use nalgebra::{Matrix3, Vector3};

use super::solid::{Shape, Solid};
use crate::shape::{Bounds, Kind};

/// Visits at least the pairs of parts that are within `range`, each in the order of the shapes.
pub(super) fn visit_near_parts([a, b]: [Shape; 2], range: f64, mut visit: impl FnMut([Solid; 2])) {
    // Each part of the coarser shape searches the tree of the finer.
    let coarseness = |shape: Shape| {
        (
            matches!(shape.geometry.kind, Kind::Convex(_)),
            shape.geometry.radius,
        )
    };
    let is_swapped = coarseness(b) > coarseness(a);
    let [coarse, fine] = if is_swapped { [b, a] } else { [a, b] };
    let (rotation, origin) = fine.at.sees(coarse.at);
    let spread = rotation.abs();
    let turned = |bounds: &Bounds| TurnedBox {
        rotation: &rotation,
        spread: &spread,
        center: rotation * bounds.center() + origin,
        half: bounds.half().add_scalar(range),
    };
    let whole = Bounds::about(fine.geometry.center, fine.geometry.half);
    let is_near = |bounds: &Bounds| {
        let own = turned(bounds);
        // Small branches that lie within the finer shape's bounds may well lie in a hollow of it.
        own.meets(&whole) && (is_large(bounds, fine) || fine.geometry.has_part_in(&own.bounds()))
    };
    coarse.geometry.visit_parts(is_near, |part| {
        let (solid, own) = (coarse.solid(part), turned(&part.convex.bounds()));
        let around = part.convex.bounds_at(&rotation, &origin).widened(range);
        // The box around a large part is loose, but its tangent plane toward the finer shape is not.
        let plane = is_large(&around, fine).then(|| {
            let normal = solid.nearest(&fine.at.point(&fine.geometry.center)).normal;
            let level = normal.dot(&fine.at.origin) - solid.reach(&normal) - range;
            (fine.at.local_direction(&-normal), level)
        });
        let is_near = |bounds: &Bounds| {
            bounds.meets(&around) && plane.is_none_or(|(down, level)| bounds.reach(&down) >= level)
        };
        fine.geometry.visit_parts(is_near, |other| {
            if plane.is_none_or(|(down, level)| other.convex.reach(&down) >= level)
                && own.meets(&other.convex.bounds())
            {
                let other = fine.solid(other);
                visit(if is_swapped {
                    [other, solid]
                } else {
                    [solid, other]
                });
            }
        });
    });
}

fn is_large(bounds: &Bounds, other: Shape) -> bool {
    (bounds.high - bounds.low).norm_squared() > other.geometry.radius.powi(2)
}

/// A box of one shape in the frame of the other.
struct TurnedBox<'a> {
    rotation: &'a Matrix3<f64>,
    /// The rotation's absolute values.
    spread: &'a Matrix3<f64>,
    center: Vector3<f64>,
    half: Vector3<f64>,
}

impl TurnedBox<'_> {
    #[inline(always)]
    fn bounds(&self) -> Bounds {
        Bounds::about(self.center, self.spread * self.half)
    }

    /// Whether none of the 15 separating axes of two boxes parts it from these bounds.
    #[inline]
    fn meets(&self, other: &Bounds) -> bool {
        if !self.bounds().meets(other) {
            return false;
        }
        let (offset, half) = (self.center - other.center(), other.half());
        // Axes across parallel edges have no length, and must not part the boxes by round-off.
        let round_off = 1e-12 * (half.sum() + self.half.sum());
        for j in 0..3 {
            let (axis, spread) = (self.rotation.column(j), self.spread.column(j));
            let mut is_parted = offset.dot(&axis).abs() > self.half[j] + half.dot(&spread);
            let (j1, j2) = ((j + 1) % 3, (j + 2) % 3);
            for i in 0..3 {
                let (i1, i2) = ((i + 1) % 3, (i + 2) % 3);
                let theirs = half[i1] * spread[i2] + half[i2] * spread[i1];
                let own =
                    self.half[j1] * self.spread[(i, j2)] + self.half[j2] * self.spread[(i, j1)];
                let across = offset[i2] * axis[i1] - offset[i1] * axis[i2];
                is_parted |= across.abs() > theirs + own + round_off;
            }
            if is_parted {
                return false;
            }
        }
        true
    }
}
