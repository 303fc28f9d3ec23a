//! The roots of `(λ² + λ C + K) φ = 0`.
//!
//! The undamped modes come first. The lowest of them are then the basis of the damped problem, as
//! a damper that is not in proportion to the stiffness couples them.

use std::f64::consts::TAU;

use nalgebra::{Complex, DMatrix, DVector};

use super::qr::eigenvalues;

/// A slower motion counts as free, in rad/s. It is that of a pendulum 2.5 km long.
const FREE: f64 = 0.01 * TAU;
/// The round-off of an eigenvalue, as a share of the largest.
const ROUND_OFF: f64 = 1e-14;
/// The undamped modes in the basis, beyond those that are asked for.
const EXTRA_MODES: usize = 40;
/// Roots nearer than this share of their size are one multiple root.
const MULTIPLE: f64 = 1e-6;
/// A root is real if its imaginary part is less than this share of it.
const REAL: f64 = 1e-5;
/// The damping is lessened by this share to find the roots, so that a critical one is a complex pair.
const BELOW_CRITICAL: f64 = 1e-7;
/// The most QR iterations for each root. Two or three are the rule.
const MAX_ITERATIONS: usize = 100;

/// One mode, in the freedoms of the matrices.
pub(crate) struct Eigenmode {
    /// `|λ|`, in rad/s.
    pub frequency: f64,
    pub damping_ratio: f64,
    pub shape: DVector<f64>,
}

/// The lowest modes in rising order, and the shapes in which the pose is unstable.
/// `None` if the iteration does not converge.
pub(crate) fn lowest_modes(
    stiffness: &DMatrix<f64>,
    damping: &DMatrix<f64>,
    count: usize,
) -> Option<(Vec<Eigenmode>, Vec<DVector<f64>>)> {
    let undamped = eigenpairs(stiffness.clone())?;
    let largest = undamped.last().map_or(0.0, |mode| mode.0);
    let free = FREE * FREE + ROUND_OFF * largest;
    let (unstable, others) = undamped.split_at(undamped.partition_point(|mode| mode.0 < -free));
    let (loose, elastic) = others.split_at(others.partition_point(|mode| mode.0 <= free));
    let unstable = unstable.iter().map(|mode| mode.1.clone()).collect();
    if elastic.is_empty() {
        return Some((Vec::new(), unstable));
    }

    // A free motion takes part if a damper drags it along.
    let mut basis = Vec::new();
    if !loose.is_empty() {
        let loose = columns(loose);
        let dragged = eigenpairs(loose.tr_mul(&(damping * &loose)))?.into_iter();
        let dragged = dragged.filter(|(damping, _)| damping.abs() > FREE);
        basis.extend(dragged.map(|(_, shape)| (0.0, &loose * shape)));
    }
    let dragged = basis.len();
    basis.extend(elastic.iter().take(count + EXTRA_MODES).cloned());
    let shapes = columns(&basis);
    let modal = Modal {
        squares: basis.iter().map(|mode| mode.0).collect(),
        damping: shapes.tr_mul(&(damping * &shapes)),
    };
    let mut modes = modal.modes()?;
    modes.retain(|mode| {
        mode.damping_ratio < 1.0 || mode.shape.rows(0, dragged).norm_squared() < 0.5
    });
    modes.sort_by(|a, b| a.frequency.total_cmp(&b.frequency));
    modes.truncate(count);
    for mode in &mut modes {
        mode.shape = &shapes * &mode.shape;
    }
    Some((modes, unstable))
}

/// Of a symmetric matrix, in rising order.
fn eigenpairs(matrix: DMatrix<f64>) -> Option<Vec<(f64, DVector<f64>)>> {
    let size = matrix.nrows();
    if size == 0 {
        return Some(Vec::new());
    }
    let eigen = matrix.try_symmetric_eigen(f64::EPSILON, MAX_ITERATIONS * size)?;
    let vectors = eigen.eigenvectors.column_iter().map(|it| it.into_owned());
    let mut pairs: Vec<_> = eigen.eigenvalues.iter().copied().zip(vectors).collect();
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    Some(pairs)
}

