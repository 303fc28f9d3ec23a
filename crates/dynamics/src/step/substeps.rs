//! Which islands must split the step, and how finely. This goes by their state, and never by the clock.

use nalgebra::Vector3;
use trunnion_ccp::{Island, parts};

use super::cohesion::Bonds;
use super::crowds::Crowds;
use super::gaps::ContactKind;
use super::iterate::{Iteration, SERIOUS_ERROR};
use super::jam::MAX_RESIDUAL;
use super::workspace::{Paused, Workspace};
use crate::settings::{Interval, Scheme};
use crate::state::State;

/// The most that a joint's arms and axis may turn in an interval, in radians. A period is then
/// right to `θ²/12`, or 0.02 %.
const MAX_LINK_TURN: f64 = 0.05;
/// The same in an island without contacts. Its solves are cheap, and its motion is smooth enough to
/// gain from them: Andrews' squeezer then ends within 0.1 %.
const MAX_SMOOTH_LINK_TURN: f64 = 0.02;
/// The same for any spin of a body with joints or contacts, and for a contact's normal.
const MAX_SPIN: f64 = 0.25;
/// The same for a jointed body with a loaded contact that is new, and so is taken as straight, as when
/// a gear's next tooth engages.
const MAX_UNFOLLOWED_TURN: f64 = 0.025;
/// The same for a body that tumbles by itself.
const MAX_FREE_SPIN: f64 = 1.0;
/// The most that a blow may move a body off its foreseen way, as a share of its thinnest feature.
/// Contacts are found along that way, so the body could pass through a wall beside it.
const MAX_DEFLECTION: f64 = 0.25;
/// The most that a vibration on springs may advance, in radians. Its frequency is then right to 0.13 %.
const MAX_PHASE: f64 = 0.1;
/// The same for a body's rocking on its contacts, which would grow beyond about one radian.
const MAX_ROCKING_PHASE: f64 = 0.5;
/// A vibration that advances by more in a whole step cannot be seen in the results, and is damped instead.
const MAX_VISIBLE_PHASE: f64 = 2.0;
/// A vibration with less than this share of its springs' energy is not followed.
const FAINT_VIBRATION: f64 = 1e-4;
/// The most work that joints may do in an interval, as a share of the island's kinetic energy.
const MAX_JOINT_WORK: f64 = 3e-3;
/// The same as a share of `Σ k Ψ²`, for a taut beam without weight that has all but stopped.
const MAX_JOINT_WORK_OF_STRAIN: f64 = 1e-5;
/// A solve that fails, or meets an impact that was not foreseen, is tried again in halves down to
/// this share of the step.
const MIN_RETRY: f64 = 1.0 / 16.0;
/// An interval grows by at most three times, so a demand below this changes nothing.
const NEGLIGIBLE_DEMAND: f64 = 0.25;
/// An island is under-resolved if it needs this many times the substeps that it may take.
pub(super) const UNDER_RESOLVED: f64 = 4.0;

/// The sums over an island's joints and springs.
#[derive(Clone, Copy, Debug, Default)]
struct Links {
    turn: f64,
    work: f64,
    strain: [f64; 2],
    /// The interval over the longest that the spin of their bodies allows.
    demand: f64,
    /// The same for their bonds of cohesion.
    bonds: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Limits {
    /// By body: the longest interval that its motion allows.
    pub by_body: Vec<f64>,
    /// The least of those.
    pub least: f64,
    /// Whether any island split the last step.
    pub was_split: bool,
    /// By island: whether it is known beforehand to need a shorter interval, and so is not solved.
    pub deferred: Vec<bool>,
    islands: Vec<Links>,
    /// By body: whether it takes substeps for its own sake, and whether at all.
    splits: Vec<[bool; 2]>,
}

impl Limits {
    pub fn reset(&mut self, bodies: usize) {
        self.by_body.clear();
        self.by_body.resize(bodies, f64::INFINITY);
        self.least = f64::INFINITY;
    }

    fn restrict(&mut self, bodies: &[u32], limit: f64) {
        for &body in bodies {
            self.by_body[body as usize] = self.by_body[body as usize].min(limit);
        }
        self.least = self.least.min(limit);
    }

    /// Takes the limits that the islands had in the last step, which spares a solve that would be in vain.
    pub fn recall(&mut self, state: &State, workspace: &Workspace) {
        if !self.was_split {
            return;
        }
        for island in workspace.solver.islands() {
            let limits = island
                .bodies
                .iter()
                .map(|&body| state.bodies[body as usize].max_step);
            let limit = limits.fold(f64::INFINITY, f64::min);
            if limit < workspace.interval.length {
                self.restrict(island.bodies, limit);
            }
        }
    }

