//! The convex hull of points, with whole polygons for faces.

use std::collections::BTreeMap;

use nalgebra::Vector3;
use trunnion_ccp::tangents;

use super::bounds::Bounds;
use super::error::{GeometryError, LENGTHS, check_points};
use super::iter::around;
use super::quickhull::convex_hull;

/// Triangles this close to one plane, as a share of the hull's size, are one face. It covers the
/// round-off of files in single precision.
const FLATNESS: f64 = 2e-7;

#[derive(Debug)]
pub(crate) struct Hull {
    pub vertices: Vec<Vector3<f64>>,
    pub normals: Vec<Vector3<f64>>,
    pub levels: Vec<f64>,
    pub faces: Vec<Vec<usize>>,
    pub edges: Vec<Edge>,
    /// By vertex: the faces around it, and the edges that end in it.
    pub vertex_faces: Vec<Vec<usize>>,
    pub vertex_edges: Vec<Vec<Edge>>,
    pub bounds: Bounds,
}

/// Its vertices run anticlockwise around the first of its faces.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub vertices: [usize; 2],
    pub faces: [usize; 2],
}

/// The triangle on the left of each directed edge.
type Sides = BTreeMap<(usize, usize), usize>;

impl Hull {
    pub fn new(points: &[Vector3<f64>]) -> Result<Self, GeometryError> {
        check_points(points)?;
        let size = 2.0 * Bounds::from_points(points.iter().copied()).half().norm();
        if points.len() < 4 || size < *LENGTHS.start() {
            return Err(GeometryError::FlatHull);
        }
        let (vertices, triangles) =
            convex_hull(points, FLATNESS * size).ok_or(GeometryError::FlatHull)?;
        let triangles: Vec<_> = triangles.iter().map(|t| t.map(|i| i as usize)).collect();
        let numbered = triangles.iter().enumerate();
        let sides: Sides = numbered
            .flat_map(|(i, t)| around(t).map(move |side| (side, i)))
            .collect();

        let (normals, face_of) = merge_flat(&vertices, &triangles, &sides, FLATNESS * size);
        let (mut faces, mut edges) = (vec![Vec::new(); normals.len()], Vec::new());
        let mut vertex_faces = vec![Vec::new(); vertices.len()];
        for (&(start, end), &triangle) in &sides {
            let neighbor = sides.get(&(end, start)).ok_or(GeometryError::FlatHull)?;
            let (left, right) = (face_of[triangle], face_of[*neighbor]);
            if !vertex_faces[start].contains(&left) {
                vertex_faces[start].push(left);
            }
            if left != right {
                faces[left].push(start);
            }
            if left < right {
                edges.push(Edge {
                    vertices: [start, end],
                    faces: [left, right],
                });
            }
        }
        if faces.len() < 4 || faces.iter().any(|face| face.len() < 3) {
            return Err(GeometryError::FlatHull);
        }
        for (face, normal) in faces.iter_mut().zip(&normals) {
            sort_anticlockwise(face, &vertices, normal);
        }
        let mut vertex_edges = vec![Vec::new(); vertices.len()];
        for edge in &edges {
            for vertex in edge.vertices {
                vertex_edges[vertex].push(*edge);
            }
        }
        let levels = faces
            .iter()
            .zip(&normals)
            .map(|(face, normal)| normal.dot(&vertices[face[0]]))
            .collect();
        Ok(Self {
            bounds: Bounds::from_points(vertices.iter().copied()),
            levels,
            vertices,
            normals,
            faces,
            edges,
            vertex_faces,
            vertex_edges,
        })
    }
}

/// Grows faces from the largest triangles, whose normals are the most accurate. Returns each face's
/// normal and each triangle's face.
fn merge_flat(
    vertices: &[Vector3<f64>],
    triangles: &[[usize; 3]],
    sides: &Sides,
    tolerance: f64,
) -> (Vec<Vector3<f64>>, Vec<usize>) {
    const UNSET: usize = usize::MAX;
    let area =
        |&[a, b, c]: &[usize; 3]| (vertices[b] - vertices[a]).cross(&(vertices[c] - vertices[a]));
    let areas: Vec<_> = triangles.iter().map(area).collect();
    let mut seeds: Vec<_> = (0..triangles.len()).collect();
    seeds.sort_by(|&a, &b| areas[b].norm_squared().total_cmp(&areas[a].norm_squared()));

    let (mut normals, mut face_of) = (Vec::new(), vec![UNSET; triangles.len()]);
    for seed in seeds {
        if face_of[seed] != UNSET {
            continue;
        }
        let (normal, origin) = (areas[seed].normalize(), vertices[triangles[seed][0]]);
        let flush = |&vertex: &usize| normal.dot(&(vertices[vertex] - origin)).abs() <= tolerance;
        face_of[seed] = normals.len();
        let mut open = vec![seed];
        while let Some(triangle) = open.pop() {
            for &next in around(&triangles[triangle]).filter_map(|(a, b)| sides.get(&(b, a))) {
                if face_of[next] == UNSET && triangles[next].iter().all(flush) {
                    face_of[next] = normals.len();
                    open.push(next);
                }
            }
        }
        normals.push(normal);
    }
    (normals, face_of)
}

fn sort_anticlockwise(face: &mut [usize], vertices: &[Vector3<f64>], normal: &Vector3<f64>) {
    let center = face.iter().map(|&i| vertices[i]).sum::<Vector3<f64>>() / face.len() as f64;
    let [u, v] = tangents(normal);
    let angle = |i: usize| {
        v.dot(&(vertices[i] - center))
            .atan2(u.dot(&(vertices[i] - center)))
    };
    face.sort_by(|&a, &b| angle(a).total_cmp(&angle(b)));
}
