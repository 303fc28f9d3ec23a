//! Questions and messages that lie over the window.

use std::path::{Path, PathBuf};
use std::time::Duration;

use egui::{Align2, Area, Button, Frame, Id, Key, Modal, RichText, TextEdit, Ui};
use egui_phosphor::regular as icons;
use trunnion_scene::Problem;

use super::deletion::Deletion;
use super::mending::Mending;
use super::{Chrome, help};
use crate::files::Purpose;
use crate::files::{self, Dialog, FileCommand};
use crate::panels::Desk;
use crate::widgets::units::counted;
use crate::widgets::{self, explain, remembered, weak};
use crate::{Command, theme};

const WIDTH: f32 = 460.0;

/// A dialog of the shell's own. Those about files are the editor's.
pub enum Sheet {
    Shortcuts,
    About,
    Delete(Deletion),
    Text(Mending),
    Message(&'static str, String),
}

pub(super) fn show(ui: &mut Ui, chrome: &mut Chrome, desk: &mut Desk) {
    if let Some(dialog) = &desk.editor.files.dialog {
        let (answer, dismissed) = modal(ui, "files", |ui| file_dialog(ui, desk, dialog));
        if let Some(command) = answer.or(dismissed.then_some(FileCommand::Cancel)) {
            desk.send(Command::File(command));
        }
    } else if let Some(sheet) = &mut chrome.sheet {
        // A stray click must not cost what has been typed.
        let holds_work = matches!(sheet, Sheet::Text(_));
        let (answered, dismissed) = modal(ui, "sheet", |ui| sheet.show(ui, desk));
        if answered || (dismissed && !holds_work) {
            chrome.sheet = None;
        }
    }
    if let Some(notice) = &desk.editor.notice {
        show_notice(ui, desk, notice);
    }
}

/// Also returns whether the user has pressed Escape or clicked beside it.
pub fn modal<R>(ui: &Ui, name: &str, contents: impl FnOnce(&mut Ui) -> R) -> (R, bool) {
    let shown = Modal::new(Id::new(name))
        .frame(Frame::window(ui.style()))
        .show(ui.ctx(), |ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing.y = 7.0;
            contents(ui)
        });
    let dismissed = shown.should_close();
    (shown.inner, dismissed)
}

impl Sheet {
    /// Returns whether it is to close.
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> bool {
        match self {
            Self::Delete(deletion) => return deletion.ask(ui, desk),
            Self::Text(mending) => return mending.show(ui, desk),
            Self::Shortcuts => help::shortcuts(ui),
            Self::About => help::about(ui, desk),
            Self::Message(heading, message) => {
                title(ui, heading);
                ui.label(&*message);
            }
        }
        buttons(ui, &["Close"]).is_some()
    }
}

