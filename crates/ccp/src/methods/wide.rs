//! The contacts of a large island, swept four at a time and across threads.
//!
//! They are coloured so that no two of a colour share a movable body. A colour's contacts are then
//! independent, and the result does not depend on how they are shared out.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch, f64x2, f64x4, prelude::*};
use nalgebra::Vector3;

use super::sweeps::{Movement, Pass};
use crate::island::{Elimination, Measure, Slot, System};
use crate::lanes::{Aim, Batch, Errors, Inertia, LANES, Numbers, Side, Tensor, Vectors};
use crate::lanes::{gather, prefetch, spread, total};
use crate::parallel::{self, Grain, Scattered};
use crate::partition::{Groups, NONE, Part};
use crate::{Friction, Settings};

/// What a much-touched body has beyond this many contacts goes to the plain sweep.
const COLOURS: usize = 64;
/// So does a colour with fewer contacts than this, for which a batch costs more than it saves.
const LEAST_COLOUR: usize = 2;
/// The batches that a thread takes at a time.
const RUN: Grain = Grain(24);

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
    inertias: Vec<[f64; 8]>,
    free: Vec<Slot>,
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
            let [first, second] = part.contact_places(contact).map(|place| place as usize);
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
        let (slots, mut unloaded) = (Scattered::new(&mut system.slots), Measure::default());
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
            let start = |(run, batches): (Range<usize>, &mut [Batch])| {
                let members = &members[run.start * LANES..];
                let mut coming = members.iter().skip(ABREAST * LANES);
                for (batch, members) in batches.iter_mut().zip(members.chunks(LANES)) {
                    for &member in coming.by_ref().take(LANES) {
                        prefetch(
                            part.problem
                                .contacts
                                .get(part.contacts[member as usize] as usize),
                        );
                    }
                    fill(batch, members, part, settings.warm_start);
                }
                dispatch!(level, simd => start_run(simd, batches, &slots, free, inertias, settings.friction))
            };
            let batches = (0..colour.len(), &mut self.batches[colour]);
            unloaded = unloaded.with(parallel::fold(batches, RUN, start, Measure::with));
        }
        unloaded
    }

    pub fn sweep(&mut self, slots: &mut [Slot], pass: &Pass) -> Movement {
        let (slots, mut moved) = (Scattered::new(slots), Movement::default());
        let (Some(level), inertias) = (self.level, &self.inertias) else {
            return moved;
        };
        let mut sweep = |colour: &Range<usize>| {
            moved = moved.with(parallel::fold(
                &mut self.batches[colour.clone()],
                RUN,
                |batches| dispatch!(level, simd => sweep_run(simd, batches, &slots, inertias, pass)),
                Movement::with,
            ));
        };
        if pass.backward {
            self.colours.iter().rev().for_each(&mut sweep);
        } else {
            self.colours.iter().for_each(&mut sweep);
        }
        moved
    }

    pub fn measure(&self, slots: &[Slot], friction: Friction) -> Measure {
        let (Some(level), used @ 1..) = (self.level, self.used()) else {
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
        let used = self.used();
        self.batches[..used]
            .iter_mut()
            .for_each(|batch| batch.impulse = batch.before);
    }

    /// Adds each contact's index and impulse to a list. An empty lane adds the index [`NONE`].
    pub fn list_impulses(&self, list: &mut Vec<(u32, Vector3<f64>)>) {
        parallel::extend(list, LANES * self.used(), Grain::LIGHT, |index| {
            self.batches[index / LANES].get(index % LANES)
        });
    }
}

/// Copies up to four of the island's contacts into a batch.
fn fill(batch: &mut Batch, members: &[u32], part: &Part, warm_start: f64) {
    if members.len() < LANES {
        *batch = Batch::default();
        batch.sources = [NONE; LANES];
    }
    for (lane, &member) in (0..LANES).zip(members) {
        batch.set(lane, part, part.contacts[member as usize], warm_start);
    }
}

/// The bodies of one side, and their inverse moments.
#[inline(always)]
fn side_of<S: Simd>(simd: S, [a, b, c, d]: [&Slot; LANES]) -> (Side<S>, Numbers<S>) {
    let [x, y, z, p, q, r, inverse_mass, inverse_moment] =
        gather(simd, [a.numbers(), b.numbers(), c.numbers(), d.numbers()]);
    let side = Side {
        linear: Vectors([x, y, z]),
        angular: Vectors([p, q, r]),
        inverse_mass,
    };
    (side, inverse_moment)
}

#[inline(always)]
fn rows_of<'a, T>(table: &'a [T], &[a, b, c, d]: &[u32; LANES]) -> [&'a T; LANES] {
    [
        &table[a as usize],
        &table[b as usize],
        &table[c as usize],
        &table[d as usize],
    ]
}

#[inline(always)]
fn rate_at<S: Simd>(simd: S, batch: &Batch, slots: &[Slot]) -> Vectors<S> {
    let (first, _) = side_of(simd, rows_of(slots, &batch.bodies[0]));
    let (second, _) = side_of(simd, rows_of(slots, &batch.bodies[1]));
    batch.rate(simd, [&first, &second])
}

#[inline(always)]
fn tensor_of<S: Simd>(simd: S, inertias: &[[f64; 8]], bodies: &[u32; LANES]) -> Tensor<S> {
    let [xx, yy, zz, xy, xz, yz, ..] = gather(simd, rows_of(inertias, bodies));
    Tensor([
        Vectors([xx, xy, xz]),
        Vectors([xy, yy, yz]),
        Vectors([xz, yz, zz]),
    ])
}

