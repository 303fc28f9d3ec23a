//! The bodies, contacts and rows of a gang. Each holds one from every island, at the same place in its outline.

use fearless_simd::{Simd, f64x4, prelude::*};
use nalgebra::{Matrix6, Vector6};

use crate::block_lu::BlockLu;
use crate::lanes::{Batch, Errors, Mask, Numbers, Side, Tensor, Vectors};
use crate::partition::Part;
use crate::{Body, Friction};

type Factors<S> = BlockLu<Numbers<S>>;

/// Adds a linear and an angular part to six numbers.
#[inline(always)]
fn add_to<S: Simd>(column: &mut [Numbers<S>; 6], [linear, angular]: [Vectors<S>; 2]) {
    for axis in 0..3 {
        column[axis] += linear.0[axis];
        column[axis + 3] += angular.0[axis];
    }
}

pub struct Bodies<S: Simd> {
    free: Side<S>,
    /// With their present velocities, or within a step with the change of those.
    pub now: Side<S>,
    inverse_inertia: Tensor<S>,
    /// The sum of the constraints' impulses, linear and angular.
    pub impulse: [Vectors<S>; 2],
}

impl<S: Simd> Bodies<S> {
    /// Immovable ones.
    pub fn new(simd: S) -> Self {
        let zeros = Vectors::zeros(simd);
        let still = Side {
            linear: zeros,
            angular: zeros,
            inverse_mass: zeros.0[0],
        };
        Self {
            free: still,
            now: still,
            inverse_inertia: Tensor([zeros; 3]),
            impulse: [zeros; 2],
        }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, body: &Body) {
        let velocity = &body.velocity.data.0[0];
        self.free.linear.set(lane, &velocity[..3]);
        self.free.angular.set(lane, &velocity[3..]);
        self.free.inverse_mass[lane] = body.inverse_mass;
        for (target, column) in self
            .inverse_inertia
            .0
            .iter_mut()
            .zip(&body.inverse_inertia.data.0)
        {
            target.set(lane, column);
        }
    }

    #[inline(always)]
    pub fn liveliness(&self) -> Numbers<S> {
        let (free, [x, y, z]) = (&self.free, &self.inverse_inertia.0);
        free.linear.dot(free.linear) / free.inverse_mass
            + free.angular.dot(free.angular) * 3.0 / (x.0[0] + y.0[1] + z.0[2])
    }

    /// `v = v_free + M⁻¹ D γ`.
    #[inline(always)]
    pub fn respond(&mut self) {
        self.now.linear = self.free.linear + self.impulse[0] * self.free.inverse_mass;
        self.now.angular = self.free.angular + self.inverse_inertia.times(self.impulse[1]);
    }

    /// `½ ΔvᵀMΔv`.
    #[inline(always)]
    pub fn energy_of_change(&self) -> Numbers<S> {
        let [linear, angular] = self.impulse;
        (linear.dot(linear) * self.free.inverse_mass
            + angular.dot(self.inverse_inertia.times(angular)))
            * 0.5
    }

    #[inline(always)]
    pub fn write_mass(&self, block: &mut Matrix6<Numbers<S>>) {
        let (mass, [a, b, c]) = (self.free.inverse_mass.recip(), self.inverse_inertia.0);
        // Scaled first, as in `System::mass`.
        let [a, b, c] = [a * mass, b * mass, c * mass];
        let cofactors = [b.cross(c), c.cross(a), a.cross(b)];
        let scale = mass / a.dot(cofactors[0]);
        for (axis, cofactors) in cofactors.into_iter().enumerate() {
            block.data.0[axis][axis] = mass;
            block.data.0[axis + 3][3..].copy_from_slice(&(cofactors * scale).0);
        }
    }
}

pub struct Contacts<S: Simd> {
    pub batch: Batch,
    rate: Vectors<S>,
    /// `g` and `K`.
    offset: Vectors<S>,
    gain: Tensor<S>,
}

