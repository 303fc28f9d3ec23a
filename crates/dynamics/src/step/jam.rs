//! Steps that have no solution, and steps whose solution was not found.

use trunnion_ccp::Outcome;
use trunnion_ccp::parallel::{self, Grain};

use super::gaps::{Company, SLOP};
use crate::body::RigidBody;
use crate::joint::LiveJoint;
use crate::{BodyId, World};

/// A jammed exact drive pushes with the mass that it moves times this, in m/s²: a thousand times its weight.
const STALL: f64 = 1e4;
/// A large island has failed where shapes overlap by this share of the smaller one's radius.
const SINKING: f64 = 0.02;

impl World {
    /// Stops pushing wedged overlaps apart, and gives a rating to each exact drive that is asked for
    /// the impossible. Returns whether the step is to be solved again, now with bounded forces.
    pub(super) fn relieve_jams(&mut self) -> bool {
        if !self.may_be_jammed() || !self.flag_jammed_bodies() {
            return false;
        }
        let (flags, mut mass) = (&self.scratch.flags, 0.0);
        for body in (0..flags.len()).filter(|&body| flags[body]) {
            self.scratch.companies[body] = Company::Jammed;
            mass += self.bodies[body].mass;
        }
        for joint in self.joints.values_mut() {
            if joint.is_driven_exactly()
                && joint
                    .design
                    .bodies()
                    .iter()
                    .any(|&body| flags[body as usize])
            {
                joint.stalled = Some(STALL * mass * lever(joint, &self.bodies));
            }
        }
        true
    }

    /// The island of an exact drive that delivered its motion only in part, and with an absurd force.
    fn island_that_blocks(&self, joint: &LiveJoint) -> Option<usize> {
        let (problem, solver) = (&self.scratch.problem, &self.scratch.solver);
        let row = &problem.rows()[joint
            .drive_impulse
            .row
            .filter(|_| joint.is_driven_exactly())? as usize];
        let (asked, yielded) = (
            joint.coordinate.as_ref()?.rate + row.bias,
            row.compliance * row.impulse,
        );
        if yielded.abs() <= 0.1 * asked.abs() + 1e-7 {
            return None;
        }
        let index = joint
            .design
            .bodies()
            .into_iter()
            .find_map(|body| solver.island_of(body))?;
        let mass: f64 = solver
            .island(index)
            .bodies
            .iter()
            .map(|&body| self.bodies[body as usize].mass)
            .sum();
        (row.impulse.abs() > STALL * mass * lever(joint, &self.bodies) * self.settings.step)
            .then_some(index)
    }

    /// A quick look, which in most steps spares the search for jammed bodies.
    fn may_be_jammed(&self) -> bool {
        let is_blocked = |joint: &Option<LiveJoint>| {
            let island = joint
                .as_ref()
                .and_then(|joint| self.island_that_blocks(joint));
            island.is_some()
        };
        let mut islands = self.scratch.solver.islands();
        self.scratch.prescribed.joints().next().is_some()
            || islands.any(|island| island.outcome == Outcome::Jammed)
            || parallel::any(self.joints.places(), Grain::MEDIUM, is_blocked)
    }

    fn flag_jammed_bodies(&mut self) -> bool {
        let mut flags = std::mem::take(&mut self.scratch.flags);
        flags.clear();
        flags.resize(self.bodies.len(), false);
        let (problem, solver) = (&self.scratch.problem, &self.scratch.solver);
        let blocking = self
            .joints
            .values()
            .filter_map(|joint| self.island_that_blocks(joint))
            .map(|index| solver.island(index));
        for island in solver
            .islands()
            .filter(|island| island.outcome == Outcome::Jammed)
            .chain(blocking)
        {
            island
                .bodies
                .iter()
                .for_each(|&body| flags[body as usize] = true);
        }

        // A prescribed body is in no island. It is jammed if it bears on a jammed one, or runs into another like itself.
        let is_immovable = |body: u32| !problem.bodies[body as usize].is_movable();
        let is_prescribed = |body: u32| {
            is_immovable(body)
                && !self.bodies[body as usize].is_fixed()
                && !self.bodies[body as usize].rest.is_asleep()
        };
        if self.scratch.prescribed.joints().next().is_some() {
            for (contact, row) in self.collisions.contacts().iter().zip(&problem.contacts) {
                let closing = || {
                    -row.relative_velocity(&problem.bodies).dot(&row.normal) * self.settings.step
                };
                let collides = row.bodies.into_iter().all(is_immovable)
                    && closing() > 0.0
                    && contact.gap - closing() < -SLOP * contact.size;
                if collides
                    || row
                        .bodies
                        .iter()
                        .any(|&body| !is_immovable(body) && flags[body as usize])
                {
                    row.bodies
                        .into_iter()
                        .filter(|&body| is_prescribed(body))
                        .for_each(|body| flags[body as usize] = true);
                }
            }
            let carriers = self
                .scratch
                .prescribed
                .joints()
                .rev()
                .map(|index| &self.joints[index]);
            for [base, body] in self
                .joints
                .values()
                .chain(carriers)
                .map(|joint| joint.design.bodies())
            {
                flags[base as usize] |= flags[body as usize] && is_prescribed(base);
            }
        }
        self.scratch.flags = flags;
        self.scratch.flags.contains(&true)
    }

    /// Names the bodies that are jammed or whose solve fell short.
    pub(super) fn judge_islands(&mut self) {
        let (report, solver) = (&mut self.report, &self.scratch.solver);
        let (companies, mut any_large) = (&mut self.scratch.companies, false);
        companies.fill(Company::Small);
        for island in solver.islands() {
            let bodies = island.bodies.iter().copied().map(BodyId);
            match island.outcome {
                Outcome::Unconverged if !island.is_large => report.unconverged.extend(bodies),
                Outcome::Converged | Outcome::Unconverged => {}
                Outcome::Jammed => report.jammed.extend(bodies),
            }
            if island.is_large {
                any_large = true;
                island
                    .bodies
                    .iter()
                    .for_each(|&body| companies[body as usize] = Company::Large);
            }
        }
        if any_large && self.scratch.overlaps.deepest_share > SINKING {
            let is_large = |body: &u32| companies[*body as usize] == Company::Large;
            for (index, contact) in self.collisions.contacts().iter().enumerate() {
                if contact.gap < -SINKING * contact.size {
                    // An overlap that this step takes out, as after an impact, is no failure.
                    let row = &self.scratch.problem.contacts[index];
                    let moved = if report.corrected {
                        &self.scratch.correction.problem
                    } else {
                        &self.scratch.problem
                    };
                    let left = contact.gap
                        + row.relative_velocity(&moved.bodies).dot(&row.normal)
                            * self.settings.step;
                    if left < -SINKING * contact.size && row.compliance == 0.0 {
                        report
                            .unconverged
                            .extend(contact.bodies.into_iter().filter(is_large).map(BodyId));
                    }
                }
            }
        }
        for list in [&mut report.unconverged, &mut report.jammed] {
            list.sort_unstable();
            list.dedup();
        }
        report
            .jammed
            .iter()
            .for_each(|body| companies[body.index()] = Company::Jammed);
    }
}

/// What turns a force into the joint's effort.
fn lever(joint: &LiveJoint, bodies: &[RigidBody]) -> f64 {
    let reach = |side: usize| {
        let body = &bodies[joint.design.bodies()[side] as usize];
        if body.is_fixed() {
            0.0
        } else {
            body.reach + joint.arms[side].norm()
        }
    };
    if joint.design.kind.turns() {
        reach(0).max(reach(1))
    } else {
        1.0
    }
}
