//! A joint's hydraulic cylinder. The world holds its rows, its oil and its energy.

use std::any::Any;

use trunnion_dynamics::{self as dynamics, Cylinder, Oil, World};
use trunnion_scene::{self as scene, Diagnostic, Element, ElementId, Expr, ItemId, JointId, Model};

use super::interface::{Inputs, named_element};
use super::pump::Pump;
use super::{Built, ForceElement, Handles};

#[derive(Clone, Debug)]
struct Hydraulic {
    design: Cylinder,
    valve: Expr,
    /// The valve's opening at the end of the last step.
    opening: Option<f64>,
    joint: JointId,
    pump: Option<ElementId>,
    handle: Option<dynamics::JointId>,
}

pub(super) fn build(model: &Model, element: &Element) -> Built {
    let (ItemId::Joint(id), fields) = (element.item, &element.properties) else {
        return Ok(None);
    };
    let joint = model.joints.get(id);
    let (Some(scene::Drive::Hydraulic { valve, cylinder }), Some(single_acting)) = (
        joint.and_then(|joint| joint.drive.clone()),
        fields.flag("single_acting"),
    ) else {
        return Ok(None);
    };
    let number = |name| fields.number(name).unwrap_or_default();
    let oil = match (
        fields.number("bulk_modulus"),
        joint.and_then(|joint| joint.limits),
    ) {
        (None, _) => None,
        (Some(bulk_modulus), Some(stroke)) => Some(Oil {
            bulk_modulus,
            dead_volume: number("dead_volume"),
            stroke,
        }),
        (Some(_), None) => {
            let cause = "a cylinder with a `bulk_modulus` needs `limits`, as its stroke gives the volume of its oil";
            return Err(Diagnostic::error(cause)
                .with_help("Give the joint `limits`: the two ends of the stroke."));
        }
    };
    let [rod_side, cap_side] = cylinder.areas;
    let design = Cylinder {
        areas: [if single_acting { 0.0 } else { rod_side }, cap_side],
        flows: [
            fields.number("lowering_flow").unwrap_or(cylinder.flow),
            cylinder.flow,
        ],
        relief_pressure: cylinder.relief_pressure,
        holding_pressure: cylinder.holding_pressure,
        pressure_drop: number("pressure_drop"),
        oil,
        seal_friction: number("seal_friction"),
        friction_share: number("friction_share"),
        pump: None,
    };
    Ok(Some(Box::new(Hydraulic {
        design,
        valve,
        opening: None,
        joint: id,
        pump: named_element(model, element, "pump"),
        handle: None,
    })))
}

impl ForceElement for Hydraulic {
    fn attach(&mut self, world: &mut World, handles: &Handles, _: Option<&dyn Any>) {
        self.handle = (handles.joints)(self.joint);
        self.design.pump = handles
            .element::<Pump>(self.pump)
            .and_then(|pump| pump.handle);
        if let Some(joint) = self.handle {
            world.set_cylinder(joint, self.design);
        }
    }

    fn detach(&self, world: &mut World) {
        if let Some(joint) = self.handle.filter(|&joint| world.cylinder(joint).is_some()) {
            world.remove_actuator(joint);
        }
    }

    fn inputs(&self) -> Option<Inputs> {
        Some(Inputs {
            noun: "drive",
            exprs: vec![self.valve.clone()],
            speeds: 1,
        })
    }

    fn apply(&mut self, world: &mut World, inputs: &[f64]) {
        let end = inputs[0].clamp(-1.0, 1.0);
        let start = self.opening.replace(end).unwrap_or(end);
        // Stiff oil sets the speed at the step's end. Oil that compresses takes in the step's mean flow.
        let valve = if self.design.oil.is_some() {
            (start + end) / 2.0
        } else {
            end
        };
        if let Some(joint) = self.handle {
            world.set_valve(joint, valve);
        }
    }

    fn signal(&self, world: &World, name: &str) -> Option<f64> {
        let state = world.cylinder(self.handle?)?;
        let loaded = usize::from(state.force >= 0.0);
        Some(match name {
            "pressure" => state.pressures[loaded],
            "rod_pressure" => state.pressures[0],
            "cap_pressure" => state.pressures[1],
            "load_pressure" => state.force / self.design.areas[loaded],
            "flow" => state.flow,
            "loss" => state.loss,
            _ => return None,
        })
    }
}
