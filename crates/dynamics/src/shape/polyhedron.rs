//! Boxes, hulls and triangles behind one set of vertices, edges and faces.

use std::sync::Arc;

use nalgebra::Vector3;

use super::hull::{Edge, Hull};
use super::iter::{around, highest};
use super::nearest::{Nearest, nearest_on_segment};

#[derive(Clone, Debug)]
pub(crate) enum Polyhedron {
    /// By its half lengths. Bit `i` of a vertex's number is set on the positive side of axis `i`.
    Box(Vector3<f64>),
    /// Three corners and the normal of face 0, the front. Face 1 is the back.
    Triangle([Vector3<f64>; 3], Vector3<f64>),
    Hull(Arc<Hull>),
}

const fn edge(from: usize, to: usize, left: usize, right: usize) -> Edge {
    Edge {
        vertices: [from, to],
        faces: [left, right],
    }
}

/// In the order −X, +X, −Y, +Y, −Z, +Z.
const BOX_FACES: [[usize; 4]; 6] = [
    [0, 4, 6, 2],
    [1, 3, 7, 5],
    [0, 1, 5, 4],
    [2, 6, 7, 3],
    [0, 2, 3, 1],
    [4, 5, 7, 6],
];
#[rustfmt::skip]
const BOX_EDGES: [Edge; 12] = [
    edge(0, 1, 2, 4), edge(2, 3, 4, 3), edge(4, 5, 5, 2), edge(6, 7, 3, 5),
    edge(0, 2, 4, 0), edge(1, 3, 1, 4), edge(4, 6, 0, 5), edge(5, 7, 5, 1),
    edge(0, 4, 0, 2), edge(1, 5, 2, 1), edge(2, 6, 3, 0), edge(3, 7, 1, 3),
];
const TRIANGLE_FACES: [[usize; 3]; 2] = [[0, 1, 2], [2, 1, 0]];
const TRIANGLE_EDGES: [Edge; 3] = [edge(0, 1, 0, 1), edge(1, 2, 0, 1), edge(2, 0, 0, 1)];

impl Polyhedron {
    pub fn vertices(&self) -> impl Iterator<Item = Vector3<f64>> {
        let count = match self {
            Self::Box(_) => 8,
            Self::Triangle(..) => 3,
            Self::Hull(hull) => hull.vertices.len(),
        };
        (0..count).map(|index| self.vertex(index))
    }

    #[inline(always)]
    pub fn vertex(&self, index: usize) -> Vector3<f64> {
        match self {
            Self::Box(half) => {
                let side = |axis: usize| {
                    if index >> axis & 1 == 1 {
                        half[axis]
                    } else {
                        -half[axis]
                    }
                };
                Vector3::new(side(0), side(1), side(2))
            }
            Self::Triangle(corners, _) => corners[index],
            Self::Hull(hull) => hull.vertices[index],
        }
    }

    pub fn face_count(&self) -> usize {
        match self {
            Self::Box(_) => 6,
            Self::Triangle(..) => 2,
            Self::Hull(hull) => hull.faces.len(),
        }
    }

    /// A face's vertices, anticlockwise as seen from outside.
    #[inline(always)]
    pub fn face(&self, face: usize) -> &[usize] {
        match self {
            Self::Box(_) => &BOX_FACES[face],
            Self::Triangle(..) => &TRIANGLE_FACES[face],
            Self::Hull(hull) => &hull.faces[face],
        }
    }

    #[inline(always)]
    pub fn normal(&self, face: usize) -> Vector3<f64> {
        let sign = if face & 1 == 1 { 1.0 } else { -1.0 };
        match self {
            Self::Box(_) => Vector3::from_fn(|axis, _| if axis == face / 2 { sign } else { 0.0 }),
            Self::Triangle(_, normal) => normal * -sign,
            Self::Hull(hull) => hull.normals[face],
        }
    }

    /// The height of a face along its normal.
    #[inline(always)]
    pub fn level(&self, face: usize) -> f64 {
        match self {
            Self::Box(half) => half[face / 2],
            Self::Triangle(corners, _) => self.normal(face).dot(&corners[0]),
            Self::Hull(hull) => hull.levels[face],
        }
    }

    pub fn edges(&self) -> &[Edge] {
        match self {
            Self::Box(_) => &BOX_EDGES,
            Self::Triangle(..) => &TRIANGLE_EDGES,
            Self::Hull(hull) => &hull.edges,
        }
    }

    #[inline(always)]
    pub fn ends(&self, edge: &Edge) -> [Vector3<f64>; 2] {
        [self.vertex(edge.vertices[0]), self.vertex(edge.vertices[1])]
    }

    /// A vertex that lies farthest along `direction`.
    #[inline(always)]
    pub fn support(&self, direction: &Vector3<f64>) -> usize {
        let among = |vertices: &[Vector3<f64>]| {
            highest(0..vertices.len(), |&i| vertices[i].dot(direction)).unwrap_or(0)
        };
        match self {
            Self::Box(_) => (0..3)
                .map(|axis| usize::from(direction[axis] > 0.0) << axis)
                .sum(),
            Self::Triangle(corners, _) => among(corners),
            Self::Hull(hull) => among(&hull.vertices),
        }
    }

    #[inline(always)]
    pub fn reach(&self, direction: &Vector3<f64>) -> f64 {
        let among = |vertices: &[Vector3<f64>]| {
            let heights = vertices.iter().map(|vertex| vertex.dot(direction));
            heights.fold(f64::MIN, |most, next| if next > most { next } else { most })
        };
        match self {
            Self::Box(half) => half.dot(&direction.abs()),
            Self::Triangle(corners, _) => among(corners),
            Self::Hull(hull) => among(&hull.vertices),
        }
    }

