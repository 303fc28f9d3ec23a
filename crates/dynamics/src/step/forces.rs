//! Gravity, loads and attraction: the velocities that bodies would have with nothing in their way.

use nalgebra::Vector3;
use trunnion_ccp::cache::prefetch_after;
use trunnion_ccp::parallel::{self, Grain};
use trunnion_ccp::{self as ccp, Spatial, growth, spatial};

use super::workspace::{ContactBodyCache, Workspace};
use crate::body::RigidBody;
use crate::path::{Drift, Path};
use crate::settings::Attraction;
use crate::state::State;

#[derive(Clone, Debug, Default)]
pub(super) struct Forces {
    /// The force of attraction on each body; empty if there is none.
    attraction: Vec<Vector3<f64>>,
}

impl Forces {
    /// Lets each body coast to the instant of the impulse, and gives it the impulse of its forces.
    pub fn apply(&mut self, state: &State, workspace: &mut Workspace) {
        let (count, interval, paused) = (state.bodies.len(), workspace.interval, &workspace.paused);
        growth::resize(&mut workspace.classes, count);
        growth::resize(&mut workspace.drifts, count);
        growth::resize(&mut workspace.contact_bodies, count);
        growth::resize(&mut workspace.problem.bodies, count);
        self.attract(state, interval.before());
        let has_loads = state.has_loads || !self.attraction.is_empty();
        let fall = spatial(state.gravity * interval.length, Vector3::zeros());
        let caches = (&mut workspace.drifts[..], &mut workspace.contact_bodies[..]);
        let tables = (&mut workspace.problem.bodies[..], caches);
        parallel::for_runs(
            (0..count, tables),
            Grain::MEDIUM,
            |(indices, (solver, caches))| {
                let tables = solver.iter_mut().zip(caches.0.iter_mut().zip(caches.1));
                for (index, (solver, (drift, cache))) in indices.zip(tables) {
                    if paused.any_of(&[index as u32]) {
                        *solver = ccp::Body::immovable(Spatial::zeros());
                        continue;
                    }
                    let body = &state.bodies[index];
                    prefetch_after(body);
                    *cache = ContactBodyCache {
                        position: body.position(),
                        velocity: body.velocity,
                        plain_material: body.plain_material,
                        is_ball: body.is_ball,
                    };
                    *drift = Drift::new(body, &interval);
                    *solver = body.for_solver(&drift.pose, drift.velocity);
                    if has_loads {
                        solver.velocity +=
                            solver.response(&self.on(state, index)) * interval.length;
                    } else if solver.is_movable() {
                        solver.velocity += fall;
                    }
                }
            },
        );

        // Joints are first built on the guess that each body accelerates as it last did.
        if let Some(&last) = state.linked.last() {
            let count = last as usize + 1;
            growth::resize(&mut workspace.paths, count);
            let (linked, drifts) = (&state.linked, &workspace.drifts);
            let paths = (0..count, &mut workspace.paths[..]);
            parallel::for_runs(paths, Grain::MEDIUM, |(indices, paths)| {
                let first = linked.partition_point(|&body| (body as usize) < indices.start);
                let own = linked[first..].iter().map(|&body| body as usize);
                for index in own.take_while(|index| indices.contains(index)) {
                    if !paused.any_of(&[index as u32]) {
                        let (body, drift) = (&state.bodies[index], &drifts[index]);
                        let guess = drift.velocity + body.trend * (2.0 * interval.before());
                        paths[index - indices.start] = Path::new(body, drift, guess, &interval);
                    }
                }
            });
        }
    }

    /// All the force and torque on a body that does not come from a constraint.
    #[inline(always)]
    pub fn on(&self, state: &State, index: usize) -> Spatial {
        let body = &state.bodies[index];
        let attraction = self.attraction.get(index).copied().unwrap_or_default();
        body.load + spatial(state.gravity * body.mass + attraction, Vector3::zeros())
    }

    /// Works out the attraction at the places that the bodies reach in `time`.
    fn attract(&mut self, state: &State, time: f64) {
        let (bodies, attraction) = (&state.bodies, state.attraction);
        if attraction == Attraction::default() {
            return self.attraction.clear();
        }
        parallel::fill(&mut self.attraction, bodies.len(), Grain::HEAVY, |index| {
            let pairs = bodies.iter();
            pairs
                .filter_map(|other| attraction_between(&bodies[index], other, attraction, time))
                .map(|(strength, offset)| offset * (strength / offset.norm().powi(3)))
                .sum()
        });
    }
}

/// Loads last for one step.
pub(super) fn spend_loads(state: &mut State) {
    if state.has_loads || state.had_loads {
        parallel::for_each(&mut state.bodies, Grain::LIGHT, |_, body| {
            body.last_load = std::mem::replace(&mut body.load, Spatial::zeros());
        });
    }
    state.had_loads = std::mem::take(&mut state.has_loads);
}

/// The attraction times the squared distance, and the way from `body` to `other` after `time`.
fn attraction_between(
    body: &RigidBody,
    other: &RigidBody,
    attraction: Attraction,
    time: f64,
) -> Option<(f64, Vector3<f64>)> {
    let strength = attraction.gravitation * body.mass * other.mass
        - attraction.coulomb * body.charge * other.charge;
    let offset = other.position() - body.position() + (other.velocity - body.velocity).xyz() * time;
    (strength != 0.0 && offset != Vector3::zeros()).then_some((strength, offset))
}

pub(crate) fn potential_of_attraction(bodies: &[RigidBody], attraction: Attraction) -> f64 {
    if attraction == Attraction::default() {
        return 0.0;
    }
    let pairs = bodies.iter().enumerate().flat_map(|(index, body)| {
        bodies[..index]
            .iter()
            .filter_map(move |other| attraction_between(body, other, attraction, 0.0))
    });
    pairs
        .map(|(strength, offset)| -strength / offset.norm())
        .sum()
}
