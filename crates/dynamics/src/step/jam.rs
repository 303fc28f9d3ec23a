//! Intervals that have no solution, and those whose solution was not found.

use trunnion_ccp::parallel::{self, Grain};
use trunnion_ccp::{self as ccp, Outcome};

use super::contacts::Survey;
use super::gaps::{IslandClass, SLOP};
use super::prescribed::Prescribed;
use super::report::StepReport;
use super::workspace::{Selection, Workspace};
use crate::body::RigidBody;
use crate::id::BodyId;
use crate::joint::LiveJoint;
use crate::settings::Scheme;
use crate::state::State;

/// A jammed exact drive pushes with the mass that it moves times this, in m/s²: a thousand times its weight.
const STALL: f64 = 1e4;
/// Under the named methods, this many loose bodies count as a heap.
const MIN_HEAP: usize = 20;
/// A heap never reaches the tolerance. It has failed where shapes overlap by this share of the smaller one's radius.
const MAX_OVERLAP: f64 = 0.02;
/// Any other island has failed if its residual is above this: its forces may be off by that share.
/// One that comes nearer is put right by the next interval, which starts from it.
pub(super) const MAX_RESIDUAL: f64 = 0.01;

#[derive(Clone, Debug, Default)]
pub(super) struct Jams {
    /// By body: whether it is jammed.
    flags: Vec<bool>,
}

impl Jams {
    /// Stops pushing wedged overlaps apart, and gives a rating to each exact drive that is asked for
    /// the impossible. Returns whether the interval is to be solved again, now with bounded forces.
    pub fn relieve(
        &mut self,
        state: &mut State,
        workspace: &mut Workspace,
        prescribed: &Prescribed,
    ) -> bool {
        if !may_be_jammed(state, workspace, prescribed)
            || !self.flag_bodies(state, workspace, prescribed)
        {
            return false;
        }
        let mut mass = 0.0;
        for body in (0..self.flags.len()).filter(|&body| self.flags[body]) {
            workspace.classes[body] = IslandClass::Jammed;
            mass += state.bodies[body].mass;
        }
        for joint in state.joints.values_mut() {
            let is_jammed = joint
                .design
                .bodies()
                .iter()
                .any(|&body| self.flags[body as usize]);
            if joint.is_driven_exactly() && is_jammed {
                joint.stalled = Some(STALL * mass * lever(joint, &state.bodies));
            }
        }
        true
    }

    fn flag_bodies(
        &mut self,
        state: &State,
        workspace: &Workspace,
        prescribed: &Prescribed,
    ) -> bool {
        let (flags, problem, solver) = (&mut self.flags, &workspace.problem, &workspace.solver);
        flags.clear();
        flags.resize(state.bodies.len(), false);
        let joints = state.joints.values();
        let blocking = joints.filter_map(|joint| island_that_blocks(joint, state, workspace));
        let jammed = solver
            .islands()
            .filter(|island| island.outcome == Outcome::Jammed);
        for island in jammed.chain(blocking.map(|index| solver.island(index))) {
            island
                .bodies
                .iter()
                .for_each(|&body| flags[body as usize] = true);
        }
        if prescribed.joints.is_empty() {
            return flags.contains(&true);
        }

        // A prescribed body is in no island. It is jammed if it bears on a jammed one, or runs into another like itself.
        let is_immovable = |body: u32| !problem.bodies[body as usize].is_movable();
        let is_prescribed = |index: u32| {
            let body = &state.bodies[index as usize];
            is_immovable(index)
                && !body.is_fixed()
                && !body.sleep.is_asleep()
                && !workspace.paused.any_of(&[index])
        };
        // With no jam, only a contact that is in no island can make one.
        let in_islands: usize = solver.islands().map(|island| island.contacts.len()).sum();
        if in_islands == problem.contacts.len() && !flags.contains(&true) {
            return false;
        }
        for (contact, row) in state.collisions.contacts().iter().zip(&problem.contacts) {
            if workspace.paused.any_of(&contact.bodies) {
                continue;
            }
            let collides = || {
                let end = workspace.gap_at_end(contact, row);
                end < contact.gap && end < -SLOP * contact.size
            };
            let bears_on_jam = row
                .bodies
                .iter()
                .any(|&body| !is_immovable(body) && flags[body as usize]);
            if bears_on_jam || (row.bodies.into_iter().all(is_immovable) && collides()) {
                for body in row.bodies.into_iter().filter(|&body| is_prescribed(body)) {
                    flags[body as usize] = true;
                }
            }
        }
        let carriers = prescribed
            .joints
            .iter()
            .rev()
            .map(|&index| &state.joints[index]);
        for [base, body] in state
            .joints
            .values()
            .chain(carriers)
            .map(|joint| joint.design.bodies())
        {
            flags[base as usize] |= flags[body as usize] && is_prescribed(base);
        }
        flags.contains(&true)
    }
}

