//! The SIMD loops over a run of batches: warm starting, sweeping and measuring. `scalar` has the
//! same update for one contact.
//!
//! Loading a batch checks its bodies' ids against the table of free velocities. The unsafe functions
//! all require shared bodies that are as many.

use std::hint::select_unpredictable;
use std::mem::offset_of;

use fearless_simd::{f64x4, prelude::*};

use crate::cache::{prefetch, prefetch_bytes};
use crate::lanes::contacts::{ContactBatch, Errors};
use crate::lanes::octet::{Octet, total};
use crate::lanes::vectors::{Inertia, Isotropic, Side, Vectors, inverse_or_zero};
use crate::lanes::wide::Wide;
use crate::measure::Measure;
use crate::parallel::SharedSlice;
use crate::partition::IslandView;
use crate::pass::{Movement, Pass};
use crate::settings::{Friction, Settings};
use crate::warm_start::WarmStart;

/// The number of batches that go through each stage of the update together. One update is a long
/// chain of dependent operations, and interleaving lets the processor overlap several.
const INTERLEAVE: usize = 4;
/// How many contacts ahead of the one being loaded are fetched from memory.
const LOOK_AHEAD: usize = 32;

/// Contacts that share no movable body, with their impulses.
#[repr(C, align(64))]
pub struct Batch<V: Wide> {
    pub impulse: Vectors<V>,
    /// The impulse before the latest sweep.
    pub before: Vectors<V>,
    pub contacts: ContactBatch<V>,
}

/// An island's bodies, which the threads share.
pub struct SharedBodies<'a> {
    /// As `SolverBody` has them.
    pub states: SharedSlice<'a, Octet>,
    /// The inverse inertias; empty if all are isotropic.
    pub inertias: &'a [Octet],
}

impl SharedBodies<'_> {
    /// Whether their contacts come from memory in each sweep, and so are worth prefetching.
    #[inline(always)]
    fn exceed_cache(&self) -> bool {
        self.states.len() > 10_000
    }

    /// Where a change of a body's velocity goes. That of an immovable one is `discarded`.
    #[inline(always)]
    fn target(&self, body: u32, discarded: &mut Octet) -> *mut Octet {
        select_unpredictable(body == 0, discarded, self.states.get_unchecked(body))
    }
}

/// A sweep's update of a batch, between its stages.
#[derive(Clone, Copy)]
struct Update<V> {
    /// Each side's inverse mass and inverse moment.
    inverses: [[V; 2]; 2],
    /// The old impulse, extrapolated by the momentum.
    extrapolated: Vectors<V>,
    normal_impulse: V,
    tangential_impulse: Vectors<V>,
    /// Whether all its contacts were open and stay so, which leaves nothing to update.
    stays_open: bool,
}

impl<V: Wide> Batch<V> {
    pub fn empty(simd: V::Simd) -> Self {
        Self {
            impulse: Vectors::zeros(simd),
            before: Vectors::zeros(simd),
            contacts: ContactBatch::empty(simd),
        }
    }

    #[inline(always)]
    fn sides(&self, states: &[Octet]) -> [Side<V>; 2] {
        [
            Side::new(self.contacts.gather(0, states)),
            Side::new(self.contacts.gather(1, states)),
        ]
    }

    /// # Safety
    ///
    /// No other thread may write to the batch's bodies during the call.
    #[inline(always)]
    unsafe fn shared_sides(&self, bodies: &SharedBodies) -> [Side<V>; 2] {
        let simd = self.contacts.weight.token();
        let mut sides = [Side::new([V::splat(simd, 0.0); 8]); 2];
        for (side, ids) in sides.iter_mut().zip(&self.contacts.bodies) {
            // SAFETY: the caller guarantees that no other thread writes to these bodies.
            *side = Side::new(V::gather(simd, |lane| unsafe {
                &(*bodies.states.get_unchecked(ids[lane])).0
            }));
        }
        sides
    }

