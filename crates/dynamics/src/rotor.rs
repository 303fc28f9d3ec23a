//! A jointed body that spins far in each step, as a motor's shaft does.
//!
//! One rotation by the whole `ω h` would turn its axis in another direction than the joints' rows
//! expect, which from about a radian a step throws it off. So a rotor spins about its axis first, and
//! is then tilted by the rest of its velocity, which carries the spin along.

use nalgebra::{Matrix3, Vector3};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rotor {
    /// A unit vector in the body's frame.
    pub axis: Vector3<f64>,
    /// The change of angular velocity in the last step that was not its own doing.
    pub kick: Vector3<f64>,
}

/// A rotor's angular velocity, in world axes.
pub(crate) struct Spin {
    pub axis: Vector3<f64>,
    pub speed: f64,
    pub tilt: Vector3<f64>,
}

impl Spin {
    pub fn new(axis: Vector3<f64>, angular_velocity: &Vector3<f64>) -> Self {
        let speed = axis.dot(angular_velocity);
        Self {
            axis,
            speed,
            tilt: angular_velocity - axis * speed,
        }
    }

    /// What the gyroscopic torque adds to the tilt in a step: `g = φ a × (tilt + (g + kick) / 2)`.
    /// A free rotor then nutates without gain, and a held one loads its bearings by exactly `I ω Ω`.
    pub fn nutation(&self, inertia: &Matrix3<f64>, kick: &Vector3<f64>, step: f64) -> Vector3<f64> {
        let along = self.axis.dot(&(inertia * self.axis));
        let phase = self.speed * step * 2.0 * along / (inertia.trace() - along);
        let turned = self.axis.cross(&(self.tilt + kick / 2.0));
        (turned + self.axis.cross(&turned) * (phase / 2.0)) * (phase / (1.0 + phase * phase / 4.0))
    }

    /// The torque of a spin about an axis that is not a principal one.
    pub fn unbalance(&self, inertia: &Matrix3<f64>) -> Vector3<f64> {
        (inertia * self.axis).cross(&self.axis) * self.speed.powi(2)
    }
}
