//! An electric motor behind a gear. Its rows act on the rotor's angle, which is the joint's position times the ratio.

use trunnion_ccp::Row;

use super::rating::{EfficiencyMap, TorqueCurve};
use crate::equation::{Correction, Equation, LinearForce, SpringLaw};
use crate::id::BatteryId;
use crate::ledger::Work;
use crate::modes::Laws;
use crate::rows::{PairRows, RowForce, Solution};
use crate::settings::Interval;

/// Torques and speeds within this share of a limit are at it.
const ROUND_OFF: f64 = 1e-6;

/// A motor, as it is put on a joint. Speeds and torques are those of its rotor.
#[derive(Clone, Debug, PartialEq)]
pub struct Motor {
    /// The rotor's turn for each radian or metre of the joint's position.
    pub ratio: f64,
    /// In kg·m².
    pub rotor_inertia: f64,
    /// The most torque, to drive or to brake.
    pub curve: TorqueCurve,
    /// The speed beyond which it does not drive. It may be infinite.
    pub max_speed: f64,
    /// From its supply to the joint.
    pub efficiency: EfficiencyMap,
    /// A further loss at the curve's greatest torque, in W. It goes with the square of the torque.
    pub copper_loss: f64,
    /// The share of what it generates that goes back to its supply.
    pub regeneration: f64,
    /// `None` if its supply has no limits.
    pub battery: Option<BatteryId>,
}

/// What a motor's controller asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MotorCommand {
    /// The speed to have at the end of the step.
    pub speed: Option<f64>,
    /// The share of its curve that it may use to hold that speed. Without one, the signed share that it gives.
    pub throttle: f64,
}

/// A motor now. Torques and powers are the means of the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MotorState {
    /// On its rotor.
    pub torque: f64,
    /// What it draws, negative while it regenerates.
    pub power: f64,
    /// Its torque times its speed.
    pub shaft_power: f64,
    /// All that it has drawn, less what it has given back.
    pub energy: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct LiveMotor {
    pub design: Motor,
    pub command: MotorCommand,
    pub state: MotorState,
    /// The command of the last step, from which the speed ramps through the substeps.
    last_command: MotorCommand,
    /// The most power at its shaft that the battery allows.
    allowed_power: f64,
    /// Holds the speed within the torque that the curve has at the start of the interval.
    governor: RowForce,
    /// Resists a change of speed, by the rotor's inertia and by the fall of the curve.
    rotor: RowForce,
    /// The curve's share of that row.
    curve_share: f64,
    /// The most torque in the present interval.
    rating: f64,
}

impl LiveMotor {
    pub fn new(design: Motor) -> Self {
        Self {
            design,
            command: MotorCommand::default(),
            state: MotorState::default(),
            last_command: MotorCommand::default(),
            allowed_power: f64::INFINITY,
            governor: RowForce::default(),
            rotor: RowForce::default(),
            curve_share: 0.0,
            rating: 0.0,
        }
    }

    /// Sets the most that it may draw in the coming step. Returns whether the joint may be set moving.
    pub fn feed(&mut self, power: f64, joint_speed: f64) -> bool {
        let (speed, torque) = (self.design.ratio * joint_speed, self.state.torque);
        let allowed = (power - self.copper_loss(torque)).max(ROUND_OFF * power)
            * self.design.efficiency.efficiency(speed, torque);
        let was_supplied = std::mem::replace(&mut self.allowed_power, allowed) > 0.0;
        was_supplied != (allowed > 0.0) || self.command != self.last_command
    }

    fn copper_loss(&self, torque: f64) -> f64 {
        self.design.copper_loss * (torque / self.design.curve.max_torque).powi(2)
    }

    /// The rotor's inertia as the joint feels it.
    pub fn inertia(&self) -> f64 {
        self.design.rotor_inertia * self.design.ratio.powi(2)
    }

    /// In a small motion its rotor is an inertia.
    pub fn report_laws(&self, position: &Equation, laws: &mut Laws) {
        laws.constant.extend(self.rotor.row.map(|row| row as usize));
        laws.inertias.push((position.terms, self.inertia()));
    }

