//! Newton's finish for four small islands of one build, side by side.
//!
//! In a crowd most islands are a bold step or two from their answer.
//! A gang takes only such steps, and leaves an island that needs more to be solved by itself.
//! Lanes never mix, so an island's answer does not depend on its company.

mod constraints;
mod muster;

use std::time::Instant;

use fearless_simd::{Level, Simd, dispatch, f64x4, mask64x4, prelude::*};
use nalgebra::{ArrayStorage, Vector6};

use super::newton::{BOLD_SIGMA, EVENING, NEAR};
use super::{Answers, Ending};
use crate::block_lu::{BlockLu, Entry};
use crate::island::{LIVELINESS, SUSPECT};
use crate::lanes::{Errors, LANES, Mask, Numbers, Vectors};
use crate::partition::Part;
use crate::{Iteration, Settings, Solved, Spatial, Trace};
use constraints::{Bodies, Contacts, Rows};
pub use muster::Muster;

/// An island that needs more steps than these has contacts whose states are in doubt.
const MOST_STEPS: u32 = 6;

/// A gang for whichever instruction set is in use. Its numbers are of that set's own type.
trait AnyGang: Send {
    /// Writes the answers of those islands that it can solve, and says which they are.
    fn solve(&mut self, job: &Job, answers: &mut Answers) -> [bool; LANES];
}

/// Up to four islands with the same outline.
struct Job<'a> {
    parts: &'a [Part<'a>],
    /// The places of the bodies of each contact, then of each row.
    outline: &'a [[u32; 2]],
    settings: &'a Settings,
    tracing: bool,
}

fn new_gang(level: Level) -> Box<dyn AnyGang> {
    dispatch!(level, simd => Box::new(Gang::new(simd)) as Box<dyn AnyGang>)
}

struct Gang<S: Simd> {
    simd: S,
    /// The outline for which the factors are laid out.
    outline: Vec<[u32; 2]>,
    /// The first stands for all immovable ones.
    bodies: Vec<Bodies<S>>,
    contacts: Vec<Contacts<S>>,
    rows: Vec<Rows<S>>,
    factors: BlockLu<Numbers<S>>,
    /// `Δv` by body, without the immovable one.
    change: Vec<Vector6<Numbers<S>>>,
    traces: [Trace; LANES],
}

impl<S: Simd> Entry for Numbers<S> {
    #[inline(always)]
    fn inverse(self) -> Self {
        f64x4::splat(self.simd, 1.0) / self
    }
}

impl<S: Simd> AnyGang for Gang<S> {
    fn solve(&mut self, job: &Job, answers: &mut Answers) -> [bool; LANES] {
        self.lay_out(job);
        let solved = self.simd.vectorize(
            #[inline(always)]
            || self.iterate(job),
        );
        for (lane, part) in job.parts.iter().enumerate() {
            if let Some(solved) = solved[lane] {
                self.answer(lane, part, solved, answers);
            }
        }
        solved.map(|solved| solved.is_some())
    }
}

impl<S: Simd> Gang<S> {
    fn new(simd: S) -> Self {
        Self {
            simd,
            outline: Vec::new(),
            bodies: Vec::new(),
            contacts: Vec::new(),
            rows: Vec::new(),
            factors: BlockLu::default(),
            change: Vec::new(),
            traces: Default::default(),
        }
    }

