//! Joints, couplings, springs and forces have no shapes. These marks show them, and can be clicked.

use egui::{Color32, Pos2};
use nalgebra::{Point3, Vector3};
use trunnion_scene::{Axes, BodyId, Force, JointId, Name, Part, Place};

use super::travel::Travel;
use super::{glyph, kind_of};
use crate::theme;
use crate::viewport::canvas::Canvas;

/// More would hide the scene. Then only those of the selection are shown.
const MOST: usize = 150;

/// How near the pointer must come, in points.
pub const REACH: f32 = 9.0;

/// The length of a force's arrow, in points.
pub const FORCE_ARROW: f64 = 60.0;

pub struct Mark<'a> {
    pub name: &'a Name,
    pub part: Part,
    pub at: Point3<f64>,
}

/// Those of the selection, and while the run is paused all that the scene's own file holds.
pub fn shown<'a>(canvas: &Canvas<'a>) -> Vec<Mark<'a>> {
    let (editor, now, model) = (canvas.editor, canvas.snapshot, &*canvas.snapshot.model);
    let count = model.joints.len() + model.springs.len() + model.forces.len();
    let is_shown = |name: &str, place: &Place, body: BodyId| {
        let is_wanted = count <= MOST && place.component.is_none()
            || editor.selection.contains(&model.bodies[body].name);
        editor.selection.contains(name) || is_wanted && !editor.run.playing
    };
    let mut marks = Vec::new();
    let mut mark = |part: Part, body: BodyId, at: &dyn Fn() -> Point3<f64>| {
        let (name, place) = model.identify(part);
        if marks.len() < 2 * MOST && is_shown(name, place, body) {
            marks.push(Mark {
                name,
                part,
                at: at(),
            });
        }
    };
    for (id, joint) in model.joints.entries() {
        mark(Part::Joint(id), joint.body, &|| anchor(canvas, id));
    }
    for (id, coupling) in model.couplings.entries() {
        let [first, second] = [0, 1].map(|term| coupling.terms[term].0);
        let middle = || nalgebra::center(&anchor(canvas, first), &anchor(canvas, second));
        mark(Part::Coupling(id), model.joints[first].body, &middle);
    }
    for (id, spring) in model.springs.entries() {
        let [from, to] = now.springs[id.index()].ends;
        mark(Part::Spring(id), spring.body, &|| {
            nalgebra::center(&from, &to)
        });
    }
    for (id, force) in model.forces.entries() {
        let body = &now.bodies[force.body.index()];
        let point = force
            .point
            .map(|point| body.world_from_body * Point3::from(point));
        mark(Part::Force(id), force.body, &|| {
            point.unwrap_or(body.center_of_mass)
        });
    }
    marks
}

pub fn anchor(canvas: &Canvas, joint: JointId) -> Point3<f64> {
    canvas.snapshot.joints[joint.index()].world_from_joint * Point3::origin()
}

/// The mark under the pointer.
pub fn at<'a>(canvas: &Canvas<'a>, pointer: Pos2) -> Option<Mark<'a>> {
    let marks = shown(canvas).into_iter();
    let near =
        marks.filter_map(|mark| Some((canvas.lens.project(mark.at)?.distance(pointer), mark)));
    let (distance, mark) = near.min_by(|a, b| a.0.total_cmp(&b.0))?;
    (distance <= REACH).then_some(mark)
}

pub fn draw(canvas: &Canvas) {
    let model = &canvas.snapshot.model;
    for mark in shown(canvas) {
        let is_driven = matches!(mark.part, Part::Joint(id) if model.joints[id].drive.is_some());
        mark.draw(
            canvas,
            match canvas.editor.selection.contains(mark.name) {
                true => theme::ACCENT,
                false if is_driven => theme::GOOD,
                false => theme::WARNING,
            },
        );
    }
}

impl Mark<'_> {
    pub fn draw(&self, canvas: &Canvas, color: Color32) {
        let model = &canvas.snapshot.model;
        match self.part {
            Part::Joint(id) => {
                let axis = canvas.snapshot.joints[id.index()].world_from_joint * Vector3::z();
                if let Some(travel) = Travel::of(canvas, id) {
                    travel.draw(canvas, color);
                }
                glyph::draw(canvas, &kind_of(&model.joints[id]), self.at, axis, color);
            }
            Part::Coupling(id) => {
                for &(joint, _) in &model.couplings[id].terms {
                    glyph::trace(canvas, &[self.at, anchor(canvas, joint)], color);
                }
            }
            Part::Force(id) => {
                if let Some(direction) = heading(canvas, &model.forces[id]) {
                    glyph::arrow(canvas, self.at, direction * FORCE_ARROW, color);
                }
            }
            _ => {}
        }
        canvas.dot(self.at, 3.5, color);
    }
}

/// Which way a force points, if its value is constant.
fn heading(canvas: &Canvas, force: &Force) -> Option<Vector3<f64>> {
    let [x, y, z] = force.force.each_ref().map(|part| part.constant());
    let axes = match force.axes {
        Axes::World(axes) => axes,
        Axes::Body => {
            canvas.snapshot.bodies[force.body.index()]
                .world_from_body
                .rotation
        }
    };
    (axes * Vector3::new(x?, y?, z?)).try_normalize(0.0)
}
