//! The expressions that act on the world: gravity, drives, brakes, belts, forces and emitters.

use std::collections::HashMap;

use nalgebra::Vector3;
use rayon::prelude::*;
use trunnion_dynamics as dynamics;
use trunnion_scene::{
    Axes, BodyId, Drive, EmitterId, Expr, ForceId, JointId, Model, Name, Part, Signals, ZoneId,
};

use super::{Formula, Swing, hydraulics};
use crate::machine::Machine;

/// Fewer actuators than this are not worth a thread.
const SHARE: usize = 64;

/// A part, its field, and the value there that is not finite.
type Fault = (Name, &'static str, f64);

/// Those that need attention on every step. Constant ones are set once, when the list is made.
#[derive(Clone, Debug, Default)]
pub(crate) struct Actuators(Vec<Actuator>);

#[derive(Clone, Debug)]
struct Actuator {
    /// Of its part; empty for gravity.
    name: Name,
    target: Target,
    formulas: Vec<Formula>,
    /// The state of a drive that vibrates.
    swing: Option<Swing>,
}

#[derive(Clone, Copy, Debug)]
enum Target {
    Gravity,
    Drive(JointId),
    Brake(JointId),
    /// With the shape's place among those that collide.
    Belt(BodyId, usize),
    Load(ForceId),
    CurvedBelt(BodyId, usize),
    Rate(EmitterId),
    Jet(ZoneId),
}

impl Target {
    fn field(self) -> &'static str {
        match self {
            Self::Gravity => "gravity",
            Self::Drive(_) => "drive",
            Self::Brake(_) => "brake",
            Self::Belt(..) => "surface velocity",
            Self::Load(_) => "force or torque",
            Self::CurvedBelt(..) => "surface spin",
            Self::Rate(_) => "rate",
            Self::Jet(_) => "force",
        }
    }

    /// The world forgets a load after each step, a cylinder answers to its load, and a shaker swings.
    fn lasts(self, model: &Model) -> bool {
        match self {
            Self::Load(_) | Self::Jet(_) => false,
            Self::Drive(id) => !matches!(
                model.joints[id].drive,
                Some(Drive::Hydraulic { .. } | Drive::Vibration(_))
            ),
            _ => true,
        }
    }

    fn part(self) -> Option<Part> {
        match self {
            Self::Gravity => None,
            Self::Drive(joint) | Self::Brake(joint) => Some(Part::Joint(joint)),
            Self::Belt(body, _) | Self::CurvedBelt(body, _) => Some(Part::Body(body)),
            Self::Rate(emitter) => Some(Part::Emitter(emitter)),
            Self::Jet(zone) => Some(Part::Zone(zone)),
            Self::Load(force) => Some(Part::Force(force)),
        }
    }
}

impl Actuators {
    /// The actuators of `model`, with the integrals of those here that have the same name.
    pub fn carried_over(&self, model: &Model, machine: &mut Machine) -> Self {
        let earlier: HashMap<_, _> = self.0.iter().map(|old| (old.key(), old)).collect();
        let mut live = Vec::new();
        for (target, exprs) in expressions(model) {
            let name = target
                .part()
                .map(|part| model.identify(part).0.clone())
                .unwrap_or_default();
            let mut actuator = Actuator {
                name,
                target,
                formulas: exprs.into_iter().map(Formula::new).collect(),
                swing: vibrates(model, target).then(Swing::default),
            };
            if actuator.formulas.iter().all(Formula::is_constant) && target.lasts(model) {
                actuator.act(model, machine);
                continue;
            }
            if let Some(old) = earlier.get(&actuator.key()) {
                actuator
                    .formulas
                    .iter_mut()
                    .zip(&old.formulas)
                    .for_each(|(new, old)| new.inherit(old));
                actuator.swing = actuator.swing.map(|new| old.swing.unwrap_or(new));
            }
            live.push(actuator);
        }
        Self(live)
    }

