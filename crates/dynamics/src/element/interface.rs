//! What the step asks of a force element.

use std::any::Any;
use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};

use trunnion_ccp::Problem;

use crate::body::RigidBody;
use crate::ledger::Work;
use crate::linearization::Assessment;
use crate::link::Kinematics;
use crate::modes::Laws;
use crate::rows::{Rows, Solution};

/// A force element, with its rows, its state and its energy.
pub(crate) trait Element: Any + Debug + Send + Sync + UnwindSafe + RefUnwindSafe {
    /// The bodies on which it acts.
    fn bodies(&self) -> &[u32];

    /// Adds its rows. Within one interval this may be called again with better paths, and must then
    /// add rows on the same bodies.
    fn push_rows(&mut self, kinematics: &Kinematics, rows: &mut Rows);

    /// Reports how well each of its links held in a solve, so that the step can iterate or split.
    fn assess(
        &self,
        kinematics: &Kinematics,
        problem: &Problem,
        report: &mut dyn FnMut(Assessment),
    );

    /// Keeps the forces of a solved interval, before the bodies move, and books what it supplied or lost.
    fn commit(&mut self, solution: &Solution, work: &mut Work);

    /// Says what the rows that it last added do in a small motion. For natural frequencies, any
    /// that it leaves out is rigid.
    fn report_laws(&self, _laws: &mut Laws) {}

    /// The energy that it stores, in joules.
    fn energy(&self, bodies: &[RigidBody]) -> f64;

    fn clone_box(&self) -> Box<dyn Element>;
}

impl Clone for Box<dyn Element> {
    fn clone(&self) -> Self {
        self.clone_box()
    }
}