    /// Applies an impulse to the second bodies, and its opposite to the first.
    ///
    /// # Safety
    ///
    /// No other thread may access the batch's movable bodies, or write to body zero, during the call.
    #[inline(always)]
    unsafe fn apply(&self, impulse: Vectors<V>, inverses: &[[V; 2]; 2], bodies: &SharedBodies) {
        let (contacts, mut discarded) = (&self.contacts, Octet::ZERO);
        for (side, impulse) in [(0, impulse.scaled(-1.0)), (1, impulse)] {
            let (torque, [inverse_mass, inverse_moment]) =
                (contacts.arms[side].cross(impulse), inverses[side]);
            let spin = if contacts.is_isotropic {
                torque * inverse_moment
            } else {
                contacts.inertia(side, bodies.inertias).spin(torque)
            };
            let ([x, y, z], [p, q, r]) = ((impulse * inverse_mass).0, spin.0);
            V::scatter(
                [x, y, z, p, q, r],
                #[inline(always)]
                |lane, head, tail| {
                    let target = bodies.target(contacts.bodies[side][lane], &mut discarded);
                    // SAFETY: the target is a local, or a movable body that no other thread accesses.
                    unsafe { &mut *target }.add_six(head, tail);
                },
            );
        }
    }

    /// The new normal impulse and the trial friction.
    #[inline(always)]
    fn propose(&self, sides: &[Side<V>; 2], pass: &Pass) -> Update<V> {
        let (contacts, extrapolated) = (&self.contacts, self.extrapolated(pass));
        let (load, friction) = extrapolated.split(contacts.normal);
        let (normal_rate, mut slip) =
            contacts.split_rate(contacts.rate(sides), load, Friction::Exact);
        let (normal_impulse, tangential_impulse) = if pass.friction == Friction::Exact {
            let new = (load - normal_rate * (contacts.steps[0] * pass.omega)).max(0.0);
            if contacts.is_coupled {
                slip = slip + contacts.coupling * (new - load);
            }
            (new, friction - slip * (contacts.steps[1] * pass.omega))
        } else {
            let (step, mu) = (
                inverse_or_zero(contacts.trace) * (3.0 * pass.omega),
                contacts.friction,
            );
            let (along, across) = (load - normal_rate * step, friction - slip * step);
            // Projection onto the cone's surface raises the normal impulse of a trial outside the
            // cone, and lowers that of one inside, so the larger of the two is right.
            let on_surface = (mu * across.dot(across).sqrt() + along) / (mu * mu + 1.0);
            (along.max(on_surface).max(0.0), across)
        };
        Update {
            stays_open: self.stays_open(normal_impulse),
            inverses: inverses(sides),
            extrapolated,
            normal_impulse,
            tangential_impulse,
        }
    }

    /// A whole update of a central batch, which needs no angular velocity and no friction. It gives
    /// what the general one does. Returns the change of the impulses, unless they stay zero.
    ///
    /// # Safety
    ///
    /// As for [`Self::apply`].
    #[inline(always)]
    unsafe fn update_central(&mut self, bodies: &SharedBodies, pass: &Pass) -> Option<Vectors<V>> {
        // SAFETY: by the caller's guarantee, no other thread has these movable bodies.
        let sides @ [first, second] = unsafe { self.shared_sides(bodies) };
        let (contacts, extrapolated) = (&self.contacts, self.extrapolated(pass));
        let rate = (second.linear - first.linear + contacts.bias).dot(contacts.normal);
        let load = extrapolated.dot(contacts.normal);
        let new = (load - rate * (contacts.steps[0] * pass.omega)).max(0.0);
        if self.stays_open(new) {
            return None;
        }
        let change = self.commit(contacts.normal * new, extrapolated, pass.lambda);
        let (zero, mut discarded) = (V::splat(new.token(), 0.0), Octet::ZERO);
        for (side, impulse) in [(0, change.scaled(-1.0)), (1, change)] {
            let [x, y, z] = (impulse * sides[side].inverse_mass).0;
            V::scatter(
                [x, y, z, zero, zero, zero],
                #[inline(always)]
                |lane, head, _| {
                    let target = bodies.target(self.contacts.bodies[side][lane], &mut discarded);
                    // SAFETY: the target is a local, or a movable body that no other thread accesses.
                    unsafe { &mut *target }.add_four(head);
                },
            );
        }
        Some(change)
    }

