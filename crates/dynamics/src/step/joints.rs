//! The rows of joints, couplings, springs and the mouse, and what is kept of their impulses.

use nalgebra::Vector3;

use crate::rows::Rows;
use crate::{JointId, World};

/// The share of its geometric stiffness that a body keeps from one step to the next,
/// so that a chain which goes slack for a moment is not caught without any.
const STIFFNESS_MEMORY: f64 = 0.9;

impl World {
    pub(super) fn build_joint_rows(&mut self) {
        let (step, scratch) = (self.settings.step, &mut self.scratch);
        scratch.corrections.clear();
        let mut rows = Rows {
            problem: &mut scratch.problem,
            corrections: &mut scratch.corrections,
            step,
            stabilization: self.settings.stabilization,
        };
        for joint in self.joints.values_mut() {
            joint.push_rows(&joint.link(&self.bodies, step), &mut rows);
        }
        for coupling in self.couplings.values_mut() {
            coupling.push_row(&self.joints, &mut rows);
        }
        for spring in self.springs.values_mut() {
            spring.push_row(&self.bodies, &mut rows);
        }
        if let Some(pull) = &mut self.pull {
            pull.push_rows(&self.bodies, &mut rows);
        }
        // The warm start is a force, and so follows a change of step.
        for row in scratch.problem.rows_mut() {
            row.impulse *= step / self.last_step;
        }
    }

    pub(super) fn store_joint_impulses(&mut self) {
        let (step, problem) = (self.settings.step, &self.scratch.problem);
        for (index, joint) in self.joints.iter_mut() {
            joint.store(problem, step);
            self.report.work += joint.power * step;
            if joint.is_at_rating() && joint.stalled.is_none() {
                self.report.at_rating.push(JointId(index));
            }
        }
        for coupling in self.couplings.values_mut() {
            coupling.impulse.store(problem);
        }
        for spring in self.springs.values_mut() {
            spring.impulse.store(problem);
            spring.tension = -spring.impulse.value / step;
        }
        if let Some(pull) = &mut self.pull {
            self.report.work += pull.store(problem);
        }
        self.update_geometric_stiffness();
    }

    fn update_geometric_stiffness(&mut self) {
        let sums = &mut self.scratch.stiffness;
        sums.clear();
        sums.resize(self.bodies.len(), Vector3::zeros());
        let joints = self
            .joints
            .values()
            .map(|joint| (joint.design.bodies(), joint.arms, joint.force.norm()));
        let springs = self.springs.values().map(|spring| {
            (
                spring.design.bodies.map(|body| body.0),
                spring.link(&self.bodies).now.arms,
                spring.tension.abs(),
            )
        });
        for (bodies, arms, force) in joints.chain(springs) {
            for (body, arm) in bodies.into_iter().zip(&arms) {
                sums[body as usize] += self.bodies[body as usize].stiffness_of_pull(force, arm);
            }
        }
        for (body, sum) in self.bodies.iter_mut().zip(sums.iter()) {
            body.geometric_stiffness = sum.sup(&(body.geometric_stiffness * STIFFNESS_MEMORY));
        }
    }
}
