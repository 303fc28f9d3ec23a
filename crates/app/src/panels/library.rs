//! The library: components to place, both the user's and the built-in ones.

use std::collections::BTreeSet;
use std::path::PathBuf;

use egui::{Button, Label, ScrollArea, Ui};
use egui_phosphor::regular as icons;
use trunnion_scene::{Document, Source, builtin};

use super::{Desk, Home, Panel, add, records};
use crate::editor::ViewCommand;
use crate::files::{self, FileCommand, Purpose};
use crate::widgets::{explain, remembered, search_box, section, text_button, weak};
use crate::{Command, tools};

pub const PANEL: Panel = Panel {
    title: "Library",
    icon: icons::BOOKS,
    home: Home::Left,
    scrolls: false,
    show: |ui, desk| {
        remembered(ui, "search", |ui, search: &mut String| {
            search_box(ui, search);
            let list = ScrollArea::vertical().auto_shrink(false);
            list.show(ui, |ui| show(ui, desk, &search.to_lowercase()));
        });
    },
    ..Panel::USUAL
};

fn show(ui: &mut Ui, desk: &mut Desk, wanted: &str) {
    if section(ui, "Yours", true) {
        for file in own_files(desk.document()) {
            entry(ui, desk, Source::Disk(file), wanted);
        }
        let selected = !records::selected(desk).is_empty();
        let button = |ui: &mut Ui| text_button(ui, icons::FLOPPY_DISK, "Save the selection…");
        let button = ui.add_enabled_ui(selected, button).inner;
        if button
            .on_disabled_hover_text("Select some parts first.")
            .clicked()
        {
            save_selection(desk);
        }
    }
    if section(ui, "Built in", true) {
        for file in builtin::parts() {
            entry(ui, desk, Source::BuiltIn(file.to_owned()), wanted);
        }
    }
}

/// Asks for a file, and moves the selected parts into it.
pub fn save_selection(desk: &mut Desk) {
    let purpose = Purpose::Component(records::selected(desk));
    desk.send(Command::File(FileCommand::Ask(purpose)));
}

/// Those in the folders for components, and any other that the scene places.
fn own_files(document: &Document) -> BTreeSet<PathBuf> {
    let folders = files::component_folders(document).filter_map(|folder| folder.read_dir().ok());
    let stored = folders.flatten().flatten().map(|entry| entry.path());
    let stored = stored.filter(|file| {
        file.extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("ron"))
    });
    let placed = document.model().components.iter();
    let placed = placed.filter_map(|component| match &component.source {
        Source::Disk(file) => Some(file.clone()),
        Source::BuiltIn(_) => None,
    });
    let spellings: BTreeSet<_> = stored.chain(placed).collect();
    let own = files::path_of(document).and_then(|file| file.canonicalize().ok());
    let files = spellings
        .into_iter()
        .filter_map(|file| file.canonicalize().ok());
    files.filter(|file| Some(file) != own.as_ref()).collect()
}

fn entry(ui: &mut Ui, desk: &mut Desk, source: Source, wanted: &str) {
    let view = &desk.editor.view;
    let in_hand = view.tool == Some(tools::PLACE.label) && view.component.as_ref() == Some(&source);
    let title = add::file_title(&source.to_string().replace('\\', "/"));
    if !title.to_lowercase().contains(wanted) {
        return;
    }
    let button = Button::selectable(in_hand, format!("{}  {title}", icons::PACKAGE));
    let response = ui.add(button.truncate()).on_hover_ui(|ui| {
        let about = Document::open(source.clone()).map(|it| it.model().description.clone());
        ui.add(Label::new(about.unwrap_or_else(|problem| explain(&problem))).wrap());
        ui.label(weak(source.to_string()));
    });
    if response.clicked() {
        desk.view(ViewCommand::Place(source.clone()));
    }
    response.context_menu(|ui| {
        if ui.button("Open its file").clicked() {
            desk.send(Command::File(FileCommand::Open(source)));
        }
    });
}
