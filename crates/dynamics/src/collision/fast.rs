//! The hierarchy of the fast shapes, which is built anew in each step.
//!
//! A pour falls as one. Bounds that held each grain's whole travel would meet hundreds of others, so
//! these hold only how it differs from the travel that most have.

use nalgebra::Vector3;

use super::hierarchy::Hierarchy;
use super::pair::HORIZON;
use super::proxy::{Ball, Proxy};
use crate::shape::Bounds;

#[derive(Clone, Debug, Default)]
pub(super) struct FastShapes {
    pub slots: Vec<usize>,
    hierarchy: Hierarchy,
    /// Their median travel along each axis.
    travel: Vector3<f64>,
}

impl FastShapes {
    pub fn update(&mut self, proxies: &[Proxy], balls: &[Ball]) {
        self.slots.clear();
        let is_fast = |&slot: &usize| balls[slot].is_fast && balls[slot].is_bounded();
        self.slots.extend((0..balls.len()).filter(is_fast));
        self.hierarchy.clear();
        if self.slots.is_empty() {
            return;
        }
        let travel = Vector3::from_fn(|axis, _| {
            let mut all: Vec<_> = self
                .slots
                .iter()
                .map(|&slot| balls[slot].travel[axis])
                .collect();
            *all.select_nth_unstable_by(self.slots.len() / 2, f64::total_cmp)
                .1
        });
        let bounds = |slot: usize| relative_bounds(&proxies[slot], &balls[slot], &travel);
        self.hierarchy.insert(self.slots.iter().copied(), bounds);
        self.hierarchy.refit();
        self.travel = travel;
    }

    /// Calls `found` with at least those that may touch this shape in the step.
    #[inline]
    pub fn search(&self, proxy: &Proxy, ball: &Ball, found: impl FnMut(usize)) {
        if !self.slots.is_empty() {
            self.hierarchy
                .search(&relative_bounds(proxy, ball, &self.travel), found);
        }
    }
}

/// A shape's fat bounds, as one who moves by `travel` would give them.
fn relative_bounds(proxy: &Proxy, ball: &Ball, travel: &Vector3<f64>) -> Bounds {
    let more = (ball.travel - travel).norm() - ball.travel.norm();
    proxy.fat.bounds.widened(HORIZON * more)
}
