//! Sleeping: an island that stands still is left out of the solve, and keeps its forces.

use trunnion_ccp::{self as ccp, Outcome, Problem, Spatial};

use super::workspace::{Selection, Workspace};
use crate::body::{RigidBody, SleepState};
use crate::settings::Attraction;
use crate::state::State;

/// An island stands still if no point of it is faster than this share of what gravity adds in a step.
/// That is ten times the default tolerance, so sleep hides only what the solver would not resolve.
const STILL: f64 = 1e-5;
/// How long it must have stood, in seconds.
const TIME_TO_SLEEP: f64 = 0.5;

#[derive(Clone, Debug, Default)]
pub(super) struct Sleepers {
    /// Whether any body may be asleep.
    any: bool,
    pub wakes_all: bool,
    /// By group.
    waking: Vec<bool>,
}

impl Sleepers {
    /// Wakes the bodies whose drives, loads or surroundings have been changed.
    pub fn wake_disturbed(&mut self, bodies: &mut [RigidBody]) {
        let wakes_all = std::mem::take(&mut self.wakes_all);
        if !self.any {
            return;
        }
        self.waking.clear();
        self.waking.resize(bodies.len(), wakes_all);
        let is_disturbed =
            |body: &&RigidBody| body.sleep.is_disturbed || body.load != body.last_load;
        for group in bodies
            .iter()
            .filter(is_disturbed)
            .filter_map(|body| body.sleep.group)
        {
            self.waking[group as usize] = true;
        }
        self.wake_groups(bodies);
    }

    fn wake_groups(&mut self, bodies: &mut [RigidBody]) {
        self.any = false;
        for body in bodies {
            if body
                .sleep
                .group
                .is_some_and(|group| self.waking[group as usize])
            {
                body.sleep = SleepState::default();
            }
            self.any |= body.sleep.is_asleep();
        }
    }

    /// Wakes the groups that something awake has come near, and makes the others immovable.
    pub fn leave_out(&mut self, bodies: &mut [RigidBody], problem: &mut Problem) {
        if !self.any {
            return;
        }
        let group = |body: u32| bodies[body as usize].sleep.group;
        let is_moving = |body: u32| {
            let free = &problem.bodies[body as usize];
            group(body).is_none() && (free.is_movable() || free.velocity.amax() > 1e-12)
        };
        self.waking.clear();
        self.waking.resize(bodies.len(), false);
        let mut wake = |bodies: &mut dyn Iterator<Item = u32>| {
            bodies
                .filter_map(group)
                .for_each(|group| self.waking[group as usize] = true)
        };
        for contact in &problem.contacts {
            if contact.bodies.into_iter().any(is_moving) {
                wake(&mut contact.bodies.into_iter());
            }
        }
        for terms in (0..problem.rows().len()).map(|row| problem.terms(row)) {
            if terms.iter().any(|term| is_moving(term.body)) {
                wake(&mut terms.iter().map(|term| term.body));
            }
        }
        self.wake_groups(bodies);
        for (body, free) in bodies.iter().zip(&mut problem.bodies) {
            if body.sleep.is_asleep() {
                *free = ccp::Body::immovable(Spatial::zeros());
            }
        }
    }

    /// Times the selected islands at the end of a step, and puts those to sleep that have stood long enough.
    pub fn fall_asleep(
        &mut self,
        state: &mut State,
        workspace: &Workspace,
        selection: Selection,
        any_jam: bool,
    ) {
        // Attraction changes with the place of every other body.
        if !state.settings.sleep || state.attraction != Attraction::default() {
            return;
        }
        let step = workspace.interval.step;
        let still = STILL * state.gravity.norm() * step;
        for (_, island) in workspace.islands(selection) {
            let mut shortest = f64::INFINITY;
            for &index in island.bodies {
                let body = &mut state.bodies[index as usize];
                let (speed, sleep) = (body.surface_speed(&body.velocity), &mut body.sleep);
                // A speed that keeps growing, however small, is the start of a fall.
                let is_gaining = speed > 1.5 * sleep.speed + 1e-6 * still;
                if speed > still || is_gaining || sleep.is_disturbed || body.load != body.last_load
                {
                    *sleep = SleepState {
                        speed,
                        ..SleepState::default()
                    };
                } else {
                    sleep.seconds += step;
                }
                shortest = shortest.min(sleep.seconds);
            }
            let is_solved = island.outcome == Outcome::Converged || island.is_heap;
            if shortest >= TIME_TO_SLEEP && is_solved && !any_jam {
                self.any = true;
                for &index in island.bodies {
                    let body = &mut state.bodies[index as usize];
                    [body.velocity, body.acceleration, body.trend] = [Spatial::zeros(); 3];
                    body.sleep.group = Some(island.bodies[0]);
                }
            }
        }
    }
}
