//! Convex solids and boxes that hold a solid.

use nalgebra::{Matrix3, Vector3};

use super::bounds::Bounds;
use super::convex::Convex;
use super::frustum::Frustum;
use super::geometry::{Geometry, Kind};
use super::iter::highest;

/// A hull with more corners is as slow to search as the few parts that are near a contact.
const MAX_HULL_CORNERS: usize = 100;
/// A solid with more pieces seldom has such a hull, and takes long to prove it.
const MAX_HULL_PIECES: usize = 200;

impl Geometry {
    /// The convex hull of a solid of several parts, if that is a polyhedron with few corners.
    pub(super) fn simple_hull(&self) -> Option<Self> {
        match &self.kind {
            Kind::Compound(pieces, _) if pieces.convexes.len() <= MAX_HULL_PIECES => {
                let mut corners = Vec::new();
                for piece in &pieces.convexes {
                    let Convex::Polyhedron(polyhedron) = piece else {
                        return None;
                    };
                    corners.extend(polyhedron.vertices());
                }
                Self::hull(&corners).ok().filter(|hull| {
                    matches!(&hull.kind, Kind::Convex(Convex::Polyhedron(it)) if it.vertices().count() <= MAX_HULL_CORNERS)
                })
            }
            Kind::Union(both) => {
                let hull = both[1].hull.as_deref()?;
                let Kind::Convex(convex) = &hull.kind else {
                    return None;
                };
                let mut planes = (0..convex.face_count()).map(|face| convex.face_plane(face));
                let slack = 1e-6 * self.radius;
                let holds = planes.all(|(normal, level)| both[0].reach(&normal) <= level + slack);
                holds.then(|| hull.clone())
            }
            _ => None,
        }
    }

    /// The farthest point along a unit direction of some convex solid that holds this one.
    #[inline]
    pub(crate) fn support(&self, direction: &Vector3<f64>) -> Vector3<f64> {
        let farthest = |points: &mut dyn Iterator<Item = Vector3<f64>>| {
            highest(points, |point| point.dot(direction)).unwrap_or_default()
        };
        match (&self.kind, &self.hull) {
            (Kind::Convex(convex), _) => convex.support(direction),
            (_, Some(hull)) => hull.support(direction),
            (Kind::Revolution(solid), _) => {
                let (radial, rims) = (Frustum::radial(direction), solid.section().rims);
                farthest(&mut rims.iter().map(|rim| (radial * rim.at.x).push(rim.at.y)))
            }
            (Kind::Union(both), _) => farthest(&mut both.iter().map(|it| it.support(direction))),
            _ => self.center + self.half.zip_map(direction, f64::copysign),
        }
    }

    /// Bounds that hold the solid once it is turned and then moved.
    #[inline]
    pub(crate) fn bounds_at(&self, rotation: &Matrix3<f64>, origin: &Vector3<f64>) -> Bounds {
        match &self.kind {
            Kind::Convex(convex) => convex.bounds_at(rotation, origin),
            _ => Bounds::about(rotation * self.center + origin, self.half_lengths(rotation)),
        }
    }

    /// The half lengths of a box that holds the turned solid. A wheel's stay the same as it rolls.
    #[inline]
    pub(crate) fn half_lengths(&self, rotation: &Matrix3<f64>) -> Vector3<f64> {
        let (half, round) = (&self.half, self.is_round());
        Vector3::from_fn(|i, _| {
            let [x, y, z] = [0, 1, 2].map(|axis| rotation[(i, axis)]);
            let across = if round {
                (x * x + y * y).sqrt() * half.x
            } else {
                x.abs() * half.x + y.abs() * half.y
            };
            self.radius.min(across + z.abs() * half.z)
        })
    }
}

impl Convex {
    /// Its bounds once it is turned and then moved.
    #[inline]
    pub fn bounds_at(&self, rotation: &Matrix3<f64>, origin: &Vector3<f64>) -> Bounds {
        let turned = match self {
            Self::Polyhedron(polyhedron) => {
                Bounds::from_points(polyhedron.vertices().map(|vertex| rotation * vertex))
            }
            Self::Frustum(Frustum { radii, heights }) => {
                let axis: Vector3<f64> = rotation.column(2).into();
                let across = axis.map(|cosine| (1.0 - cosine * cosine).max(0.0).sqrt());
                let rim = |end: usize| {
                    [1.0, -1.0].map(|side| axis * heights[end] + across * (side * radii[end]))
                };
                let ([a, b], [c, d]) = (rim(0), rim(1));
                Bounds::from_points([a, b, c, d])
            }
            _ => Bounds::from_reach(|direction| self.reach(&rotation.tr_mul(&direction))),
        };
        Bounds {
            low: turned.low + origin,
            high: turned.high + origin,
        }
    }
}
