//! Lemke's pivoting on the linear complementarity problem that friction pyramids give.
//!
//! With `γ_t = E β` over the pyramid's edges and a slip measure `s`, each contact has
//! `0 ≤ u_n ⊥ γ_n`, `0 ≤ Eᵀu_t + s ⊥ β` and `0 ≤ μ γ_n − Σβ ⊥ s`. Equalities are solved out first.

use std::f64::consts::TAU;

use nalgebra::{DMatrix, DVector};

use super::run::{Run, distance};
use crate::island::system::{BlockKind, System};
use crate::outcome::{Outcome, SolveError};
use crate::partition::IslandView;
use crate::settings::{Friction, Method, Settings};

/// The largest problem to take. The work is cubic in the unknowns, and this many take a fair part
/// of a second.
const MAX_UNKNOWNS: usize = 800;
/// Added to the scaled diagonal, so that redundant contacts do not make a basis singular.
const REGULARIZATION: f64 = 1e-9;
/// The least entry to pivot on; a smaller one is round-off.
const MIN_PIVOT: f64 = 1e-11;

fn edges(settings: &Settings) -> usize {
    settings.pyramid_edges.max(3) as usize
}

pub fn check_size(view: &IslandView, settings: &Settings) -> Result<(), SolveError> {
    let size = view.contacts.len() * (edges(settings) + 2) + view.rows.len();
    if size > MAX_UNKNOWNS {
        return Err(SolveError::TooLarge {
            method: Method::Lemke,
            counted: "unknowns",
            size,
            limit: MAX_UNKNOWNS,
        });
    }
    Ok(())
}

pub fn solve(run: &mut Run) -> Outcome {
    let start = vec![0.0; run.system.rows.len()];
    run.system.set_impulses(&start);
    run.record(&run.system.measure(Friction::Exact), 0.0);
    let Some(problem) = Linear::new(run.system, edges(run.settings), run.scale) else {
        return Outcome::Jammed;
    };
    let mut tableau = Tableau::new(&problem.matrix, &problem.constant);
    loop {
        let ended = if run.solved.iterations < run.settings.iterations {
            tableau.advance()
        } else {
            Some(Outcome::Unconverged)
        };
        run.solved.iterations += u32::from(ended != Some(Outcome::Unconverged));
        let impulses = &problem.base + &problem.directions * tableau.unknowns();
        let change = distance(impulses.as_slice(), &run.system.impulses);
        run.system.set_impulses(impulses.as_slice());
        run.record(&run.system.measure(Friction::Exact), change);
        if let Some(outcome) = ended {
            break outcome;
        }
    }
}

/// `0 ≤ matrix z + constant ⊥ z ≥ 0`, with the impulses `base + directions z`.
struct Linear {
    matrix: DMatrix<f64>,
    constant: DVector<f64>,
    base: DVector<f64>,
    directions: DMatrix<f64>,
}

impl Linear {
    /// Each unknown is scaled so that the matrix and the constant are of order one.
    fn new(system: &System, edges: usize, scale: f64) -> Option<Self> {
        let row_count = system.rows.len();
        let count_of = |kind: &BlockKind| match kind {
            // A pyramid of no width would make the problem degenerate.
            BlockKind::Contact(cone) if cone.friction == 0.0 => 1,
            BlockKind::Contact(_) => edges + 2,
            BlockKind::Bounded([_, high]) => 1 + usize::from(high.is_finite()),
            BlockKind::Equalities { .. } => 0,
        };
        let count = system
            .blocks
            .iter()
            .map(|block| count_of(&block.kind))
            .sum();
        let (mut matrix, mut constant) = (
            DMatrix::identity(count, count) * REGULARIZATION,
            DVector::zeros(count),
        );
        let (mut base, mut directions) =
            (DVector::zeros(row_count), DMatrix::zeros(row_count, count));
        let (mut next, mut equalities) = (0, Vec::new());
        for block in &system.blocks {
            let (row, last) = (block.first, (next + count_of(&block.kind)).max(1) - 1);
            let unit_impulse = 1.0 / system.rows[row].weight.sqrt();
            match block.kind {
                BlockKind::Equalities { .. } => equalities.extend(block.rows()),
                BlockKind::Bounded([low, high]) => {
                    (base[row], directions[(row, next)]) = (low, unit_impulse);
                    if high.is_finite() {
                        (matrix[(next, last)], matrix[(last, next)]) = (1.0, -1.0);
                        constant[last] = (high - low) / (unit_impulse * scale);
                    }
                }
                BlockKind::Contact(cone) if cone.friction == 0.0 => {
                    directions[(row, next)] = unit_impulse
                }
                BlockKind::Contact(cone) => {
                    (directions[(row, next)], matrix[(last, next)]) = (unit_impulse, cone.friction);
                    for (edge, unknown) in (next + 1..last).enumerate() {
                        let (sine, cosine) = (TAU * edge as f64 / edges as f64).sin_cos();
                        (
                            directions[(row + 1, unknown)],
                            directions[(row + 2, unknown)],
                        ) = (unit_impulse * cosine, unit_impulse * sine);
                        (matrix[(unknown, last)], matrix[(last, unknown)]) = (1.0, -1.0);
                    }
                }
            }
            next += count_of(&block.kind);
        }

        let coupling = DMatrix::from_fn(row_count, row_count, |row, other| {
            system.coupling(row, other)
                + if row == other {
                    system.rows[row].compliance
                } else {
                    0.0
                }
        });
        let unloaded = DVector::from_fn(row_count, |row, _| system.rate(row));
        let mut responses = directions.clone();
        if !equalities.is_empty() {
            let rows = coupling.select_rows(&equalities);
            let factors = rows.select_columns(&equalities).lu();
            let held = factors.solve(&(&rows * &base + unloaded.select_rows(&equalities)))?;
            let following = factors.solve(&(&rows * &directions))?;
            for (index, &row) in equalities.iter().enumerate() {
                base[row] = -held[index];
                responses.set_row(row, &-following.row(index));
            }
        }
        matrix += directions.tr_mul(&(&coupling * &responses));
        constant += directions.tr_mul(&(&coupling * &base + unloaded)) / scale;
        Some(Self {
            matrix,
            constant,
            base,
            directions: responses * scale,
        })
    }
}

