//! Carries the islands' results from the threads back to the whole problem.

use nalgebra::Vector3;

use super::Ending;
use super::wide::Wide;
use crate::island::{Kind, System, triple};
use crate::parallel::{self, Grain, Scattered};
use crate::partition::{NONE, Part};
use crate::{Problem, Spatial, Trace, cone};

/// What the islands of one share came to, with their indices in the whole problem.
#[derive(Clone, Debug, Default)]
pub struct Answers {
    pub islands: Vec<Ending>,
    pub trace: Trace,
    pub(super) velocities: Vec<(u32, Spatial)>,
    pub(super) contacts: Vec<(u32, Vector3<f64>)>,
    pub(super) rows: Vec<(u32, f64)>,
}

impl Answers {
    pub fn clear(&mut self) {
        self.islands.clear();
        self.trace.clear();
        self.velocities.clear();
        self.contacts.clear();
        self.rows.clear();
    }

    pub(super) fn read(&mut self, system: &System, wide: &Wide, part: &Part) {
        wide.list_impulses(&mut self.contacts);
        parallel::extend(
            &mut self.velocities,
            part.bodies.len(),
            Grain::LIGHT,
            |index| (part.bodies[index], system.slots[index + 1].velocity),
        );
        for unit in &system.units {
            if let Kind::Contact(_) = unit.kind {
                let (normal, impulse) = (
                    part.problem.contacts[unit.source as usize].normal,
                    triple(&system.impulses, unit.first),
                );
                let [across, beside] = cone::tangents(&normal);
                self.contacts.push((
                    unit.source,
                    normal * impulse.x + across * impulse.y + beside * impulse.z,
                ));
            } else {
                self.rows
                    .extend((unit.source..).zip(system.impulses[unit.lines()].iter().copied()));
            }
        }
    }

    /// Writes the answers of several shares, of which no two have the same island.
    pub fn write(all: &[Self], problem: &mut Problem) {
        let (bodies, contacts, rows) = problem.unknowns();
        let (bodies, contacts) = (Scattered::new(bodies), Scattered::new(contacts));
        let rows = Scattered::new(rows);
        // The first share is mostly empty, and one other is not worth a thread.
        let grain = Grain(if all.len() > 2 { 1 } else { 2 });
        parallel::for_runs(all, grain, |all| {
            for answers in all {
                put(&answers.velocities, &bodies, |body| &mut body.velocity);
                put(&answers.contacts, &contacts, |contact| &mut contact.impulse);
                put(&answers.rows, &rows, |row| &mut row.impulse);
            }
        });
    }
}

fn put<T: Send, V: Copy + Sync>(
    values: &[(u32, V)],
    items: &Scattered<T>,
    field: impl Fn(&mut T) -> &mut V + Sync,
) {
    parallel::for_runs(values, Grain::LIGHT, |values| {
        for &(index, value) in values.iter().filter(|(index, _)| *index != NONE) {
            // SAFETY: a body or a constraint is in one island, and once in that island's answers.
            *field(unsafe { &mut *items.get(index) }) = value;
        }
    });
}
