//! The arithmetic of eight contacts that share no movable body. `plain` does the same for one.
//!
//! A contact is stored compactly, as memory traffic sets the pace of a large sweep: it has no
//! tangents and no Jacobians, and its impulse is a vector in world axes.

use fearless_simd::{Simd, f64x8, prelude::*};

use super::lanes::{Eight, LANES, Vectors, gather};
use crate::Friction;
use crate::methods::sweeps::Pass;

/// The gathered slots of each lane's first body, then of its second.
pub type Sides<S> = [[f64x8<S>; LANES]; 2];

/// An empty lane has two immovable bodies and all zeros, so its impulse stays zero.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    pub bodies: [[u32; LANES]; 2],
    pub normal: [Eight; 3],
    pub arms: [[Eight; 3]; 2],
    pub bias: [Eight; 3],
    pub friction: Eight,
    pub impulse: [Eight; 3],
    /// The impulse before the latest sweep.
    pub before: [Eight; 3],
    normal_weight: Eight,
    /// The inverses of the normal and the tangential weight.
    steps: [Eight; 2],
    /// The tangential velocity that a unit normal impulse adds. It is not read for spheres.
    coupling: [Eight; 3],
    pub compliance: Eight,
    eta: Eight,
    /// Each lane's index among the problem's contacts; `u32::MAX` if it is empty.
    pub sources: [u32; LANES],
    /// Whether every body has the same inertia about all axes.
    pub is_round: bool,
    pub is_rigid: bool,
    is_coupled: bool,
}

/// Lane by lane, as in `Measure`.
#[derive(Clone, Copy)]
pub struct Errors<S: Simd> {
    pub worst: f64x8<S>,
    pub violation: f64x8<S>,
    pub work: f64x8<S>,
}

#[inline(always)]
fn linear<S: Simd>(slots: &[f64x8<S>; LANES]) -> Vectors<S> {
    Vectors([slots[0], slots[1], slots[2]])
}

#[inline(always)]
fn angular<S: Simd>(slots: &[f64x8<S>; LANES]) -> Vectors<S> {
    Vectors([slots[3], slots[4], slots[5]])
}

impl Batch {
    /// `u`, without the compliance's part.
    #[inline(always)]
    fn rate<S: Simd>(&self, simd: S, [first, second]: &Sides<S>) -> Vectors<S> {
        let on_first = linear(first) + angular(first).cross(Vectors::load(simd, &self.arms[0]));
        let on_second = linear(second) + angular(second).cross(Vectors::load(simd, &self.arms[1]));
        on_second - on_first + Vectors::load(simd, &self.bias)
    }

    /// The angular velocity that an impulse at the contact gives one side's body.
    #[inline(always)]
    fn spin<S: Simd>(
        &self,
        simd: S,
        side: usize,
        slots: &[f64x8<S>; LANES],
        inertias: &[Eight],
        impulse: Vectors<S>,
    ) -> Vectors<S> {
        let torque = Vectors::load(simd, &self.arms[side]).cross(impulse);
        if self.is_round {
            return torque * slots[7];
        }
        let [xx, yy, zz, xy, xz, yz, ..] = gather(simd, inertias, &self.bodies[side]);
        Vectors([
            Vectors([xx, xy, xz]).dot(torque),
            Vectors([xy, yy, yz]).dot(torque),
            Vectors([xz, yz, zz]).dot(torque),
        ])
    }

    /// Changes the gathered velocities by an impulse on the second bodies, and its opposite on the first.
    #[inline(always)]
    pub fn push<S: Simd>(
        &self,
        simd: S,
        [first, second]: &mut Sides<S>,
        inertias: &[Eight],
        impulse: Vectors<S>,
    ) {
        let (shift, spin) = (
            linear(first) - impulse * first[6],
            angular(first) - self.spin(simd, 0, first, inertias, impulse),
        );
        *first = [
            shift.0[0], shift.0[1], shift.0[2], spin.0[0], spin.0[1], spin.0[2], first[6], first[7],
        ];
        let (shift, spin) = (
            linear(second) + impulse * second[6],
            angular(second) + self.spin(simd, 1, second, inertias, impulse),
        );
        *second = [
            shift.0[0], shift.0[1], shift.0[2], spin.0[0], spin.0[1], spin.0[2], second[6],
            second[7],
        ];
    }

    /// `N_ii × direction`.
    #[inline(always)]
    fn response<S: Simd>(
        &self,
        simd: S,
        [first, second]: &Sides<S>,
        inertias: &[Eight],
        direction: Vectors<S>,
    ) -> Vectors<S> {
        direction * (first[6] + second[6])
            + self
                .spin(simd, 0, first, inertias, direction)
                .cross(Vectors::load(simd, &self.arms[0]))
            + self
                .spin(simd, 1, second, inertias, direction)
                .cross(Vectors::load(simd, &self.arms[1]))
    }

