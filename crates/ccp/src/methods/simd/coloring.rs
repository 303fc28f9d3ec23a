//! Graph colouring of a large island's contacts, so that threads and lanes never write to the same
//! body.
//!
//! The range of local ids is bisected a few times, and a contact belongs to the smallest region
//! that holds both of its bodies. Two halves are swept in parallel, each in its own core's cache,
//! and then the contacts between them. Within a region, no two contacts of a colour share a movable
//! body. None of this depends on the number of threads, and so no result does.

use std::ops::Range;

use crate::growth;
use crate::island::elimination::Elimination;
use crate::lanes::wide::MAX_LANES;
use crate::parallel::{self, Grain, Items};
use crate::partition::{Groups, IslandView};

/// The colours of a region, one for each bit of a mask. A contact that finds none free goes to the
/// scalar sweep.
const MAX_COLORS: usize = 64;
/// The least mean number of contacts in a leaf region, and the limit on the number of leaves.
const MIN_LEAF_CONTACTS: usize = 1200;
const MAX_LEAVES: usize = 8;
/// The contacts that a thread takes at a time, in units of [`MAX_LANES`].
const RUN: Grain = Grain(48);

#[derive(Clone, Debug, Default)]
pub struct Coloring {
    /// A complete binary tree, stored in order: each region lies between the subtrees of its
    /// halves.
    regions: Vec<Region>,
    /// Each region's contacts, as indices into the problem's.
    members: Groups,
    /// The island that it is of, if that has no joints, which change what can be coloured.
    identity: Option<(u64, usize)>,
}

/// A range of bodies with its coloured contacts. It is aligned to avoid false sharing, as threads
/// colour neighbouring regions.
#[derive(Clone, Debug, Default)]
#[repr(align(128))]
struct Region {
    /// A mask of the colours in use at each of its bodies, after one entry for all immovable ones.
    taken: Vec<u64>,
    /// By contact of the region: twice its colour, plus one if it is open.
    keys: Vec<u8>,
    /// Its contacts by key. Open ones thus share batches, most of which a sweep need not update.
    groups: Groups,
    /// How many colours are in use.
    colors: usize,
}

impl Coloring {
    pub fn arrange(&mut self, view: &IslandView, joints: &Elimination) {
        let identity = view.identity.filter(|_| view.rows.is_empty());
        let is_known =
            std::mem::replace(&mut self.identity, identity) == identity && identity.is_some();
        let leaves = 1
            << (view.contacts.len() / MIN_LEAF_CONTACTS)
                .clamp(1, MAX_LEAVES)
                .ilog2();
        let (count, width) = (2 * leaves - 1, (view.bodies.len() / leaves + 1) as u32);
        let region_of = |&contact: &u32| {
            let [a, b] = view.contact_local_ids(contact);
            let high = a.max(b);
            let low = if a.min(b) == 0 { high } else { a.min(b) };
            let [low, high] = [low / width, high / width];
            match (low ^ high).checked_ilog2() {
                None => 2 * high,
                Some(height) => (high >> height << (height + 1)) - 1,
            }
        };
        if count > 1 && !is_known {
            self.members
                .sort_items(count, view.contacts, view.contacts.iter().map(region_of));
        }
        self.regions.resize_with(count, Region::default);
        parallel::for_each(&mut self.regions, Grain(1), |index, region| {
            let span = 1 << index.trailing_ones();
            let first = (index as u32 + 1 - span) / 2;
            let local_ids = first * width..(first + span) * width;
            let contacts = if count > 1 {
                self.members.get(index)
            } else {
                view.contacts
            };
            if !is_known {
                region.color(contacts, local_ids, view, joints);
            }
            region.sort(contacts, view, is_known);
        });
    }

    /// How many batches of so many lanes the coloured contacts fill.
    pub fn batches(&self, lanes: usize) -> usize {
        batches_of(&self.regions, lanes)
    }

    pub fn uncolored(&self) -> impl Iterator<Item = u32> {
        let regions = self.regions.iter();
        regions.flat_map(|region| region.of_color(MAX_COLORS).iter().copied())
    }

