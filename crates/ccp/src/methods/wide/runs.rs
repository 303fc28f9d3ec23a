//! What is done to a run of batches: starting, sweeping and measuring it.

use std::hint::select_unpredictable;

use fearless_simd::{Simd, f64x2, f64x4, prelude::*};

use crate::Friction;
use crate::cache::prefetch;
use crate::island::{Measure, Slot};
use crate::lanes::{Aim, Batch, Errors, Inertia, LANES, Numbers, Side, Tensor, Vectors};
use crate::lanes::{gather, spread, total};
use crate::methods::sweeps::{Movement, Pass};
use crate::parallel::Scattered;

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

/// One side of a batch, from the slots that the threads share.
#[inline(always)]
fn shared_side<S: Simd>(
    simd: S,
    slots: &Scattered<Slot>,
    &[a, b, c, d]: &[u32; LANES],
) -> (Side<S>, Numbers<S>) {
    let [a, b, c, d] = [slots.get(a), slots.get(b), slots.get(c), slots.get(d)];
    // SAFETY: no other batch in hand has these movable bodies, and nobody writes the immovable one.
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
pub fn start_run<S: Simd>(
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
pub const ABREAST: usize = 8;

#[inline(always)]
pub fn sweep_run<S: Simd>(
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
pub fn measure_run<S: Simd>(
    simd: S,
    batches: &[Batch],
    slots: &[Slot],
    friction: Friction,
) -> Measure {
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
