//! New, Open, Save and Quit, with the questions that keep unsaved changes from being lost.

use std::path::{Path, PathBuf};

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use trunnion_scene::{Diagnostic, Document, Source};
use trunnion_sim::check_output;

use super::autosave::{AbandonedDraft, Autosave, autosave_failed};
use super::dialog::{Dialog, FileCommand, Purpose};
use super::paths::{expand_home, file_name, path_of, write_file};
use super::picker;
use crate::document::{DocumentCommand, OpenDocument};
use crate::schedule::RedrawWaker;
use crate::task::Task;

/// The text of a new scene.
pub const NEW_SCENE: &str = r#"Scene(
    version: 1,
    bodies: [
        (name: "floor", fixed: true, shapes: [(geometry: Plane)]),
    ],
)
"#;

/// Opens a file that is not a scene, such as a mesh. Returns whether the file is of its type.
pub type FileOpener = fn(&Path, &mut Commands) -> bool;

#[derive(Resource, FromWorld)]
pub struct FileState {
    pub dialog: Option<Dialog>,
    /// The window is to close.
    pub quitting: bool,
    /// Whether the system's file dialogs are tried.
    pub native: bool,
    /// Each plugin that reads a type of file adds one.
    pub openers: Vec<FileOpener>,
    pub(super) autosave: Option<Autosave>,
    /// What [`Dialog::Recover`] offers.
    abandoned: Option<AbandonedDraft>,
    /// What follows once the changes are saved or discarded.
    pending: Option<Leave>,
    picker: Task<Option<FileCommand>>,
}

/// An action that would lose unsaved changes.
enum Leave {
    New,
    Open(Source),
    Quit,
}

impl FileState {
    /// From now on keeps unsaved changes in this folder, and offers any that were left there.
    pub fn autosave_in(&mut self, folder: &Path, waker: &RedrawWaker) -> Result<(), Diagnostic> {
        let autosave = Autosave::start(folder, waker).map_err(|cause| autosave_failed(&cause))?;
        self.autosave = Some(autosave);
        self.offer_recovery();
        Ok(())
    }

    /// Waits for the last autosave, and makes no more.
    pub fn close(&mut self) {
        self.autosave = None;
    }

    fn offer_recovery(&mut self) {
        let folder = self.autosave.as_ref().map(Autosave::folder);
        self.abandoned = folder.and_then(AbandonedDraft::find);
        self.dialog = self.abandoned.as_ref().map(|draft| Dialog::Recover {
            name: file_name(&draft.document),
            age: draft.written.elapsed().unwrap_or_default(),
        });
    }
}

/// Passes on the answer of the system's dialog.
pub fn receive_choice(mut state: ResMut<FileState>, mut commands: Commands) {
    let Some(Ok(Some(command))) = state.picker.poll() else {
        return;
    };
    // That dialog has already asked about replacing the file.
    if let (FileCommand::Choose(path), Some(Dialog::Path { purpose, .. })) =
        (&command, &state.dialog)
        && !purpose.reads()
        && path.extension().is_some()
    {
        let (purpose, path) = (purpose.clone(), path.clone());
        state.dialog = Some(Dialog::Replace { purpose, path });
        return commands.trigger(FileCommand::Confirm);
    }
    commands.trigger(command);
}

pub fn execute(command: On<FileCommand>, mut files: Files) {
    files.state.picker.cancel();
    match (command.event().clone(), files.state.dialog.take()) {
        (FileCommand::New, _) => files.leave(Leave::New),
        (FileCommand::Open(Source::Disk(path)), _) if files.open_other(&path) => {}
        (FileCommand::Open(source), _) => files.leave(Leave::Open(source)),
        (FileCommand::Quit, _) => files.leave(Leave::Quit),
        (FileCommand::Save, _) | (FileCommand::Confirm, Some(Dialog::Unsaved)) => files.save(),
        (FileCommand::Ask(purpose), _) => files.ask(purpose),
        (FileCommand::Choose(path), Some(Dialog::Path { purpose, .. })) => {
            files.choose(purpose, expand_home(&path))
        }
        (FileCommand::Confirm, Some(Dialog::Replace { purpose, path })) => {
            files.use_path(purpose, path)
        }
        (FileCommand::Confirm, Some(Dialog::Overwrite(path))) => {
            files.use_path(Purpose::SaveAs, path)
        }
        (FileCommand::Confirm, Some(Dialog::Changed)) => {
            files.state.pending = files.document.source().cloned().map(Leave::Open);
            files.proceed();
        }
        (FileCommand::Confirm, Some(Dialog::Recover { .. })) => {
            if let (Some(draft), Some(autosave)) =
                (files.state.abandoned.take(), &files.state.autosave)
            {
                files.open(autosave.adopt(draft));
            }
        }
        (FileCommand::Discard, Some(Dialog::Recover { .. })) => {
            if let Some(Ok(())) = files.state.abandoned.take().map(AbandonedDraft::discard) {
                files.state.offer_recovery();
            }
        }
        (FileCommand::Discard, Some(Dialog::Unsaved)) => files.proceed(),
        (FileCommand::Cancel, _) => (files.state.pending, files.state.abandoned) = (None, None),
        (FileCommand::Choose(_) | FileCommand::Confirm | FileCommand::Discard, dialog) => {
            files.state.dialog = dialog
        }
    }
}