    /// The coloured contacts, in an order that has the effect of a forward [`Self::fold`].
    pub fn colored(&self) -> impl Iterator<Item = u32> {
        let of_height = |height: u32| {
            let regions = self.regions.iter().skip((1_usize << height) - 1);
            regions.step_by(2_usize << height)
        };
        (0..=self.regions.len().ilog2())
            .flat_map(of_height)
            .flat_map(|region| (0..region.colors).flat_map(|color| region.of_color(color)))
            .copied()
    }

    /// Calls `work` with each run of batches and their contacts, and merges the results in order.
    /// Runs that are processed concurrently share no movable body, which unsafe code relies on.
    pub fn fold<B: Send, R: Default + Send>(
        &self,
        batches: &mut [B],
        lanes: usize,
        backward: bool,
        work: impl Fn(&[u32], &mut [B]) -> R + Sync,
        merge: impl Fn(R, R) -> R + Sync,
    ) -> R {
        Walk {
            lanes,
            backward,
            work,
            merge,
        }
        .tree(&self.regions, batches)
    }
}

fn batches_of(regions: &[Region], lanes: usize) -> usize {
    let colors = regions
        .iter()
        .flat_map(|region| (0..region.colors).map(|color| region.of_color(color)));
    colors.map(|contacts| contacts.len().div_ceil(lanes)).sum()
}

/// Contacts of one colour with their batches. It is cut in the same places for any number of lanes.
struct Run<'a, B> {
    contacts: &'a [u32],
    batches: &'a mut [B],
    lanes: usize,
}

impl<B: Send> Items for Run<'_, B> {
    fn count(&self) -> usize {
        self.contacts.len().div_ceil(MAX_LANES)
    }

    fn cut(self, at: usize) -> (Self, Self) {
        let lanes = self.lanes;
        let (contacts, batches) = (
            self.contacts.cut(at * MAX_LANES),
            self.batches.cut(at * MAX_LANES / lanes),
        );
        let run = |contacts, batches| Self {
            contacts,
            batches,
            lanes,
        };
        (run(contacts.0, batches.0), run(contacts.1, batches.1))
    }
}

/// The arguments of [`Coloring::fold`].
struct Walk<W, M> {
    lanes: usize,
    backward: bool,
    work: W,
    merge: M,
}

impl<W: Sync, M: Sync> Walk<W, M> {
    fn tree<B: Send, R: Default + Send>(&self, regions: &[Region], batches: &mut [B]) -> R
    where
        W: Fn(&[u32], &mut [B]) -> R,
        M: Fn(R, R) -> R,
    {
        let middle = regions.len() / 2;
        let (left, region, right) = (&regions[..middle], &regions[middle], &regions[middle + 1..]);
        if left.is_empty() {
            return self.region(region, batches);
        }
        let (of_left, rest) = batches.cut(batches_of(left, self.lanes));
        let (own, of_right) = rest.cut(batches_of(&regions[middle..=middle], self.lanes));
        let before = self.backward.then(|| self.region(region, own));
        let (first, second) = parallel::both(
            true,
            || self.tree(left, of_left),
            || self.tree(right, of_right),
        );
        let between = before.unwrap_or_else(|| self.region(region, own));
        (self.merge)((self.merge)(first, second), between)
    }

    fn region<B: Send, R: Default + Send>(&self, region: &Region, mut rest: &mut [B]) -> R
    where
        W: Fn(&[u32], &mut [B]) -> R,
        M: Fn(R, R) -> R,
    {
        let (mut result, lanes) = (R::default(), self.lanes);
        for turn in 0..region.colors {
            let color = if self.backward {
                region.colors - 1 - turn
            } else {
                turn
            };
            let contacts = region.of_color(color);
            let (size, left) = (contacts.len().div_ceil(lanes), rest.len());
            let batches;
            if self.backward {
                (rest, batches) = rest.cut(left - size);
            } else {
                (batches, rest) = rest.cut(size);
            }
            let work = |run: Run<B>| (self.work)(run.contacts, run.batches);
            let own = parallel::fold(
                Run {
                    contacts,
                    batches,
                    lanes,
                },
                RUN,
                work,
                &self.merge,
            );
            result = (self.merge)(result, own);
        }
        result
    }
}

