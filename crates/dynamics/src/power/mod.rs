//! Hydraulic cylinders and electric motors, which move a joint, and the pumps and batteries that supply them.

mod actuator;
mod battery;
mod chamber;
mod cylinder;
mod motor;
mod port;
mod pump;
mod rating;

pub(crate) use actuator::Actuator;
pub(crate) use battery::LiveBattery;
pub use battery::{Battery, BatteryState};
pub(crate) use cylinder::LiveCylinder;
pub use cylinder::{Cylinder, CylinderState, Oil};
pub(crate) use motor::LiveMotor;
pub use motor::{Motor, MotorCommand, MotorState};
pub(crate) use pump::LivePump;
pub use pump::{Pump, PumpState};
pub use rating::{EfficiencyMap, TorqueCurve};
