//! The contacts of a large island, swept eight at a time and across threads.
//!
//! They are coloured so that no two of a colour share a movable body. A colour's contacts are then
//! independent, and the result does not depend on how they are shared out.

mod batch;
mod lanes;

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch, f64x8, prelude::*};
use nalgebra::Vector3;
use rayon::prelude::*;

use super::sweeps::{Movement, Pass};
use crate::island::{Elimination, Measure, Slot, System};
use crate::partition::{Groups, Part};
use crate::{Friction, Lanes, Settings};
use batch::{Batch, Errors, Sides};
use lanes::{Eight, LANES, SharedSlots, Vectors, gather, numbers};

/// What a much-touched body has beyond this many contacts goes to the plain sweep.
const COLOURS: usize = 64;
/// So does a colour with fewer contacts than this, for which a batch costs more than it saves.
const LEAST_COLOUR: usize = 3;
/// Sums are taken over runs of this many batches and then in order, however the runs are shared out.
const RUN: usize = 16;
/// A colour with fewer batches is done before another thread could join in.
const LEAST_SHARED: usize = 8 * RUN;

#[derive(Clone, Debug, Default)]
pub struct Wide {
    /// The colours in use at each body.
    taken: Vec<u64>,
    /// Indices into the island's contacts, by colour; the last group has none.
    groups: Groups,
    /// Ranges of `batches`, which may hold spare ones after the last.
    colours: Vec<Range<usize>>,
    batches: Vec<Batch>,
    /// By body: the inverse inertia as xx, yy, zz, xy, xz, yz; and the slots at their free velocities.
    inertias: Vec<Eight>,
    free: Vec<Slot>,
    movements: Vec<Movement>,
    measures: Vec<Measure>,
    level: Option<Level>,
}

impl Wide {
    pub fn clear(&mut self) {
        self.colours.clear();
    }

    fn used(&self) -> usize {
        self.colours.last().map_or(0, |last| last.end)
    }

    /// Gives each contact the first colour that neither of its bodies has yet.
    pub fn colour(&mut self, part: &Part, joints: &Elimination) {
        let taken = &mut self.taken;
        taken.clear();
        taken.extend(
            (0..=part.bodies.len() as u32)
                .map(|body| if joints.holds(body) { u64::MAX } else { 0 }),
        );
        let colours = part.contacts.iter().map(|&contact| {
            let [first, second] = part.problem.contacts[contact as usize]
                .bodies
                .map(|body| part.places[body as usize] as usize);
            let colour = (taken[first] | taken[second]).trailing_ones();
            let bit = 1_u64.unbounded_shl(colour);
            taken[first] |= bit;
            taken[second] |= bit;
            taken[0] = 0;
            colour
        });
        self.groups.sort(COLOURS + 1, colours);
    }

    fn is_wide(&self, group: usize) -> bool {
        group < COLOURS && self.groups.get(group).len() >= LEAST_COLOUR
    }

    /// The contacts that are left to the plain sweep. With `all`, the others follow in the wide sweep's order.
    pub fn plain_contacts(&self, part: &Part, all: bool) -> impl Iterator<Item = u32> {
        let (left, wide) = (
            (0..=COLOURS).filter(|&group| !self.is_wide(group)),
            (0..COLOURS).filter(move |&group| all && self.is_wide(group)),
        );
        left.chain(wide)
            .flat_map(|group| self.groups.get(group))
            .map(|&index| part.contacts[index as usize])
    }

    /// Fills the batches and applies their warm start. Returns their errors with no impulses.
    pub fn pack(&mut self, part: &Part, system: &mut System, settings: &Settings) -> Measure {
        let level = *self.level.insert(if settings.lanes == Lanes::Best {
            Level::new()
        } else {
            Level::baseline()
        });
        self.free.clear();
        self.free.extend(
            system
                .slots
                .iter()
                .zip(&system.bodies)
                .map(|(slot, body)| Slot {
                    velocity: body.velocity,
                    ..*slot
                }),
        );
        self.inertias.clear();
        if self.free.iter().any(|slot| slot.inverse_moment < 0.0) {
            let entries = system
                .bodies
                .iter()
                .map(|body| body.inverse_inertia)
                .map(|i| Eight([i.m11, i.m22, i.m33, i.m12, i.m13, i.m23, 0.0, 0.0]));
            self.inertias.extend(entries);
        }
        let (slots, mut unloaded) = (SharedSlots::new(&mut system.slots), Measure::default());
        for group in 0..COLOURS {
            if !self.is_wide(group) {
                continue;
            }
            let (members, start) = (self.groups.get(group), self.used());
            let colour = start..start + members.len().div_ceil(LANES);
            self.batches
                .resize_with(self.batches.len().max(colour.end), Batch::default);
            self.colours.push(colour.clone());
            let (free, inertias) = (&self.free, &self.inertias);
            for_runs(
                &mut self.batches[colour],
                &mut self.measures,
                |run, batches| {
                    for (batch, members) in batches
                        .iter_mut()
                        .zip(members[run * RUN * LANES..].chunks(LANES))
                    {
                        fill(batch, members, part, free, settings.warm_start);
                    }
                    dispatch!(level, simd => start_run(simd, batches, slots, numbers(free), inertias, settings.friction))
                },
            );
            unloaded = self.measures.iter().copied().fold(unloaded, Measure::with);
        }
        unloaded
    }

