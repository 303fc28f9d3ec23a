//! The tool for joints, springs and forces: one click on the part, and one on its base.

use egui::{Stroke, Ui};
use nalgebra::{Point3, Vector3};
use trunnion_scene::schema::{self, Record};
use trunnion_scene::{BodyId, Dimension, Value};

use super::marks::FORCE_ARROW;
use super::{add, direction, glyph, written, written_vector};
use crate::features::{Feature, Pick};
use crate::panels::{Desk, form};
use crate::run::RunCommand;
use crate::tools::{Mark, Pointer, Progress, Tool};
use crate::viewport::canvas::{Canvas, across};
use crate::widgets::label_of;
use crate::{Command, theme};

/// A new force is about its body's weight, and a new spring carries that with a tenth of stretch.
const GRAVITY: f64 = 9.81; // m/s²
const STRETCH: f64 = 0.1;

#[derive(Clone, Copy)]
enum Link {
    Joint(&'static Record),
    Spring,
    Force,
}

pub struct Connect {
    link: Link,
    /// The first click.
    part: Option<Mark>,
    /// One of the world's axes, to take in place of the feature's.
    axis: Option<usize>,
    reversed: bool,
    /// Whether the run has left the pose in which the scene is drawn.
    has_moved: bool,
}

impl Connect {
    pub fn joint(kind: &str) -> Box<dyn Tool> {
        let record = schema::JOINT_KINDS
            .iter()
            .find(|record| record.name == kind);
        Self::of(Link::Joint(
            record.expect("the menu names the format's kinds"),
        ))
    }

    pub fn spring() -> Box<dyn Tool> {
        Self::of(Link::Spring)
    }

    pub fn force() -> Box<dyn Tool> {
        Self::of(Link::Force)
    }

    fn of(link: Link) -> Box<dyn Tool> {
        Box::new(Self {
            link,
            part: None,
            axis: None,
            reversed: false,
            has_moved: false,
        })
    }

    /// Whether the second click gives a point, and not only a body.
    fn has_two_ends(&self) -> bool {
        !matches!(self.link, Link::Joint(kind) if kind.field("base_anchor").is_none())
    }

    /// Its largest part is positive, so that both wheels of an axle count their turns one way.
    fn axis(&self, pick: &Pick) -> Vector3<f64> {
        let own = pick.axis * pick.axis[pick.axis.iamax()].signum();
        self.axis.map_or(own, |axis| Vector3::ith(axis, 1.0)) * self.sign()
    }

    fn sign(&self) -> f64 {
        if self.reversed { -1.0 } else { 1.0 }
    }

    fn preview(&self, canvas: &Canvas, part: &Pick, end: Option<Point3<f64>>) {
        let color = theme::ACCENT;
        match (self.link, end) {
            (Link::Joint(kind), _) if !self.has_two_ends() => {
                glyph::draw(canvas, kind.name, part.anchor, self.axis(part), color);
            }
            (Link::Force, Some(end)) => {
                let toward = self.heading(part, end);
                glyph::arrow(canvas, part.anchor, toward * FORCE_ARROW, color);
            }
            (_, Some(end)) => canvas.line([part.anchor, end], Stroke::new(2.0, color)),
            (_, None) => {}
        }
    }

    /// A force's direction: toward the second click, or that way along the chosen axis.
    fn heading(&self, part: &Pick, end: Point3<f64>) -> Vector3<f64> {
        let toward = (end - part.anchor)
            .try_normalize(0.0)
            .unwrap_or(part.normal);
        (self.axis).map_or(toward, |axis| Vector3::ith(axis, toward[axis].signum())) * self.sign()
    }

