//! Moves a part so that a feature of it meets a feature of another.

use std::collections::BTreeSet;
use std::f64::consts::PI;

use egui::{Stroke, Ui};
use egui_phosphor::regular as icon;
use nalgebra::{Isometry3, UnitQuaternion};
use trunnion_scene::Dimension;
use trunnion_scene::schema::Bounds;

use super::{Grip, Mark, Pointer, Progress, Tool, ToolKind, boxes};
use crate::editor::Command;
use crate::features::{Feature, Pick};
use crate::panels::{Desk, records};
use crate::viewport::canvas::{Canvas, across};
use crate::{modelling, theme};

pub const TOOL: ToolKind = ToolKind {
    icon: icon::ALIGN_BOTTOM,
    label: "Align",
    start: || Box::new(Align::default()),
};

#[derive(Default)]
struct Align {
    moved: Option<Mark>,
    flipped: bool,
    gap: f64,
}

impl Tool for Align {
    fn hint(&self) -> String {
        match self.moved {
            None => "Click a face, edge, hole or corner of the part to move",
            Some(_) => "Click the feature that it is to meet",
        }
        .to_owned()
    }

    fn work(&mut self, pointer: Pointer, canvas: &Canvas, desk: &mut Desk) -> Progress {
        let Some((mark, from)) =
            (self.moved.as_ref()).and_then(|mark| Some((mark, mark.now(canvas)?)))
        else {
            let pick = pointer.place.and_then(|place| canvas.pick(place));
            if let Some(pick) = pick.filter(|pick| pick.feature != Feature::Ground) {
                pick.draw(canvas, theme::ACCENT);
                self.moved = pointer.clicked.then(|| Mark::new(pick, canvas));
            }
            return Progress::Working;
        };
        from.draw(canvas, theme::WARNING);
        let bodies = carried(canvas, mark.body.as_deref().unwrap_or_default());
        let pick = |place| canvas.pick_among(place, |body| bodies.binary_search(&body).is_err());
        let Some(to) = pointer.place.and_then(pick) else {
            return Progress::Working;
        };
        to.draw(canvas, theme::ACCENT);
        let motion = self.motion(&from, &to);
        canvas.ghosts(&bodies, &[motion.into()], Stroke::new(1.2, theme::ACCENT));
        if !pointer.clicked {
            return Progress::Working;
        }
        // The scene as it is drawn gets the same fit as the run, whose parts may be elsewhere.
        let drawn = self.motion(&mark.drawn(canvas), &Mark::new(to, canvas).drawn(canvas));
        let states = bodies
            .iter()
            .map(|&body| (canvas.body(body), &canvas.snapshot.bodies[body]));
        let start: Vec<_> = (states.clone())
            .map(|(body, _)| (body.name.to_string(), drawn * body.pose))
            .collect();
        if let Some(edit) = modelling::moves(desk.document(), &start) {
            desk.edit(edit);
        }
        if canvas.editor.run.started {
            let poses =
                states.map(|(body, state)| (body.name.to_string(), motion * state.world_from_body));
            desk.send(Command::Move(Grip {
                gesture: 0,
                poses: poses.collect(),
            }));
        }
        Progress::Done
    }

    fn options(&mut self, ui: &mut Ui, desk: &mut Desk) {
        boxes::amount(
            ui,
            desk,
            "Gap",
            &mut self.gap,
            Dimension::LENGTH,
            Bounds::Any,
        );
        ui.checkbox(&mut self.flipped, "Turn over");
    }
}

impl Align {
    /// Faces meet each other, lines turn as little as they can, and points do not turn.
    fn motion(&self, from: &Pick, to: &Pick) -> Isometry3<f64> {
        let is_point =
            |pick: &Pick| matches!(pick.feature, Feature::Corner(_) | Feature::Curved(_));
        let is_flat = |pick: &Pick| matches!(pick.feature, Feature::Face { .. } | Feature::Ground);
        let way = match (is_point(from) || is_point(to), is_flat(from) || is_flat(to)) {
            (true, _) => from.axis,
            (false, true) => -to.axis,
            (false, false) => to.axis * to.axis.dot(&from.axis).signum(),
        };
        let way = if self.flipped { -way } else { way };
        let turn = match from.axis.cross(&way).try_normalize(1e-9) {
            Some(axis) => axis * from.axis.angle(&way),
            None => across(way)[0] * if from.axis.dot(&way) < 0.0 { PI } else { 0.0 },
        };
        let turn = UnitQuaternion::from_scaled_axis(turn);
        let shift = to.anchor + to.axis * self.gap - turn * from.anchor;
        Isometry3::from_parts(shift.into(), turn)
    }
}

/// The bodies that move with one: its whole component, and the selection if it is selected. In order.
fn carried(canvas: &Canvas, body: &str) -> Vec<usize> {
    let (editor, own) = (canvas.editor, records::outermost(body));
    let selected = editor
        .selection
        .names()
        .filter(|_| editor.selection.covers(body));
    let bodies = selected
        .chain([own])
        .flat_map(|name| editor.figures.within(name));
    Vec::from_iter(BTreeSet::from_iter(bodies))
}
