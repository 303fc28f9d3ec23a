//! Impacts that rebound, and landings on a shaken body. Each is one event at its own instant, to
//! which a substep leads.
//!
//! The contacts that approach leave by Newton's law, in one solve with their friction. Solving again
//! on those that then approach passes a blow along a row (Smith, Kaufman, Vouga, Tamstorf and Grinspun).

use nalgebra::Vector3;
use trunnion_ccp::{self as ccp, Island, SolveError, Spatial, spatial};

use super::contact_forces::ContactForces;
use super::contact_history::relative_velocity;
use super::contacts::{across, min_impact_speed, surfaces};
use super::crowds::Crowds;
use super::gaps::{GapRule, SLOP};
use super::impulsive::{ImpulsiveProblem, Purpose};
use super::prescribed::Prescribed;
use super::wall_loads::WallLoads;
use super::workspace::Workspace;
use crate::collision::Contact;
use crate::ledger::Work;
use crate::material::Material;
use crate::state::State;

/// Impacts closer together than the step over this are simultaneous.
const RESOLUTION: f64 = 64.0;
/// The same while more than [`FEW_IMPACTS`] islands have one, as each costs all of them a substep.
const COARSE_RESOLUTION: f64 = 8.0;
const FEW_IMPACTS: usize = 4;
/// A substep ends this share short of an impact, so that an error in its time makes no overlap.
const SHORTFALL: f64 = 0.005;
/// The most solves in which one blow is passed on. What then still approaches does not rebound.
const MAX_ROUNDS: usize = 200;
/// An approach below this share of the blow that began it does not rebound.
const FAINT: f64 = 1e-4;

#[derive(Clone, Debug, Default)]
pub(super) struct Impacts {
    /// Each island with an impact within the interval, and the time until its first.
    pending: Vec<(usize, f64)>,
    /// Impacts within this time count as now.
    window: f64,
    /// The contacts that will rebound, but only after the interval.
    later: Vec<usize>,
    pub crowds: Crowds,
    pub problem: ImpulsiveProblem,
    candidates: Vec<Candidate>,
    /// The candidates in the present round.
    round: Vec<usize>,
    /// The rebounding solution of a round that gained energy: velocities, and impulses of contacts and rows.
    elastic: (Vec<Spatial>, Vec<Vector3<f64>>, Vec<f64>),
}

/// A rigid contact of an island with an impact.
#[derive(Clone, Copy, Debug)]
struct Candidate {
    /// The world's bodies.
    bodies: [u32; 2],
    /// On the problem's bodies. Its bias is the belt's, and its impulse the sum over the rounds.
    row: ccp::Contact,
    restitution: f64,
    is_event: bool,
    /// The gap beyond touching.
    gap: f64,
}

/// Whether the body's motion is prescribed, and changes. A part that lands on it takes on its
/// speed of that instant, so the instant matters even without a rebound.
fn is_shaken(body: u32, state: &State, workspace: &Workspace) -> bool {
    let solved = &workspace.problem.bodies[body as usize];
    let change = solved.velocity - state.bodies[body as usize].velocity;
    !solved.is_movable() && !workspace.paused.any_of(&[body]) && change.amax() > 1e-9
}

/// Whether no contact of an island bears load.
fn is_in_flight(island: &Island, state: &State) -> bool {
    let is_unloaded =
        |&place: &u32| state.collisions.contacts()[place as usize].cache.force == Vector3::zeros();
    island.contacts.iter().all(is_unloaded)
}

/// Whether an impact at this rigid contact is taken at its own instant.
fn is_event(
    contact: &Contact,
    law: &Material,
    in_flight: bool,
    state: &State,
    workspace: &Workspace,
) -> bool {
    let is_shaken = |&body: &u32| is_shaken(body, state, workspace);
    law.restitution > 0.0 || (in_flight && contact.bodies.iter().any(is_shaken))
}

