//! The menu of a row of the model tree. It acts on the whole selection.

use egui::{Button, Ui};
use egui_phosphor::regular as icons;

use super::Tree;
use super::outline::{Role, Row};
use crate::editor::ViewCommand;
use crate::panels::{Desk, Request, bodies, library, records};

impl Tree {
    pub(super) fn menu(&mut self, ui: &mut Ui, desk: &mut Desk, row: &Row) {
        let item = |ui: &mut Ui, icon: &str, text: &str| {
            ui.add(Button::new(format!("{icon}  {text}"))).clicked()
        };
        if item(ui, icons::CORNERS_OUT, "Show in the viewport") {
            desk.view(ViewCommand::Frame(
                desk.selected().map(str::to_owned).collect(),
            ));
        }
        if desk.model().find_body(&row.key).is_some()
            && item(ui, icons::VIDEO_CAMERA, "Follow with the camera")
        {
            desk.view(ViewCommand::Follow(Some(row.key.clone())));
        }
        let selected = records::selected(desk);
        if selected.is_empty() {
            return;
        }
        ui.separator();
        let has = |field| {
            let mut kinds = selected.iter().filter_map(records::locate);
            kinds.any(|(.., record)| record.field(field).is_some())
        };
        if matches!(row.role, Role::Record(_) | Role::Group)
            && has("name")
            && item(ui, icons::PENCIL_SIMPLE, "Rename")
        {
            self.rename(&row.key);
        }
        if item(ui, icons::COPY, "Duplicate") {
            records::duplicate(desk);
        }
        if has("position") && item(ui, icons::PACKAGE, "Save as a component…") {
            library::save_selection(desk);
        }
        if bodies::can_merge(desk) && item(ui, icons::UNITE_SQUARE, "Merge bodies") {
            bodies::merge(desk);
        }
        if bodies::can_split(desk) && item(ui, icons::EXCLUDE_SQUARE, "Split into shapes") {
            bodies::split(desk);
        }
        if has("group") {
            let chosen = ui.menu_button(format!("{}  Group", icons::FOLDER_SIMPLE), |ui| {
                self.pick_group(ui)
            });
            if let Some(group) = chosen.inner.flatten() {
                records::regroup(desk, &selected, group.as_deref());
            }
        }
        ui.separator();
        if item(ui, icons::TRASH, "Delete") {
            desk.request(Request::Delete(selected));
        }
    }

    /// Once the user has chosen: a group, or none.
    fn pick_group(&mut self, ui: &mut Ui) -> Option<Option<String>> {
        let groups = self
            .outline
            .rows
            .iter()
            .filter(|row| row.role == Role::Group);
        let groups: Vec<_> = groups.map(|group| group.text.clone()).collect();
        let mut chosen = None;
        if ui.button("New group").clicked() {
            let name = (1..)
                .map(|number| format!("Group {number}"))
                .find(|name| !groups.contains(name))?;
            self.rename(&format!("group:{name}"));
            chosen = Some(Some(name));
        }
        for group in groups {
            if ui.button(&group).clicked() {
                chosen = Some(Some(group));
            }
        }
        if ui.button("No group").clicked() {
            chosen = Some(None);
        }
        chosen
    }
}
