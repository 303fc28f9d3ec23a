//! The contacts of a large island, swept four at a time and across threads.

mod order;
mod runs;

use fearless_simd::{Level, dispatch};
use nalgebra::Vector3;

use super::sweeps::{Movement, Pass};
use crate::cache::prefetch;
use crate::island::{Elimination, Measure, Slot, System};
use crate::lanes::{Batch, LANES};
use crate::parallel::{self, Grain, Scattered};
use crate::partition::{NONE, Part};
use crate::{Friction, Settings};
use order::{Order, RUN};
use runs::{ABREAST, measure_run, start_run, sweep_run};

#[derive(Clone, Debug, Default)]
pub struct Wide {
    order: Order,
    /// The first `used` are the island's, and the rest are spare.
    batches: Vec<Batch>,
    used: usize,
    /// By body: the inverse inertia as xx, yy, zz, xy, xz, yz; and the slots at their free velocities.
    inertias: Vec<[f64; 8]>,
    free: Vec<Slot>,
    level: Option<Level>,
}

impl Wide {
    pub fn clear(&mut self) {
        self.used = 0;
    }

    /// Orders the island's contacts, and returns those that are left to the plain sweep.
    /// With `all`, the others follow in the wide sweep's order.
    pub fn arrange(
        &mut self,
        part: &Part,
        joints: &Elimination,
        all: bool,
    ) -> impl Iterator<Item = u32> + use<'_> {
        self.order.arrange(part, joints);
        let coloured = all.then(|| self.order.coloured()).into_iter().flatten();
        self.order.uncoloured().chain(coloured)
    }

    /// Fills the batches and applies their warm start. Returns their errors with no impulses.
    pub fn pack(&mut self, part: &Part, system: &mut System, settings: &Settings) -> Measure {
        let level = *self.level.insert(settings.lanes.level());
        let (bodies, slots) = (&system.bodies, &system.slots);
        parallel::fill(&mut self.free, bodies.len(), Grain::LIGHT, |body| Slot {
            velocity: bodies[body].velocity,
            ..slots[body]
        });
        let is_uneven = |slot: &Slot| slot.inverse_moment < 0.0;
        let count = bodies.len() * usize::from(parallel::any(slots, Grain::LIGHT, is_uneven));
        parallel::fill(&mut self.inertias, count, Grain::LIGHT, |body| {
            let i = &bodies[body].inverse_inertia;
            [i.m11, i.m22, i.m33, i.m12, i.m13, i.m23, 0.0, 0.0]
        });
        self.used = self.order.batches();
        self.batches
            .resize_with(self.batches.len().max(self.used), Batch::default);
        let (slots, free, inertias) = (
            Scattered::new(&mut system.slots),
            &self.free,
            &self.inertias,
        );
        let start = |contacts: &[u32], batches: &mut [Batch]| {
            fill(batches, contacts, part, settings.warm_start);
            dispatch!(level, simd => start_run(simd, batches, &slots, free, inertias, settings.friction))
        };
        let batches = &mut self.batches[..self.used];
        self.order.fold(batches, false, start, Measure::with)
    }

    pub fn sweep(&mut self, slots: &mut [Slot], pass: &Pass) -> Movement {
        let (Some(level), used @ 1..) = (self.level, self.used) else {
            return Movement::default();
        };
        let (slots, inertias) = (Scattered::new(slots), &self.inertias);
        self.order.fold(
            &mut self.batches[..used],
            pass.backward,
            |_, batches| dispatch!(level, simd => sweep_run(simd, batches, &slots, inertias, pass)),
            Movement::with,
        )
    }

    pub fn measure(&self, slots: &[Slot], friction: Friction) -> Measure {
        let (Some(level), used @ 1..) = (self.level, self.used) else {
            return Measure::default();
        };
        parallel::fold(
            &self.batches[..used],
            RUN,
            |batches| dispatch!(level, simd => measure_run(simd, batches, slots, friction)),
            Measure::with,
        )
    }

    /// Takes the impulses back to before the latest sweep.
    pub fn undo(&mut self) {
        self.batches[..self.used]
            .iter_mut()
            .for_each(|batch| batch.impulse = batch.before);
    }

    /// Adds each contact's index and impulse to a list. An empty lane adds the index [`NONE`].
    pub fn list_impulses(&self, list: &mut Vec<(u32, Vector3<f64>)>) {
        parallel::extend(list, LANES * self.used, Grain::LIGHT, |index| {
            self.batches[index / LANES].get(index % LANES)
        });
    }
}

/// Copies contacts into the batches, four to each.
fn fill(batches: &mut [Batch], contacts: &[u32], part: &Part, warm_start: f64) {
    let mut coming = contacts.iter().skip(ABREAST * LANES);
    for (batch, contacts) in batches.iter_mut().zip(contacts.chunks(LANES)) {
        for &contact in coming.by_ref().take(LANES) {
            prefetch(part.problem.contacts.get(contact as usize));
        }
        if contacts.len() < LANES {
            *batch = Batch::default();
            batch.sources = [NONE; LANES];
        }
        for (lane, &contact) in (0..LANES).zip(contacts) {
            batch.set(lane, part, contact, warm_start);
        }
    }
}
