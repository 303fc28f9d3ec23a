//! The arithmetic of four contacts that share no movable body. `methods::plain` does the same for one.
//!
//! A contact is stored compactly, as memory traffic sets the pace of a large sweep: it has no
//! tangents and no Jacobians, and its impulse is a vector in world axes.

use fearless_simd::{Simd, f64x4, prelude::*};
use nalgebra::Vector3;

use super::{Four, Inertia, LANES, Numbers, Side, Tensor, Vectors};
use crate::Friction;
use crate::methods::Pass;
use crate::partition::Part;

/// An empty lane has two immovable bodies and all zeros, so its impulse stays zero.
/// What every sweep reads comes first.
#[derive(Clone, Debug, Default)]
#[repr(C)]
pub struct Batch {
    /// Places in the island.
    pub bodies: [[u32; LANES]; 2],
    /// Each lane's index among the problem's contacts.
    pub sources: [u32; LANES],
    /// Whether every body has the same inertia about all axes.
    pub is_round: bool,
    is_soft: bool,
    is_coupled: bool,
    pub arms: [[Four; 3]; 2],
    normal: [Four; 3],
    bias: [Four; 3],
    friction: Four,
    pub impulse: [Four; 3],
    /// The impulse before the latest sweep.
    pub before: [Four; 3],
    normal_weight: Four,
    /// The inverses of the normal and the tangential weight.
    steps: [Four; 2],
    /// The tangential velocity that a unit normal impulse adds. It is not read for spheres.
    coupling: [Four; 3],
    compliance: Four,
    eta: Four,
}

/// Lane by lane, as in `Measure`.
#[derive(Clone, Copy)]
pub struct Errors<S: Simd> {
    pub worst: Numbers<S>,
    pub violation: Numbers<S>,
    pub work: Numbers<S>,
}

impl<S: Simd> Errors<S> {
    #[inline(always)]
    pub fn none(simd: S) -> Self {
        let zero = f64x4::splat(simd, 0.0);
        Self {
            worst: zero,
            violation: zero,
            work: zero,
        }
    }

    #[inline(always)]
    pub fn note(&mut self, squared_error: Numbers<S>, weight: Numbers<S>) {
        let error = squared_error * weight;
        self.worst = self.worst.max(error);
        self.violation = self.violation.max(error * weight);
    }
}

/// An update on its way.
#[derive(Clone, Copy)]
pub struct Aim<S: Simd> {
    /// The old impulse, run ahead by the momentum.
    ahead: Vectors<S>,
    pressing: Numbers<S>,
    rubbing: Vectors<S>,
}

impl<S: Simd> Aim<S> {
    #[inline(always)]
    pub fn none(simd: S) -> Self {
        let zeros = Vectors::zeros(simd);
        Self {
            ahead: zeros,
            pressing: zeros.0[0],
            rubbing: zeros,
        }
    }
}

/// The trial impulse `γ − u/w`, and the error `γ − P(γ − u/w)`, along the normal and across it.
struct Trial<S: Simd> {
    pressing: Numbers<S>,
    rubbing: Vectors<S>,
    pressing_error: Numbers<S>,
    rubbing_error: Vectors<S>,
}

impl Batch {
    /// Puts one of an island's contacts into a lane.
    #[inline(always)]
    pub fn set(&mut self, lane: usize, part: &Part, source: u32, warm_start: f64) {
        let set = |target: &mut [Four; 3], vector: &Vector3<f64>| {
            (0..3).for_each(|axis| target[axis].0[lane] = vector[axis])
        };
        let contact = &part.problem.contacts[source as usize];
        let mut bias = contact.bias;
        for (side, sign) in [(0, -1.0), (1, 1.0)] {
            let (body, arm) = (contact.bodies[side] as usize, &contact.arms[side]);
            let place = part.places[body];
            if place == 0 {
                bias += part.problem.bodies[body].velocity_at(arm) * sign;
            }
            self.bodies[side][lane] = place;
            set(&mut self.arms[side], arm);
        }
        set(&mut self.normal, &contact.normal);
        set(&mut self.bias, &bias);
        set(&mut self.impulse, &(contact.impulse * warm_start));
        self.sources[lane] = source;
        (self.friction.0[lane], self.compliance.0[lane]) = (contact.friction, contact.compliance);
    }

    /// A lane's index among the problem's contacts, and its impulse.
    #[inline(always)]
    pub fn get(&self, lane: usize) -> (u32, Vector3<f64>) {
        let [x, y, z] = &self.impulse;
        let impulse = Vector3::new(x.0[lane], y.0[lane], z.0[lane]);
        (self.sources[lane], impulse)
    }

    /// The velocity of the second body's point relative to the first's.
    #[inline(always)]
    pub fn relative<S: Simd>(&self, simd: S, [first, second]: [&Side<S>; 2]) -> Vectors<S> {
        let on_first = first.linear + first.angular.cross(Vectors::load(simd, &self.arms[0]));
        let on_second = second.linear + second.angular.cross(Vectors::load(simd, &self.arms[1]));
        on_second - on_first
    }

