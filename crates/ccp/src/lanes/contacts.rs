//! Contacts in SIMD lanes: their velocities, weights and errors. `island` has the same for one.
//!
//! Large sweeps are bound by memory bandwidth, so a contact is stored compactly: it has no tangents
//! and no Jacobians, and its impulse is a vector in world axes.

use std::hint::select_unpredictable;

use fearless_simd::{f64x4, prelude::*};

use super::octet::{Octet, total};
use super::vectors::{Inertia, Side, Tensor, Vectors, inverse_or_zero};
use super::wide::{MAX_LANES, Wide};
use crate::measure::Measure;
use crate::partition::{IslandView, NONE};
use crate::settings::Friction;

/// A contact in each lane. An empty lane has two immovable bodies and all zeros, so its impulse
/// stays zero. The fields that every sweep reads come first.
#[derive(Clone)]
#[repr(C)]
pub struct ContactBatch<V: Wide> {
    /// The local ids of each lane's first and second body.
    pub bodies: [V::Indices; 2],
    /// Each lane's index among the problem's contacts.
    pub sources: V::Indices,
    pub is_compliant: bool,
    pub is_coupled: bool,
    /// Whether every body has the same inertia about all axes.
    pub is_isotropic: bool,
    /// Whether all are rigid, frictionless and without arms, so that no body turns.
    pub is_central: bool,
    pub arms: [Vectors<V>; 2],
    pub normal: Vectors<V>,
    pub bias: Vectors<V>,
    pub friction: V,
    /// The inverse effective mass along the normal.
    pub weight: V,
    /// The normal and the tangential effective mass.
    pub steps: [V; 2],
    /// The tangential velocity that a unit normal impulse adds. It is not read for spheres.
    pub coupling: Vectors<V>,
    pub compliance: V,
    /// The trace of `N_ii`.
    pub trace: V,
}

/// The fields of [`Measure`], for each lane.
#[derive(Clone, Copy)]
pub struct Errors<V: Wide> {
    worst: V,
    violation: V,
    work: f64x4<V::Simd>,
}

impl<V: Wide> Errors<V> {
    #[inline(always)]
    pub fn none(simd: V::Simd) -> Self {
        Self {
            worst: V::splat(simd, 0.0),
            violation: V::splat(simd, 0.0),
            work: f64x4::splat(simd, 0.0),
        }
    }

    #[inline(always)]
    fn record(&mut self, squared_error: V, weight: V) {
        let error = squared_error * weight;
        self.worst = self.worst.max(error);
        self.violation = self.violation.max(error * weight);
    }

    #[inline(always)]
    pub fn reduce(&self) -> Measure {
        let work = total(self.work);
        Measure {
            // A vector maximum may lose a NaN, which the sum keeps.
            worst: if work.is_nan() {
                work
            } else {
                self.worst.reduce_max()
            },
            violation: self.violation.reduce_max(),
            work,
        }
    }
}

/// The trial impulse `z`, and the error `γ − P(z)`, along the normal and across it.
pub struct Trial<V> {
    pub normal_impulse: V,
    pub tangential_impulse: Vectors<V>,
    pub normal_error: V,
    pub tangential_error: Vectors<V>,
}

impl<V: Wide> ContactBatch<V> {
    #[inline(always)]
    pub fn empty(simd: V::Simd) -> Self {
        let (zero, zeros) = (V::splat(simd, 0.0), Vectors::zeros(simd));
        Self {
            bodies: Default::default(),
            sources: Default::default(),
            is_compliant: false,
            is_coupled: false,
            is_isotropic: true,
            is_central: false,
            arms: [zeros; 2],
            normal: zeros,
            bias: zeros,
            friction: zero,
            weight: zero,
            steps: [zero; 2],
            coupling: zeros,
            compliance: zero,
            trace: zero,
        }
    }

