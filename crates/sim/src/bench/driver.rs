//! Works a truck's levers. What each does is found by trying it, so any truck can be driven.

use trunnion_scene::Dimension;

use super::rig::Rig;
use super::truck::Control;
use crate::Error;

/// The height of the forks for travelling, in metres.
pub(super) const TRAVEL_HEIGHT: f64 = 0.3;
/// A lever is tried for this long each way, in seconds.
const TRIAL: f64 = 0.6;
/// The least difference that a trial must make, in metres, radians or m/s, for a lever to count.
const RESPONSE: f64 = 1e-3;
/// The lift's lever is eased over this last distance, in metres.
const EASING: f64 = 0.1;
/// The forks count as at their height within this distance, in metres.
const NEAR: f64 = 3e-3;
/// A motion has ended once it gains less than `NEAR` in this time, in seconds.
const STALL: f64 = 0.5;
/// No motion of a lever is waited for any longer than this, in seconds.
pub(super) const PATIENCE: f64 = 90.0;
/// A truck stands below this speed, in m/s.
pub(super) const STANDING: f64 = 0.01;

type Instrument = fn(&Rig) -> f64;

impl Rig<'_> {
    /// Finds which way each input must go, and drops those that do nothing.
    pub fn try_levers(&mut self) -> Result<(), Error> {
        let instruments: [(Control, Instrument); 3] = [
            (Control::Drive, |rig| rig.speed()),
            (Control::Lift, |rig| rig.fork_height()),
            (Control::Tilt, |rig| rig.fork_pitch()),
        ];
        for (control, read) in instruments {
            for (input, _) in std::mem::take(&mut self.levers[control as usize]) {
                let trial = |sign: f64| {
                    let mut rig = self.clone();
                    rig.alerts = Default::default();
                    rig.levers[control as usize] = vec![(input, sign)];
                    rig.hold(control, 1.0, TRIAL).map(|()| read(&rig))
                };
                let response = trial(1.0)? - trial(-1.0)?;
                if response.abs() > RESPONSE {
                    self.levers[control as usize].push((input, response.signum()));
                }
            }
        }
        Ok(())
    }

    pub fn hold(&mut self, control: Control, deflection: f64, time: f64) -> Result<(), Error> {
        let push = |rig: &mut Self| {
            rig.push(control, deflection);
            false
        };
        self.run(time, push).map(drop)
    }

    /// Whether a lever sets a position, and so stays where it is put. Otherwise it sets a speed.
    fn sets_position(&self, control: Control) -> bool {
        self.levers[control as usize].iter().any(|&(id, _)| {
            let input = &self.simulation.model.inputs[id];
            let is_position = [Dimension::LENGTH, Dimension::ANGLE].contains(&input.dimension);
            is_position || (input.hold && input.dimension == Dimension::NONE)
        })
    }

    /// Works a lever until `deflection` gives none, or the instrument's reading stalls.
    fn work(
        &mut self,
        (control, read): (Control, Instrument),
        deflection: impl Fn(f64) -> Option<f64>,
        watch: &mut dyn FnMut(&Rig),
    ) -> Result<(), Error> {
        let mut mark = (self.time(), read(self));
        self.run(PATIENCE, |rig| {
            watch(rig);
            let now = read(rig);
            if (now - mark.1).abs() > NEAR {
                mark = (rig.time(), now);
            }
            deflection(now).is_none_or(|it| rig.push(control, it) && rig.time() > mark.0 + STALL)
        })?;
        if !self.sets_position(control) {
            self.run(PATIENCE, |rig| {
                watch(rig);
                rig.push(control, 0.0)
            })?;
        }
        Ok(())
    }

    /// Brings the top of the forks to a height, or as near as they go. `watch` sees every step.
    pub fn lift_watching(&mut self, height: f64, watch: &mut dyn FnMut(&Rig)) -> Result<(), Error> {
        let highest = self.truck.settings.number("lift_height");
        let height = height.min(highest.unwrap_or(f64::INFINITY));
        let lift: (Control, Instrument) = (Control::Lift, |rig| rig.fork_height());
        if !self.has(Control::Lift) {
            Ok(())
        } else if self.sets_position(Control::Lift) {
            let deflection = self.deflection_for(height)?;
            self.work(lift, |_| Some(deflection), watch)
        } else {
            let ahead = |now: f64| Some(height - now).filter(|ahead| ahead.abs() > NEAR);
            self.work(
                lift,
                |now| Some((ahead(now)? / EASING).clamp(-1.0, 1.0)),
                watch,
            )
        }
    }

    pub fn lift(&mut self, height: f64) -> Result<(), Error> {
        self.lift_watching(height, &mut |_| {})
    }

    /// Where a lever that sets the forks' position must stand for a height.
    fn deflection_for(&self, height: f64) -> Result<f64, Error> {
        const PROBE: f64 = 0.05;
        let mut rig = self.clone();
        let mut height_at = |deflection: f64| {
            let lift: (Control, Instrument) = (Control::Lift, |rig| rig.fork_height());
            rig.work(lift, |_| Some(deflection), &mut |_| {})?;
            Ok::<_, Error>(rig.fork_height())
        };
        let middle = height_at(0.0)?;
        let side = PROBE.copysign(height - middle);
        let gain = (height_at(side)? - middle) / side;
        Ok(match gain * PROBE > NEAR {
            true => ((height - middle) / gain).clamp(-1.0, 1.0),
            false => side.signum(),
        })
    }

    pub fn tilt_back(&mut self) -> Result<(), Error> {
        match self.has(Control::Tilt) {
            true => self.work(
                (Control::Tilt, |it| it.fork_pitch()),
                |_| Some(1.0),
                &mut |_| {},
            ),
            false => Ok(()),
        }
    }

    /// Speeds up forks first with the pedal down, until it gains no more. Returns that speed.
    pub fn reach_top_speed(&mut self) -> Result<f64, Error> {
        /// It has its top speed once it gains less than this share in a second.
        const GAIN: f64 = 2e-3;
        self.need(Control::Drive)?;
        let mut mark = (self.time(), 0.0);
        self.run(PATIENCE, |rig| {
            if rig.speed() > mark.1 * (1.0 + GAIN) {
                mark = (rig.time(), rig.speed());
            }
            rig.push(Control::Drive, 1.0) && rig.time() > mark.0 + 1.0
        })?;
        match self.speed() {
            _ if self.has_overturned() => Err("It overturns as it sets off.".to_owned().into()),
            speed if speed > 10.0 * STANDING => Ok(speed),
            _ => Err("Its drive does not move it.".to_owned().into()),
        }
    }

    /// Lets go of the drive and brakes, until the truck stands. Returns whether it does.
    pub fn stop(&mut self, mut watch: impl FnMut(&Rig)) -> Result<bool, Error> {
        let way = self.speed().signum();
        self.release(Control::Drive);
        self.run(PATIENCE, |rig| {
            watch(rig);
            rig.push(Control::Brake, 1.0);
            rig.speed() * way < STANDING || rig.has_overturned()
        })
    }
}