impl Impacts {
    /// Finds the impacts of the interval. No substep can be shorter than `shortest`.
    pub fn find(&mut self, state: &State, workspace: &mut Workspace, shortest: f64) {
        self.crowds.find(state, workspace);
        let workspace = &*workspace;
        let interval = &workspace.interval;
        self.pending.clear();
        self.later.clear();
        let mut grounded = state
            .topology
            .grounded
            .iter()
            .map(|&joint| state.joints[joint].design.body);
        if !state.materials.any_restitution()
            && !grounded.any(|body| is_shaken(body.0, state, workspace))
        {
            return;
        }
        let min_speed = min_impact_speed(&state.gravity, interval.step);
        for (index, island) in workspace.solver.islands().enumerate() {
            let (mut first, in_flight) = (f64::INFINITY, is_in_flight(&island, state));
            if island.is_heap
                || self.crowds.contains(index)
                || !(in_flight || state.materials.any_restitution())
            {
                continue;
            }
            for &place in island.contacts {
                let contact = &state.collisions.contacts()[place as usize];
                let is_resting = workspace.contact_notes[place as usize].has_steady_load;
                if is_resting
                    || !GapRule::new(contact, &workspace.classes, interval).is_second_order
                {
                    continue;
                }
                let (frame, velocity) = workspace.contact_at_start(contact);
                let approach = -velocity.dot(&frame.normal);
                // The sooner of the times that the last and the free acceleration give.
                let bodies = contact.bodies.map(|body| body as usize);
                let last =
                    relative_velocity(&frame.arms, bodies.map(|body| &state.bodies[body].trend));
                let free = relative_velocity(&frame.arms, bodies.map(|body| &workspace.free[body]));
                let fall = -last
                    .dot(&frame.normal)
                    .min((free - velocity).dot(&frame.normal) / interval.length);
                let gap = contact.gap.max(0.0);
                let min_speed = min_speed.max(1e-9 * contact.size / interval.step);
                // A slow one may gather enough speed on its way.
                let speed_squared = approach.max(0.0).powi(2) + 2.0 * fall.max(0.0) * gap;
                if speed_squared <= min_speed * min_speed {
                    continue;
                }
                let law = state.law_of(contact);
                if law.stiffness.is_some() || !is_event(contact, &law, in_flight, state, workspace)
                {
                    continue;
                }
                self.later.push(place as usize);
                if approach <= min_speed {
                    continue;
                }
                let time = 2.0 * gap
                    / (approach + (approach * approach + 2.0 * fall * gap).max(0.0).sqrt());
                first = first.min(time);
            }
            if first < interval.length {
                self.pending.push((index, first));
            }
        }
        let resolution = if self.pending.len() > FEW_IMPACTS {
            COARSE_RESOLUTION
        } else {
            RESOLUTION
        };
        self.window = (interval.step / resolution).max(shortest);
        let latest = interval.step - interval.start - self.window;
        for (_, time) in &mut self.pending {
            *time = (*time * (1.0 - SHORTFALL)).min(latest);
        }
    }

    /// The time until the first impact, or infinity if the interval has none.
    pub fn first(&self) -> f64 {
        self.pending
            .iter()
            .map(|&(_, time)| time)
            .fold(f64::INFINITY, f64::min)
    }

    /// The islands that have an impact within the interval.
    pub fn islands(&self) -> impl Iterator<Item = usize> {
        self.pending.iter().map(|&(island, _)| island)
    }

    /// Whether an impact falls at the start of the interval.
    pub fn any_due(&self) -> bool {
        self.pending.iter().any(|&(_, time)| time <= self.window)
    }

    /// Gives up on the impacts that are still due, which the solve then takes as inelastic.
    pub fn abandon_due(&mut self, workspace: &Workspace) {
        let window = self.window;
        for (island, _) in self.pending.extract_if(.., |(_, time)| *time <= window) {
            let contacts = workspace.solver.island(island).contacts;
            self.later
                .retain(|&place| contacts.binary_search(&(place as u32)).is_err());
        }
    }

    /// Lets the contacts that will rebound later close at full speed. The solve would begin to slow them.
    pub fn let_approach(&self, state: &State, workspace: &mut Workspace) {
        for &place in &self.later {
            let (contact, row) = (
                &state.collisions.contacts()[place],
                &mut workspace.problem.contacts[place],
            );
            let drifted = row
                .bodies
                .map(|body| &workspace.drifts[body as usize].velocity);
            let room = (contact.gap + SLOP * contact.size) / workspace.interval.after();
            let opening = room + relative_velocity(&row.arms, drifted).dot(&row.normal);
            row.bias += row.normal * (opening - row.bias.dot(&row.normal)).max(0.0);
            workspace.contact_notes[place].will_rebound = true;
        }
    }