    /// Takes one of an island's contacts for each lane, or fewer, and returns their impulses.
    #[inline(always)]
    pub fn load(&mut self, simd: V::Simd, view: &IslandView, sources: &[u32]) -> Vectors<V> {
        const EMPTY: &[[f64; 8]; 2] = &[[0.0; 8]; 2];
        let (mut numbers, mut walls) = ([EMPTY; MAX_LANES], [[&EMPTY[0]; MAX_LANES]; 2]);
        let mut has_walls = [false; 2];
        self.bodies = Default::default();
        (0..V::LEN).for_each(|lane| self.sources[lane] = NONE);
        self.compliance = V::splat(simd, 0.0);
        for (lane, &source) in (0..V::LEN).zip(sources) {
            let contact = &view.problem.contacts[source as usize];
            // The ids come from the partition, as the colouring's do, so that a caller who changes
            // a contact's bodies after `find_islands` cannot cause a data race.
            for (side, id) in view.contact_local_ids(source).into_iter().enumerate() {
                let body = view.problem.bodies[contact.bodies[side] as usize].numbers();
                walls[side][lane] = select_unpredictable(id == 0, body, &EMPTY[0]);
                has_walls[side] |= id == 0;
                self.bodies[side][lane] = id;
            }
            (self.sources[lane], numbers[lane]) = (source, contact.numbers());
            self.compliance[lane] = contact.compliance;
        }
        let [a, b, c, d, e, f, x, y] = V::gather(simd, |lane| &numbers[lane][0]);
        let [z, p, q, r, friction, u, v, w] = V::gather(simd, |lane| &numbers[lane][1]);
        self.arms = [Vectors([a, b, c]), Vectors([d, e, f])];
        (self.normal, self.bias) = (Vectors([x, y, z]), Vectors([p, q, r]));
        self.friction = friction;
        // An immovable body's velocity goes into the bias.
        for (side, sign) in [(0, -1.0), (1, 1.0)] {
            if has_walls[side] {
                let walls = Side::new(V::gather(simd, |lane| walls[side][lane]));
                self.bias = self.bias + self.velocity(side, &walls).scaled(sign);
            }
        }
        if view.start.is_none() {
            return Vectors([u, v, w]);
        }
        let mut impulses = Vectors::zeros(simd);
        for (lane, &source) in (0..V::LEN).zip(sources) {
            impulses.set(lane, view.impulse(source));
        }
        impulses
    }

    /// The fields of the records of one side's bodies.
    #[inline(always)]
    pub fn gather(&self, side: usize, table: &[Octet]) -> [V; 8] {
        V::gather(self.weight.token(), |lane| {
            &table[self.bodies[side][lane] as usize].0
        })
    }

    /// The inverse inertias of one side's bodies.
    #[inline(always)]
    pub fn inertia(&self, side: usize, table: &[Octet]) -> Tensor<V> {
        Tensor::symmetric(self.gather(side, table))
    }

    /// The velocity of the point of one side's bodies.
    #[inline(always)]
    pub fn velocity(&self, side: usize, bodies: &Side<V>) -> Vectors<V> {
        bodies.linear + bodies.angular.cross(self.arms[side])
    }

    /// The constraint velocity `u`, without the compliance term.
    #[inline(always)]
    pub fn rate(&self, [first, second]: &[Side<V>; 2]) -> Vectors<V> {
        self.velocity(1, second) - self.velocity(0, first) + self.bias
    }

    /// Computes the weights, from the sum of the inverse masses and each side's inverse inertia.
    #[inline(always)]
    pub fn prepare(&mut self, masses: V, inertias: &[impl Inertia<V>; 2]) {
        let (simd, normal) = (masses.token(), self.normal);
        let (one, [x, y, z]) = (V::splat(simd, 1.0), normal.0);
        let sign = one.copysign(z);
        let a = -one / (sign + z);
        let across = Vectors([one + sign * x * x * a, sign * x * y * a, -sign * x]);
        let beside = normal.cross(across);

        // The normal's column of `N_ii`, and its 2 × 2 block across the normal.
        let (mut column, mut block) = (normal * masses, [masses, masses, V::splat(simd, 0.0)]);
        for (arm, inertia) in self.arms.iter().zip(inertias) {
            column = column - arm.cross(inertia.spin(arm.cross(normal)));
            let (first, second) = (arm.cross(across), arm.cross(beside));
            let spin = inertia.spin(first);
            block[0] += first.dot(spin);
            block[1] += second.dot(inertia.spin(second));
            block[2] += second.dot(spin);
        }
        let ((rigid_weight, coupling), [first, second, shared]) = (column.split(normal), block);
        let half_difference = (first - second) * 0.5;
        let largest =
            (first + second) * 0.5 + (half_difference * half_difference + shared * shared).sqrt();
        self.weight = rigid_weight + self.compliance;
        self.steps = [inverse_or_zero(self.weight), inverse_or_zero(largest)];
        self.trace = self.weight + first + second;
        // A sphere's normal passes through its centre, so its coupling is only round-off.
        let is_coupled = coupling
            .dot(coupling)
            .simd_gt(self.weight * self.weight * 1e-20);
        self.coupling = coupling.or(is_coupled, Vectors::zeros(simd));
        self.is_coupled = is_coupled.any_true();
        self.is_compliant = self.compliance.simd_gt(0.0).any_true();
    }

