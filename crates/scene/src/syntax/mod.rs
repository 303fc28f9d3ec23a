//! RON text as a tree that keeps every byte, so that saving changes only what was edited.

mod encoding;
mod layout;
mod literal;
mod parser;
mod patch;
mod value;

use std::fmt;

use self::value::Entry;
pub use self::value::Value;
pub(crate) use self::{encoding::Encoding, layout::Editor, patch::Patch, value::Form};
use crate::{Path, Problem, Step};

/// One file's text.
#[derive(Clone, Debug)]
pub(crate) struct Tree {
    before: String,
    pub root: Value,
    after: String,
    /// The line ending that the file uses, and that new lines get.
    newline: &'static str,
    /// What is wrong with the text as RON.
    pub problems: Vec<Problem>,
    /// Whether a bracket or a quote is open, so that the tree is only a guess at what was meant.
    pub garbled: bool,
    /// Whether the text had problems when it was read, which edits may mend and undo bring back.
    pub was_faulty: bool,
}

impl Tree {
    pub fn parse(text: &str) -> Self {
        parser::parse(text)
    }

    /// Shows `visitor` every value with its path and its line, in the order of the text.
    pub fn visit_lines(&self, visitor: &mut impl FnMut(&Value, &dyn Fn() -> Path, usize)) {
        let mut line = 1 + count_lines(&self.before);
        visit_lines(&self.root, &mut Vec::new(), &mut line, visitor);
    }
}

fn visit_lines<'a>(
    value: &'a Value,
    trail: &mut Vec<(usize, &'a Entry)>,
    line: &mut usize,
    visitor: &mut impl FnMut(&Value, &dyn Fn() -> Path, usize),
) {
    let step = |&(index, entry): &(usize, &Entry)| match entry.name() {
        Some(name) => Step::Field(name.to_owned().into()),
        None => Step::Index(index),
    };
    visitor(
        value,
        &|| Path::from(&*trail.iter().map(step).collect::<Vec<_>>()),
        *line,
    );
    let (open, close) = value.delimiters();
    *line += count_lines(open);
    for (index, entry) in value.entries().iter().enumerate() {
        *line += count_lines(&entry.lead) + count_lines(&entry.key);
        trail.push((index, entry));
        visit_lines(&entry.value, trail, line, visitor);
        trail.pop();
        *line += count_lines(&entry.tail);
    }
    *line += count_lines(close);
}

/// The line ends in `text`, of any system's kind.
fn count_lines(text: &str) -> usize {
    let bytes = text.as_bytes();
    let ends_line =
        |at: usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
    (0..bytes.len()).filter(|&at| ends_line(at)).count()
}

impl fmt::Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.before, self.root, self.after)
    }
}