    /// Leaves unsolved the islands whose limit is known to be too short, and those with an impact.
    pub fn defer(&mut self, workspace: &Workspace, with_impact: impl Iterator<Item = usize>) {
        let limits = workspace
            .solver
            .islands()
            .map(|island| self.by_body[island.bodies[0] as usize]);
        self.deferred.clear();
        self.deferred
            .extend(limits.map(|limit| limit < workspace.interval.length));
        with_impact.for_each(|island| self.deferred[island] = true);
    }

    /// Judges the solution of the islands that were solved, and of the bodies outside any.
    pub fn measure(
        &mut self,
        state: &State,
        workspace: &Workspace,
        iteration: &Iteration,
        bonds: &Bonds,
    ) {
        let (h, solver) = (workspace.interval.length, &workspace.solver);
        let is_midpoint = workspace.interval.scheme == Scheme::Midpoint;
        self.islands.clear();
        self.islands
            .resize(solver.islands().len(), Links::default());
        for link in iteration.assessments.iter().filter(|_| is_midpoint) {
            if let Some(island) = workspace.island_of(&link.bodies) {
                let sums = &mut self.islands[island];
                sums.turn = sums.turn.max(link.turn);
                sums.work += link.work;
                sums.strain = [
                    sums.strain[0] + link.strain[0],
                    sums.strain[1] + link.strain[1],
                ];
            } else if link.turn > 0.0 {
                self.restrict(&link.bodies[1..], h * MAX_LINK_TURN / link.turn);
            }
        }
        for &index in &state.linked {
            let demand = linked_demand(index as usize, state, workspace, iteration);
            match solver.island_of(index) {
                Some(island) => {
                    self.islands[island].demand = self.islands[island].demand.max(demand)
                }
                None if demand > 0.0 && is_midpoint => self.restrict(&[index], h / demand),
                None => {}
            }
        }
        for (bodies, demand) in bonds.demands(state, workspace) {
            if let Some(island) = workspace.island_of(&bodies) {
                self.islands[island].bonds = self.islands[island].bonds.max(demand);
            }
        }
        for (index, island) in solver.islands().enumerate() {
            if self.deferred[index] {
                continue;
            }
            let (links, mut demand) = (self.islands[index], self.islands[index].demand);
            if is_midpoint {
                let max_turn = if island.contacts.is_empty() {
                    MAX_SMOOTH_LINK_TURN
                } else {
                    MAX_LINK_TURN
                };
                let may_retry = h > 1.01 * MIN_RETRY * workspace.interval.step;
                let has_failed = iteration.errors[index][0] > SERIOUS_ERROR
                    || !keeps_energy(&island, &links, state, workspace)
                    || (may_retry && !island.is_heap && island.solved.residual > MAX_RESIDUAL)
                    || (may_retry && is_struck_unforeseen(&island, workspace));
                demand = demand
                    .max(if has_failed { 2.0 } else { 0.0 })
                    .max(links.turn / max_turn)
                    .max(if island.is_heap { 0.0 } else { links.bonds })
                    .max(vibration_demand(&island, links.strain, state, workspace))
                    .max(contact_demand(&island, state, workspace));
            } else if island.solved.residual > MAX_RESIDUAL {
                // The forces of a few sweeps lag, and more intervals would only swing them up faster.
                continue;
            }
            if demand > 0.0 {
                self.restrict(island.bodies, h / demand);
            }
        }
        for (index, solved) in (0..).zip(&workspace.problem.bodies).filter(|_| is_midpoint) {
            let spin = parts(&solved.velocity).1.norm_squared();
            if spin * h * h > MAX_FREE_SPIN.powi(2)
                && solver.island_of(index).is_none()
                && !state.bodies[index as usize].inertia.is_isotropic()
            {
                self.restrict(&[index], MAX_FREE_SPIN / spin.sqrt());
            }
        }
    }

