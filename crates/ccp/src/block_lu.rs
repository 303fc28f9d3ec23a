//! Sparse LU factors of a matrix with a 6 × 6 block for each body and for each pair that interacts.
//!
//! The matrices are a mass matrix plus stiff terms. Those are positive definite or near it,
//! so the factors need no pivoting and their pattern is known beforehand.

use nalgebra::Matrix6;

use crate::Spatial;

pub type Block = Matrix6<f64>;

#[derive(Clone, Debug, Default)]
pub struct BlockLu {
    /// A row of bits for each body: its neighbours that are not yet eliminated.
    graph: Vec<u64>,
    words: usize,
    degrees: Vec<u32>,
    /// Each body's turn in the elimination.
    turns: Vec<u32>,
    /// By turn, the range in `later` of the neighbours whose turn comes after.
    starts: Vec<u32>,
    later: Vec<u32>,
    diagonal: Vec<Block>,
    /// Beside `later`: the blocks under the diagonal and to the right of it.
    lower: Vec<Block>,
    upper: Vec<Block>,
    permuted: Vec<Spatial>,
}

impl BlockLu {
    /// Begins a new pattern with no links.
    pub fn reset(&mut self, bodies: usize) {
        self.words = bodies.div_ceil(64);
        self.graph.clear();
        self.graph.resize(bodies * self.words, 0);
        self.turns.resize(bodies, 0);
    }

    /// Notes that two bodies interact.
    #[inline(always)]
    pub fn link(&mut self, a: usize, b: usize) {
        if a != b {
            self.graph[a * self.words + b / 64] |= 1 << (b % 64);
            self.graph[b * self.words + a / 64] |= 1 << (a % 64);
        }
    }

    fn degree(&self, body: usize) -> u32 {
        self.graph[body * self.words..][..self.words]
            .iter()
            .map(|word| word.count_ones())
            .sum()
    }

    /// Orders the bodies by least degree and lays out the factors. Returns the block products that one factorisation takes.
    /// Once those exceed `most_products` it gives up, and the factors must not be used.
    pub fn analyse(&mut self, most_products: usize) -> usize {
        let (bodies, words) = (self.turns.len(), self.words);
        self.degrees.clear();
        for body in 0..bodies {
            self.degrees.push(self.degree(body));
        }
        self.later.clear();
        self.starts.clear();
        self.starts.push(0);
        let mut products = 0;
        for turn in 0..bodies {
            let pivot = (0..bodies)
                .min_by_key(|&body| self.degrees[body])
                .unwrap_or(0);
            (self.turns[pivot], self.degrees[pivot]) = (turn as u32, u32::MAX);
            let start = self.later.len();
            for word in 0..words {
                let mut bits = self.graph[pivot * words + word];
                while bits != 0 {
                    self.later.push(64 * word as u32 + bits.trailing_zeros());
                    bits &= bits - 1;
                }
            }
            for entry in start..self.later.len() {
                let neighbour = self.later[entry] as usize;
                for word in 0..words {
                    self.graph[neighbour * words + word] |= self.graph[pivot * words + word];
                }
                for gone in [pivot, neighbour] {
                    self.graph[neighbour * words + gone / 64] &= !(1 << (gone % 64));
                }
                self.degrees[neighbour] = self.degree(neighbour);
            }
            products += (self.later.len() - start + 1).pow(2);
            self.starts.push(self.later.len() as u32);
            if products > most_products {
                return products;
            }
        }
        self.later
            .iter_mut()
            .for_each(|body| *body = self.turns[*body as usize]);
        for span in self.starts.windows(2) {
            self.later[span[0] as usize..span[1] as usize].sort_unstable();
        }
        products
    }

    /// Sets every block to zero.
    pub fn clear(&mut self) {
        for (blocks, count) in [
            (&mut self.diagonal, self.turns.len()),
            (&mut self.lower, self.later.len()),
            (&mut self.upper, self.later.len()),
        ] {
            blocks.clear();
            blocks.resize(count, Block::zeros());
        }
    }