    fn make(&self, desk: &mut Desk, canvas: &Canvas, part: &Pick, end: End) -> Option<()> {
        let (model, index) = (&canvas.snapshot.model, part.body?);
        let body = &model.bodies[BodyId::new(index)];
        let base = end.base.map(|base| &model.bodies[BodyId::new(base)]);
        let base_from_world = base.map(|base| base.pose.inverse()).unwrap_or_default();
        let place = |point: Point3<f64>| written_vector(desk, point.coords, Dimension::LENGTH);
        let anchor = place(body.pose.inverse() * part.anchor);
        let base_anchor = ("base_anchor", place(base_from_world * end.point));
        let base = ("base", Value::text(base.map_or("world", |base| &base.name)));
        let moved = ("body", Value::text(&body.name));
        let weight = canvas.snapshot.bodies[index].mass * GRAVITY;

        let (list, noun, fields) = match self.link {
            Link::Joint(kind) => {
                let axis = body.pose.inverse() * self.axis(part);
                let given = vec![base_anchor, ("second_axis", direction(across(axis)[0]))];
                let chosen = ("kind", form::fresh_choice(desk, kind, given));
                let mut fields = vec![chosen, base, moved, ("anchor", anchor)];
                fields.extend((!self.has_two_ends()).then(|| ("axis", direction(axis))));
                ("joints", noun(kind), fields)
            }
            Link::Spring => {
                let stiffness = round(weight / (STRETCH * (end.point - part.anchor).norm()));
                let stiffness = ("stiffness", written(desk, stiffness, Dimension::STIFFNESS));
                let fields = vec![base, base_anchor, moved, ("anchor", anchor), stiffness];
                ("springs", "spring".to_owned(), fields)
            }
            Link::Force => {
                let force = self.heading(part, end.point) * round(weight);
                let force = ("force", written_vector(desk, force, Dimension::FORCE));
                (
                    "forces",
                    "force".to_owned(),
                    vec![moved, ("point", anchor), force],
                )
            }
        };
        let owner = body.name.split('.').next()?;
        add(desk, list, &format!("{owner}_{noun}"), fields);
        Some(())
    }
}

/// What the second click is on.
#[derive(Clone, Copy)]
struct End {
    /// `None` is the world.
    base: Option<usize>,
    point: Point3<f64>,
}

impl End {
    /// The sky has no point of its own, so it gives one as far away as the part.
    fn at(canvas: &Canvas, place: egui::Pos2, part: &Pick) -> Option<Self> {
        let pick = canvas.pick_among(place, |body| Some(body) != part.body);
        let is_near = |pick: &Pick| {
            let depth = |point| canvas.lens.point_size(point);
            pick.feature != Feature::Ground || depth(pick.spot) < 1.5 * depth(part.anchor)
        };
        if let Some(pick) = pick.filter(is_near) {
            let base = pick.body.filter(|_| pick.feature != Feature::Ground);
            return Some(Self {
                base,
                point: pick.anchor,
            });
        }
        let ray = canvas.lens.ray(place);
        let facing = Vector3::ith(canvas.lens.forward().iamax(), 1.0);
        let offset = ray.at(ray.meet_plane(part.anchor, facing)?) - part.anchor;
        let point = part.anchor + offset.map(|length| canvas.steps.length(length));
        Some(Self { base: None, point })
    }
}

impl Tool for Connect {
    fn hint(&self) -> String {
        match (&self.part, self.link) {
            _ if self.has_moved => "The parts have left their start, where these are made",
            (None, _) if self.has_two_ends() => "Click a point of the part that moves",
            (None, _) => "Click a face, edge or cylinder of the part that moves",
            (Some(_), Link::Force) => "Click what it points toward",
            (Some(_), _) if self.has_two_ends() => "Click the other end",
            (Some(_), _) => "Click its base, or the ground for the world",
        }
        .to_owned()
    }

    fn work(&mut self, pointer: Pointer, canvas: &Canvas, desk: &mut Desk) -> Progress {
        let bodies = &canvas.snapshot.model.bodies;
        self.has_moved = canvas.editor.run.started;
        self.part
            .take_if(|mark| self.has_moved || mark.now(canvas).is_none());
        let part = self.part.as_ref().and_then(|mark| mark.now(canvas));
        match (part, pointer.place.filter(|_| !self.has_moved)) {
            (None, Some(place)) => {
                let moves = |pick: &Pick| pick.body.is_some_and(|i| !bodies[BodyId::new(i)].fixed);
                if let Some(pick) = canvas.pick(place).filter(moves) {
                    pick.draw(canvas, theme::ACCENT);
                    self.preview(canvas, &pick, None);
                    let body = pick.body_name(canvas).unwrap_or_default();
                    canvas.label(place, format!("{} of {body}", pick.feature.name()));
                    self.part = pointer.clicked.then(|| Mark::new(pick, canvas));
                }
            }
            (Some(part), place) => {
                let end = place.and_then(|place| End::at(canvas, place, &part));
                let end = end.filter(|end| !self.has_two_ends() || end.point != part.anchor);
                self.preview(canvas, &part, end.map(|end| end.point));
                canvas.dot(part.anchor, 4.5, theme::ACCENT);
                if let Some((end, place)) = end.zip(place) {
                    let base = end
                        .base
                        .map_or("the world", |i| &bodies[BodyId::new(i)].name);
                    canvas.label(place, format!("To {base}"));
                    if pointer.clicked {
                        self.make(desk, canvas, &part, end);
                        self.part = None;
                    }
                }
            }
            (None, None) => {}
        }
        Progress::Working
    }

    fn options(&mut self, ui: &mut Ui, desk: &mut Desk) {
        if self.has_moved {
            if ui.button("Reset").clicked() {
                desk.run(RunCommand::Reset);
            }
            if ui.button("Keep this pose as the start").clicked() {
                desk.send(Command::KeepPose);
            }
        } else if !self.has_two_ends() || matches!(self.link, Link::Force) {
            ui.weak("Axis");
            ui.selectable_value(&mut self.axis, None, "As clicked");
            for (axis, name) in ["X", "Y", "Z"].into_iter().enumerate() {
                ui.selectable_value(&mut self.axis, Some(axis), name);
            }
            ui.checkbox(&mut self.reversed, "Reversed");
        }
    }
}

/// What a joint of this kind is called in its name.
fn noun(kind: &Record) -> String {
    match kind.name {
        "Revolute" => "hinge".to_owned(),
        "Prismatic" => "slide".to_owned(),
        "Fixed" => "weld".to_owned(),
        other => label_of(other).to_lowercase().replace(' ', "_"),
    }
}

/// To one digit.
fn round(value: f64) -> f64 {
    let decade = 10_f64.powf(value.log10().floor());
    (value / decade).round() * decade
}
