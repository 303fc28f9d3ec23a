//! A body's rotational inertia, and how the body turns when no torque acts on it.

use nalgebra::{Matrix3, Quaternion, UnitQuaternion, Vector3};

/// Newton's steps on Euler's equations; three are enough up to a radian a step.
const MAX_PRECESSION_STEPS: usize = 8;

/// A turn of the angular momentum within the body that is mere round-off, in radians.
const MIN_TURN: f64 = 1e-11;

/// The inertia about the center of mass.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Inertia {
    /// The principal moments.
    pub moments: Vector3<f64>,
    pub body_from_principal: Matrix3<f64>,
}

impl Inertia {
    /// From the tensor in the body's axes.
    pub fn new(tensor: &Matrix3<f64>) -> Self {
        let diagonal = tensor.diagonal();
        let round_off = 1e-14 * diagonal.max();
        let (moments, body_from_principal) =
            if (tensor - Matrix3::from_diagonal(&diagonal)).amax() > round_off {
                let eigen = tensor.symmetric_eigen();
                let mut axes = eigen.eigenvectors;
                axes.set_column(2, &axes.column(0).cross(&axes.column(1)));
                (eigen.eigenvalues, axes)
            } else if diagonal.max() - diagonal.min() <= round_off {
                (Vector3::repeat(diagonal.x), Matrix3::identity())
            } else {
                (diagonal, Matrix3::identity())
            };
        Self {
            moments,
            body_from_principal,
        }
    }

    /// Whether it is the same about every axis, as a sphere's and a cube's are.
    #[inline(always)]
    pub fn is_isotropic(&self) -> bool {
        self.moments.x == self.moments.y && self.moments.x == self.moments.z
    }

    #[inline(always)]
    pub fn world_from_principal(&self, rotation: &UnitQuaternion<f64>) -> Matrix3<f64> {
        rotation.to_rotation_matrix().matrix() * self.body_from_principal
    }

    /// The inverse tensor in world axes.
    #[inline(always)]
    pub fn inverse(&self, rotation: &UnitQuaternion<f64>) -> Matrix3<f64> {
        if self.is_isotropic() {
            return Matrix3::from_diagonal_element(1.0 / self.moments.x);
        }
        let axes = self.world_from_principal(rotation);
        diagonal_in(&axes, &self.moments.map(f64::recip))
    }

    /// `I ω`, in world axes.
    #[inline(always)]
    pub fn momentum(&self, rotation: &UnitQuaternion<f64>, spin: &Vector3<f64>) -> Vector3<f64> {
        if self.is_isotropic() {
            return spin * self.moments.x;
        }
        let axes = self.world_from_principal(rotation);
        axes * axes.tr_mul(spin).component_mul(&self.moments)
    }

    /// The rotation and the angular velocity after turning freely for `time`. This is Simo and
    /// Wong's midpoint rule, which keeps both the energy and the angular momentum.
    #[inline(always)]
    pub fn turn_freely(
        &self,
        rotation: &UnitQuaternion<f64>,
        spin: &Vector3<f64>,
        time: f64,
    ) -> (UnitQuaternion<f64>, Vector3<f64>) {
        let vector = spin * time;
        if self.is_isotropic() || vector.norm_squared() < MIN_TURN * MIN_TURN {
            return (turn(&vector) * rotation, *spin);
        }
        let own = self
            .body_from_principal
            .tr_mul(&(rotation.inverse() * spin));
        let momentum = own.component_mul(&self.moments);
        let lean = own.cross(&momentum).norm_squared() * time * time;
        if lean < MIN_TURN * MIN_TURN * momentum.norm_squared() {
            return (turn(&vector) * rotation, *spin);
        }
        self.precess(rotation, spin, &own, time)
    }

