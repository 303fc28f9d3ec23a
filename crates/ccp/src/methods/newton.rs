//! Full semismooth Newton steps on `F = 0`, within a proximal-point loop.
//!
//! The trial impulse gains a pull `σ (γ − γ_c)` toward a centre, which makes redundant contacts
//! well posed. Each constraint's step is `Δγ = g − K J Δv`, so the linear system is one in the
//! velocities, `(M + Jᵀ K J) Δv = Jᵀ g`, whose size does not grow with the number of contacts.

use fearless_simd::{Level, dispatch};
use nalgebra::{Matrix2, Matrix3, RowVector2, Vector2, Vector3};

use super::{Run, distance};
use crate::block_lu::{Block, BlockLu, add_outer};
use crate::island::{Cone, Kind, System, Trial, Unit, triple};
use crate::partition::Part;
use crate::{Friction, Method, Outcome, SolveError, Spatial, cone};

/// The first pull is the residual, within these bounds. With a slacker one, redundant contacts
/// whose states are still in doubt fight each other with huge impulses.
const FIRST_SIGMA: [f64; 2] = [1e-4, 1e-3];
/// From a residual below this the states mostly hold, so one step is first ventured with next to no pull.
pub const NEAR: f64 = 0.05;
pub const BOLD_SIGMA: f64 = 1e-8;
/// A start with a residual above this knows nothing of the loads.
const COLD: f64 = 0.9;
/// The share of its last impulse that a contact forgets as a finish begins. Redundant contacts then
/// drift toward an even load, as real pads have, and away from their cones' edges, where steps converge slowly.
pub const EVENING: f64 = 0.1;
/// With less, the matrix is too stiff for sixteen digits.
const LEAST_SIGMA: f64 = 1e-10;
/// After this many steps without progress, the iterate goes back to the centre with a firmer pull.
const PATIENCE: u32 = 12;
/// A round of no more steps than this lets the pull slacken tenfold.
const EASY_ROUND: u32 = 3;
/// The limit of the method by itself, on a heap whose factors fill in.
const MOST_BODIES: usize = 2000;

pub fn check_size(part: &Part) -> Result<(), SolveError> {
    let size = part.bodies.len();
    if size > MOST_BODIES {
        return Err(SolveError::TooLarge {
            method: Method::Newton,
            counted: "bodies",
            size,
            limit: MOST_BODIES,
        });
    }
    Ok(())
}

#[derive(Clone, Debug, Default)]
pub struct Newton {
    factors: BlockLu,
    masses: Vec<Block>,
    /// `Δv` by body, without the immovable one.
    change: Vec<Spatial>,
    /// By line: `u`, `g`, and the line's row of its unit's `K`.
    rates: Vec<f64>,
    offsets: Vec<f64>,
    gains: Vec<Vector3<f64>>,
    centre: Vec<f64>,
    /// Where to go back to when the steps go astray.
    refuge: Vec<f64>,
    best: Vec<f64>,
    before: Vec<f64>,
    sigma: f64,
}

impl Newton {
    /// Makes the present impulses the first centre. Under `Auto` that is the warm start, so
    /// that the order of the sweeps leaves no mark on how redundant contacts share a load.
    pub fn keep_start(&mut self, system: &System) {
        self.centre.clone_from(&system.impulses);
    }

    pub(super) fn solve(&mut self, run: &mut Run, part: &Part) -> Option<Outcome> {
        run.note(&run.system.measure(run.settings.friction), 0.0);
        if run.starts_done() {
            return None;
        }
        self.keep_start(run.system);
        self.lay_out(part, usize::MAX);
        self.iterate(run, run.settings.iterations, false)
    }

    /// Finishes what sweeps have begun.
    pub(super) fn finish(&mut self, run: &mut Run, steps: u32) -> Option<Outcome> {
        self.begin_finish(run);
        self.iterate(run, steps, false)
    }

    /// Finishes an island that stands, straight from its warm start.
    pub(super) fn finish_alone(&mut self, run: &mut Run, steps: u32) -> Option<Outcome> {
        self.keep_start(run.system);
        run.solved.residual = run.residual(&run.system.measure(run.settings.friction));
        self.begin_finish(run);
        self.iterate(run, steps, run.solved.residual > COLD)
    }

