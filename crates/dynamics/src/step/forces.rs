//! Gravity, loads and attraction: the velocities that bodies would have with nothing in their way.

use nalgebra::Vector3;
use trunnion_ccp::cache::prefetch_after;
use trunnion_ccp::parallel::{self, Grain};
use trunnion_ccp::{Spatial, spatial};

use super::contacts::Outside;
use super::gaps::Company;
use crate::body::RigidBody;
use crate::{Attraction, World};

/// Whether any body has a load for the coming step, and whether any had one in the last.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Loads {
    pub now: bool,
    last: bool,
}

impl World {
    pub(super) fn apply_forces(&mut self) {
        let (gravity, step, scratch) = (self.gravity, self.settings.step, &mut self.scratch);
        let count = self.bodies.len();
        scratch.companies.resize(count, Company::Small);
        scratch.outsides.resize(count, Outside::default());
        scratch.problem.bodies.resize(count, Default::default());
        let tables = (&mut scratch.problem.bodies[..], &mut scratch.outsides[..]);
        parallel::for_runs(
            (&self.bodies[..], tables),
            Grain::MEDIUM,
            |(bodies, (free, outsides))| {
                for (body, (free, outside)) in bodies.iter().zip(free.iter_mut().zip(outsides)) {
                    prefetch_after(body);
                    (*free, *outside) = (body.free_motion(&gravity, step), Outside::of(body));
                }
            },
        );
        self.wake_disturbed();
    }

    pub(super) fn add_attraction(&mut self) {
        if self.attraction == Attraction::default() {
            return;
        }
        let (bodies, attraction) = (&self.bodies, self.attraction);
        self.scratch.loads.now = true;
        parallel::fill(
            &mut self.scratch.attraction,
            bodies.len(),
            Grain::HEAVY,
            |index| {
                let pulls = bodies
                    .iter()
                    .filter_map(|other| pull_between(&bodies[index], other, attraction));
                pulls
                    .map(|(strength, offset)| offset * (strength / offset.norm().powi(3)))
                    .sum()
            },
        );
        for (body, force) in self.bodies.iter_mut().zip(&self.scratch.attraction) {
            body.load += spatial(*force, Vector3::zeros());
        }
    }

    /// Loads last for one step.
    pub(super) fn spend_loads(&mut self) {
        let Loads { now, last } = self.scratch.loads;
        if now || last {
            parallel::for_each(&mut self.bodies, Grain::LIGHT, |_, body| {
                body.last_load = std::mem::replace(&mut body.load, Spatial::zeros());
            });
        }
        self.scratch.loads = Loads {
            now: false,
            last: now,
        };
    }
}

/// The attraction times the squared distance, and the way from `body` to `other`.
fn pull_between(
    body: &RigidBody,
    other: &RigidBody,
    attraction: Attraction,
) -> Option<(f64, Vector3<f64>)> {
    let strength = attraction.gravitation * body.mass * other.mass
        - attraction.coulomb * body.charge * other.charge;
    let offset = other.position() - body.position();
    (strength != 0.0 && offset != Vector3::zeros()).then_some((strength, offset))
}

pub(crate) fn potential_of_attraction(bodies: &[RigidBody], attraction: Attraction) -> f64 {
    if attraction == Attraction::default() {
        return 0.0;
    }
    let pairs = bodies.iter().enumerate().flat_map(|(index, body)| {
        bodies[..index]
            .iter()
            .filter_map(move |other| pull_between(body, other, attraction))
    });
    pairs
        .map(|(strength, offset)| -strength / offset.norm())
        .sum()
}