    /// Clamps the normal impulse at zero, then the tangential one to Coulomb's limit for it.
    #[inline(always)]
    pub fn clip(&self, impulse: Vectors<V>) -> Vectors<V> {
        let (normal_impulse, tangential_impulse) = impulse.split(self.normal);
        let normal_impulse = normal_impulse.max(0.0);
        self.normal * normal_impulse
            + tangential_impulse.clamp_length(self.friction * normal_impulse)
    }

    /// The normal velocity that the law of friction holds at zero or above, and the slip.
    #[inline(always)]
    pub fn split_rate(&self, rate: Vectors<V>, load: V, law: Friction) -> (V, Vectors<V>) {
        let (mut normal_rate, slip) = rate.split(self.normal);
        if self.is_compliant {
            normal_rate += self.compliance * load;
        }
        if law == Friction::Relaxed {
            normal_rate -= self.friction * slip.dot(slip).sqrt();
        }
        (normal_rate, slip)
    }

    /// `z = γ − u/w − shift`, where `shift` is the proximal term of Newton's method.
    #[inline(always)]
    pub fn trial(
        &self,
        [rate, impulse]: [Vectors<V>; 2],
        shift: Option<Vectors<V>>,
        law: Friction,
    ) -> Trial<V> {
        let (normal_impulse, tangential_impulse) = impulse.split(self.normal);
        let (normal_rate, slip) = self.split_rate(rate, normal_impulse, law);
        let mut excess = (normal_rate * self.steps[0], slip * self.steps[1]);
        if let Some(shift) = shift {
            let (along, across) = shift.split(self.normal);
            excess = (excess.0 + along, excess.1 + across);
        }
        let (along, across) = (normal_impulse - excess.0, tangential_impulse - excess.1);
        let allowed = along.max(0.0);
        Trial {
            normal_impulse: along,
            tangential_impulse: across,
            normal_error: normal_impulse - allowed,
            tangential_error: tangential_impulse - across.clamp_length(self.friction * allowed),
        }
    }

    /// `F² w`.
    #[inline(always)]
    pub fn merit(&self, trial: &Trial<V>) -> V {
        trial.normal_error * trial.normal_error * self.weight
            + trial.tangential_error.dot(trial.tangential_error) * inverse_or_zero(self.steps[1])
    }

    /// Accumulates the errors that the contacts would have at this velocity `u` and this impulse.
    #[inline(always)]
    pub fn measure(&self, [rate, impulse]: [Vectors<V>; 2], law: Friction, errors: &mut Errors<V>) {
        let mut work = impulse.dot(rate);
        if self.is_compliant {
            let normal_impulse = impulse.dot(self.normal);
            work += self.compliance * normal_impulse * normal_impulse * 0.5;
        }
        work.add_to(&mut errors.work);
        let trial = self.trial([rate, impulse], None, law);
        errors.record(trial.normal_error * trial.normal_error, self.weight);
        errors.record(
            trial.tangential_error.dot(trial.tangential_error),
            inverse_or_zero(self.steps[1]),
        );
    }

    /// The same with no impulse, which needs no square root.
    #[inline(always)]
    pub fn measure_unloaded(&self, rate: Vectors<V>, law: Friction, errors: &mut Errors<V>) {
        let (normal_rate, slip) = self.split_rate(rate, V::splat(self.weight.token(), 0.0), law);
        let push = (normal_rate * self.steps[0]).min(0.0);
        let (grip, stop) = (push * self.friction, slip * self.steps[1]);
        errors.record(push * push, self.weight);
        errors.record(
            stop.dot(stop).min(grip * grip),
            inverse_or_zero(self.steps[1]),
        );
    }
}
