//! Carries the islands' results from the threads back to the whole problem.

use nalgebra::Vector3;

use super::Ending;
use super::wide::Wide;
use crate::island::{Kind, System, triple};
use crate::partition::Part;
use crate::{Problem, Spatial, Trace, cone};

/// What the islands of one share came to, with their indices in the whole problem.
#[derive(Clone, Debug, Default)]
pub struct Answers {
    pub islands: Vec<Ending>,
    pub trace: Trace,
    velocities: Vec<(u32, Spatial)>,
    contacts: Vec<(u32, Vector3<f64>)>,
    rows: Vec<(u32, f64)>,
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
        self.contacts.extend(wide.impulses());
        self.velocities.extend(
            part.bodies
                .iter()
                .zip(&system.slots[1..])
                .map(|(&body, slot)| (body, slot.velocity)),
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

    pub fn write(&self, problem: &mut Problem) {
        self.velocities
            .iter()
            .for_each(|&(body, velocity)| problem.bodies[body as usize].velocity = velocity);
        self.contacts
            .iter()
            .for_each(|&(contact, impulse)| problem.contacts[contact as usize].impulse = impulse);
        self.rows
            .iter()
            .for_each(|&(row, impulse)| problem.rows_mut()[row as usize].impulse = impulse);
    }
}