fn columns(pairs: &[(f64, DVector<f64>)]) -> DMatrix<f64> {
    DMatrix::from_fn(pairs[0].1.len(), pairs.len(), |row, column| {
        pairs[column].1[row]
    })
}

/// The problem in undamped modes.
struct Modal {
    /// Their `ω²`, in rising order.
    squares: Vec<f64>,
    damping: DMatrix<f64>,
}

impl Modal {
    /// One for each complex pair of roots, and one for the quicker of each overdamped pair.
    ///
    /// With `φ` of unit length, `λ² + λ φ*Cφ + φ*Kφ = 0`, which gives a frequency and a damping
    /// ratio to both kinds.
    fn modes(&self) -> Option<Vec<Eigenmode>> {
        let damping = self.damping.map(Complex::from);
        let mut found: Vec<(Complex<f64>, DVector<Complex<f64>>)> = Vec::new();
        let mut modes = Vec::new();
        let side = |root: &Complex<f64>| root.im / root.norm_sqr().sqrt();
        for root in self.roots()?.into_iter().filter(|root| side(root) > -REAL) {
            let twins = found.iter().filter(|(other, _)| {
                (other - root).norm_sqr() <= MULTIPLE.powi(2) * root.norm_sqr()
            });
            let shape = self.shape(root, &twins.map(|twin| &twin.1).collect::<Vec<_>>());
            let energies = shape.iter().zip(&self.squares);
            let square: f64 = energies
                .map(|(part, square)| part.norm_sqr() * square)
                .sum();
            // The slow roots of many overdamped modes coincide, and round-off makes pairs of some.
            let least = if side(&root) > REAL {
                0.99 * square
            } else {
                square
            };
            if root.norm_sqr() > least && square > FREE * FREE {
                // The phase at which the motion is widest.
                let twice = shape.dot(&shape);
                let (sin, cos) = (twice.im.atan2(twice.re) / 2.0).sin_cos();
                modes.push(Eigenmode {
                    frequency: square.sqrt(),
                    damping_ratio: shape.dotc(&(&damping * &shape)).re / (2.0 * square.sqrt()),
                    shape: shape.map(|part| part.re * cos + part.im * sin),
                });
                found.push((root, shape));
            }
        }
        Some(modes)
    }

    /// The eigenvalues of the state `(ω q, q̇)`.
    fn roots(&self) -> Option<Vec<Complex<f64>>> {
        let count = self.squares.len();
        let mut state = DMatrix::zeros(2 * count, 2 * count);
        for (mode, square) in self.squares.iter().enumerate() {
            state[(2 * mode, 2 * mode + 1)] = square.sqrt();
            state[(2 * mode + 1, 2 * mode)] = -square.sqrt();
            for other in 0..count {
                state[(2 * mode + 1, 2 * other + 1)] -=
                    self.damping[(mode, other)] * (1.0 - BELOW_CRITICAL);
            }
        }
        eigenvalues(state)
    }

    /// A root's `φ` by inverse iteration, at right angles to those of its `twins`.
    fn shape(&self, root: Complex<f64>, twins: &[&DVector<Complex<f64>>]) -> DVector<Complex<f64>> {
        let count = self.squares.len();
        // Just beside the root, the matrix is not singular.
        let near = root * Complex::new(1.0 + MULTIPLE / 10.0, MULTIPLE / 10.0) + f64::EPSILON;
        let mut matrix = self.damping.map(|damping| near * damping);
        for (mode, square) in self.squares.iter().enumerate() {
            matrix[(mode, mode)] += near * near + square;
        }
        let factors = matrix.lu();
        // Any start serves that has some of each mode, and differs from those of the twins.
        let phase = |mode: usize| ((mode + 1) * (twins.len() + 1)) as f64;
        let mut shape = DVector::from_fn(count, |mode, _| Complex::from(phase(mode).sin()));
        for _ in 0..3 {
            factors.solve_mut(&mut shape);
            for twin in twins {
                shape -= *twin * twin.dotc(&shape);
            }
            shape.normalize_mut();
        }
        shape
    }
}
