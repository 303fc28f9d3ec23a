//! The tyres' part in an interval.

use trunnion_ccp::Problem;

use super::patches::{Footprint, Patch, push_patches};
use super::points::{Point, find_points, radial_energy, report_ring, sign_of, soften_ring};
use crate::collision::Contact;
use crate::ledger::Work;
use crate::modes::Laws;
use crate::state::State;
use crate::step::contact_forces::ContactForces;
use crate::step::contact_history::{ContactHistory, history_mut};
use crate::step::workspace::{Selection, Workspace};
use crate::tyre::TyreState;

#[derive(Clone, Debug, Default)]
pub(crate) struct Tyres {
    points: Vec<Point>,
    patches: Vec<Patch>,
    /// What the last solves left of each patch.
    footprints: Vec<Footprint>,
    /// The energy in the radial springs of paused bodies, and in those of the others.
    radial_energies: [f64; 2],
}

impl Tyres {
    /// Rewrites the rows of the tyres' contacts, and adds those of their grip.
    pub(in crate::step) fn build(
        &mut self,
        state: &State,
        workspace: &mut Workspace,
        histories: &[ContactHistory],
    ) {
        self.points.clear();
        self.patches.clear();
        if state.tyres.values().next().is_none() {
            return;
        }
        let is_active = |contact: &Contact| !workspace.paused.any_of(&contact.bodies);
        find_points(
            &mut self.points,
            state.collisions.contacts(),
            state,
            is_active,
        );
        for ring in self.points.chunk_by_mut(|a, b| a.tyre == b.tyre) {
            soften_ring(ring, state, workspace, histories);
            push_patches(ring, &mut self.patches, &self.footprints, state, workspace);
        }
    }

    /// Adds to what the contacts have kept of the solution, and returns the further work.
    pub(in crate::step) fn commit(
        &mut self,
        state: &mut State,
        workspace: &Workspace,
        selection: Selection,
        forces: &mut ContactForces,
    ) -> Work {
        let contacts = state.collisions.contacts_mut();
        for point in self.points.iter().filter(|point| point.is_hidden) {
            // When it comes to bear, how it moved while hidden says nothing.
            contacts[point.index].cache.history = 0;
        }
        let mut work = self.commit_radial(state, workspace, selection, &mut forces.histories);
        let is_selected = |bodies: &[u32; 2]| workspace.paused.selects(selection, bodies);
        let (solution, before) = (workspace.solution(), self.tread_energy());
        self.footprints.retain(|it| !is_selected(&it.bodies));
        let patches = self.patches.iter().enumerate();
        for (number, patch) in patches.filter(|(_, patch)| is_selected(&patch.bodies)) {
            let (footprint, grip) = patch.commit(&solution, &mut work);
            for point in self.points.iter().filter(|it| it.patch == Some(number)) {
                let contact = &mut state.collisions.contacts_mut()[point.index];
                let share = point.expected_load / patch.expected_load;
                forces.add_to_contact(
                    contact,
                    grip * (share * sign_of(point.side)),
                    &solution.interval,
                );
                contact.cache.slipping = footprint.is_sliding;
            }
            self.footprints.push(footprint);
        }
        work.friction -= self.tread_energy() - before;
        work
    }

    /// The contacts have booked all their normal work as lost in impacts. Takes out of that what
    /// the springs store and the dampers take.
    fn commit_radial(
        &mut self,
        state: &State,
        workspace: &Workspace,
        selection: Selection,
        histories: &mut [ContactHistory],
    ) -> Work {
        let (solution, mut work) = (workspace.solution(), Work::default());
        let (problem, interval) = (solution.problem, &solution.interval);
        let row = |point: &Point| &problem.contacts[point.index];
        let is_selected = |point: &Point| {
            !point.is_hidden && workspace.paused.selects(selection, &row(point).bodies)
        };
        let solved_rate = |point: &Point| {
            row(point)
                .relative_velocity(&problem.bodies)
                .dot(&row(point).normal)
        };
        for point in self.points.iter().filter(|point| is_selected(point)) {
            let (row, rate) = (row(point), solved_rate(point));
            if let Some(history) = history_mut(&state.collisions.contacts()[point.index], histories)
            {
                let gain = rate + point.gap.drift - point.gap.rate;
                history.acceleration = (gain / interval.length) as f32;
            }
            // The damper is part of a force that only pushes.
            let impulse =
                (-point.damper.at(rate) * interval.length).min(row.impulse.dot(&row.normal));
            if row.impulse.dot(&row.normal) > 0.0 {
                work.dampers -= impulse * solution.mean_rate(&row.terms(&row.normal));
            }
        }
        let at_end = |point: &Point| point.gap.at_end(solved_rate(point), interval);
        let before = radial_energy(&mut self.points, state, |it| it.gap.value, is_selected);
        let after = radial_energy(&mut self.points, state, at_end, is_selected);
        work.impacts -= after - before + work.dampers;
        match selection {
            Selection::Paused => self.radial_energies[0] = after,
            Selection::Active if workspace.paused.flags.is_empty() => {
                self.radial_energies = [0.0, after]
            }
            Selection::Active => self.radial_energies[1] = after,
        }
        work
    }

    /// Says what the rows that it last built do in a small motion.
    pub fn report_laws(&self, state: &State, problem: &Problem, laws: &mut Laws) {
        for ring in self.points.chunk_by(|a, b| a.tyre == b.tyre) {
            report_ring(ring, &state.tyres[ring[0].tyre], problem, laws);
        }
        self.patches
            .iter()
            .for_each(|patch| patch.report_laws(laws));
    }

    fn tread_energy(&self) -> f64 {
        self.footprints.iter().map(|it| it.energy).sum()
    }

    /// All that the tyres held after the last step.
    pub fn energy(&self) -> f64 {
        self.radial_energies[0] + self.radial_energies[1] + self.tread_energy()
    }

    /// What their radial springs hold at these contacts, less what they held after the last step.
    pub fn unseen_energy(&self, contacts: &[Contact], state: &State) -> f64 {
        let mut points = Vec::new();
        find_points(&mut points, contacts, state, |_| true);
        let now = radial_energy(&mut points, state, |point| point.gap.value, |_| true);
        now - self.radial_energies[0] - self.radial_energies[1]
    }

    /// All the patches of a wheel together.
    pub fn state(&self, wheel: u32) -> TyreState {
        let own = self.footprints.iter().filter(|it| it.bodies[1] == wheel);
        own.map(|it| it.reading)
            .fold(TyreState::default(), TyreState::with)
    }
}