    /// Copies the islands in. A lane without one keeps what it had, and is never read.
    fn lay_out(&mut self, job: &Job) {
        let (simd, model) = (self.simd, &job.parts[0]);
        if self.outline != job.outline {
            job.outline.clone_into(&mut self.outline);
            self.factors.reset(model.bodies.len());
            for &[a, b] in job.outline.iter().filter(|places| !places.contains(&0)) {
                self.factors.link(a as usize - 1, b as usize - 1);
            }
            self.factors.analyse(usize::MAX);
        }
        self.bodies
            .resize_with(model.bodies.len() + 1, || Bodies::new(simd));
        self.contacts
            .resize_with(model.contacts.len(), || Contacts::new(simd));
        self.rows.resize_with(model.rows.len(), || Rows::new(simd));
        let warm_start = job.settings.warm_start;
        for (lane, part) in (0..LANES).zip(job.parts) {
            for (bodies, &body) in self.bodies[1..].iter_mut().zip(part.bodies) {
                bodies.set(lane, &part.problem.bodies[body as usize]);
            }
            for (contacts, &source) in self.contacts.iter_mut().zip(part.contacts) {
                contacts.batch.set(lane, part, source, warm_start);
            }
            for (rows, &source) in self.rows.iter_mut().zip(part.rows) {
                rows.set(lane, part, source, warm_start);
            }
        }
    }

    #[inline(always)]
    fn iterate(&mut self, job: &Job) -> [Option<Solved>; LANES] {
        let (simd, tolerance) = (self.simd, job.settings.tolerance);
        let began = job.tracing.then(Instant::now);
        let scale = self.prepare();
        let mut open = mask64x4::from_bitmask(simd, (1 << job.parts.len()) - 1);
        let (mut solved, mut moved) = ([None; LANES], f64x4::splat(simd, 0.0));
        self.traces.iter_mut().for_each(Trace::clear);
        for iterations in 0..=MOST_STEPS {
            let (errors, stress) = self.measure();
            let residual = errors.worst.sqrt() / scale;
            if let Some(began) = began {
                let seconds = began.elapsed().as_secs_f64() / job.parts.len() as f64;
                self.record(open, &errors, [residual, moved], seconds);
            }
            // As in `Run::starts_done`, a start must be far within the tolerance.
            let goal = if iterations == 0 { 1e-3 } else { 1.0 } * tolerance;
            let is_sound =
                errors.work.abs().simd_lt(f64::INFINITY) & stress.sqrt().simd_lt(scale * SUSPECT);
            let is_done = open & is_sound & residual.simd_le(goal);
            for (lane, solved) in solved.iter_mut().enumerate() {
                if is_done.test(lane) {
                    *solved = Some(Solved {
                        residual: residual[lane],
                        iterations,
                    });
                }
            }
            open = open & is_sound & !is_done;
            if open.all_false() || iterations == MOST_STEPS {
                break;
            }
            // From a start that is not near, the last impulses say nothing of how to share a load.
            let first = residual.simd_gt(tolerance).select(
                f64x4::splat(simd, f64::from(iterations == 0)),
                f64x4::splat(simd, 0.0),
            );
            let evening = residual.simd_lt(NEAR).select(first * EVENING, first);
            moved = self.step(open, evening).sqrt();
        }
        solved
    }

    /// Works out the weights, and returns the residual's divisor as `System::scale` does.
    #[inline(always)]
    fn prepare(&mut self) -> Numbers<S> {
        let (mut unloaded, mut liveliness) =
            (Errors::none(self.simd), f64x4::splat(self.simd, 0.0));
        for contacts in &mut self.contacts {
            contacts.prepare(&self.bodies, &mut unloaded);
        }
        for rows in &mut self.rows {
            rows.prepare(&self.bodies, &mut unloaded);
        }
        for bodies in &self.bodies[1..] {
            liveliness = liveliness.max(bodies.liveliness());
        }
        unloaded
            .worst
            .max(liveliness * LIVELINESS)
            .sqrt()
            .max(1e-100)
    }

