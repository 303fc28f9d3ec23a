//! The kinds of solid, and how each is made.

use std::sync::Arc;

use nalgebra::{Vector2, Vector3};

use super::bounds::Bounds;
use super::convex::Convex;
use super::error::{GeometryError, lengths, positive};
use super::frustum::Frustum;
use super::mesh::Mesh;
use super::outline::Outline;
use super::parts::{Part, Pieces};
use super::polyhedron::Polyhedron;
use super::revolution::Revolution;
use super::tessellation::Tessellation;

/// A solid in its own frame. Cloning is cheap.
///
/// ```
/// use trunnion_dynamics::shape::Geometry;
///
/// let wheel = Geometry::cylinder(0.2, 0.1)?;
/// assert!((wheel.mass_properties(7850.0).mass - 98.646).abs() < 1e-3);
/// # Ok::<(), trunnion_dynamics::shape::GeometryError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Geometry {
    pub(crate) kind: Kind,
    /// The centre and radius of a ball that holds the solid.
    pub(crate) center: Vector3<f64>,
    pub(crate) radius: f64,
    /// The half lengths of a box with the same centre that holds it too.
    pub(crate) half: Vector3<f64>,
    pub(super) thickness: f64,
    /// The convex hull of a solid that has several parts, if that is a polyhedron with few corners.
    pub(crate) hull: Option<Arc<Geometry>>,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Plane,
    Convex(Convex),
    /// Convex pieces, and the surface of their union where that is known.
    Compound(Arc<Pieces>, Option<Arc<Tessellation>>),
    Revolution(Arc<Revolution>),
    Mesh(Arc<Mesh>),
    /// Two solids in one frame, which may overlap.
    Union(Arc<[Geometry; 2]>),
}

impl Geometry {
    /// Everything below the XY plane.
    pub fn plane() -> Self {
        Self {
            kind: Kind::Plane,
            center: Vector3::zeros(),
            radius: f64::INFINITY,
            half: Vector3::repeat(f64::INFINITY),
            thickness: f64::INFINITY,
            hull: None,
        }
    }

    /// A box with these full lengths.
    pub fn cuboid(size: Vector3<f64>) -> Result<Self, GeometryError> {
        let half = lengths("size", size)? / 2.0;
        Ok(Self::centered(
            Convex::Polyhedron(Polyhedron::Box(half)),
            half.norm(),
        ))
    }

    pub fn sphere(radius: f64) -> Result<Self, GeometryError> {
        Ok(Self::centered(
            Convex::Sphere(positive("radius", radius)?),
            radius,
        ))
    }

    /// A cylinder along Z.
    pub fn cylinder(radius: f64, length: f64) -> Result<Self, GeometryError> {
        Self::frustum([radius, radius], length)
    }

    /// A cone with its base at `-length / 2` on Z and its tip at `length / 2`.
    pub fn cone(radius: f64, length: f64) -> Result<Self, GeometryError> {
        Self::frustum([radius, 0.0], length)
    }

    /// A cylinder of this length along Z, with a half sphere added at each end.
    pub fn capsule(radius: f64, length: f64) -> Result<Self, GeometryError> {
        let (radius, half) = (
            positive("radius", radius)?,
            positive("length", length)? / 2.0,
        );
        Ok(Self::centered(
            Convex::Capsule { radius, half },
            radius + half,
        ))
    }

    /// An ellipsoid with these half axes.
    pub fn ellipsoid(radii: Vector3<f64>) -> Result<Self, GeometryError> {
        Ok(Self::centered(
            Convex::Ellipsoid(lengths("radius", radii)?),
            radii.max(),
        ))
    }

    /// The smallest convex solid that holds the points.
    pub fn hull(points: &[Vector3<f64>]) -> Result<Self, GeometryError> {
        Ok(Self::around(Kind::Convex(Convex::hull(points)?), points))
    }

