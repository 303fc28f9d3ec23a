//! Sparse LU factors of a matrix with a 6 × 6 block for each body and for each pair that interacts.
//!
//! The matrices are a mass matrix plus stiff terms. Those are positive definite or near it,
//! so the factors need no pivoting and their pattern is known beforehand.

mod pattern;

use fearless_simd::{Simd, f64x8, mask64x8, prelude::*};

use self::pattern::Pattern;
use crate::lanes::octet::Octet;
use crate::problem::Body;

/// Six columns, each of which is one SIMD vector.
pub type Block = [Octet; 6];

/// A body's block of the mass matrix.
#[inline]
pub fn mass_block(body: &Body) -> Block {
    let (mass, inertia) = body.mass();
    let mut block = [Octet::ZERO; 6];
    for (axis, [x, y, z]) in inertia.data.0.into_iter().enumerate() {
        block[axis].0[axis] = mass;
        block[axis + 3] = Octet([0.0, 0.0, 0.0, x, y, z, 0.0, 0.0]);
    }
    block
}

/// A diagonal block as `L Ũ D`, where `L` and `Ũ` have ones on their diagonals, which are left out.
#[derive(Clone, Copy, Debug, Default)]
struct Pivot {
    /// All but the last column of `L`, and all but the first of `Ũ`.
    lower: [Octet; 5],
    upper: [Octet; 5],
    /// The diagonal of `D⁻¹`.
    inverses: Octet,
}

#[derive(Clone, Debug, Default)]
pub struct BlockLu {
    pub pattern: Pattern,
    diagonal: Vec<Block>,
    pivots: Vec<Pivot>,
    /// The blocks of `L` and `U` off the diagonal, indexed by the pattern's entries.
    lower: Vec<Block>,
    upper: Vec<Block>,
    permuted: Vec<Octet>,
}

impl BlockLu {
    /// Begins a matrix of the analysed pattern, with this block on the diagonal for each body.
    #[inline(always)]
    pub fn start(&mut self, diagonal: impl Fn(usize) -> Block) {
        let positions = &self.pattern.positions;
        self.diagonal.resize(positions.len(), Block::default());
        self.pivots.resize(positions.len(), Pivot::default());
        self.permuted.resize(positions.len(), Octet::ZERO);
        for (body, &position) in positions.iter().enumerate() {
            self.diagonal[position as usize] = diagonal(body);
        }
        for blocks in [&mut self.lower, &mut self.upper] {
            blocks.clear();
            blocks.resize(self.pattern.later.len(), Block::default());
        }
    }

    /// The block of two linked bodies, or of one with itself.
    #[inline(always)]
    pub fn block(&mut self, row: usize, column: usize) -> &mut Block {
        let (row, column) = (self.pattern.positions[row], self.pattern.positions[column]);
        if row == column {
            return &mut self.diagonal[row as usize];
        }
        let entry = self.pattern.entry(row.min(column), row.max(column));
        if row < column {
            &mut self.upper[entry]
        } else {
            &mut self.lower[entry]
        }
    }

    /// Replaces the matrix by its factors. A zero pivot shows as a solution that is not finite.
    pub fn factor<S: Simd>(&mut self, simd: S) {
        simd.vectorize(
            #[inline(always)]
            || {
                for position in 0..self.diagonal.len() {
                    self.eliminate(simd, position);
                }
            },
        );
    }

