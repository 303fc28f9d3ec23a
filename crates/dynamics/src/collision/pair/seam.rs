//! Keeps bodies from catching on the seams between a solid's parts.
//!
//! A part cannot tell its true edges from those that it shares with a neighbour. But a normal is one
//! of the whole solid only if a probe set off along it finds nothing nearer than its starting point.

use nalgebra::Vector3;

use super::axis::{Axis, gap_along};
use super::solid::Solid;
use super::{Finder, Shape};
use crate::shape::{Bounds, Convex, Kind, Part, Polyhedron, highest};

/// The probe's length, as a share of the pair's size.
const PROBE: f64 = 1e-3;
/// The cosine of the angle, 0.08°, by which a normal may miss the true ones.
const TRUE_ENOUGH: f64 = 1.0 - 1e-6;

impl Finder {
    /// If the axis comes from a seam, puts touches along a true face in place of those from `first`
    /// on, and returns true.
    pub(super) fn mend_seam(
        &mut self,
        shapes: [Shape; 2],
        parts: [Part; 2],
        axis: &Axis,
        first: usize,
    ) -> bool {
        let on_seam =
            |&side: &usize| !self.is_true_normal(shapes[side], parts[side], side, axis, first);
        let Some(side) = (0..2).find(on_seam) else {
            return false;
        };
        self.touches.truncate(first);

        let solids = [0, 1].map(|i| Solid {
            convex: parts[i].convex,
            at: shapes[i].at,
        });
        let sign = if side == 0 { 1.0 } else { -1.0 };
        let normals = parts[side]
            .bare_normals()
            .map(|normal| shapes[side].at.rotation * normal * sign);
        let faces = normals.map(|normal| Axis {
            normal,
            gap: gap_along(solids, &normal),
            flat: true,
        });
        if let Some(face) = highest(faces, |face| face.gap) {
            self.touches_along(solids, &face, 0.0);
            // Points much deeper than the parts overlap lie behind the face, and not against it.
            let deepest = 2.0 * axis.gap.min(0.0) - self.scale.graze;
            self.retain(first, |touch| touch.gap >= deepest);
        }
        true
    }

    fn is_true_normal(
        &self,
        shape: Shape,
        part: Part,
        side: usize,
        axis: &Axis,
        first: usize,
    ) -> bool {
        let touches = &self.touches[first..];
        if matches!(shape.geometry.kind, Kind::Convex(_)) {
            return true;
        }
        let outward = shape
            .at
            .local_direction(&if side == 0 { axis.normal } else { -axis.normal });
        if part
            .bare_normals()
            .any(|normal| normal.dot(&outward) > TRUE_ENOUGH)
        {
            return true;
        }
        if let (Convex::Polyhedron(Polyhedron::Triangle(_, front)), [_, true]) =
            (part.convex, part.covered)
            && front.dot(&outward) < -1e-3
        {
            return false;
        }
        let on_part = |touch: &super::Touch| touch.point + touch.normal * (touch.gap * side as f64);
        let Some(deepest) = highest(touches, |touch| -touch.gap) else {
            // Parts that only graze have nothing to mend; others may yet lie over a face.
            return axis.flat;
        };
        let is_clear = |point| self.is_clear(shape, part, &shape.at.local_point(&point), &outward);
        // The deepest point may be hemmed in by a wall that the rest of the contact is clear of.
        is_clear(on_part(deepest))
            || (touches.len() > 1
                && is_clear(
                    touches.iter().map(on_part).sum::<Vector3<f64>>() / touches.len() as f64,
                ))
    }

    fn is_clear(
        &self,
        shape: Shape,
        part: Part,
        point: &Vector3<f64>,
        outward: &Vector3<f64>,
    ) -> bool {
        let length = PROBE * self.scale.size;
        let nearest = part.convex.nearest(point);
        let probe = point - nearest.normal * nearest.distance.max(0.0) + outward * length;
        let near = Bounds::about(probe, Vector3::repeat(length));
        let is_clear_of = |part: Part| part.convex.nearest(&probe).distance >= TRUE_ENOUGH * length;
        let mut clear = is_clear_of(part);
        if clear {
            shape.geometry.visit_parts(
                |bounds| bounds.meets(&near),
                |part| clear = clear && is_clear_of(part),
            );
        }
        clear
    }
}