    /// Brings the velocities up to the impulses. Returns the errors, and a bound on `Σ w γ²` of what only pushes.
    #[inline(always)]
    fn measure(&mut self) -> (Errors<S>, Numbers<S>) {
        let (mut errors, mut stress) = (Errors::none(self.simd), f64x4::splat(self.simd, 0.0));
        for bodies in &mut self.bodies {
            bodies.impulse = [Vectors::zeros(self.simd); 2];
        }
        for contacts in &self.contacts {
            stress += contacts.push(&mut self.bodies);
        }
        for rows in &self.rows {
            stress += rows.push(&mut self.bodies);
        }
        for bodies in &mut self.bodies[1..] {
            bodies.respond();
        }
        for contacts in &mut self.contacts {
            contacts.measure(&self.bodies, &mut errors);
        }
        for rows in &mut self.rows {
            rows.measure(&self.bodies, &mut errors);
        }
        (errors, stress)
    }

    /// Solves `(M + Jᵀ K J) Δv = Jᵀ g`, and moves the open lanes' impulses. Returns `Σ Δγ²`.
    #[inline(always)]
    fn step(&mut self, open: Mask<S>, evening: Numbers<S>) -> Numbers<S> {
        let Self {
            factors, change, ..
        } = self;
        let zero = f64x4::splat(self.simd, 0.0);
        factors.fill(zero);
        change.clear();
        change.resize(
            self.bodies.len() - 1,
            Vector6::from_array_storage(ArrayStorage([[zero; 6]])),
        );
        for (index, bodies) in self.bodies[1..].iter().enumerate() {
            bodies.write_mass(factors.block(index, index));
        }
        for contacts in &mut self.contacts {
            contacts.assemble((BOLD_SIGMA, evening), factors, change);
        }
        for rows in self.rows.chunk_by_mut(|a, b| a.places == b.places) {
            Rows::assemble(rows, BOLD_SIGMA, factors, change);
        }
        factors.factor();
        factors.solve(change);

        for (bodies, change) in self.bodies[1..].iter_mut().zip(&*change) {
            let [x, y, z, p, q, r] = change.data.0[0];
            (bodies.now.linear, bodies.now.angular) = (Vectors([x, y, z]), Vectors([p, q, r]));
        }
        let mut moved = zero;
        for contacts in &mut self.contacts {
            moved += contacts.follow(&self.bodies, open);
        }
        for rows in &mut self.rows {
            moved += rows.follow(&self.bodies, open);
        }
        moved
    }

    #[inline(always)]
    fn record(
        &mut self,
        open: Mask<S>,
        errors: &Errors<S>,
        [residual, change]: [Numbers<S>; 2],
        seconds: f64,
    ) {
        let mut objective = errors.work;
        for bodies in &self.bodies[1..] {
            objective -= bodies.energy_of_change();
        }
        for (lane, trace) in self.traces.iter_mut().enumerate() {
            if open.test(lane) {
                let curve = match trace.method.is_empty() {
                    true => &mut trace.method,
                    false => &mut trace.finish,
                };
                curve.push(Iteration {
                    residual: residual[lane],
                    violation: errors.violation[lane].sqrt(),
                    change: change[lane],
                    objective: objective[lane],
                    seconds,
                    halved_omega: false,
                });
            }
        }
    }

    fn answer(&self, lane: usize, part: &Part, solved: Solved, answers: &mut Answers) {
        let velocities = self.bodies[1..].iter().map(|bodies| {
            let (Vectors([x, y, z]), Vectors([p, q, r])) =
                (&bodies.now.linear, &bodies.now.angular);
            Spatial::from([x, y, z, p, q, r].map(|numbers| numbers[lane]))
        });
        let bodies = part.bodies.iter().copied();
        answers.velocities.extend(bodies.zip(velocities));
        let contacts = self.contacts.iter();
        answers
            .contacts
            .extend(contacts.map(|contacts| contacts.batch.get(lane)));
        let impulses = self.rows.iter().map(|rows| rows.impulse[lane]);
        answers.rows.extend(part.rows.iter().copied().zip(impulses));
        answers.trace.merge(&self.traces[lane]);
        answers.islands.push(Ending {
            island: part.island,
            solved,
            ..Ending::default()
        });
    }
}