    pub fn sweep(&mut self, slots: &mut [Slot], pass: &Pass) -> Movement {
        let (slots, mut moved, count) = (
            SharedSlots::new(slots),
            Movement::default(),
            self.colours.len(),
        );
        let Some(level) = self.level else {
            return moved;
        };
        for index in 0..count {
            let (colour, inertias) = (
                self.colours[if pass.backward {
                    count - 1 - index
                } else {
                    index
                }]
                .clone(),
                &self.inertias,
            );
            for_runs(
                &mut self.batches[colour],
                &mut self.movements,
                |_, batches| dispatch!(level, simd => sweep_run(simd, batches, slots, inertias, pass)),
            );
            moved = self.movements.iter().copied().fold(moved, Movement::with);
        }
        moved
    }

    pub fn measure(&mut self, slots: &[Slot], friction: Friction) -> Measure {
        let (Some(level), used @ 1..) = (self.level, self.used()) else {
            return Measure::default();
        };
        for_runs(
            &mut self.batches[..used],
            &mut self.measures,
            |_, batches| dispatch!(level, simd => measure_run(simd, batches, numbers(slots), friction)),
        );
        self.measures
            .iter()
            .copied()
            .fold(Measure::default(), Measure::with)
    }

    /// Takes the impulses back to before the latest sweep.
    pub fn undo(&mut self) {
        let used = self.used();
        self.batches[..used]
            .iter_mut()
            .for_each(|batch| batch.impulse = batch.before);
    }

    /// Each contact's index and impulse.
    pub fn impulses(&self) -> impl Iterator<Item = (u32, Vector3<f64>)> {
        self.batches[..self.used()].iter().flat_map(|batch| {
            let lanes = (0..LANES).take_while(|&lane| batch.sources[lane] != u32::MAX);
            lanes.map(|lane| {
                (
                    batch.sources[lane],
                    Vector3::from_fn(|axis, _| batch.impulse[axis].0[lane]),
                )
            })
        })
    }
}

/// Calls `work` with each run of batches and its number, and keeps the results in order.
fn for_runs<T: Send>(
    batches: &mut [Batch],
    results: &mut Vec<T>,
    work: impl Fn(usize, &mut [Batch]) -> T + Sync,
) {
    if batches.len() >= LEAST_SHARED && rayon::current_num_threads() > 1 {
        batches
            .par_chunks_mut(RUN)
            .enumerate()
            .with_min_len(2)
            .map(|(run, batches)| work(run, batches))
            .collect_into_vec(results);
    } else {
        results.clear();
        results.extend(
            batches
                .chunks_mut(RUN)
                .enumerate()
                .map(|(run, batches)| work(run, batches)),
        );
    }
}

/// Copies up to eight of the island's contacts into a batch.
fn fill(batch: &mut Batch, members: &[u32], part: &Part, slots: &[Slot], warm_start: f64) {
    if members.len() < LANES {
        *batch = Batch::default();
        batch.sources = [u32::MAX; LANES];
    }
    (batch.is_round, batch.is_rigid) = (true, true);
    for (lane, &member) in (0..LANES).zip(members) {
        let set = |target: &mut [Eight; 3], vector: &Vector3<f64>| {
            (0..3).for_each(|axis| target[axis].0[lane] = vector[axis])
        };
        let source = part.contacts[member as usize];
        let contact = &part.problem.contacts[source as usize];
        let mut bias = contact.bias;
        for (side, sign) in [(0, -1.0), (1, 1.0)] {
            let (body, arm) = (contact.bodies[side] as usize, &contact.arms[side]);
            let place = part.places[body];
            if place == 0 {
                bias += part.problem.bodies[body].velocity_at(arm) * sign;
            }
            batch.bodies[side][lane] = place;
            batch.is_round &= slots[place as usize].inverse_moment >= 0.0;
            set(&mut batch.arms[side], arm);
        }
        set(&mut batch.normal, &contact.normal);
        set(&mut batch.bias, &bias);
        set(&mut batch.impulse, &(contact.impulse * warm_start));
        (
            batch.sources[lane],
            batch.friction.0[lane],
            batch.compliance.0[lane],
        ) = (source, contact.friction, contact.compliance);
        batch.is_rigid &= contact.compliance == 0.0;
    }
}

