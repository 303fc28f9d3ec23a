//! How a world steps, and the stretch of time that one solve covers.

use trunnion_ccp::{Friction, Method, Settings as SolverSettings};

/// How a world steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// In seconds.
    pub step: f64,
    /// The most pieces into which an island may split a step. One turns substeps off.
    pub max_substeps: u32,
    /// The method and its knobs.
    pub solver: SolverSettings,
    /// How errors of position are taken out.
    pub stabilization: Stabilization,
    /// Whether bodies at rest are left out of the solve.
    pub sleep: bool,
    /// Widens the gap within which shapes get a contact, for piles that a blow runs through.
    pub margin: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            step: 0.005,
            max_substeps: 256,
            solver: SolverSettings::default(),
            stabilization: Stabilization::default(),
            sleep: true,
            margin: 0.0,
        }
    }
}

impl Settings {
    /// Choosing one of the papers' methods, laws or stabilizations chooses their step too.
    pub fn scheme(&self) -> Scheme {
        match (self.solver.method, self.solver.friction, self.stabilization) {
            (Method::Auto, Friction::Exact, Stabilization::Post { .. }) => Scheme::Midpoint,
            _ => Scheme::Euler,
        }
    }
}

/// When in a step the impulses act.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scheme {
    /// Half way: `q⁺ = q + ½ h (v + v⁺)`. It is of second order, and keeps a mechanism's energy.
    #[default]
    Midpoint,
    /// At the start: `q⁺ = q + h v⁺`. It is Anitescu and Tasora's step, and of first order.
    Euler,
}

/// How errors of position, such as overlaps and open joints, are taken out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stabilization {
    /// A second, frictionless solve moves the bodies and leaves their velocities alone.
    Post {
        /// The most sweeps of that solve. A heap with overlaps throughout gets three times as many.
        iterations: u32,
    },
    /// Each step's velocities remove this share of the error. Zero lets errors drift.
    Factor(f64),
    /// The velocities remove errors at no more than this speed, in m/s.
    Recovery(f64),
}

impl Default for Stabilization {
    fn default() -> Self {
        Self::Post { iterations: 20 }
    }
}

impl Stabilization {
    /// The part of `rate`, an error over the step, that the velocities are to remove.
    /// `gentle` is the most that they may take from [`Self::Post`].
    #[inline]
    pub(crate) fn bias(self, rate: f64, gentle: f64) -> f64 {
        match self {
            Self::Post { .. } => rate.clamp(-gentle, gentle),
            Self::Factor(share) => share * rate,
            Self::Recovery(speed) => rate.clamp(-speed, speed),
        }
    }
}

/// Inverse-square forces between every two bodies.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Attraction {
    /// Newton's constant: moving bodies attract with `G m₁ m₂ / r²`.
    pub gravitation: f64,
    /// Coulomb's constant: like charges repel with `k q₁ q₂ / r²`.
    pub coulomb: f64,
}

/// The stretch of time that one solve covers: a whole step, or a substep of it. All in seconds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Interval {
    /// From the start of the step.
    pub start: f64,
    pub length: f64,
    /// The length of the whole step.
    pub step: f64,
    pub scheme: Scheme,
    pub stabilization: Stabilization,
}

impl Interval {
    /// A whole step.
    pub fn new(settings: &Settings) -> Self {
        Self {
            start: 0.0,
            length: settings.step,
            step: settings.step,
            scheme: settings.scheme(),
            stabilization: settings.stabilization,
        }
    }

    /// The time from the start to the impulse.
    #[inline]
    pub fn before(&self) -> f64 {
        match self.scheme {
            Scheme::Midpoint => self.length / 2.0,
            Scheme::Euler => 0.0,
        }
    }

    /// The time from the impulse to the end.
    #[inline]
    pub fn after(&self) -> f64 {
        self.length - self.before()
    }

    /// Whether it begins the step.
    #[inline]
    pub fn is_first(&self) -> bool {
        self.start == 0.0
    }

    /// Whether it ends the step.
    #[inline]
    pub fn is_last(&self) -> bool {
        self.start + self.length >= self.step * (1.0 - 1e-12)
    }

    /// Adds an impulse to the mean force of the step, which the first interval starts anew.
    #[inline]
    pub fn add_to_mean<T>(&self, mean: &mut T, impulse: T)
    where
        T: Copy + std::ops::Add<Output = T> + std::ops::Mul<f64, Output = T>,
    {
        let share = impulse * (1.0 / self.step);
        *mean = if self.is_first() {
            share
        } else {
            *mean + share
        };
    }
}
