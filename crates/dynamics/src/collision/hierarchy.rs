//! A bounding volume hierarchy of moving shapes, with eight children to a node.
//!
//! It is a complete tree without pointers, in single precision, so that one node is tested in a few
//! SIMD instructions. Shapes that move keep their leaves, and the nodes above are refitted.
//! Each node has a box in each of two layers, which are searched apart.

use crate::shape::Bounds;

const WIDTH: usize = 8;

/// A box that holds the one it was made from.
#[derive(Clone, Copy, Debug)]
struct Rounded {
    low: [f32; 3],
    high: [f32; 3],
}

impl Rounded {
    const EMPTY: Self = Self {
        low: [f32::INFINITY; 3],
        high: [f32::NEG_INFINITY; 3],
    };

    /// Rounding keeps the order of numbers, so boxes that meet still do.
    #[inline]
    fn new(bounds: &Bounds) -> Self {
        let round = |value: f64| (value as f32).clamp(f32::MIN, f32::MAX);
        Self {
            low: bounds.low.data.0[0].map(round),
            high: bounds.high.data.0[0].map(round),
        }
    }
}

/// The boxes of a node's children, by axis.
#[derive(Clone, Copy, Debug)]
struct Node {
    low: [[f32; WIDTH]; 3],
    high: [[f32; WIDTH]; 3],
}

impl Node {
    const EMPTY: Self = Self {
        low: [[f32::INFINITY; WIDTH]; 3],
        high: [[f32::NEG_INFINITY; WIDTH]; 3],
    };

    #[inline]
    fn set(&mut self, child: usize, bounds: &Rounded) {
        for axis in 0..3 {
            self.low[axis][child] = bounds.low[axis];
            self.high[axis][child] = bounds.high[axis];
        }
    }

    #[inline]
    fn bounds(&self) -> Rounded {
        let least = |all: [f32; WIDTH]| all.into_iter().fold(f32::INFINITY, f32::min);
        let most = |all: [f32; WIDTH]| all.into_iter().fold(f32::NEG_INFINITY, f32::max);
        Rounded {
            low: self.low.map(least),
            high: self.high.map(most),
        }
    }

    /// A byte for each child, which is one if it meets the box.
    #[inline(always)]
    fn meeting(&self, bounds: &Rounded) -> u64 {
        let mut meets = [1_u8; WIDTH];
        for axis in 0..3 {
            for (child, meets) in meets.iter_mut().enumerate() {
                *meets &= u8::from(self.low[axis][child] <= bounds.high[axis])
                    & u8::from(self.high[axis][child] >= bounds.low[axis]);
            }
        }
        u64::from_le_bytes(meets)
    }
}

/// An item is in one of these.
#[derive(Clone, Copy, Debug)]
pub(super) enum Layer {
    Slow,
    Fast,
}

/// Items of about one size.
#[derive(Clone, Debug)]
struct Tree {
    items: Vec<u32>,
    /// By layer, from the leaves to the root. Node `n` has the children from `WIDTH n` on.
    levels: [Vec<Vec<Node>>; 2],
}

impl Tree {
    /// Its boxes are still to be set.
    fn new(items: Vec<u32>) -> Self {
        let parents = |count: usize| count.div_ceil(WIDTH);
        let counts = std::iter::successors(Some(parents(items.len())), |&count| {
            (count > 1).then(|| parents(count))
        });
        let levels: Vec<_> = counts.map(|count| vec![Node::EMPTY; count]).collect();
        Self {
            levels: [levels.clone(), levels],
            items,
        }
    }

    fn refit(&mut self, layer: Layer) {
        let levels = &mut self.levels[layer as usize];
        for level in 1..levels.len() {
            let (below, above) = levels.split_at_mut(level);
            for (index, node) in below[level - 1].iter().enumerate() {
                above[0][index / WIDTH].set(index % WIDTH, &node.bounds());
            }
        }
    }

    /// Searches from a node of the last of these levels down.
    fn visit(
        &self,
        levels: &[Vec<Node>],
        node: usize,
        bounds: &Rounded,
        found: &mut impl FnMut(usize),
    ) {
        let [below @ .., level] = levels else { return };
        let mut meeting = level[node].meeting(bounds);
        while meeting != 0 {
            let child = WIDTH * node + meeting.trailing_zeros() as usize / 8;
            meeting &= meeting - 1;
            match below {
                [] => found(self.items[child] as usize),
                _ => self.visit(below, child, bounds, found),
            }
        }
    }
}

/// Orders items by their centres, so that each aligned run of a power of two is compact.
pub fn sort_spatially<T>(items: &mut [(T, [f32; 3])]) {
    if items.len() <= WIDTH {
        return;
    }
    let mut all = Rounded::EMPTY;
    for (_, center) in &*items {
        for (axis, &along) in center.iter().enumerate() {
            all.low[axis] = all.low[axis].min(along);
            all.high[axis] = all.high[axis].max(along);
        }
    }
    let length = |axis: usize| all.high[axis] - all.low[axis];
    let longer = |a: usize, b: usize| if length(b) > length(a) { b } else { a };
    let (axis, half) = (longer(longer(0, 1), 2), items.len().next_power_of_two() / 2);
    items.select_nth_unstable_by(half, |a, b| a.1[axis].total_cmp(&b.1[axis]));
    let (first, second) = items.split_at_mut(half);
    sort_spatially(first);
    sort_spatially(second);
}