/// One side of a batch, from the slots that the threads of a colour share.
#[inline(always)]
fn shared_side<S: Simd>(
    simd: S,
    slots: &Scattered<Slot>,
    &[a, b, c, d]: &[u32; LANES],
) -> (Side<S>, Numbers<S>) {
    let [a, b, c, d] = [slots.get(a), slots.get(b), slots.get(c), slots.get(d)];
    // SAFETY: one colour is in hand at a time, no other batch of it has these movable bodies,
    // and nobody writes the immovable one.
    side_of(simd, unsafe { [&*a, &*b, &*c, &*d] })
}

/// Applies an impulse to a batch's second bodies, and its opposite to the first.
#[inline(always)]
fn push<S: Simd>(
    simd: S,
    batch: &Batch,
    (slots, inertias): (&Scattered<Slot>, &[[f64; 8]]),
    impulse: Vectors<S>,
) {
    let mut nowhere = Slot::default();
    for (side, sign) in [(0, -1.0), (1, 1.0)] {
        let (bodies, impulse) = (&batch.bodies[side], impulse * f64x4::splat(simd, sign));
        let (Side { inverse_mass, .. }, inverse_moment) = shared_side(simd, slots, bodies);
        let torque = batch.torque(simd, side, impulse);
        let spin = if batch.is_round {
            inverse_moment.spin(torque)
        } else {
            tensor_of(simd, inertias, bodies).spin(torque)
        };
        let changes = spread(impulse * inverse_mass, spin);
        for (lane, &body) in bodies.iter().enumerate() {
            let target = select_unpredictable(body == 0, &raw mut nowhere, slots.get(body));
            // SAFETY: the target is a local, or a movable body that this batch alone has.
            let velocity = &mut unsafe { &mut *target }.velocity.data.0[0];
            for (pair, change) in velocity.chunks_exact_mut(2).zip(changes[lane % 2]) {
                let (low, high) = change.split();
                let change = if lane < 2 { low } else { high };
                (f64x2::from_slice(simd, pair) + change).store_slice(pair);
            }
        }
    }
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
    slots: &Scattered<Slot>,
    free: &[Slot],
    inertias: &[[f64; 8]],
    friction: Friction,
) -> Measure {
    let mut errors = Errors::none(simd);
    for batch in batches.iter_mut() {
        let (first, first_moment) = side_of(simd, rows_of(free, &batch.bodies[0]));
        let (second, second_moment) = side_of(simd, rows_of(free, &batch.bodies[1]));
        batch.is_round = first_moment.min(second_moment).simd_ge(0.0).all_true();
        if batch.is_round {
            batch.prepare(simd, [&first, &second], [&first_moment, &second_moment]);
        } else {
            let first_tensor = tensor_of(simd, inertias, &batch.bodies[0]);
            let second_tensor = tensor_of(simd, inertias, &batch.bodies[1]);
            batch.prepare(simd, [&first, &second], [&first_tensor, &second_tensor]);
        }
        let rate = batch.rate(simd, [&first, &second]);
        batch.measure(simd, [rate, Vectors::zeros(simd)], friction, &mut errors);
    }
    for batch in batches {
        let impulse = Vectors::load(simd, &batch.impulse);
        push(simd, batch, (slots, inertias), impulse);
    }
    reduce(errors)
}

/// A batch's update is one long chain of dependent operations. So a few batches go through each
/// part of it together, which lets the processor overlap them.
const ABREAST: usize = 8;

#[inline(always)]
fn sweep_run<S: Simd>(
    simd: S,
    batches: &mut [Batch],
    slots: &Scattered<Slot>,
    inertias: &[[f64; 8]],
    pass: &Pass,
) -> Movement {
    let [mut squared, mut weighted] = [f64x4::splat(simd, 0.0); 2];
    let mut aims = [Aim::none(simd); ABREAST];
    let mut rest = batches;
    while let Some(batches) = rest.split_off_mut(..ABREAST.min(rest.len()))
        && !batches.is_empty()
    {
        for (batch, aim) in batches.iter().zip(&mut aims) {
            let rate = if let Some(frozen) = pass.frozen {
                rate_at(simd, batch, frozen)
            } else {
                let (first, _) = shared_side(simd, slots, &batch.bodies[0]);
                let (second, _) = shared_side(simd, slots, &batch.bodies[1]);
                batch.rate(simd, [&first, &second])
            };
            *aim = batch.aim(simd, rate, pass);
        }
        for (batch, aim) in batches.iter().zip(&mut aims) {
            batch.limit(simd, aim);
        }
        for (index, (batch, aim)) in batches.iter_mut().zip(&aims).enumerate() {
            prefetch(rest.get(index));
            let change = batch.take(simd, aim, pass.lambda);
            push(simd, batch, (slots, inertias), change);
            let square = change.dot(change);
            squared += square;
            weighted += square * batch.weight(simd);
        }
    }
    Movement {
        squared: total(squared),
        weighted: total(weighted),
    }
}

#[inline(always)]
fn measure_run<S: Simd>(simd: S, batches: &[Batch], slots: &[Slot], friction: Friction) -> Measure {
    let mut errors = Errors::none(simd);
    for (index, batch) in batches.iter().enumerate() {
        prefetch(batches.get(index + ABREAST / 2));
        let (rate, impulse) = (
            rate_at(simd, batch, slots),
            Vectors::load(simd, &batch.impulse),
        );
        batch.measure(simd, [rate, impulse], friction, &mut errors);
    }
    reduce(errors)
}