    /// A closed outline in XY, convex or not, extruded along Z from `-length / 2` to `length / 2`.
    pub fn extrusion(outline: &[Vector2<f64>], length: f64) -> Result<Self, GeometryError> {
        let half = positive("length", length)? / 2.0;
        let outline = Outline::new(outline)?;
        let prism = |polygon: &[Vector2<f64>]| -> Vec<_> {
            polygon
                .iter()
                .flat_map(|p| [p.push(-half), p.push(half)])
                .collect()
        };
        let (corners, triangles) = (prism(outline.points()), outline.triangles());
        let polygons = outline.convex_polygons(&triangles);
        if polygons.len() == 1 {
            return Self::hull(&corners);
        }
        let pieces = Pieces::solid_among(polygons.iter().map(|polygon| prism(polygon)))?;
        let surface = Tessellation::prism(&corners, &triangles);
        Ok(Self::around(
            Kind::Compound(Arc::new(pieces), Some(Arc::new(surface))),
            &corners,
        ))
    }

    /// A closed profile of (radius, z) points, convex or not, turned about Z.
    pub fn revolution(profile: &[Vector2<f64>]) -> Result<Self, GeometryError> {
        if let Some(index) = profile.iter().position(|point| point.x < 0.0) {
            return Err(GeometryError::NegativeRadius { index });
        }
        let solid = Revolution::new(Outline::new(profile)?)?;
        let rim = |p: &Vector2<f64>| {
            [Vector2::x(), -Vector2::x(), Vector2::y(), -Vector2::y()]
                .map(|toward| (toward * p.x).push(p.y))
        };
        let extremes: Vec<_> = solid.profile.points().iter().flat_map(rim).collect();
        Ok(Self::around(Kind::Revolution(Arc::new(solid)), &extremes))
    }

    /// The union of the hulls of several sets of points. Where they overlap, mass counts twice.
    pub fn pieces(pieces: &[Vec<Vector3<f64>>]) -> Result<Self, GeometryError> {
        let hulls = pieces.iter().map(|points| Convex::hull(points));
        let union = Pieces::new(hulls.collect::<Result<_, _>>()?)?;
        Ok(Self::around(
            Kind::Compound(Arc::new(union), None),
            &pieces.concat(),
        ))
    }

    /// A surface that collides as its exact triangles. Equal vertices are welded. A closed mesh
    /// that is wound one way throughout is a solid; any other is a sheet with two sides.
    pub fn mesh(vertices: &[Vector3<f64>], triangles: &[[u32; 3]]) -> Result<Self, GeometryError> {
        let mesh = Arc::new(Mesh::new(vertices, triangles)?);
        Ok(Self::around(Kind::Mesh(mesh.clone()), &mesh.vertices))
    }

    /// This solid and another, of which neither is a plane. Where they overlap, mass counts twice.
    pub fn union(self, other: Self) -> Self {
        let both = [self, other];
        let bounds = Bounds::from_reach(|along| both[0].reach(&along).max(both[1].reach(&along)));
        let (center, half) = (bounds.center(), bounds.half());
        let [a, b] = (both.each_ref()).map(|solid| (solid.center - center).norm() + solid.radius);
        let radius = a.max(b).min(half.norm());
        Self::new(Kind::Union(Arc::new(both)), center, radius, half)
    }

    pub fn is_plane(&self) -> bool {
        matches!(self.kind, Kind::Plane)
    }

    pub(crate) fn is_sphere(&self) -> bool {
        matches!(self.kind, Kind::Convex(Convex::Sphere(_)))
    }

    /// Whether this is a mesh that encloses no definite volume, so that its mass is an estimate.
    pub fn is_open_mesh(&self) -> bool {
        matches!(&self.kind, Kind::Mesh(mesh) if !mesh.closed)
    }

    /// The radius of a ball about the frame's origin that holds the solid; infinite for a plane.
    pub fn bounding_radius(&self) -> f64 {
        self.center.norm() + self.radius
    }

    /// Whether turning about Z leaves the solid where it is.
    pub(crate) fn is_round(&self) -> bool {
        match &self.kind {
            Kind::Convex(Convex::Ellipsoid(radii)) => radii.x == radii.y,
            Kind::Convex(Convex::Polyhedron(_)) | Kind::Compound(..) | Kind::Mesh(_) => false,
            Kind::Union(_) => false,
            Kind::Convex(_) | Kind::Plane | Kind::Revolution(_) => true,
        }
    }