    /// The old impulse, extrapolated by the momentum.
    #[inline(always)]
    fn extrapolated(&self, pass: &Pass) -> Vectors<V> {
        self.impulse + (self.impulse - self.before).scaled(pass.momentum)
    }

    /// Whether all its contacts were open, and stay so with this normal impulse.
    #[inline(always)]
    fn stays_open(&self, normal_impulse: V) -> bool {
        let is_zero = |value: V| value.simd_eq(0.0).all_true();
        is_zero(normal_impulse)
            && is_zero(self.impulse.dot(self.impulse) + self.before.dot(self.before))
    }

    /// Stores the new impulses, and returns the change still to be applied to the bodies.
    #[inline(always)]
    fn commit(&mut self, mut new: Vectors<V>, extrapolated: Vectors<V>, lambda: f64) -> Vectors<V> {
        if lambda != 1.0 {
            new = new.scaled(lambda) + self.impulse.scaled(1.0 - lambda);
        }
        self.before = std::mem::replace(&mut self.impulse, new);
        new - extrapolated
    }

    /// Adds a change of its impulses to the two sums of a [`Movement`].
    #[inline(always)]
    fn add_movement(&self, change: Vectors<V>, [squared, weighted]: &mut [f64x4<V::Simd>; 2]) {
        let square = change.dot(change);
        square.add_to(squared);
        (square * self.contacts.weight).add_to(weighted);
    }
}

#[inline(always)]
fn inverses<V: Wide>([first, second]: &[Side<V>; 2]) -> [[V; 2]; 2] {
    [
        [first.inverse_mass, first.inverse_moment],
        [second.inverse_mass, second.inverse_moment],
    ]
}

/// Loads contacts into the batches, and applies their warm start. `free` has the bodies at their
/// free velocities.
///
/// # Safety
///
/// The contacts must share no movable body. No other thread may access those, or write to body
/// zero, during the call.
#[inline(always)]
pub unsafe fn start_run<V: Wide>(
    simd: V::Simd,
    (sources, batches): (&[u32], &mut [Batch<V>]),
    (bodies, free): (&SharedBodies, &[Octet]),
    view: &IslandView,
    settings: &Settings,
) -> WarmStart {
    let mut errors = Errors::none(simd);
    let [mut free_work, mut diagonal, mut approach] = [f64x4::splat(simd, 0.0); 3];
    assert_eq!(free.len(), bodies.states.len());
    let mut upcoming = sources.iter().skip(LOOK_AHEAD);
    for (batch, sources) in batches.iter_mut().zip(sources.chunks(V::LEN)) {
        for &contact in upcoming.by_ref().take(V::LEN) {
            prefetch(view.problem.contacts.get(contact as usize));
        }
        let impulse = batch
            .contacts
            .load(simd, view, sources)
            .scaled(settings.warm_start);
        let sides @ [first, second] = batch.sides(free);
        let (contacts, masses) = (
            &mut batch.contacts,
            first.inverse_mass + second.inverse_mass,
        );
        contacts.is_isotropic = first
            .inverse_moment
            .min(second.inverse_moment)
            .simd_ge(0.0)
            .all_true();
        if contacts.is_isotropic {
            contacts.prepare(
                masses,
                &[
                    Isotropic(first.inverse_moment),
                    Isotropic(second.inverse_moment),
                ],
            );
        } else {
            contacts.prepare(
                masses,
                &[
                    contacts.inertia(0, bodies.inertias),
                    contacts.inertia(1, bodies.inertias),
                ],
            );
        }
        let [a, b] = contacts.arms;
        let turning = a.dot(a) + b.dot(b) + contacts.friction + contacts.compliance;
        contacts.is_central = turning.simd_eq(0.0).all_true();
        let (rate, impulse) = (contacts.rate(&sides), contacts.clip(impulse));
        contacts.measure_unloaded(rate, settings.friction, &mut errors);
        impulse.dot(rate).add_to(&mut free_work);
        (impulse.dot(impulse) * contacts.weight).add_to(&mut diagonal);
        let closing = rate.dot(contacts.normal).min(0.0);
        (closing * closing * contacts.steps[0]).add_to(&mut approach);
        (batch.impulse, batch.before) = (impulse, impulse);
        if settings.warm_start != 0.0 {
            // SAFETY: by the caller's guarantee, no other thread has these movable bodies.
            unsafe { batch.apply(batch.impulse, &inverses(&sides), bodies) };
        }
    }
    WarmStart {
        unloaded: errors.reduce(),
        free_work: total(free_work),
        diagonal: total(diagonal),
        approach: total(approach),
    }
}

