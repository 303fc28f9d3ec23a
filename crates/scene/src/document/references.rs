//! Finds and rewrites the uses of names.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    ops::Range,
};

use super::Document;
use crate::{
    Path, Problem, Step, Value,
    expr::{Token, tokens},
    name::{OWN_NAMES, check_name},
    schema::{Kind, SCENE, Target},
    syntax::Editor,
};

/// Shows `visitor` each string in a scene, with its path and what the schema expects there.
pub(super) fn visit_texts(scene: &Value, visitor: &mut impl FnMut(&[Step], Kind, &str)) {
    fn walk(
        value: &Value,
        kind: Kind,
        steps: &mut Vec<Step>,
        visitor: &mut impl FnMut(&[Step], Kind, &str),
    ) {
        if let Some(text) = value.as_text() {
            return visitor(steps, kind, &text);
        }
        let record = kind.record_for(value);
        for (index, entry) in value.entries().iter().enumerate() {
            let field = record.and_then(|record| record.field(entry.name()?));
            let child = field.map(|field| (Step::Field(field.name.into()), field.kind));
            if let Some((step, kind)) = child.or_else(|| Some((Step::Index(index), kind.item()?))) {
                steps.push(step);
                walk(&entry.value, kind, steps, visitor);
                steps.pop();
            }
        }
    }
    walk(scene, Kind::Record(&SCENE), &mut Vec::new(), visitor);
}

/// A named record of one of the scene's lists.
pub(super) struct Named {
    pub path: Path,
    pub name: String,
    list: &'static str,
    /// Whether it places copies, named `name_0`, `name_1` and so on.
    is_pattern: bool,
}

impl Named {
    fn at(scene: &Value, path: &Path) -> Option<Self> {
        let [Step::Field(list), Step::Index(_)] = path.steps() else {
            return None;
        };
        let record = scene.get(path.steps())?;
        let name = record
            .field("name")
            .and_then(Value::as_text)
            .unwrap_or_default()
            .into_owned();
        let list = SCENE.field(list).filter(|list| {
            list.kind
                .item_record()
                .is_some_and(|r| r.field("name").is_some())
        })?;
        Some(Self {
            path: path.clone(),
            name,
            list: list.name,
            is_pattern: record.field("pattern").is_some(),
        })
    }

    pub fn all(scene: &Value) -> impl Iterator<Item = Self> {
        let lists = SCENE
            .fields
            .iter()
            .filter_map(|field| Some((field.name, scene.field(field.name)?.len())));
        lists.flat_map(move |(list, count)| {
            (0..count).filter_map(move |at| Self::at(scene, &Path::from(list).index(at)))
        })
    }

    /// The space of names that it is in, and its name there.
    pub fn key(&self) -> (&'static str, String) {
        (
            if OWN_NAMES.contains(&self.list) {
                self.list
            } else {
                ""
            },
            self.name.clone(),
        )
    }
}

/// Where in a string of this kind the names of records may stand.
fn name_spans(kind: Kind, text: &str) -> Vec<Range<usize>> {
    match kind {
        Kind::Reference(Target::ComponentParameter) => Vec::new(),
        Kind::Reference(_) => vec![Range {
            start: 0,
            end: text.len(),
        }],
        Kind::Quantity(_) => {
            let names = tokens(text).unwrap_or_default().into_iter();
            names
                .filter(|lexeme| matches!(lexeme.0, Token::Name(_)))
                .map(|lexeme| lexeme.1)
                .collect()
        }
        _ => Vec::new(),
    }
}

/// For each record that uses others by name, those others.
pub(super) fn uses(scene: &Value) -> BTreeMap<Path, BTreeSet<Path>> {
    let records = Renaming::new(Named::all(scene).map(|named| {
        let path = named.path.clone();
        (named, path)
    }));
    let mut uses = BTreeMap::<_, BTreeSet<_>>::new();
    visit_texts(scene, &mut |steps, kind, text| {
        for span in name_spans(kind, text) {
            if let Some(((_, used), user)) = records.find(kind, &text[span]).zip(steps.get(..2)) {
                uses.entry(user.into()).or_default().insert(used.clone());
            }
        }
    });
    uses
}

