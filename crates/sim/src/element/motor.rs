//! An electric motor on a joint. The world holds its rows and its rotor's energy.

use std::any::Any;

use trunnion_dynamics::{self as dynamics, EfficiencyMap, MotorCommand, TorqueCurve, World};
use trunnion_scene::{Diagnostic, Element, ElementId, Expr, JointId, JointKind, Model, Properties};

use super::battery::Battery;
use super::interface::{Inputs, named_element};
use super::{Built, ForceElement, Handles};

#[derive(Clone, Debug)]
struct Motor {
    design: dynamics::Motor,
    speed: Option<Expr>,
    throttle: Expr,
    joint: JointId,
    battery: Option<ElementId>,
    handle: Option<dynamics::JointId>,
}

pub(super) fn build(model: &Model, element: &Element) -> Built {
    let fields = &element.properties;
    let number = |name| fields.number(name).unwrap_or_default();
    let limit = |name| fields.number(name).unwrap_or(f64::INFINITY);
    let (Some(joint), Some(throttle), true) = (
        model.joint_of(element),
        fields.expr("throttle"),
        number("max_torque") > 0.0,
    ) else {
        return Ok(None);
    };
    let points = curve(fields)?;
    let design = dynamics::Motor {
        ratio: number("gear_ratio") / travel_per_radian(model, element, joint)?,
        rotor_inertia: number("rotor_inertia"),
        max_speed: limit("max_speed").min(points.last().map_or(f64::INFINITY, |point| point.0)),
        curve: TorqueCurve {
            max_torque: number("max_torque"),
            max_power: limit("max_power"),
            points,
        },
        efficiency: efficiency(fields)?,
        copper_loss: number("copper_loss"),
        regeneration: number("regeneration"),
        battery: None,
    };
    Ok(Some(Box::new(Motor {
        design,
        speed: fields.expr("speed"),
        throttle,
        joint,
        battery: named_element(model, element, "battery"),
        handle: None,
    })))
}

/// How far the joint moves for a radian behind the gear, if the motor can move it.
fn travel_per_radian(model: &Model, motor: &Element, id: JointId) -> Result<f64, Diagnostic> {
    use JointKind::*;
    let (joint, name) = (&model.joints[id], &model.joints[id].name);
    let refuse = |cause: String, help: &str| Err(Diagnostic::error(cause).with_help(help));
    if joint.drive.is_some() {
        return refuse(
            format!("the joint `{name}` has a drive already"),
            "Remove its `drive`: the motor takes that place.",
        );
    } else if let Some(first) = model.motor_of(id).filter(|first| first.name != motor.name) {
        return refuse(
            format!("the joint `{name}` has the motor `{}` already", first.name),
            "Make one motor of the two, or couple a second joint to it.",
        );
    }
    match (joint.kind, motor.properties.number("radius")) {
        (Revolute | Screw { .. }, None) => Ok(1.0),
        (Revolute | Screw { .. }, Some(_)) => refuse(
            format!("the joint `{name}` turns, so its motor takes no `radius`"),
            "Remove it.",
        ),
        (Prismatic | Cylindrical | PointOnLine | Strut { .. }, Some(radius)) => Ok(radius),
        (Prismatic | Cylindrical | PointOnLine | Strut { .. }, None) => refuse(
            format!("the joint `{name}` slides, so its motor needs a `radius`"),
            "Give that of the pinion or the drum.",
        ),
        _ => refuse(
            format!("the joint `{name}` has no single position for a motor to move"),
            "Use a Revolute or Prismatic joint.",
        ),
    }
}

/// The named numbers of each record of a list, in rising order.
fn sorted<const N: usize>(fields: &Properties, list: &str, names: [&str; N]) -> Vec<[f64; N]> {
    // Adding zero turns -0 into 0.
    let numbers =
        |point: &Properties| names.map(|name| point.number(name).unwrap_or_default() + 0.0);
    let mut points: Vec<_> = fields.records(list).map(numbers).collect();
    points.sort_by_key(|point| point.map(f64::to_bits));
    points
}

fn curve(fields: &Properties) -> Result<Vec<(f64, f64)>, Diagnostic> {
    let points = sorted(fields, "curve", ["speed", "torque"]);
    if points.windows(2).any(|pair| pair[0][0] == pair[1][0]) {
        return Err(Diagnostic::error("its `curve` has two points at one speed")
            .with_help("Give each a speed of its own."));
    } else if points.last().is_some_and(|[speed, _]| *speed == 0.0) {
        return Err(
            Diagnostic::error("its `curve` ends at a standstill, so it could never turn")
                .with_help("Add a point at its greatest speed."),
        );
    }
    Ok(points.into_iter().map(Into::into).collect())
}

fn efficiency(fields: &Properties) -> Result<EfficiencyMap, Diagnostic> {
    let points = sorted(fields, "efficiency_map", ["speed", "torque", "efficiency"]);
    if points.is_empty() || points.iter().any(|[.., efficiency]| *efficiency == 0.0) {
        return Ok(EfficiencyMap::constant(
            fields.number("efficiency").unwrap_or(1.0),
        ));
    } else if points.windows(2).any(|pair| pair[0][..2] == pair[1][..2]) {
        return Err(Diagnostic::error(
            "its `efficiency_map` has two points at one speed and torque",
        )
        .with_help("Remove one of them."));
    }
    let speeds = points.chunk_by(|a, b| a[0] == b[0]).map(|line| {
        let by_torque = line
            .iter()
            .map(|&[_, torque, efficiency]| (torque, efficiency));
        (line[0][0], by_torque.collect())
    });
    Ok(EfficiencyMap(speeds.collect()))
}

impl ForceElement for Motor {
    fn attach(&mut self, world: &mut World, handles: &Handles, _: Option<&dyn Any>) {
        self.handle = (handles.joints)(self.joint);
        self.design.battery = handles
            .element::<Battery>(self.battery)
            .and_then(|it| it.handle);
        if let Some(joint) = self.handle {
            world.set_motor(joint, self.design.clone());
        }
    }

    fn detach(&self, world: &mut World) {
        if let Some(joint) = self.handle.filter(|&joint| world.motor(joint).is_some()) {
            world.remove_actuator(joint);
        }
    }

    fn inputs(&self) -> Option<Inputs> {
        Some(Inputs {
            noun: "speed or throttle",
            exprs: self.speed.iter().chain([&self.throttle]).cloned().collect(),
            speeds: 1,
        })
    }

    fn apply(&mut self, world: &mut World, inputs: &[f64]) {
        if let (Some(joint), Some((&throttle, speed))) = (self.handle, inputs.split_last()) {
            let speed = speed.first().copied();
            world.command_motor(joint, MotorCommand { speed, throttle });
        }
    }

    fn signal(&self, world: &World, name: &str) -> Option<f64> {
        let state = world.motor(self.handle?)?;
        let (drawn, shaft) = (state.power, state.shaft_power);
        Some(match name {
            "speed" => self.design.ratio * world.joint(self.handle?).speed,
            "torque" => state.torque,
            "power" => drawn,
            "shaft_power" => shaft,
            "efficiency" if drawn * shaft > 0.0 => (shaft / drawn).min(drawn / shaft),
            "efficiency" => 0.0,
            "loss" => drawn - shaft,
            "energy" => state.energy,
            _ => return None,
        })
    }
}
