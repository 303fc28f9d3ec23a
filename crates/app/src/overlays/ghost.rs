//! The earlier run during a replay: the outline of each body, where it was at this time.

use egui::{Color32, Stroke};

use super::largest;
use crate::viewport::canvas::Canvas;

const GHOST: Color32 = Color32::from_rgb(190, 235, 255);

pub fn draw(canvas: &Canvas) {
    let (run, figures) = (&canvas.editor.run, &canvas.editor.figures);
    let Some(earlier) = run.earlier.as_ref().filter(|_| run.ghost == Some(true)) else {
        return;
    };
    let all: Vec<_> = figures.iter().collect();
    let poses = earlier.track.at(canvas.snapshot.time);
    let bodies = poses.filter_map(|(name, pose)| Some((all[figures.find(name)?], pose)));
    let (bodies, _) = largest(bodies, |(figure, _)| {
        figure.bounds.map_or(0.0, |bounds| bounds.radius())
    });
    for (figure, world_from_body) in bodies {
        for piece in figure.pieces.iter().filter(|piece| piece.collides) {
            let pose = world_from_body * piece.body_from_shape;
            canvas.outline(&piece.surface, &pose, Stroke::new(1.2, GHOST));
        }
    }
}