    #[inline(always)]
    fn eliminate<S: Simd>(&mut self, simd: S, position: usize) {
        let (pattern, pivot) = (&self.pattern, &mut self.pivots[position]);
        let span = pattern.span(position);
        pivot.factor(simd, &self.diagonal[position]);
        for entry in span.clone() {
            pivot.divide_by_upper(simd, &mut self.lower[entry]);
            for column in &mut self.upper[entry] {
                column.store(pivot.substitute_forward(column.load(simd)));
            }
        }
        for first in span.clone() {
            let near = pattern.later[first] as usize;
            let (left, top) = (&self.lower[first], &self.upper[first]);
            subtract_product(simd, &mut self.diagonal[near], left, top);
            let mut target = pattern.starts[near] as usize;
            for second in first + 1..span.end {
                while pattern.later[target] != pattern.later[second] {
                    target += 1;
                }
                let (lefts, below) = self.lower.split_at_mut(target);
                let (tops, above) = self.upper.split_at_mut(target);
                subtract_product(simd, &mut above[0], &lefts[first], &tops[second]);
                subtract_product(simd, &mut below[0], &lefts[second], &tops[first]);
            }
        }
    }

    /// Replaces a right-hand side, with an entry for each body, by the solution.
    pub fn solve<S: Simd>(&mut self, simd: S, values: &mut [Octet]) {
        for (value, &position) in values.iter().zip(&self.pattern.positions) {
            self.permuted[position as usize] = *value;
        }
        simd.vectorize(
            #[inline(always)]
            || self.substitute(simd),
        );
        for (value, &position) in values.iter_mut().zip(&self.pattern.positions) {
            *value = self.permuted[position as usize];
        }
    }

    #[inline(always)]
    fn substitute<S: Simd>(&mut self, simd: S) {
        let (pattern, values) = (&self.pattern, &mut self.permuted);
        for (position, pivot) in self.pivots.iter().enumerate() {
            let mut known = values[position];
            known.store(pivot.substitute_forward(known.load(simd)));
            values[position] = known;
            for entry in pattern.span(position) {
                let value = &mut values[pattern.later[entry] as usize];
                value.store(value.load(simd) - times(simd, &self.lower[entry], &known));
            }
        }
        for (position, pivot) in self.pivots.iter().enumerate().rev() {
            let mut value = values[position].load(simd);
            for entry in pattern.span(position) {
                let known = &values[pattern.later[entry] as usize];
                value -= times(simd, &self.upper[entry], known);
            }
            values[position].store(pivot.substitute_back(value));
        }
    }
}

impl Pivot {
    #[inline(always)]
    fn factor<S: Simd>(&mut self, simd: S, block: &Block) {
        let mut columns = [f64x8::splat(simd, 0.0); 6];
        for (column, given) in columns.iter_mut().zip(block) {
            *column = given.load(simd);
        }
        // A loop would keep the columns in memory.
        self.eliminate::<S, 0>(simd, &mut columns);
        self.eliminate::<S, 1>(simd, &mut columns);
        self.eliminate::<S, 2>(simd, &mut columns);
        self.eliminate::<S, 3>(simd, &mut columns);
        self.eliminate::<S, 4>(simd, &mut columns);
        self.eliminate::<S, 5>(simd, &mut columns);
    }

    #[inline(always)]
    fn eliminate<S: Simd, const PIVOT: usize>(&mut self, simd: S, columns: &mut [f64x8<S>; 6]) {
        let (zero, inverse) = (f64x8::splat(simd, 0.0), 1.0 / columns[PIVOT][PIVOT]);
        self.inverses.0[PIVOT] = inverse;
        let scaled = columns[PIVOT] * inverse;
        let above = mask64x8::from_bitmask(simd, (1 << PIVOT) - 1);
        let below = mask64x8::from_bitmask(simd, 0b11_1110 << PIVOT & 0b11_1111);
        if let Some(earlier) = PIVOT.checked_sub(1) {
            self.upper[earlier].store(above.select(scaled, zero));
        }
        if let Some(lower) = self.lower.get_mut(PIVOT) {
            let multipliers = below.select(scaled, zero);
            lower.store(multipliers);
            for column in &mut columns[PIVOT + 1..] {
                *column -= multipliers * column[PIVOT];
            }
        }
    }

    /// `L⁻¹ value`.
    #[inline(always)]
    fn substitute_forward<S: Simd>(&self, mut value: f64x8<S>) -> f64x8<S> {
        for pivot in 0..5 {
            value -= self.lower[pivot].load(value.simd) * value[pivot];
        }
        value
    }

