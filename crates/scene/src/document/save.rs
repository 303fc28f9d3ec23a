//! Writing a document so that the file is always either the old one or the new one.

use std::{
    fs,
    io::{self, Write},
    path::Path,
    sync::Arc,
};

use super::{Document, Edit, History, references::visit_texts};
use crate::{Problem, Source, Step, Value, schema::Kind};

impl Document {
    /// Saves the scene to this file, which becomes its source. If that fails, nothing has changed.
    ///
    /// In another folder, relative paths are rewritten to name the same files. Earlier edits can
    /// then no longer be undone, as they hold the old paths.
    pub fn save_as(&mut self, path: impl AsRef<Path>) -> Result<(), Problem> {
        let path = path.as_ref();
        let target = Source::Disk(path.to_owned());
        let undo = self.change(self.paths_from(&target))?;
        if let Err(error) = write_atomically(path, &self.file.encoding.encode(self.text())) {
            self.revert(undo);
            let problem = Problem::error(format!("cannot save `{target}`: {error}"));
            return Err(problem.advise("The scene is still open, and any old file is as it was."));
        }
        if !undo.is_empty() {
            self.history = History::default();
            self.kept.clear();
        }
        self.history.mark_saved();
        if self.source() != Some(&target) {
            Arc::make_mut(&mut self.file).source = Some(target);
            self.reload_components();
        }
        Ok(())
    }

    /// Each mesh that the scene's own text names: the path of its `file` field, and the file.
    pub fn mesh_files(&self) -> Vec<(crate::Path, Source)> {
        let (here, mut files) = (self.file.location(), Vec::new());
        visit_texts(&self.file.tree.root, &mut |steps, kind, written| {
            if kind == Kind::File && matches!(steps, [Step::Field(list), ..] if list == "bodies") {
                files.push((steps.into(), here.resolve(written)));
            }
        });
        files
    }

    /// The edit after which the scene's paths name the same files from `target`.
    fn paths_from(&self, target: &Source) -> Edit {
        let (here, mut edits) = (self.file.location(), Vec::new());
        visit_texts(&self.file.tree.root, &mut |steps, kind, written| {
            if kind != Kind::File {
                return;
            }
            let file = here.resolve(written);
            if file.canonical() != target.resolve(written).canonical() {
                edits.push(Edit::Set {
                    path: steps.into(),
                    value: Value::text(&file.relative_to(target)),
                });
            }
        });
        Edit::Batch(edits)
    }
}

/// Writes a file beside the target, and then renames it over the target.
fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Through a link, so that the link stays one.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let permissions = fs::metadata(&path).ok().map(|old| old.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(
            io::ErrorKind::PermissionDenied,
            "the file is read-only",
        ));
    }
    let folder = path.parent().unwrap_or(&path);
    let mut file = tempfile::Builder::new()
        .prefix(".saving-")
        .make_in(folder, |name| fs::File::create_new(name))?;
    file.write_all(bytes)?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}
