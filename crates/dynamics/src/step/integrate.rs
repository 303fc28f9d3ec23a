//! Moving the bodies.

use nalgebra::Vector3;
use trunnion_ccp::cache::prefetch_after;
use trunnion_ccp::parallel::{self, Grain};
use trunnion_ccp::{Spatial, spatial};

use crate::{Attraction, World};

/// The share of its geometric stiffness that a body keeps from one step to the next,
/// so that a chain which goes slack for a moment is not caught without any.
const STIFFNESS_MEMORY: f64 = 0.9;

impl World {
    pub(super) fn integrate(&mut self) {
        self.book_work_of_loads();
        let (step, scratch) = (self.settings.step, &self.scratch);
        let solved = &scratch.problem.bodies;
        let moving = if self.report.corrected {
            &scratch.correction.problem.bodies
        } else {
            solved
        };
        parallel::for_each(&mut self.bodies, Grain::MEDIUM, |index, body| {
            prefetch_after(body);
            if let Some(pulled) = scratch.joints.stiffness.get(index) {
                body.geometric_stiffness =
                    pulled.sup(&(body.geometric_stiffness * STIFFNESS_MEMORY));
            } else if body.geometric_stiffness != Vector3::zeros() {
                body.geometric_stiffness = Vector3::zeros();
            }
            if !body.is_fixed() && !body.rest.is_asleep() {
                body.advance(&solved[index].velocity, &moving[index].velocity, step);
            }
        });
        for &joint in &scratch.joints.turning_aside {
            self.joints[joint].count_turns(&self.bodies, step);
        }
        self.last_step = step;
    }

    fn book_work_of_loads(&mut self) {
        if !self.scratch.loads.now {
            return;
        }
        let bodies = self.bodies.iter().zip(&self.scratch.problem.bodies);
        for (index, (body, solved)) in bodies.enumerate() {
            let mut load = body.load;
            if self.attraction != Attraction::default() {
                // Attraction is in the potential energy, and so is no work from outside.
                load -= spatial(self.scratch.attraction[index], Vector3::zeros());
            }
            if load != Spatial::zeros() {
                let travel = (body.velocity + solved.velocity) * (self.settings.step / 2.0);
                self.report.work += load.dot(&travel);
            }
        }
    }
}
