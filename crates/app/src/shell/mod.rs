//! The frame around the viewport: menus, the transport bar, the docked panels and the dialogs.

mod actions;
mod deletion;
pub mod dialogs;
mod dock;
mod help;
mod mending;
mod menus;
mod settings;
mod status;
#[cfg(test)]
mod tests;
mod timeline;
mod transport;

use egui::{CentralPanel, Frame, Margin, Panel, Ui};
use trunnion_scene::Source;

use self::dialogs::Sheet;
use self::settings::{Settings, Store};
use self::status::StatusLight;
use crate::editor::ViewCommand;
use crate::panels::{self, Desk, Plotted, Request};
use crate::run::{LabCommand, RunCommand};
use crate::viewport::Viewport;
use crate::{Command, Editor, theme};

#[derive(Default)]
pub struct Shell {
    chrome: Chrome,
    store: Store,
    plotted: Plotted,
    /// What the run was last asked to sample.
    watched: Vec<String>,
    /// The file that was open in the last frame.
    source: Option<Source>,
}

/// What the menus and the dialogs change at once, as it is neither the scene's nor the run's.
#[derive(Default)]
struct Chrome {
    settings: Settings,
    sheet: Option<Sheet>,
    light: StatusLight,
    /// The text of what was last copied.
    clipboard: Option<String>,
    /// Whether a field had the keyboard when the last frame ended. Its Escape is not a shortcut.
    had_keyboard: bool,
}

impl Shell {
    /// With the user's settings, which it keeps up to date from then on.
    pub fn load() -> Self {
        Self::with_store(Store::in_config_folder())
    }

    fn with_store(mut store: Store) -> Self {
        let chrome = Chrome {
            settings: store.read(),
            ..Chrome::default()
        };
        Self {
            chrome,
            store,
            ..Self::default()
        }
    }

    /// Fills `ui` with the whole window.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        editor: &Editor,
        viewport: &mut Viewport,
        out: &mut Vec<Command>,
    ) {
        let opened = self.follow_document(editor);
        let chrome = &mut self.chrome;
        let mut desk = Desk::new(editor, chrome.settings.units, &self.plotted);
        if chrome.sheet.is_none()
            && editor.files.dialog.is_none()
            && editor.imports.pending.is_none()
        {
            actions::take_shortcuts(ui, chrome, &mut desk);
        }
        // A component's file may have been changed in another program.
        if ui.input(|input| input.events.contains(&egui::Event::WindowFocused(true)))
            && editor.document.get(&"components".into()).is_some()
        {
            desk.send(Command::Reload);
        }
        let bar = Frame::new()
            .fill(theme::CHROME)
            .inner_margin(Margin::symmetric(8, 5));
        Panel::top("bar").frame(bar).show(ui, |ui| {
            egui::MenuBar::new().ui(ui, |ui| {
                menus::show(ui, chrome, &mut desk);
                transport::show(ui, chrome, &mut desk);
                crate::widgets::at_right(ui, |ui| chrome.light.show(ui, &mut desk));
            });
        });
        CentralPanel::no_frame().show(ui, |ui| chrome.settings.dock.show(ui, &mut desk, viewport));
        dialogs::show(ui, chrome, &mut desk);
        crate::import::show(ui, &mut desk);
        chrome.had_keyboard = ui.ctx().egui_wants_keyboard_input();
        for request in std::mem::take(&mut desk.requests) {
            chrome.serve(request, &mut desk);
        }
        let Desk {
            commands,
            requests,
            watched,
            tracing,
            ..
        } = desk;
        out.extend(commands);
        for request in requests {
            match request {
                Request::Plot(expression) => self.plotted.add(expression),
                Request::Unplot(expression) => self.plotted.remove(&expression),
                _ => {}
            }
        }
        self.tell_editor(editor, watched, tracing, out);
        self.store
            .keep(ui, &self.chrome.settings, opened || editor.files.quitting);
    }

    /// Returns whether another file is open now.
    fn follow_document(&mut self, editor: &Editor) -> bool {
        let source = editor.document.source();
        if self.source.as_ref() == source {
            return false;
        }
        self.source = source.cloned();
        self.plotted.keep_known(editor.model());
        if editor.document.checked_model().is_err() {
            self.chrome.settings.dock.reveal(panels::PROBLEMS);
        }
        if let Some(Source::Disk(path)) = source {
            self.chrome.settings.remember(path);
        }
        true
    }

    /// Asks for what the panels on the screen need, if that has changed.
    fn tell_editor(
        &mut self,
        editor: &Editor,
        mut watched: Vec<String>,
        tracing: bool,
        out: &mut Vec<Command>,
    ) {
        watched.extend(self.plotted.expressions(editor.model()).map(str::to_owned));
        watched.sort();
        watched.dedup();
        if self.watched != watched {
            self.watched.clone_from(&watched);
            out.push(Command::Run(RunCommand::Watch(watched)));
        }
        if editor.lab.tracing != tracing {
            out.push(Command::Lab(LabCommand::Trace(tracing)));
        }
        let graphics = self.chrome.settings.graphics;
        if editor.view.graphics != graphics {
            out.push(Command::View(ViewCommand::Graphics(graphics)));
        }
    }
}

impl Chrome {
    /// Requests about the plots are put back on the desk, which is still reading those.
    fn serve(&mut self, request: Request, desk: &mut Desk) {
        match request {
            Request::Reveal(title) => self.settings.dock.reveal(title),
            Request::Delete(records) => {
                self.sheet = deletion::begin(desk, records).map(Sheet::Delete)
            }
            Request::Mend(line) => {
                self.sheet = Some(Sheet::Text(mending::Mending::at(desk.document(), line)))
            }
            Request::Complain(title, message) => self.sheet = Some(Sheet::Message(title, message)),
            Request::Plot(_) | Request::Unplot(_) => {
                self.settings.dock.reveal(panels::PLOTS);
                desk.request(request);
            }
        }
    }
}
