//! Collects problems by the value at fault, and finds their lines and paths only at the end.

use std::{
    cell::{Cell, RefCell},
    collections::{HashMap, HashSet},
    ptr,
    sync::Arc,
};

use super::Instance;
use crate::{Override, Path, Problem, Severity, Step, Value, file::File, limits};

/// A suggestion searches every name, so only the first few problems get one.
const SUGGESTIONS: usize = 30;

#[derive(Default)]
pub(crate) struct Log {
    entries: RefCell<Vec<Entry>>,
    /// A component that is placed many times has each of its faults listed once.
    seen: RefCell<HashSet<(*const Value, String)>>,
    errors: Cell<usize>,
    suggestions: Cell<usize>,
}

struct Entry {
    instance: Arc<Instance>,
    /// Only compared, to know the value when it is met again.
    value: *const Value,
    problem: Problem,
}

impl Log {
    /// Notes a fault of `value`. A problem of severity `Note` only echoes another, and is not listed.
    pub(super) fn report(&self, instance: &Arc<Instance>, value: &Value, problem: Problem) {
        self.errors
            .set(self.errors.get() + usize::from(problem.severity != Severity::Warning));
        let mut entries = self.entries.borrow_mut();
        let listed = problem.severity != Severity::Note
            && !instance.file.tree.garbled
            && entries.len() <= limits::PROBLEMS;
        if listed
            && self
                .seen
                .borrow_mut()
                .insert((value, problem.message.clone()))
        {
            entries.push(Entry {
                instance: instance.clone(),
                value,
                problem,
            });
        }
    }

    /// Lists the faults that a file has as RON.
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
                .extend(file.tree.problems.iter().map(|problem| Entry {
                    instance: instance.clone(),
                    value: ptr::null(),
                    problem: Problem {
                        file: file.location().to_string(),
                        path: instance.placed_by.clone(),
                        ..problem.clone()
                    },
                }));
        }
    }

    /// What `read` gives, unless it meets an error.
    pub(super) fn if_sound<T>(&self, read: impl FnOnce() -> Option<T>) -> Option<T> {
        let before = self.errors.get();
        read().filter(|_| self.errors.get() == before)
    }

    pub(super) fn is_silent(&self) -> bool {
        self.errors.get() == 0 && self.entries.borrow().is_empty()
    }

    pub(super) fn may_suggest(&self) -> bool {
        self.suggestions.replace(self.suggestions.get() + 1) < SUGGESTIONS
    }

    /// The problems, in the order of their files and lines.
    pub(super) fn finish(self, overrides: &[Override]) -> Vec<Problem> {
        let entries = self.entries.into_inner();
        let places = locate(&entries);
        let place = |Entry {
                         instance,
                         value,
                         problem,
                     }: Entry| {
            if let Some((path, line)) = places.get(&value) {
                return placed(problem, &instance, path, *line);
            }
            let given = overrides.iter().find(|given| ptr::eq(&given.value, value));
            Problem {
                file: given.map_or(problem.file, |given| format!("--set {given}")),
                ..problem
            }
        };
        let mut problems: Vec<_> = entries.into_iter().map(place).collect();
        problems.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        if problems.len() > limits::PROBLEMS {
            problems.truncate(limits::PROBLEMS);
            problems.push(Problem::error(format!(
                "only the first {} problems are listed",
                limits::PROBLEMS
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

/// The problem with its file, its line, its part, and the field's name before its cause.
fn placed(problem: Problem, instance: &Instance, path: &Path, line: usize) -> Problem {
    let (name, field) = match path.steps() {
        [Step::Field(_), Step::Index(_), within @ ..] => {
            let record = instance.file.tree.root.get(&path.steps()[..2]);
            let name = record.and_then(|record| record.field("name")?.as_text());
            name.map_or((None, path.clone()), |name| (Some(name), within.into()))
        }
        _ => (None, path.clone()),
    };
    let part = instance.prefix.clone() + name.as_deref().unwrap_or_default();
    Problem {
        file: instance.file.location().to_string(),
        line: Some(line),
        part: Some(part.trim_end_matches('.').to_owned()).filter(|part| !part.is_empty()),
        path: instance.placed_by.clone().or(Some(path.clone())),
        message: if field == Path::ROOT {
            problem.message
        } else {
            format!("{field}: {}", problem.message)
        },
        ..problem
    }
}
