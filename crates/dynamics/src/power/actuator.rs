//! What a joint asks of its cylinder or its motor.

use trunnion_ccp::Problem;

use super::cylinder::LiveCylinder;
use super::motor::LiveMotor;
use crate::equation::Equation;
use crate::ledger::Work;
use crate::modes::Laws;
use crate::rows::{PairRows, Solution};
use crate::settings::Interval;

/// What moves a joint in place of a drive, with a state and losses of its own.
#[derive(Clone, Debug)]
pub(crate) enum Actuator {
    Cylinder(Box<LiveCylinder>),
    Motor(Box<LiveMotor>),
}

impl Actuator {
    pub fn row_count(&self) -> usize {
        match self {
            Self::Cylinder(cylinder) => cylinder.row_count(),
            Self::Motor(_) => 2,
        }
    }

    pub fn push_rows(&mut self, position: &Equation, rows: &mut impl PairRows) {
        match self {
            Self::Cylinder(cylinder) => cylinder.push_rows(position, rows),
            Self::Motor(motor) => motor.push_rows(position, rows),
        }
    }

    /// See [`SpringRow::strain`](crate::rows::SpringRow::strain).
    pub fn strain(&self, position: &Equation, problem: &Problem, interval: &Interval) -> [f64; 2] {
        match self {
            Self::Cylinder(cylinder) => cylinder.strain(position, problem, interval),
            Self::Motor(_) => [0.0; 2],
        }
    }

    /// Keeps the solved forces, books their work, and returns the impulse on the joint.
    pub fn commit(&mut self, position: &Equation, solution: &Solution, work: &mut Work) -> f64 {
        match self {
            Self::Cylinder(cylinder) => cylinder.commit(position, solution, work),
            Self::Motor(motor) => motor.commit(position, solution, work),
        }
    }

    /// Says what it does in a small motion.
    pub fn report_laws(&self, position: &Equation, laws: &mut Laws) {
        match self {
            Self::Cylinder(cylinder) => cylinder.report_laws(position, laws),
            Self::Motor(motor) => motor.report_laws(position, laws),
        }
    }

    pub fn is_at_rating(&self) -> bool {
        match self {
            Self::Cylinder(cylinder) => cylinder.is_at_rating(),
            Self::Motor(motor) => motor.is_at_rating(),
        }
    }

    /// The energy that it stores at a position of the joint, besides that of its motion.
    pub fn energy(&self, position: f64) -> f64 {
        match self {
            Self::Cylinder(cylinder) => cylinder.energy(position),
            Self::Motor(_) => 0.0,
        }
    }

    /// The inertia that it adds to the joint's position.
    pub fn inertia(&self) -> f64 {
        match self {
            Self::Cylinder(_) => 0.0,
            Self::Motor(motor) => motor.inertia(),
        }
    }
}