    #[inline(always)]
    fn span(&self, turn: usize) -> std::ops::Range<usize> {
        self.starts[turn] as usize..self.starts[turn + 1] as usize
    }

    #[inline(always)]
    fn entry(&self, earlier: u32, later: u32) -> usize {
        let span = self.span(earlier as usize);
        span.start + self.later[span].partition_point(|&turn| turn < later)
    }

    /// The block of two linked bodies, or of one with itself.
    #[inline(always)]
    pub fn block(&mut self, row: usize, column: usize) -> &mut Block {
        let (row, column) = (self.turns[row], self.turns[column]);
        if row == column {
            return &mut self.diagonal[row as usize];
        }
        let entry = self.entry(row.min(column), row.max(column));
        if row < column {
            &mut self.upper[entry]
        } else {
            &mut self.lower[entry]
        }
    }

    /// Replaces the matrix by its factors. A zero pivot shows as a solution that is not finite.
    #[inline(always)]
    pub fn factor(&mut self) {
        for turn in 0..self.diagonal.len() {
            factor_block(&mut self.diagonal[turn]);
            let (pivot, span) = (self.diagonal[turn], self.span(turn));
            for entry in span.clone() {
                divide_by_upper(&mut self.lower[entry], &pivot);
                for column in &mut self.upper[entry].data.0 {
                    substitute_forward(&pivot, column);
                }
            }
            for first in span.clone() {
                let (near, left, top) = (self.later[first], self.lower[first], self.upper[first]);
                subtract_product(&mut self.diagonal[near as usize], &left, &top);
                let mut target = self.starts[near as usize] as usize;
                for second in first + 1..span.end {
                    while self.later[target] != self.later[second] {
                        target += 1;
                    }
                    let (done, rest) = self.upper.split_at_mut(target);
                    subtract_product(&mut rest[0], &left, &done[second]);
                    let (done, rest) = self.lower.split_at_mut(target);
                    subtract_product(&mut rest[0], &done[second], &top);
                }
            }
        }
    }

    /// Replaces a right-hand side, with an entry for each body, by the solution.
    #[inline(always)]
    pub fn solve(&mut self, values: &mut [Spatial]) {
        let mut permuted = std::mem::take(&mut self.permuted);
        permuted.resize(values.len(), Spatial::zeros());
        for (value, &turn) in values.iter().zip(&self.turns) {
            permuted[turn as usize] = *value;
        }
        for (turn, pivot) in self.diagonal.iter().enumerate() {
            substitute_forward(pivot, &mut permuted[turn].data.0[0]);
            let known = permuted[turn].data.0[0];
            for entry in self.span(turn) {
                subtract_combination(
                    &mut permuted[self.later[entry] as usize].data.0[0],
                    &self.lower[entry],
                    &known,
                );
            }
        }
        for (turn, pivot) in self.diagonal.iter().enumerate().rev() {
            let mut value = permuted[turn].data.0[0];
            for entry in self.span(turn) {
                subtract_combination(
                    &mut value,
                    &self.upper[entry],
                    &permuted[self.later[entry] as usize].data.0[0],
                );
            }
            substitute_back(pivot, &mut value);
            permuted[turn].data.0[0] = value;
        }
        for (value, &turn) in values.iter_mut().zip(&self.turns) {
            *value = permuted[turn as usize];
        }
        self.permuted = permuted;
    }
}

type Column = [f64; 6];

/// `block += left rightᵀ`.
#[inline(always)]
pub fn add_outer(block: &mut Block, left: &Spatial, right: &Spatial) {
    for (column, factor) in block.data.0.iter_mut().zip(right.iter()) {
        subtract_scaled(column, &left.data.0[0], -factor, 0..6);
    }
}

#[inline(always)]
fn subtract_scaled(
    target: &mut Column,
    column: &Column,
    factor: f64,
    rows: std::ops::Range<usize>,
) {
    for row in rows {
        target[row] -= column[row] * factor;
    }
}

