//! The symbolic factorisation: the order in which bodies are eliminated, and the blocks that fill in.
//!
//! Minimum degree takes a tree of joints from its leaves inward, which fills in nothing.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use crate::partition::NONE;

#[derive(Clone, Debug, Default)]
pub struct Pattern {
    /// The pairs of bodies that interact, and those for which the rest was last worked out.
    links: Vec<[u32; 2]>,
    analyzed: Vec<[u32; 2]>,
    /// The block products of one numeric factorisation; `None` if the analysis was given up.
    products: Option<usize>,
    /// Each body's position in the elimination order.
    pub(super) positions: Vec<u32>,
    /// For each position, the start of its range in `later`, which lists the neighbours eliminated
    /// after it.
    pub(super) starts: Vec<u32>,
    pub(super) later: Vec<u32>,
    /// By body: its neighbours that are not yet eliminated.
    neighbors: Vec<Vec<u32>>,
    /// By body: the last body among whose neighbours it was seen.
    marks: Vec<u32>,
    /// Degrees and bodies. An entry whose degree is out of date is skipped.
    queue: BinaryHeap<Reverse<(u32, u32)>>,
}

impl Pattern {
    /// Adds the off-diagonal blocks of two bodies that interact, for the next analysis.
    #[inline]
    pub fn link(&mut self, a: u32, b: u32) {
        if a != b && self.links.last() != Some(&[a, b]) {
            self.links.push([a, b]);
        }
    }

    /// Orders the bodies, unless the links are the same as at the last call. Returns the block
    /// products of one numeric factorisation, or gives up once those exceed `max_products`.
    pub fn analyze(&mut self, bodies: usize, max_products: usize) -> Option<usize> {
        let is_same = self.positions.len() == bodies && self.links.iter().eq(&self.analyzed);
        std::mem::swap(&mut self.links, &mut self.analyzed);
        self.links.clear();
        if !is_same || self.products.is_none() {
            self.list_neighbors(bodies);
            self.products = self.eliminate(bodies, max_products);
        }
        self.products.filter(|&products| products <= max_products)
    }

    fn list_neighbors(&mut self, bodies: usize) {
        self.neighbors
            .resize_with(self.neighbors.len().max(bodies), Vec::new);
        self.neighbors[..bodies].iter_mut().for_each(Vec::clear);
        for &[a, b] in &self.analyzed {
            self.neighbors[a as usize].push(b);
            self.neighbors[b as usize].push(a);
        }
        self.queue.clear();
        for (body, neighbors) in (0..).zip(&mut self.neighbors[..bodies]) {
            neighbors.sort_unstable();
            neighbors.dedup();
            self.queue.push(Reverse((neighbors.len() as u32, body)));
        }
    }

    fn eliminate(&mut self, bodies: usize, max_products: usize) -> Option<usize> {
        for table in [&mut self.positions, &mut self.marks] {
            table.clear();
            table.resize(bodies, NONE);
        }
        self.later.clear();
        self.starts.clear();
        self.starts.push(0);
        let mut products = 0;
        while let Some(Reverse((degree, pivot))) = self.queue.pop() {
            let (own, start) = (&self.neighbors[pivot as usize], self.later.len());
            if self.positions[pivot as usize] != NONE || own.len() != degree as usize {
                continue;
            }
            products += (own.len() + 1).pow(2);
            if products > max_products {
                return None;
            }
            self.positions[pivot as usize] = self.starts.len() as u32 - 1;
            self.later.extend_from_slice(own);
            self.starts.push(self.later.len() as u32);
            // The pivot's neighbours become neighbours of each other.
            let clique = &self.later[start..];
            for &body in clique {
                let (list, marks) = (&mut self.neighbors[body as usize], &mut self.marks);
                list.retain(|&other| {
                    marks[other as usize] = body;
                    other != pivot
                });
                let is_new = |&&other: &&u32| other != body && marks[other as usize] != body;
                list.extend(clique.iter().filter(is_new));
                self.queue.push(Reverse((list.len() as u32, body)));
            }
        }
        for body in &mut self.later {
            *body = self.positions[*body as usize];
        }
        for span in self.starts.windows(2) {
            self.later[span[0] as usize..span[1] as usize].sort_unstable();
        }
        Some(products)
    }

    /// The entries of `later` that belong to a position.
    #[inline(always)]
    pub(super) fn span(&self, position: usize) -> Range<usize> {
        self.starts[position] as usize..self.starts[position + 1] as usize
    }

    #[inline(always)]
    pub(super) fn entry(&self, earlier: u32, later: u32) -> usize {
        let span = self.span(earlier as usize);
        span.start + self.later[span].partition_point(|&position| position < later)
    }
}

#[cfg(test)]
mod tests {
    use super::Pattern;

    #[test]
    fn a_tree_fills_in_nothing() {
        let mut pattern = Pattern::default();
        (1..5000).for_each(|body| pattern.link(body / 3, body));
        assert_eq!(pattern.analyze(5000, usize::MAX), Some(4 * 4999 + 1));
        assert_eq!(pattern.later.len(), 4999);
    }
}
