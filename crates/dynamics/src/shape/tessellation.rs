//! Triangles and feature edges for drawing.

use std::f64::consts::{FRAC_PI_2, TAU};

use nalgebra::{Vector2, Vector3};

use super::mesh::weld;
use super::{Convex, Geometry, Kind, around};

/// Steps in a full turn of a round surface.
const SEGMENTS: usize = 48;
/// A sphere gets fewer, as scenes hold thousands and smooth shading hides its facets.
const SPHERE_SEGMENTS: usize = 24;
/// The cosine of 25°. Triangles that meet at a sharper angle have an edge between them.
const CREASE: f64 = 0.906;

/// A surface for drawing, in the shape's frame.
#[derive(Clone, Debug, Default)]
pub struct Tessellation {
    pub positions: Vec<Vector3<f64>>,
    /// One for each position: smooth on round surfaces, and split at edges.
    pub normals: Vec<Vector3<f64>>,
    /// Anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
    /// Creases and open borders, as pairs of positions.
    pub edges: Vec<[u32; 2]>,
}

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
            Kind::Mesh(mesh) => Tessellation::shaded(&mesh.vertices, &mesh.triangles),
        }
    }
}

impl Tessellation {
    /// `corners` holds each point of an outline twice, below and above; `cap` cuts up the outline.
    pub(super) fn prism(corners: &[Vector3<f64>], cap: &[[usize; 3]]) -> Self {
        let below: Vec<_> = (0..corners.len() as u32).step_by(2).collect();
        let walls = around(&below).flat_map(|(a, b)| [[a, b, b + 1], [a, b + 1, a + 1]]);
        let cap = cap
            .iter()
            .map(|triangle| triangle.map(|point| below[point]));
        let caps = cap.flat_map(|[a, b, c]| [[c, b, a], [a + 1, b + 1, c + 1]]);
        Self::shaded(corners, &walls.chain(caps).collect::<Vec<_>>())
    }

    /// Finds the creases of a welded surface, and gives each smooth fan at a vertex its own normal.
    pub(super) fn shaded(vertices: &[Vector3<f64>], triangles: &[[u32; 3]]) -> Self {
        // Corner `3 t + i` is vertex `i` of triangle `t`, and the start of a side.
        let corners = triangles.as_flattened();
        let next = |corner: usize| corner - corner % 3 + (corner + 1) % 3;
        let position = |corner: usize| vertices[corners[corner] as usize];
        let arms = |corner| {
            [next(corner), next(next(corner))].map(|other| position(other) - position(corner))
        };
        let flat = |[u, v]: [Vector3<f64>; 2]| u.cross(&v).try_normalize(0.0).unwrap_or_default();
        let flats: Vec<_> = (0..corners.len()).step_by(3).map(arms).map(flat).collect();

        let ends = |&side: &usize| {
            (
                corners[side].min(corners[next(side)]),
                corners[side].max(corners[next(side)]),
            )
        };
        let mut sides: Vec<_> = (0..corners.len()).collect();
        sides.sort_by_key(ends);
        let (mut fans, mut creases): (Vec<_>, _) = ((0..corners.len()).collect(), Vec::new());
        for edge in sides.chunk_by(|a, b| ends(a) == ends(b)) {
            match *edge {
                [a, b] if corners[a] != corners[b] && flats[a / 3].dot(&flats[b / 3]) > CREASE => {
                    for (one, other) in [(a, next(b)), (next(a), b)] {
                        let (one, other) = (root(&mut fans, one), root(&mut fans, other));
                        fans[one.max(other)] = one.min(other);
                    }
                }
                _ => creases.push(edge[0]),
            }
        }

        let (mut surface, mut numbers) = (Self::default(), Vec::<u32>::new());
        for corner in 0..corners.len() {
            let fan = root(&mut fans, corner);
            numbers.push(if fan == corner {
                surface.positions.len() as u32
            } else {
                numbers[fan]
            });
            if fan == corner {
                surface.positions.push(position(corner));
                surface.normals.push(Vector3::zeros());
            }
            let [u, v] = arms(corner);
            surface.normals[numbers[corner] as usize] += flats[corner / 3] * u.angle(&v);
        }
        for normal in &mut surface.normals {
            *normal = normal.try_normalize(0.0).unwrap_or_else(Vector3::z);
        }
        surface.triangles = numbers.as_chunks().0.to_vec();
        surface.edges = creases
            .iter()
            .map(|&side| [numbers[side], numbers[next(side)]])
            .collect();
        surface
    }

    fn join(mut self, other: Self) -> Self {
        let first = self.positions.len() as u32;
        self.positions.extend(other.positions);
        self.normals.extend(other.normals);
        self.triangles.extend(
            other
                .triangles
                .iter()
                .map(|triangle| triangle.map(|i| i + first)),
        );
        self.edges
            .extend(other.edges.iter().map(|edge| edge.map(|i| i + first)));
        self
    }
}

/// The first corner of the fan that `corner` belongs to.
fn root(fans: &mut [usize], mut corner: usize) -> usize {
    while fans[corner] != corner {
        fans[corner] = fans[fans[corner]];
        corner = fans[corner];
    }
    corner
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
