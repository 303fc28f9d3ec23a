//! Bodies whose whole motion is prescribed from the ground, such as a shaken bowl.
//!
//! They are immovable in the solve, or they would tie all that they carry into one island.
//! Their poses follow from their joints' positions, and their joints' forces are recovered afterwards.

use nalgebra::{Isometry3, Matrix6, Vector3};
use trunnion_ccp::{self as ccp, Problem, Spatial, parts, spatial};

use super::forces::Forces;
use super::workspace::{Paused, Workspace};
use crate::link::mounts;
use crate::path::{Drift, Path};
use crate::settings::Scheme;
use crate::state::State;

#[derive(Clone, Debug, Default)]
pub(super) struct Prescribed {
    /// The prescribing joints, each after the one that carries its base.
    pub joints: Vec<u32>,
    /// By body: the impulse on it in the present interval.
    impulses: Vec<Spatial>,
    /// By body: the force and torque from paused bodies. It is empty while none is paused.
    paused_loads: Vec<Spatial>,
    /// The impulses of impacts since the last commit, each with its body.
    pub impacts: Vec<(u32, Spatial)>,
}

impl Prescribed {
    /// Gives each prescribed body its path, and makes it immovable.
    pub fn apply(&mut self, state: &mut State, workspace: &mut Workspace) {
        let interval = workspace.interval;
        self.joints.clear();
        for &index in &state.topology.grounded {
            let joint = &mut state.joints[index];
            let [base, body] = joint.design.bodies().map(|body| body as usize);
            let screw = joint.design.kind.screw_motion().filter(|_| {
                joint.prescribes_motion()
                    && !workspace.problem.bodies[base].is_movable()
                    && !workspace.paused.any_of(&joint.design.bodies())
            });
            let Some([turn, slide]) = screw else {
                continue;
            };
            let now = joint.position(&joint.link(&state.bodies));
            let now = now.map(|position| position.quantity).unwrap_or_default();
            let (target, speed) = joint.exact_motion(now.value, &interval);
            let position = target.unwrap_or(now.at_impulse(&interval) + speed * interval.after())
                - joint.design.start_position;

            let (carrier, own) = (&workspace.paths[base], &state.bodies[body]);
            let [on_base, on_body] = mounts([&state.bodies[base], own], &joint.design.frames);
            let frame = carrier.end * on_base;
            let motion = Isometry3::new(
                Vector3::z() * slide * position,
                Vector3::z() * turn * position,
            );
            let mut end = frame * motion * on_body.inverse();
            end.rotation.renormalize_fast();
            let (axis, place) = (frame.rotation * Vector3::z(), end.translation.vector);
            let (carried, carrier_spin) = parts(&carrier.end_velocity);
            let spin = axis * turn * speed;
            let linear = match interval.scheme {
                Scheme::Midpoint => {
                    carried
                        + carrier_spin.cross(&(place - carrier.end.translation.vector))
                        + spin.cross(&(place - frame.translation.vector))
                        + axis * slide * speed
                }
                Scheme::Euler => (place - own.position()) / interval.length,
            };
            let velocity = spatial(linear, carrier_spin + spin);
            let share = interval.before() / interval.length;
            let middle = Isometry3::from_parts(
                own.position().lerp(&place, share).into(),
                own.pose
                    .rotation
                    .try_slerp(&end.rotation, share, 1e-9)
                    .unwrap_or(own.pose.rotation),
            );
            workspace.drifts[body] = Drift {
                pose: middle,
                velocity: own.velocity,
            };
            workspace.paths[body] = Path {
                guess: velocity,
                middle,
                end,
                end_velocity: velocity,
            };
            workspace.problem.bodies[body] = ccp::Body::immovable(velocity);
            self.joints.push(index);
        }
    }

    /// Notes what the bodies that are now paused exert on the prescribed ones through the whole step.
    pub fn hold_paused_loads(&mut self, workspace: &Workspace) {
        self.paused_loads.clear();
        if !self.joints.is_empty() {
            let per_time = 1.0 / workspace.interval.length;
            self.paused_loads
                .resize(workspace.problem.bodies.len(), Spatial::zeros());
            sum_impulses(
                &mut self.paused_loads,
                &workspace.problem,
                Some(&workspace.paused),
            );
            self.paused_loads
                .iter_mut()
                .for_each(|load| *load *= per_time);
        }
    }

    /// Gives each prescribing joint the impulse that its body's change of momentum still lacks.
    pub fn recover_forces(&mut self, state: &State, workspace: &mut Workspace, forces: &Forces) {
        if self.joints.is_empty() {
            return self.impacts.clear();
        }
        let (problem, h) = (&mut workspace.problem, workspace.interval.length);
        for &joint in &self.joints {
            let rows = &mut problem.rows_mut()[state.joints[joint].first_row..][..6];
            rows.iter_mut().for_each(|row| row.impulse = 0.0);
        }
        self.impulses.clear();
        if !workspace.paused.flags.is_empty() {
            self.impulses
                .extend(self.paused_loads.iter().map(|load| load * h));
        }
        self.impulses.resize(state.bodies.len(), Spatial::zeros());
        sum_impulses(&mut self.impulses, problem, None);
        for (body, impulse) in self.impacts.drain(..) {
            self.impulses[body as usize] += impulse;
        }
        for joint in self.joints.iter().rev().map(|&joint| &state.joints[joint]) {
            let index = joint.design.body.index();
            let (body, path) = (&state.bodies[index], &workspace.paths[index]);
            let lack = body.momentum(&path.end, &path.end_velocity)
                - body.momentum(&body.pose, &body.velocity)
                - forces.on(state, index) * h
                - self.impulses[index];
            let jacobians = Matrix6::from_fn(|axis, row| {
                problem.terms(joint.first_row + row)[1].jacobian[axis]
            });
            let shares = jacobians.lu().solve(&lack).unwrap_or_default();
            for (row, share) in (joint.first_row..).zip(shares.iter()) {
                problem.rows_mut()[row].impulse = *share;
                add_row(&mut self.impulses, problem, row);
            }
        }
    }
}

/// Adds to each immovable body the impulses of all constraints, or of those that have a body among `only`.
fn sum_impulses(sums: &mut [Spatial], problem: &Problem, only: Option<&Paused>) {
    let counts = |body: u32| only.is_none_or(|paused| paused.any_of(&[body]));
    let contacts = problem.contacts.iter();
    for contact in contacts.filter(|contact| contact.impulse != Vector3::zeros()) {
        for (side, sign) in [(0, -1.0), (1, 1.0)] {
            let body = contact.bodies[side] as usize;
            if !problem.bodies[body].is_movable() && contact.bodies.into_iter().any(counts) {
                let impulse = contact.impulse * sign;
                sums[body] += spatial(impulse, contact.arms[side].cross(&impulse));
            }
        }
    }
    for row in 0..problem.rows().len() {
        if problem.terms(row).iter().any(|term| counts(term.body)) {
            add_row(sums, problem, row);
        }
    }
}

fn add_row(sums: &mut [Spatial], problem: &Problem, row: usize) {
    for term in problem.terms(row) {
        sums[term.body as usize] += term.jacobian * problem.rows()[row].impulse;
    }
}
