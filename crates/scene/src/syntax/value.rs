//! A RON value, with the text around its parts.

use std::{borrow::Cow, fmt, sync::Arc};

use smol_str::SmolStr;

use super::literal;
use crate::Step;

/// A value as it is written in a scene, comments and spacing included. It displays as RON.
#[derive(Clone, Debug, PartialEq)]
pub struct Value(pub(super) Repr);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Repr {
    Number(SmolStr),
    /// A string, with its quotes.
    Text(SmolStr),
    /// A tag without fields, `true` or `false`.
    Word(SmolStr),
    /// Text that is not RON. The parser has reported it.
    Invalid(SmolStr),
    /// A group. It is shared, so a scene is cheap to clone and an edit copies only the groups on
    /// its path.
    Group(Arc<Group>),
}

/// A record, a tuple or a list.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Group {
    /// The tag, if any, up to and including the opening bracket.
    pub open: SmolStr,
    pub entries: Vec<Entry>,
    /// Space and comments after the last entry, and the closing bracket.
    pub close: SmolStr,
}

/// A field of a record, or an item of a list or a tuple.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    /// Space and comments before it.
    pub lead: SmolStr,
    /// The field's name, its colon and the space after that. Empty for an item.
    pub key: SmolStr,
    pub value: Value,
    /// Its comma, and a comment that ends its line.
    pub tail: SmolStr,
}

/// What a value looks like, without regard to the schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Number,
    Text,
    Word,
    Invalid,
    Parentheses,
    List,
}

impl Entry {
    pub fn name(&self) -> Option<&str> {
        literal::identifier(&self.key)
    }

    fn is_named(&self, name: &str) -> bool {
        let ends_name = |next: char| next == ':' || next == '/' || literal::is_space(next);
        let split = literal::without_raw_mark(&self.key).split_at_checked(name.len());
        split.is_some_and(|(own, rest)| rest.starts_with(ends_name) && own == name)
    }
}

impl Value {
    /// A placeholder for a record or a list that is left out. It has no entries.
    pub(crate) const NOTHING: &'static Self = &Self(Repr::Invalid(SmolStr::new_inline("")));

    /// A number, in the shortest text that reads back exactly.
    pub fn number(number: f64) -> Self {
        match number.abs() {
            0.0 => Self(Repr::Number("0".into())),
            size if !size.is_finite() => Self::text(&number.to_string()),
            size if (1e-5..1e15).contains(&size) => Self(Repr::Number(number.to_string().into())),
            _ => Self(Repr::Number(format!("{number:e}").into())),
        }
    }

    /// A string: a name, an expression or any other text.
    pub fn text(text: &str) -> Self {
        Self(Repr::Text(literal::quote(text).into()))
    }

    /// A quantity as a user typed it: a number if it is one, or else an expression.
    pub fn quantity(text: &str) -> Self {
        let text = text.trim();
        text.parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .map_or_else(|| Self::text(text), Self::number)
    }

    /// `true` or `false`.
    pub fn bool(value: bool) -> Self {
        Self::tag(if value { "true" } else { "false" })
    }

    /// An alternative without fields: `Revolute`.
    pub fn tag(tag: &str) -> Self {
        Self(Repr::Word(tag.into()))
    }

    /// `(a, b, c)`.
    pub fn tuple(items: impl IntoIterator<Item = Self>) -> Self {
        Self::enclose(
            "(",
            items.into_iter().map(|item| (String::new(), item)),
            ")",
        )
    }