    /// Works out the weights, and brings the warm start within the cones.
    #[inline(always)]
    pub fn prepare<S: Simd>(&mut self, simd: S, sides: &Sides<S>, inertias: &[Eight]) {
        let (normal, zero, one) = (
            Vectors::load(simd, &self.normal),
            f64x8::splat(simd, 0.0),
            f64x8::splat(simd, 1.0),
        );
        let [x, y, z] = normal.0;
        let sign = one.copysign(z);
        let a = -one / (sign + z);
        let across = Vectors([one + sign * x * x * a, sign * x * y * a, -sign * x]);
        let beside = normal.cross(across);

        let (rigid_weight, coupling) = self.response(simd, sides, inertias, normal).split(normal);
        let (to_across, to_beside) = (
            self.response(simd, sides, inertias, across),
            self.response(simd, sides, inertias, beside),
        );
        let (first, second, shared) = (
            to_across.dot(across),
            to_beside.dot(beside),
            to_across.dot(beside),
        );
        let half_difference = (first - second) * 0.5;
        let largest =
            (first + second) * 0.5 + (half_difference * half_difference + shared * shared).sqrt();
        let (weight, is_used) = (
            rigid_weight + self.compliance.load(simd),
            rigid_weight.simd_gt(zero),
        );
        self.normal_weight.store(weight);
        self.steps[0].store(is_used.select(one / weight, zero));
        self.steps[1].store(is_used.select(one / largest, zero));
        self.eta
            .store(is_used.select(one * 3.0 / (weight + first + second), zero));
        coupling.store(&mut self.coupling);
        // A sphere's normal passes through its centre, and leaves only round-off here.
        self.is_coupled = coupling
            .dot(coupling)
            .simd_gt(weight * weight * 1e-20)
            .any_true();

        let (pressing, rubbing) = Vectors::load(simd, &self.impulse).split(normal);
        let pressing = pressing.max(zero);
        (normal * pressing + rubbing.cut(self.friction.load(simd) * pressing))
            .store(&mut self.impulse);
        self.before = self.impulse;
    }

    /// Updates the impulses from the velocities in `sides`, and returns their change.
    #[inline(always)]
    pub fn update<S: Simd>(&mut self, simd: S, sides: &Sides<S>, pass: &Pass) -> Vectors<S> {
        let (normal, friction, zero) = (
            Vectors::load(simd, &self.normal),
            self.friction.load(simd),
            f64x8::splat(simd, 0.0),
        );
        let old = Vectors::load(simd, &self.impulse);
        let ahead =
            old + (old - Vectors::load(simd, &self.before)) * f64x8::splat(simd, pass.momentum);
        old.store(&mut self.before);
        let ((pressing, rubbing), (mut opening, mut slip)) =
            (ahead.split(normal), self.rate(simd, sides).split(normal));
        if !self.is_rigid {
            opening += self.compliance.load(simd) * pressing;
        }
        let (new_pressing, trial) = if pass.friction == Friction::Exact {
            let new_pressing =
                (pressing - opening * (self.steps[0].load(simd) * pass.omega)).max(zero);
            if self.is_coupled {
                slip = slip + Vectors::load(simd, &self.coupling) * (new_pressing - pressing);
            }
            (
                new_pressing,
                rubbing - slip * (self.steps[1].load(simd) * pass.omega),
            )
        } else {
            let step = self.eta.load(simd) * pass.omega;
            let (pressing, trial) = (pressing - opening * step, rubbing - slip * step);
            // Outside the cone, the nearest point on its mantle presses harder than the trial does; inside, less.
            let on_mantle =
                (friction * trial.dot(trial).sqrt() + pressing) / (friction * friction + 1.0);
            (pressing.max(on_mantle).max(zero), trial)
        };
        let mut new = normal * new_pressing + trial.cut(friction * new_pressing);
        if pass.lambda != 1.0 {
            new =
                new * f64x8::splat(simd, pass.lambda) + old * f64x8::splat(simd, 1.0 - pass.lambda);
        }
        new.store(&mut self.impulse);
        new - ahead
    }

    #[inline(always)]
    pub fn weight<S: Simd>(&self, simd: S) -> f64x8<S> {
        self.normal_weight.load(simd)
    }

    /// Adds the errors that the contacts would have with this impulse.
    #[inline(always)]
    pub fn measure<S: Simd>(
        &self,
        simd: S,
        sides: &Sides<S>,
        impulse: Vectors<S>,
        law: Friction,
        errors: &mut Errors<S>,
    ) {
        let (normal, friction, zero) = (
            Vectors::load(simd, &self.normal),
            self.friction.load(simd),
            f64x8::splat(simd, 0.0),
        );
        let (rate, (pressing, rubbing)) = (self.rate(simd, sides), impulse.split(normal));
        let ((mut opening, slip), give) =
            (rate.split(normal), self.compliance.load(simd) * pressing);
        errors.work += impulse.dot(rate) + give * pressing * 0.5;
        opening += give;
        if law == Friction::Relaxed {
            opening -= friction * slip.dot(slip).sqrt();
        }
        let (allowed, step) = (
            (pressing - opening * self.steps[0].load(simd)).max(zero),
            self.steps[1].load(simd),
        );
        let rubbing_error = rubbing - (rubbing - slip * step).cut(friction * allowed);
        let (weight, tangential) = (
            self.weight(simd),
            step.simd_gt(zero).select(step.recip(), zero),
        );
        let (along, across) = (
            (pressing - allowed) * (pressing - allowed) * weight,
            rubbing_error.dot(rubbing_error) * tangential,
        );
        errors.worst = errors.worst.max(along.max(across));
        errors.violation = errors
            .violation
            .max((along * weight).max(across * tangential));
    }
}