/// Sweeps once over batches of one colour. `frozen` has the bodies for a Jacobi sweep.
///
/// # Safety
///
/// No other thread may access the batches' movable bodies, or write to body zero, during the call.
#[inline(always)]
pub unsafe fn sweep_run<V: Wide>(
    simd: V::Simd,
    mut rest: &mut [Batch<V>],
    (bodies, frozen): (&SharedBodies, Option<&[Octet]>),
    pass: &Pass,
) -> Movement {
    let mut sums = [f64x4::splat(simd, 0.0); 2];
    let (zero, zeros) = (V::splat(simd, 0.0), Vectors::zeros(simd));
    let mut updates = [Update {
        inverses: [[zero; 2]; 2],
        extrapolated: zeros,
        normal_impulse: zero,
        tangential_impulse: zeros,
        stays_open: false,
    }; INTERLEAVE];
    let may_be_central = frozen.is_none() && pass.friction == Friction::Exact;
    while let Some(batches) = rest.split_off_mut(..INTERLEAVE.min(rest.len()))
        && !batches.is_empty()
    {
        let look_ahead = |index: usize| {
            if bodies.exceed_cache() {
                let read_by_all = offset_of!(Batch<V>, contacts.coupling);
                prefetch_bytes(rest.as_ptr().wrapping_add(index), read_by_all);
            }
        };
        if may_be_central && batches.iter().all(|batch| batch.contacts.is_central) {
            for (index, batch) in batches.iter_mut().enumerate() {
                look_ahead(index);
                // SAFETY: by the caller's guarantee, no other thread has these movable bodies.
                if let Some(change) = unsafe { batch.update_central(bodies, pass) } {
                    batch.add_movement(change, &mut sums);
                }
            }
            continue;
        }
        for (batch, update) in batches.iter().zip(&mut updates) {
            let sides = match frozen {
                Some(frozen) => batch.sides(frozen),
                // SAFETY: by the caller's guarantee, no other thread has these movable bodies.
                None => unsafe { batch.shared_sides(bodies) },
            };
            *update = batch.propose(&sides, pass);
        }
        for (batch, update) in batches.iter().zip(&mut updates) {
            if !update.stays_open {
                let limit = batch.contacts.friction * update.normal_impulse;
                update.tangential_impulse = update.tangential_impulse.clamp_length(limit);
            }
        }
        for (index, (batch, update)) in batches.iter_mut().zip(&updates).enumerate() {
            look_ahead(index);
            if update.stays_open {
                continue;
            }
            let new = batch.contacts.normal * update.normal_impulse + update.tangential_impulse;
            let change = batch.commit(new, update.extrapolated, pass.lambda);
            // SAFETY: by the caller's guarantee, no other thread has these movable bodies.
            unsafe { batch.apply(change, &update.inverses, bodies) };
            batch.add_movement(change, &mut sums);
        }
    }
    Movement {
        squared: total(sums[0]),
        weighted: total(sums[1]),
    }
}

#[inline(always)]
pub fn measure_run<V: Wide>(
    simd: V::Simd,
    batches: &[Batch<V>],
    states: &[Octet],
    friction: Friction,
) -> Measure {
    let mut errors = Errors::none(simd);
    for batch in batches {
        let rate = batch.contacts.rate(&batch.sides(states));
        batch
            .contacts
            .measure([rate, batch.impulse], friction, &mut errors);
    }
    errors.reduce()
}
