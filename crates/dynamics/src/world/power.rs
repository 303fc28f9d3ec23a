//! Cylinders, motors, pumps and batteries: adding, commanding and reading them.
//!
//! A pump or a battery that is removed must be named by nothing at the next step.

use super::base::World;
use crate::id::{BatteryId, JointId, PumpId};
use crate::power::{
    Actuator, Battery, BatteryState, Cylinder, CylinderState, LiveBattery, LiveCylinder, LiveMotor,
    LivePump, Motor, MotorCommand, MotorState, Pump, PumpState,
};

impl World {
    /// Gives a joint that slides a cylinder, or changes the one that it has. The joint is to have no drive.
    pub fn set_cylinder(&mut self, id: JointId, design: Cylinder) {
        match &mut self.state.joints[id.0].actuator {
            Some(Actuator::Cylinder(cylinder)) if cylinder.design == design => return,
            Some(Actuator::Cylinder(cylinder)) => cylinder.redesign(design),
            other => *other = Some(Actuator::Cylinder(Box::new(LiveCylinder::new(design)))),
        }
        self.mark_actuated(id);
    }

    /// Gives a joint with a position a motor, or changes the one that it has. The joint is to have no drive.
    pub fn set_motor(&mut self, id: JointId, design: Motor) {
        match &mut self.state.joints[id.0].actuator {
            Some(Actuator::Motor(motor)) if motor.design == design => return,
            Some(Actuator::Motor(motor)) => motor.design = design,
            other => *other = Some(Actuator::Motor(Box::new(LiveMotor::new(design)))),
        }
        self.mark_actuated(id);
    }

    fn mark_actuated(&mut self, id: JointId) {
        let actuated = &mut self.state.supplies.actuated;
        if let Err(place) = actuated.binary_search(&id.0) {
            actuated.insert(place, id.0);
        }
        self.wake_all();
    }

    /// Removes a joint's cylinder or motor.
    pub fn remove_actuator(&mut self, id: JointId) {
        if let Ok(place) = self.state.supplies.actuated.binary_search(&id.0) {
            self.state.supplies.actuated.remove(place);
            self.state.joints[id.0].actuator = None;
            self.wake_all();
        }
    }

    /// Opens the valve of a joint's cylinder from now on: from −1, retract with the whole flow, to 1, extend.
    pub fn set_valve(&mut self, id: JointId, valve: f64) {
        if let Some(Actuator::Cylinder(cylinder)) = &mut self.state.joints[id.0].actuator {
            cylinder.valve = valve;
        }
    }

    /// Commands a joint's motor from now on.
    pub fn command_motor(&mut self, id: JointId, command: MotorCommand) {
        if let Some(Actuator::Motor(motor)) = &mut self.state.joints[id.0].actuator {
            motor.command = command;
        }
    }

    /// A joint's cylinder now, if it has one.
    pub fn cylinder(&self, id: JointId) -> Option<CylinderState> {
        match &self.state.joints[id.0].actuator {
            Some(Actuator::Cylinder(cylinder)) => Some(cylinder.state()),
            _ => None,
        }
    }

    /// A joint's motor now, if it has one.
    pub fn motor(&self, id: JointId) -> Option<MotorState> {
        match &self.state.joints[id.0].actuator {
            Some(Actuator::Motor(motor)) => Some(motor.state),
            _ => None,
        }
    }

    /// Adds a pump.
    pub fn add_pump(&mut self, design: Pump) -> PumpId {
        PumpId(self.state.supplies.pumps.insert(LivePump::new(design)))
    }

    /// Changes a pump.
    pub fn replace_pump(&mut self, id: PumpId, design: Pump) {
        self.state.supplies.pumps[id.0].design = design;
    }

    /// Removes a pump.
    pub fn remove_pump(&mut self, id: PumpId) {
        self.state.supplies.pumps.remove(id.0);
    }

    /// A pump now.
    pub fn pump(&self, id: PumpId) -> PumpState {
        self.state.supplies.pumps[id.0].state
    }

    /// Adds a battery.
    pub fn add_battery(&mut self, design: Battery) -> BatteryId {
        BatteryId(
            self.state
                .supplies
                .batteries
                .insert(LiveBattery::new(design)),
        )
    }

    /// Changes a battery. It stays as full as it is, unless its `state_of_charge` changes.
    pub fn replace_battery(&mut self, id: BatteryId, design: Battery) {
        self.state.supplies.batteries[id.0].redesign(design);
    }

    /// Removes a battery.
    pub fn remove_battery(&mut self, id: BatteryId) {
        self.state.supplies.batteries.remove(id.0);
    }

    /// Sets the power that a battery gives from now on, besides that for its motors and pumps.
    pub fn set_battery_load(&mut self, id: BatteryId, power: f64) {
        self.state.supplies.batteries[id.0].load = power;
    }

    /// A battery now.
    pub fn battery(&self, id: BatteryId) -> BatteryState {
        self.state.supplies.batteries[id.0].state
    }

    /// Counts the energies of batteries, pumps and motors from now, and gives each battery the charge with which it starts.
    pub fn restart_meters(&mut self) {
        let supplies = &mut self.state.supplies;
        supplies
            .batteries
            .values_mut()
            .for_each(LiveBattery::restart);
        for pump in supplies.pumps.values_mut() {
            pump.state.energy = 0.0;
        }
        for &index in &supplies.actuated {
            if let Some(Actuator::Motor(motor)) = &mut self.state.joints[index].actuator {
                motor.state.energy = 0.0;
            }
        }
    }
}
