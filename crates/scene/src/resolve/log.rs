//! Collects diagnostics by the value at fault, and finds their lines and paths only at the end.

use std::{
    cell::{Cell, RefCell},
    collections::{HashMap, HashSet},
    ptr,
    sync::Arc,
};

use super::instance::Instance;
use crate::{Diagnostic, Override, Path, Severity, Step, Value, file::File, limits};

/// The number of diagnostics that get a spelling suggestion, since each searches every name.
const MAX_SUGGESTIONS: usize = 30;

#[derive(Default)]
pub(crate) struct Log {
    entries: RefCell<Vec<Entry>>,
    /// The diagnostics so far, so that a component that is placed many times has each listed once.
    seen: RefCell<HashSet<(*const Value, String)>>,
    reports: Cell<usize>,
    errors: Cell<usize>,
    suggestions: Cell<usize>,
}

struct Entry {
    instance: Arc<Instance>,
    /// The address of the value at fault. It is only compared, never dereferenced.
    value: *const Value,
    diagnostic: Diagnostic,
}

impl Log {
    /// Records a diagnostic at `value`. One of severity `Note` only follows from another, and is
    /// not listed.
    pub(super) fn report(&self, instance: &Arc<Instance>, value: &Value, diagnostic: Diagnostic) {
        self.reports.set(self.reports.get() + 1);
        self.errors
            .set(self.errors.get() + usize::from(diagnostic.severity != Severity::Warning));
        let mut entries = self.entries.borrow_mut();
        let listed = diagnostic.severity != Severity::Note
            && !instance.file.tree.garbled
            && entries.len() <= limits::MAX_DIAGNOSTICS;
        if listed
            && self
                .seen
                .borrow_mut()
                .insert((value, diagnostic.message.clone()))
        {
            entries.push(Entry {
                instance: instance.clone(),
                value,
                diagnostic,
            });
        }
    }

    /// Records a file's syntax errors.
    pub(super) fn report_syntax(&self, instance: &Arc<Instance>) {
        let file = &instance.file;
        if !file.tree.problems.is_empty()
            && self
                .seen
                .borrow_mut()
                .insert((&file.tree.root, String::new()))
        {
            self.entries
                .borrow_mut()
                .extend(file.tree.problems.iter().map(|diagnostic| Entry {
                    instance: instance.clone(),
                    value: ptr::null(),
                    diagnostic: Diagnostic {
                        file: file.location().to_string(),
                        path: instance.placed_by.clone(),
                        ..diagnostic.clone()
                    },
                }));
        }
    }

    /// The result of `read`, unless it reports an error.
    pub(super) fn if_valid<T>(&self, read: impl FnOnce() -> Option<T>) -> Option<T> {
        let before = self.errors.get();
        read().filter(|_| self.errors.get() == before)
    }

    /// How many diagnostics were reported so far, listed or not.
    pub(super) fn reports(&self) -> usize {
        self.reports.get()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.errors.get() == 0 && self.entries.borrow().is_empty()
    }

    pub(super) fn may_suggest(&self) -> bool {
        self.suggestions.replace(self.suggestions.get() + 1) < MAX_SUGGESTIONS
    }

    /// The problems, in the order of their files and lines.
    pub(super) fn finish(self, overrides: &[Override]) -> Vec<Diagnostic> {
        let entries = self.entries.into_inner();
        let places = locate(&entries);
        let place = |Entry {
                         instance,
                         value,
                         diagnostic,
                     }: Entry| {
            if let Some((path, line)) = places.get(&value) {
                return placed(diagnostic, &instance, path, *line);
            }
            let given = overrides.iter().find(|given| ptr::eq(&given.value, value));
            Diagnostic {
                file: given.map_or(diagnostic.file, |given| format!("--set {given}")),
                ..diagnostic
            }
        };
        let mut problems: Vec<_> = entries.into_iter().map(place).collect();
        problems.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        if problems.len() > limits::MAX_DIAGNOSTICS {
            problems.truncate(limits::MAX_DIAGNOSTICS);
            problems.push(Diagnostic::error(format!(
                "only the first {} problems are listed",
                limits::MAX_DIAGNOSTICS
            )));
        }
        problems
    }
}

/// The path and the line of each value at fault, in one pass over each file.
fn locate(entries: &[Entry]) -> HashMap<*const Value, (Path, usize)> {
    let wanted: HashSet<_> = entries.iter().map(|entry| entry.value).collect();
    let files: HashMap<*const File, _> = entries
        .iter()
        .map(|e| (Arc::as_ptr(&e.instance.file), &e.instance.file))
        .collect();
    let mut places = HashMap::new();
    for file in files.values() {
        file.tree.visit_lines(&mut |value, path, line| {
            if wanted.contains(&ptr::from_ref(value)) {
                places.insert(ptr::from_ref(value), (path(), line));
            }
        });
    }
    places
}

/// Adds the file, the line and the item to a diagnostic, and the field's name to its message.
fn placed(diagnostic: Diagnostic, instance: &Instance, path: &Path, line: usize) -> Diagnostic {
    let (name, field) = match path.steps() {
        [Step::Field(_), Step::Index(_), within @ ..] => {
            let record = instance.file.tree.root.get(&path.steps()[..2]);
            let name = record.and_then(|record| record.field("name")?.as_text());
            name.map_or((None, path.clone()), |name| (Some(name), within.into()))
        }
        _ => (None, path.clone()),
    };
    let part = instance.prefix.clone() + name.as_deref().unwrap_or_default();
    Diagnostic {
        file: instance.file.location().to_string(),
        line: Some(line),
        part: Some(part.trim_end_matches('.').to_owned()).filter(|part| !part.is_empty()),
        path: instance.placed_by.clone().or(Some(path.clone())),
        message: if field == Path::ROOT {
            diagnostic.message
        } else {
            format!("{field}: {}", diagnostic.message)
        },
        ..diagnostic
    }
}
