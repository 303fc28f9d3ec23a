//! New, Open, Save and Quit, with the questions that keep unsaved changes from being lost.

mod autosave;
mod guard;
mod picker;
#[cfg(test)]
mod tests;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::task::Waker;
use std::time::{Duration, SystemTime};

use directories::ProjectDirs;
use trunnion_scene::{Document, Problem, Source, write_atomically};
use trunnion_sim::import::Format;

use self::autosave::{Autosave, Orphan};
use crate::answers::Errand;
use crate::editor::Background;
use crate::import::ImportCommand;

/// What New starts from.
pub const NEW_SCENE: &str = r#"Scene(
    version: 1,
    bodies: [
        (name: "floor", fixed: true, shapes: [(geometry: Plane)]),
    ],
)
"#;

#[derive(Clone, Debug)]
pub enum FileCommand {
    New,
    /// A file or an example.
    Open(Source),
    /// Asks for a path if the scene has none.
    Save,
    /// Opens [`Dialog::Path`], and the system's own dialog where there is one.
    Ask(Purpose),
    Quit,
    /// Answers [`Dialog::Path`]. A file that is there already is not replaced without a question.
    Choose(PathBuf),
    /// Answers a question with "Save", "Replace", "Reload" or "Recover".
    Confirm,
    /// Answers [`Dialog::Unsaved`] and [`Dialog::Recover`] by dropping the changes.
    Discard,
    /// Closes any dialog, and drops what led to it.
    Cancel,
}

/// What a path is wanted for.
#[derive(Clone, Debug, PartialEq)]
pub enum Purpose {
    Open,
    Import,
    /// Finding a mesh that is missing.
    Locate(Source),
    SaveAs,
    /// Moving these records into a file of their own.
    Component(Vec<trunnion_scene::Path>),
    /// A file to do with the run, which the editor reads or writes.
    Errand(Errand),
    /// Writing `text` to a file, for which `name` is suggested.
    Export {
        name: String,
        text: String,
    },
}

impl Purpose {
    /// Whether the file is to be read, and not written.
    pub fn reads(&self) -> bool {
        matches!(
            self,
            Self::Open | Self::Import | Self::Locate(_) | Self::Errand(Errand::OpenDrive)
        )
    }

    /// The endings of the files that suit it, in lower case. A typed name gets the first.
    pub fn endings(&self) -> Vec<&str> {
        match self {
            Self::Import | Self::Locate(_) => Format::ENDINGS.map(|known| known.0).into(),
            Self::Errand(errand) => vec![errand.ending()],
            Self::Export { name, .. } => name.rsplit('.').take(1).collect(),
            _ => vec!["ron"],
        }
    }

    pub fn title(&self) -> &'static str {
        match self {
            Self::Open => "Open a scene",
            Self::Import => "Import a mesh, a STEP part or a URDF model",
            Self::Locate(_) => "Locate the missing mesh",
            Self::SaveAs => "Save the scene as",
            Self::Component(_) => "Save the selection as a component",
            Self::Errand(errand) => errand.title(),
            Self::Export { .. } => "Export",
        }
    }
}

/// The question that the user must answer now.
#[derive(Clone, Debug, PartialEq)]
pub enum Dialog {
    /// Save the changes before they are lost?
    Unsaved,
    /// Which file? `error` says why the last answer would not do.
    Path {
        purpose: Purpose,
        suggested: PathBuf,
        error: Option<Problem>,
    },
    /// Replace this file?
    Replace { purpose: Purpose, path: PathBuf },
    /// Another program has changed the scene's file. Reload it?
    Changed,
    /// Save over that change?
    Overwrite(PathBuf),
    /// Go on with what a window that has died left unsaved?
    Recover { name: String, age: Duration },
    /// A file could not be read.
    Failed(Problem),
}

/// What would lose unsaved changes.
enum Leave {
    New,
    Open(Source),
    Quit,
}

pub struct Files {
    pub dialog: Option<Dialog>,
    /// The window is to close.
    pub quitting: bool,
    /// Whether the system's file dialogs are tried.
    pub native: bool,
    /// An errand that has been given its path.
    pub errand: Option<(Errand, PathBuf)>,
    /// What follows once the changes are saved or discarded.
    leaving: Option<Leave>,
    picking: Background<Option<FileCommand>>,
    autosave: Option<Autosave>,
    /// What [`Dialog::Recover`] offers.
    orphan: Option<Orphan>,
    /// When the scene's file had last been written, as of the last look.
    modified: Option<SystemTime>,
}

