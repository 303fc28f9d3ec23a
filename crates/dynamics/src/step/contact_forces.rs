//! What is kept of the contacts' impulses: their forces, their work and their histories.

use std::ops::Range;

use nalgebra::Vector3;
use trunnion_ccp::growth;
use trunnion_ccp::parallel::{self, Grain};

use super::contact_history::{ContactHistory, history_of, relative_velocity};
use super::contacts::{Survey, min_impact_speed, surfaces};
use super::gaps::{ContactKind, GapRule};
use super::manifolds::is_slipping;
use super::wall_loads::WallLoads;
use super::workspace::{Selection, Workspace};
use crate::body::RigidBody;
use crate::collision::Contact;
use crate::ledger::Work;
use crate::material::Materials;
use crate::settings::Interval;
use crate::state::State;

#[derive(Clone, Debug, Default)]
pub(super) struct ContactForces {
    /// Of second-order contacts, at the places that their caches name.
    pub histories: Vec<ContactHistory>,
    /// The list to write next.
    spare: Vec<ContactHistory>,
    /// By body: the mean contact force on it in the step.
    pub by_body: Vec<Vector3<f64>>,
    /// The impulses of this step that the caches no longer hold: those of impacts and earlier substeps.
    earlier_impulses: Vec<([u32; 2], Vector3<f64>)>,
    pub on_walls: WallLoads,
}

impl ContactForces {
    pub fn begin_step(&mut self, bodies: usize) {
        self.by_body.clear();
        self.by_body.resize(bodies, Vector3::zeros());
        self.earlier_impulses.clear();
        self.on_walls.0.clear();
    }

    /// Books an impulse on the second body, and its opposite on the first, that no cache will hold.
    pub fn record_impact(&mut self, bodies: [u32; 2], impulse: Vector3<f64>, step: f64) {
        add_force(&mut self.by_body, bodies, impulse / step);
        self.earlier_impulses.push((bodies, impulse));
    }

    /// Books a force on a contact's second body that other rows exerted through an interval.
    pub fn add_to_contact(
        &mut self,
        contact: &mut Contact,
        force: Vector3<f64>,
        interval: &Interval,
    ) {
        contact.cache.force += force;
        let impulse = force * interval.length;
        add_force(&mut self.by_body, contact.bodies, impulse / interval.step);
        if !interval.is_last() {
            self.earlier_impulses.push((contact.bodies, impulse));
        }
    }

    /// Keeps the solved forces of the selected contacts, and returns their work.
    pub fn commit(
        &mut self,
        state: &mut State,
        workspace: &Workspace,
        selection: Selection,
        survey: &Survey,
    ) -> Work {
        let (interval, rows) = (workspace.interval, &workspace.problem.contacts[..]);
        let is_selected = |bodies: &[u32; 2]| workspace.paused.selects(selection, bodies);
        let keeper = Keeper {
            workspace,
            bodies: &state.bodies,
            materials: &state.materials,
            min_impact_speed: match state.materials.any_restitution() {
                true => min_impact_speed(&state.gravity, interval.step),
                false => f64::INFINITY,
            },
        };
        let commit_run = |(indices, contacts): (Range<usize>, &mut [Contact])| {
            let mut work = Work::default();
            for (index, contact) in indices.zip(contacts) {
                if is_selected(&contact.bodies) {
                    keeper.keep(index, contact, &mut work);
                }
            }
            work
        };
        let items = (0..rows.len(), state.collisions.contacts_mut());
        let commit_all = || parallel::fold(items, Grain::MEDIUM, commit_run, |a, b| a + b);
        let sum_forces = || {
            let (per_step, is_last) = (1.0 / interval.step, interval.is_last());
            for row in rows.iter().filter(|row| is_selected(&row.bodies)) {
                add_force(&mut self.by_body, row.bodies, row.impulse * per_step);
                if !is_last && row.impulse != Vector3::zeros() {
                    self.earlier_impulses.push((row.bodies, row.impulse));
                }
            }
        };
        let work = parallel::both(rows.len() > Grain::LIGHT.0, commit_all, sum_forces).0;
        if survey.any_second_order || !self.histories.is_empty() {
            self.keep_histories(state.collisions.contacts_mut(), workspace, selection);
        }
        work
    }

