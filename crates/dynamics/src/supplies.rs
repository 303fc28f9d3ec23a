//! The flow of power from batteries and pumps to the joints' motors and cylinders.
//!
//! What each may take is shared out before a step, and what it took is metered after it.

use crate::body::RigidBody;
use crate::id::{BatteryId, Slots};
use crate::joint::LiveJoint;
use crate::ledger::Work;
use crate::power::{Actuator, LiveBattery, LivePump};

#[derive(Clone, Debug, Default)]
pub(crate) struct Supplies {
    pub batteries: Slots<LiveBattery>,
    pub pumps: Slots<LivePump>,
    /// The joints that have an actuator, in rising order.
    pub actuated: Vec<u32>,
}

impl Supplies {
    /// Sets what each motor and cylinder may take, and wakes the bodies that this may set moving.
    pub fn share_out(&mut self, joints: &mut Slots<LiveJoint>, bodies: &mut [RigidBody]) {
        self.count_consumers(joints);
        let allowance = |battery: Option<BatteryId>, drawn: f64| {
            battery.map_or(f64::INFINITY, |id| self.batteries[id.0].allowance(drawn))
        };
        for pump in self.pumps.values_mut() {
            pump.allowed_power = allowance(pump.design.battery, pump.state.power);
            pump.begin_step();
        }
        for &index in &self.actuated {
            if let Some(Actuator::Cylinder(cylinder)) = &joints[index].actuator
                && let Some(pump) = cylinder.design.pump
            {
                self.pumps[pump.0].add_demand(cylinder);
            }
        }
        for &index in &self.actuated {
            let joint = &mut joints[index];
            let speed = joint
                .coordinate
                .map_or(0.0, |position| position.quantity.rate);
            let is_disturbed = match &mut joint.actuator {
                Some(Actuator::Motor(motor)) => {
                    motor.feed(allowance(motor.design.battery, motor.state.power), speed)
                }
                Some(Actuator::Cylinder(cylinder)) => match cylinder.design.pump {
                    Some(pump) => self.pumps[pump.0].feed(cylinder),
                    None => cylinder.feed(cylinder.demand(), f64::INFINITY, f64::INFINITY),
                },
                None => false,
            };
            for body in joint.design.bodies() {
                bodies[body as usize].sleep.is_disturbed |= is_disturbed;
            }
        }
    }

    /// Ends a step for pumps and batteries, and returns their losses and what they supplied.
    pub fn meter(&mut self, joints: &mut Slots<LiveJoint>, step: f64) -> Work {
        let mut work = Work::default();
        self.pumps.values_mut().for_each(LivePump::begin_metering);
        for &index in &self.actuated {
            if let Some(Actuator::Cylinder(cylinder)) = &joints[index].actuator
                && let Some(pump) = cylinder.design.pump
            {
                self.pumps[pump.0].add_consumption(cylinder);
                work.hydraulic -= cylinder.intake * step;
            }
        }
        for &index in &self.actuated {
            if let Some(Actuator::Cylinder(cylinder)) = &mut joints[index].actuator {
                cylinder.supply_pressure = match cylinder.design.pump {
                    Some(pump) => self.pumps[pump.0].state.pressure,
                    None => cylinder.consumption().0,
                };
            }
        }
        for pump in self.pumps.values_mut() {
            pump.end_step(step);
            work.hydraulic += pump.state.power * step;
        }
        work.drives += work.hydraulic;
        self.count_consumers(joints);
        for battery in self.batteries.values_mut() {
            battery.end_step(step, &mut work);
        }
        work
    }

    fn count_consumers(&mut self, joints: &Slots<LiveJoint>) {
        self.batteries
            .values_mut()
            .for_each(LiveBattery::clear_consumers);
        let motors = self
            .actuated
            .iter()
            .filter_map(|&index| match &joints[index].actuator {
                Some(Actuator::Motor(motor)) => Some((motor.design.battery?, motor.state.power)),
                _ => None,
            });
        let pumps = self.pumps.values();
        let pumps = pumps.filter_map(|pump| Some((pump.design.battery?, pump.state.power)));
        for (battery, power) in motors.chain(pumps) {
            self.batteries[battery.0].add_consumer(power);
        }
    }
}
