//! The same solid in another size.

use std::sync::Arc;

use nalgebra::Vector3;

use super::convex::Convex;
use super::error::GeometryError;
use super::frustum::Frustum;
use super::geometry::{Geometry, Kind};
use super::parts::Pieces;
use super::polyhedron::Polyhedron;

impl Geometry {
    /// The solid grown about its origin by a positive factor.
    pub fn scaled(&self, factor: f64) -> Result<Self, GeometryError> {
        let kind = match &self.kind {
            _ if factor == 1.0 => return Ok(self.clone()),
            Kind::Plane => Kind::Plane,
            Kind::Convex(convex) => Kind::Convex(scaled(convex, factor)?),
            Kind::Compound(pieces, _) => {
                let convexes = pieces.convexes.iter().map(|piece| scaled(piece, factor));
                let pieces = Pieces::new(convexes.collect::<Result<_, _>>()?)?;
                Kind::Compound(Arc::new(pieces), None)
            }
            Kind::Revolution(solid) => {
                let profile = solid.profile.points().iter().map(|point| point * factor);
                return Self::revolution(&profile.collect::<Vec<_>>());
            }
            Kind::Union(both) => return Ok(both[0].scaled(factor)?.union(both[1].scaled(factor)?)),
            Kind::Mesh(mesh) => {
                let vertices: Vec<_> = mesh.vertices.iter().map(|point| point * factor).collect();
                return Self::mesh(&vertices, &mesh.triangles);
            }
        };
        let hull = self.hull.as_ref().map(|hull| hull.scaled(factor));
        Ok(Self {
            kind,
            center: self.center * factor,
            radius: self.radius * factor,
            half: self.half * factor,
            thickness: self.thickness * factor,
            hull: hull.transpose()?.map(Arc::new),
        })
    }

    /// Some point of the solid, within it or on its surface.
    pub(crate) fn inner_point(&self) -> Vector3<f64> {
        let middle = |convex: &Convex| {
            (convex.support(&Vector3::z()) + convex.support(&-Vector3::z())) / 2.0
        };
        match &self.kind {
            Kind::Plane => Vector3::zeros(),
            Kind::Convex(convex) => middle(convex),
            Kind::Compound(pieces, _) => middle(&pieces.convexes[0]),
            Kind::Revolution(solid) => {
                let corner = solid.profile.points()[0];
                Vector3::new(corner.x, 0.0, corner.y)
            }
            Kind::Mesh(mesh) => mesh.vertices[0],
            Kind::Union(both) => both[0].inner_point(),
        }
    }
}

fn scaled(convex: &Convex, factor: f64) -> Result<Convex, GeometryError> {
    Ok(match convex {
        Convex::Sphere(radius) => Convex::Sphere(radius * factor),
        Convex::Capsule { radius, half } => Convex::Capsule {
            radius: radius * factor,
            half: half * factor,
        },
        Convex::Ellipsoid(radii) => Convex::Ellipsoid(radii * factor),
        Convex::Frustum(frustum) => Convex::Frustum(Frustum {
            radii: frustum.radii.map(|radius| radius * factor),
            heights: frustum.heights.map(|height| height * factor),
        }),
        Convex::Polyhedron(Polyhedron::Box(half)) => {
            Convex::Polyhedron(Polyhedron::Box(half * factor))
        }
        Convex::Polyhedron(hull) => {
            let corners: Vec<_> = hull.vertices().map(|corner| corner * factor).collect();
            Convex::hull(&corners)?
        }
    })
}