    /// Of the faces at the farthest vertex along `direction`, the one that faces that way best.
    #[inline(always)]
    pub fn support_face(&self, direction: &Vector3<f64>) -> usize {
        match self {
            Self::Box(_) => {
                let axis = direction.iamax();
                2 * axis + usize::from(direction[axis] > 0.0)
            }
            Self::Triangle(_, normal) => usize::from(normal.dot(direction) < 0.0),
            Self::Hull(hull) => {
                let faces = hull.vertex_faces[self.support(direction)].iter().copied();
                highest(faces, |&face| hull.normals[face].dot(direction)).unwrap_or(0)
            }
        }
    }

    /// Of the edges at the farthest vertex along `direction`, the one that falls away least.
    pub fn support_edge(&self, direction: &Vector3<f64>) -> [Vector3<f64>; 2] {
        let top = self.support(direction);
        let edges = match self {
            Self::Box(_) => {
                let along = 1 << direction.iamin();
                return [self.vertex(top & !along), self.vertex(top | along)];
            }
            Self::Triangle(..) => &TRIANGLE_EDGES[..],
            Self::Hull(hull) => &hull.vertex_edges[top],
        };
        let edges = edges.iter().filter(|edge| edge.vertices.contains(&top));
        let level = |edge: &&Edge| {
            let [start, end] = self.ends(edge);
            -(end - start).dot(direction).powi(2) / (end - start).norm_squared()
        };
        highest(edges, level).map_or([self.vertex(top); 2], |edge| self.ends(edge))
    }

    #[inline]
    pub fn nearest(&self, point: &Vector3<f64>) -> Nearest {
        match self {
            Self::Box(half) => nearest_on_box(half, point),
            Self::Triangle(corners, normal) => nearest_on_triangle(corners, normal, point),
            Self::Hull(hull) => nearest_on_hull(hull, point),
        }
    }

    /// The surface, with each face cut into a fan.
    pub fn triangles(&self) -> impl Iterator<Item = [usize; 3]> {
        let faces = (0..self.face_count()).map(|face| self.face(face));
        faces.flat_map(|face| face[1..].windows(2).map(|side| [face[0], side[0], side[1]]))
    }
}

fn nearest_on_hull(hull: &Hull, point: &Vector3<f64>) -> Nearest {
    let height = |face: usize| hull.normals[face].dot(point) - hull.levels[face];
    let face = highest(0..hull.faces.len(), |&face| height(face)).unwrap_or(0);
    let (normal, distance) = (hull.normals[face], height(face));
    if distance < 0.0 {
        return Nearest { normal, distance };
    }
    // The shortest way from those edges of a face that the point is beyond.
    let from_border = |face: usize| {
        let (mut shortest, mut least) = (None, f64::INFINITY);
        for (start, end) in around(&hull.faces[face]) {
            let (start, end) = (hull.vertices[start], hull.vertices[end]);
            if (end - start)
                .cross(&hull.normals[face])
                .dot(&(point - start))
                > 0.0
            {
                let offset = point - nearest_on_segment(point, [start, end]);
                if offset.norm_squared() < least {
                    (shortest, least) = (Some(offset), offset.norm_squared());
                }
            }
        }
        shortest
    };
    let Some(mut offset) = from_border(face) else {
        return Nearest { normal, distance };
    };
    // Most often no corner reaches beyond that point of the highest face, which is then the nearest.
    let foot = point - offset;
    let is_beyond = |vertex: &Vector3<f64>| {
        let rise = (vertex - foot).dot(&offset);
        rise > 0.0 && rise * rise > 1e-20 * offset.norm_squared() * (vertex - foot).norm_squared()
    };
    if hull.vertices.iter().any(is_beyond) {
        let others = (0..hull.faces.len()).filter(|&other| other != face && height(other) >= 0.0);
        let offsets = others.filter_map(from_border).chain([offset]);
        offset = highest(offsets, |offset| -offset.norm_squared()).unwrap_or(offset);
    }
    Nearest::to_ball(offset, 0.0, normal)
}

#[inline]
fn nearest_on_box(half: &Vector3<f64>, point: &Vector3<f64>) -> Nearest {
    let beyond = point.abs() - half;
    let (axis, distance) = beyond.argmax();
    let normal = Vector3::ith(axis, point[axis].signum());
    if beyond.iter().filter(|&&excess| excess > 0.0).count() < 2 {
        return Nearest { normal, distance };
    }
    Nearest::to_ball(
        beyond.zip_map(point, |excess, x| excess.max(0.0).copysign(x)),
        0.0,
        normal,
    )
}

fn nearest_on_triangle(
    corners: &[Vector3<f64>; 3],
    front: &Vector3<f64>,
    point: &Vector3<f64>,
) -> Nearest {
    let height = front.dot(&(point - corners[0]));
    let normal = front * height.signum();
    let beyond = around(corners)
        .filter(|(start, end)| (end - start).cross(front).dot(&(point - start)) > 0.0);
    let offsets = beyond.map(|(start, end)| point - nearest_on_segment(point, [start, end]));
    match highest(offsets, |offset| -offset.norm_squared()) {
        Some(offset) => Nearest::to_ball(offset, 0.0, normal),
        None => Nearest {
            normal,
            distance: height.abs(),
        },
    }
}
