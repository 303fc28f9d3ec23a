//! Cuts the surface of each kind of solid into triangles.

use std::f64::consts::{FRAC_PI_2, TAU};

use nalgebra::{Vector2, Vector3};

use super::convex::Convex;
use super::geometry::{Geometry, Kind};
use super::iter::around;
use super::tessellation::Tessellation;
use super::weld::weld;

/// Steps in a full turn of a round surface.
const SEGMENTS: usize = 48;
/// A sphere gets fewer, as scenes hold thousands and smooth shading hides its facets.
const SPHERE_SEGMENTS: usize = 24;

impl Geometry {
    /// The surface as triangles. A plane gives a square of side 2 for the viewer to scale.
    pub fn tessellate(&self) -> Tessellation {
        match &self.kind {
            Kind::Plane => {
                let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
                let corners = corners.map(|(x, y)| Vector3::new(x, y, 0.0));
                Tessellation::shaded(&corners, &[[0, 1, 2], [0, 2, 3]])
            }
            Kind::Convex(convex) => of_convex(convex),
            Kind::Compound(_, Some(surface)) => Tessellation::clone(surface),
            Kind::Compound(pieces, None) => pieces
                .convexes
                .iter()
                .map(of_convex)
                .fold(Tessellation::default(), Tessellation::join),
            Kind::Revolution(revolution) => lathe(revolution.profile.points(), SEGMENTS),
            Kind::Union(both) => both[0].tessellate().join(both[1].tessellate()),
            Kind::Mesh(mesh) => Tessellation::shaded(&mesh.vertices, &mesh.triangles),
        }
    }
}

fn of_convex(convex: &Convex) -> Tessellation {
    match *convex {
        Convex::Sphere(radius) => capsule(radius, 0.0, SPHERE_SEGMENTS),
        Convex::Capsule { radius, half } => capsule(radius, half, SEGMENTS),
        Convex::Ellipsoid(radii) => {
            let mut surface = capsule(1.0, 0.0, SEGMENTS);
            for (position, normal) in surface.positions.iter_mut().zip(&mut surface.normals) {
                *normal = position.component_div(&radii).normalize();
                position.component_mul_assign(&radii);
            }
            surface
        }
        Convex::Frustum(frustum) => lathe(&frustum.profile(), SEGMENTS),
        Convex::Polyhedron(ref polyhedron) => {
            let triangles: Vec<_> = polyhedron
                .triangles()
                .map(|t| t.map(|i| i as u32))
                .collect();
            Tessellation::shaded(&polyhedron.vertices().collect::<Vec<_>>(), &triangles)
        }
    }
}

fn capsule(radius: f64, half: f64, segments: usize) -> Tessellation {
    let steps = segments / 4;
    let lower = (0..=steps).map(|step| {
        let sine = |step: usize| (FRAC_PI_2 * step as f64 / steps as f64).sin();
        Vector2::new(radius * sine(step), -half - radius * sine(steps - step))
    });
    let upper = lower
        .clone()
        .rev()
        .map(|point| Vector2::new(point.x, -point.y));
    lathe(&lower.chain(upper).collect::<Vec<_>>(), segments)
}

fn lathe(profile: &[Vector2<f64>], segments: usize) -> Tessellation {
    let turns = (0..segments).map(|step| (TAU * step as f64 / segments as f64).sin_cos());
    let ring = |p: Vector2<f64>| {
        turns
            .clone()
            .map(move |(sin, cos)| Vector3::new(p.x * cos, p.x * sin, p.y))
    };
    let vertices: Vec<_> = profile.iter().copied().flat_map(ring).collect();
    let rings: Vec<_> = (0..vertices.len() as u32).step_by(segments).collect();
    let steps: Vec<_> = (0..segments as u32).collect();
    let band = |(a, b): (u32, u32)| {
        around(&steps).flat_map(move |(i, j)| [[a + i, a + j, b + j], [a + i, b + j, b + i]])
    };
    let (vertices, triangles) = weld(
        &vertices,
        &around(&rings).flat_map(band).collect::<Vec<_>>(),
    );
    Tessellation::shaded(&vertices, &triangles)
}