impl Files {
    pub fn new(waker: &Waker) -> Self {
        Self {
            dialog: None,
            quitting: false,
            native: false,
            errand: None,
            leaving: None,
            picking: Background::new(waker),
            autosave: None,
            orphan: None,
            modified: None,
        }
    }

    /// What a command means if its file is one to import, and no scene. It then closes the dialog.
    pub fn divert(&mut self, command: &FileCommand) -> Option<ImportCommand> {
        let (path, purpose) = match (command, &self.dialog) {
            (FileCommand::Open(Source::Disk(path)), _) => (path.clone(), &Purpose::Open),
            (FileCommand::Choose(path), Some(Dialog::Path { purpose, .. })) => {
                (at_home(path), purpose)
            }
            _ => return None,
        };
        let command = match purpose {
            Purpose::Locate(missing) => ImportCommand::Locate {
                missing: missing.clone(),
                found: path,
            },
            Purpose::Open if Format::of(&Source::from(&path)).is_ok() => ImportCommand::Begin(path),
            Purpose::Import => ImportCommand::Begin(path),
            _ => return None,
        };
        self.picking.cancel();
        self.dialog = None;
        Some(command)
    }

    /// Returns the document that takes this one's place, if any does.
    pub fn apply(&mut self, command: FileCommand, document: &mut Document) -> Option<Document> {
        self.picking.cancel();
        match (command, self.dialog.take()) {
            (FileCommand::New, _) => return self.leave(Leave::New, document),
            (FileCommand::Open(Source::Disk(path)), _) if is_drive(&path) => {
                self.errand = Some((Errand::OpenDrive, path))
            }
            (FileCommand::Open(source), _) => return self.leave(Leave::Open(source), document),
            (FileCommand::Quit, _) => return self.leave(Leave::Quit, document),
            (FileCommand::Save, _) | (FileCommand::Confirm, Some(Dialog::Unsaved)) => {
                match path_of(document) {
                    Some(path) if document.is_changed_on_disk() => {
                        self.dialog = Some(Dialog::Overwrite(path.to_owned()))
                    }
                    Some(path) => return self.write(Purpose::SaveAs, path.to_owned(), document),
                    None => self.ask(Purpose::SaveAs, document),
                }
            }
            (FileCommand::Ask(purpose), _) => self.ask(purpose, document),
            (FileCommand::Choose(path), Some(Dialog::Path { purpose, .. })) => {
                return self.choose(purpose, path, document);
            }
            (FileCommand::Confirm, Some(Dialog::Replace { purpose, path })) => {
                return self.write(purpose, path, document);
            }
            (FileCommand::Confirm, Some(Dialog::Overwrite(path))) => {
                return self.write(Purpose::SaveAs, path, document);
            }
            (FileCommand::Confirm, Some(Dialog::Changed)) => {
                self.leaving = document.source().cloned().map(Leave::Open);
                return self.go_on();
            }
            (FileCommand::Confirm, Some(Dialog::Recover { .. })) => return self.recover(),
            (FileCommand::Discard, Some(Dialog::Recover { .. })) => self.discard_orphan(),
            (FileCommand::Discard, Some(Dialog::Unsaved)) => return self.go_on(),
            (FileCommand::Cancel, _) => (self.leaving, self.orphan) = (None, None),
            (FileCommand::Choose(_) | FileCommand::Confirm | FileCommand::Discard, dialog) => {
                self.dialog = dialog
            }
        }
        None
    }

    /// The answer of the system's dialog, once it has one.
    pub fn receive(&mut self) -> Option<FileCommand> {
        let command = self.picking.poll()?.ok()??;
        // That dialog has asked about replacing the file itself.
        if let (FileCommand::Choose(path), Some(Dialog::Path { purpose, .. })) =
            (&command, &self.dialog)
            && !purpose.reads()
            && path.extension().is_some()
        {
            let (purpose, path) = (purpose.clone(), path.clone());
            self.dialog = Some(Dialog::Replace { purpose, path });
            return Some(FileCommand::Confirm);
        }
        Some(command)
    }

    fn leave(&mut self, leave: Leave, document: &Document) -> Option<Document> {
        self.leaving = Some(leave);
        if document.is_dirty() {
            self.dialog = Some(Dialog::Unsaved);
            return None;
        }
        self.go_on()
    }

    fn go_on(&mut self) -> Option<Document> {
        match self.leaving.take()? {
            Leave::New => return Some(Document::from_text(NEW_SCENE)),
            Leave::Open(source) => match Document::open(source) {
                Ok(document) => return Some(document),
                Err(problem) => self.dialog = Some(Dialog::Failed(problem)),
            },
            Leave::Quit => self.quitting = true,
        }
        None
    }

