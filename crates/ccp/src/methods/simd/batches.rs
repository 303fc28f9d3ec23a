//! An island's coloured contacts in batches as wide as the processor's registers.

use fearless_simd::{Level, Simd, dispatch, f64x4, f64x8, prelude::*};
use nalgebra::Vector3;

use super::coloring::Coloring;
use super::kernels::{Batch, SharedBodies, measure_run, start_run, sweep_run};
use crate::growth;
use crate::lanes::octet::Octet;
use crate::lanes::wide::{MAX_LANES, Wide};
use crate::measure::Measure;
use crate::parallel::{self, Grain};
use crate::partition::IslandView;
use crate::pass::{Movement, Pass};
use crate::settings::{Friction, Settings};
use crate::warm_start::WarmStart;

/// A [`BatchesOf`] with its instruction set and its width erased, as those are chosen at run time.
pub trait Batches: Send {
    /// Fills the batches and applies their warm start.
    ///
    /// # Safety
    ///
    /// `coloring` must be that of `view`.
    unsafe fn pack(
        &mut self,
        coloring: &Coloring,
        bodies: (&SharedBodies, &[Octet]),
        view: &IslandView,
        settings: &Settings,
    ) -> WarmStart;

    /// # Safety
    ///
    /// `coloring` must be the one by which the batches were packed, and the bodies as many.
    unsafe fn sweep(
        &mut self,
        coloring: &Coloring,
        bodies: (&SharedBodies, Option<&[Octet]>),
        pass: &Pass,
    ) -> Movement;

    fn measure(&mut self, coloring: &Coloring, states: &[Octet], friction: Friction) -> Measure;

    /// Restores the impulses from before the latest sweep.
    fn undo(&mut self);

    /// Multiplies the impulses of the warm start, and leaves the bodies to the caller.
    fn scale_impulses(&mut self, factor: f64);

    /// Appends each contact's index and impulse to a list. An empty lane has the index `NONE`.
    fn list_impulses(&self, list: &mut Vec<(u32, Vector3<f64>)>);
}

pub fn new_batches(level: Level) -> Box<dyn Batches> {
    fn widest<S: Simd>(simd: S) -> Box<dyn Batches> {
        if const { S::f64s::LEN >= MAX_LANES } {
            Box::new(BatchesOf::<f64x8<S>> {
                simd,
                batches: Vec::new(),
                used: 0,
            })
        } else {
            Box::new(BatchesOf::<f64x4<S>> {
                simd,
                batches: Vec::new(),
                used: 0,
            })
        }
    }
    dispatch!(level, simd => widest(simd))
}

struct BatchesOf<V: Wide> {
    simd: V::Simd,
    /// The first `used` are the island's, in the order of its colouring. The rest are spare.
    batches: Vec<Batch<V>>,
    used: usize,
}

impl<V: Wide> Batches for BatchesOf<V> {
    unsafe fn pack(
        &mut self,
        coloring: &Coloring,
        bodies: (&SharedBodies, &[Octet]),
        view: &IslandView,
        settings: &Settings,
    ) -> WarmStart {
        let simd = self.simd;
        self.used = coloring.batches(V::LEN);
        if self.used > self.batches.len() {
            if self.used > self.batches.capacity() {
                // All are packed anew, so the old list need not be held beside the new one.
                self.batches = Vec::new();
            }
            growth::make_room(&mut self.batches, self.used);
            self.batches.resize_with(self.used, || Batch::empty(simd));
        }
        let start = |sources: &[u32], batches: &mut [Batch<V>]| {
            simd.vectorize(
                #[inline(always)]
                // SAFETY: a run's contacts share no movable body with each other or with a
                // concurrent run, and no kernel writes to body zero.
                || unsafe { start_run(simd, (sources, batches), bodies, view, settings) },
            )
        };
        coloring.fold(
            &mut self.batches[..self.used],
            V::LEN,
            false,
            start,
            WarmStart::merge,
        )
    }

    unsafe fn sweep(
        &mut self,
        coloring: &Coloring,
        bodies: (&SharedBodies, Option<&[Octet]>),
        pass: &Pass,
    ) -> Movement {
        let simd = self.simd;
        let sweep = |_: &[u32], batches: &mut [Batch<V>]| {
            simd.vectorize(
                #[inline(always)]
                // SAFETY: the batches were filled by this colouring, so concurrent runs share no
                // movable body, and no kernel writes to body zero.
                || unsafe { sweep_run(simd, batches, bodies, pass) },
            )
        };
        coloring.fold(
            &mut self.batches[..self.used],
            V::LEN,
            pass.backward,
            sweep,
            Movement::merge,
        )
    }

    fn measure(&mut self, coloring: &Coloring, states: &[Octet], friction: Friction) -> Measure {
        let simd = self.simd;
        let measure = |_: &[u32], batches: &mut [Batch<V>]| {
            simd.vectorize(
                #[inline(always)]
                || measure_run(simd, batches, states, friction),
            )
        };
        coloring.fold(
            &mut self.batches[..self.used],
            V::LEN,
            false,
            measure,
            Measure::merge,
        )
    }

    fn undo(&mut self) {
        for batch in &mut self.batches[..self.used] {
            batch.impulse = batch.before;
        }
    }

    fn scale_impulses(&mut self, factor: f64) {
        let simd = self.simd;
        parallel::for_runs(&mut self.batches[..self.used], Grain::LIGHT, |batches| {
            simd.vectorize(
                #[inline(always)]
                || {
                    for batch in batches {
                        [batch.impulse, batch.before] = [batch.impulse.scaled(factor); 2];
                    }
                },
            )
        });
    }

    fn list_impulses(&self, list: &mut Vec<(u32, Vector3<f64>)>) {
        parallel::extend(list, V::LEN * self.used, Grain::LIGHT, |index| {
            let (batch, lane) = (&self.batches[index / V::LEN], index % V::LEN);
            // Adding zero drops the sign of a zero, which depends on whether the batch was skipped.
            let impulse = batch.impulse.get(lane).add_scalar(0.0);
            (batch.contacts.sources[lane], impulse)
        });
    }
}