    /// Pauses the movable bodies that can take the whole step, unless one that cannot is near them.
    /// A heap or a crowd does not split for the sake of another.
    pub fn pause_the_rest(&mut self, state: &State, workspace: &mut Workspace, crowds: &Crowds) {
        let (step, solver) = (workspace.interval.length, &workspace.solver);
        self.splits.clear();
        self.splits
            .extend(self.by_body.iter().map(|&limit| [limit < step; 2]));
        for (island, _) in solver
            .islands()
            .zip(&self.deferred)
            .filter(|(_, deferred)| **deferred)
        {
            island
                .bodies
                .iter()
                .for_each(|&body| self.splits[body as usize] = [true; 2]);
        }
        let joints = state.joints.values().map(|joint| joint.design.bodies());
        let springs = state
            .elements
            .values()
            .flat_map(|element| element.bodies().windows(2));
        let pairs = state
            .collisions
            .near_bodies()
            .chain(joints)
            .chain(springs.map(|pair| [pair[0], pair[1]]));
        for [a, b] in pairs.map(|pair| pair.map(|body| body as usize)) {
            self.splits[a][1] |= self.splits[b][0];
            self.splits[b][1] |= self.splits[a][0];
        }
        for (index, island) in solver.islands().enumerate() {
            let reason = usize::from(!island.is_heap && !crowds.contains(index));
            let splits = island
                .bodies
                .iter()
                .any(|&body| self.splits[body as usize][reason]);
            for &body in island.bodies {
                self.splits[body as usize][1] = splits;
            }
        }
        let bodies = workspace.problem.bodies.iter().zip(&self.splits);
        let Paused { flags } = &mut workspace.paused;
        flags.clear();
        flags.extend(bodies.map(|(body, splits)| body.is_movable() && !splits[1]));
    }
}

/// Of a body with joints or springs. Under Euler's scheme, a taut link must not flip within the interval.
fn linked_demand(index: usize, state: &State, workspace: &Workspace, iteration: &Iteration) -> f64 {
    let (solved, h) = (&workspace.problem.bodies[index], workspace.interval.length);
    let spin = h * parts(&solved.velocity).1.norm() / MAX_SPIN;
    if workspace.interval.scheme == Scheme::Midpoint || !solved.is_movable() {
        return spin;
    }
    let body = &state.bodies[index];
    let stiffness = &iteration.stiffness[index];
    let moments = body.inertia.moments;
    let frequency = stiffness
        .angular
        .component_div(&moments)
        .max()
        .max(stiffness.linear / body.mass)
        .sqrt();
    spin.max(h * frequency)
}

/// Whether the work of an island's joints is small beside its motion, a step's fall, or the energy in its beams.
fn keeps_energy(island: &Island, links: &Links, state: &State, workspace: &Workspace) -> bool {
    let fall = state.gravity.norm_squared() * workspace.interval.step.powi(2);
    let energy = |&index: &u32| {
        let (body, drift) = (
            &state.bodies[index as usize],
            &workspace.drifts[index as usize],
        );
        let solved = &workspace.problem.bodies[index as usize].velocity;
        let kinetic = body
            .kinetic_energy()
            .max(body.momentum(&drift.pose, solved).dot(solved) / 2.0);
        MAX_JOINT_WORK * kinetic + body.mass * fall
    };
    let work = links.work.abs();
    let mut nodes = state.beams.values().flat_map(|beam| beam.chain.nodes());
    work == 0.0
        || work <= island.bodies.iter().map(energy).sum()
        || (work <= MAX_JOINT_WORK_OF_STRAIN * links.strain[1]
            && nodes.any(|node| island.bodies.contains(&node)))
}

/// Whether a contact that is to rebound took an impulse in the solve.
fn is_struck_unforeseen(island: &Island, workspace: &Workspace) -> bool {
    let is_struck = |&index: &u32| {
        workspace.contact_notes[index as usize].will_rebound
            && workspace.problem.contacts[index as usize].impulse != Vector3::zeros()
    };
    !island.is_heap && island.contacts.iter().any(is_struck)
}

/// From Rayleigh's quotient of the island's motion: `(ω h)² = Σ k ΔΨ² / Σ m v̄²`.
fn vibration_demand(
    island: &Island,
    [change, energy]: [f64; 2],
    state: &State,
    workspace: &Workspace,
) -> f64 {
    if change == 0.0 {
        return 0.0;
    }
    let motions = island.bodies.iter().map(|&index| {
        let (drift, solved) = (
            &workspace.drifts[index as usize],
            &workspace.problem.bodies[index as usize],
        );
        let mean = (drift.velocity + solved.velocity) / 2.0;
        state.bodies[index as usize]
            .momentum(&drift.pose, &mean)
            .dot(&mean)
    });
    let (motion, interval) = (motions.sum::<f64>(), &workspace.interval);
    let in_step = |phase: f64| phase * interval.step / interval.length;
    if in_step((change / motion).sqrt()) > MAX_VISIBLE_PHASE {
        return 0.0;
    }
    (change / (motion + FAINT_VIBRATION * energy)).sqrt() / MAX_PHASE
}

/// Of the bodies and contacts of an island. A heap is judged by its overlaps instead.
fn contact_demand(island: &Island, state: &State, workspace: &Workspace) -> f64 {
    if island.is_heap || island.contacts.is_empty() {
        return 0.0;
    }
    let (h, mut demand) = (workspace.interval.length, 0.0_f64);
    for index in island.bodies.iter().map(|&body| body as usize) {
        let (body, solved) = (
            &state.bodies[index],
            &workspace.problem.bodies[index].velocity,
        );
        let before = &workspace.drifts[index].velocity;
        let deflection = |from| match body.is_ball {
            true => parts(&(solved - from)).0.norm(),
            false => body.surface_speed(&(solved - from)),
        };
        let unit = MAX_DEFLECTION * body.thickness / h;
        let change = deflection(before) / unit;
        if change > NEGLIGIBLE_DEMAND {
            demand = demand.max(change.min(deflection(&workspace.free[index]) / unit));
        }
        if !body.is_ball {
            let spin = parts(solved)
                .1
                .norm_squared()
                .max(parts(before).1.norm_squared());
            demand = demand.max(h * spin.sqrt() / MAX_SPIN);
        }
    }
    let of_contact = |&index: &u32| demand_of_contact(index as usize, state, workspace);
    island
        .contacts
        .iter()
        .map(of_contact)
        .fold(demand, f64::max)
}

fn demand_of_contact(index: usize, state: &State, workspace: &Workspace) -> f64 {
    let (row, note) = (
        &workspace.problem.contacts[index],
        &workspace.contact_notes[index],
    );
    let (h, mut demand) = (workspace.interval.length, f64::from(note.turn) / MAX_SPIN);
    let is_foreseen = note.kind != ContactKind::Jumped && !note.is_erratic;
    if (is_foreseen && demand < NEGLIGIBLE_DEMAND) || row.impulse == Vector3::zeros() {
        return 0.0;
    } else if is_foreseen {
        return demand;
    }
    for (&index, arm) in row.bodies.iter().zip(&row.arms) {
        let (body, solved) = (
            &state.bodies[index as usize],
            &workspace.problem.bodies[index as usize],
        );
        if state.linked.binary_search(&index).is_ok() {
            demand = demand.max(h * parts(&solved.velocity).1.norm() / MAX_UNFOLLOWED_TURN);
        } else if note.is_erratic && solved.is_movable() && !body.is_ball {
            // A light part under a heavy load rocks on its contacts at about `ω² = N r / I`.
            let phase = (h * row.impulse.norm() * arm.norm() / body.inertia.moments.max()).sqrt();
            demand = demand.max(phase / MAX_ROCKING_PHASE);
        }
    }
    demand
}

/// Chooses the intervals of a step that is split.
pub(super) struct Schedule {
    pub interval: Interval,
    pub taken: u32,
    /// Whether a longer interval has been tried from the same start.
    pub is_retry: bool,
    max_substeps: u32,
    /// The length of the interval, if no impact had cut it short.
    uncut: f64,
}

impl Schedule {
    pub fn new(interval: Interval, max_substeps: u32) -> Self {
        Self {
            interval,
            taken: 0,
            is_retry: false,
            uncut: interval.length,
            max_substeps: max_substeps.max(1),
        }
    }

