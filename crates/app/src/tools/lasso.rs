//! Selecting by a box drawn on the screen.

use egui::{Pos2, Rect, Stroke, StrokeKind};

use crate::editor::SelectCommand;
use crate::panels::records;
use crate::viewport::canvas::Canvas;
use crate::{Command, theme};

pub struct Lasso {
    pub from: Pos2,
    pub to: Pos2,
}

impl Lasso {
    pub fn follow(&mut self, canvas: &Canvas, pointer: Pos2) {
        self.to = pointer;
        let (fill, edge) = (
            theme::ACCENT.gamma_multiply(0.15),
            Stroke::new(1.0, theme::ACCENT),
        );
        let rect = Rect::from_two_pos(self.from, self.to);
        canvas
            .painter
            .rect(rect, 0.0, fill, edge, StrokeKind::Inside);
    }

    /// Selects the bodies whose middles are in the box: with Shift, as well as those that are selected.
    pub fn close(&self, canvas: &Canvas) -> Command {
        let (editor, rect) = (canvas.editor, Rect::from_two_pos(self.from, self.to));
        let bodies = editor
            .figures
            .iter()
            .zip(&canvas.snapshot.bodies)
            .enumerate();
        let inside = bodies.filter_map(|(body, (figure, state))| {
            let middle = canvas
                .lens
                .project(state.world_from_body * figure.bounds?.center())?;
            rect.contains(middle)
                .then(|| records::outermost(&canvas.body(body).name))
        });
        let adding = canvas.painter.ctx().input(|input| input.modifiers.shift);
        let names = editor.selection.names().filter(|_| adding).chain(inside);
        Command::Select(SelectCommand::Only(names.map(str::to_owned).collect()))
    }
}