/// Numbered items with their bounds.
#[derive(Clone, Debug, Default)]
pub(super) struct Hierarchy {
    trees: Vec<Tree>,
    /// By item: its tree, and its leaf in that.
    places: Vec<Option<[u32; 2]>>,
}

impl Hierarchy {
    pub fn clear(&mut self) {
        self.trees.clear();
        self.places.clear();
    }

    /// Each tree makes a search slower.
    pub fn trees(&self) -> usize {
        self.trees.len()
    }

    /// Adds items in new trees, one for each factor of eight in size. A wall among grains would
    /// make every node above it large. They are in no layer until they are [`set`](Self::set).
    pub fn insert(&mut self, items: impl Iterator<Item = usize>, bounds: impl Fn(usize) -> Bounds) {
        let entry = |item: usize| {
            let bounds = bounds(item);
            let center = bounds.center().map(|along| along as f32);
            (bounds.half().max(), (item as u32, center.data.0[0]))
        };
        let mut rest: Vec<_> = items.map(entry).collect();
        while let Some(least) = rest.iter().map(|entry| entry.0).min_by(f64::total_cmp) {
            let is_alike = |size: f64| size <= 8.0 * least || size.total_cmp(&least).is_eq();
            let alike = rest.extract_if(.., |entry| is_alike(entry.0));
            let mut alike: Vec<_> = alike.map(|entry| entry.1).collect();
            sort_spatially(&mut alike);
            let tree = self.trees.len() as u32;
            self.trees
                .push(Tree::new(alike.iter().map(|entry| entry.0).collect()));
            for (leaf, (item, _)) in (0..).zip(alike) {
                let item = item as usize;
                self.places.resize(self.places.len().max(item + 1), None);
                self.places[item] = Some([tree, leaf]);
            }
        }
    }

    /// Puts an item in a layer with new bounds, if it is there.
    #[inline]
    pub fn set(&mut self, item: usize, layer: Layer, bounds: &Bounds) {
        let mut leaves = [Rounded::EMPTY; 2];
        leaves[layer as usize] = Rounded::new(bounds);
        self.set_leaves(item, &leaves);
    }

    pub fn remove(&mut self, item: usize) {
        self.set_leaves(item, &[Rounded::EMPTY; 2]);
        self.places.get_mut(item).map(Option::take);
    }

    #[inline]
    fn set_leaves(&mut self, item: usize, leaves: &[Rounded; 2]) {
        if let Some(&Some([tree, leaf])) = self.places.get(item) {
            let (tree, leaf) = (&mut self.trees[tree as usize], leaf as usize);
            for (levels, bounds) in tree.levels.iter_mut().zip(leaves) {
                levels[0][leaf / WIDTH].set(leaf % WIDTH, bounds);
            }
        }
    }

    /// Brings a layer's nodes up to date. Call it between any change and a search.
    pub fn refit(&mut self, layer: Layer) {
        self.trees.iter_mut().for_each(|tree| tree.refit(layer));
    }

    /// Calls `found` with each item of a layer that meets the bounds, or misses them by round-off.
    #[inline]
    pub fn search(&self, layer: Layer, bounds: &Bounds, mut found: impl FnMut(usize)) {
        let bounds = Rounded::new(bounds);
        for tree in &self.trees {
            tree.visit(&tree.levels[layer as usize], 0, &bounds, &mut found);
        }
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::Vector3;

    use super::{Hierarchy, Layer};
    use crate::shape::Bounds;

    #[test]
    fn a_search_finds_the_boxes_that_a_test_of_each_does() {
        let noise = |seed: usize| (seed as f64 * 12.9898).sin().abs();
        let random = |seed: usize| {
            let center = Vector3::from_fn(|axis, _| noise(7 * seed + axis));
            Bounds::about(center, Vector3::repeat(0.4 * noise(7 * seed + 3).powi(12)))
        };
        for count in [0, 1, 8, 9, 64, 65, 700] {
            let mut boxes: Vec<_> = (0..count).map(|item| Some(random(item + 1))).collect();
            let mut hierarchy = Hierarchy::default();
            for batch in [0..count / 3, count / 3..count] {
                hierarchy.insert(batch.clone(), |item| boxes[item].unwrap());
                batch.for_each(|item| hierarchy.set(item, Layer::Slow, &boxes[item].unwrap()));
            }
            for item in (0..count).step_by(3) {
                boxes[item] = (item % 2 == 0).then(|| random(item + 1000));
                match &boxes[item] {
                    Some(moved) => hierarchy.set(item, Layer::Fast, moved),
                    None => hierarchy.remove(item),
                }
            }
            for (layer, has_moved) in [(Layer::Slow, false), (Layer::Fast, true)] {
                hierarchy.refit(layer);
                for sought in (2000..2100).map(random) {
                    let mut found = Vec::new();
                    hierarchy.search(layer, &sought, |item| found.push(item));
                    found.sort_unstable();
                    let members = (0..count).filter(|item| (item % 3 == 0) == has_moved);
                    let meets = |&item: &usize| boxes[item].is_some_and(|it| it.meets(&sought));
                    assert_eq!(found, Vec::from_iter(members.filter(meets)));
                }
            }
        }
    }
}
