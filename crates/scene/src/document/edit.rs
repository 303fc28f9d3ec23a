//! The changes that can be made to a document.

use super::{
    references::{Renaming, renamable, unnamed},
    slot::slot,
};
use crate::{
    Diagnostic, Dimension, DisplayUnit, DisplayUnits, Model, Path, Step, Value,
    expr::{Token, tokens},
    format_number,
    schema::{DefaultValue, Kind, SCENE},
    syntax::{Editor, Form},
    units::Unit,
};

/// The significant digits of an offset number: ample, yet few enough to hide round-off.
const DIGITS: usize = 12;

/// One change to a [`Document`](crate::Document). Every change is made through this type.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Writes a value. Records and tuples on the way to it that are left out are made from their defaults.
    Set { path: Path, value: Value },
    /// Takes a field out, if it is written, so that it has its default.
    Unset { path: Path },
    /// Adds an item to a list. The path ends in the index that it is to have.
    Insert { path: Path, value: Value },
    /// Adds an item at the end of a list.
    Push { list: Path, value: Value },
    /// Takes out an item of a list, or a field.
    Remove { path: Path },
    /// Moves an item within its list, so that it has the index `to`.
    Move { path: Path, to: usize },
    /// Adds to a quantity, in SI units. A number keeps its unit, and an expression gets a term at its end.
    Offset { path: Path, by: f64 },
    /// Gives the record at the path another name, and rewrites every use of the old one.
    Rename { path: Path, name: String },
    /// Several edits in order, as one. If one fails, none is made.
    Batch(Vec<Edit>),
}

impl Edit {
    /// Whether every record of the scene's lists is certain to keep its index.
    pub(super) fn keeps_order(&self) -> bool {
        match self {
            Self::Batch(edits) => edits.iter().all(Self::keeps_order),
            Self::Push { .. } | Self::Offset { .. } => true,
            Self::Set { path, .. } => path.steps().len() > 1,
            _ => false,
        }
    }

    /// Applies the edit. On failure the caller must revert the patches that were made so far.
    pub(super) fn make(self, editor: &mut Editor, model: &Model) -> Result<(), Diagnostic> {
        let (path, done) = match self {
            Self::Batch(edits) => {
                return edits
                    .into_iter()
                    .try_for_each(|edit| edit.make(editor, model));
            }
            Self::Rename { path, name } => return rename(editor, &path, &name),
            Self::Unset { path } if editor.get(&path).is_none() => return Ok(()),
            Self::Unset { path } | Self::Remove { path } => {
                let done = entry(editor, &path).and_then(|(group, at)| editor.remove(&group, at));
                (path, done)
            }
            Self::Move { path, to } => {
                let item = entry(editor, &path)
                    .filter(|(list, _)| editor.get(list).map(Value::form) == Some(Form::List));
                (
                    path,
                    item.and_then(|(list, from)| editor.relocate(&list, from, to)),
                )
            }
            Self::Set { path, value } => (path.clone(), set(editor, &path, value)),
            Self::Insert { path, value } => (path.clone(), insert(editor, &path, value)),
            Self::Push { list, value } => {
                let end = list.index(editor.get(&list).map_or(0, Value::len));
                (list, insert(editor, &end, value))
            }
            Self::Offset { path, by } => (path.clone(), offset(editor, model, &path, by)),
        };
        done.ok_or_else(|| Diagnostic::error(format!("this edit does not apply at `{path}`")))
    }
}

fn rename(editor: &mut Editor, path: &Path, name: &str) -> Result<(), Diagnostic> {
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
    all.try_for_each(|(path, text)| set(editor, &path, Value::text(&text)))
        .ok_or_else(|| unnamed(path))
}

/// The group that holds the value at `path`, and the value's index there.
fn entry(editor: &Editor, path: &Path) -> Option<(Path, usize)> {
    let (group, step) = path.split_last()?;
    let at = editor.get(&group)?.position(step)?;
    Some((group, at))
}

fn set(editor: &mut Editor, path: &Path, value: Value) -> Option<()> {
    if editor.get(path).is_some() {
        return editor.replace(path, value);
    }
    let (parent, step) = path.split_last()?;
    ensure_written(editor, &parent)?;
    match step {
        _ if editor.get(path).is_some() => editor.replace(path, value),
        Step::Field(name) => add_field(editor, &parent, name, value),
        Step::Index(_) => None,
    }
}

/// Writes the default at `path` if nothing is there, so that there is something to edit.
fn ensure_written(editor: &mut Editor, path: &Path) -> Option<()> {
    if editor.get(path).is_some() {
        return Some(());
    }
    let (parent, step) = path.split_last()?;
    let Step::Field(_) = step else {
        return ensure_written(editor, &parent)
            .and(editor.get(path))
            .map(|_| ());
    };
    let slot = slot(&editor.tree.root, path)?;
    set(
        editor,
        path,
        Value::default_of(slot.field).unwrap_or_else(|| Value::blank(&slot.kind)),
    )
}

