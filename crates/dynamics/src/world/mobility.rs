//! How many ways a mechanism can move, and which of its constraints say the same thing twice.

use std::collections::BTreeMap;

use trunnion_ccp::{Problem, Spatial, Term, parts, spatial};

use super::base::World;
use crate::id::JointId;
use crate::rows::Rows;
use crate::settings::Interval;

/// A row of unit length is redundant if less than this is left once the earlier rows are taken out.
const DEPENDENT: f64 = 1e-7;
/// Smaller numbers are round-off, and dropping them keeps the rows sparse.
const NEGLIGIBLE: f64 = 1e-12;

/// The count of freedoms at the present pose. Contacts, limits and drives are not counted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mobility {
    /// Six for each moving body, less the independent constraints.
    pub freedoms: usize,
    /// The constraints that follow from others.
    pub redundant: usize,
    /// The joints whose forces statics alone cannot tell. They share a load evenly.
    pub indeterminate: Vec<JointId>,
}

/// A sparse vector: the first six columns belong to the first body, and so on.
type Sparse = BTreeMap<usize, f64>;

/// A combination of constraint rows.
struct Combination {
    columns: Sparse,
    /// How much of each original row is in it.
    rows: Sparse,
}

fn subtract(from: &mut Sparse, other: &Sparse, factor: f64) {
    for (&index, &value) in other {
        *from.entry(index).or_default() -= factor * value;
    }
    from.retain(|_, value| value.abs() > NEGLIGIBLE);
}

/// Gaussian elimination, one row at a time.
#[derive(Default)]
struct Elimination {
    /// Each independent row, scaled to one at its pivot, under that column and with its turn.
    pivots: BTreeMap<usize, (usize, Combination)>,
    /// The original rows that take part in a dependence.
    dependent: Vec<usize>,
    count: usize,
}

impl Elimination {
    fn add(&mut self, columns: Sparse) {
        let mut row = Combination {
            columns,
            rows: Sparse::from([(self.count, 1.0)]),
        };
        // A pivot row holds no earlier pivot's column, so taking the earliest first ends.
        while let Some((_, column)) = row
            .columns
            .keys()
            .filter_map(|column| Some((self.pivots.get(column)?.0, *column)))
            .min()
        {
            let (factor, pivot) = (row.columns[&column], &self.pivots[&column].1);
            subtract(&mut row.columns, &pivot.columns, factor);
            subtract(&mut row.rows, &pivot.rows, factor);
            row.columns.remove(&column);
        }
        let largest = row
            .columns
            .values()
            .fold(0.0, |most, value| value.abs().max(most));
        // The last column that is large enough belongs to the newest body, which keeps chains sparse.
        match row
            .columns
            .iter()
            .rfind(|(_, value)| largest > DEPENDENT && value.abs() >= 0.1 * largest)
        {
            Some((&column, &value)) => {
                row.columns
                    .values_mut()
                    .chain(row.rows.values_mut())
                    .for_each(|entry| *entry /= value);
                self.pivots.insert(column, (self.count, row));
            }
            None => self.dependent.extend(
                row.rows
                    .iter()
                    .filter(|(_, share)| share.abs() > DEPENDENT)
                    .map(|(index, _)| index),
            ),
        }
        self.count += 1;
    }
}

impl World {
    /// Counts freedoms and redundant constraints, from the rank of the joints' and couplings' rows.
    pub fn mobility(&self) -> Mobility {
        let (mut elimination, mut owners) = (Elimination::default(), Vec::new());
        for (index, joint) in self.state.joints.iter() {
            joint.for_each_equation(&joint.link(&self.state.bodies), |equation| {
                elimination.add(self.columns(equation.terms));
                owners.push(JointId(index));
            });
        }
        for coupling in self.state.couplings.values() {
            let shares = coupling.design.terms.iter().filter_map(|(id, factor)| {
                let joint = &self.state.joints[id.0];
                Some(
                    joint
                        .position(&joint.link(&self.state.bodies))?
                        .affine(*factor, 0.0)
                        .terms,
                )
            });
            elimination.add(self.columns(shares.flatten()));
        }
        let mut indeterminate: Vec<_> = elimination
            .dependent
            .iter()
            .filter_map(|&row| owners.get(row).copied())
            .collect();
        indeterminate.sort_unstable();
        indeterminate.dedup();
        let redundant = elimination.count - elimination.pivots.len();
        // Bending is not counted as a freedom, and its stiffness settles how a beam's supports share a load.
        let (mut beams, mut corrections) = (Problem::default(), Vec::new());
        beams
            .bodies
            .resize(self.state.bodies.len(), Default::default());
        let mut rows = Rows::new(&mut beams, &mut corrections, Interval::default());
        self.push_beam_shapes(&self.beam_shapes(), &mut rows);
        for row in 0..beams.rows().len() {
            elimination.add(self.columns(beams.terms(row).iter().copied()));
        }
        let (moving, rank) = (
            self.state
                .bodies
                .iter()
                .filter(|body| !body.is_fixed())
                .count(),
            elimination.pivots.len(),
        );
        Mobility {
            freedoms: 6 * moving - rank,
            redundant,
            indeterminate,
        }
    }

    /// A row of unit length, with each body's turn measured at its rim so that all columns are lengths.
    fn columns(&self, terms: impl IntoIterator<Item = Term>) -> Sparse {
        let mut columns = Sparse::new();
        for term in terms
            .into_iter()
            .filter(|term| !self.state.bodies[term.body as usize].is_fixed())
        {
            let (linear, angular) = parts(&term.jacobian);
            let scaled: Spatial = spatial(
                linear,
                angular / self.state.bodies[term.body as usize].reach,
            );
            for (axis, value) in scaled.iter().enumerate() {
                *columns.entry(6 * term.body as usize + axis).or_default() += value;
            }
        }
        let length = columns
            .values()
            .map(|value| value * value)
            .sum::<f64>()
            .sqrt();
        columns.values_mut().for_each(|value| *value /= length);
        columns.retain(|_, value| value.abs() > NEGLIGIBLE);
        columns
    }
}