    fn begin_finish(&mut self, run: &mut Run) {
        run.recorder.begin_finish();
        // An island that hardly changes forgets nothing, and so can come wholly to rest.
        if !run.settings.accepts(run.first_residual) {
            let is_contact = |unit: &&Unit| matches!(unit.kind, Kind::Contact(_));
            for line in run
                .system
                .units
                .iter()
                .filter(is_contact)
                .flat_map(Unit::lines)
            {
                self.centre[line] *= 1.0 - EVENING;
            }
        }
    }

    /// Returns the block products of a step. Beyond `most_products` it gives up.
    pub fn lay_out(&mut self, part: &Part, most_products: usize) -> usize {
        self.factors.reset(part.bodies.len());
        let mut link = |pair: [u32; 2]| {
            if let [Some(a), Some(b)] = pair.map(|body| part.places[body as usize].checked_sub(1)) {
                self.factors.link(a as usize, b as usize);
            }
        };
        part.contacts
            .iter()
            .for_each(|&contact| link(part.problem.contacts[contact as usize].bodies));
        for terms in part
            .rows
            .iter()
            .map(|&row| part.problem.terms(row as usize))
        {
            for (index, term) in terms.iter().enumerate() {
                terms[..index]
                    .iter()
                    .for_each(|other| link([term.body, other.body]));
            }
        }
        self.factors.analyse(most_products)
    }

    fn iterate(&mut self, run: &mut Run, most_steps: u32, is_glued: bool) -> Option<Outcome> {
        let (friction, is_finish) = (run.settings.friction, run.settings.method == Method::Auto);
        let firm = run.solved.residual.clamp(FIRST_SIGMA[0], FIRST_SIGMA[1]);
        let mut is_bold = run.solved.residual < NEAR;
        self.sigma = if is_bold { BOLD_SIGMA } else { firm };
        self.masses.clear();
        self.masses
            .extend((1..run.system.bodies.len()).map(|body| run.system.mass(body)));
        self.offsets.resize(run.system.lines.len(), 0.0);
        self.gains.resize(run.system.lines.len(), Vector3::zeros());
        self.refuge.clone_from(&run.system.impulses);
        self.best.clone_from(&run.system.impulses);
        self.update_rates(run.system);
        let mut least = run.solved.residual;
        let (mut goal, mut tries) = (0.1 * self.linearise(run.system, friction), 0);
        if is_glued {
            self.glue(run.system, run.scale);
        }
        for _ in 0..most_steps {
            self.before.clone_from(&run.system.impulses);
            // Wider instructions, with no fused ones, give the same bits sooner.
            dispatch!(Level::new(), _ => self.step(run.system));
            self.update_rates(run.system);
            let measure = run.system.measure_at(
                friction,
                |line| run.system.impulses[line],
                |line| self.rates[line],
            );
            run.note(&measure, distance(&self.before, &run.system.impulses));
            run.solved.iterations += 1;
            let residual = run.solved.residual;
            if run.is_done() || (is_finish && run.settings.accepts(residual)) {
                least = residual;
                break;
            }
            if residual < least {
                least = residual;
                self.best.clone_from(&run.system.impulses);
            }
            let merit = self.linearise(run.system, friction);
            let was_bold = std::mem::take(&mut is_bold);
            tries += 1;
            if merit <= goal {
                if run.system.is_jammed(run.scale) {
                    return Some(Outcome::Jammed);
                }
                // A round that was hard shows the contacts' states to be changing, and is not made harder yet.
                let slackening = if tries <= EASY_ROUND { 10.0 } else { 2.0 };
                self.sigma = (self.sigma / slackening).max(LEAST_SIGMA);
                self.refuge.clone_from(&run.system.impulses);
                self.centre.clone_from(&self.refuge);
            } else if was_bold || tries >= PATIENCE || !merit.is_finite() {
                if was_bold {
                    self.sigma = firm;
                } else {
                    self.sigma = (10.0 * self.sigma).min(1.0);
                    self.centre.clone_from(&self.refuge);
                }
                run.system.set_impulses(&self.refuge);
                self.update_rates(run.system);
            } else {
                continue;
            }
            (goal, tries) = (0.1 * self.linearise(run.system, friction), 0);
        }
        if run.solved.residual != least {
            run.system.set_impulses(&self.best);
            run.solved.residual = least;
        }
        admit(run.system);
        run.system.is_jammed(run.scale).then_some(Outcome::Jammed)
    }

