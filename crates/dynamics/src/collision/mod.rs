//! Finds the contacts between bodies, step after step.
//!
//! `proxy` follows each shape, `broad` keeps the list of pairs that are near, and `narrow` turns
//! each pair into contacts, with the geometry in `pair`, unless `coherence` finds that the last ones
//! still hold. `area` shares stiffness among them.

mod area;
mod broad;
mod coherence;
mod contact;
mod displacement;
mod fast;
mod filter;
mod hierarchy;
mod narrow;
mod overlap;
mod pair;
mod proxy;
#[cfg(test)]
mod tests;

use nalgebra::{Isometry3, Vector3};
use trunnion_ccp::growth;
use trunnion_ccp::parallel::{self, Grain};

use crate::shape::Geometry;
use area::{Areas, Manifolds};
use broad::BroadPhase;
use coherence::Coherence;
pub use contact::{BodyMotion, Collider, Contact};
pub use filter::CollisionFilter;
pub use hierarchy::sort_spatially;
use narrow::NarrowPhase;
pub use overlap::{OverlapTest, PlacedShape};
use proxy::{Ball, LastUpdate, Proxy, Span, Status};

/// The shapes of all bodies and the contacts between them.
#[derive(Clone, Debug, Default)]
pub struct Collisions {
    /// One slot for each shape. `balls` holds the fields that every pair reads, to keep them in cache.
    proxies: Vec<Proxy>,
    balls: Vec<Ball>,
    vacant: Vec<u32>,
    body_slots: Vec<Vec<u32>>,
    broad: BroadPhase,
    narrow: NarrowPhase,
    areas: Areas,
    last: LastUpdate,
}

impl Collisions {
    /// Gives a body these shapes, in place of any that it had.
    pub fn set_body(&mut self, body: usize, shapes: impl IntoIterator<Item = Collider>) {
        self.remove_body(body);
        if self.body_slots.len() <= body {
            self.body_slots.resize(body + 1, Vec::new());
        }
        for collider in shapes {
            let (ball, proxy) = (Ball::new(body, &collider), Proxy::new(collider));
            let slot = self.vacant.pop().unwrap_or(self.proxies.len() as u32);
            if slot as usize == self.proxies.len() {
                growth::push(&mut self.proxies, proxy);
                growth::push(&mut self.balls, ball);
            } else {
                (self.proxies[slot as usize], self.balls[slot as usize]) = (proxy, ball);
            }
            self.body_slots[body].push(slot);
        }
    }

    /// Removes a body's shapes. Its contacts stay listed until the next update.
    pub fn remove_body(&mut self, body: usize) {
        let Some(slots) = self.body_slots.get_mut(body) else {
            return;
        };
        for slot in slots.drain(..).rev() {
            self.balls[slot as usize].status = Status::Removed;
            self.proxies[slot as usize].geometry = Geometry::plane();
            self.vacant.push(slot);
        }
    }

    /// The shapes that a body has.
    pub fn colliders_of(&self, body: usize) -> impl Iterator<Item = Collider> {
        let slots = self.body_slots.get(body).into_iter().flatten();
        slots.map(|&slot| Collider {
            geometry: self.proxies[slot as usize].geometry.clone(),
            body_from_shape: self.proxies[slot as usize].body_from_shape,
            tag: self.balls[slot as usize].tag,
        })
    }

    /// Each shape, with the number of its body and its pose in that body's frame.
    pub fn shapes(&self) -> impl Iterator<Item = (usize, &Geometry, &Isometry3<f64>)> {
        let slots = self.proxies.iter().zip(&self.balls);
        slots
            .filter(|(_, ball)| ball.status.is_present())
            .map(|(proxy, ball)| (ball.body as usize, &proxy.geometry, &proxy.body_from_shape))
    }

    pub fn filter(&self) -> &CollisionFilter {
        &self.broad.filter
    }

    pub fn set_filter(&mut self, filter: CollisionFilter) {
        let old = std::mem::replace(&mut self.broad.filter, filter);
        for body in old.differences(&self.broad.filter) {
            for &slot in self.body_slots.get(body as usize).into_iter().flatten() {
                let status = &mut self.balls[slot as usize].status;
                *status = Status::Moved.max(*status);
            }
        }
    }

