//! The scene's own text, for the faults that no field can show: a lost bracket, comma or quote.

use egui::text::CCursor;
use egui::{Align, Id, Rect, ScrollArea, TextEdit, Ui};
use trunnion_scene::Document;

use super::dialogs::{buttons, title};
use crate::panels::Desk;
use crate::widgets::{select_text, weak};
use crate::{Command, theme};

pub struct Mending {
    text: String,
    /// The line at fault, counted from 1.
    line: usize,
    /// Whether the cursor has been put there.
    has_arrived: bool,
}

impl Mending {
    pub fn at(document: &Document, line: usize) -> Self {
        Self {
            text: document.text(),
            line,
            has_arrived: false,
        }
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
        let before = self
            .text
            .split_inclusive('\n')
            .take(self.line.saturating_sub(1));
        let start = before.flat_map(str::chars).count();
        let row = shown.galley.pos_from_cursor(CCursor::new(start));
        let rows = row.translate(shown.galley_pos.to_vec2()).y_range();
        let band = Rect::from_x_y_ranges(shown.response.rect.x_range(), rows);
        ui.painter()
            .rect_filled(band, 0.0, theme::DANGER.gamma_multiply(0.2));
        if !self.has_arrived && !ui.is_sizing_pass() {
            self.has_arrived = true;
            ui.scroll_to_rect(band, Some(Align::Center));
            select_text(ui, Self::id(), start, start);
            shown.response.request_focus();
        }
    }
}
