//! Copies the selection: in a mirror, in a row, or round an axis.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use egui::{Stroke, Ui};
use egui_phosphor::regular as icon;
use nalgebra::{Isometry3, Point3, UnitQuaternion, Vector3};
use trunnion_scene::Dimension;
use trunnion_scene::schema::Bounds;

use super::{Mark, Pointer, Progress, Tool, ToolKind, boxes};
use crate::features::Feature;
use crate::modelling::{self, Motion, values::DUST};
use crate::panels::{Desk, Request, records};
use crate::theme;
use crate::viewport::canvas::Canvas;
use crate::widgets::explain;

pub const MIRROR: ToolKind = ToolKind {
    icon: icon::FLIP_HORIZONTAL,
    label: "Mirror",
    start: || Repeat::start(Pattern::Mirror),
};
pub const LINEAR: ToolKind = ToolKind {
    icon: icon::DOTS_THREE_OUTLINE,
    label: "Linear pattern",
    start: || Repeat::start(Pattern::Linear),
};
pub const CIRCULAR: ToolKind = ToolKind {
    icon: icon::CIRCLE_DASHED,
    label: "Circular pattern",
    start: || Repeat::start(Pattern::Circular),
};

/// More are better made by a component's `pattern`, which is one line.
const MOST_COPIES: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
enum Pattern {
    Mirror,
    Linear,
    Circular,
}

struct Repeat {
    pattern: Pattern,
    /// With the original.
    count: f64,
    /// Its first value suits the selection's size.
    spacing: Option<f64>,
    sweep: f64,
    /// One of the world's axes, while its button is pointed at, and whether that was clicked.
    axis: Option<(usize, bool)>,
    has_parts: bool,
}

impl Repeat {
    fn start(pattern: Pattern) -> Box<dyn Tool> {
        let count = if pattern == Pattern::Linear { 3.0 } else { 4.0 };
        Box::new(Self {
            pattern,
            count,
            spacing: None,
            sweep: TAU,
            axis: None,
            has_parts: false,
        })
    }

    /// With a point of the mirror and its normal, or a point of the axis and its direction.
    fn motions(&self, point: Point3<f64>, axis: Vector3<f64>) -> Vec<Motion> {
        let steps = (1..self.count as u32).map(f64::from);
        // A whole turn has no copy at its end, where the original is.
        let gaps = self.count - f64::from(self.sweep.abs() < TAU - DUST);
        let slide = |step| Isometry3::from(axis * self.spacing.unwrap_or_default() * step);
        let turn = |step| UnitQuaternion::from_scaled_axis(axis * self.sweep * step / gaps);
        match self.pattern {
            Pattern::Mirror => vec![Motion::mirror(point, axis)],
            Pattern::Linear => steps.map(|step| slide(step).into()).collect(),
            Pattern::Circular => steps
                .map(|step| Isometry3::rotation_wrt_point(turn(step), point).into())
                .collect(),
        }
    }
}

impl Tool for Repeat {
    fn hint(&self) -> String {
        match self.pattern {
            _ if !self.has_parts => "Click the part to copy",
            Pattern::Mirror => {
                "Click a face to mirror in, an edge for its middle, or a plane below"
            }
            Pattern::Linear => "Click an edge or a face for the direction, or an axis below",
            Pattern::Circular => "Click a cylinder, hole, edge or face for the axis, or one below",
        }
        .to_owned()
    }

    fn work(&mut self, pointer: Pointer, canvas: &Canvas, desk: &mut Desk) -> Progress {
        let figures = &canvas.editor.figures;
        let pick = pointer.place.and_then(|place| canvas.pick(place));
        let names: BTreeSet<_> = desk.selected().map(records::outermost).collect();
        let bodies: Vec<_> = names.iter().flat_map(|name| figures.within(name)).collect();
        self.has_parts = !bodies.is_empty();
        if !self.has_parts {
            let solid = pick.filter(|pick| pointer.clicked && pick.feature != Feature::Ground);
            if let Some(name) = solid.and_then(|pick| pick.body_name(canvas)) {
                desk.select([name.to_owned()]);
            }
            return Progress::Working;
        }
        self.spacing.get_or_insert_with(|| {
            let parts: Vec<_> = names.iter().map(|&name| name.to_owned()).collect();
            let size = figures
                .bounds(canvas.snapshot, &parts)
                .map_or(0.0, |bounds| 2.0 * bounds.radius());
            canvas.steps.length(size).max(canvas.steps.length)
        });

        let (seen, drawn, clicked) = match (self.axis, pick) {
            (Some((axis, clicked)), _) => {
                let motions = self.motions(Point3::origin(), Vector3::ith(axis, 1.0));
                (motions.clone(), motions, clicked)
            }
            (None, Some(pick)) => {
                pick.draw(canvas, theme::WARNING);
                let drawn = Mark::new(pick, canvas).drawn(canvas);
                (
                    self.motions(pick.anchor, pick.axis),
                    self.motions(drawn.anchor, drawn.axis),
                    pointer.clicked,
                )
            }
            (None, None) => return Progress::Working,
        };
        canvas.ghosts(&bodies, &seen, Stroke::new(1.2, theme::ACCENT));
        if !clicked {
            return Progress::Working;
        }
        let records: Vec<_> = names
            .iter()
            .filter_map(|name| records::find(desk.document(), name))
            .collect();
        match modelling::copies(desk.document(), &records, &drawn) {
            Ok((edit, names)) => {
                desk.edit(edit);
                desk.select(names);
            }
            Err(problem) => {
                desk.request(Request::Complain("Nothing was copied", explain(&problem)))
            }
        }
        Progress::Done
    }

    fn options(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let before = self.axis.take();
        let Some(spacing) = self.spacing.as_mut().filter(|_| self.has_parts) else {
            return;
        };
        if self.pattern != Pattern::Mirror {
            boxes::catch_digits(ui, "Count");
            boxes::amount(
                ui,
                desk,
                "Count",
                &mut self.count,
                Dimension::NONE,
                Bounds::Whole(2, MOST_COPIES),
            );
        }
        let mut labels = ["X axis", "Y axis", "Z axis"];
        match self.pattern {
            Pattern::Mirror => labels = ["YZ plane", "XZ plane", "XY plane"],
            Pattern::Linear => {
                _ = boxes::amount(
                    ui,
                    desk,
                    "Spacing",
                    spacing,
                    Dimension::LENGTH,
                    Bounds::NotZero,
                )
            }
            Pattern::Circular => {
                _ = boxes::amount(
                    ui,
                    desk,
                    "Over",
                    &mut self.sweep,
                    Dimension::ANGLE,
                    Bounds::NotZero,
                )
            }
        }
        for (axis, label) in labels.into_iter().enumerate() {
            let button = ui.button(egui::RichText::new(label).color(theme::AXES[axis]));
            if button.hovered() || button.clicked() {
                self.axis = Some((axis, button.clicked()));
            }
        }
        // The picture is drawn before this row, and so needs one more frame.
        if self.axis != before {
            ui.ctx().request_repaint();
        }
    }
}
