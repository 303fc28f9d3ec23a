//! Bodies whose whole motion is prescribed from the ground, such as a shaken bowl.
//!
//! They are immovable in the solve, or they would tie all that they carry into one island.
//! Their joints' forces are recovered afterwards.

use nalgebra::Matrix6;
use trunnion_ccp::{self as ccp, Spatial, spatial};

use crate::World;

#[derive(Clone, Debug)]
struct Carried {
    joint: u32,
    /// The inverse of the matrix whose rows are the joint's six Jacobians on the body.
    inverse: Matrix6<f64>,
    free_velocity: Spatial,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Prescribed {
    /// Each after the one that carries it.
    carried: Vec<Carried>,
    /// The impulse on each body.
    impulses: Vec<Spatial>,
}

impl Prescribed {
    pub fn joints(&self) -> impl DoubleEndedIterator<Item = u32> {
        self.carried.iter().map(|carried| carried.joint)
    }
}

impl World {
    pub(super) fn prescribe_motion(&mut self) {
        let (problem, prescribed) = (&mut self.scratch.problem, &mut self.scratch.prescribed);
        prescribed.carried.clear();
        for &index in &self.topology.grounded {
            let joint = &self.joints[index];
            let [base, body] = joint.design.bodies().map(|body| body as usize);
            if !joint.prescribes_motion() || problem.bodies[base].is_movable() {
                continue;
            }
            let (mut jacobian, mut wanted) = (Matrix6::zeros(), Spatial::zeros());
            for (slot, row) in (joint.first_row..joint.first_row + 6).enumerate() {
                let terms = problem.terms(row);
                jacobian.set_row(slot, &terms[1].jacobian.transpose());
                wanted[slot] = -problem.rows()[row].bias - problem.rate(&terms[..1]);
            }
            if let Some(inverse) = jacobian.try_inverse() {
                prescribed.carried.push(Carried {
                    joint: index,
                    inverse,
                    free_velocity: problem.bodies[body].velocity,
                });
                problem.bodies[body] = ccp::Body::immovable(inverse * wanted);
            }
        }
    }

    /// Gives each prescribing joint the impulse that its body's change of momentum still lacks.
    pub(super) fn recover_prescribed_forces(&mut self) {
        let (problem, Prescribed { carried, impulses }) =
            (&mut self.scratch.problem, &mut self.scratch.prescribed);
        if carried.is_empty() {
            return;
        }
        for carried in carried.iter() {
            problem.rows_mut()[self.joints[carried.joint].first_row..][..6]
                .iter_mut()
                .for_each(|row| row.impulse = 0.0);
        }
        impulses.clear();
        impulses.resize(self.bodies.len(), Spatial::zeros());
        for contact in &problem.contacts {
            for (side, impulse) in [-contact.impulse, contact.impulse].into_iter().enumerate() {
                impulses[contact.bodies[side] as usize] +=
                    spatial(impulse, contact.arms[side].cross(&impulse));
            }
        }
        let add_row = |impulses: &mut [Spatial], problem: &ccp::Problem, row: usize| {
            for term in problem.terms(row) {
                impulses[term.body as usize] += term.jacobian * problem.rows()[row].impulse;
            }
        };
        (0..problem.rows().len()).for_each(|row| add_row(impulses, problem, row));
        for carried in carried.iter().rev() {
            let joint = &self.joints[carried.joint];
            let body = joint.design.body.index();
            let change = self.bodies[body]
                .momentum(&(problem.bodies[body].velocity - carried.free_velocity));
            let shares = carried.inverse.tr_mul(&(change - impulses[body]));
            for (row, share) in (joint.first_row..).zip(shares.iter()) {
                problem.rows_mut()[row].impulse = *share;
                add_row(impulses, problem, row);
            }
        }
    }
}