    /// All actuators of `model` as they are at this instant, with motors, valves and belts stopped.
    pub fn at_rest(model: &Model, signals: &impl Signals) -> Self {
        let stopped = |(target, exprs): (Target, Vec<&Expr>)| {
            let speeds = match target {
                Target::Belt(..) | Target::Jet(_) => exprs.len(),
                Target::Drive(id) => usize::from(matches!(
                    model.joints[id].drive,
                    Some(Drive::Speed { .. } | Drive::Hydraulic { .. })
                )),
                _ => 0,
            };
            let values = exprs
                .iter()
                .enumerate()
                .map(|(at, expr)| match at < speeds {
                    true => 0.0,
                    false => expr.eval(signals, &[]),
                });
            Actuator {
                name: Name::default(),
                swing: None,
                target,
                formulas: values.map(|value| Formula::new(&value.into())).collect(),
            }
        };
        Self(expressions(model).into_iter().map(stopped).collect())
    }

    pub fn evaluate(&mut self, signals: &(impl Signals + Sync), elapsed: f64) -> Result<(), Fault> {
        let evaluate = |actuator: &mut Actuator| actuator.evaluate(signals, elapsed).err();
        let actuators = self.0.par_iter_mut().with_min_len(SHARE);
        actuators.find_map_first(evaluate).map_or(Ok(()), Err)
    }

    /// Hands the values to the world.
    pub fn act(&self, model: &Model, machine: &mut Machine) {
        self.0
            .iter()
            .for_each(|actuator| actuator.act(model, machine));
    }

    pub fn set_gravity(&self, model: &Model, machine: &mut Machine) {
        if let Some(gravity) = self
            .0
            .iter()
            .find(|actuator| matches!(actuator.target, Target::Gravity))
        {
            gravity.act(model, machine);
        }
    }

    /// The joints that vibrate.
    pub fn swings(&self) -> impl Iterator<Item = (JointId, Swing)> {
        self.0.iter().filter_map(|actuator| match actuator.target {
            Target::Drive(joint) => Some((joint, actuator.swing?)),
            _ => None,
        })
    }

    /// Each actuator's part, field and formulas.
    pub fn iter(&self) -> impl Iterator<Item = (Option<Part>, &'static str, &[Formula])> {
        self.0.iter().map(|actuator| {
            (
                actuator.target.part(),
                actuator.target.field(),
                &*actuator.formulas,
            )
        })
    }
}

fn vibrates(model: &Model, target: Target) -> bool {
    matches!(target, Target::Drive(id) if matches!(model.joints[id].drive, Some(Drive::Vibration(_))))
}

/// Every joint has a drive and a brake here, with no expression if it lacks one: an edit may have
/// removed it.
fn expressions(model: &Model) -> Vec<(Target, Vec<&Expr>)> {
    let mut all = vec![(Target::Gravity, model.gravity.iter().collect())];
    for (id, joint) in model.joints.entries() {
        let drive = match &joint.drive {
            Some(Drive::Position {
                target,
                max_effort,
                max_speed,
            }) => [target]
                .into_iter()
                .chain(max_effort)
                .chain(max_speed)
                .collect(),
            Some(Drive::Speed { target, max_effort }) => {
                [target].into_iter().chain(max_effort).collect()
            }
            Some(Drive::Effort { value }) => vec![value],
            Some(Drive::Vibration(shake)) => vec![&shake.frequency, &shake.amplitude],
            Some(Drive::Hydraulic { valve, .. }) => vec![valve],
            None => Vec::new(),
        };
        all.push((Target::Drive(id), drive));
        all.push((Target::Brake(id), joint.brake.iter().collect()));
    }
    for (id, body) in model
        .bodies
        .entries()
        .filter(|(id, _)| !model.is_sample(*id))
    {
        for (index, shape) in body.shapes.iter().filter(|shape| shape.collide).enumerate() {
            if let Some(velocity) = &shape.surface_velocity {
                all.push((Target::Belt(id, index), velocity.iter().collect()));
            }
            if let Some(spin) = &shape.surface_spin {
                all.push((Target::CurvedBelt(id, index), vec![spin]));
            }
        }
    }
    for (id, load) in model.forces.entries() {
        all.push((
            Target::Load(id),
            load.force.iter().chain(&load.torque).collect(),
        ));
    }
    for (id, emitter) in model.emitters.entries() {
        all.push((Target::Rate(id), emitter.rate.iter().collect()));
    }
    for (id, zone) in model.zones.entries() {
        if let Some(force) = &zone.force {
            all.push((Target::Jet(id), force.iter().collect()));
        }
    }
    all
}