impl<S: Simd> Contacts<S> {
    pub fn new(simd: S) -> Self {
        let zeros = Vectors::zeros(simd);
        Self {
            batch: Batch::default(),
            rate: zeros,
            offset: zeros,
            gain: Tensor([zeros; 3]),
        }
    }

    #[inline(always)]
    fn simd(&self) -> S {
        self.rate.0[0].simd
    }

    #[inline(always)]
    fn places(&self) -> [usize; 2] {
        let [first, second] = self.batch.bodies;
        [first[0] as usize, second[0] as usize]
    }

    #[inline(always)]
    fn impulse(&self) -> Vectors<S> {
        Vectors::load(self.simd(), &self.batch.impulse)
    }

    #[inline(always)]
    pub fn prepare(&mut self, bodies: &[Bodies<S>], unloaded: &mut Errors<S>) {
        let (simd, [a, b]) = (self.simd(), self.places());
        let (a, b, batch) = (&bodies[a], &bodies[b], &mut self.batch);
        batch.prepare(
            simd,
            [&a.free, &b.free],
            [&a.inverse_inertia, &b.inverse_inertia],
        );
        let rate = batch.rate(simd, [&a.free, &b.free]);
        batch.measure(
            simd,
            [rate, Vectors::zeros(simd)],
            Friction::Exact,
            unloaded,
        );
    }

    /// Adds their impulses to the bodies', and returns their stress.
    #[inline(always)]
    pub fn push(&self, bodies: &mut [Bodies<S>]) -> Numbers<S> {
        let (simd, impulse, [a, b]) = (self.simd(), self.impulse(), self.places());
        let [linear, angular] = bodies[a].impulse;
        bodies[a].impulse = [
            linear - impulse,
            angular - self.batch.torque(simd, 0, impulse),
        ];
        let [linear, angular] = bodies[b].impulse;
        bodies[b].impulse = [
            linear + impulse,
            angular + self.batch.torque(simd, 1, impulse),
        ];
        impulse.dot(impulse) * self.batch.weight(simd)
    }

    #[inline(always)]
    pub fn measure(&mut self, bodies: &[Bodies<S>], errors: &mut Errors<S>) {
        let (simd, [a, b]) = (self.simd(), self.places());
        self.rate = self.batch.rate(simd, [&bodies[a].now, &bodies[b].now]);
        self.batch
            .measure(simd, [self.rate, self.impulse()], Friction::Exact, errors);
    }

    #[inline(always)]
    pub fn assemble(
        &mut self,
        (sigma, evening): (f64, Numbers<S>),
        factors: &mut Factors<S>,
        change: &mut [Vector6<Numbers<S>>],
    ) {
        let (simd, places) = (self.simd(), self.places());
        (self.offset, self.gain) = self.batch.linearise(simd, self.rate, sigma, evening);
        let signs = [f64x4::splat(simd, -1.0), f64x4::splat(simd, 1.0)];
        for right in (0..2).filter(|&side| places[side] > 0) {
            let offset = self.offset * signs[right];
            add_to(
                &mut change[places[right] - 1].data.0[0],
                [offset, self.batch.torque(simd, right, offset)],
            );
            // The impulse that answers each of the body's six velocities.
            let ([a, b, c], Vectors([x, y, z])) =
                (self.gain.0, Vectors::load(simd, &self.batch.arms[right]));
            let answers = [a, b, c, c * y - b * z, a * z - c * x, b * x - a * y];
            for left in (0..2).filter(|&side| places[side] > 0) {
                let block = factors.block(places[left] - 1, places[right] - 1);
                for (column, &answer) in block.data.0.iter_mut().zip(&answers) {
                    let answer = answer * signs[usize::from(left == right)];
                    add_to(column, [answer, self.batch.torque(simd, left, answer)]);
                }
            }
        }
    }