#[inline(always)]
fn read_sides<S: Simd>(simd: S, batch: &Batch, slots: &[Eight]) -> Sides<S> {
    [
        gather(simd, slots, &batch.bodies[0]),
        gather(simd, slots, &batch.bodies[1]),
    ]
}

#[inline(always)]
fn take_sides<S: Simd>(simd: S, batch: &Batch, slots: SharedSlots) -> Sides<S> {
    // SAFETY: only one colour is in hand at a time, and no other batch of it has these movable bodies.
    unsafe {
        [
            slots.gather(simd, &batch.bodies[0]),
            slots.gather(simd, &batch.bodies[1]),
        ]
    }
}

#[inline(always)]
fn put_sides<S: Simd>(batch: &Batch, slots: SharedSlots, [first, second]: Sides<S>) {
    // SAFETY: as in `take_sides`.
    unsafe {
        slots.scatter(&batch.bodies[0], first);
        slots.scatter(&batch.bodies[1], second);
    }
}

/// Adds the lanes in order, as the order of a vector instruction's sum depends on the processor.
#[inline(always)]
fn total<S: Simd>(lanes: f64x8<S>) -> f64 {
    lanes.to_array().iter().sum()
}

#[inline(always)]
fn reduce<S: Simd>(errors: Errors<S>) -> Measure {
    Measure {
        worst: errors.worst.reduce_max(),
        violation: errors.violation.reduce_max(),
        work: total(errors.work),
    }
}

#[inline(always)]
fn start_run<S: Simd>(
    simd: S,
    batches: &mut [Batch],
    slots: SharedSlots,
    free: &[Eight],
    inertias: &[Eight],
    friction: Friction,
) -> Measure {
    let zero = f64x8::splat(simd, 0.0);
    let mut errors = Errors {
        worst: zero,
        violation: zero,
        work: zero,
    };
    for batch in batches {
        let unloaded = read_sides(simd, batch, free);
        batch.prepare(simd, &unloaded, inertias);
        batch.measure(simd, &unloaded, Vectors([zero; 3]), friction, &mut errors);
        let mut sides = take_sides(simd, batch, slots);
        batch.push(
            simd,
            &mut sides,
            inertias,
            Vectors::load(simd, &batch.impulse),
        );
        put_sides(batch, slots, sides);
    }
    reduce(errors)
}

#[inline(always)]
fn sweep_run<S: Simd>(
    simd: S,
    batches: &mut [Batch],
    slots: SharedSlots,
    inertias: &[Eight],
    pass: &Pass,
) -> Movement {
    let [mut squared, mut weighted] = [f64x8::splat(simd, 0.0); 2];
    for batch in batches {
        let mut sides = take_sides(simd, batch, slots);
        let change = match pass.frozen {
            Some(frozen) => batch.update(simd, &read_sides(simd, batch, numbers(frozen)), pass),
            None => batch.update(simd, &sides, pass),
        };
        batch.push(simd, &mut sides, inertias, change);
        put_sides(batch, slots, sides);
        let square = change.dot(change);
        squared += square;
        weighted += square * batch.weight(simd);
    }
    Movement {
        squared: total(squared),
        weighted: total(weighted),
    }
}

#[inline(always)]
fn measure_run<S: Simd>(
    simd: S,
    batches: &[Batch],
    slots: &[Eight],
    friction: Friction,
) -> Measure {
    let zero = f64x8::splat(simd, 0.0);
    let mut errors = Errors {
        worst: zero,
        violation: zero,
        work: zero,
    };
    for batch in batches {
        batch.measure(
            simd,
            &read_sides(simd, batch, slots),
            Vectors::load(simd, &batch.impulse),
            friction,
            &mut errors,
        );
    }
    reduce(errors)
}
