//! What can reach a running simulation from outside.

use std::sync::Arc;

use nalgebra::{Isometry3, Point3, Vector3};
use trunnion_dynamics as dynamics;
use trunnion_scene::{BodyId, Model, Part, Problem};

use super::Script;
use super::inputs::Switch;
use crate::Simulation;

/// A change to a run. Parts are named, so a command means the same after the scene is edited.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Command {
    /// Sets an input at once, as its slider does.
    SetInput { input: String, value: f64 },
    /// A key went down or up. `key` is spelled as in the scene's inputs, in any letter case.
    Key { key: String, pressed: bool },
    /// A joystick's button went down or up.
    Button {
        device: String,
        button: String,
        pressed: bool,
    },
    /// A joystick's axis has a new deflection, from −1 to 1, before any dead zone.
    Stick {
        device: String,
        axis: String,
        value: f64,
    },
    /// Puts a body somewhere else, at rest. Whatever is jointed to it follows.
    MoveBody {
        body: String,
        world_from_body: Isometry3<f64>,
    },
    /// Draws a point of a body, given in the body's frame, toward a point of the world.
    Pull {
        body: String,
        point: Point3<f64>,
        target: Point3<f64>,
    },
    /// Brings such a point as near to its target as joints, limits and couplings allow, without a
    /// step. Drives and contacts do not resist, and the body `holding` stays where it is.
    Drag {
        body: String,
        point: Point3<f64>,
        target: Point3<f64>,
        holding: Option<String>,
    },
    /// Ends the pull.
    Release,
    /// Starts a program from its first stage.
    StartProgram { program: String },
    /// Stops the running program and gives its inputs back to the user.
    StopProgram,
    /// Goes on with an edited scene. Only what differs is changed, and everything keeps moving.
    Replace(Arc<Model>),
}

impl Simulation {
    /// Carries out a command before the next step. The same commands at the same
    /// [`steps`](Self::steps) give the same run, bit for bit. One that is refused changes nothing.
    pub fn apply(&mut self, command: Command) -> Result<(), Vec<Problem>> {
        let model = &*self.model;
        match command {
            Command::SetInput { input, value } => {
                let Some(Part::Input(id)) = model.find(&input) else {
                    return Err(unknown(
                        "input",
                        &input,
                        model.inputs.iter().map(|input| &input.name),
                    ));
                };
                finite([value])?;
                self.inputs.set(model, id, value);
            }
            Command::Key { key, pressed } => {
                self.inputs.switch(
                    model,
                    Switch {
                        device: None,
                        name: key,
                    },
                    pressed,
                );
            }
            Command::Button {
                device,
                button,
                pressed,
            } => {
                self.inputs.switch(
                    model,
                    Switch {
                        device: Some(device),
                        name: button,
                    },
                    pressed,
                );
            }
            Command::Stick {
                device,
                axis,
                value,
            } => {
                finite([value])?;
                self.inputs.stick(model, &device, &axis, value);
            }
            Command::MoveBody {
                body,
                world_from_body,
            } => {
                let body = self.machine.body_id(find_body(model, &body)?);
                finite(world_from_body.to_matrix().iter().copied())?;
                self.machine.world.set_pose(body, &world_from_body);
                self.machine
                    .world
                    .set_velocity(body, Vector3::zeros(), Vector3::zeros());
                self.machine.world.close_joints();
                self.interventions += 1;
            }
            Command::Pull {
                body,
                point,
                target,
            } => {
                let body = self.machine.body_id(find_body(model, &body)?);
                finite(point.iter().chain(target.iter()).copied())?;
                let pull = dynamics::Pull {
                    body,
                    point: point.coords,
                    target: target.coords,
                };
                self.machine.world.set_pull(Some(pull));
            }
            Command::Drag {
                body,
                point,
                target,
                holding,
            } => {
                let id = |name: &str| find_body(model, name).map(|id| self.machine.body_id(id));
                let (body, held) = (id(&body)?, holding.as_deref().map(id).transpose()?);
                finite(point.iter().chain(target.iter()).copied())?;
                let world = &mut self.machine.world;
                let clamp = held.map(|held| world.add_joint(clamp(held, &world.body(held).pose)));
                world.drag(body, point.coords, target.coords);
                clamp.into_iter().for_each(|id| world.remove_joint(id));
                (self.posed, self.interventions) = (true, self.interventions + 1);
            }
            Command::Release => self.machine.world.set_pull(None),
            Command::StartProgram { program } => {
                let known = model.programs.iter().map(|program| &program.name);
                let id = model
                    .find_program(&program)
                    .ok_or_else(|| unknown("program", &program, known))?;
                self.script = Script::start(model, id, self.clock.time());
            }
            Command::StopProgram => {
                let stages = self
                    .script
                    .take()
                    .map(|script| &model.programs[script.program()].stages);
                for (input, _) in stages.into_iter().flatten().flat_map(|stage| &stage.set) {
                    self.inputs.let_go(model, *input);
                }
            }
            Command::Replace(model) => self.replace(model)?,
        }
        Ok(())
    }
}

/// A joint that holds a body where it is.
fn clamp(body: dynamics::BodyId, pose: &Isometry3<f64>) -> dynamics::Joint {
    let (kind, origin) = (dynamics::JointKind::Fixed, Isometry3::identity());
    dynamics::Joint::as_drawn(
        kind,
        (dynamics::BodyId::WORLD, &origin),
        (body, pose),
        origin,
    )
}

fn find_body(model: &Model, name: &str) -> Result<BodyId, Vec<Problem>> {
    let known = model.bodies.iter().map(|body| &body.name);
    model
        .find_body(name)
        .ok_or_else(|| unknown("body", name, known))
}

fn unknown(kind: &str, name: &str, known: impl Iterator<Item = impl AsRef<str>>) -> Vec<Problem> {
    vec![Problem::error(format!("there is no {kind} named `{name}`")).suggest(name, known)]
}

fn finite(numbers: impl IntoIterator<Item = f64>) -> Result<(), Vec<Problem>> {
    match numbers.into_iter().find(|number| !number.is_finite()) {
        Some(number) => Err(vec![Problem::error(format!(
            "a command needs finite numbers, not {number}"
        ))]),
        None => Ok(()),
    }
}
