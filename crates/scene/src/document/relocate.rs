//! A scene's texts for another place, where the files that they name have other paths.

use super::{Document, Edit, references::visit_texts};
use crate::{Source, Value, file::File, schema::Kind, syntax::Editor};

impl Document {
    /// The scene's text and then that of each component, with the file that it is from. Every path
    /// in them is replaced by the one that `path_of` gives for the file that it names.
    pub fn relocated(&self, path_of: &mut dyn FnMut(&Source) -> String) -> Vec<(Source, String)> {
        let mut store = self.components.clone();
        let components = self.dependencies().components.into_iter();
        let components = components.filter_map(|source| Some(store.get(&source).ok()?.file));
        let mut relocate = |file: &File| {
            let (here, mut tree, mut edits) = (file.location(), file.tree.clone(), Vec::new());
            visit_texts(&tree.root, &mut |steps, kind, written| {
                if kind == Kind::File {
                    edits.push(Edit::Set {
                        path: steps.into(),
                        value: Value::text(&path_of(&here.resolve(written))),
                    });
                }
            });
            let mut editor = Editor {
                tree: &mut tree,
                undo: Vec::new(),
            };
            // Each edit replaces a value that is there, and so cannot fail.
            _ = Edit::Batch(edits).make(&mut editor, &self.model);
            (here, tree.to_string())
        };
        let files = [self.file.clone()].into_iter().chain(components);
        files.map(|file| relocate(&file)).collect()
    }
}