    /// Visits at least the convex parts whose bounds pass the test. A plane has none, and a solid of
    /// revolution gives them with its hollows filled.
    pub(crate) fn visit_parts(&self, test: impl Fn(&Bounds) -> bool, mut visit: impl FnMut(Part)) {
        match &self.kind {
            Kind::Plane => {}
            Kind::Convex(convex) => visit(Part::whole(convex)),
            Kind::Compound(pieces, _) => pieces.visit(test, visit),
            Kind::Revolution(revolution) => revolution.filled.visit(test, visit),
            Kind::Mesh(mesh) => mesh.visit(test, visit),
            Kind::Union(both) => {
                let test: &dyn Fn(&Bounds) -> bool = &test;
                let visit: &mut dyn FnMut(Part) = &mut visit;
                both.iter()
                    .for_each(|solid| solid.visit_parts(test, &mut *visit));
            }
        }
    }

    /// Whether the bounds of any convex part meet these.
    pub(crate) fn has_part_in(&self, region: &Bounds) -> bool {
        let tree = match &self.kind {
            Kind::Plane | Kind::Convex(_) | Kind::Union(_) => return true,
            Kind::Compound(pieces, _) => &pieces.tree,
            Kind::Revolution(revolution) => &revolution.filled.tree,
            Kind::Mesh(mesh) => &mesh.tree,
        };
        tree.find(|bounds| bounds.meets(region)).next().is_some()
    }

    /// Whether a point is inside the solid, or nearer to it than `distance`.
    pub(crate) fn is_within(&self, point: &Vector3<f64>, distance: f64) -> bool {
        match &self.kind {
            Kind::Compound(pieces, _) => {
                let near = Bounds::from_points([*point]).widened(distance);
                let mut near = pieces.tree.find(|bounds| bounds.meets(&near));
                near.any(|piece| pieces.convexes[piece].is_within(point, distance))
            }
            Kind::Union(both) => both.iter().any(|solid| solid.is_within(point, distance)),
            _ => self.distance(point, distance) < distance,
        }
    }

    /// The distance from a point to the surface, if that is within `range`, and otherwise some
    /// larger one. It is negative inside any solid but a mesh.
    pub fn distance(&self, point: &Vector3<f64>, range: f64) -> f64 {
        match &self.kind {
            Kind::Plane => point.z,
            Kind::Revolution(solid) => solid
                .section()
                .distance(&[point.xy().norm(), point.z].into()),
            Kind::Union(both) => both[0]
                .distance(point, range)
                .min(both[1].distance(point, range)),
            _ => {
                let (near, mut least) =
                    (Bounds::from_points([*point]).widened(range), f64::INFINITY);
                self.visit_parts(
                    |bounds| bounds.meets(&near),
                    |part| least = least.min(part.convex.nearest(point).distance),
                );
                least
            }
        }
    }

    /// How far, at most, the solid reaches along a unit direction. Exact if it is convex or round.
    #[inline]
    pub(crate) fn reach(&self, direction: &Vector3<f64>) -> f64 {
        match &self.kind {
            Kind::Convex(convex) => convex.reach(direction),
            Kind::Revolution(solid) => solid.section().reach(direction),
            _ => self.center.dot(direction) + self.half.dot(&direction.abs()).min(self.radius),
        }
    }

    fn frustum(radii: [f64; 2], length: f64) -> Result<Self, GeometryError> {
        let (radius, half) = (
            positive("radius", radii[0])?,
            positive("length", length)? / 2.0,
        );
        let frustum = Frustum {
            radii,
            heights: [-half, half],
        };
        Ok(Self::centered(Convex::Frustum(frustum), radius.hypot(half)))
    }

    fn centered(convex: Convex, radius: f64) -> Self {
        let half = convex.bounds().half();
        Self::new(Kind::Convex(convex), Vector3::zeros(), radius, half)
    }

    pub(super) fn around(kind: Kind, points: &[Vector3<f64>]) -> Self {
        let bounds = Bounds::from_points(points.iter().copied());
        let (center, half) = (bounds.center(), bounds.half());
        let radius = points
            .iter()
            .map(|point| (point - center).norm())
            .fold(0.0, f64::max);
        Self::new(kind, center, radius, half)
    }

    fn new(kind: Kind, center: Vector3<f64>, radius: f64, half: Vector3<f64>) -> Self {
        let mut geometry = Self {
            kind,
            center,
            radius,
            half,
            thickness: 0.0,
            hull: None,
        };
        geometry.hull = geometry.simple_hull().map(Arc::new);
        geometry.thickness = geometry.measure_thickness();
        geometry
    }
}
