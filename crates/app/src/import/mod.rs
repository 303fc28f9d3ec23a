//! Bringing files into the scene, and keeping up with the meshes that it uses.

mod dialog;
mod meshes;
pub mod overlay;
mod picture;
mod preview;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::task::Waker;

use trunnion_scene::{Edit, Problem, Source, Value};
use trunnion_sim::import;

use crate::editor::{Background, SelectCommand, ViewCommand};
use crate::{Command, Editor};
pub use dialog::show;
use meshes::Meshes;
pub use meshes::with_stand_ins;
use preview::{Choices, Preview};

#[derive(Clone, Debug)]
pub enum ImportCommand {
    /// Opens the dialog on a file.
    Begin(PathBuf),
    Choose(Choices),
    Confirm,
    Cancel,
    /// Uses a file in place of one that is missing, and those beside it for any others.
    Locate {
        missing: Source,
        found: PathBuf,
    },
    /// Copies the meshes beside the scene.
    Pack,
}

/// A file that is about to be imported.
pub struct Pending {
    file: Source,
    /// `None` until the file has been read and they are proposed.
    choices: Option<Choices>,
    preview: Option<Result<Preview, Problem>>,
}

pub struct Imports {
    pub pending: Option<Pending>,
    previewing: Background<Result<Preview, Problem>>,
    meshes: Meshes,
    /// Bodies that the camera is to turn to, once the run has built them.
    arriving: Vec<String>,
}

impl Imports {
    pub fn new(waker: &Waker) -> Self {
        Self {
            pending: None,
            previewing: Background::new(waker),
            meshes: Meshes::new(waker),
            arriving: Vec::new(),
        }
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.previewing.is_busy()
    }

    /// The meshes of the scene that are not there.
    pub fn missing(&self) -> impl Iterator<Item = &Source> {
        self.meshes.missing()
    }
}

impl Editor {
    pub fn import(&mut self, command: ImportCommand) {
        match command {
            ImportCommand::Begin(path) => {
                self.imports.previewing.cancel();
                self.imports.pending = Some(Pending {
                    file: Source::Disk(path),
                    choices: None,
                    preview: None,
                });
                self.start_preview(None);
            }
            ImportCommand::Choose(choices) => self.start_preview(Some(choices)),
            ImportCommand::Confirm => self.add_pending(),
            ImportCommand::Cancel => self.imports.pending = None,
            ImportCommand::Locate { missing, found } => self.locate(&missing, found),
            ImportCommand::Pack => self.edit_or_tell(import::pack(&self.document)),
        }
    }

    /// Takes in a finished preview, reloads the meshes that have changed on disk, and frames new ones.
    pub fn receive_imports(&mut self) {
        if let (Some(preview), Some(pending)) =
            (self.imports.previewing.poll(), &mut self.imports.pending)
        {
            let preview = preview.unwrap_or_else(|fault| Err(Problem::error(fault)));
            pending.choices = pending
                .choices
                .or(preview.as_ref().ok().map(|preview| preview.choices));
            pending.preview = Some(preview);
        }
        if self.imports.meshes.have_changed(self.document.model()) {
            self.apply(Command::Reload);
        }
        let shown = self.run.snapshot.as_ref().map(|snapshot| &snapshot.model);
        if let (Some(model), Some(name)) = (shown, self.imports.arriving.last())
            && model.find(name).is_some()
        {
            let names = std::mem::take(&mut self.imports.arriving);
            self.apply(Command::View(ViewCommand::Frame(names)));
        }
    }

    fn start_preview(&mut self, choices: Option<Choices>) {
        if let Some(pending) = &mut self.imports.pending {
            pending.choices = choices;
            let file = pending.file.clone();
            self.imports
                .previewing
                .start(move || Preview::new(&file, choices));
        }
    }

    fn add_pending(&mut self) {
        let Some(Pending {
            file,
            choices: Some(choices),
            ..
        }) = self.imports.pending.take()
        else {
            return;
        };
        let before = self.model().clone();
        let records = choices.records(&file, &self.document);
        self.edit_or_tell(records.and_then(|records| records.edit(&self.document)));
        let added = self
            .model()
            .bodies
            .iter()
            .filter(|body| before.find(&body.name).is_none());
        let names: Vec<_> = added.map(|body| body.name.to_string()).collect();
        self.apply(Command::Select(SelectCommand::Only(
            names.last().cloned().into_iter().collect(),
        )));
        self.imports.arriving = names;
    }

    fn locate(&mut self, missing: &Source, found: PathBuf) {
        let (scene, found) = (self.document.location(), Source::Disk(found));
        let edits = self
            .document
            .mesh_files()
            .into_iter()
            .filter_map(|(path, file)| {
                let new = if file == *missing {
                    found.clone()
                } else {
                    found.resolve(&import::file_name(&file))
                };
                let is_found =
                    self.imports.missing().any(|lost| *lost == file) && new.modified().is_some();
                is_found.then(|| Edit::Set {
                    path,
                    value: Value::text(&new.relative_to(&scene)),
                })
            });
        let edits: Vec<_> = edits.collect();
        self.edit_or_tell(match edits.is_empty() {
            true => Err(
                Problem::error(format!("`{found}` cannot take the place of `{missing}`")).advise(
                    "It must exist, and a component's mesh is named in the component's own file.",
                ),
            ),
            false => Ok(Edit::Batch(edits)),
        });
    }

    fn edit_or_tell(&mut self, edit: Result<Edit, Problem>) {
        match edit {
            Ok(edit) => self.apply(Command::Edit { edit, merge: None }),
            Err(problem) => self.notice = Some(problem),
        }
    }
}
