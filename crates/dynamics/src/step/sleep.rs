//! Sleeping: an island that stands still is left out of the solve, and keeps its forces.

use trunnion_ccp::{self as ccp, Outcome, Spatial};

use crate::World;

/// An island stands still if no point of it is faster than this share of what gravity adds in a step.
/// That is ten times the default tolerance, so sleep hides only what the solver would not resolve.
const STILL: f64 = 1e-5;
/// How long it must have stood, in seconds.
const PATIENCE: f64 = 0.5;

/// How near a body is to sleep.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rest {
    /// The first body of the island with which it fell asleep.
    group: Option<u32>,
    /// How long it has stood still.
    seconds: f64,
    /// Its speed when that time began.
    speed: f64,
    disturbed: bool,
}

impl Rest {
    #[inline]
    pub fn is_asleep(&self) -> bool {
        self.group.is_some()
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sleepers {
    /// Whether any body may be asleep.
    any: bool,
    /// Whether all are to wake.
    alarm: bool,
    /// By group.
    waking: Vec<bool>,
}

impl World {
    pub(crate) fn wake(&mut self, body: u32) {
        self.bodies[body as usize].rest.disturbed = true;
    }

    pub(crate) fn wake_all(&mut self) {
        self.scratch.sleepers.alarm = true;
    }

    /// Wakes the bodies whose drives, loads or surroundings have been changed.
    pub(super) fn wake_disturbed(&mut self) {
        let sleepers = &mut self.scratch.sleepers;
        let alarm = std::mem::take(&mut sleepers.alarm);
        if !sleepers.any {
            return;
        }
        sleepers.waking.clear();
        sleepers.waking.resize(self.bodies.len(), alarm);
        for body in self
            .bodies
            .iter()
            .filter(|body| body.rest.disturbed || body.load != body.last_load)
        {
            body.rest
                .group
                .inspect(|&group| sleepers.waking[group as usize] = true);
        }
        self.wake_groups();
    }

    fn wake_groups(&mut self) {
        let sleepers = &mut self.scratch.sleepers;
        sleepers.any = false;
        for body in &mut self.bodies {
            if body
                .rest
                .group
                .is_some_and(|group| sleepers.waking[group as usize])
            {
                body.rest = Rest::default();
            }
            sleepers.any |= body.rest.is_asleep();
        }
    }

    /// Wakes the groups that something awake has come near, and makes the others immovable.
    pub(super) fn leave_out_sleepers(&mut self) {
        let (problem, sleepers) = (&self.scratch.problem, &mut self.scratch.sleepers);
        if !sleepers.any {
            return;
        }
        let group = |body: u32| self.bodies[body as usize].rest.group;
        let is_lively = |body: u32| {
            let free = &problem.bodies[body as usize];
            group(body).is_none() && (free.is_movable() || free.velocity.amax() > 1e-12)
        };
        sleepers.waking.fill(false);
        let mut rouse = |bodies: &mut dyn Iterator<Item = u32>| {
            bodies
                .filter_map(group)
                .for_each(|group| sleepers.waking[group as usize] = true)
        };
        for contact in problem
            .contacts
            .iter()
            .filter(|contact| contact.bodies.into_iter().any(is_lively))
        {
            rouse(&mut contact.bodies.into_iter());
        }
        for terms in (0..problem.rows().len()).map(|row| problem.terms(row)) {
            if terms.iter().any(|term| is_lively(term.body)) {
                rouse(&mut terms.iter().map(|term| term.body));
            }
        }
        self.wake_groups();
        for (body, free) in self.bodies.iter().zip(&mut self.scratch.problem.bodies) {
            if body.rest.is_asleep() {
                *free = ccp::Body::immovable(Spatial::zeros());
            }
        }
    }

    pub(super) fn fall_asleep(&mut self) {
        if !self.settings.sleep {
            return;
        }
        let (step, gravity) = (self.settings.step, self.gravity.norm());
        let still = STILL * gravity * step;
        for island in self.scratch.solver.islands() {
            let mut shortest = f64::INFINITY;
            for &index in island.bodies {
                let body = &mut self.bodies[index as usize];
                let (speed, rest) = (body.surface_speed(), body.rest);
                // A speed that keeps growing, however small, is the start of a fall.
                let gathering = speed > 1.5 * rest.speed + 1e-6 * still;
                body.rest = if speed > still
                    || gathering
                    || rest.disturbed
                    || body.load != body.last_load
                {
                    Rest {
                        speed,
                        ..Rest::default()
                    }
                } else {
                    Rest {
                        seconds: rest.seconds + step,
                        ..rest
                    }
                };
                shortest = shortest.min(body.rest.seconds);
            }
            if shortest >= PATIENCE
                && (island.outcome == Outcome::Converged || island.is_large)
                && self.report.jammed.is_empty()
            {
                self.scratch.sleepers.any = true;
                for &index in island.bodies {
                    let body = &mut self.bodies[index as usize];
                    (body.velocity, body.acceleration) = (Spatial::zeros(), Spatial::zeros());
                    body.rest.group = Some(island.bodies[0]);
                }
            }
        }
    }
}
