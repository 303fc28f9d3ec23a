//! Pulling a body with the mouse while the scene runs.

use egui::{Pos2, Stroke};
use nalgebra::Point3;
use trunnion_scene::BodyId;
use trunnion_sim::{self as sim, Snapshot};

use crate::figures::Ray;
use crate::run::RunCommand;
use crate::viewport::canvas::Canvas;
use crate::{Command, Editor, theme};

pub struct Pull {
    body: String,
    /// The point that is held, in the body's frame.
    point: Point3<f64>,
    /// Where that was when the pull began. The target stays as far from the camera.
    start: Point3<f64>,
}

impl Pull {
    pub fn start(editor: &Editor, snapshot: &Snapshot, ray: Ray) -> Option<Self> {
        let hit = editor.figures.pick(snapshot, ray)?;
        let body = &snapshot.model.bodies[BodyId::new(hit.body)];
        let start = ray.at(hit.distance);
        (editor.run.playing && !body.fixed).then(|| Self {
            body: body.name.to_string(),
            point: snapshot.bodies[hit.body].world_from_body.inverse() * start,
            start,
        })
    }

    pub fn follow(&self, canvas: &Canvas, pointer: Pos2) -> Option<Command> {
        let ray = canvas.lens.ray(pointer);
        let target = ray.at(ray.meet_plane(self.start, canvas.lens.forward())?);
        let body = &canvas.snapshot.bodies[canvas.editor.figures.find(&self.body)?];
        let held = body.world_from_body * self.point;
        canvas.line([held, target], Stroke::new(2.0, theme::WARNING));
        canvas.dot(held, 4.5, theme::WARNING);
        Some(Command::Run(RunCommand::Send(sim::Command::Pull {
            body: self.body.clone(),
            point: self.point,
            target,
        })))
    }

    pub fn release() -> Command {
        Command::Run(RunCommand::Send(sim::Command::Release))
    }
}
