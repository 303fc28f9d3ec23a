//! The eigenvalues of any real matrix, by the QR iteration with Wilkinson's complex shift.
//!
//! nalgebra's `Schur` measures convergence against the diagonal, which is zero for an undamped mode.

use nalgebra::{Complex, ComplexField, DMatrix};

/// The most iterations for one eigenvalue. Two or three are the rule.
const MAX_ITERATIONS: usize = 100;

/// `None` if the iteration does not converge.
pub(super) fn eigenvalues(matrix: DMatrix<f64>) -> Option<Vec<Complex<f64>>> {
    let negligible = 4.0 * f64::EPSILON * matrix.amax();
    let mut matrix = matrix.hessenberg().unpack_h().map(Complex::from);
    for last in (1..matrix.nrows()).rev() {
        for iteration in 0.. {
            let is_cut = |&row: &usize| matrix[(row, row - 1)].norm1() <= negligible;
            let first = (1..=last).rfind(is_cut).unwrap_or(0);
            if first == last {
                break;
            } else if iteration == MAX_ITERATIONS {
                return None;
            }
            iterate(&mut matrix, first, last);
        }
    }
    Some(matrix.diagonal().iter().copied().collect())
}

/// `H − σ = Q R`, then `H ← R Q + σ`, on one diagonal block of a Hessenberg matrix.
fn iterate(matrix: &mut DMatrix<Complex<f64>>, first: usize, last: usize) {
    let half = (matrix[(last - 1, last - 1)] - matrix[(last, last)]) / 2.0;
    let root = (half * half + matrix[(last - 1, last)] * matrix[(last, last - 1)]).powf(0.5);
    let is_sum_nearer = (half + root).norm_sqr() < (half - root).norm_sqr();
    let shift = matrix[(last, last)] + half + if is_sum_nearer { root } else { -root };
    (first..=last).for_each(|row| matrix[(row, row)] -= shift);
    let mut rotations = Vec::new();
    for row in first..last {
        let (upper, lower) = (matrix[(row, row)], matrix[(row + 1, row)]);
        let size = (upper.norm_sqr() + lower.norm_sqr()).sqrt();
        let (cos, sin) = (upper / size, lower / size);
        for column in row..=last {
            let (upper, lower) = (matrix[(row, column)], matrix[(row + 1, column)]);
            matrix[(row, column)] = cos.conj() * upper + sin.conj() * lower;
            matrix[(row + 1, column)] = cos * lower - sin * upper;
        }
        rotations.push((row, cos, sin));
    }
    for (column, cos, sin) in rotations {
        for row in first..=column + 1 {
            let (left, right) = (matrix[(row, column)], matrix[(row, column + 1)]);
            matrix[(row, column)] = left * cos + right * sin;
            matrix[(row, column + 1)] = right * cos.conj() - left * sin.conj();
        }
    }
    (first..=last).for_each(|row| matrix[(row, row)] += shift);
}
