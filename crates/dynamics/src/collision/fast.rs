//! The bounds of the fast shapes, which have a layer of the hierarchy to themselves.
//!
//! A pour falls as one. Bounds that held each grain's whole travel would meet hundreds of others, so
//! these hold only how it differs from the travel that most have.

use nalgebra::Vector3;

use super::hierarchy::{Hierarchy, Layer};
use super::pair::HORIZON;
use super::proxy::{Ball, Proxy};
use crate::shape::Bounds;

#[derive(Clone, Debug, Default)]
pub(super) struct FastShapes {
    slots: Vec<usize>,
    /// Their travels along each axis, and the median of those.
    travels: [Vec<f64>; 3],
    travel: Vector3<f64>,
}

impl FastShapes {
    /// Gives them their bounds for this step.
    pub fn update(&mut self, proxies: &[Proxy], balls: &[Ball], hierarchy: &mut Hierarchy) {
        self.slots.clear();
        self.travels.iter_mut().for_each(Vec::clear);
        for (slot, ball) in balls.iter().enumerate() {
            if ball.is_fast && ball.is_bounded() {
                self.slots.push(slot);
                (0..3).for_each(|axis| self.travels[axis].push(ball.travel[axis]));
            }
        }
        if self.slots.is_empty() {
            return;
        }
        let middle = self.slots.len() / 2;
        let median = |all: &mut Vec<f64>| *all.select_nth_unstable_by(middle, f64::total_cmp).1;
        self.travel = self.travels.each_mut().map(median).into();
        for &slot in &self.slots {
            let bounds = relative_bounds(&proxies[slot], &balls[slot], &self.travel);
            hierarchy.set(slot, Layer::Fast, &bounds);
        }
        hierarchy.refit(Layer::Fast);
    }

    /// Calls `found` with at least those that may touch this shape in the step.
    #[inline]
    pub fn search(
        &self,
        hierarchy: &Hierarchy,
        (proxy, ball): (&Proxy, &Ball),
        found: impl FnMut(usize),
    ) {
        if !self.slots.is_empty() {
            let bounds = relative_bounds(proxy, ball, &self.travel);
            hierarchy.search(Layer::Fast, &bounds, found);
        }
    }
}

/// A shape's fat bounds, as one who moves by `travel` would give them.
fn relative_bounds(proxy: &Proxy, ball: &Ball, travel: &Vector3<f64>) -> Bounds {
    let more = (ball.travel - travel).norm() - ball.travel.norm();
    proxy.fat.bounds.widened(HORIZON * more)
}