    /// Finds the contacts for a step of this length. `motion` is asked about each body that has
    /// shapes, by its number. `margin` widens the envelope.
    pub fn update(
        &mut self,
        motion: impl Fn(usize) -> BodyMotion + Sync,
        step: f64,
        gravity: &Vector3<f64>,
        margin: f64,
    ) {
        let span = Span {
            step,
            sag: gravity.norm() * step * step + margin / 2.0,
            down: gravity.try_normalize(0.0).unwrap_or_default(),
        };
        let last = self.last;
        let follow = |(proxies, balls): (&mut [Proxy], &mut [Ball])| {
            let (mut has_changed, mut any_paused) = (false, false);
            for (proxy, ball) in proxies.iter_mut().zip(balls) {
                if ball.status.is_present() {
                    proxy.follow(ball, &motion(ball.body as usize), span, last);
                    any_paused |= ball.paused;
                }
                has_changed |= ball.status.has_changed();
            }
            (has_changed, any_paused)
        };
        let shapes = (&mut self.proxies[..], &mut self.balls[..]);
        let (relisted, any_paused) = parallel::fold(shapes, Grain::MEDIUM, follow, |a, b| {
            (a.0 || b.0, a.1 || b.1)
        });
        self.last = LastUpdate { span, any_paused };
        if relisted {
            self.broad.update(&self.proxies, &mut self.balls);
        }
        if relisted
            || !self
                .balls
                .iter()
                .all(|ball| ball.resting || !ball.status.is_present())
        {
            self.narrow
                .update(&mut self.broad.pairs, &self.proxies, &self.balls, span);
        }
    }

    /// Works out [`Self::shares`] for the pairs of shapes whose first contact `is_shared`, and drops
    /// their contacts that only a seam makes. Call it after `update`, before the contacts are read.
    /// A gap under `slop` times a contact's size counts as touching.
    pub fn share_areas(&mut self, slop: f64, is_shared: impl Fn(&Contact) -> bool) {
        let all = Manifolds {
            pairs: &self.broad.pairs,
            contacts: &self.narrow.contacts,
            proxies: &self.proxies,
            balls: &self.balls,
            slop,
        };
        self.areas.update(all, is_shared);
        let shares = &mut self.areas.shares;
        if shares.contains(&0.0) {
            // The points that are dropped show the seam, so the next update must find them again.
            self.last.span = Span::default();
            let mut first = 0;
            for pair in &mut self.broad.pairs {
                let count = pair.contacts().filter(|&index| shares[index] > 0.0).count() as u32;
                if count < pair.count {
                    pair.coherence = Coherence::Unknown;
                }
                (pair.first, pair.count) = (first, count);
                first += pair.count;
            }
            let mut is_kept = shares.iter().map(|&share| share > 0.0);
            self.narrow
                .contacts
                .retain(|_| is_kept.next() == Some(true));
            let mut is_kept = shares.iter().map(|&share| share > 0.0);
            self.areas.numbers.retain(|_| is_kept.next() == Some(true));
            shares.retain(|&share| share > 0.0);
        }
    }

    /// By contact: its share of the stiffness, damping and adhesion of the area that it is part of.
    pub fn shares(&self) -> &[f64] {
        &self.areas.shares
    }

    /// By contact that has a share: the number of its area.
    pub fn areas(&self) -> &[u32] {
        &self.areas.numbers
    }

    /// In an order that depends on the calls made, and on nothing else. The contacts between one
    /// pair of shapes follow each other.
    pub fn contacts(&self) -> &[Contact] {
        &self.narrow.contacts
    }

    /// The bodies of each pair of shapes that could meet within a few steps.
    pub fn near_bodies(&self) -> impl Iterator<Item = [u32; 2]> {
        let pairs = self.broad.pairs.iter();
        pairs.map(|pair| pair.slots.map(|slot| self.balls[slot as usize].body))
    }

    /// For writing the contacts' caches.
    pub fn contacts_mut(&mut self) -> &mut [Contact] {
        &mut self.narrow.contacts
    }
}