impl Region {
    /// Greedy colouring: each contact gets the first colour that neither of its bodies has yet.
    fn color(
        &mut self,
        contacts: &[u32],
        local_ids: Range<u32>,
        view: &IslandView,
        joints: &Elimination,
    ) {
        let taken = &mut self.taken;
        taken.clear();
        taken.push(0);
        taken.extend((local_ids.clone()).map(|local_id| {
            if joints.contains(local_id) {
                u64::MAX
            } else {
                0
            }
        }));
        let color = |&contact: &u32| {
            let place = |local_id: u32| {
                (local_id + 1).saturating_sub(local_ids.start) as usize * usize::from(local_id > 0)
            };
            let [first, second] = view.contact_local_ids(contact);
            let (first, second) = (place(first), place(second));
            let color = (taken[first] | taken[second]).trailing_ones();
            let bit = 1_u64.unbounded_shl(color);
            taken[first] |= bit;
            taken[second] |= bit;
            taken[0] = 0;
            2 * color as u8
        };
        self.keys.clear();
        growth::make_room(&mut self.keys, contacts.len());
        self.keys.extend(contacts.iter().map(color));
    }

    /// Groups the contacts, unless they `are_grouped` by keys that still hold.
    fn sort(&mut self, contacts: &[u32], view: &IslandView, mut are_grouped: bool) {
        for (key, &contact) in self.keys.iter_mut().zip(contacts) {
            let new = *key & !1 | u8::from(view.is_open[contact as usize]);
            are_grouped &= std::mem::replace(key, new) == new;
        }
        if !are_grouped {
            let keys = self.keys.iter().map(|&key| u32::from(key));
            self.groups.sort_items(2 * (MAX_COLORS + 1), contacts, keys);
            self.colors = (0..MAX_COLORS)
                .take_while(|&color| !self.of_color(color).is_empty())
                .count();
        }
    }

    /// The contacts that got no colour are under [`MAX_COLORS`].
    #[inline]
    fn of_color(&self, color: usize) -> &[u32] {
        self.groups.span(2 * color..2 * color + 2)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::{Coloring, MAX_LEAVES, Region};
    use crate::island::elimination::Elimination;
    use crate::partition::{IslandView, Partition};
    use crate::random_problem::random_problem;

    /// Checks a subtree, split as `Walk::tree` splits it, and returns the bodies that it writes to.
    fn check_disjoint(regions: &[Region], view: &IslandView) -> BTreeSet<u32> {
        if regions.is_empty() {
            return BTreeSet::new();
        }
        let middle = regions.len() / 2;
        let mut written = check_disjoint(&regions[..middle], view);
        let right = check_disjoint(&regions[middle + 1..], view);
        assert!(written.is_disjoint(&right), "two halves share a body");
        written.extend(right);
        let region = &regions[middle];
        for color in 0..region.colors {
            let mut of_color = BTreeSet::new();
            let contacts = region.of_color(color).iter();
            for body in contacts.flat_map(|&contact| view.contact_local_ids(contact)) {
                assert!(
                    body == 0 || of_color.insert(body),
                    "a colour has a body twice"
                );
            }
            written.extend(of_color);
        }
        written
    }

    #[test]
    fn contacts_that_are_swept_concurrently_share_no_movable_body() {
        let mut tree_sizes = BTreeSet::new();
        let mut overflowed = false;
        for seed in 0..30 {
            let problem = random_problem(seed, &[7, 20 + 226 * seed as u32]);
            let mut partition = Partition::default();
            partition.update(&problem);
            let view = partition.view(&problem, 1);
            let mut coloring = Coloring::default();
            coloring.arrange(&view, &Elimination::default());
            check_disjoint(&coloring.regions, &view);

            let mut contacts: Vec<_> = coloring.colored().chain(coloring.uncolored()).collect();
            contacts.sort_unstable();
            assert_eq!(contacts, view.contacts, "seed {seed}");
            tree_sizes.insert(coloring.regions.len());
            overflowed |= coloring.uncolored().next().is_some();
        }
        assert!(tree_sizes.contains(&1) && tree_sizes.contains(&(2 * MAX_LEAVES - 1)));
        assert!(overflowed);
    }
}
