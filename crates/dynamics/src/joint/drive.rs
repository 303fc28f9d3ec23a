//! Drives: what speed each asks of its joint, and with how much force.

/// What moves a joint during the coming step. Targets are those of the step's end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Drive {
    /// Goes to a position: exactly, or with a rating as a servo that brakes in time.
    Position {
        /// In metres or radians.
        target: f64,
        /// The rating, as a force or a torque.
        max_effort: Option<f64>,
        /// The greatest speed.
        max_speed: Option<f64>,
    },
    /// Runs at a speed, as far as its rating allows.
    Speed {
        /// In m/s or rad/s.
        target: f64,
        /// The rating, as a force or a torque.
        max_effort: Option<f64>,
    },
    /// Exerts a force or a torque.
    Effort(f64),
    /// Runs at a speed with a rating that differs each way, as a hydraulic cylinder does.
    Flow {
        /// In m/s or rad/s.
        target: f64,
        /// The least effort, which is negative, and the greatest.
        efforts: [f64; 2],
    },
}

impl Drive {
    pub(crate) fn rating(&self) -> Option<f64> {
        match *self {
            Self::Position { max_effort, .. } | Self::Speed { max_effort, .. } => {
                max_effort.map(|rating| rating.max(0.0))
            }
            Self::Effort(_) | Self::Flow { .. } => None,
        }
    }

    /// Whether it reaches its target whatever force that takes.
    pub(crate) fn is_exact(&self) -> bool {
        matches!(
            self,
            Self::Position {
                max_effort: None,
                ..
            } | Self::Speed {
                max_effort: None,
                ..
            }
        )
    }
}

/// The share of its spare effort with which a servo plans to brake; the rest covers a changing load.
const BRAKING_SHARE: f64 = 0.7;
/// A servo plans with at least this share of its rating, or one that is nearly overloaded would never set off.
const LEAST_SPARE: f64 = 0.02;
/// A change of effort by this share of the rating shows the inertia that the drive moves.
const TELLING_CHANGE: f64 = 0.05;

/// A position drive's controller. It learns the load from how the joint answers its effort,
/// and so sees payloads, gears and closed loops alike: `inertia × acceleration = effort + load`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Servo {
    target: Option<f64>,
    target_speed: f64,
    /// The effort and the acceleration of the last step.
    last: Option<(f64, f64)>,
    /// The last three readings of the inertia. Their median counts, as an impact spoils one.
    inertias: Option<[f64; 3]>,
    /// Whether it is to ease off for a step, in order to learn the inertia.
    probing: bool,
}

impl Servo {
    fn speed_toward(&self, target: f64, step: f64) -> f64 {
        self.target.map_or(0.0, |last| (target - last) / step)
    }

    /// The effort to allow in the coming step.
    pub fn allowance(&self, rating: f64) -> f64 {
        if self.probing {
            rating * (1.0 - 2.0 * TELLING_CHANGE)
        } else {
            rating
        }
    }

    /// The greatest speed from which the joint can still settle on its target.
    /// `least_inertia` is that of the joint's own two bodies.
    pub fn speed(
        &self,
        position: f64,
        target: f64,
        rating: f64,
        least_inertia: f64,
        step: f64,
    ) -> f64 {
        // A target that jumps is not moving: only what two steps agree on counts as its speed.
        let (now, before) = (self.speed_toward(target, step), self.target_speed);
        let following = now.clamp(before.min(0.0), before.max(0.0));
        let error = target - position - following * step;
        let median = |[a, b, c]: [f64; 3]| a.clamp(b.min(c), b.max(c));
        let inertia = self.inertias.map_or(0.0, median).max(least_inertia);
        let load = self.last.map_or(0.0, |(effort, acceleration)| {
            inertia * acceleration - effort
        });
        let spare = (rating - error.signum() * load).clamp(LEAST_SPARE * rating, rating);
        let loss = BRAKING_SHARE * spare / inertia * step;
        // `√(2 a e)` for a speed that falls by `loss` each step.
        let stoppable = (loss * loss / 4.0 + 2.0 * loss * error.abs() / step).sqrt() - loss / 2.0;
        following + stoppable.max(loss).min(error.abs() / step).copysign(error)
    }

    pub fn observe(&mut self, target: f64, rating: f64, effort: f64, acceleration: f64, step: f64) {
        if let Some((last_effort, last_acceleration)) = self.last {
            let (more_effort, more_acceleration) =
                (effort - last_effort, acceleration - last_acceleration);
            // A blocked joint, whose acceleration is only round-off, tells nothing.
            let moved = more_acceleration.abs() * step > 1e-7;
            if more_effort.abs() > TELLING_CHANGE * rating
                && more_effort * more_acceleration > 0.0
                && moved
            {
                let reading = more_effort / more_acceleration;
                self.inertias = Some(
                    self.inertias
                        .map_or([reading; 3], |[_, b, c]| [b, c, reading]),
                );
            }
        }
        let flat_out = effort.abs() >= rating * (1.0 - 1e-6) && effort * acceleration > 0.0;
        self.probing = flat_out && self.last.is_none();
        self.target_speed = self.speed_toward(target, step);
        self.target = Some(target);
        self.last = Some((effort, acceleration));
    }
}
