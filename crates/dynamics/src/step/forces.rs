//! Gravity, loads and attraction: the velocities that bodies would have with nothing in their way.

use nalgebra::Vector3;
use trunnion_ccp::{Spatial, spatial};

use crate::body::RigidBody;
use crate::{Attraction, World, parallel};

impl World {
    pub(super) fn apply_forces(&mut self) {
        let (gravity, step, problem) =
            (self.gravity, self.settings.step, &mut self.scratch.problem);
        problem.clear();
        parallel::fill(&mut problem.bodies, self.bodies.len(), |index| {
            self.bodies[index].free_motion(&gravity, step)
        });
        self.wake_disturbed();
    }

    pub(super) fn add_attraction(&mut self) {
        if self.attraction == Attraction::default() {
            return;
        }
        let (bodies, attraction) = (&self.bodies, self.attraction);
        parallel::fill(&mut self.scratch.attraction, bodies.len(), |index| {
            let pulls = bodies
                .iter()
                .filter_map(|other| pull_between(&bodies[index], other, attraction));
            pulls
                .map(|(strength, offset)| offset * (strength / offset.norm().powi(3)))
                .sum()
        });
        for (body, force) in self.bodies.iter_mut().zip(&self.scratch.attraction) {
            body.load += spatial(*force, Vector3::zeros());
        }
    }

    /// Loads last for one step.
    pub(super) fn spend_loads(&mut self) {
        for body in &mut self.bodies {
            body.last_load = std::mem::replace(&mut body.load, Spatial::zeros());
        }
    }
}

/// The attraction times the squared distance, and the way from `body` to `other`.
fn pull_between(
    body: &RigidBody,
    other: &RigidBody,
    attraction: Attraction,
) -> Option<(f64, Vector3<f64>)> {
    let strength = attraction.gravitation * body.mass * other.mass
        - attraction.coulomb * body.charge * other.charge;
    let offset = other.position() - body.position();
    (strength != 0.0 && offset != Vector3::zeros()).then_some((strength, offset))
}

pub(crate) fn potential_of_attraction(bodies: &[RigidBody], attraction: Attraction) -> f64 {
    if attraction == Attraction::default() {
        return 0.0;
    }
    let pairs = bodies.iter().enumerate().flat_map(|(index, body)| {
        bodies[..index]
            .iter()
            .filter_map(move |other| pull_between(body, other, attraction))
    });
    pairs
        .map(|(strength, offset)| -strength / offset.norm())
        .sum()
}
