//! The document: its text, its history, and the model that is kept up to date with them.

use std::{
    collections::{HashMap, VecDeque},
    ptr,
    sync::Arc,
};

use super::{Edit, history::History};
use crate::{
    Diagnostic, Model, Override, Path, Source, Value,
    file::{File, Files},
    resolve::{Reading, extend, refresh, resolve},
    syntax::{Editor, Patch, Tree},
};

/// The number of earlier models that are cached for undo. Each may be as large as the scene.
const MAX_CACHED_MODELS: usize = 16;

/// A scene's text, its history of edits, and the [`Model`] and [`Diagnostic`]s that follow from it.
///
/// A document can hold invalid values, so a broken scene still opens and can be repaired.
///
/// ```
/// use trunnion_scene::{Document, Edit, Path, Value};
///
/// let mut document = Document::from_text("Scene(version: 1, solver: (step: 0.01 /* coarse */))");
/// let path = Path::from("solver").field("step");
/// document.apply(Edit::Set { path, value: Value::text("2 ms") })?;
/// assert_eq!(document.model().solver.step, 0.002);
/// assert_eq!(document.text(), r#"Scene(version: 1, solver: (step: "2 ms" /* coarse */))"#);
/// # Ok::<(), trunnion_scene::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
pub struct Document {
    pub(super) file: Arc<File>,
    pub(super) components: Files,
    pub(super) overrides: Vec<Override>,
    pub(super) history: History,
    pub(super) model: Arc<Model>,
    pub(super) problems: Vec<Diagnostic>,
    /// Recent models by their history ids, so that undoing a structural change need not resolve the
    /// whole scene again.
    pub(super) kept: VecDeque<(u64, Arc<Model>)>,
    pub(super) reading: Arc<Reading>,
}

impl Default for Document {
    /// A scene with nothing in it.
    fn default() -> Self {
        Self::from_text("Scene(\n    version: 1,\n)\n")
    }
}

impl Document {
    /// Reads a scene. This fails only if the file cannot be read as text: see [`problems`](Self::problems).
    pub fn open(source: impl Into<Source>) -> Result<Self, Diagnostic> {
        Self::open_with(source, &[])
    }

    /// Reads a scene, with values that replace the file's in the model but are never saved.
    pub fn open_with(
        source: impl Into<Source>,
        overrides: &[Override],
    ) -> Result<Self, Diagnostic> {
        Ok(Self::new(File::read(source.into())?, overrides))
    }

    /// An unsaved scene with this text. Its paths are relative to the working folder.
    pub fn from_text(text: &str) -> Self {
        Self::new(File::from_text(text), &[])
    }

    pub(super) fn new(file: File, overrides: &[Override]) -> Self {
        let (components, history, model, problems) = Default::default();
        let mut document = Self {
            file: Arc::new(file),
            overrides: overrides.to_vec(),
            components,
            history,
            model,
            problems,
            kept: VecDeque::new(),
            reading: Arc::default(),
        };
        document.resolve();
        document
    }

    /// The model, without the items that have errors.
    /// [`Table::changed_since`](crate::Table::changed_since) compares it with an earlier one.
    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// The model if the scene has no errors, or else all of its problems.
    pub fn checked_model(&self) -> Result<Arc<Model>, Vec<Diagnostic>> {
        match self.problems.iter().any(Diagnostic::is_error) {
            true => Err(self.problems.clone()),
            false => Ok(self.model.clone()),
        }
    }

    /// All diagnostics of the scene, sorted by file and line.
    pub fn problems(&self) -> &[Diagnostic] {
        &self.problems
    }

    /// Adds the file and the line of its path to a diagnostic that lacks them.
    pub fn locate(&self, diagnostic: Diagnostic) -> Diagnostic {
        self.locate_all(vec![diagnostic]).remove(0)
    }

    /// As [`locate`](Self::locate), in one pass over the text for all of them.
    pub fn locate_all(&self, mut problems: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let value_of =
            |diagnostic: &Diagnostic| self.get(diagnostic.path.as_ref()?).map(ptr::from_ref);
        let mut lines: HashMap<_, _> = problems
            .iter()
            .filter_map(value_of)
            .map(|value| (value, None))
            .collect();
        if !lines.is_empty() {
            self.file.tree.visit_lines(&mut |value, _, line| {
                lines.entry(value).and_modify(|found| *found = Some(line));
            });
        }
        for diagnostic in problems
            .iter_mut()
            .filter(|diagnostic| diagnostic.file.is_empty())
        {
            diagnostic.line = value_of(diagnostic).and_then(|value| lines[&value]);
            diagnostic.file = self.file.location().to_string();
        }
        problems
    }

    /// The file that the scene was opened from or last saved to.
    pub fn source(&self) -> Option<&Source> {
        self.file.source.as_ref()
    }

    /// The file that the scene's paths are relative to. An unsaved one is in the working folder.
    pub fn location(&self) -> Source {
        self.file.location()
    }

    /// The text, as it would be saved.
    pub fn text(&self) -> String {
        self.file.tree.to_string()
    }

    /// The value that is written at a path.
    pub fn get(&self, path: &Path) -> Option<&Value> {
        self.file.tree.root.get(path.steps())
    }

    /// Replaces the overrides.
    pub fn set_overrides(&mut self, overrides: &[Override]) {
        self.overrides = overrides.to_vec();
        self.kept.clear();
        self.resolve();
    }