    fn ask(&mut self, purpose: Purpose, document: &Document) {
        let folder = path_of(document)
            .and_then(Path::parent)
            .unwrap_or(Path::new(""));
        let name = match &purpose {
            _ if purpose.reads() => PathBuf::new(),
            Purpose::Component(_) => "assembly.ron".into(),
            Purpose::Errand(Errand::Picture(Some(_))) => "plots.png".into(),
            Purpose::Errand(errand) => {
                Path::new(&file_name(document)).with_extension(errand.ending())
            }
            Purpose::Export { name, .. } => name.into(),
            _ => file_name(document).into(),
        };
        let library = component_folders(document).next();
        let library = library.filter(|_| matches!(purpose, Purpose::Component(_)));
        let folder = library.as_deref().unwrap_or(folder);
        let suggested = std::path::absolute(folder.join("."))
            .unwrap_or_default()
            .join(name);
        if self.native {
            self.picking.start(picker::job(&purpose, &suggested));
        }
        self.dialog = Some(Dialog::Path {
            purpose,
            suggested,
            error: None,
        });
    }

    fn choose(
        &mut self,
        purpose: Purpose,
        path: PathBuf,
        document: &mut Document,
    ) -> Option<Document> {
        let mut path = at_home(&path);
        if !purpose.reads() && path.extension().is_none() && !path.is_dir() {
            path.set_extension(purpose.endings()[0]);
        }
        match purpose {
            Purpose::Open => match Document::open(&path) {
                Ok(opened) if !document.is_dirty() => return Some(opened),
                Ok(_) => return self.leave(Leave::Open(path.into()), document),
                Err(problem) => self.ask_again(purpose, path, problem),
            },
            Purpose::Errand(Errand::OpenDrive) => return self.write(purpose, path, document),
            _ if path.is_file() => self.dialog = Some(Dialog::Replace { purpose, path }),
            _ => return self.write(purpose, path, document),
        }
        None
    }

    fn write(
        &mut self,
        purpose: Purpose,
        path: PathBuf,
        document: &mut Document,
    ) -> Option<Document> {
        let written = match &purpose {
            Purpose::Export { text, .. } => {
                write_file(&path, |file| file.write_all(text.as_bytes())).map_err(Problem::error)
            }
            Purpose::Component(records) => {
                // A folder that cannot be made shows in the error of writing.
                _ = path.parent().map(std::fs::create_dir_all);
                document.save_component(records, &path).map(drop)
            }
            Purpose::Errand(errand) => {
                self.errand = Some((errand.clone(), path));
                return None;
            }
            _ => document.save_as(&path),
        };
        match written {
            Ok(()) if purpose == Purpose::SaveAs => return self.go_on(),
            Ok(()) => {}
            Err(problem) => self.ask_again(purpose, path, problem),
        }
        None
    }

    fn ask_again(&mut self, purpose: Purpose, suggested: PathBuf, problem: Problem) {
        self.dialog = Some(Dialog::Path {
            purpose,
            suggested,
            error: Some(problem),
        });
    }
}

/// Writes a whole file or none, and says why not.
pub fn write_file(
    path: &Path,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), String> {
    write_atomically(path, content)
        .map_err(|cause| format!("cannot write `{}`: {cause}", path.display()))
}

/// Where the platform keeps a user's settings and data.
pub fn own_folders() -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "Trunnion")
}

fn is_drive(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    ending.eq_ignore_ascii_case(Errand::OpenDrive.ending())
}

/// The path with a leading `~` spelled out.
fn at_home(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    }
}

/// Where the document is saved. An example and a new scene have no such place yet.
pub fn path_of(document: &Document) -> Option<&Path> {
    match document.source()? {
        Source::Disk(path) => Some(path),
        Source::BuiltIn(_) => None,
    }
}

/// Where the user's components are kept: beside the scene, and for all scenes.
pub fn component_folders(document: &Document) -> impl Iterator<Item = PathBuf> + use<> {
    let beside = path_of(document).map(|file| file.with_file_name("parts"));
    beside
        .into_iter()
        .chain(own_folders().map(|own| own.data_dir().join("parts")))
}

/// Such as `forklift.ron`.
pub fn file_name(document: &Document) -> String {
    let name = document.source().and_then(|source| match source {
        Source::Disk(path) => path.file_name(),
        Source::BuiltIn(path) => Path::new(path).file_name(),
    });
    name.map_or("untitled.ron".to_owned(), |name| name.display().to_string())
}