    /// Resolves the impacts that are due, which changes the bodies' velocities.
    pub fn resolve(
        &mut self,
        state: &mut State,
        workspace: &Workspace,
        contacts: &mut ContactForces,
        prescribed: &mut Prescribed,
    ) -> Result<(), SolveError> {
        let mut work = Work::default();
        for index in 0..self.pending.len() {
            let (island, time) = self.pending[index];
            if time > self.window {
                continue;
            }
            self.crowds.record(island, state, workspace);
            self.load(island, state, workspace);
            let window = self.window.min(workspace.interval.length) / (1.0 - SHORTFALL);
            self.pass_on(
                state,
                window.max(2.0 * time),
                workspace.interval.step,
                &mut work,
                &mut contacts.on_walls,
            )?;
            let mut on_immovable =
                |body: u32, impulse: Spatial| prescribed.impacts.push((body, impulse));
            self.problem.finish(state, &mut work, &mut on_immovable);
            for Candidate { bodies, row, .. } in &self.candidates {
                if row.impulse != Vector3::zeros() {
                    contacts.record_impact(*bodies, row.impulse, workspace.interval.step);
                    for (side, impulse) in [-row.impulse, row.impulse].into_iter().enumerate() {
                        if workspace.solver.island_of(bodies[side]).is_none() {
                            on_immovable(
                                bodies[side],
                                spatial(impulse, row.arms[side].cross(&impulse)),
                            );
                        }
                    }
                }
            }
        }
        state.ledger.record(&work);
        Ok(())
    }

    fn load(&mut self, index: usize, state: &State, workspace: &Workspace) {
        let (island, problem) = (workspace.solver.island(index), &mut self.problem);
        problem.clear(state.bodies.len());
        for &body in island.bodies {
            problem.add_body(body, state);
        }
        if !state.linked.is_empty() {
            problem.add_joints(state, Purpose::Impact, |body| {
                workspace.solver.island_of(body) == Some(index)
            });
        }
        self.candidates.clear();
        let in_flight = is_in_flight(&island, state);
        for contact in island
            .contacts
            .iter()
            .map(|&place| &state.collisions.contacts()[place as usize])
        {
            let law = state.law_of(contact);
            if law.stiffness.is_none() {
                let row = ccp::Contact {
                    bodies: contact.bodies.map(|body| problem.place(body, state)),
                    arms: workspace.contact_at_start(contact).0.arms,
                    normal: contact.normal,
                    bias: surfaces(contact, &contact.normal, &state.bodies, workspace, 0.0).1,
                    friction: law.friction,
                    ..Default::default()
                };
                self.candidates.push(Candidate {
                    bodies: contact.bodies,
                    row,
                    restitution: law.restitution,
                    is_event: is_event(contact, &law, in_flight, state, workspace),
                    gap: contact.gap - 0.1 * SLOP * contact.size,
                });
            }
        }
    }

    /// Solves round after round, until no contact that closes within `window` would rebound.
    fn pass_on(
        &mut self,
        state: &State,
        window: f64,
        step: f64,
        work: &mut Work,
        on_walls: &mut WallLoads,
    ) -> Result<(), SolveError> {
        let mut min_speed = min_impact_speed(&state.gravity, step);
        for _ in 0..MAX_ROUNDS {
            let (problem, mut fastest) = (&mut self.problem.problem, 0.0_f64);
            problem.contacts.clear();
            self.round.clear();
            for (index, candidate) in self.candidates.iter().enumerate() {
                let mut row = candidate.row;
                let approach = -row.relative_velocity(&problem.bodies).dot(&row.normal);
                let strikes = candidate.is_event
                    && approach > min_speed
                    && candidate.gap <= approach * window;
                // A closed contact without restitution passes no wave on, and so holds in every round.
                if strikes || (candidate.restitution == 0.0 && candidate.gap <= 0.0) {
                    fastest = fastest.max(if strikes { approach } else { 0.0 });
                    row.bias -= row.normal * (candidate.restitution * approach);
                    problem.contacts.push(row);
                    self.round.push(index);
                }
            }
            if fastest == 0.0 || !self.solve_round(&state.settings.solver)? {
                break;
            }
            min_speed = min_speed.max(FAINT * fastest);
            self.problem.keep();
            *work += self.work_of_round();
            for (&index, row) in self.round.iter().zip(&self.problem.problem.contacts) {
                let candidate = &mut self.candidates[index];
                candidate.row.impulse += row.impulse;
                let means = row.bodies.map(|body| self.problem.mean_velocity(body));
                let solved = &self.problem.problem.bodies;
                on_walls.add_impact(state, candidate.bodies, row, means, solved);
            }
        }
        Ok(())
    }