/// Adds a field after those that the schema lists before it.
fn add_field(editor: &mut Editor, path: &Path, name: &str, value: Value) -> Option<()> {
    let kind = if *path == Path::ROOT {
        Kind::Record(&SCENE)
    } else {
        slot(&editor.tree.root, path)?.kind
    };
    let written = editor.get(path)?;
    let record = kind.record_for(written)?;
    let earlier = &record.fields[..record.position(name)?];
    let is_earlier = |name: &str| earlier.iter().any(|field| field.name == name);
    if written.form() == Form::Word {
        return editor.replace(path, Value::tagged(record.name, [(name, value)]));
    }
    let at = written
        .entries()
        .iter()
        .rposition(|entry| entry.name().is_some_and(is_earlier));
    editor.insert(path, at.map_or(0, |at| at + 1), Some(name), value)
}

fn insert(editor: &mut Editor, path: &Path, value: Value) -> Option<()> {
    let (list, &Step::Index(at)) = path.split_last()? else {
        return None;
    };
    ensure_written(editor, &list)?;
    editor.get(&list).filter(|list| list.form() == Form::List)?;
    editor.insert(&list, at, None, value)
}

fn offset(editor: &mut Editor, model: &Model, path: &Path, by: f64) -> Option<()> {
    let slot = slot(&editor.tree.root, path)
        .filter(|slot| matches!(slot.kind, Kind::Quantity(_)) && by.is_finite())?;
    let is_field = matches!(path.steps().last(), Some(Step::Field(_)));
    if by == 0.0 {
        return Some(());
    } else if is_field && slot.field.default == DefaultValue::Absent {
        editor.get(path)?;
    }
    ensure_written(editor, path)?;
    let old = editor.get(path)?;
    let new = match old.as_number() {
        Some(number) => Value::quantity(&format_sum(number, by)),
        None => {
            let text = old.as_text()?;
            let dimension = slot
                .dimension
                .or_else(|| Some(model.compile(&text).ok()?.dimension()));
            Value::text(&with_offset(
                text.trim(),
                by,
                dimension.unwrap_or(Dimension::NONE),
            )?)
        }
    };
    editor.replace(path, new)
}

/// `a + b` as text, without the round-off that remains of 0.1 + 0.2 − 0.3.
fn format_sum(a: f64, b: f64) -> String {
    let is_round_off = (a + b).abs() < a.abs() * 10f64.powi(-(DIGITS as i32 - 1));
    format_number(if is_round_off { 0.0 } else { a + b }, DIGITS)
}

/// The expression plus `by`. A trailing number absorbs the offset, so a drag adds only one term.
fn with_offset(text: &str, by: f64, dimension: Dimension) -> Option<String> {
    let tokens = tokens(text).ok()?;
    let (head, sign, term) = match &tokens[..] {
        [last] => ("", 1.0, Some(last)),
        [(Token::Symbol("-"), _), last] => ("", -1.0, Some(last)),
        [
            ..,
            (Token::Number(..) | Token::Name(_) | Token::Symbol(")"), end),
            (Token::Symbol(sign @ ("+" | "-")), _),
            last,
        ] => (
            &text[..end.end],
            if *sign == "+" { 1.0 } else { -1.0 },
            Some(last),
        ),
        _ => (text, 1.0, None),
    };
    let (head, number, unit) = match term {
        Some((Token::Number(number, unit), span)) => (
            head,
            sign * number,
            written_unit(&text[span.clone()], *unit),
        ),
        _ => (text, 0.0, DisplayUnits::default().unit(dimension)),
    };
    let sum = format_sum(number, by / unit.size);
    let term = |number: &str| format!("{number} {}", unit.symbol).trim_end().to_owned();
    Some(match sum.strip_prefix('-') {
        _ if head.is_empty() => term(&sum),
        _ if sum == "0" => head.to_owned(),
        Some(size) => format!("{head} - {}", term(size)),
        None => format!("{head} + {}", term(&sum)),
    })
}

/// The unit of a number as the user spelled it.
fn written_unit(quantity: &str, unit: Option<Unit>) -> DisplayUnit {
    let symbol = quantity
        .trim_start_matches(|c: char| c.is_ascii_digit() || ".eE+-".contains(c))
        .trim();
    DisplayUnit {
        symbol: symbol.to_owned(),
        size: unit.map_or(1.0, |unit| unit.to_si(1.0)),
    }
}