fn file_dialog(ui: &mut Ui, desk: &Desk, dialog: &Dialog) -> Option<FileCommand> {
    use FileCommand::{Cancel, Confirm, Discard};
    let answer = |ui: &mut Ui, answers: &[(&str, FileCommand)]| {
        let labels: Vec<_> = answers.iter().map(|answer| answer.0).collect();
        buttons(ui, &labels).map(|index| answers[index].1.clone())
    };
    match dialog {
        Dialog::Unsaved => {
            title(
                ui,
                &format!("Save the changes to {}?", files::file_name(desk.document())),
            );
            ui.label(weak("They are lost otherwise."));
            answer(
                ui,
                &[
                    ("Save", Confirm),
                    ("Don't save", Discard),
                    ("Cancel", Cancel),
                ],
            )
        }
        Dialog::Replace { path, .. } => {
            title(ui, "Replace the file?");
            ui.label(weak(format!("{} is there already.", path.display())));
            answer(ui, &[("Replace", Confirm), ("Cancel", Cancel)])
        }
        Dialog::Changed => {
            title(ui, &changed(desk));
            let (reload, keep) = (("Reload", Confirm), ("Keep mine", Cancel));
            if desk.document().is_dirty() {
                ui.label(weak("Reloading it drops your unsaved changes."));
                answer(ui, &[keep, reload])
            } else {
                ui.label(weak("The window still shows the scene as it was."));
                answer(ui, &[reload, keep])
            }
        }
        Dialog::Overwrite(_) => {
            title(ui, &changed(desk));
            ui.label(weak("Saving over it loses that change."));
            let elsewhere = ("Save as…", FileCommand::Ask(Purpose::SaveAs));
            answer(ui, &[elsewhere, ("Overwrite", Confirm), ("Cancel", Cancel)])
        }
        Dialog::Recover { name, age } => {
            title(ui, &format!("Recover the unsaved changes to {name}?"));
            ui.label(weak(format!(
                "Trunnion ended before they were saved. The last was made {} ago.",
                roughly(*age)
            )));
            answer(
                ui,
                &[
                    ("Recover", Confirm),
                    ("Discard", Discard),
                    ("Later", Cancel),
                ],
            )
        }
        Dialog::Failed(problem) => {
            title(ui, "The file could not be opened");
            ui.label(explain(problem));
            answer(ui, &[("Close", Cancel)])
        }
        Dialog::Path {
            purpose,
            suggested,
            error,
        } => {
            title(ui, purpose.title());
            let path = path_box(ui, suggested, purpose);
            if let Some(error) = error {
                widgets::note(ui, icons::WARNING_CIRCLE, &explain(error), theme::DANGER);
            }
            let verb = if purpose.reads() { "Open" } else { "Save" };
            answer(ui, &[(verb, FileCommand::Choose(path)), ("Cancel", Cancel)])
        }
    }
}

fn changed(desk: &Desk) -> String {
    format!(
        "Another program has changed {}",
        files::file_name(desk.document())
    )
}

fn roughly(age: Duration) -> String {
    match age.as_secs() as usize / 60 {
        minutes @ ..120 => counted(minutes.max(1), "minute", "minutes"),
        minutes @ ..2880 => format!("{} hours", minutes / 60),
        minutes => format!("{} days", minutes / 1440),
    }
}

/// A path as it is typed, and what lies in its folder.
#[derive(Clone, Default)]
struct Browser {
    suggested: PathBuf,
    text: String,
    listed: Option<(PathBuf, Vec<String>)>,
    /// The pass in which it was last shown, which tells when it has opened anew.
    shown: u64,
}

fn path_box(ui: &mut Ui, suggested: &Path, purpose: &Purpose) -> PathBuf {
    remembered(ui, "browser", |ui, browser: &mut Browser| {
        let pass = ui.ctx().cumulative_pass_nr();
        if browser.suggested != suggested || browser.shown + 1 < pass {
            *browser = Browser {
                suggested: suggested.to_owned(),
                text: suggested.display().to_string(),
                ..Browser::default()
            };
        }
        browser.shown = pass;
        let id = ui.id().with(("path", suggested));
        let response = ui.add(
            TextEdit::singleline(&mut browser.text)
                .id(id)
                .desired_width(WIDTH)
                .hint_text("A path"),
        );
        if ui.memory(|memory| memory.focused().is_none())
            && !ui.input(|input| input.key_pressed(Key::Escape))
        {
            response.request_focus();
        }
        if browser.show_folder(ui, purpose) {
            let end = browser.text.chars().count();
            widgets::select_text(ui, id, end, end);
        }
        PathBuf::from(browser.text.trim())
    })
}