    /// With friction or unlike restitutions, Newton's law can gain energy. The solution is then
    /// blended with the inelastic one, by as much as leaves no gain. Returns whether there is one.
    fn solve_round(&mut self, settings: &ccp::Settings) -> Result<bool, SolveError> {
        if !self.problem.solve(settings)? {
            return Ok(false);
        }
        let loss = |work: Work| work.friction + work.impacts;
        let gain = -loss(self.work_of_round());
        let problem = &self.problem.problem;
        let size = problem
            .contacts
            .iter()
            .map(|row| -row.impulse.dot(&row.normal) * row.bias.dot(&row.normal));
        if gain <= 1e-6 * size.sum::<f64>() {
            return Ok(true);
        }
        let (velocities, contacts, rows) = &mut self.elastic;
        velocities.clear();
        velocities.extend(problem.bodies.iter().map(|body| body.velocity));
        contacts.clear();
        contacts.extend(problem.contacts.iter().map(|row| row.impulse));
        rows.clear();
        rows.extend(problem.rows().iter().map(|row| row.impulse));

        self.problem.undo();
        for row in &mut self.problem.problem.contacts {
            row.bias = across(row.bias, &row.normal);
        }
        if !self.problem.solve(settings)? {
            return Ok(false);
        }
        // The gain of a blend is a parabola in its share s: s gain − (1 − s) loss − s (1 − s) bend.
        let inelastic_loss = loss(self.work_of_round()).max(0.0);
        let (problem, (velocities, contacts, rows)) = (&mut self.problem.problem, &self.elastic);
        let bends = problem.contacts.iter().zip(contacts).map(|(row, impulse)| {
            let elastic =
                relative_velocity(&row.arms, row.bodies.map(|body| &velocities[body as usize]));
            (impulse - row.impulse).dot(&(elastic - row.relative_velocity(&problem.bodies))) / 2.0
        });
        let bend = bends.sum::<f64>().max(0.0);
        let slope = gain + inelastic_loss - bend;
        let share =
            2.0 * inelastic_loss / (slope + (slope * slope + 4.0 * bend * inelastic_loss).sqrt());
        let share = if share.is_finite() {
            share.clamp(0.0, 1.0)
        } else {
            0.0
        };
        for (body, elastic) in problem.bodies.iter_mut().zip(velocities) {
            body.velocity += (elastic - body.velocity) * share;
        }
        for (row, elastic) in problem.contacts.iter_mut().zip(contacts) {
            row.impulse += (elastic - row.impulse) * share;
        }
        for (row, elastic) in problem.rows_mut().iter_mut().zip(rows) {
            row.impulse += (elastic - row.impulse) * share;
        }
        Ok(true)
    }

    /// The work of the contacts in the last solve.
    fn work_of_round(&self) -> Work {
        let mut work = Work::default();
        for row in &self.problem.problem.contacts {
            let means = row.bodies.map(|body| self.problem.mean_velocity(body));
            let mean = relative_velocity(&row.arms, means.each_ref());
            let (friction, belt) = (
                across(row.impulse, &row.normal),
                across(row.bias, &row.normal),
            );
            work.belts -= friction.dot(&belt);
            work.friction -= friction.dot(&(mean + belt));
            work.impacts -= (row.impulse - friction).dot(&mean);
        }
        work
    }
}