    /// `u`, without the compliance's part.
    #[inline(always)]
    pub fn rate<S: Simd>(&self, simd: S, sides: [&Side<S>; 2]) -> Vectors<S> {
        self.relative(simd, sides) + Vectors::load(simd, &self.bias)
    }

    #[inline(always)]
    pub fn torque<S: Simd>(&self, simd: S, side: usize, impulse: Vectors<S>) -> Vectors<S> {
        Vectors::load(simd, &self.arms[side]).cross(impulse)
    }

    /// `N_ii × direction`.
    #[inline(always)]
    fn response<S: Simd>(
        &self,
        simd: S,
        inverse_masses: Numbers<S>,
        inertias: [&impl Inertia<S>; 2],
        direction: Vectors<S>,
    ) -> Vectors<S> {
        direction * inverse_masses
            - self.torque(simd, 0, inertias[0].spin(self.torque(simd, 0, direction)))
            - self.torque(simd, 1, inertias[1].spin(self.torque(simd, 1, direction)))
    }

    /// Works out the weights, and brings the warm start within the cones.
    #[inline(always)]
    pub fn prepare<S: Simd>(
        &mut self,
        simd: S,
        [first, second]: [&Side<S>; 2],
        inertias: [&impl Inertia<S>; 2],
    ) {
        let (normal, compliance) = (
            Vectors::load(simd, &self.normal),
            self.compliance.load(simd),
        );
        let (zero, one) = (f64x4::splat(simd, 0.0), f64x4::splat(simd, 1.0));
        let [x, y, z] = normal.0;
        let sign = one.copysign(z);
        let a = -one / (sign + z);
        let across = Vectors([one + sign * x * x * a, sign * x * y * a, -sign * x]);
        let beside = normal.cross(across);

        let masses = first.inverse_mass + second.inverse_mass;
        let (rigid_weight, coupling) = self.response(simd, masses, inertias, normal).split(normal);
        let to_across = self.response(simd, masses, inertias, across);
        let (first, shared) = (to_across.dot(across), to_across.dot(beside));
        let second = self.response(simd, masses, inertias, beside).dot(beside);
        let half_difference = (first - second) * 0.5;
        let largest =
            (first + second) * 0.5 + (half_difference * half_difference + shared * shared).sqrt();
        let (weight, is_used) = (rigid_weight + compliance, rigid_weight.simd_gt(zero));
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
        self.is_soft = compliance.simd_gt(zero).any_true();

        self.allowed(simd, Vectors::load(simd, &self.impulse))
            .store(&mut self.impulse);
        self.before = self.impulse;
    }

    /// The normal part kept from going below zero, and the rest cut to the friction which that allows.
    #[inline(always)]
    pub fn allowed<S: Simd>(&self, simd: S, impulse: Vectors<S>) -> Vectors<S> {
        let normal = Vectors::load(simd, &self.normal);
        let (pressing, rubbing) = impulse.split(normal);
        let pressing = pressing.max(0.0);
        normal * pressing + rubbing.cut(self.friction.load(simd) * pressing)
    }

    /// The first part of a sweep's update, from the contacts' rates.
    #[inline(always)]
    pub fn aim<S: Simd>(&self, simd: S, rate: Vectors<S>, pass: &Pass) -> Aim<S> {
        let (normal, friction) = (Vectors::load(simd, &self.normal), self.friction.load(simd));
        let old = Vectors::load(simd, &self.impulse);
        let ahead =
            old + (old - Vectors::load(simd, &self.before)) * f64x4::splat(simd, pass.momentum);
        let ((pressing, rubbing), (mut opening, mut slip)) =
            (ahead.split(normal), rate.split(normal));
        if self.is_soft {
            opening += self.compliance.load(simd) * pressing;
        }
        let (pressing, rubbing) = if pass.friction == Friction::Exact {
            let new = (pressing - opening * (self.steps[0].load(simd) * pass.omega)).max(0.0);
            if self.is_coupled {
                slip = slip + Vectors::load(simd, &self.coupling) * (new - pressing);
            }
            (
                new,
                rubbing - slip * (self.steps[1].load(simd) * pass.omega),
            )
        } else {
            let step = self.eta.load(simd) * pass.omega;
            let (pressing, trial) = (pressing - opening * step, rubbing - slip * step);
            // Outside the cone, the nearest point on its mantle presses harder than the trial does; inside, less.
            let on_mantle =
                (friction * trial.dot(trial).sqrt() + pressing) / (friction * friction + 1.0);
            (pressing.max(on_mantle).max(0.0), trial)
        };
        Aim {
            ahead,
            pressing,
            rubbing,
        }
    }

    /// The second part: it cuts the friction to what the pressing allows.
    #[inline(always)]
    pub fn limit<S: Simd>(&self, simd: S, aim: &mut Aim<S>) {
        aim.rubbing = aim.rubbing.cut(self.friction.load(simd) * aim.pressing);
    }

