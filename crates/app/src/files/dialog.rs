//! The questions about files that the user is asked.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::Commands;
use trunnion_scene::{Diagnostic, Document, Source};

use super::paths::{component_folders, file_name, path_of};

/// The question that the user must answer now.
#[derive(Clone)]
pub enum Dialog {
    /// Save the changes before they are lost?
    Unsaved,
    /// Which file? `error` says why the last answer failed.
    Path {
        purpose: Purpose,
        suggested: PathBuf,
        error: Option<Diagnostic>,
    },
    /// Replace this file?
    Replace { purpose: Purpose, path: PathBuf },
    /// Another program has changed the scene's file. Reload it?
    Changed,
    /// Save over that change?
    Overwrite(PathBuf),
    /// Recover the unsaved changes of a window that crashed?
    Recover { name: String, age: Duration },
    /// A file could not be read.
    Failed(Diagnostic),
}

/// What a path is wanted for.
#[derive(Clone)]
pub enum Purpose {
    Open,
    SaveAs,
    /// Moving these records into a file of their own.
    Component(Vec<trunnion_scene::Path>),
    /// Copying the file of the component at this record, for which a name is suggested.
    OwnCopy(trunnion_scene::Path, String),
    /// Writing `text` to a file, for which `name` is suggested.
    Export {
        name: &'static str,
        text: String,
    },
    /// A file that another plugin reads or writes.
    Other(FileRequest),
}

#[derive(Clone)]
pub struct FileRequest {
    pub title: &'static str,
    /// In lower case. A typed name without one gets the first.
    pub extensions: Vec<&'static str>,
    /// The name to suggest for a file that is to be written. `None` asks for one to read.
    pub save_as: Option<PathBuf>,
    pub on_chosen: OnChosen,
}

type OnChosen = Arc<dyn Fn(PathBuf, &mut Commands) + Send + Sync>;

impl Purpose {
    /// Whether the file is to be read, and not written.
    pub fn reads(&self) -> bool {
        matches!(
            self,
            Self::Open | Self::Other(FileRequest { save_as: None, .. })
        )
    }

    /// The extensions of the files that suit it.
    pub fn extensions(&self) -> Vec<&'static str> {
        match self {
            Self::Export { name, .. } => name.rsplit('.').take(1).collect(),
            Self::Other(request) => request.extensions.clone(),
            _ => vec!["ron"],
        }
    }

    pub fn title(&self) -> &'static str {
        match self {
            Self::Open => "Open a scene",
            Self::SaveAs => "Save the scene as",
            Self::Component(_) => "Save the selection as a component",
            Self::OwnCopy(..) => "Save your own copy of the component",
            Self::Export { .. } => "Export",
            Self::Other(request) => request.title,
        }
    }

    /// The absolute path that the dialog starts with.
    pub fn suggested_path(&self, document: &Document) -> PathBuf {
        let name = match self {
            Self::Open => PathBuf::new(),
            Self::SaveAs => file_name(document).into(),
            Self::Component(_) => "assembly.ron".into(),
            Self::OwnCopy(_, name) => name.into(),
            Self::Export { name, .. } => name.into(),
            Self::Other(request) => request.save_as.clone().unwrap_or_default(),
        };
        let library = component_folders(document).next();
        let library = library.filter(|_| matches!(self, Self::Component(_) | Self::OwnCopy(..)));
        let folder = library
            .as_deref()
            .or(path_of(document).and_then(Path::parent));
        let folder = std::path::absolute(folder.unwrap_or(Path::new("")).join("."));
        folder.unwrap_or_default().join(name)
    }
}

#[derive(bevy::prelude::Event, Clone)]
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
    /// Closes any dialog, and cancels the action that opened it.
    Cancel,
}
