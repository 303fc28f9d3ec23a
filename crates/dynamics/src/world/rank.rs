//! The rank of a sparse matrix of constraints, and the rows that take part in a dependence.
//!
//! Gaussian elimination takes first the body whose rows have the fewest entries, and of equals the one
//! that has waited longest. That joins a chain's links in pairs, then in fours, and so on, so rows stay
//! short in whatever order the joints are written.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// A row of unit length depends on others if no larger entry is left once they are taken out.
const DEPENDENT: f64 = 1e-7;
/// Smaller entries are round-off, and dropping them keeps the rows sparse.
const NEGLIGIBLE: f64 = 1e-12;
/// A pivot is the largest entry of its column, and at least this share of the largest of its row.
/// A smaller one would magnify round-off until a dependent row looked independent.
const MIN_PIVOT: f64 = 0.1;
/// A row with more entries may give a smaller pivot. A slack chain between two supports has no
/// other, and its row of tension would grow by a column for each link.
const LONG_ROW: usize = 32;

/// A row's entries by their columns. The first six belong to the first body, and so on.
pub(super) type Sparse = BTreeMap<usize, f64>;

fn columns_of(body: usize) -> Range<usize> {
    6 * body..6 * body + 6
}

pub(super) struct Rank {
    /// The number of independent rows.
    pub independent: usize,
    /// For each row, whether some combination of rows that sums to zero holds it.
    pub in_dependence: Vec<bool>,
}

impl Rank {
    /// Each row must have unit length, or be empty.
    pub fn of(rows: &[Sparse]) -> Self {
        let mut matrix = Elimination::new(rows);
        let mut pivots = Vec::new();
        while let Some(body) = matrix.cheapest_body() {
            let mut left = Vec::from_iter(columns_of(body));
            for _ in columns_of(body) {
                // The bits of positive numbers sort as the numbers do.
                left.sort_by_cached_key(|&column| matrix.largest_in(column).to_bits());
                pivots.extend(left.pop().and_then(|column| matrix.eliminate(column)));
            }
        }
        Self {
            independent: pivots.len(),
            in_dependence: in_dependence(rows.len(), &pivots),
        }
    }
}

/// One step of the elimination.
struct Pivot {
    row: usize,
    /// The rows from which it was subtracted, each with its factor.
    subtractions: Vec<(usize, f64)>,
}

/// Sums the dependences, and finds each row's weight in that sum by undoing the elimination.
fn in_dependence(rows: usize, pivots: &[Pivot]) -> Vec<bool> {
    // No rational combination of the sines of whole numbers is zero, so two dependences do not cancel.
    let mut weights: Vec<_> = (0..rows).map(|row| 2.0 + (row as f64).sin()).collect();
    for Pivot { row, subtractions } in pivots.iter().rev() {
        let (mut weight, mut scale) = (0.0, 0.0_f64);
        for &(other, factor) in subtractions {
            weight -= factor * weights[other];
            scale = scale.max(weights[other].abs());
        }
        let is_round_off = weight.abs() <= DEPENDENT * scale;
        weights[*row] = if is_round_off { 0.0 } else { weight };
    }
    weights.iter().map(|&weight| weight != 0.0).collect()
}

/// The part of the matrix that is left.
struct Elimination {
    rows: Vec<Sparse>,
    /// The size of each row's largest entry.
    largest: Vec<f64>,
    /// For each column, the rows that have an entry in it.
    columns: Vec<BTreeSet<usize>>,
    queue: Queue,
}

impl Elimination {
    fn new(rows: &[Sparse]) -> Self {
        let last_column = rows.iter().filter_map(|row| row.keys().next_back()).max();
        let bodies = last_column.map_or(0, |last| last / 6 + 1);
        let mut matrix = Self {
            rows: vec![Sparse::new(); rows.len()],
            largest: vec![0.0; rows.len()],
            columns: vec![BTreeSet::new(); 6 * bodies],
            queue: Queue::new(bodies),
        };
        for (row, entries) in rows.iter().enumerate() {
            matrix.subtract(row, entries, -1.0);
        }
        (0..bodies).for_each(|body| matrix.enqueue(body));
        matrix
    }

    /// The queue holds only a lower bound of each body's cost, as a hub's is dear to keep up to date.
    fn cheapest_body(&mut self) -> Option<usize> {
        loop {
            let (body, bound) = self.queue.pop()?;
            let rows: BTreeSet<_> = self.columns[columns_of(body)].iter().flatten().collect();
            let cost = rows.into_iter().map(|&row| self.rows[row].len()).sum();
            if cost <= bound {
                return Some(body);
            }
            self.queue.push(body, cost);
        }
    }

    fn enqueue(&mut self, body: usize) {
        let entries = self.columns[columns_of(body)].iter().map(BTreeSet::len);
        self.queue.push(body, entries.sum());
    }

