//! What the pointer does to the scene: selecting, moving by the gizmo, pulling, and the [`Tool`]s.

mod align;
pub mod boxes;
mod component;
mod gizmo;
mod lasso;
mod mark;
mod measure;
mod place;
mod placing;
mod pull;
mod repeat;
mod resize;
mod sketch;
mod solid;
#[cfg(test)]
mod tests;
mod tool;

use egui::{CursorIcon, Key, PointerButton, Response};
use nalgebra::Isometry3;
use trunnion_scene::BodyId;

use crate::Command;
use crate::bulk::BulkCommand;
use crate::editor::{SelectCommand, ViewCommand};
use crate::joints::{Limit, Posing, marks};
use crate::panels::Desk;
use crate::viewport::{camera::Camera, canvas::Canvas};
use gizmo::Gizmo;
use lasso::Lasso;
use placing::Placing;
use pull::Pull;
pub use {component::TOOL as PLACE, mark::Mark, tool::*};

/// A drag that a tool has taken, and so does not turn the camera.
enum Drag {
    Placing(Placing),
    Pull(Pull),
    Posing(Posing),
    Limit(Limit, u64),
}

/// Bodies that the user holds by the gizmo, and where they are held.
#[derive(Clone, Debug)]
pub struct Grip {
    /// The same throughout one drag, which makes it one undo step.
    pub gesture: u64,
    pub poses: Vec<(String, Isometry3<f64>)>,
}

#[derive(Default)]
pub struct Tools {
    /// The body under the pointer.
    pub hovered: Option<String>,
    pub grip: Option<Grip>,
    pub active: Option<(&'static ToolKind, Box<dyn Tool>)>,
    drag: Option<Drag>,
    lasso: Option<Lasso>,
    /// Whether a field had the keyboard a frame ago. Its Escape does not leave the tool.
    pub was_typing: bool,
    is_pressed: bool,
}

impl Tools {
    pub fn is_dragging(&self) -> bool {
        let held = self
            .active
            .as_ref()
            .is_some_and(|(_, tool)| tool.holds_pointer())
            && self.is_pressed;
        self.drag.is_some() || self.lasso.is_some() || held
    }

    /// Takes a drag that starts on a handle or, while the scene runs, on a body. Lets go at its end.
    pub fn grab(
        &mut self,
        response: &Response,
        canvas: &Canvas,
        camera: &Camera,
        out: &mut Vec<Command>,
    ) {
        let (editor, snapshot) = (canvas.editor, canvas.snapshot);
        self.is_pressed = response.dragged_by(PointerButton::Primary);
        if !self.is_pressed {
            self.grip = None;
            if let Some(Drag::Pull(_)) = self.drag.take() {
                out.push(Pull::release());
            }
        }
        let pressed_at = response.ctx.input(|input| input.pointer.press_origin());
        if let Some(pointer) =
            pressed_at.filter(|_| response.drag_started_by(PointerButton::Primary))
        {
            let lens = camera.lens();
            let gesture = response.id.with(response.ctx.cumulative_pass_nr()).value();
            let limit = Limit::at(canvas, pointer).map(|limit| Drag::Limit(limit, gesture));
            // A joint gets its limits while the tool that made it is still in hand.
            if self.active.is_some() {
                self.drag = limit;
                return;
            }
            let placing = Placing::start(editor, snapshot, camera, pointer, gesture);
            if placing.is_none() && response.ctx.input(|input| input.modifiers.command) {
                self.lasso = Some(Lasso {
                    from: pointer,
                    to: pointer,
                });
                return;
            }
            let pull = || Pull::start(editor, snapshot, lens.ray(pointer));
            self.drag = placing
                .map(Drag::Placing)
                .or(limit)
                .or_else(|| pull().map(Drag::Pull))
                .or_else(|| Posing::start(canvas, pointer).map(Drag::Posing));
        }
    }