    /// Lists the histories anew. A contact has one while it is of second order, and near.
    fn keep_histories(
        &mut self,
        contacts: &mut [Contact],
        workspace: &Workspace,
        selection: Selection,
    ) {
        let (interval, notes) = (&workspace.interval, &workspace.contact_notes);
        self.spare.clear();
        for (contact, note) in contacts.iter_mut().zip(notes) {
            let earlier = history_of(contact, &self.histories);
            if !workspace.paused.selects(selection, &contact.bodies) {
                let Some(earlier) = earlier else { continue };
                growth::push(&mut self.spare, *earlier);
            } else if GapRule::new(contact, &workspace.classes, interval).is_second_order
                && (!note.is_far || contact.cache.force != Vector3::zeros())
            {
                let frame = workspace.contact_at_start(contact).0;
                let load = contact.cache.force.dot(&contact.normal);
                let history = ContactHistory::new(earlier, &frame, load, interval.length);
                growth::push(&mut self.spare, history);
            } else {
                contact.cache.history = 0;
                continue;
            }
            contact.cache.history = self.spare.len() as u32;
        }
        std::mem::swap(&mut self.histories, &mut self.spare);
    }

    /// The mean force in the last step of the contacts of `first` on `second`.
    pub fn between(
        &self,
        state: &State,
        workspace: &Workspace,
        [first, second]: [u32; 2],
    ) -> Vector3<f64> {
        let (interval, flags) = (&workspace.interval, &workspace.paused.flags);
        let was_paused = [first, second]
            .iter()
            .any(|&body| flags.get(body as usize) == Some(&true));
        let last = if was_paused {
            interval.step
        } else {
            interval.length
        };
        let contacts = state.collisions.contacts().iter();
        let impulses = contacts.map(|contact| (contact.bodies, contact.cache.force * last));
        let mut sum = Vector3::zeros();
        for (bodies, impulse) in impulses.chain(self.earlier_impulses.iter().copied()) {
            if bodies == [first, second] {
                sum += impulse / interval.step;
            } else if bodies == [second, first] {
                sum -= impulse / interval.step;
            }
        }
        sum
    }
}

/// Keeps the solution of one contact at a time.
struct Keeper<'a> {
    workspace: &'a Workspace,
    bodies: &'a [RigidBody],
    materials: &'a Materials,
    /// Infinite if nothing rebounds.
    min_impact_speed: f64,
}

impl Keeper<'_> {
    #[inline(always)]
    fn keep(&self, index: usize, contact: &mut Contact, work: &mut Work) {
        let (workspace, row) = (self.workspace, &self.workspace.problem.contacts[index]);
        let load = row.impulse.dot(&row.normal);
        let mut rebound = 0.0;
        if row.impulse != Vector3::zeros() {
            let (materials, belt) = surfaces(
                contact,
                &row.normal,
                self.bodies,
                workspace,
                workspace.interval.length / 2.0,
            );
            let means = [
                &workspace.means[row.bodies[0] as usize],
                &workspace.means[row.bodies[1] as usize],
            ];
            let (mean, friction) = (
                relative_velocity(&row.arms, means),
                row.impulse - row.normal * load,
            );
            work.belts -= friction.dot(&belt);
            work.friction -= friction.dot(&(mean + belt));
            if contact.cache.rebound > 0.0 {
                work.rebounds += load * mean.dot(&row.normal);
            } else {
                work.impacts -= load * mean.dot(&row.normal);
                // The papers' rebound acts one step late, when the gap has closed. At once, it would chatter for ever.
                if self.min_impact_speed.is_finite()
                    && load > 0.0
                    && self.rebounds_late(index, contact)
                {
                    let approach = -workspace.contact_at_start(contact).1.dot(&row.normal);
                    if approach > self.min_impact_speed {
                        rebound = self.materials.mix(materials).restitution * approach;
                    }
                }
            }
        }
        contact.cache.force = row.impulse * (1.0 / workspace.interval.length);
        contact.cache.rebound = rebound as f32;
        contact.cache.slipping = is_slipping(row);
    }

    fn rebounds_late(&self, index: usize, contact: &Contact) -> bool {
        let Workspace {
            classes,
            interval,
            contact_notes,
            ..
        } = self.workspace;
        contact_notes[index].kind != ContactKind::Soft
            && (contact_notes[index].rebounds_late
                || !GapRule::new(contact, classes, interval).is_second_order)
    }
}

/// Books a force on the second body, and its opposite on the first.
#[inline]
fn add_force(forces: &mut [Vector3<f64>], [first, second]: [u32; 2], force: Vector3<f64>) {
    forces[first as usize] -= force;
    forces[second as usize] += force;
}
