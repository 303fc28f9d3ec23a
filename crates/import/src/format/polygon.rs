//! Cuts flat regions into triangles.

use nalgebra::Vector2;
use spade::{
    ConstrainedDelaunayTriangulation, HasPosition, Point2, PositionInTriangulation, Triangulation,
};
use trunnion_scene::Problem;

use super::within_limit;
use crate::mesh::{Surface, sides};
use crate::{Result, Vector};

/// Adds a polygon, convex or not, whose corners are vertices of the surface.
pub fn add(surface: &mut Surface, corners: &[u32]) -> Result<()> {
    if corners.len() < 3 {
        return Err(Problem::error(format!(
            "a face needs three corners, but this has {}",
            corners.len()
        )));
    }
    let point =
        |corner: u32| surface.vertices[corner as usize] - surface.vertices[corners[0] as usize];
    let fan = fan(corners);
    let areas = fan.clone().map(|[_, b, c]| point(b).cross(&point(c)));
    let normal: Vector = areas.clone().sum();
    let concave = || {
        let across = Vector::ith(normal.iamin(), 1.0).cross(&normal).normalize();
        let along = normal.normalize().cross(&across);
        let flat = |&corner| {
            (
                Vector2::new(across.dot(&point(corner)), along.dot(&point(corner))),
                corner,
            )
        };
        fill(&[corners.iter().map(flat).collect()], [])
    };
    let is_fan = areas.clone().all(|area| area.dot(&normal) >= 0.0);
    match (!is_fan).then(concave).flatten() {
        Some(triangles) => surface.triangles.extend(triangles),
        None => surface.triangles.extend(fan),
    }
    within_limit(surface.triangles.len())
}

/// The triangles between the first corner and each later side.
pub fn fan(corners: &[u32]) -> impl Iterator<Item = [u32; 3]> + Clone {
    (2..corners.len()).map(|at| [corners[0], corners[at - 1], corners[at]])
}

/// The triangles of each three corners in a row, all wound alike.
pub fn strip(corners: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    (2..corners.len()).map(|at| {
        [
            corners[at - 2 + at % 2],
            corners[at - 1 - at % 2],
            corners[at],
        ]
    })
}

struct Corner<T>(Vector2<f64>, T);

impl<T> HasPosition for Corner<T> {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        spade::mitigate_underflow(Point2::new(self.0.x, self.0.y))
    }
}

/// The anticlockwise triangles within closed loops, where a loop within another is a hole.
/// Any of the `extra` points that lie there are corners too. `None` if the loops cross.
pub fn fill<T: Copy>(
    loops: &[Vec<(Vector2<f64>, T)>],
    extra: impl IntoIterator<Item = (Vector2<f64>, T)>,
) -> Option<Vec<[T; 3]>> {
    let mut mesh = ConstrainedDelaunayTriangulation::<Corner<T>>::new();
    let mut walls = std::collections::HashSet::new();
    for ring in loops {
        let handles = ring
            .iter()
            .map(|&(at, label)| mesh.insert(Corner(at, label)).ok());
        let handles: Vec<_> = handles.collect::<Option<_>>()?;
        for (from, to) in sides(&handles).filter(|(from, to)| from != to) {
            let edges = mesh.try_add_constraint(from, to);
            if edges.is_empty() {
                return None;
            }
            // A side that is run along twice is a bridge to a hole, and bounds nothing.
            for edge in edges.iter().map(|&edge| mesh.directed_edge(edge)) {
                let ends = (
                    edge.from().fix().min(edge.to().fix()),
                    edge.from().fix().max(edge.to().fix()),
                );
                if !walls.remove(&ends) {
                    walls.insert(ends);
                }
            }
        }
    }
    for (at, label) in extra {
        let corner = Corner(at, label);
        let is_free = match mesh.locate(corner.position()) {
            PositionInTriangulation::OnFace(_) => true,
            PositionInTriangulation::OnEdge(edge) => !mesh.is_constraint_edge(edge.as_undirected()),
            _ => false,
        };
        if is_free {
            mesh.insert(corner).ok()?;
        }
    }

    // From the outside in: each wall that is crossed swaps inside and outside.
    let (mut seen, mut triangles) = (vec![false; mesh.num_all_faces()], Vec::new());
    let mut open: Vec<_> = mesh.convex_hull().map(|edge| (edge.rev(), false)).collect();
    while let Some((edge, was_inside)) = open.pop() {
        let Some(face) = edge.face().as_inner() else {
            continue;
        };
        if std::mem::replace(&mut seen[face.fix().index()], true) {
            continue;
        }
        let (from, to) = (edge.from().fix(), edge.to().fix());
        let inside = was_inside != walls.contains(&(from.min(to), from.max(to)));
        if inside {
            triangles.push(face.vertices().map(|vertex| vertex.data().1));
        }
        open.extend(face.adjacent_edges().map(|edge| (edge.rev(), inside)));
    }
    Some(triangles)
}
