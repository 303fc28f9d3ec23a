//! The rows of joints, couplings, springs and the mouse, and what is kept of their impulses.

use nalgebra::Vector3;
use trunnion_ccp::cache::prefetch_after;
use trunnion_ccp::parallel::{self, Grain, Items};
use trunnion_ccp::parts;

use super::rotors::FAST;
use crate::body::RigidBody;
use crate::joint::LiveJoint;
use crate::rows::{Correction, Rows, Stretch};
use crate::{JointId, World};

/// What threads work out joint by joint, in little memory, for one thread to sum up.
#[derive(Clone, Debug, Default)]
pub(super) struct Tables {
    /// The first row of each joint.
    starts: Vec<usize>,
    outcomes: Vec<Outcome>,
    /// The geometric stiffness of each body; empty if nothing pulls.
    pub stiffness: Vec<Vector3<f64>>,
    pub turning_aside: Vec<u32>,
    /// The joints with a body that may be a rotor.
    pub spinning: Vec<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Outcome {
    pull: Pull,
    power: f64,
    is_at_rating: bool,
    is_stalled: bool,
    turns_aside: bool,
    spins: bool,
}

/// What a joint or a spring adds to the geometric stiffness of each of its bodies.
type Pull = [(u32, Vector3<f64>); 2];

fn pull(all: &[RigidBody], [a, b]: [u32; 2], arms: &[Vector3<f64>; 2], force: f64) -> Pull {
    [
        (a, all[a as usize].stiffness_of_pull(force, &arms[0])),
        (b, all[b as usize].stiffness_of_pull(force, &arms[1])),
    ]
}

/// Some joints, with the rows that they are to write.
struct Writers<'a> {
    joints: &'a mut [Option<LiveJoint>],
    starts: &'a [usize],
    rows: Stretch<'a>,
}

impl Items for Writers<'_> {
    fn count(&self) -> usize {
        self.joints.len()
    }

    fn cut(self, at: usize) -> (Self, Self) {
        let (joints, starts) = (self.joints.cut(at), self.starts.cut(at));
        let rows = self.rows.cut_at(starts.1[0]);
        let writers = |joints, starts, rows| Self {
            joints,
            starts,
            rows,
        };
        (
            writers(joints.0, starts.0, rows.0),
            writers(joints.1, starts.1, rows.1),
        )
    }
}

impl World {
    pub(super) fn build_joint_rows(&mut self) {
        let count = self.lay_out_joint_rows();
        let (step, stabilization) = (self.settings.step, self.settings.stabilization);
        let (step_ratio, scratch) = (step / self.last_step, &mut self.scratch);
        scratch.corrections.resize(count, Correction::None);
        let (rows, pairs, bodies) = scratch.problem.start_rows(count);
        let writers = Writers {
            joints: self.joints.places_mut(),
            starts: &scratch.joints.starts,
            rows: Stretch {
                places: ((rows, pairs), &mut scratch.corrections),
                first: 0,
                written: 0,
                bodies,
                step,
                stabilization,
                step_ratio,
            },
        };
        parallel::for_runs(writers, Grain::HEAVY, |mut run| {
            for joint in run.joints.iter_mut().flatten() {
                prefetch_after(joint);
                prefetch_after(&self.bodies[joint.design.body.0 as usize]);
                joint.push_rows(&joint.link(&self.bodies, step), &mut run.rows);
            }
            assert_eq!(
                run.rows.written,
                run.rows.places.count(),
                "a joint miscounted its rows"
            );
        });

        let mut rows = Rows {
            problem: &mut scratch.problem,
            corrections: &mut scratch.corrections,
            step,
            stabilization,
        };
        for coupling in self.couplings.values_mut() {
            coupling.push_row(&self.joints, &mut rows);
        }
        for spring in self.springs.values_mut() {
            spring.push_row(&self.bodies, &mut rows);
        }
        if let Some(pull) = &mut self.pull {
            pull.push_rows(&self.bodies, &mut rows);
        }
        for row in &mut scratch.problem.rows_mut()[count..] {
            row.impulse *= step_ratio;
        }
    }

    /// Finds where each joint's rows start, and returns how many all have.
    fn lay_out_joint_rows(&mut self) -> usize {
        let (joints, starts) = (self.joints.places(), &mut self.scratch.joints.starts);
        parallel::fill(starts, joints.len(), Grain::MEDIUM, |index| {
            joints[index].as_ref().map_or(0, LiveJoint::row_count)
        });
        let mut total = 0;
        for start in starts {
            total += std::mem::replace(start, total);
        }
        total
    }

    pub(super) fn store_joint_impulses(&mut self) {
        let (step, problem, tables) = (
            self.settings.step,
            &self.scratch.problem,
            &mut self.scratch.joints,
        );
        let (joints, bodies) = (self.joints.places_mut(), &self.bodies);
        tables.outcomes.resize(joints.len(), Outcome::default());
        let is_fast = |body: u32| {
            let (_, spin) = parts(&problem.bodies[body as usize].velocity);
            spin.norm_squared() * step * step > FAST * FAST
        };
        let store = |joint: &mut LiveJoint| {
            prefetch_after(joint);
            prefetch_after(&bodies[joint.design.body.0 as usize]);
            joint.store(problem, step);
            Outcome {
                pull: pull(
                    bodies,
                    joint.design.bodies(),
                    &joint.arms,
                    joint.force.norm(),
                ),
                power: joint.power,
                is_at_rating: joint.is_at_rating(),
                is_stalled: joint.stalled.is_some(),
                turns_aside: joint.turns_aside(),
                spins: joint.design.kind.holds_axis()
                    && joint.design.bodies().into_iter().any(is_fast),
            }
        };
        parallel::for_runs(
            (joints, &mut tables.outcomes[..]),
            Grain::HEAVY,
            |(joints, outcomes)| {
                for (joint, outcome) in joints.iter_mut().zip(outcomes) {
                    *outcome = joint.as_mut().map(store).unwrap_or_default();
                }
            },
        );
        tables.turning_aside.clear();
        tables.spinning.clear();
        for (index, outcome) in (0..).zip(&tables.outcomes) {
            self.report.work += outcome.power * step;
            tables.spinning.extend(outcome.spins.then_some(index));
            match (outcome.is_at_rating, outcome.is_stalled) {
                (true, true) => self.report.jammed.push(self.joints[index].design.body),
                (true, false) => self.report.at_rating.push(JointId(index)),
                (false, _) => {}
            }
            tables
                .turning_aside
                .extend(outcome.turns_aside.then_some(index));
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
        self.sum_geometric_stiffness();
    }

    fn sum_geometric_stiffness(&mut self) {
        let (tables, bodies) = (&mut self.scratch.joints, &self.bodies);
        let springs = self.springs.values().map(|spring| {
            let (ends, arms) = (spring.design.bodies, spring.link(bodies).now.arms);
            pull(bodies, ends.map(|body| body.0), &arms, spring.tension.abs())
        });
        tables.stiffness.clear();
        let joints = tables.outcomes.iter().map(|outcome| outcome.pull);
        joints.chain(springs).for_each(|pull| {
            tables.stiffness.resize(bodies.len(), Vector3::zeros());
            for (body, stiffness) in pull {
                tables.stiffness[body as usize] += stiffness;
            }
        });
    }
}
