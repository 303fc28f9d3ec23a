//! A convex solid at its place in a pair's frame, which has the world's axes.

use nalgebra::{Matrix3, Vector3};

use crate::shape::{Bounds, Convex, Geometry, Kind, Nearest, Part, Polyhedron, nearest_on_segment};

pub(super) type Segment = [Vector3<f64>; 2];

#[derive(Clone, Copy, Debug)]
pub(in crate::collision) struct Placement {
    pub rotation: Matrix3<f64>,
    pub origin: Vector3<f64>,
    /// How far the shape's centre would move within the horizon of its contacts.
    pub travel: Vector3<f64>,
    /// Its rotation vector over that time, times the radius at which it moves the surface.
    pub spin: Vector3<f64>,
    /// The angle by which a round shape turns about its axis meanwhile. `spin` leaves it out.
    pub roll: f64,
}

impl Placement {
    #[inline(always)]
    pub(super) fn point(&self, local: &Vector3<f64>) -> Vector3<f64> {
        self.rotation * local + self.origin
    }

    #[inline(always)]
    pub(super) fn local_direction(&self, direction: &Vector3<f64>) -> Vector3<f64> {
        self.rotation.transpose() * direction
    }

    #[inline(always)]
    pub(super) fn local_point(&self, point: &Vector3<f64>) -> Vector3<f64> {
        self.local_direction(&(point - self.origin))
    }

    /// The axes and the origin of another placement, in this one's frame.
    #[inline(always)]
    pub(super) fn sees(&self, other: &Self) -> (Matrix3<f64>, Vector3<f64>) {
        (
            self.rotation.transpose() * other.rotation,
            self.local_point(&other.origin),
        )
    }
}

#[derive(Clone, Copy)]
pub(in crate::collision) struct Shape<'a> {
    pub geometry: &'a Geometry,
    pub at: &'a Placement,
}

impl<'a> Shape<'a> {
    pub(super) fn bounds_in(&self, frame: &Placement) -> Bounds {
        let (rotation, origin) = frame.sees(self.at);
        self.geometry.bounds_at(&rotation, &origin)
    }

    pub(super) fn solid(self, Part { convex, covered }: Part<'a>) -> Solid<'a> {
        Solid {
            convex,
            covered,
            whole: self.geometry,
            at: self.at,
        }
    }
}

/// One convex part of a shape.
#[derive(Clone, Copy)]
pub(super) struct Solid<'a> {
    pub convex: &'a Convex,
    pub covered: &'a [bool],
    pub whole: &'a Geometry,
    pub at: &'a Placement,
}