    fn largest_in(&self, column: usize) -> f64 {
        let rows = self.columns[column].iter();
        rows.map(|&row| self.rows[row][&column].abs())
            .fold(0.0, f64::max)
    }

    /// Clears a column. One that has no good pivot waits until one of its rows changes.
    fn eliminate(&mut self, column: usize) -> Option<Pivot> {
        let entries = self.columns[column].iter();
        let mut entries: Vec<_> = entries.map(|&row| (row, self.rows[row][&column])).collect();
        entries.sort_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
        let (row, pivot) = entries.pop()?;
        if pivot.abs() < MIN_PIVOT * self.largest[row] && self.rows[row].len() <= LONG_ROW {
            return None;
        }
        if pivot.abs() <= DEPENDENT {
            for (row, entry) in entries.into_iter().chain([(row, pivot)]) {
                self.subtract(row, &Sparse::from([(column, entry)]), 1.0);
            }
            return None;
        }
        let pivot_row = self.remove(row);
        let mut changed: BTreeSet<_> = pivot_row.keys().map(|column| column / 6).collect();
        for (other, factor) in &mut entries {
            *factor /= pivot;
            changed.extend(self.rows[*other].keys().map(|column| column / 6));
            self.subtract(*other, &pivot_row, *factor);
        }
        changed.into_iter().for_each(|body| self.enqueue(body));
        Some(Pivot {
            row,
            subtractions: entries,
        })
    }

    /// Subtracts a multiple of `entries` from a row, and removes the row if that leaves nothing of it.
    fn subtract(&mut self, row: usize, entries: &Sparse, factor: f64) {
        for (&column, value) in entries {
            let entry = self.rows[row].entry(column).or_default();
            *entry -= factor * value;
            if entry.abs() > NEGLIGIBLE {
                self.columns[column].insert(row);
            } else {
                self.rows[row].remove(&column);
                self.columns[column].remove(&row);
            }
        }
        let sizes = self.rows[row].values().map(|value| value.abs());
        self.largest[row] = sizes.fold(0.0, f64::max);
        if self.largest[row] <= DEPENDENT {
            self.remove(row);
        }
    }

    fn remove(&mut self, row: usize) -> Sparse {
        let entries = std::mem::take(&mut self.rows[row]);
        for &column in entries.keys() {
            self.columns[column].remove(&row);
        }
        entries
    }
}

/// Bodies by their cost, then by their arrival.
struct Queue {
    bodies: BTreeMap<[usize; 2], usize>,
    keys: Vec<Option<[usize; 2]>>,
    arrivals: usize,
}

impl Queue {
    fn new(bodies: usize) -> Self {
        Self {
            bodies: BTreeMap::new(),
            keys: vec![None; bodies],
            arrivals: 0,
        }
    }

    /// Puts a body behind all those that cost no more, wherever it was.
    fn push(&mut self, body: usize, cost: usize) {
        self.arrivals += 1;
        let key = [cost, self.arrivals];
        if let Some(earlier) = self.keys[body].replace(key) {
            self.bodies.remove(&earlier);
        }
        self.bodies.insert(key, body);
    }

    /// The first body, and its cost.
    fn pop(&mut self) -> Option<(usize, usize)> {
        let ([cost, _], body) = self.bodies.pop_first()?;
        self.keys[body] = None;
        Some((body, cost))
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::DMatrix;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const WIDTH: usize = 10;

    fn singular_rank<'a>(rows: impl Iterator<Item = &'a Sparse>) -> usize {
        let rows: Vec<_> = rows.collect();
        let entry = |row: usize, column| rows[row].get(&column).copied().unwrap_or(0.0);
        DMatrix::from_fn(rows.len(), WIDTH, entry).rank(1e-10)
    }

    fn unit_row(entries: BTreeMap<usize, i8>) -> Sparse {
        let squares = entries.values().map(|&value| f64::from(value).powi(2));
        let length = squares.sum::<f64>().sqrt().max(1.0);
        let entries = entries.into_iter();
        entries
            .map(|(column, value)| (column, f64::from(value) / length))
            .collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn a_row_is_in_a_dependence_if_the_singular_values_show_the_same_rank_without_it(
            rows in prop::collection::vec(prop::collection::btree_map(0..WIDTH, -2..3_i8, 1..5), 2..14)
        ) {
            let rows: Vec<_> = rows.into_iter().map(unit_row).collect();
            let found = Rank::of(&rows);
            prop_assert_eq!(found.independent, singular_rank(rows.iter()));
            for row in 0..rows.len() {
                let without = singular_rank(rows[..row].iter().chain(&rows[row + 1..]));
                prop_assert_eq!(found.in_dependence[row], without == found.independent);
            }
        }
    }
}
