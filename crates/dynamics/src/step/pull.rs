//! Pulling a body with the mouse.

use nalgebra::Vector3;
use trunnion_ccp::{Problem, Row, Term};

use crate::BodyId;
use crate::body::RigidBody;
use crate::rows::{Impulse, Rows};

/// The share of the way to the pointer that the point covers in a second.
const EAGERNESS: f64 = 8.0;
/// The hand pulls with at most the body's mass times this, in m/s²: enough to lift a truck by a wheel.
const STRENGTH: f64 = 500.0;
/// The time in which a free body takes up the speed asked of it, in seconds.
const LAG: f64 = 0.002;

/// Draws a point of a body toward a target, firmly but with a limited force.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pull {
    /// The body.
    pub body: BodyId,
    /// In the body's frame.
    pub point: Vector3<f64>,
    /// In the world.
    pub target: Vector3<f64>,
}

#[derive(Clone, Debug)]
pub(crate) struct LivePull {
    pub design: Pull,
    impulses: [Impulse; 3],
}

impl LivePull {
    pub fn new(design: Pull) -> Self {
        Self {
            design,
            impulses: Default::default(),
        }
    }

    pub fn push_rows(&mut self, bodies: &[RigidBody], rows: &mut Rows) {
        let body = &bodies[self.design.body.index()];
        let arm = body.arm(&self.design.point);
        let miss = body.position() + arm - self.design.target;
        let (eagerness, most) = (
            EAGERNESS.min(0.5 / rows.step),
            STRENGTH * body.mass * rows.step,
        );
        for (axis, impulse) in self.impulses.iter_mut().enumerate() {
            let row = Row {
                compliance: LAG / (body.mass * rows.step),
                ..Row::bounded(eagerness * miss[axis], [-most, most])
            };
            let index = (!body.is_fixed()).then(|| {
                rows.force(
                    row,
                    [Term::at(self.design.body.0, &arm, &Vector3::ith(axis, 1.0))],
                )
            });
            impulse.attach(index, rows.problem);
        }
    }

    /// Reads the solved step, and returns the work done in it.
    pub fn store(&mut self, problem: &Problem) -> f64 {
        let works = self.impulses.iter_mut().map(|impulse| {
            impulse.store(problem);
            impulse.row.map_or(0.0, |row| {
                impulse.value * problem.rate(problem.terms(row as usize))
            })
        });
        works.sum()
    }
}