    /// The last part: it takes the new impulses, and returns the change that the bodies have yet to feel.
    #[inline(always)]
    pub fn take<S: Simd>(&mut self, simd: S, aim: &Aim<S>, lambda: f64) -> Vectors<S> {
        let old = Vectors::load(simd, &self.impulse);
        let mut new = Vectors::load(simd, &self.normal) * aim.pressing + aim.rubbing;
        if lambda != 1.0 {
            new = new * f64x4::splat(simd, lambda) + old * f64x4::splat(simd, 1.0 - lambda);
        }
        old.store(&mut self.before);
        new.store(&mut self.impulse);
        new - aim.ahead
    }

    #[inline(always)]
    pub fn weight<S: Simd>(&self, simd: S) -> Numbers<S> {
        self.normal_weight.load(simd)
    }

    #[inline(always)]
    fn trial<S: Simd>(
        &self,
        simd: S,
        rate: Vectors<S>,
        impulse: Vectors<S>,
        law: Friction,
    ) -> Trial<S> {
        let (normal, friction) = (Vectors::load(simd, &self.normal), self.friction.load(simd));
        let ((pressing, rubbing), (mut opening, slip)) =
            (impulse.split(normal), rate.split(normal));
        if self.is_soft {
            opening += self.compliance.load(simd) * pressing;
        }
        if law == Friction::Relaxed {
            opening -= friction * slip.dot(slip).sqrt();
        }
        let (along, across) = (
            pressing - opening * self.steps[0].load(simd),
            rubbing - slip * self.steps[1].load(simd),
        );
        let allowed = along.max(0.0);
        Trial {
            pressing: along,
            rubbing: across,
            pressing_error: pressing - allowed,
            rubbing_error: rubbing - across.cut(friction * allowed),
        }
    }

    /// Adds the errors that the contacts would have with this rate and this impulse.
    #[inline(always)]
    pub fn measure<S: Simd>(
        &self,
        simd: S,
        [rate, impulse]: [Vectors<S>; 2],
        law: Friction,
        errors: &mut Errors<S>,
    ) {
        errors.work += impulse.dot(rate);
        if self.is_soft {
            let pressing = impulse.dot(Vectors::load(simd, &self.normal));
            errors.work += self.compliance.load(simd) * pressing * pressing * 0.5;
        }
        let (trial, step) = (
            self.trial(simd, rate, impulse, law),
            self.steps[1].load(simd),
        );
        errors.note(
            trial.pressing_error * trial.pressing_error,
            self.weight(simd),
        );
        errors.note(
            trial.rubbing_error.dot(trial.rubbing_error),
            step.simd_gt(0.0)
                .select(step.recip(), f64x4::splat(simd, 0.0)),
        );
    }

    /// Newton's step under exact friction, as `methods::newton` has it: `g` and `K` of `Δγ = g − K Δu`.
    /// The pull `sigma` is toward the present impulse less the share `evening` of it.
    #[inline(always)]
    pub fn linearise<S: Simd>(
        &self,
        simd: S,
        rate: Vectors<S>,
        sigma: f64,
        evening: Numbers<S>,
    ) -> (Vectors<S>, Tensor<S>) {
        let (normal, friction) = (Vectors::load(simd, &self.normal), self.friction.load(simd));
        let (zero, one) = (f64x4::splat(simd, 0.0), f64x4::splat(simd, 1.0));
        let (normal_step, step) = (self.steps[0].load(simd), self.steps[1].load(simd));
        let impulse = Vectors::load(simd, &self.impulse);
        let trial = self.trial(simd, rate, impulse, Friction::Exact);
        let (grip, pull) = (
            friction * trial.pressing,
            trial.rubbing.dot(trial.rubbing).sqrt(),
        );
        let (presses, sticks) = (trial.pressing.simd_gt(zero), pull.simd_lt(grip));

        let firmness = presses.select(
            one / (self.compliance.load(simd) * normal_step + sigma),
            one,
        );
        let (pressing, rubbing) = (impulse * presses.select(evening, zero)).split(normal);
        let normal_offset = -(trial.pressing_error + pressing * sigma) * firmness;
        let normal_gain = presses.select(normal_step * firmness, zero);
        // Sliding: friction follows the normal impulse along the slip, and turns with it across.
        let per_pull = (presses & !sticks & pull.simd_gt(zero)).select(one / pull, zero);
        let (along, share) = (trial.rubbing * per_pull, grip * per_pull);
        let (beside, turning) = (normal.cross(along), one / (one - share * (1.0 - sigma)));
        let offset = normal * normal_offset
            - (trial.rubbing_error * (one / sigma) + rubbing).or(sticks, trial.rubbing_error)
            + along * (friction * (normal_offset + trial.pressing_error))
            + beside * (trial.rubbing_error.dot(beside) * (one - turning));

        let hold = sticks.select(step / sigma, zero);
        let mut gain = Tensor([
            Vectors([hold, zero, zero]),
            Vectors([zero, hold, zero]),
            Vectors([zero, zero, hold]),
        ]);
        gain.add_outer(
            normal * (normal_gain - hold) + along * (friction * normal_gain),
            normal,
        );
        gain.add_outer(beside * (share * step * turning), beside);
        (offset, gain)
    }
}
