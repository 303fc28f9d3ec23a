//! Buffers the islands' solutions on each thread, and scatters them into the whole problem.

use nalgebra::Vector3;

use crate::outcome::IslandReport;
use crate::parallel::{self, Grain, SharedSlice};
use crate::partition::NONE;
use crate::problem::{Problem, Spatial};
use crate::trace::Trace;

/// The solutions of one chunk's islands. Each value has its index in the whole problem.
#[derive(Clone, Debug, Default)]
pub struct IslandSolutions {
    pub islands: Vec<(usize, IslandReport)>,
    pub trace: Trace,
    pub velocities: Vec<(u32, Spatial)>,
    pub contacts: Vec<(u32, Vector3<f64>)>,
    pub rows: Vec<(u32, f64)>,
}

impl IslandSolutions {
    pub fn clear(&mut self) {
        self.islands.clear();
        self.trace.clear();
        self.velocities.clear();
        self.contacts.clear();
        self.rows.clear();
    }

    /// Appends the velocities and the impulses of another list.
    pub fn append(&mut self, other: &Self) {
        self.velocities.extend_from_slice(&other.velocities);
        self.contacts.extend_from_slice(&other.contacts);
        self.rows.extend_from_slice(&other.rows);
    }

    /// Writes the solutions of several chunks to the problem, in parallel.
    ///
    /// # Safety
    ///
    /// Over all chunks, no body, contact or row may be listed twice.
    pub unsafe fn write(all: &[Self], problem: &mut Problem) {
        let (bodies, contacts, rows) = problem.unknowns();
        let (bodies, contacts) = (SharedSlice::new(bodies), SharedSlice::new(contacts));
        let rows = SharedSlice::new(rows);
        // The first chunk is usually empty, and a single other one is not worth a thread.
        let grain = Grain(if all.len() > 2 { 1 } else { 2 });
        parallel::for_runs(all, grain, |all| {
            for solutions in all {
                // SAFETY: the caller guarantees that no index is listed twice.
                unsafe {
                    scatter(&solutions.velocities, &bodies, |body| &mut body.velocity);
                    scatter(&solutions.contacts, &contacts, |contact| {
                        &mut contact.impulse
                    });
                    scatter(&solutions.rows, &rows, |row| &mut row.impulse);
                }
            }
        });
    }
}

/// Writes each value to a field of the item at its index, and skips the index [`NONE`].
///
/// # Safety
///
/// Apart from `NONE`, no index may occur twice, and no other thread may access these items.
unsafe fn scatter<T: Send, V: Copy + Sync>(
    values: &[(u32, V)],
    items: &SharedSlice<T>,
    field: impl Fn(&mut T) -> &mut V + Sync,
) {
    parallel::for_runs(values, Grain::LIGHT, |values| {
        for &(index, value) in values.iter().filter(|(index, _)| *index != NONE) {
            // SAFETY: the caller guarantees that no other thread has this index.
            *field(unsafe { &mut *items.get(index) }) = value;
        }
    });
}
