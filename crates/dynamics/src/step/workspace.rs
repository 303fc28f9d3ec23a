//! The tables that the stages of a step share. They are kept, so that a steady step allocates nothing.

use nalgebra::Vector3;
use trunnion_ccp::{Island, Problem, Solver, Spatial};

use super::contact_history::{ContactFrame, relative_velocity};
use super::gaps::{ContactNote, IslandClass};
use crate::body::RigidBody;
use crate::collision::Contact;
use crate::equation::Correction;
use crate::id::MaterialId;
use crate::link::Kinematics;
use crate::path::{Drift, Path};
use crate::rows::{Rows, Solution};
use crate::settings::Interval;

/// All that most contacts need to know of a body, in a fraction of its memory.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ContactBodyCache {
    /// At the start of the interval.
    pub position: Vector3<f64>,
    pub velocity: Spatial,
    pub plain_material: Option<MaterialId>,
    pub is_ball: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Workspace {
    pub interval: Interval,
    pub problem: Problem,
    pub solver: Solver,
    /// By row.
    pub corrections: Vec<Correction>,
    /// By contact.
    pub contact_notes: Vec<ContactNote>,
    /// This and the tables below are by body.
    pub drifts: Vec<Drift>,
    /// It ends with the last linked body, and only those are filled in.
    pub paths: Vec<Path>,
    /// The velocities that bodies would have with nothing in their way.
    pub free: Vec<Spatial>,
    /// The means of the velocities before and after the impulse.
    pub means: Vec<Spatial>,
    pub contact_bodies: Vec<ContactBodyCache>,
    /// What the last solve found of each body's island.
    pub classes: Vec<IslandClass>,
    pub paused: Paused,
}

impl Workspace {
    pub fn kinematics<'a>(&'a self, bodies: &'a [RigidBody]) -> Kinematics<'a> {
        Kinematics {
            bodies,
            drifts: &self.drifts,
            paths: &self.paths,
            interval: self.interval,
        }
    }

    /// For adding rows at the end of the problem.
    pub fn rows(&mut self) -> Rows<'_> {
        Rows::new(&mut self.problem, &mut self.corrections, self.interval)
    }

    pub fn solution(&self) -> Solution<'_> {
        Solution {
            problem: &self.problem,
            means: &self.means,
            interval: self.interval,
        }
    }

    /// The island of the first of these bodies that has one.
    #[inline]
    pub fn island_of(&self, bodies: &[u32]) -> Option<usize> {
        bodies.iter().find_map(|&body| self.solver.island_of(body))
    }

    /// A contact's geometry and relative velocity at the start of the interval.
    #[inline(always)]
    pub fn contact_at_start(&self, contact: &Contact) -> (ContactFrame, Vector3<f64>) {
        let first = &self.contact_bodies[contact.bodies[0] as usize];
        let second = &self.contact_bodies[contact.bodies[1] as usize];
        let frame = ContactFrame::new(contact, [&first.position, &second.position]);
        let velocity = relative_velocity(&frame.arms, [&first.velocity, &second.velocity]);
        (frame, velocity)
    }

    /// A solved contact's gap at the end of the interval, before positions are corrected.
    #[inline]
    pub fn gap_at_end(&self, contact: &Contact, row: &trunnion_ccp::Contact) -> f64 {
        let before = row.bodies.map(|body| &self.drifts[body as usize].velocity);
        let travel = relative_velocity(&row.arms, before) * self.interval.before()
            + row.relative_velocity(&self.problem.bodies) * self.interval.after();
        contact.gap + travel.dot(&row.normal)
    }

    /// The selected islands, with their indices.
    pub fn islands(&self, selection: Selection) -> impl Iterator<Item = (usize, Island<'_>)> {
        let islands = self.solver.islands().enumerate();
        islands.filter(move |(_, island)| self.paused.selects(selection, &island.bodies[..1]))
    }
}

/// The bodies that have taken the whole step, and wait while others take it in substeps.
#[derive(Clone, Debug, Default)]
pub(super) struct Paused {
    /// By body; empty if none is.
    pub flags: Vec<bool>,
}

/// The bodies, and the constraints between them, whose solution is to be kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Selection {
    /// Those that have just been paused.
    Paused,
    /// All others.
    Active,
}

impl Paused {
    #[inline(always)]
    pub fn any_of(&self, bodies: &[u32]) -> bool {
        !self.flags.is_empty() && bodies.iter().any(|&body| self.flags[body as usize])
    }

    #[inline(always)]
    pub fn selects(&self, selection: Selection, bodies: &[u32]) -> bool {
        self.any_of(bodies) == (selection == Selection::Paused)
    }
}