#[derive(SystemParam)]
pub struct Files<'w, 's> {
    state: ResMut<'w, FileState>,
    document: ResMut<'w, OpenDocument>,
    commands: Commands<'w, 's>,
}

impl Files<'_, '_> {
    fn open(&mut self, document: Document) {
        self.commands
            .trigger(DocumentCommand::Open(document.into()));
    }

    fn open_other(&mut self, path: &Path) -> bool {
        self.state
            .openers
            .iter()
            .any(|open| open(path, &mut self.commands))
    }

    fn leave(&mut self, leave: Leave) {
        self.state.pending = Some(leave);
        match self.document.is_dirty() {
            true => self.state.dialog = Some(Dialog::Unsaved),
            false => self.proceed(),
        }
    }

    fn proceed(&mut self) {
        match self.state.pending.take() {
            Some(Leave::New) => self.open(Document::from_text(NEW_SCENE)),
            Some(Leave::Open(source)) => match Document::open(source) {
                Ok(document) => self.open(document),
                Err(problem) => self.state.dialog = Some(Dialog::Failed(problem)),
            },
            Some(Leave::Quit) => self.state.quitting = true,
            None => {}
        }
    }

    fn save(&mut self) {
        match path_of(&self.document).map(Path::to_owned) {
            Some(path) if self.document.is_changed_on_disk() => {
                self.state.dialog = Some(Dialog::Overwrite(path))
            }
            Some(path) => self.use_path(Purpose::SaveAs, path),
            None => self.ask(Purpose::SaveAs),
        }
    }

    fn ask(&mut self, purpose: Purpose) {
        let suggested = purpose.suggested_path(&self.document);
        if self.state.native {
            self.state.picker.start(picker::job(&purpose, &suggested));
        }
        self.state.dialog = Some(Dialog::Path {
            purpose,
            suggested,
            error: None,
        });
    }

    fn choose(&mut self, purpose: Purpose, mut path: PathBuf) {
        if !purpose.reads() && path.extension().is_none() && !path.is_dir() {
            path.set_extension(purpose.extensions()[0]);
        }
        match !purpose.reads() && path.is_file() {
            true => self.state.dialog = Some(Dialog::Replace { purpose, path }),
            false => self.use_path(purpose, path),
        }
    }

    /// Reads or writes the file. If that fails, it asks for another path.
    fn use_path(&mut self, purpose: Purpose, path: PathBuf) {
        // A result must not replace a file that the scene reads.
        let is_result =
            matches!(purpose, Purpose::Export { .. } | Purpose::Other(_)) && !purpose.reads();
        let clash = is_result
            .then(|| check_output(&self.document, &path).err())
            .flatten();
        if matches!(purpose, Purpose::Component(_) | Purpose::OwnCopy(..)) {
            // If this fails, writing the file reports it.
            _ = path.parent().map(std::fs::create_dir_all);
        }
        let result = match &purpose {
            _ if let Some(problem) = clash => Err(problem),
            Purpose::Open if self.open_other(&path) => Ok(()),
            Purpose::Open => Document::open(&path).map(|opened| match self.document.is_dirty() {
                true => self.leave(Leave::Open(path.clone().into())),
                false => self.open(opened),
            }),
            Purpose::SaveAs => (self.document)
                .change(&mut self.commands, |document| document.save_as(&path))
                .map(|()| self.proceed()),
            Purpose::OwnCopy(record, _) => {
                let copy = |document: &mut Document| document.copy_component(record, &path);
                self.document.change(&mut self.commands, copy)
            }
            Purpose::Component(records) => {
                let save = |document: &mut Document| document.save_component(records, &path);
                self.document.change(&mut self.commands, save).map(drop)
            }
            Purpose::Export { text, .. } => {
                write_file(&path, |file| file.write_all(text.as_bytes())).map_err(Diagnostic::error)
            }
            Purpose::Other(request) => return (request.on_chosen)(path, &mut self.commands),
        };
        if let Err(problem) = result {
            let (suggested, error) = (path, Some(problem));
            self.state.dialog = Some(Dialog::Path {
                purpose,
                suggested,
                error,
            });
        }
    }
}
