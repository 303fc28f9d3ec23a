//! A document that keeps its files, if they were unpacked for it.

use std::path::Path;
use std::sync::Arc;

use tempfile::TempDir;
use trunnion_scene::{Diagnostic, Document, Override, Source};
use trunnion_sim::Error;

use crate::Bundle;

#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub document: Document,
    /// It is removed with the last scene that was unpacked there.
    folder: Option<Arc<TempDir>>,
}

impl From<Document> for Scene {
    fn from(document: Document) -> Self {
        let folder = None;
        Self { document, folder }
    }
}

impl Scene {
    /// Opens a file by its absolute path, so that a change of the working folder loses nothing.
    pub fn open(path: &Path, overrides: &[Override]) -> Result<Self, Diagnostic> {
        let source = match Source::from(path) {
            Source::Disk(path) => Source::Disk(std::path::absolute(&path).unwrap_or(path)),
            built_in => built_in,
        };
        let opened = Document::open_with(source.clone(), overrides);
        opened.map(Self::from).map_err(|diagnostic| Diagnostic {
            file: source.to_string(),
            ..diagnostic
        })
    }

    /// The scenes of a bundle, with their files in a temporary folder.
    pub fn unpack(bundle: &Bundle) -> Result<Vec<Self>, Error> {
        let folder = Arc::new(TempDir::with_prefix("trunnion-")?);
        bundle.write_to(folder.path())?;
        let open = |(path, overrides): &(String, Vec<String>)| {
            let overrides = overrides.iter().map(|text| text.parse());
            let overrides = overrides.collect::<Result<Vec<_>, _>>()?;
            Ok(Self {
                document: Document::open_with(folder.path().join(path), &overrides)?,
                folder: Some(folder.clone()),
            })
        };
        bundle.scenes.iter().map(open).collect()
    }

    /// Whether its own file is a temporary copy.
    pub fn is_unpacked(&self) -> bool {
        (self.document.source()).is_some_and(|file| self.is_temporary(file))
    }

    fn is_temporary(&self, file: &Source) -> bool {
        let folder = self.folder.as_deref();
        matches!((file, folder), (Source::Disk(file), Some(folder)) if file.starts_with(folder))
    }

    /// As [`Document::save_as`], but refuses to write a scene that would name temporary files.
    pub fn save_as(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let named = self.document.dependencies();
        let mut files = named.components.iter().chain(&named.meshes);
        if files.any(|file| self.is_temporary(file)) {
            let cause = "the scene's components and meshes are temporary copies from a pickle";
            return Err(Diagnostic::error(cause).with_help("Save the original scene."));
        }
        self.document.save_as(path)
    }

    /// The same scene with these overrides after its own.
    pub fn with_overrides(mut self, overrides: &[Override]) -> Self {
        if !overrides.is_empty() {
            let all = [self.document.overrides(), overrides].concat();
            self.document.set_overrides(&all);
        }
        self
    }
}