    pub fn is_at_rating(&self) -> bool {
        self.command.speed.is_some()
            && self.rating > 0.0
            && self.governor.force.abs() >= (1.0 - ROUND_OFF) * self.rating
    }

    /// The speed to approach in an interval, and the shares of the curve that it may use backward and forward.
    fn goal(&self, interval: &Interval) -> (f64, [f64; 2]) {
        let (top, throttle) = (
            self.design.max_speed,
            self.command.throttle.clamp(-1.0, 1.0),
        );
        match self.command.speed {
            _ if self.allowed_power == 0.0 => (0.0, [0.0; 2]),
            Some(speed) => {
                let left = 1.0 - (interval.start + interval.length) / interval.step;
                let last = self.last_command.speed.unwrap_or(speed);
                (
                    (speed + (last - speed) * left).clamp(-top, top),
                    [throttle.abs(); 2],
                )
            }
            None => (
                top.copysign(throttle),
                [(-throttle).max(0.0), throttle.max(0.0)],
            ),
        }
    }

    pub fn push_rows(&mut self, position: &Equation, rows: &mut impl PairRows) {
        let (angle, interval) = (position.affine(self.design.ratio, 0.0), *rows.interval());
        let (speed, h, curve) = (angle.quantity.rate, interval.length, &self.design.curve);
        let (goal, shares) = self.goal(&interval);
        let is_forward = if speed == 0.0 {
            goal > 0.0
        } else {
            speed > 0.0
        };
        let is_driving = goal * speed >= (1.0 - ROUND_OFF) * speed * speed;
        let power = if is_driving {
            self.allowed_power
        } else {
            f64::INFINITY
        };
        let [backward, forward] = shares.map(|share| share * curve.torque(speed.abs(), power));
        self.rating = backward.max(forward);
        let bounds = [-backward * h, forward * h];
        let governor = match goal.is_finite() {
            true => Row::bounded(angle.quantity.drift - goal, bounds),
            false => Row::bounded(0.0, [bounds[0] + bounds[1]; 2]),
        };
        self.governor
            .push(Some((governor, Correction::None)), &angle.terms, rows);

        // A curve that falls with the speed acts as a damper about the speed at the start.
        let share = if is_driving {
            shares[usize::from(is_forward)]
        } else {
            0.0
        };
        let damper = SpringLaw {
            stiffness: 0.0,
            damping: share * curve.fall(speed.abs(), power),
        };
        let (inertia, weight) = (self.design.rotor_inertia, rows.weight(&angle));
        let falling = damper
            .viscous(
                &angle.quantity,
                weight / (1.0 + weight * inertia),
                &interval,
            )
            .slope;
        let slope = falling + inertia / h;
        self.curve_share = if slope > 0.0 { falling / slope } else { 0.0 };
        let resistance = LinearForce {
            slope,
            offset: slope * (angle.quantity.drift - speed),
        };
        self.rotor.push(
            Some((resistance.row(h), Correction::None)),
            &angle.terms,
            rows,
        );
    }

    /// Keeps the solved torque, books its work, and returns the impulse on the joint.
    pub fn commit(&mut self, position: &Equation, solution: &Solution, work: &mut Work) -> f64 {
        let (interval, design) = (&solution.interval, &self.design);
        let (governed, resisted) = (self.governor.commit(solution), self.rotor.commit(solution));
        let h = interval.length;
        let torque = (governed + self.curve_share * resisted) / h;
        let speed = design.ratio * solution.mean_rate(&position.terms);
        let shaft_power = torque * speed;
        let needed = shaft_power + design.efficiency.loss(speed, torque) + self.copper_loss(torque);
        let power = needed.max(design.regeneration * needed.min(0.0));
        work.drives += power * h;
        work.electrical += (power - shaft_power) * h;
        self.state.energy += power * h;
        interval.add_to_mean(&mut self.state.torque, torque * h);
        interval.add_to_mean(&mut self.state.power, power * h);
        interval.add_to_mean(&mut self.state.shaft_power, shaft_power * h);
        if interval.is_last() {
            self.last_command = self.command;
        }
        design.ratio * (governed + resisted)
    }
}