    /// `Δγ = g − K J Δv` in the open lanes, kept within the cones. Returns `Δγ²`.
    #[inline(always)]
    pub fn follow(&mut self, changes: &[Bodies<S>], open: Mask<S>) -> Numbers<S> {
        let (simd, old, [a, b]) = (self.simd(), self.impulse(), self.places());
        let change = self
            .batch
            .relative(simd, [&changes[a].now, &changes[b].now]);
        let new = self
            .batch
            .allowed(simd, old + (self.offset - self.gain.times(change)));
        new.or(open, old).store(&mut self.batch.impulse);
        (new - old).dot(new - old)
    }
}

pub struct Rows<S: Simd> {
    pub places: [usize; 2],
    /// By side, linear and angular.
    jacobians: [[Vectors<S>; 2]; 2],
    bias: Numbers<S>,
    compliance: Numbers<S>,
    bounds: [Numbers<S>; 2],
    pub impulse: Numbers<S>,
    /// `N_ii` with the compliance, and its inverse.
    weight: Numbers<S>,
    step: Numbers<S>,
    rate: Numbers<S>,
    /// `g` and `K`.
    offset: Numbers<S>,
    gain: Numbers<S>,
}

impl<S: Simd> Rows<S> {
    pub fn new(simd: S) -> Self {
        let zero = f64x4::splat(simd, 0.0);
        Self {
            places: [0; 2],
            jacobians: [[Vectors::zeros(simd); 2]; 2],
            bias: zero,
            compliance: zero,
            bounds: [zero; 2],
            impulse: zero,
            weight: zero,
            step: zero,
            rate: zero,
            offset: zero,
            gain: zero,
        }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, part: &Part, source: u32, warm_start: f64) {
        let row = &part.problem.rows()[source as usize];
        let mut bias = row.bias;
        for (side, term) in (0..2).zip(part.problem.terms(source as usize)) {
            self.places[side] = part.places[term.body as usize] as usize;
            if self.places[side] == 0 {
                bias += part.problem.rate(std::slice::from_ref(term));
            }
            let jacobian = &term.jacobian.data.0[0];
            self.jacobians[side][0].set(lane, &jacobian[..3]);
            self.jacobians[side][1].set(lane, &jacobian[3..]);
        }
        (self.bias[lane], self.compliance[lane]) = (bias, row.compliance);
        [self.bounds[0][lane], self.bounds[1][lane]] = row.bounds;
        self.impulse[lane] = row.impulse * warm_start;
    }

    #[inline(always)]
    fn along(&self, [a, b]: [&Side<S>; 2]) -> Numbers<S> {
        let [first, second] = &self.jacobians;
        (first[0].dot(a.linear) + first[1].dot(a.angular))
            + (second[0].dot(b.linear) + second[1].dot(b.angular))
    }

    #[inline(always)]
    fn allowed(&self, impulse: Numbers<S>) -> Numbers<S> {
        impulse.max(self.bounds[0]).min(self.bounds[1])
    }

    /// `γ − P(γ − u/w)`, which within the bounds is `u/w` to the last digit, and where it is within them.
    #[inline(always)]
    fn error(&self, rate: Numbers<S>, impulse: Numbers<S>) -> (Numbers<S>, Mask<S>) {
        let excess = rate * self.step;
        let trial = impulse - excess;
        let is_within = self.bounds[0].simd_lt(trial) & trial.simd_lt(self.bounds[1]);
        let error = is_within.select(excess, impulse - self.allowed(trial));
        (error, is_within)
    }

    #[inline(always)]
    pub fn prepare(&mut self, bodies: &[Bodies<S>], unloaded: &mut Errors<S>) {
        let (sides, mut weight) = (
            [&bodies[self.places[0]], &bodies[self.places[1]]],
            self.compliance,
        );
        for (body, &[linear, angular]) in sides.iter().zip(&self.jacobians) {
            weight += linear.dot(linear) * body.free.inverse_mass
                + angular.dot(body.inverse_inertia.times(angular));
        }
        let (zero, one) = (
            f64x4::splat(weight.simd, 0.0),
            f64x4::splat(weight.simd, 1.0),
        );
        self.weight = weight.simd_gt(zero).select(weight, one);
        (self.step, self.impulse) = (one / self.weight, self.allowed(self.impulse));
        let (error, _) = self.error(
            self.along([&sides[0].free, &sides[1].free]) + self.bias,
            zero,
        );
        unloaded.note(error * error, self.weight);
    }