    /// `D⁻¹ Ũ⁻¹ value`.
    #[inline(always)]
    fn substitute_back<S: Simd>(&self, mut value: f64x8<S>) -> f64x8<S> {
        for pivot in (1..6).rev() {
            value -= self.upper[pivot - 1].load(value.simd) * value[pivot];
        }
        value * self.inverses.load(value.simd)
    }

    /// `block ← block D⁻¹ Ũ⁻¹`.
    #[inline(always)]
    fn divide_by_upper<S: Simd>(&self, simd: S, block: &mut Block) {
        for pivot in 0..6 {
            let mut column = block[pivot].load(simd) * self.inverses.0[pivot];
            for (earlier, done) in block[..pivot].iter().enumerate() {
                column -= done.load(simd) * self.upper[pivot - 1].0[earlier];
            }
            block[pivot].store(column);
        }
    }
}

/// `block × factors`.
#[inline(always)]
pub fn times<S: Simd>(simd: S, block: &Block, factors: &Octet) -> f64x8<S> {
    let ([a, b, c, d, e, f], [u, v, w, x, y, z, ..]) = (block, factors.0);
    (a.load(simd) * u + b.load(simd) * v + c.load(simd) * w)
        + (d.load(simd) * x + e.load(simd) * y + f.load(simd) * z)
}

#[inline(always)]
fn subtract_product<S: Simd>(simd: S, target: &mut Block, left: &Block, right: &Block) {
    for (column, factors) in target.iter_mut().zip(right) {
        column.store(column.load(simd) - times(simd, left, factors));
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use nalgebra::{DMatrix, DVector, Matrix6};

    use super::{Block, BlockLu};
    use crate::lanes::octet::Octet;
    use crate::problem::Spatial;

    #[test]
    fn factors_with_fill_solve_as_a_dense_lu_does() {
        let bodies = 70;
        let links: Vec<_> = (0..bodies)
            .flat_map(|body| [(body, (body + 1) % bodies), (body, body * 7 % bodies)])
            .collect();
        let mut factors = BlockLu::default();
        for &(a, b) in &links {
            factors.pattern.link(a as u32, b as u32);
        }
        factors.pattern.analyze(bodies, usize::MAX);
        factors.start(|_| Block::default());
        let mut dense = DMatrix::zeros(6 * bodies, 6 * bodies);
        let mut add = |row: usize, column: usize, block: Matrix6<f64>| {
            for (own, added) in factors
                .block(row, column)
                .iter_mut()
                .zip(block.column_iter())
            {
                *own = Octet::new(&(own.spatial() + added));
            }
            let mut view = dense.view_mut((6 * row, 6 * column), (6, 6));
            view += block;
        };
        for (seed, &(a, b)) in links.iter().enumerate() {
            add(
                a,
                b,
                Matrix6::from_fn(|i, j| ((seed * 36 + i * 6 + j) as f64).sin()),
            );
            add(
                b,
                a,
                Matrix6::from_fn(|i, j| ((seed * 37 + i * 5 + j) as f64).cos()),
            );
            add(a, a, Matrix6::identity() * 20.0);
        }
        let right = DVector::from_fn(6 * bodies, |row, _| (row as f64).sqrt());
        let sixes = right.as_slice().chunks(6).map(Spatial::from_column_slice);
        let mut values: Vec<_> = sixes.map(|six| Octet::new(&six)).collect();
        dispatch!(Level::new(), simd => {
            factors.factor(simd);
            factors.solve(simd, &mut values);
        });
        let numbers = values.iter().flat_map(|value| &value.0[..6]).copied();
        let solution = DVector::from_iterator(6 * bodies, numbers);
        assert!((solution - dense.lu().solve(&right).unwrap()).amax() < 1e-12);
    }
}
