//! Moving the bodies.

use trunnion_ccp::Spatial;

use crate::{Attraction, World, parallel};

impl World {
    pub(super) fn integrate(&mut self) {
        let (step, solved) = (self.settings.step, &self.scratch.problem.bodies);
        let moving = if self.report.corrected {
            &self.scratch.correction.problem.bodies
        } else {
            solved
        };
        for (index, body) in self
            .bodies
            .iter()
            .enumerate()
            .filter(|(_, body)| body.load != Spatial::zeros())
        {
            let mut load = body.load;
            if self.attraction != Attraction::default() {
                // Attraction is in the potential energy, and so is no work from outside.
                load.fixed_rows_mut::<3>(0)
                    .iter_mut()
                    .zip(&self.scratch.attraction[index])
                    .for_each(|(all, inner)| *all -= inner);
            }
            self.report.work += load.dot(&(body.velocity + solved[index].velocity)) * (step / 2.0);
        }
        parallel::for_each(&mut self.bodies, |index, body| {
            if !body.is_fixed() && !body.rest.is_asleep() {
                body.acceleration = (solved[index].velocity - body.velocity) / step;
                body.velocity = solved[index].velocity;
                body.pose = body.pose_after(&moving[index].velocity, step);
            }
        });
        for joint in self.joints.values_mut() {
            joint.count_turns(&self.bodies, step);
        }
        self.last_step = step;
    }
}
