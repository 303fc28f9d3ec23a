//! Triangles over shared vertices.

use std::collections::HashMap;

use nalgebra::Matrix4;
use trunnion_scene::Problem;

use crate::{Result, Vector};

/// Beyond this, a coordinate is surely damage, and its powers overflow.
const FARTHEST: f64 = 1e12;

/// Triangles are anticlockwise from outside.
#[derive(Clone, Debug, Default)]
pub(crate) struct Surface {
    pub vertices: Vec<Vector>,
    pub triangles: Vec<[u32; 3]>,
}

/// Each item of a closed loop with the one that follows it.
pub(crate) fn sides<T: Copy>(ring: &[T]) -> impl Iterator<Item = (T, T)> + Clone {
    (0..ring.len()).map(|at| (ring[at], ring[(at + 1) % ring.len()]))
}

/// The lowest and the highest corner of the box around some points.
pub(crate) fn bounds(points: impl IntoIterator<Item = Vector>) -> [Vector; 2] {
    let empty = [f64::INFINITY, f64::NEG_INFINITY].map(Vector::repeat);
    points.into_iter().fold(empty, |[low, high], point| {
        [low.inf(&point), high.sup(&point)]
    })
}

impl Surface {
    pub fn corners(&self, triangle: &[u32; 3]) -> [Vector; 3] {
        triangle.map(|vertex| self.vertices[vertex as usize])
    }

    pub fn faces(&self) -> impl Iterator<Item = [Vector; 3]> {
        self.triangles.iter().map(|triangle| self.corners(triangle))
    }

    pub fn bounds(&self) -> [Vector; 2] {
        bounds(self.vertices.iter().copied())
    }

    /// The diagonal of its box.
    pub fn size(&self) -> f64 {
        let [low, high] = self.bounds();
        (high - low).norm()
    }

    /// What it encloses if it is closed: negative if it is inside out.
    pub fn volume(&self) -> f64 {
        let origin = self.vertices.first().copied().unwrap_or_default();
        self.faces()
            .map(|[a, b, c]| (a - origin).dot(&(b - a).cross(&(c - a))) / 6.0)
            .sum()
    }

    pub fn turn_inside_out(&mut self) {
        self.triangles
            .iter_mut()
            .for_each(|triangle| triangle.swap(1, 2));
    }

    /// Adds a copy of another surface, which may be mirrored.
    pub fn append(&mut self, other: &Self, pose: &Matrix4<f64>) -> Result<()> {
        if let Some(vertex) = other
            .triangles
            .as_flattened()
            .iter()
            .find(|&&at| at as usize >= other.vertices.len())
        {
            return Err(Problem::error(format!(
                "a face names vertex {vertex}, which its mesh does not have"
            )));
        }
        self.extend(other, pose);
        Ok(())
    }

    /// As [`append`](Self::append), for a surface that is known to be sound.
    pub fn extend(&mut self, other: &Self, pose: &Matrix4<f64>) {
        let (first, mirrors) = (
            self.vertices.len() as u32,
            pose.fixed_view::<3, 3>(0, 0).determinant() < 0.0,
        );
        self.vertices.extend(
            other
                .vertices
                .iter()
                .map(|vertex| (pose * vertex.push(1.0)).xyz()),
        );
        let wound = other
            .triangles
            .iter()
            .map(|&[a, b, c]| if mirrors { [a, c, b] } else { [a, b, c] });
        self.triangles
            .extend(wound.map(|triangle| triangle.map(|vertex| vertex + first)));
    }

    /// Refuses what no later step could work with.
    pub fn check(&self) -> Result<()> {
        let is_wild = |vertex: &Vector| !vertex.iter().all(|x| x.abs() <= FARTHEST);
        match self.vertices.iter().position(is_wild) {
            Some(at) => Err(Problem::error(format!(
                "vertex {} is NaN, infinite or beyond {FARTHEST:e}",
                at + 1
            ))),
            None => Ok(()),
        }
    }

    /// Some triangles alone, with one vertex for all that have the same key. Those that collapse are dropped.
    pub fn merged<K: std::hash::Hash + Eq>(
        &self,
        triangles: impl IntoIterator<Item = [u32; 3]>,
        mut key: impl FnMut(u32, &Vector) -> K,
    ) -> Self {
        let (mut merged, mut numbers) = (Self::default(), HashMap::new());
        for triangle in triangles {
            let [a, b, c] = triangle.map(|old| {
                let vertex = self.vertices[old as usize];
                *numbers.entry(key(old, &vertex)).or_insert_with(|| {
                    merged.vertices.push(vertex);
                    merged.vertices.len() as u32 - 1
                })
            });
            if a != b && b != c && c != a {
                merged.triangles.push([a, b, c]);
            }
        }
        merged
    }

    /// Every side as (lower vertex, higher vertex, `3 × triangle + corner`), so sorted that the
    /// sides of one edge are together.
    pub fn edges(&self) -> Vec<[u32; 3]> {
        let all = self.triangles.iter().flat_map(|triangle| sides(triangle));
        let mut edges: Vec<_> = all
            .zip(0..)
            .map(|((a, b), side)| [a.min(b), a.max(b), side])
            .collect();
        edges.sort_unstable();
        edges
    }

    /// Whether a side from [`edges`](Self::edges) runs from its lower vertex to its higher.
    pub fn rises(&self, [low, _, side]: [u32; 3]) -> bool {
        self.triangles.as_flattened()[side as usize] == low
    }

    /// The sides that no other runs back along. A closed surface has none.
    pub fn border(&self) -> Vec<[u32; 2]> {
        let mut border = Vec::new();
        for edge in self.edges().chunk_by(|a, b| a[..2] == b[..2]) {
            let [low, high, _] = edge[0];
            let rising = edge.iter().filter(|&&side| self.rises(side)).count();
            let falling = edge.len() - rising;
            let side = if rising > falling {
                [low, high]
            } else {
                [high, low]
            };
            border.extend(std::iter::repeat_n(side, rising.abs_diff(falling)));
        }
        border
    }

    /// Closes each hole with a fan from its middle, which is exact if the hole is flat.
    pub fn capped(mut self) -> Self {
        let border = self.border();
        let mut holes = super::Sets::new(self.vertices.len());
        border.iter().for_each(|&[from, to]| holes.join(from, to));
        let mut sides: Vec<_> = border
            .iter()
            .map(|&side| (holes.find(side[0]), side))
            .collect();
        sides.sort_unstable();
        for hole in sides.chunk_by(|a, b| a.0 == b.0) {
            let sum: Vector = hole
                .iter()
                .map(|(_, [from, _])| self.vertices[*from as usize])
                .sum();
            let middle = self.vertices.len() as u32;
            self.vertices.push(sum / hole.len() as f64);
            self.triangles
                .extend(hole.iter().map(|&(_, [from, to])| [to, from, middle]));
        }
        self
    }
}