    /// The overrides: values that replace the file's in the model, and are never saved.
    pub fn overrides(&self) -> &[Override] {
        &self.overrides
    }

    /// A document with another text, but the same location and overrides. It counts as unsaved, and
    /// has no edits to undo.
    pub fn with_text(&self, text: &str) -> Self {
        let mut document = self.clone();
        document.history = History::unsaved();
        document.kept.clear();
        document.file = Arc::new(File {
            source: self.file.source.clone(),
            tree: File::from_text(text).tree,
            ..*self.file
        });
        document.resolve();
        document
    }

    /// Reads the components' files again, after one of them has changed.
    pub fn reload_components(&mut self) {
        self.components = Files::default();
        self.reading = Arc::default();
        self.kept.clear();
        self.resolve();
    }

    /// Applies an edit as one undo step. It may leave an invalid value. If it fails, nothing has
    /// changed.
    pub fn apply(&mut self, edit: Edit) -> Result<(), Diagnostic> {
        self.edit(edit, None)
    }

    /// As [`apply`](Self::apply), but consecutive edits with the same key, such as those of a drag,
    /// form one undo step.
    pub fn apply_merging(&mut self, edit: Edit, key: u64) -> Result<(), Diagnostic> {
        self.edit(edit, Some(key))
    }

    fn edit(&mut self, edit: Edit, key: Option<u64>) -> Result<(), Diagnostic> {
        let (before, keeps_order) = (self.state(), edit.keeps_order());
        let undo = self.change(edit)?;
        if !undo.is_empty() {
            self.update(Patch::touched(&undo), keeps_order);
            self.history.record(undo, key);
            self.keep(before);
        }
        Ok(())
    }

    /// Changes the text but not the model, and returns the patches that undo the change.
    pub(super) fn change(&mut self, edit: Edit) -> Result<Vec<Patch>, Diagnostic> {
        let mut editor = Editor {
            tree: &mut Arc::make_mut(&mut self.file).tree,
            undo: Vec::new(),
        };
        let done = edit.make(&mut editor, &self.model);
        let undo = editor.undo;
        match done {
            Ok(()) => Ok(undo),
            Err(diagnostic) => {
                self.revert(undo);
                Err(diagnostic)
            }
        }
    }

    /// Undoes the last edit. Returns whether there was one.
    pub fn undo(&mut self) -> bool {
        self.undo_redo(History::undo)
    }

    /// Redoes the last undone edit. Returns whether there was one.
    pub fn redo(&mut self) -> bool {
        self.undo_redo(History::redo)
    }

    fn undo_redo(&mut self, direction: fn(&mut History, &mut Value) -> Option<Vec<Path>>) -> bool {
        let before = self.state();
        let touched = direction(
            &mut self.history,
            &mut Arc::make_mut(&mut self.file).tree.root,
        );
        let Some(touched) = touched else {
            return false;
        };
        let present = self.history.present();
        match self.kept.iter().find(|(place, _)| *place == present) {
            Some((_, model)) => (self.model, self.problems) = (model.clone(), Vec::new()),
            None => self.update(touched, false),
        }
        self.keep(before);
        true
    }

    /// The history id and the model, if the scene has no diagnostics.
    fn state(&self) -> Option<(u64, Arc<Model>)> {
        let is_valid = self.problems.is_empty() && !self.file.tree.was_faulty;
        is_valid.then(|| (self.history.present(), self.model.clone()))
    }

    fn keep(&mut self, before: Option<(u64, Arc<Model>)>) {
        let was_read_again =
            |(_, model): &(u64, Arc<Model>)| !Arc::ptr_eq(&model.names, &self.model.names);
        if let Some(before) = before.filter(was_read_again) {
            self.kept.retain(|(place, _)| *place != before.0);
            self.kept.push_front(before);
            self.kept.truncate(MAX_CACHED_MODELS);
        }
    }

    /// Whether there is an edit to undo.
    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    /// Whether there is an edit to redo.
    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    /// Whether the scene has been edited since it was opened or saved. Undoing the edits clears this.
    pub fn is_dirty(&self) -> bool {
        self.history.is_dirty()
    }

    pub(super) fn revert(&mut self, patches: Vec<Patch>) {
        Patch::apply_in_reverse(patches, &mut Arc::make_mut(&mut self.file).tree.root);
    }

    /// Brings the model up to date after the values at these paths have changed.
    fn update(&mut self, mut touched: Vec<Path>, keeps_order: bool) {
        let quick = self.state().and_then(|(_, before)| {
            let lists: Vec<_> = touched
                .extract_if(.., |path| keeps_order && extend::takes(path))
                .collect();
            let model = extend::extend(&before, &self.file, &lists)?;
            refresh(&model, &self.file, &self.overrides, &touched)
        });
        if let Some(model) = quick {
            self.model = Arc::new(model);
            return;
        }
        // An edit may have repaired a syntax error, or an undo restored one.
        if self.file.tree.was_faulty {
            let fresh = Tree::parse(&self.text());
            let tree = &mut Arc::make_mut(&mut self.file).tree;
            (tree.problems, tree.garbled) = (fresh.problems, fresh.garbled);
        }
        self.resolve();
    }

    fn resolve(&mut self) {
        let (files, earlier) = (&mut self.components, &self.reading);
        let (reading, problems) = resolve(&self.file, files, &self.overrides, earlier);
        (self.model, self.problems) = (Arc::new(reading.model.clone()), problems);
        self.reading = Arc::new(reading);
    }
}
