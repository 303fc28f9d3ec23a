//! The broad phase: the pairs of shapes whose fat bounds overlap. Only a shape that has left its
//! bounds searches the hierarchy again.

use std::ops::Range;

use nalgebra::Vector3;
use rayon::prelude::*;
use trunnion_ccp::{growth, parallel};

use super::coherence::Coherence;
use super::fast::FastShapes;
use super::filter::{CollisionFilter, ordered};
use super::hierarchy::{Hierarchy, Layer};
use super::proxy::{Ball, FatBounds, Proxy, Status};

/// New bounds per shape after which the hierarchy is built anew, as neighbours in it drift apart.
const MAX_CHANGES: usize = 6;
/// So it is when added shapes have made this many trees.
const MAX_TREES: usize = 8;

/// Shapes whose tree searches make one parallel task.
const SEARCHES_PER_TASK: usize = 32;

/// Two slots, the lower first, and where their contacts are in the list.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pair {
    pub slots: [u32; 2],
    pub first: u32,
    pub count: u32,
    pub coherence: Coherence,
}

impl Pair {
    #[inline(always)]
    pub fn contacts(&self) -> Range<usize> {
        self.first as usize..(self.first + self.count) as usize
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct BroadPhase {
    /// In the order of their slots.
    pub pairs: Vec<Pair>,
    /// Holds every shape but the planes, which have no bounds.
    hierarchy: Hierarchy,
    fast: FastShapes,
    changes: usize,
    planes: Vec<u32>,
    pub filter: CollisionFilter,
    /// By slot: a compact copy of the statuses, as each pair looks up two.
    statuses: Vec<Status>,
    changed: Vec<u32>,
    found: Vec<[u32; 2]>,
}

/// Orders pairs with one comparison.
fn key(&[a, b]: &[u32; 2]) -> u64 {
    u64::from(a) << 32 | u64::from(b)
}

impl BroadPhase {
    /// Updates the hierarchy and the pairs for the shapes whose status has changed.
    pub fn update(&mut self, proxies: &[Proxy], balls: &mut [Ball]) {
        self.statuses.clear();
        self.statuses.extend(balls.iter().map(|ball| ball.status));
        let has_changed = |&slot: &u32| self.statuses[slot as usize].has_changed();
        self.changed.clear();
        self.changed
            .extend((0..balls.len() as u32).filter(has_changed));
        self.update_hierarchy(proxies, balls);
        self.find_pairs(proxies, balls);
        self.merge_pairs();
        for &slot in &self.changed {
            let status = &mut balls[slot as usize].status;
            *status = if status.is_present() {
                Status::Listed
            } else {
                Status::Vacant
            };
        }
    }

    fn update_hierarchy(&mut self, proxies: &[Proxy], balls: &[Ball]) {
        let is_bounded = |&slot: &usize| balls[slot].is_bounded();
        let bounds = |slot: usize| proxies[slot].fat.bounds;
        let changed = self.changed.iter().map(|&slot| slot as usize);
        self.planes
            .retain(|&slot| balls[slot as usize].status == Status::Listed);
        let planes = changed
            .clone()
            .filter(|&slot| balls[slot].status.is_present() && balls[slot].is_plane());
        self.planes.extend(planes.map(|slot| slot as u32));

        let set = |hierarchy: &mut Hierarchy, slot: usize| {
            if !balls[slot].is_fast {
                hierarchy.set(slot, Layer::Slow, &bounds(slot));
            }
        };
        let hierarchy = &mut self.hierarchy;
        self.changes += self.changed.len();
        if self.changes >= MAX_CHANGES * balls.len() || hierarchy.trees() > MAX_TREES {
            self.changes = 0;
            hierarchy.clear();
            hierarchy.insert((0..balls.len()).filter(is_bounded), bounds);
            (0..balls.len()).for_each(|slot| set(hierarchy, slot));
        } else {
            let is_new = |&slot: &usize| self.statuses[slot] != Status::Moved;
            let new = changed.clone().filter(is_new);
            new.clone().for_each(|slot| hierarchy.remove(slot));
            hierarchy.insert(new.filter(is_bounded), bounds);
            changed.for_each(|slot| set(hierarchy, slot));
        }
        self.fast.update(proxies, balls, hierarchy);
        hierarchy.refit(Layer::Slow);
    }

    /// Lists, in order, all the pairs of the shapes that changed.
    fn find_pairs(&mut self, proxies: &[Proxy], balls: &[Ball]) {
        let mut found = std::mem::take(&mut self.found);
        found.clear();
        let search = |slots: &[u32], found: &mut Vec<[u32; 2]>| {
            for &slot in slots
                .iter()
                .filter(|&&slot| balls[slot as usize].status.is_present())
            {
                self.find_partners(slot as usize, proxies, balls, found);
            }
        };
        if self.changed.len() < 2 * SEARCHES_PER_TASK || !parallel::is_shared() {
            search(&self.changed, &mut found);
            found.sort_unstable_by_key(key);
        } else {
            found.par_extend(
                self.changed
                    .par_chunks(SEARCHES_PER_TASK)
                    .flat_map_iter(|slots| {
                        let mut found = Vec::new();
                        search(slots, &mut found);
                        found
                    }),
            );
            found.par_sort_unstable_by_key(key);
        }
        self.found = found;
    }

    fn find_partners(
        &self,
        slot: usize,
        proxies: &[Proxy],
        balls: &[Ball],
        found: &mut Vec<[u32; 2]>,
    ) {
        let (ball, own) = (&balls[slot], &proxies[slot].fat);
        let allowed = |&other: &usize| {
            let partner = &balls[other];
            // If both shapes search, the lower slot lists the pair.
            ((partner.status == Status::Listed) | (slot < other))
                & (partner.body != ball.body)
                & !(partner.fixed & ball.fixed)
        };
        let near_plane = |plane: usize, fat: &FatBounds| {
            let normal: Vector3<f64> = proxies[plane].orientation().rotation.column(2).into();
            let lowest = (normal.dot(&fat.center) - fat.radius).max(-fat.bounds.reach(&-normal));
            lowest <= normal.dot(&balls[plane].center)
        };
        let mut list = |other: usize| {
            if self.filter.allows(ball.body, balls[other].body) {
                growth::push(found, ordered(slot as u32, other as u32));
            }
        };
        if ball.is_plane() {
            let is_bounded = |&other: &usize| balls[other].is_bounded();
            let others = (0..balls.len()).filter(is_bounded).filter(allowed);
            return others
                .filter(|&other| near_plane(slot, &proxies[other].fat))
                .for_each(list);
        }
        let planes = self
            .planes
            .iter()
            .map(|&plane| plane as usize)
            .filter(allowed);
        let near = |&other: &usize| {
            if ball.is_fast || balls[other].is_fast {
                return ball.may_touch(&balls[other]);
            }
            let other = &proxies[other].fat;
            (other.center - own.center).norm_squared() <= (other.radius + own.radius).powi(2)
        };
        let mut consider = |other: usize| {
            if allowed(&other) & near(&other) {
                list(other);
            }
        };
        let hierarchy = &self.hierarchy;
        hierarchy.search(Layer::Slow, &own.bounds, &mut consider);
        self.fast
            .search(hierarchy, (&proxies[slot], ball), consider);
        planes
            .filter(|&plane| near_plane(plane, own))
            .for_each(list);
    }

    /// Puts the pairs found in place of those that the changed shapes had.
    fn merge_pairs(&mut self) {
        let new = |&slots: &[u32; 2]| Pair {
            slots,
            first: 0,
            count: 0,
            coherence: Coherence::Unknown,
        };
        // Those that stay are not new, and come off the list of the found.
        let (found, mut read, mut written) = (&mut self.found, 0, 0);
        self.pairs.retain(|pair| {
            while (found.get(read)).is_some_and(|slots| key(slots) < key(&pair.slots)) {
                found[written] = found[read];
                (read, written) = (read + 1, written + 1);
            }
            let [a, b] = pair.slots.map(|slot| self.statuses[slot as usize]);
            let is_found = found
                .get(read)
                .is_some_and(|slots| key(slots) == key(&pair.slots));
            let is_kept = is_found & (a.max(b) == Status::Moved);
            read += usize::from(is_kept);
            is_kept | (a.max(b) == Status::Listed)
        });
        found.drain(written..read);

        // A merge from the back needs no second list.
        let mut old = self.pairs.len();
        growth::make_room(&mut self.pairs, old + found.len());
        self.pairs.extend(found.iter().map(new));
        for (earlier, slots) in found.iter().enumerate().rev() {
            while old > 0 && key(&self.pairs[old - 1].slots) > key(slots) {
                old -= 1;
                self.pairs[old + earlier + 1] = self.pairs[old];
            }
            self.pairs[old + earlier] = new(slots);
        }
    }
}