    /// `[a, b, c]`.
    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::enclose(
            "[",
            items.into_iter().map(|item| (String::new(), item)),
            "]",
        )
    }

    /// `(name: value, …)`.
    pub fn record<'a>(fields: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        Self::tagged("", fields)
    }

    /// `Tag(name: value, …)`.
    pub fn tagged<'a>(tag: &str, fields: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        let entries = fields
            .into_iter()
            .map(|(name, value)| (format!("{name}: "), value));
        Self::enclose(&format!("{tag}("), entries, ")")
    }

    fn enclose(open: &str, entries: impl Iterator<Item = (String, Self)>, close: &str) -> Self {
        let entry = |(at, (key, value)): (usize, (String, Self))| Entry {
            lead: if at == 0 { "" } else { " " }.into(),
            key: key.into(),
            value,
            tail: ",".into(),
        };
        let mut entries: Vec<_> = entries.enumerate().map(entry).collect();
        if let Some(last) = entries.last_mut() {
            last.tail = SmolStr::default();
        }
        Self(Repr::Group(Arc::new(Group {
            open: open.into(),
            entries,
            close: close.into(),
        })))
    }

    /// The number, if this is written as one.
    pub fn as_number(&self) -> Option<f64> {
        let Repr::Number(raw) = &self.0 else {
            return None;
        };
        literal::number(raw)
    }

    /// The text, if this is a string.
    pub fn as_text(&self) -> Option<Cow<'_, str>> {
        let Repr::Text(raw) = &self.0 else {
            return None;
        };
        literal::unquote(raw)
    }

    /// The boolean, if this is `true` or `false`.
    pub fn as_bool(&self) -> Option<bool> {
        let Repr::Word(word) = &self.0 else {
            return None;
        };
        word.parse().ok()
    }

    /// The tag of `Revolute` or of `Box(…)`.
    pub fn as_tag(&self) -> Option<&str> {
        match &self.0 {
            Repr::Word(word) => Some(literal::without_raw_mark(word)),
            Repr::Group(group) => literal::identifier(&group.open),
            _ => None,
        }
    }

    /// A field of this record.
    pub fn field(&self, name: &str) -> Option<&Self> {
        self.entries()
            .iter()
            .find(|entry| entry.is_named(name))
            .map(|entry| &entry.value)
    }

    /// The fields of this record as they are written, unknown ones included.
    pub fn fields(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.entries()
            .iter()
            .filter_map(|entry| Some((entry.name()?, &entry.value)))
    }

    /// An item of this list or tuple.
    pub fn item(&self, index: usize) -> Option<&Self> {
        self.entries().get(index).map(|entry| &entry.value)
    }

    /// The items of this list or tuple.
    pub fn items(&self) -> impl ExactSizeIterator<Item = &Self> + Clone {
        self.entries().iter().map(|entry| &entry.value)
    }

    /// The number of items or fields.
    pub fn len(&self) -> usize {
        self.entries().len()
    }

    /// Whether there are no items or fields.
    pub fn is_empty(&self) -> bool {
        self.entries().is_empty()
    }

    /// The value that these steps lead to.
    pub fn get(&self, steps: &[Step]) -> Option<&Self> {
        steps
            .iter()
            .try_fold(self, |value, step| value.item(value.position(step)?))
    }

    pub(super) fn get_mut(&mut self, steps: &[Step]) -> Option<&mut Self> {
        steps.iter().try_fold(self, |value, step| {
            let at = value.position(step)?;
            Some(&mut value.group_mut()?.entries[at].value)
        })
    }

    /// The index of the entry that a step leads to.
    pub(crate) fn position(&self, step: &Step) -> Option<usize> {
        match step {
            Step::Field(name) => self.entries().iter().position(|entry| entry.is_named(name)),
            Step::Index(index) => Some(*index).filter(|&index| index < self.len()),
        }
    }

    /// Whether this tuple seems to have a decimal comma: one without a space between two integers,
    /// while others have spaces.
    pub(crate) fn has_decimal_comma(&self) -> bool {
        let is_whole = |entry: &Entry| matches!(&entry.value.0, Repr::Number(raw) if !raw.contains(['.', 'e']));
        let is_fraction = |entry: &Entry| is_whole(entry) && entry.value.as_number() > Some(0.0);
        let pairs = || self.entries().windows(2);
        pairs().any(|pair| pair[1].lead.is_empty() && is_whole(&pair[0]) && is_fraction(&pair[1]))
            && pairs().any(|pair| !pair[1].lead.is_empty())
    }

    /// The address of its group, which clones share. An edit within a shared group copies it first.
    pub(crate) fn address(&self) -> Option<usize> {
        let Repr::Group(group) = &self.0 else {
            return None;
        };
        Some(Arc::as_ptr(group).addr())
    }

    pub(crate) fn form(&self) -> Form {
        match &self.0 {
            Repr::Number(_) => Form::Number,
            Repr::Text(_) => Form::Text,
            Repr::Word(_) => Form::Word,
            Repr::Invalid(_) => Form::Invalid,
            Repr::Group(group) if group.open.ends_with('[') => Form::List,
            Repr::Group(_) => Form::Parentheses,
        }
    }

    pub(crate) fn entries(&self) -> &[Entry] {
        if let Repr::Group(group) = &self.0 {
            &group.entries
        } else {
            &[]
        }
    }

    pub(super) fn group_mut(&mut self) -> Option<&mut Group> {
        if let Repr::Group(group) = &mut self.0 {
            Some(Arc::make_mut(group))
        } else {
            None
        }
    }

    /// The text before the entries and after them.
    pub(super) fn delimiters(&self) -> (&str, &str) {
        match &self.0 {
            Repr::Number(raw) | Repr::Text(raw) | Repr::Word(raw) | Repr::Invalid(raw) => (raw, ""),
            Repr::Group(group) => (&group.open, &group.close),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (open, close) = self.delimiters();
        f.write_str(open)?;
        for Entry {
            lead,
            key,
            value,
            tail,
        } in self.entries()
        {
            write!(f, "{lead}{key}{value}{tail}")?;
        }
        f.write_str(close)
    }
}
