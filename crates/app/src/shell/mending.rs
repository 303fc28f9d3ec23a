//! The scene's own text, for the faults that no field can show: a lost bracket, comma or quote.

use egui::text::CCursor;
use egui::{Align, Id, ScrollArea, TextEdit, Ui};
use trunnion_scene::Document;

use super::dialogs::{buttons, title};
use crate::Command;
use crate::panels::Desk;
use crate::widgets::{select_text, weak};

pub struct Mending {
    text: String,
    /// The line to go to, counted from 1, until that has been done.
    line: Option<usize>,
}

impl Mending {
    pub fn at(document: &Document, line: usize) -> Self {
        let (text, line) = (document.text(), Some(line));
        Self { text, line }
    }

    pub fn id() -> Id {
        Id::new("the scene's text")
    }

    /// Returns whether it is to close.
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> bool {
        let room = ui.ctx().content_rect().size() * 0.65;
        ui.set_width(room.x);
        title(ui, "Mend the text");
        ui.label(weak("Once it is applied, earlier edits cannot be undone."));
        let area = ScrollArea::vertical().max_height(room.y);
        area.min_scrolled_height(room.y)
            .show(ui, |ui| self.edit(ui));
        let answer = buttons(ui, &["Apply", "Cancel"]);
        if answer == Some(0) {
            desk.send(Command::Rewrite(self.text.clone()));
        }
        answer.is_some()
    }

    fn edit(&mut self, ui: &mut Ui) {
        let editor = TextEdit::multiline(&mut self.text).id(Self::id());
        let shown = editor.code_editor().desired_width(f32::INFINITY).show(ui);
        if let Some(line) = self.line.take_if(|_| !ui.is_sizing_pass()) {
            let before = self.text.split_inclusive('\n').take(line.saturating_sub(1));
            let start = before.flat_map(str::chars).count();
            let place = shown.galley.pos_from_cursor(CCursor::new(start));
            ui.scroll_to_rect(
                place.translate(shown.galley_pos.to_vec2()),
                Some(Align::Center),
            );
            select_text(ui, Self::id(), start, start);
            shown.response.request_focus();
        }
    }
}