    /// Carries the drag on, or else answers to hovering and clicks.
    pub fn work(&mut self, response: &Response, canvas: &Canvas, desk: &mut Desk) {
        self.hovered = None;
        let wanted = canvas.editor.view.tool;
        if wanted != self.active.as_ref().map(|(kind, _)| kind.label) {
            let kind = wanted.and_then(ToolKind::labelled);
            self.active = kind.map(|kind| (kind, (kind.start)()));
        }
        if let (Some((_, tool)), None) = (&mut self.active, &self.drag) {
            return wield(tool.as_mut(), self.was_typing, response, canvas, desk);
        }
        let out = &mut desk.commands;
        if let Some(lasso) = &mut self.lasso {
            match response.interact_pointer_pos().filter(|_| self.is_pressed) {
                Some(pointer) => lasso.follow(canvas, pointer),
                None => out.extend(self.lasso.take().map(|lasso| lasso.close(canvas))),
            }
            return;
        }
        match (&mut self.drag, response.interact_pointer_pos()) {
            (Some(Drag::Placing(placing)), Some(pointer)) => {
                self.grip = Some(placing.follow(canvas, pointer));
            }
            (Some(Drag::Pull(pull)), Some(pointer)) => out.extend(pull.follow(canvas, pointer)),
            (Some(Drag::Posing(posing)), Some(pointer)) => {
                out.extend(posing.follow(canvas, pointer))
            }
            (Some(Drag::Limit(limit, gesture)), Some(pointer)) => {
                out.extend(limit.follow(canvas, pointer, *gesture))
            }
            _ => return self.point(response, canvas, out),
        }
        response.ctx.set_cursor_icon(CursorIcon::Grabbing);
    }

    fn point(&mut self, response: &Response, canvas: &Canvas, out: &mut Vec<Command>) {
        let (editor, snapshot) = (canvas.editor, canvas.snapshot);
        let pointer = response.hover_pos().filter(|_| !response.dragged());
        if let Some(gizmo) = Gizmo::of_selection(editor, snapshot) {
            let handle = pointer.and_then(|pointer| gizmo.handle_at(&canvas.lens, pointer));
            gizmo.draw(canvas, handle);
            if handle.is_some() {
                return response.ctx.set_cursor_icon(CursorIcon::Grab);
            }
        }

        if pointer.is_some_and(|pointer| Limit::at(canvas, pointer).is_some()) {
            return response.ctx.set_cursor_icon(CursorIcon::Grab);
        }
        let hit =
            pointer.and_then(|pointer| editor.figures.pick(snapshot, canvas.lens.ray(pointer)));
        if let Some(pointer) = pointer.filter(|_| response.clicked()) {
            let part = editor
                .bulk
                .pick(&editor.figures, snapshot, canvas.lens.ray(pointer));
            // Parts lie in bins and behind glass, so one wins over any body that is hit with it.
            if let Some((part, _)) = part {
                let mut display = editor.bulk.display;
                display.chosen = Some(part);
                return out.push(Command::Bulk(BulkCommand::Show(display)));
            }
        }
        // The floor is everywhere: a click on it means "nothing". The tree selects it.
        let body = hit
            .filter(|hit| hit.piece.is_some())
            .map(|hit| &snapshot.model.bodies[BodyId::new(hit.body)]);
        self.hovered = body.map(|body| body.name.to_string());
        if let Some((mark, pointer)) = pointer.and_then(|at| Some((marks::at(canvas, at)?, at))) {
            mark.draw(canvas, egui::Color32::WHITE);
            canvas.label(pointer, mark.name.to_string());
            self.hovered = Some(mark.name.to_string());
        }
        if editor.run.playing && body.is_some_and(|body| !body.fixed) {
            response.ctx.set_cursor_icon(CursorIcon::Grab);
        }
        let under_pointer = || self.hovered.iter().cloned().collect();
        if response.double_clicked() {
            out.push(Command::View(ViewCommand::Frame(under_pointer())));
        } else if response.clicked() {
            let adding = response
                .ctx
                .input(|input| input.modifiers.command || input.modifiers.shift);
            let command = match adding {
                true => self.hovered.clone().map(SelectCommand::Toggle),
                false => Some(SelectCommand::Only(under_pointer())),
            };
            out.extend(command.map(Command::Select));
        }
    }
}

fn wield(
    tool: &mut dyn Tool,
    was_typing: bool,
    response: &Response,
    canvas: &Canvas,
    desk: &mut Desk,
) {
    let from = response.ctx.input(|input| input.pointer.press_origin());
    let from = from.filter(|_| response.dragged_by(PointerButton::Primary));
    let pointer = Pointer {
        place: response.hover_pos().filter(|_| !response.dragged()),
        clicked: response.clicked(),
        drag: from.zip(response.interact_pointer_pos()).map(Into::into),
    };
    if pointer.place.is_some() {
        response.ctx.set_cursor_icon(CursorIcon::Crosshair);
    }
    let escaped = !was_typing && response.ctx.input(|input| input.key_pressed(Key::Escape));
    if escaped || tool.work(pointer, canvas, desk) == Progress::Done {
        desk.view(ViewCommand::Tool(None));
    }
}
