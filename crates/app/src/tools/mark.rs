//! A pick that a tool keeps for a later frame.

use nalgebra::Isometry3;

use crate::features::Pick;
use crate::viewport::canvas::Canvas;

/// It moves with its body, and outlives edits.
#[derive(Clone)]
pub struct Mark {
    pub body: Option<String>,
    /// In the body's frame.
    pub local: Pick,
}

impl Mark {
    pub fn new(pick: Pick, canvas: &Canvas) -> Self {
        Self {
            body: pick.body_name(canvas).map(str::to_owned),
            local: pick.transformed(&pose(canvas, pick.body).inverse()),
        }
    }

    /// Where it is in this frame, unless its body has gone.
    pub fn now(&self, canvas: &Canvas) -> Option<Pick> {
        let body = match &self.body {
            Some(name) => Some(canvas.editor.figures.find(name)?),
            None => None,
        };
        Some(Pick { body, ..self.local }.transformed(&pose(canvas, body)))
    }

    /// Where it is at time zero.
    pub fn drawn(&self, canvas: &Canvas) -> Pick {
        let model = canvas.editor.model();
        let body = self.body.as_deref().and_then(|name| model.find_body(name));
        body.map_or(self.local, |body| {
            self.local.transformed(&model.bodies[body].pose)
        })
    }
}

fn pose(canvas: &Canvas, body: Option<usize>) -> Isometry3<f64> {
    body.map_or_else(Isometry3::identity, |body| {
        canvas.snapshot.bodies[body].world_from_body
    })
}