/// `w − M z − z₀ = q`. The variables are numbered `w`, then `z`, then the artificial `z₀`.
struct Tableau {
    /// Each row has an entry for every variable, then the value of its basic one.
    rows: Vec<Vec<f64>>,
    basis: Vec<usize>,
    entering: usize,
}

impl Tableau {
    fn new(matrix: &DMatrix<f64>, constant: &DVector<f64>) -> Self {
        let count = constant.len();
        let row = |row: usize| {
            let identity = (0..count).map(|column| f64::from(column == row));
            identity
                .chain(matrix.row(row).iter().map(|entry| -entry))
                .chain([-1.0, constant[row]])
                .collect()
        };
        Self {
            rows: (0..count).map(row).collect(),
            basis: (0..count).collect(),
            entering: 2 * count,
        }
    }

    fn value(&self, row: usize) -> f64 {
        self.rows[row][2 * self.rows.len() + 1]
    }

    fn unknowns(&self) -> DVector<f64> {
        let count = self.rows.len();
        let mut unknowns = DVector::zeros(count);
        for (row, &variable) in self
            .basis
            .iter()
            .enumerate()
            .filter(|(_, variable)| (count..2 * count).contains(variable))
        {
            unknowns[variable - count] = self.value(row).max(0.0);
        }
        unknowns
    }

    /// One pivot. Returns the outcome once there is one.
    fn advance(&mut self) -> Option<Outcome> {
        let (count, artificial) = (self.rows.len(), 2 * self.rows.len());
        let row = if self.entering == artificial {
            match (0..count)
                .rev()
                .min_by(|&a, &b| self.value(a).total_cmp(&self.value(b)))
            {
                Some(row) if self.value(row) < 0.0 => row,
                _ => return Some(Outcome::Converged),
            }
        } else {
            // With nothing to block the entering variable, the path is a ray and there is no solution.
            let Some(row) = self.blocking_row() else {
                return Some(Outcome::Jammed);
            };
            row
        };
        self.pivot(row);
        let leaving = std::mem::replace(&mut self.basis[row], self.entering);
        self.entering = (leaving + count) % artificial;
        let left = self
            .basis
            .iter()
            .position(|&variable| variable == artificial)
            .map_or(0.0, |row| self.value(row));
        (left <= 1e-13).then_some(Outcome::Converged)
    }

    /// The ratio test. Ties go lexicographically, which rules out cycling.
    fn blocking_row(&self) -> Option<usize> {
        let count = self.rows.len();
        let mut rows: Vec<_> = (0..count)
            .filter(|&row| self.rows[row][self.entering] > MIN_PIVOT)
            .collect();
        for column in std::iter::once(2 * count + 1).chain(0..count) {
            let ratio = |row: usize| self.rows[row][column] / self.rows[row][self.entering];
            let min_ratio = rows
                .iter()
                .map(|&row| ratio(row))
                .fold(f64::INFINITY, f64::min);
            rows.retain(|&row| ratio(row) <= min_ratio + 1e-13 * (1.0 + min_ratio.abs()));
            if let Some(&row) = rows.iter().find(|&&row| self.basis[row] == 2 * count) {
                return Some(row);
            }
            if rows.len() <= 1 {
                break;
            }
        }
        rows.first().copied()
    }

    fn pivot(&mut self, row: usize) {
        let mut pivot = std::mem::take(&mut self.rows[row]);
        let inverse = 1.0 / pivot[self.entering];
        pivot.iter_mut().for_each(|entry| *entry *= inverse);
        for other in self
            .rows
            .iter_mut()
            .filter(|other| !other.is_empty() && other[self.entering] != 0.0)
        {
            let factor = other[self.entering];
            other
                .iter_mut()
                .zip(&pivot)
                .for_each(|(entry, by)| *entry -= factor * by);
        }
        self.rows[row] = pivot;
    }
}
