//! Finds and rewrites the uses of names.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet, HashMap},
    ops::Range,
};

use crate::{
    Diagnostic, Path, Step, Value,
    expr::{Token, tokens},
    name::{OWN_NAMES, check_name},
    schema::{Field, Kind, PROBE, SCENE, Target},
    syntax::Form,
};

/// Calls `visitor` for each string in a scene, with its path and the kind that the schema expects
/// there.
pub(super) fn visit_texts(scene: &Value, visitor: &mut impl FnMut(&[Step], Kind, &str)) {
    fn walk(
        value: &Value,
        kind: Kind,
        steps: &mut Vec<Step>,
        visitor: &mut impl FnMut(&[Step], Kind, &str),
    ) {
        if let Some(text) = value.as_text() {
            return visitor(steps, kind_of_text(steps, kind), &text);
        }
        let record = kind.record_for(value);
        let entries = value.entries().iter().enumerate();
        for (index, entry) in entries.filter(|(_, entry)| entry.value.form() != Form::Number) {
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

/// A study keeps these fields as text, yet they name records as an expression does.
const STUDY_EXPRESSIONS: [&str; 6] = [
    "variable",
    "values",
    "value",
    "condition",
    "target",
    "tolerance",
];

fn kind_of_text(steps: &[Step], kind: Kind) -> Kind {
    match steps {
        [Step::Field(list), .., Step::Field(field)]
            if list == "studies" && STUDY_EXPRESSIONS.contains(&&**field) =>
        {
            PROBE.field("value").map_or(kind, |value| value.kind)
        }
        _ => kind,
    }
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
    pub fn at(scene: &Value, path: &Path) -> Option<Self> {
        let [Step::Field(list), Step::Index(_)] = path.steps() else {
            return None;
        };
        let record = scene.get(path.steps())?;
        let list = SCENE.field(list).filter(|list| has_names(list))?;
        Some(Self {
            path: path.clone(),
            name: name_of(record).into_owned(),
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

    /// Its namespace, and its name there.
    pub fn key(&self) -> (&'static str, String) {
        (namespace(self.list), self.name.clone())
    }
}

fn has_names(list: &Field) -> bool {
    let record = list.kind.item_record();
    record.is_some_and(|record| record.field("name").is_some())
}

fn name_of(record: &Value) -> Cow<'_, str> {
    let name = record.field("name").and_then(Value::as_text);
    name.unwrap_or_default()
}

/// The list's own name if it has a namespace of its own, or else empty.
fn namespace(list: &str) -> &str {
    if OWN_NAMES.contains(&list) { list } else { "" }
}

/// The byte ranges of a string of this kind that may name records.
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

/// For each record, the records that it refers to by name.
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

/// A map from the names of some records to their new names, or to any other value.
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

/// Inserts a space before a new name that would be read as part of a unit, as `h` in `2 m*h`.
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

/// The record at `path`, if it may take this name, and whether its present name is a duplicate.
pub(super) fn renamable(
    scene: &Value,
    path: &Path,
    name: &str,
) -> Result<(Named, bool), Diagnostic> {
    let named = Named::at(scene, path).ok_or_else(|| unnamed(path))?;
    check_name(named.list, name)?;
    let lists = SCENE
        .fields
        .iter()
        .filter(|list| has_names(list) && namespace(list.name) == namespace(named.list));
    let records = lists.flat_map(|list| scene.field(list.name).unwrap_or(Value::NOTHING).items());
    let names: Vec<_> = records.map(name_of).collect();
    // The record itself is among them.
    let others = |wanted: &str| {
        names.iter().filter(|name| *name == wanted).count() - usize::from(wanted == named.name)
    };
    if others(name) > 0 {
        return Err(Diagnostic::error(format!("the name `{name}` is taken")));
    }
    let is_shared = others(&named.name) > 0;
    Ok((named, is_shared))
}

pub(super) fn unnamed(path: &Path) -> Diagnostic {
    Diagnostic::error(format!("there is no named record at `{path}`"))
}