/// New names for some records, or whatever else their names are to stand for.
pub(super) struct Renaming<T = String>(HashMap<(&'static str, String), (bool, T)>);

impl<T> Renaming<T> {
    pub fn new(names: impl IntoIterator<Item = (Named, T)>) -> Self {
        Self(
            names
                .into_iter()
                .map(|(named, new)| (named.key(), (named.is_pattern, new)))
                .collect(),
        )
    }

    /// The length of the old name that a dotted name starts with, and its new name.
    fn find(&self, kind: Kind, dotted: &str) -> Option<(usize, &T)> {
        let renamed = |space, name: &str, only_patterns: bool| {
            let (is_pattern, new) = self.0.get(&(space, name.to_owned()))?;
            (*is_pattern || !only_patterns).then_some((name.len(), new))
        };
        if kind == Kind::Reference(Target::Material) {
            let own = renamed("materials", dotted, false);
            if own.is_some() || !dotted.contains('.') {
                return own;
            }
        }
        let first = dotted.split('.').next()?;
        renamed("", first, false).or_else(|| {
            let (stem, number) = first.rsplit_once('_')?;
            renamed("", stem, true).filter(|_| number.parse::<usize>().is_ok())
        })
    }
}

impl Renaming {
    /// Each string of the scene that uses one of the old names, and its new text.
    pub fn rewrites(&self, scene: &Value) -> Vec<(Path, String)> {
        let mut rewrites = Vec::new();
        visit_texts(scene, &mut |steps, kind, text| {
            let mut rewritten: Option<String> = None;
            for span in name_spans(kind, text).into_iter().rev() {
                if let Some((length, new)) = self.find(kind, &text[span.clone()]) {
                    let rewritten = rewritten.get_or_insert_with(|| text.to_owned());
                    rewritten.replace_range(span.start..span.start + length, new);
                    keep_apart_from_unit(rewritten, span.start);
                }
            }
            rewrites.extend(rewritten.map(|text| (steps.into(), text)));
        });
        rewrites
    }
}

/// Puts a space before a new name that would join a unit, as `h` would in `2 m*h`.
fn keep_apart_from_unit(text: &mut String, start: usize) {
    let swallowed = tokens(text).is_ok_and(|tokens| {
        tokens
            .iter()
            .any(|(_, span)| span.start < start && start < span.end)
    });
    if swallowed {
        text.insert(start, ' ');
    }
}

/// The record at `path` if it may take this name, and whether another has its present name too.
fn renamable(scene: &Value, path: &Path, name: &str) -> Result<(Named, bool), Problem> {
    let named = Named::at(scene, path).ok_or_else(|| unnamed(path))?;
    check_name(named.list, name)?;
    let (space, old) = named.key();
    let others: Vec<_> = Named::all(scene)
        .filter(|other| other.path != *path && other.key().0 == space)
        .collect();
    if others.iter().any(|other| other.name == name) {
        return Err(Problem::error(format!("the name `{name}` is taken")));
    }
    Ok((named, others.iter().any(|other| other.name == old)))
}

fn unnamed(path: &Path) -> Problem {
    Problem::error(format!("there is no named record at `{path}`"))
}

pub(super) fn rename(editor: &mut Editor, path: &Path, name: &str) -> Result<(), Problem> {
    let scene = &editor.tree.root;
    let (named, is_shared) = renamable(scene, path, name)?;
    // While another record has the old name too, the uses stay with that one.
    let rewrites = if is_shared {
        Vec::new()
    } else {
        Renaming::new([(named, name.to_owned())]).rewrites(scene)
    };
    let mut all = rewrites
        .into_iter()
        .chain([(path.field("name"), name.to_owned())]);
    all.try_for_each(|(path, text)| super::edit::set(editor, &path, Value::text(&text)))
        .ok_or_else(|| unnamed(path))
}

impl Document {
    /// Why the record at this path cannot be given this name, if it cannot.
    pub fn check_rename(&self, path: &Path, name: &str) -> Result<(), Problem> {
        renamable(&self.file.tree.root, path, name).map(|_| ())
    }

    /// The values outside it that use the name of the record at this path.
    pub fn dependents(&self, path: &Path) -> Vec<Path> {
        self.dependents_of_all([path])
    }

    /// The values outside these records that use the name of any of them.
    pub fn dependents_of_all<'a>(&self, records: impl IntoIterator<Item = &'a Path>) -> Vec<Path> {
        let scene = &self.file.tree.root;
        let records: HashSet<_> = records.into_iter().map(Path::steps).collect();
        let named = records
            .iter()
            .filter_map(|&steps| Named::at(scene, &steps.into()));
        let same_names = named.map(|named| {
            let name = named.name.clone();
            (named, name)
        });
        let uses = Renaming::new(same_names).rewrites(scene).into_iter();
        let is_outside = |at: &Path| {
            at.steps()
                .get(..2)
                .is_none_or(|record| !records.contains(record))
        };
        uses.map(|(at, _)| at).filter(is_outside).collect()
    }
}
