//! Where a ray meets a solid, for picking.

use nalgebra::Vector3;

use super::{Bounds, Convex, Geometry, Kind};

/// A ray this near to a surface, as a share of the lengths involved, has met it.
const ARRIVED: f64 = 1e-12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayHit {
    /// The hit is at `origin + distance * direction`.
    pub distance: f64,
    /// The surface's unit normal there, on the side of the ray.
    pub normal: Vector3<f64>,
}

impl Geometry {
    /// The first place where a ray, given in the shape's frame, enters the solid.
    pub fn cast_ray(&self, origin: &Vector3<f64>, direction: &Vector3<f64>) -> Option<RayHit> {
        if self.is_plane() {
            let hit = RayHit {
                distance: -origin.z / direction.z,
                normal: Vector3::z(),
            };
            return (origin.z >= 0.0 && direction.z < 0.0).then_some(hit);
        }
        let tolerance = ARRIVED * (origin.norm() + self.bounding_radius());
        let mut first: Option<RayHit> = None;
        self.visit_parts(
            |bounds| crosses(&bounds.widened(tolerance), origin, direction),
            |part| {
                let hits =
                    first
                        .into_iter()
                        .chain(enter(part.convex, origin, direction, tolerance));
                first = super::highest(hits, |hit| -hit.distance);
            },
        );
        first
    }

    /// Whether a point lies within a solid that is not convex.
    pub(crate) fn encloses(&self, point: &Vector3<f64>) -> bool {
        match &self.kind {
            Kind::Revolution(solid) => solid.contains([point.xy().norm(), point.z].into()),
            Kind::Compound(pieces, _) => {
                let (spot, mut inside) = (Bounds::of([*point]), false);
                pieces.visit(
                    |bounds| bounds.meets(&spot),
                    |part| inside |= part.convex.nearest(point).distance <= 0.0,
                );
                inside
            }
            Kind::Mesh(mesh) if mesh.closed => {
                // From within, a ray crosses the skin an odd number of times. This one is skew to
                // the edges that parts usually have.
                let (direction, mut inside) = (Vector3::new(0.3719, 0.5281, 0.7634), false);
                let tolerance = ARRIVED * (point.norm() + self.bounding_radius());
                mesh.visit(
                    |bounds| crosses(&bounds.widened(tolerance), point, &direction),
                    |part| inside ^= enter(part.convex, point, &direction, tolerance).is_some(),
                );
                inside
            }
            _ => false,
        }
    }
}

/// Steps from tangent plane to tangent plane. That is Newton's method on a convex function, so it
/// never oversteps.
fn enter(
    convex: &Convex,
    origin: &Vector3<f64>,
    direction: &Vector3<f64>,
    tolerance: f64,
) -> Option<RayHit> {
    let mut hit: Option<RayHit> = None;
    for _ in 0..64 {
        let gone = hit.map_or(0.0, |hit| hit.distance);
        let nearest = convex.nearest(&(origin + direction * gone));
        let closing = -nearest.normal.dot(direction);
        if nearest.distance <= tolerance {
            let normal = hit?.normal;
            let sharper = if closing > 0.0 && !matches!(convex, Convex::Polyhedron(_)) {
                nearest.normal
            } else {
                normal
            };
            return Some(RayHit {
                distance: gone,
                normal: sharper,
            });
        }
        if closing <= 0.0 {
            break;
        }
        hit = Some(RayHit {
            distance: gone + nearest.distance / closing,
            normal: nearest.normal,
        });
    }
    None
}

fn crosses(bounds: &Bounds, origin: &Vector3<f64>, direction: &Vector3<f64>) -> bool {
    let [low, high] =
        [bounds.low, bounds.high].map(|corner| (corner - origin).component_div(direction));
    low.inf(&high).max().max(0.0) <= low.sup(&high).min()
}
