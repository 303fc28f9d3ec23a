//! Sweeps over a large island's contacts, four or eight at a time and on several threads.

mod batches;
mod coloring;
mod kernels;

use nalgebra::Vector3;

use self::batches::{Batches, new_batches};
use self::coloring::Coloring;
use self::kernels::SharedBodies;
use crate::island::elimination::Elimination;
use crate::island::system::{SolverBody, System};
use crate::measure::Measure;
use crate::parallel::SharedSlice;
use crate::partition::IslandView;
use crate::pass::{Movement, Pass};
use crate::settings::{ByLanes, Friction, Lanes, Settings};
use crate::warm_start::WarmStart;

/// The coloured contacts of one island, packed into batches.
#[derive(Default)]
pub struct SimdContacts {
    coloring: Coloring,
    batches: ByLanes<Box<dyn Batches>>,
    /// The lanes in use, while the batches hold an island.
    packed: Option<Lanes>,
    /// The number of bodies for which they were packed.
    bodies: usize,
}

impl SimdContacts {
    pub fn clear(&mut self) {
        self.packed = None;
    }

    pub fn is_packed(&self) -> bool {
        self.packed.is_some()
    }

    /// Colours the island's contacts, and returns those that are left to the scalar sweep. With
    /// `all`, the coloured ones follow, in the order of the SIMD sweep.
    pub fn arrange(
        &mut self,
        view: &IslandView,
        joints: &Elimination,
        all: bool,
    ) -> impl Iterator<Item = u32> + use<'_> {
        // Batches that were packed for another colouring must not be swept with this one.
        self.clear();
        self.coloring.arrange(view, joints);
        let colored = all.then(|| self.coloring.colored()).into_iter().flatten();
        self.coloring.uncolored().chain(colored)
    }

    /// Fills the batches and applies their warm start.
    ///
    /// # Safety
    ///
    /// `view` must be the one last given to [`Self::arrange`], so that the colouring holds for its
    /// contacts.
    pub unsafe fn pack(
        &mut self,
        view: &IslandView,
        system: &mut System,
        settings: &Settings,
    ) -> WarmStart {
        let shared = SharedBodies {
            states: SharedSlice::new(SolverBody::octets_mut(&mut system.solver_bodies)),
            inertias: &system.inertias,
        };
        (self.packed, self.bodies) = (Some(settings.lanes), system.free.len());
        let batches = self.batches.get(settings.lanes, new_batches);
        // SAFETY: the caller guarantees that the colouring is that of `view`.
        unsafe {
            batches.pack(
                &self.coloring,
                (&shared, SolverBody::octets(&system.free)),
                view,
                settings,
            )
        }
    }

    pub fn sweep(&mut self, system: &mut System, pass: &Pass) -> Movement {
        let Some(lanes) = self.packed else {
            return Movement::default();
        };
        assert_eq!(system.solver_bodies.len(), self.bodies);
        let shared = SharedBodies {
            states: SharedSlice::new(SolverBody::octets_mut(&mut system.solver_bodies)),
            inertias: &system.inertias,
        };
        let bodies = (&shared, pass.frozen.map(SolverBody::octets));
        // SAFETY: `arrange` has not changed the colouring since `pack`, or `packed` would be `None`.
        unsafe {
            self.batches
                .get(lanes, new_batches)
                .sweep(&self.coloring, bodies, pass)
        }
    }

    pub fn measure(&mut self, solver_bodies: &[SolverBody], friction: Friction) -> Measure {
        self.packed.map_or_else(Measure::default, |lanes| {
            let batches = self.batches.get(lanes, new_batches);
            batches.measure(&self.coloring, SolverBody::octets(solver_bodies), friction)
        })
    }

    /// Restores the impulses from before the latest sweep.
    pub fn undo(&mut self) {
        if let Some(lanes) = self.packed {
            self.batches.get(lanes, new_batches).undo();
        }
    }

    /// Multiplies the impulses of the warm start, and leaves the bodies to the caller.
    pub fn scale_impulses(&mut self, factor: f64) {
        if let Some(lanes) = self.packed {
            self.batches.get(lanes, new_batches).scale_impulses(factor);
        }
    }

    /// Appends each contact's index and impulse to a list. An empty lane has the index `NONE`.
    pub fn list_impulses(&mut self, list: &mut Vec<(u32, Vector3<f64>)>) {
        if let Some(lanes) = self.packed {
            self.batches.get(lanes, new_batches).list_impulses(list);
        }
    }
}