impl Browser {
    /// Lists the folders and suitable files beside the typed path. Returns whether one was clicked.
    fn show_folder(&mut self, ui: &mut Ui, purpose: &Purpose) -> bool {
        let split = self
            .text
            .rfind(std::path::is_separator)
            .map_or(0, |at| at + 1);
        let folder = PathBuf::from(&self.text[..split]);
        self.listed.take_if(|(listed, _)| *listed != folder);
        let (_, names) = self
            .listed
            .get_or_insert_with(|| (folder.clone(), entries(&folder, &purpose.endings())));
        let mut clicked = None;
        let area = egui::ScrollArea::vertical()
            .auto_shrink(false)
            .max_height(180.0)
            .min_scrolled_height(180.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        area.show_rows(ui, theme::ROW_HEIGHT, names.len(), |ui, rows| {
            for name in &names[rows] {
                let icon = if name.ends_with('/') {
                    icons::FOLDER_SIMPLE
                } else {
                    icons::FILE
                };
                if ui
                    .selectable_label(*name == self.text[split..], format!("{icon}  {name}"))
                    .clicked()
                {
                    clicked = Some(name.clone());
                }
            }
        });
        ui.spacing_mut().item_spacing.y = 7.0;
        let Some(name) = clicked else { return false };
        let file = &self.text[split..];
        let path = match name.strip_suffix('/') {
            Some("..") => folder.parent().unwrap_or(&folder).join(file),
            Some(inner) => folder.join(inner).join(file),
            None => folder.join(name),
        };
        self.text = path.display().to_string();
        true
    }
}

/// The folders, each with a slash, and then the files with these endings.
fn entries(folder: &Path, endings: &[&str]) -> Vec<String> {
    let entries = std::fs::read_dir(folder.join("."))
        .into_iter()
        .flatten()
        .flatten();
    let names = entries.filter_map(|entry| {
        let name = entry
            .file_name()
            .into_string()
            .ok()
            .filter(|name| !name.starts_with('.'))?;
        match entry.path().is_dir() {
            true => Some(name + "/"),
            false => endings
                .contains(&name.to_lowercase().rsplit('.').next()?)
                .then_some(name),
        }
    });
    let mut names: Vec<_> = names
        .chain(folder.parent().map(|_| "../".to_owned()))
        .collect();
    names.sort_by_key(|name| (!name.ends_with('/'), name.to_lowercase()));
    names
}

/// Why the last command failed. It blocks nothing, and goes with the next edit.
fn show_notice(ui: &Ui, desk: &mut Desk, notice: &Problem) {
    let area = Area::new(Id::new("notice"))
        // Clear of the toolbar, and of the tool in hand.
        .anchor(Align2::CENTER_TOP, [0.0, 144.0])
        .order(egui::Order::Foreground);
    area.show(ui.ctx(), |ui| {
        Frame::popup(ui.style())
            .stroke((1.0, theme::WARNING))
            .show(ui, |ui| {
                ui.set_width(WIDTH);
                let text = |ui: &mut Ui| {
                    widgets::note(ui, icons::WARNING, &explain(notice), theme::WARNING)
                };
                let close = |ui: &mut Ui| widgets::icon_button(ui, icons::X, "Dismiss");
                if egui::Sides::new()
                    .shrink_left()
                    .show(ui, text, close)
                    .1
                    .clicked()
                {
                    desk.send(Command::Dismiss);
                }
            });
    });
}

pub fn title(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).heading().color(egui::Color32::WHITE));
}

/// A row of answers, of which Enter gives the first. Returns the place of the one given.
pub fn buttons(ui: &mut Ui, labels: &[&str]) -> Option<usize> {
    ui.add_space(6.0);
    let row = |ui: &mut Ui| {
        let clicked = |&index: &usize| {
            let button = Button::new(labels[index]).selected(index == 0);
            ui.add(button.min_size(egui::vec2(78.0, 26.0))).clicked()
        };
        (0..labels.len()).rev().filter(clicked).last()
    };
    let clicked = ui.horizontal(|ui| widgets::at_right(ui, row)).inner;
    // In a text of many lines, Enter begins another.
    let is_typing = ui.memory(|memory| memory.has_focus(Mending::id()));
    let entered = ui.input(|input| input.key_pressed(Key::Enter)) && !is_typing;
    clicked.or(entered.then_some(0))
}
