//! The working memory of the search for contact points.

use nalgebra::Vector3;

use super::axis::NearEdge;
use super::manifold::{ManifoldPoint, Scale};
use super::patch::Patch;
use super::reduce::Reducer;
use super::side::SideSearch;

/// Finds the contact points of one pair after another.
#[derive(Debug, Default)]
pub(in crate::collision) struct ManifoldFinder {
    pub(super) scale: Scale,
    pub(super) points: Vec<ManifoldPoint>,
    /// The deepest point between any two convex parts, before seams were corrected.
    pub(super) sunk: Option<ManifoldPoint>,
    /// The least gap between any two convex parts.
    pub(super) least_gap: f64,
    /// How far apart the shapes are at least, if the search has found that to be beyond the envelope.
    pub clearance: Option<f64>,
    pub(super) edges: Vec<NearEdge>,
    pub(super) side: SideSearch,
    pub(super) patches: [Patch; 2],
    pub(super) spare: Vec<Vector3<f64>>,
    pub(super) candidates: Candidates,
    pub(super) reducer: Reducer,
}

/// The points that the features of a solid of revolution give.
#[derive(Debug, Default)]
pub(super) struct Candidates {
    pub points: Vec<ManifoldPoint>,
    /// Points that would close within the step, at a corner or curve which the shapes may yet pass.
    pub uncertain: Vec<ManifoldPoint>,
    /// A polyhedron's vertices, and the directions of the edges that leave one.
    pub vertices: Vec<Vector3<f64>>,
    pub exits: Vec<Vector3<f64>>,
}

impl ManifoldFinder {
    /// Runs a search that takes the shapes in the other order.
    pub(super) fn flipped<T>(&mut self, search: impl FnOnce(&mut Self) -> T) -> T {
        let (first, hint) = (self.points.len(), self.scale.hint);
        self.scale.hint = hint.map(|normal| -normal);
        let result = search(self);
        self.scale.hint = hint;
        for point in &mut self.points[first..] {
            *point = point.flipped();
        }
        result
    }

    /// Keeps those points from `first` on that pass the test.
    pub(super) fn retain(
        &mut self,
        first: usize,
        mut test: impl FnMut(&mut ManifoldPoint) -> bool,
    ) {
        self.points
            .extract_if(first.., |point| !test(point))
            .for_each(drop);
    }
}