    fn update_rates(&mut self, system: &System) {
        self.rates.clear();
        self.rates
            .extend((0..system.lines.len()).map(|line| system.rate(line)));
    }

    /// Works out `g` and `K` at the present impulses, and returns the weighted `‖F‖₂`.
    fn linearise(&mut self, system: &System, friction: Friction) -> f64 {
        let mut merit = 0.0;
        for unit in &system.units {
            if let Kind::Contact(cone) = unit.kind {
                merit += self.linearise_contact(system, unit.first, &cone, friction);
                continue;
            }
            for line in unit.lines() {
                let (impulse, weight, compliance) = (
                    system.impulses[line],
                    system.lines[line].weight,
                    system.lines[line].compliance,
                );
                let [low, high] = if let Kind::Bounded(bounds) = unit.kind {
                    bounds
                } else {
                    [f64::NEG_INFINITY, f64::INFINITY]
                };
                // An equality with a compliance is well posed as it is.
                let sigma = if low == f64::NEG_INFINITY && compliance > 0.0 {
                    0.0
                } else {
                    self.sigma
                };
                let excess = self.rates[line] / weight + sigma * (impulse - self.centre[line]);
                let (trial, softness) = (impulse - excess, sigma + compliance / weight);
                let (error, offset, gain) = if low < trial && trial < high {
                    (excess, -excess / softness, 1.0 / (softness * weight))
                } else {
                    let error = impulse - trial.max(low).min(high);
                    (error, -error, 0.0)
                };
                (self.offsets[line], self.gains[line].x) = (offset, gain);
                merit += error * error * weight;
            }
        }
        merit.sqrt()
    }

    /// Makes the coming step take every closed contact as stuck. Without that, a load would pass
    /// only one layer of a stack in each step.
    fn glue(&mut self, system: &System, scale: f64) {
        let is_closed = |unit: &&Unit| {
            matches!(unit.kind, Kind::Contact(_))
                && self.rates[unit.first] < 0.5 * scale * system.lines[unit.first].weight.sqrt()
        };
        for unit in system.units.iter().filter(is_closed) {
            for (axis, line) in unit.lines().enumerate() {
                let of = &system.lines[line];
                let gain = 1.0 / (self.sigma * of.weight + of.compliance);
                self.offsets[line] = -self.rates[line] * gain;
                self.gains[line] = Vector3::ith(axis, gain);
            }
        }
    }

    fn linearise_contact(
        &mut self,
        system: &System,
        first: usize,
        cone: &Cone,
        friction: Friction,
    ) -> f64 {
        let (impulse, rate, sigma) = (
            triple(&system.impulses, first),
            triple(&self.rates, first),
            self.sigma,
        );
        let shift = (impulse - triple(&self.centre, first)) * sigma;
        let Trial {
            impulse: trial,
            error,
        } = system.try_contact(first, cone, friction, [impulse, rate, shift]);
        let (normal_weight, weight) = (system.lines[first].weight, system.lines[first + 1].weight);
        let (mut offset, mut gain) = (-error, Matrix3::zeros());
        if trial.x > 0.0 {
            let softness = sigma + system.lines[first].compliance / normal_weight;
            let lift = if friction == Friction::Relaxed {
                rate.yz().try_normalize(0.0).unwrap_or_default() * -cone.friction
            } else {
                Vector2::zeros()
            };
            let normal_gain = cone::join(1.0, lift).transpose() / (softness * normal_weight);
            offset.x /= softness;
            gain.set_row(0, &normal_gain);
            let (grip, pull) = (cone.friction * trial.x, trial.yz().norm());
            let (across, across_gain) = if pull < grip {
                (-error.yz() / sigma, Matrix2::identity() / (sigma * weight))
            } else {
                // Sliding: friction follows the normal impulse along the slip, and turns with it across.
                let along = trial.yz().try_normalize(0.0).unwrap_or(Vector2::x());
                let (beside, share) = (
                    Vector2::new(-along.y, along.x),
                    if pull > 0.0 { grip / pull } else { 0.0 },
                );
                let turning = 1.0 - share * (1.0 - sigma);
                gain.fixed_rows_mut::<2>(1)
                    .copy_from(&(along * normal_gain * cone.friction));
                let forward = cone.friction * (offset.x + error.x) - error.yz().dot(&along);
                (
                    along * forward - beside * (error.yz().dot(&beside) / turning),
                    beside * RowVector2::new(beside.x, beside.y) * (share / (weight * turning)),
                )
            };
            offset = cone::join(offset.x, across);
            let mut tangential = gain.fixed_view_mut::<2, 2>(1, 1);
            tangential += across_gain;
        }
        for index in 0..3 {
            (self.offsets[first + index], self.gains[first + index]) =
                (offset[index], gain.row(index).transpose());
        }
        error.x * error.x * normal_weight + error.yz().norm_squared() * weight
    }