/// `target −= block × factors`.
#[inline(always)]
fn subtract_combination(target: &mut Column, block: &Block, factors: &Column) {
    let mut sum = *target;
    for (column, factor) in block.data.0.iter().zip(factors) {
        subtract_scaled(&mut sum, column, *factor, 0..6);
    }
    *target = sum;
}

#[inline(always)]
fn subtract_product(target: &mut Block, left: &Block, right: &Block) {
    for (column, factors) in target.data.0.iter_mut().zip(&right.data.0) {
        subtract_combination(column, left, factors);
    }
}

/// Leaves `L` under the diagonal, with ones implied on it, and `U` above, with its diagonal inverted.
#[inline(always)]
fn factor_block(block: &mut Block) {
    let columns = &mut block.data.0;
    for pivot in 0..6 {
        let inverse = 1.0 / columns[pivot][pivot];
        columns[pivot][pivot] = inverse;
        columns[pivot][pivot + 1..]
            .iter_mut()
            .for_each(|entry| *entry *= inverse);
        let multipliers = columns[pivot];
        for column in &mut columns[pivot + 1..] {
            let factor = column[pivot];
            subtract_scaled(column, &multipliers, factor, pivot + 1..6);
        }
    }
}

/// `value ← L⁻¹ value`.
#[inline(always)]
fn substitute_forward(factors: &Block, value: &mut Column) {
    for pivot in 0..5 {
        subtract_scaled(value, &factors.data.0[pivot], value[pivot], pivot + 1..6);
    }
}

/// `value ← U⁻¹ value`.
#[inline(always)]
fn substitute_back(factors: &Block, value: &mut Column) {
    for pivot in (0..6).rev() {
        value[pivot] *= factors.data.0[pivot][pivot];
        subtract_scaled(value, &factors.data.0[pivot], value[pivot], 0..pivot);
    }
}

/// `block ← block U⁻¹`.
#[inline(always)]
fn divide_by_upper(block: &mut Block, factors: &Block) {
    for pivot in 0..6 {
        let mut column = block.data.0[pivot];
        for earlier in 0..pivot {
            subtract_scaled(
                &mut column,
                &block.data.0[earlier],
                factors.data.0[pivot][earlier],
                0..6,
            );
        }
        block.data.0[pivot] = column.map(|entry| entry * factors.data.0[pivot][pivot]);
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::{DMatrix, DVector};

    use super::*;

    #[test]
    fn factors_with_fill_solve_as_a_dense_lu_does() {
        let bodies = 70;
        let links: Vec<_> = (0..bodies)
            .flat_map(|body| [(body, (body + 1) % bodies), (body, body * 7 % bodies)])
            .collect();
        let mut factors = BlockLu::default();
        factors.reset(bodies);
        links.iter().for_each(|&(a, b)| factors.link(a, b));
        factors.analyse(usize::MAX);
        factors.clear();
        let mut dense = DMatrix::zeros(6 * bodies, 6 * bodies);
        let mut add = |row: usize, column: usize, block: Block| {
            *factors.block(row, column) += block;
            let mut view = dense.view_mut((6 * row, 6 * column), (6, 6));
            view += block;
        };
        for (seed, &(a, b)) in links.iter().enumerate() {
            add(
                a,
                b,
                Block::from_fn(|i, j| ((seed * 36 + i * 6 + j) as f64).sin()),
            );
            add(
                b,
                a,
                Block::from_fn(|i, j| ((seed * 37 + i * 5 + j) as f64).cos()),
            );
            add(a, a, Block::identity() * 20.0);
        }
        let right = DVector::from_fn(6 * bodies, |row, _| (row as f64).sqrt());
        let mut values: Vec<_> = right
            .as_slice()
            .chunks(6)
            .map(Spatial::from_column_slice)
            .collect();
        factors.factor();
        factors.solve(&mut values);
        let solution = DVector::from_iterator(6 * bodies, values.iter().flatten().copied());
        assert!((solution - dense.lu().solve(&right).unwrap()).amax() < 1e-12);
    }
}
