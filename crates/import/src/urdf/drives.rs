//! Gives each movable joint a drive and a slider, and a vehicle the keys to drive it by.

use trunnion_scene::{Value, format_number};

use super::Writer;
use super::model::{Joint, Kind};
use super::read::warning;
use crate::Vector;
use crate::records::write::{Fields, number};

const GRAVITY: f64 = 9.81;
/// Of a drive whose file gives none, in rad/s and m/s.
const TURNING_SPEED: f64 = 2.0;
const SLIDING_SPEED: f64 = 0.5;
const SPINNING_SPEED: f64 = 20.0;
/// The cosine of 8°. An axis this near to a direction counts as along it.
const ALIGNED: f64 = 0.99;

/// The names of the inputs that move a whole vehicle.
pub struct Vehicle {
    drive: String,
    steer: String,
    /// Whether joints turn its wheels. If not, it steers by their speeds.
    has_steering: bool,
}

impl Writer<'_> {
    /// The joint's axis in the world.
    fn axis(&self, joint: &Joint) -> Vector {
        self.layout.poses[joint.child] * joint.axis
    }

    fn anchor(&self, joint: &Joint) -> Vector {
        self.layout.poses[joint.child].translation.vector
    }

    /// Of a wheel that stands on the floor and rolls along X, negative if it turns backward to go forward.
    fn wheel_radius(&self, joint: &Joint) -> Option<f64> {
        let spins = self.layout.is_loose()
            && joint.kind == Kind::Revolute
            && joint.range.is_none()
            && joint.mimic.is_none();
        let bottom = spins.then(|| self.layout.lowest(self.layout.body_of[joint.child]))?;
        let (radius, along) = (self.anchor(joint).z - bottom, self.axis(joint).y);
        (along.abs() > ALIGNED && radius > 0.0 && bottom < radius)
            .then_some(radius * along.signum())
    }

    fn is_steering(&self, joint: &Joint) -> bool {
        let carries = |wheel: &Joint| {
            self.layout.body_of[wheel.parent] == self.layout.body_of[joint.child]
                && self.wheel_radius(wheel).is_some()
        };
        joint.kind == Kind::Revolute
            && joint.range.is_some()
            && self.axis(joint).z.abs() > ALIGNED
            && self.robot.joints.iter().any(carries)
    }

    /// The middle of the wheels that pass a test.
    fn axle(&self, test: impl Fn(&Joint) -> bool) -> Vector {
        let wheels = self
            .robot
            .joints
            .iter()
            .filter(|joint| self.wheel_radius(joint).is_some() && test(joint));
        let anchors: Vec<_> = wheels.map(|wheel| self.anchor(wheel)).collect();
        anchors.iter().sum::<Vector>() / anchors.len().max(1) as f64
    }

    fn is_steered(&self, wheel: &Joint) -> bool {
        let body = self.layout.body_of[wheel.parent];
        self.robot
            .joints
            .iter()
            .any(|joint| self.layout.body_of[joint.child] == body && self.is_steering(joint))
    }

    /// Adds the inputs for the keys W, A, S and D, if the model has wheels.
    pub fn vehicle(&mut self) -> Option<Vehicle> {
        let joints = &self.robot.joints;
        let tops = joints.iter().filter_map(|wheel| {
            Some(self.wheel_radius(wheel)?.abs() * wheel.speed.unwrap_or(SPINNING_SPEED))
        });
        let top = tops.reduce(f64::min)?.min(1.5);
        let has_steering = joints.iter().any(|joint| self.is_steering(joint));
        let turn = if has_steering {
            (40.0, "deg")
        } else {
            (1.0, "rad/s")
        };
        let controls = [
            ("drive", "Drive", ["W", "S"], (top, "m/s")),
            ("steer", "Steer", ["A", "D"], turn),
        ];
        let [drive, steer] = controls.map(|(name, label, [increase, decrease], (most, unit))| {
            let name = self.names.fresh(name);
            let keys = Fields::default()
                .text("increase", increase)
                .text("decrease", decrease);
            let input = Fields::named(&name)
                .text("label", label)
                .with(
                    "range",
                    Value::tuple(
                        [-most, most]
                            .map(|end| Value::text(&format!("{} {unit}", format_number(end, 3)))),
                    ),
                )
                .with("keys", Value::list([keys.record()]))
                .with("ramp", number(1.0));
            self.import.records.push(("inputs", input.record()));
            name
        });
        Some(Vehicle {
            drive,
            steer,
            has_steering,
        })
    }

    /// The drive of a joint that starts at `start`. It also adds its slider.
    pub fn drive(
        &mut self,
        joint: &Joint,
        name: &str,
        start: f64,
        vehicle: Option<&Vehicle>,
    ) -> Value {
        let slides = joint.kind == Kind::Prismatic;
        let (effort, effort_unit) = (self.effort(joint), if slides { "N" } else { "N·m" });
        let load = self.load(joint);
        if effort < load {
            let [effort, load] =
                [effort, load].map(|value| format!("{} {effort_unit}", format_number(value, 3)));
            let message =
                format!("it is rated {effort}, but the weight that it carries needs {load}");
            self.import.remarks.push(warning(
                joint.line,
                &joint.name,
                &message,
                "It will sag. Raise its `max_effort`.",
            ));
        }
        let top = joint.speed.unwrap_or(match (slides, joint.range) {
            (true, _) => SLIDING_SPEED,
            (false, Some(_)) => TURNING_SPEED,
            (false, None) => SPINNING_SPEED,
        });
        let unit = format!(
            "{}{}",
            if slides { "m" } else { "rad" },
            if joint.range.is_some() { "" } else { "/s" }
        );
        let quantity = |value: f64| Value::text(&format!("{} {unit}", number(value)));
        let slider = self.names.fresh(&format!(
            "{name}_{}",
            if joint.range.is_some() {
                "target"
            } else {
                "speed"
            }
        ));
        let input = Fields::named(&slider)
            .text("label", &joint.name)
            .with("default", (start != 0.0).then(|| quantity(start)))
            .with(
                "range",
                Value::tuple(joint.range.unwrap_or([-top, top]).map(quantity)),
            )
            .flag("hold", true, false);
        self.import.records.push(("inputs", input.record()));

        let by_keys = vehicle
            .and_then(|vehicle| self.by_keys(joint, vehicle))
            .unwrap_or_default();
        let drive = Fields::default().text("target", &(slider + &by_keys));
        match joint.range {
            Some(_) => drive
                .with("max_effort", number(effort))
                .with("max_speed", number(top))
                .tagged("Position"),
            None => drive.with("max_effort", number(effort)).tagged("Speed"),
        }
    }

    /// What a vehicle's keys add to the target of a wheel or of its steering.
    fn by_keys(
        &self,
        joint: &Joint,
        Vehicle {
            drive,
            steer,
            has_steering,
        }: &Vehicle,
    ) -> Option<String> {
        let sign = |value: f64| if value < 0.0 { '-' } else { '+' };
        let length = |value: f64| format!("{} m", format_number(value.abs(), 6));
        let straight = self.axle(|wheel| !self.is_steered(wheel));
        let base = self.axle(|wheel| self.is_steered(wheel)).x - straight.x;
        if self.is_steering(joint) {
            return Some(format!(
                " {} {steer}",
                sign(self.axis(joint).z * (self.anchor(joint).x - straight.x))
            ));
        }
        let (radius, left) = (self.wheel_radius(joint)?, self.anchor(joint).y - straight.y);
        // On a left turn the left wheels run slower, and steered ones on a wider circle.
        let (slower, side) = (sign(-left), length(left));
        let speed = match (has_steering, self.is_steered(joint)) {
            (false, _) => format!("({drive} {slower} {steer} * {side})"),
            (true, _) if base.abs() < 1e-3 => drive.clone(),
            (true, false) => format!(
                "{drive} * (1 {slower} tan({steer}) * {side} / {})",
                length(base)
            ),
            (true, true) => format!(
                "{drive} * hypot(1 {slower} tan({steer}) * {side} / {}, tan({steer}))",
                length(base)
            ),
        };
        Some(format!(" {} {speed} / {}", sign(radius), length(radius)))
    }

    /// The bodies that a joint carries.
    fn carried(&self, joint: &Joint) -> Vec<usize> {
        let mut is_carried = vec![false; self.layout.bodies.len()];
        is_carried[self.layout.body_of[joint.child]] = true;
        for other in &self.robot.joints {
            is_carried[self.layout.body_of[other.child]] |=
                is_carried[self.layout.body_of[other.parent]];
        }
        (0..is_carried.len())
            .filter(|&body| is_carried[body])
            .collect()
    }

    /// The effort that holds what a joint carries, as it starts.
    fn load(&self, joint: &Joint) -> f64 {
        let loads = self.carried(joint).into_iter().map(|body| {
            let weight = Vector::z() * GRAVITY * self.layout.bodies[body].mass.mass;
            let moment = (self.layout.center(body) - self.anchor(joint)).cross(&weight);
            self.axis(joint).dot(if joint.kind == Kind::Prismatic {
                &weight
            } else {
                &moment
            })
        });
        loads.sum::<f64>().abs()
    }

    /// As the file rates it. Or else enough for twice the whole model's weight, at the end of what the
    /// joint carries; and for a wheel, about enough to spin it.
    fn effort(&self, joint: &Joint) -> f64 {
        let ample = || {
            let weight = GRAVITY
                * self
                    .layout
                    .bodies
                    .iter()
                    .map(|body| body.mass.mass)
                    .sum::<f64>();
            let arms = self.carried(joint).into_iter().map(|body| {
                let mass = &self.layout.bodies[body].mass;
                (self.layout.center(body) - self.anchor(joint)).norm()
                    + (mass.inertia.trace() / mass.mass).sqrt()
            });
            let effort = match (joint.kind, self.wheel_radius(joint)) {
                (Kind::Prismatic, _) => 2.0 * weight,
                (_, Some(radius)) => weight * radius.abs() / 8.0,
                _ => 2.0 * weight * arms.fold(0.0, f64::max),
            };
            format!("{effort:.1e}").parse().unwrap_or(effort)
        };
        joint.effort.unwrap_or_else(ample)
    }
}