    /// Solves the linearised problem and moves the impulses to its answer.
    #[inline(always)]
    fn step(&mut self, system: &mut System) {
        self.assemble(system);
        self.factors.factor();
        self.factors.solve(&mut self.change);
        for index in 0..system.units.len() {
            let unit = system.units[index];
            let mut changes = Spatial::zeros();
            for (change, line) in changes.iter_mut().zip(unit.lines()) {
                *change = system.along(line, |body| &self.change[body - 1]);
            }
            for (index, line) in unit.lines().enumerate() {
                let gain = self.gains[line];
                let answer = if let Kind::Contact(_) = unit.kind {
                    gain.dot(&changes.xyz())
                } else {
                    gain.x * changes[index]
                };
                system.set_impulse(line, system.impulses[line] + self.offsets[line] - answer);
            }
        }
    }

    #[inline(always)]
    fn assemble(&mut self, system: &System) {
        let Self {
            factors,
            change,
            offsets,
            gains,
            ..
        } = self;
        factors.fill(0.0);
        for (body, mass) in self.masses.iter().enumerate() {
            *factors.block(body, body) = *mass;
        }
        change.clear();
        change.resize(self.masses.len(), Spatial::zeros());
        for unit in &system.units {
            let is_contact = matches!(unit.kind, Kind::Contact(_));
            for line in unit.lines() {
                let (terms, gain) = (system.jacobians(line), gains[line]);
                let is_slack = gain.x == 0.0 && (!is_contact || gain == Vector3::zeros());
                if is_slack && offsets[line] == 0.0 {
                    continue;
                }
                for (side, right) in terms.iter().enumerate() {
                    change[right.body as usize - 1] += right.jacobian * offsets[line];
                    let of = |other: usize| &system.jacobians(unit.first + other)[side].jacobian;
                    let stiff = if is_contact {
                        of(0) * gain.x + of(1) * gain.y + of(2) * gain.z
                    } else {
                        right.jacobian * gain.x
                    };
                    for left in terms {
                        add_outer(
                            factors.block(left.body as usize - 1, right.body as usize - 1),
                            &left.jacobian,
                            &stiff,
                        );
                    }
                }
            }
        }
    }
}

/// Brings the impulses within their cones and bounds, which Newton's steps meet only to the residual.
fn admit(system: &mut System) {
    for index in 0..system.units.len() {
        let unit = system.units[index];
        match unit.kind {
            Kind::Contact(cone) => {
                let allowed = cone::clip(triple(&system.impulses, unit.first), cone.friction);
                unit.lines()
                    .zip(allowed.iter())
                    .for_each(|(line, impulse)| system.set_impulse(line, *impulse));
            }
            Kind::Bounded([low, high]) => {
                system.set_impulse(unit.first, system.impulses[unit.first].max(low).min(high))
            }
            Kind::Equalities { .. } => {}
        }
    }
}
