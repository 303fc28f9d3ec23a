//! A load-sensing pump with its motor, which several valves share.

use super::cylinder::LiveCylinder;
use crate::id::BatteryId;

/// A pump, as it enters a world. It delivers what its valves ask for, at the highest pressure that any of them needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pump {
    /// The most that it delivers, in m³/s. Valves that ask for more are all cut by the same share.
    pub flow: f64,
    /// The most that it builds up, in Pa.
    pub relief_pressure: f64,
    /// The most that it draws, in W. It may be infinite.
    pub max_power: f64,
    /// From its supply to the oil.
    pub efficiency: f64,
    /// `None` if its supply has no limits.
    pub battery: Option<BatteryId>,
}

/// The means of a pump's last step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PumpState {
    /// At its outlet.
    pub pressure: f64,
    /// What it delivers, over a relief valve too.
    pub flow: f64,
    /// What it draws.
    pub power: f64,
    /// All that it has drawn.
    pub energy: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct LivePump {
    pub design: Pump,
    pub state: PumpState,
    /// The most that its battery lets it draw in the coming step.
    pub allowed_power: f64,
    /// What its valves ask for, and the highest pressure that one of them needed in the last step.
    demand: f64,
    needed_pressure: f64,
}

impl LivePump {
    pub fn new(design: Pump) -> Self {
        Self {
            design,
            state: PumpState::default(),
            allowed_power: f64::INFINITY,
            demand: 0.0,
            needed_pressure: 0.0,
        }
    }

    pub fn begin_step(&mut self) {
        (self.demand, self.needed_pressure) = (0.0, 0.0);
    }

    pub fn add_demand(&mut self, cylinder: &LiveCylinder) {
        if cylinder.demand() > 0.0 {
            self.demand += cylinder.demand();
            self.needed_pressure = self.needed_pressure.max(cylinder.needed_pressure());
        }
    }

    /// Gives a cylinder its share of the flow and of the power, once all have added their demand.
    /// Returns whether its piston may be set moving.
    pub fn feed(&self, cylinder: &mut LiveCylinder) -> bool {
        let design = &self.design;
        let power = design.efficiency * design.max_power.min(self.allowed_power);
        if cylinder.demand() == 0.0 || power == 0.0 {
            return cylinder.feed(0.0, power, design.relief_pressure);
        }
        let mut flow = self.demand.min(design.flow);
        // The most loaded cylinder sets the pressure, and finds its own limit within the solve.
        if cylinder.needed_pressure() < self.needed_pressure {
            flow = flow.min(power / self.needed_pressure.min(design.relief_pressure));
        }
        let share = cylinder.demand() / self.demand;
        cylinder.feed(share * flow, share * power, design.relief_pressure)
    }

    pub fn begin_metering(&mut self) {
        (self.state.pressure, self.state.flow) = (0.0, 0.0);
    }

    pub fn add_consumption(&mut self, cylinder: &LiveCylinder) {
        let (pressure, flow) = cylinder.consumption();
        self.state.pressure = self.state.pressure.max(pressure);
        self.state.flow += flow;
    }

    /// Ends a step, once all its cylinders have added their consumption.
    pub fn end_step(&mut self, step: f64) {
        self.state.power = self.state.pressure * self.state.flow / self.design.efficiency;
        self.state.energy += self.state.power * step;
    }
}