impl Actuator {
    fn evaluate(&mut self, signals: &impl Signals, elapsed: f64) -> Result<(), Fault> {
        for formula in &mut self.formulas {
            if !formula.update(signals, elapsed).is_finite() {
                return Err((self.name.clone(), self.target.field(), formula.value));
            }
        }
        if let (Some(swing), [frequency, amplitude]) = (&mut self.swing, &self.formulas[..]) {
            swing.advance(frequency.value, amplitude.value, elapsed);
        }
        Ok(())
    }

    fn key(&self) -> (Name, &'static str, usize) {
        let shape = if let Target::Belt(_, shape) | Target::CurvedBelt(_, shape) = self.target {
            shape
        } else {
            0
        };
        (self.name.clone(), self.target.field(), shape)
    }

    fn act(&self, model: &Model, machine: &mut Machine) {
        // In the order in which `expressions` lists them.
        let mut values = self.formulas.iter().map(|formula| formula.value);
        let mut next = || values.next().unwrap_or_default();
        let mut vector = || Vector3::new(next(), next(), next());
        match self.target {
            Target::Gravity => machine.world.set_gravity(vector()),
            Target::Drive(id) => {
                let drive = model.joints[id].drive.as_ref().map(|drive| match drive {
                    Drive::Position {
                        max_effort,
                        max_speed,
                        ..
                    } => dynamics::Drive::Position {
                        target: next(),
                        max_effort: max_effort.is_some().then(&mut next),
                        max_speed: max_speed.is_some().then(&mut next),
                    },
                    Drive::Speed { max_effort, .. } => dynamics::Drive::Speed {
                        target: next(),
                        max_effort: max_effort.is_some().then(next),
                    },
                    Drive::Effort { .. } => dynamics::Drive::Effort(next()),
                    Drive::Vibration(shake) => dynamics::Drive::Position {
                        target: model.joints[id].start_position
                            + shake.gain * self.swing.unwrap_or_default().stroke(),
                        max_effort: None,
                        max_speed: None,
                    },
                    Drive::Hydraulic { cylinder, .. } => {
                        hydraulics::drive(cylinder, next(), &machine.joint(id))
                    }
                });
                machine.world.set_drive(machine.joint_id(id), drive);
            }
            Target::Brake(id) => machine.world.set_brake(machine.joint_id(id), next()),
            Target::Belt(id, shape) => {
                machine
                    .world
                    .set_surface_velocity(machine.body_id(id), shape, vector())
            }
            Target::CurvedBelt(id, shape) => {
                let body = machine.body_id(id);
                machine.world.set_surface_spin(body, shape, next());
            }
            Target::Rate(id) => machine.bulk.set_rate(id, next()),
            Target::Jet(id) => {
                let force = model.zones[id].pose * vector();
                machine.bulk.blow(&mut machine.world, id, force);
            }
            Target::Load(id) => {
                let load = &model.forces[id];
                let turn = match load.axes {
                    Axes::World(turn) => turn,
                    Axes::Body => machine.body(load.body).pose.rotation,
                };
                let (force, torque) = (turn * vector(), turn * vector());
                machine
                    .world
                    .add_load(machine.body_id(load.body), force, load.point, torque);
            }
        }
    }
}
