//! The order of a large island's contacts, which lets threads and lanes work without meeting.
//!
//! The bodies are halved a few times by their places, and a contact belongs to the smallest region
//! that has both of its own. Two halves are swept at once, each in its own core's cache, and then
//! the contacts between them. A region's contacts are coloured so that no two of a colour share a
//! movable body. None of this depends on the number of threads, and so no result does.

use std::ops::Range;

use crate::island::Elimination;
use crate::lanes::{Batch, LANES};
use crate::parallel::{self, Grain, Items};
use crate::partition::{Groups, Part};

/// What a much-touched body has beyond this many contacts in a region goes to the plain sweep.
const COLOURS: usize = 64;
/// The smallest regions have at least this many contacts to share, and there are no more than these.
const LEAST_LEAF: usize = 600;
const MOST_LEAVES: usize = 8;
/// The batches that a thread takes at a time.
pub const RUN: Grain = Grain(24);

#[derive(Clone, Debug, Default)]
pub struct Order {
    /// A binary tree from left to right: a region stands between those of its halves.
    regions: Vec<Region>,
    /// The contacts of each, as indices into the problem's.
    members: Groups,
}

/// It has cache lines of its own, as threads colour neighbouring ones.
#[derive(Clone, Debug, Default)]
#[repr(align(128))]
struct Region {
    /// The colours in use at each of its bodies, after one place for all immovable ones.
    taken: Vec<u64>,
    /// Its contacts by colour, and last those that got none.
    groups: Groups,
    /// How many colours are in use, and how many batches they fill.
    colours: usize,
    batches: usize,
}

impl Order {
    pub fn arrange(&mut self, part: &Part, joints: &Elimination) {
        let leaves = 1
            << (part.contacts.len() / LEAST_LEAF)
                .clamp(1, MOST_LEAVES)
                .ilog2();
        let (count, width) = (2 * leaves - 1, (part.bodies.len() / leaves + 1) as u32);
        let region_of = |&contact: &u32| {
            let [a, b] = part.contact_places(contact);
            let high = a.max(b);
            let low = if a.min(b) == 0 { high } else { a.min(b) };
            let [low, high] = [low / width, high / width];
            match (low ^ high).checked_ilog2() {
                None => 2 * high,
                Some(height) => (high >> height << (height + 1)) - 1,
            }
        };
        self.members.sort_items(count, part.contacts, region_of);
        self.regions.resize_with(count, Region::default);
        parallel::for_each(&mut self.regions, Grain(1), |index, region| {
            let span = 1 << index.trailing_ones();
            let first = (index as u32 + 1 - span) / 2;
            let places = first * width..(first + span) * width;
            region.colour(self.members.get(index), places, part, joints);
        });
    }

    /// How many batches the coloured contacts fill.
    pub fn batches(&self) -> usize {
        batches_of(&self.regions)
    }

    pub fn uncoloured(&self) -> impl Iterator<Item = u32> {
        let regions = self.regions.iter();
        regions.flat_map(|region| region.groups.get(COLOURS).iter().copied())
    }

    /// The coloured contacts, in an order that has the effect of a forward [`Order::fold`].
    pub fn coloured(&self) -> impl Iterator<Item = u32> {
        let of_height = |height: u32| {
            let regions = self.regions.iter().skip((1_usize << height) - 1);
            regions.step_by(2_usize << height)
        };
        (0..=self.regions.len().ilog2())
            .flat_map(of_height)
            .flat_map(|region| (0..region.colours).flat_map(|colour| region.groups.get(colour)))
            .copied()
    }

    /// Calls `work` with each run of batches and their contacts, and merges the results in order.
    /// Runs that are in hand at the same time share no movable body.
    pub fn fold<R: Default + Send>(
        &self,
        batches: &mut [Batch],
        backward: bool,
        work: impl Fn(&[u32], &mut [Batch]) -> R + Sync,
        merge: impl Fn(R, R) -> R + Sync,
    ) -> R {
        fold_tree(&self.regions, batches, backward, &work, &merge)
    }
}

fn batches_of(regions: &[Region]) -> usize {
    regions.iter().map(|region| region.batches).sum()
}

fn fold_tree<R: Default + Send>(
    regions: &[Region],
    batches: &mut [Batch],
    backward: bool,
    work: &(impl Fn(&[u32], &mut [Batch]) -> R + Sync),
    merge: &(impl Fn(R, R) -> R + Sync),
) -> R {
    let middle = regions.len() / 2;
    let (left, region, right) = (&regions[..middle], &regions[middle], &regions[middle + 1..]);
    if left.is_empty() {
        return region.fold(batches, backward, work, merge);
    }
    let (of_left, rest) = batches.cut(batches_of(left));
    let (own, of_right) = rest.cut(region.batches);
    let before = backward.then(|| region.fold(own, backward, work, merge));
    let (first, second) = parallel::both(
        of_left.len().min(of_right.len()) >= RUN.0,
        || fold_tree(left, of_left, backward, work, merge),
        || fold_tree(right, of_right, backward, work, merge),
    );
    let between = before.unwrap_or_else(|| region.fold(own, backward, work, merge));
    merge(merge(first, second), between)
}

impl Region {
    /// Gives each contact the first colour that neither of its bodies has yet.
    fn colour(&mut self, contacts: &[u32], places: Range<u32>, part: &Part, joints: &Elimination) {
        let taken = &mut self.taken;
        taken.clear();
        taken.push(0);
        taken.extend((places.clone()).map(|place| if joints.holds(place) { u64::MAX } else { 0 }));
        self.groups.sort_items(COLOURS + 1, contacts, |&contact| {
            let [first, second] = part.contact_places(contact).map(|place| match place {
                0 => 0,
                _ => (place + 1 - places.start) as usize,
            });
            let colour = (taken[first] | taken[second]).trailing_ones();
            let bit = 1_u64.unbounded_shl(colour);
            taken[first] |= bit;
            taken[second] |= bit;
            taken[0] = 0;
            colour
        });
        let sizes = (0..COLOURS).map(|colour| self.groups.get(colour).len().div_ceil(LANES));
        self.colours = sizes.clone().take_while(|&size| size > 0).count();
        self.batches = sizes.take(self.colours).sum();
    }

    fn fold<R: Default + Send>(
        &self,
        mut batches: &mut [Batch],
        backward: bool,
        work: &(impl Fn(&[u32], &mut [Batch]) -> R + Sync),
        merge: &(impl Fn(R, R) -> R + Sync),
    ) -> R {
        let mut result = R::default();
        for turn in 0..self.colours {
            let colour = if backward {
                self.colours - 1 - turn
            } else {
                turn
            };
            let contacts = self.groups.get(colour);
            let (size, left) = (contacts.len().div_ceil(LANES), batches.len());
            let own;
            if backward {
                (batches, own) = batches.cut(left - size);
            } else {
                (own, batches) = batches.cut(size);
            }
            let run =
                |(run, batches): (Range<usize>, _)| work(&contacts[run.start * LANES..], batches);
            result = merge(result, parallel::fold((0..size, own), RUN, run, merge));
        }
        result
    }
}
