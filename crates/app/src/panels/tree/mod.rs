//! The model tree. Only the rows on the screen are drawn, so its cost does not grow with the scene.

mod menu;
mod outline;
mod row;

use std::collections::HashSet;
use std::ops::Range;

use egui::containers::menu::MenuButton;
use egui::{Key, ScrollArea, Ui};
use egui_phosphor::regular as icons;

use self::outline::Outline;
use super::{Desk, Home, Panel, add};
use crate::theme::ROW_HEIGHT;
use crate::widgets::{self, remembered};

pub const PANEL: Panel = Panel {
    title: "Model",
    icon: icons::TREE_VIEW,
    home: Home::Left,
    scrolls: false,
    show: |ui, desk| remembered(ui, "tree", |ui, tree: &mut Tree| tree.show(ui, desk)),
    ..Panel::USUAL
};

#[derive(Clone, Default)]
struct Tree {
    outline: Outline,
    search: String,
    /// The keys of the rows that the user has opened or closed.
    toggled: HashSet<String>,
    /// The rows that neither a fold nor the search hides, by their places in the outline.
    listed: Vec<usize>,
    /// The stretch of `listed` that was last drawn.
    on_screen: Range<usize>,
    /// The selected row, when it was last brought into view.
    primary: Option<String>,
    renaming: Option<Renaming>,
}

#[derive(Clone)]
struct Renaming {
    key: String,
    has_begun: bool,
}

impl Tree {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let searched = self.toolbar(ui, desk);
        let primary = desk.editor.selection.primary();
        let drawn = self
            .listed
            .get(self.on_screen.clone())
            .unwrap_or_default()
            .iter()
            .copied();
        let suspects = drawn.chain(primary.and_then(|key| self.outline.place_of(key)));
        let fits = self.outline.fits(desk.document(), suspects);
        if !fits {
            self.outline = Outline::of(desk.document());
        }
        if searched || !fits {
            self.list();
        }
        if let Some(key) = primary.filter(|_| ui.input(|input| input.key_pressed(Key::F2))) {
            self.rename(key);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        row::scene(ui, desk);
        if self.listed.is_empty() {
            let text = if self.search.is_empty() {
                "The scene is empty. Add a body to begin."
            } else {
                "Nothing has such a name."
            };
            return widgets::placeholder(ui, PANEL.icon, text);
        }
        let mut area = ScrollArea::vertical().auto_shrink(false);
        if let Some(line) = self.follow_selection(primary) {
            area = area.vertical_scroll_offset(
                (line as f32 * ROW_HEIGHT - ui.available_height() / 2.0).max(0.0),
            );
        }
        area.show_rows(ui, ROW_HEIGHT, self.listed.len(), |ui, lines| {
            self.on_screen = lines.clone();
            for line in lines {
                self.show_row(ui, desk, self.listed[line]);
            }
        });
    }

    /// Returns whether the search has changed.
    fn toolbar(&mut self, ui: &mut Ui, desk: &mut Desk) -> bool {
        let contents = |ui: &mut Ui| {
            widgets::at_right(ui, |ui| {
                let button = egui::Button::new(icons::PLUS);
                let (button, _) = MenuButton::from_button(button).ui(ui, |ui| add::menu(ui, desk));
                button.on_hover_text("Add to the scene");
                widgets::search_box(ui, &mut self.search).changed()
            })
        };
        ui.horizontal(contents).inner
    }

    fn rename(&mut self, key: &str) {
        let key = key.to_owned();
        self.renaming = Some(Renaming {
            key,
            has_begun: false,
        });
    }

    fn is_open(&self, at: usize) -> bool {
        let row = &self.outline.rows[at];
        !self.search.is_empty() || row.open_at_first != self.toggled.contains(&row.key)
    }

    fn toggle(&mut self, at: usize) {
        let key = &self.outline.rows[at].key;
        if !self.toggled.remove(key) {
            self.toggled.insert(key.clone());
        }
        self.list();
    }

    /// Lists the rows outside folds, or those that match the search and those that hold them.
    fn list(&mut self) {
        let rows = &self.outline.rows;
        let search = self.search.trim().to_lowercase();
        let mut wanted = vec![self.search.is_empty(); rows.len()];
        for (at, row) in rows
            .iter()
            .enumerate()
            .rev()
            .filter(|_| !self.search.is_empty())
        {
            let name = if row.key.contains(':') {
                &row.text
            } else {
                &row.key
            };
            wanted[at] |= row.role != outline::Role::List && name.to_lowercase().contains(&search);
            if let Some(parent) = row.parent {
                wanted[parent] |= wanted[at];
            }
        }
        let next = |&at: &usize| {
            Some(if self.is_open(at) {
                at + 1
            } else {
                rows[at].end
            })
            .filter(|&next| next < rows.len())
        };
        let unfolded = std::iter::successors((!rows.is_empty()).then_some(0), next);
        self.listed = unfolded.filter(|&at| wanted[at]).collect();
    }

    /// Unfolds a row that was selected elsewhere. Returns its line if that is off the screen.
    fn follow_selection(&mut self, primary: Option<&str>) -> Option<usize> {
        if self.primary.as_deref() == primary {
            return None;
        }
        self.primary = primary.map(str::to_owned);
        let at = self.outline.place_of(primary?)?;
        let mut holder = self.outline.rows[at].parent;
        while let Some(parent) = holder {
            if !self.is_open(parent) {
                self.toggle(parent);
            }
            holder = self.outline.rows[parent].parent;
        }
        self.listed
            .binary_search(&at)
            .ok()
            .filter(|line| !self.on_screen.contains(line))
    }
}