    /// `own` is the spin in principal axes.
    #[inline(never)]
    fn precess(
        &self,
        rotation: &UnitQuaternion<f64>,
        spin: &Vector3<f64>,
        own: &Vector3<f64>,
        time: f64,
    ) -> (UnitQuaternion<f64>, Vector3<f64>) {
        let change = rotation * (self.body_from_principal * (self.mean_spin(own, time) - own));
        let turned = turn(&((spin + change) * time));
        (turned * rotation, spin + change + turned * change)
    }

    /// Solves `I (Ω̄ − Ω) + ½ t τ Ω̄ × I Ω̄ = 0` in principal axes. `τ = tan(θ/2) / (θ/2)` makes the
    /// change of the momentum in the body exactly the reverse of the body's turn by `θ`.
    #[inline]
    fn mean_spin(&self, spin: &Vector3<f64>, time: f64) -> Vector3<f64> {
        let [a, b, c] = self.moments.data.0[0];
        let drift = spin
            .cross(&spin.component_mul(&self.moments))
            .component_div(&self.moments);
        let mut mean = spin - drift * (0.5 * time);
        for _ in 0..MAX_PRECESSION_STEPS {
            let angle_squared = mean.norm_squared() * time * time;
            let span = 0.5 * time * tangent_ratio(angle_squared);
            let [x, y, z] = mean.data.0[0];
            let [p, q, r] = [(c - b) * span, (a - c) * span, (b - a) * span];
            let residual = (mean - spin).component_mul(&self.moments)
                + Vector3::new(p * y * z, q * z * x, r * x * y);
            // Cramer's rule.
            let rows = [
                Vector3::new(a, p * z, p * y),
                Vector3::new(q * z, b, q * x),
                Vector3::new(r * y, r * x, c),
            ];
            let cofactors = [
                rows[1].cross(&rows[2]),
                rows[2].cross(&rows[0]),
                rows[0].cross(&rows[1]),
            ];
            let determinant = rows[0].dot(&cofactors[0]);
            if determinant == 0.0 {
                break;
            }
            let change =
                (cofactors[0] * residual.x + cofactors[1] * residual.y + cofactors[2] * residual.z)
                    / determinant;
            mean -= change;
            // The next change would be smaller by about the square of the angle.
            if change.norm_squared() * angle_squared * angle_squared <= 1e-20 * mean.norm_squared()
            {
                break;
            }
        }
        mean
    }
}

/// The tensor that is `diagonal` in these axes.
#[inline]
pub(crate) fn diagonal_in(axes: &Matrix3<f64>, diagonal: &Vector3<f64>) -> Matrix3<f64> {
    Matrix3::from_fn(|row, column| axes[(row, column)] * diagonal[column]) * axes.transpose()
}

/// `tan(θ/2) / (θ/2)` from `θ²`. It stops growing at two radians, short of its pole.
#[inline]
fn tangent_ratio(angle_squared: f64) -> f64 {
    if angle_squared < 4e-3 {
        return 1.0 + angle_squared * (1.0 / 12.0 + angle_squared * (1.0 / 120.0));
    }
    let half = (angle_squared.sqrt() / 2.0).min(1.0);
    half.tan() / half
}

/// The rotation by a rotation vector.
#[inline(always)]
pub(crate) fn turn(vector: &Vector3<f64>) -> UnitQuaternion<f64> {
    let square = vector.norm_squared() / 4.0;
    // Below this half angle of 0.03 rad the series are exact to round-off, and quicker than sine and cosine.
    let (cosine, sine_over_angle) = if square < 1e-3 {
        (
            1.0 - square * (1.0 / 2.0 - square * (1.0 / 24.0 - square * (1.0 / 720.0))),
            1.0 - square * (1.0 / 6.0 - square * (1.0 / 120.0 - square * (1.0 / 5040.0))),
        )
    } else {
        let half = square.sqrt();
        (half.cos(), half.sin() / half)
    };
    UnitQuaternion::new_unchecked(Quaternion::from_parts(
        cosine,
        vector * (sine_over_angle / 2.0),
    ))
}