    /// Adds their impulses to the bodies', and returns the stress of those that only push.
    #[inline(always)]
    pub fn push(&self, bodies: &mut [Bodies<S>]) -> Numbers<S> {
        for (&place, &[linear, angular]) in self.places.iter().zip(&self.jacobians) {
            let sum = &mut bodies[place].impulse;
            *sum = [
                sum[0] + linear * self.impulse,
                sum[1] + angular * self.impulse,
            ];
        }
        let is_one_sided =
            self.bounds[0].simd_gt(f64::NEG_INFINITY) & self.bounds[1].simd_eq(f64::INFINITY);
        is_one_sided.select(
            self.impulse * self.impulse * self.weight,
            f64x4::splat(self.weight.simd, 0.0),
        )
    }

    #[inline(always)]
    pub fn measure(&mut self, bodies: &[Bodies<S>], errors: &mut Errors<S>) {
        let give = self.compliance * self.impulse;
        self.rate = self.along([&bodies[self.places[0]].now, &bodies[self.places[1]].now])
            + self.bias
            + give;
        errors.work += self.impulse * (self.rate - give * 0.5);
        let (error, _) = self.error(self.rate, self.impulse);
        errors.note(error * error, self.weight);
    }

    /// Adds rows that are all between the same two bodies.
    #[inline(always)]
    pub fn assemble(
        rows: &mut [Self],
        sigma: f64,
        factors: &mut Factors<S>,
        change: &mut [Vector6<Numbers<S>>],
    ) {
        let (places, simd) = (rows[0].places, rows[0].bias.simd);
        let (zero, zeros) = (f64x4::splat(simd, 0.0), Vectors::zeros(simd));
        for row in rows.iter_mut() {
            // An equality with a compliance is well posed as it is.
            let is_posed = row.bounds[0].simd_eq(f64::NEG_INFINITY) & row.compliance.simd_gt(zero);
            let softness = is_posed.select(zero, zero + sigma) + row.compliance * row.step;
            let (error, is_within) = row.error(row.rate, row.impulse);
            let firmness = softness.recip();
            row.offset = is_within.select(-error * firmness, -error);
            row.gain = is_within.select(row.step * firmness, zero);
        }
        for right in (0..2).filter(|&side| places[side] > 0) {
            let mut sum = [zeros; 2];
            for row in rows.iter() {
                let [linear, angular] = row.jacobians[right];
                sum = [sum[0] + linear * row.offset, sum[1] + angular * row.offset];
            }
            add_to(&mut change[places[right] - 1].data.0[0], sum);
            for left in (0..2).filter(|&side| places[side] > 0) {
                let block = factors.block(places[left] - 1, places[right] - 1);
                for (index, column) in block.data.0.iter_mut().enumerate() {
                    let mut sum = [zeros; 2];
                    for row in rows.iter() {
                        let factor = row.jacobians[right][index / 3].0[index % 3] * row.gain;
                        let [linear, angular] = row.jacobians[left];
                        sum = [sum[0] + linear * factor, sum[1] + angular * factor];
                    }
                    add_to(column, sum);
                }
            }
        }
    }

    /// `Δγ = g − K J Δv` in the open lanes, kept within the bounds. Returns `Δγ²`.
    #[inline(always)]
    pub fn follow(&mut self, changes: &[Bodies<S>], open: Mask<S>) -> Numbers<S> {
        let change = self.along([&changes[self.places[0]].now, &changes[self.places[1]].now]);
        let (old, new) = (
            self.impulse,
            self.allowed(self.impulse + (self.offset - self.gain * change)),
        );
        self.impulse = open.select(new, old);
        (new - old) * (new - old)
    }
}