impl<'a> Solid<'a> {
    pub fn polyhedron(&self) -> Option<&'a Polyhedron> {
        match self.convex {
            Convex::Polyhedron(polyhedron) => Some(polyhedron),
            _ => None,
        }
    }

    pub fn bounds_in(&self, frame: &Placement) -> Bounds {
        let (rotation, origin) = frame.sees(self.at);
        self.convex.bounds_at(&rotation, &origin)
    }

    pub fn is_whole(&self) -> bool {
        matches!(self.whole.kind, Kind::Convex(_))
    }

    /// The most by which the shape's turning carries any point of this part along a unit direction.
    pub fn turning_along(&self, direction: &Vector3<f64>) -> f64 {
        let (spin, radius) = (&self.at.spin, self.whole.radius);
        // A point at the arm r moves by θ × r, which is r · (direction × θ) along it, and curves by θ² r / 2.
        let (curve, across) = (spin.norm_squared() / (2.0 * radius), direction.cross(spin));
        let length = across.norm();
        if length == 0.0 {
            return curve;
        }
        let across = self.at.local_direction(&across) / length;
        let arm = self.convex.reach(&across) - across.dot(&self.whole.center);
        curve + arm.max(0.0) * length / radius
    }

    /// The outward normal, if this is a triangle of a closed mesh.
    pub fn front(&self) -> Option<Vector3<f64>> {
        match (self.convex, self.covered) {
            (Convex::Polyhedron(Polyhedron::Triangle(_, front)), [_, true]) => {
                Some(self.at.rotation * front)
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub fn reach(&self, direction: &Vector3<f64>) -> f64 {
        self.at.origin.dot(direction) + self.convex.reach(&self.at.local_direction(direction))
    }

    /// The centre of its bounds, in its own frame.
    #[inline]
    pub fn middle(&self) -> Vector3<f64> {
        self.convex.bounds().center()
    }

    pub fn center(&self) -> Vector3<f64> {
        self.at.point(&self.middle())
    }

    pub fn support(&self, direction: &Vector3<f64>) -> Vector3<f64> {
        self.at
            .point(&self.convex.support(&self.at.local_direction(direction)))
    }

    pub fn nearest(&self, point: &Vector3<f64>) -> Nearest {
        let local = self.convex.nearest(&self.at.local_point(point));
        Nearest {
            normal: self.at.rotation * local.normal,
            ..local
        }
    }

    pub fn face_normals(&self) -> impl Iterator<Item = Vector3<f64>> {
        self.convex
            .face_normals()
            .map(|normal| self.at.rotation * normal)
    }

    /// The normals of the faces that belong to the whole shape's surface.
    pub fn exposed_normals(&self) -> impl Iterator<Item = Vector3<f64>> {
        let faces = self.face_normals().enumerate();
        faces
            .filter(|(face, _)| self.covered.get(*face) != Some(&true))
            .map(|(_, normal)| normal)
    }

    /// The normal of a frustum's side, where that faces `direction`.
    pub fn round_side(&self, direction: &Vector3<f64>) -> Option<Vector3<f64>> {
        let Convex::Frustum(frustum) = self.convex else {
            return None;
        };
        Some(self.at.rotation * frustum.side_normal(&self.at.local_direction(direction)))
    }

    pub fn edges(&self) -> impl Iterator<Item = Segment> {
        let edges = self
            .polyhedron()
            .into_iter()
            .flat_map(|p| p.edges().iter().map(|edge| p.ends(edge)));
        edges.map(|ends| ends.map(|end| self.at.point(&end)))
    }

    /// The axis of a capsule or a frustum, from end to end.
    pub fn spine(&self) -> Option<Segment> {
        let heights = match *self.convex {
            Convex::Capsule { half, .. } => [-half, half],
            Convex::Frustum(frustum) => frustum.heights,
            _ => return None,
        };
        Some(heights.map(|height| self.at.point(&(Vector3::z() * height))))
    }

    /// The ridge: the straight line of the surface that runs through its farthest point along `direction`
    /// and stays farthest. Where there is none, both ends are that point.
    pub fn ridge(&self, direction: &Vector3<f64>) -> Segment {
        let local = self.at.local_direction(direction);
        let ends = match self.convex {
            Convex::Polyhedron(polyhedron) => polyhedron.support_edge(&local),
            Convex::Frustum(frustum) => frustum.side_line(&local),
            &Convex::Capsule { radius, half } => {
                [-half, half].map(|z| Vector3::z() * z + local * radius)
            }
            Convex::Sphere(_) | Convex::Ellipsoid(_) => [self.convex.support(&local); 2],
        };
        ends.map(|end| self.at.point(&end))
    }
}

/// The points at which two segments come nearest.
pub(super) fn nearest_points(a: Segment, b: Segment) -> Segment {
    let (along_a, along_b) = (a[1] - a[0], b[1] - b[0]);
    let across = along_a.cross(&along_b);
    let share = (b[0] - a[0]).cross(&along_b).dot(&across) / across.norm_squared();
    let start = if share.is_finite() {
        a[0] + along_a * share.clamp(0.0, 1.0)
    } else {
        a[0]
    };
    let on_b = nearest_on_segment(&start, b);
    let on_a = nearest_on_segment(&on_b, a);
    [on_a, nearest_on_segment(&on_a, b)]
}