/// A quick look, which in most steps spares the search for jammed bodies.
fn may_be_jammed(state: &State, workspace: &Workspace, prescribed: &Prescribed) -> bool {
    let is_blocked = |joint: &Option<LiveJoint>| {
        let joint = joint.as_ref();
        joint.is_some_and(|joint| island_that_blocks(joint, state, workspace).is_some())
    };
    let mut islands = workspace.solver.islands();
    !prescribed.joints.is_empty()
        || islands.any(|island| island.outcome == Outcome::Jammed)
        || parallel::any(state.joints.places(), Grain::MEDIUM, is_blocked)
}

/// The island of an exact drive that delivered its motion only in part, and with an absurd force.
fn island_that_blocks(joint: &LiveJoint, state: &State, workspace: &Workspace) -> Option<usize> {
    let index = joint.drive_row.row.filter(|_| joint.is_driven_exactly())?;
    let island = workspace.island_of(&joint.design.bodies())?;
    let row = &workspace.problem.rows()[index as usize];
    let asked = joint.coordinate.as_ref()?.quantity.rate + row.bias;
    if (row.compliance * row.impulse).abs() <= 0.1 * asked.abs() + 1e-7 {
        return None;
    }
    let bodies = workspace.solver.island(island).bodies.iter();
    let mass: f64 = bodies.map(|&body| state.bodies[body as usize].mass).sum();
    let stall = STALL * mass * lever(joint, &state.bodies) * workspace.interval.length;
    (row.impulse.abs() > stall).then_some(island)
}

/// Reports how the selected islands were solved, and sorts their bodies into classes for the next interval.
pub(super) fn judge_islands(
    state: &State,
    workspace: &mut Workspace,
    selection: Selection,
    survey: &Survey,
    corrections: Option<&[ccp::Body]>,
    report: &mut StepReport,
) {
    let mut classes = std::mem::take(&mut workspace.classes);
    for (body, class) in (0..).zip(&mut classes) {
        if workspace.paused.selects(selection, &[body]) {
            *class = IslandClass::Small;
        }
    }
    for (_, island) in workspace.islands(selection) {
        let bodies = island.bodies.iter().copied().map(BodyId);
        report.residual = report.residual.max(island.solved.residual);
        report.iterations = report.iterations.max(island.solved.iterations);
        let is_loose = |body: &u32| state.linked.binary_search(body).is_err();
        let is_heap = island.is_heap
            || (workspace.interval.scheme == Scheme::Euler
                && island.bodies.len() >= MIN_HEAP
                && island.bodies.iter().all(is_loose));
        let is_near = island.solved.residual < MAX_RESIDUAL;
        match island.outcome {
            Outcome::Unconverged if !is_heap && !is_near => report.unconverged.extend(bodies),
            Outcome::Converged | Outcome::Unconverged => {}
            Outcome::Jammed => report.jammed.extend(bodies),
        }
        if !is_heap {
            continue;
        }
        for &body in island.bodies.iter().filter(|_| island.is_heap) {
            classes[body as usize] = IslandClass::Heap;
        }
        for &index in island
            .contacts
            .iter()
            .filter(|_| survey.deepest_share > MAX_OVERLAP)
        {
            let (contact, row) = (
                &state.collisions.contacts()[index as usize],
                &workspace.problem.contacts[index as usize],
            );
            // An overlap that is quickly being taken out, as after an impact, is no failure.
            let limit = MAX_OVERLAP * contact.size;
            let pushed =
                |all| row.relative_velocity(all).dot(&row.normal) * workspace.interval.length;
            let persists = || {
                let end = workspace.gap_at_end(contact, row) + corrections.map_or(0.0, pushed);
                end < -limit && end < contact.gap + limit
            };
            if contact.gap < -limit && row.compliance == 0.0 && persists() {
                let movable = row
                    .bodies
                    .into_iter()
                    .filter(|&body| workspace.solver.island_of(body).is_some());
                report.unconverged.extend(movable.map(BodyId));
            }
        }
    }
    for body in &report.jammed {
        classes[body.index()] = IslandClass::Jammed;
    }
    workspace.classes = classes;
}

/// What turns a force into the joint's effort.
fn lever(joint: &LiveJoint, bodies: &[RigidBody]) -> f64 {
    let reach = |side: usize| {
        let body = &bodies[joint.design.bodies()[side] as usize];
        if body.is_fixed() {
            0.0
        } else {
            body.reach + joint.linearization.arms[side].norm()
        }
    };
    if joint.design.kind.turns() {
        reach(0).max(reach(1))
    } else {
        1.0
    }
}