/// Holds a speed with the drive's lever, whether that asks for a speed or for a torque.
pub(super) struct Cruise {
    pub top: f64,
    /// The change of the lever for an error of the whole top speed.
    gain: f64,
    trim: f64,
}

impl Cruise {
    /// Finds the truck's top speed, and how its lever acts, on a clone.
    pub fn new(rig: &Rig) -> Result<Self, Error> {
        let mut rig = rig.clone();
        let top = rig.reach_top_speed()?;
        rig.hold(Control::Drive, 0.5, 3.0)?;
        // At half the torque a truck hardly slows. A speed drive would only chatter under a gain.
        let gain = if rig.speed() > 0.8 * top { 10.0 } else { 0.0 };
        Ok(Self {
            top,
            gain,
            trim: 0.0,
        })
    }

    /// Moves the lever for one step.
    pub fn hold(&mut self, rig: &mut Rig, speed: f64) {
        let error = (speed - rig.speed()) / self.top;
        let deflection = speed / self.top + self.gain * error + self.trim;
        if rig.push(Control::Drive, deflection) && deflection.abs() < 1.0 {
            self.trim += (1.0 + self.gain) * error * rig.step();
        }
    }

    /// Forgets the trim, as after a stop.
    pub fn reset(&mut self) {
        self.trim = 0.0;
    }
}