    fn remaining(&self) -> f64 {
        self.interval.step - self.interval.start
    }

    /// The shortest interval with which the step can still be finished.
    pub fn shortest(&self) -> f64 {
        self.remaining() / f64::from(self.max_substeps - self.taken)
    }

    /// Whether the present interval can be made shorter by enough to matter.
    pub fn can_shorten(&self) -> bool {
        self.shortest() < 0.99 * self.interval.length
    }

    /// Starts the present interval again, within `limit`, and ending no later than the next `impact`.
    pub fn retry(&mut self, limit: f64, impact: f64) {
        // A limit that comes from a blow says nothing of when that falls, so it is closed in on.
        let wanted = (0.9 * limit).max(self.interval.length / 4.0);
        self.is_retry = true;
        self.choose(wanted.min(self.uncut), impact);
    }

    /// Goes on to the next interval, within `limit`.
    pub fn advance(&mut self, limit: f64) {
        self.interval.start += self.interval.length;
        (self.taken, self.is_retry) = (self.taken + 1, false);
        self.choose((0.9 * limit).min(3.0 * self.uncut), f64::INFINITY);
    }

    fn choose(&mut self, wanted: f64, impact: f64) {
        let pieces = (self.remaining() / wanted).ceil().max(1.0);
        self.uncut = self.remaining() / pieces;
        self.interval.length = self.uncut.min(impact).max(self.shortest());
    }
}
