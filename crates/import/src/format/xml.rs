//! What the two XML formats share.

use roxmltree::{Document, Node};
use trunnion_scene::Problem;

use super::text::{at_line, cut_short};
use crate::{Result, limits};

pub fn parse(text: &str) -> Result<Document<'_>> {
    check_depth(text)?;
    Document::parse(text).map_err(|error| match error {
        roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode => {
            at_line(text.lines().count())(cut_short("it ends within an element"))
        }
        error => at_line(error.pos().row as usize)(Problem::error(format!(
            "it is not sound XML: {error}"
        ))),
    })
}

/// The parser recurses, so that a deep file would overflow the stack.
fn check_depth(text: &str) -> Result<()> {
    let (mut depth, mut rest) = (0_usize, text);
    while let Some((_, tag)) = rest.split_once('<') {
        let skipped = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")];
        if let Some((_, end)) = skipped.iter().find(|(start, _)| tag.starts_with(start)) {
            rest = tag.split_once(end).unwrap_or_default().1;
            continue;
        }
        let mut quote = None;
        let end = tag.find(|letter| {
            match (quote, letter) {
                (None, '"' | '\'') => quote = Some(letter),
                _ if quote == Some(letter) => quote = None,
                _ => {}
            }
            quote.is_none() && letter == '>'
        });
        let inside;
        (inside, rest) = tag.split_at(end.unwrap_or(tag.len()));
        if inside.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !inside.ends_with('/') {
            depth += 1;
        }
        if depth > limits::DEPTH {
            return Err(Problem::error(format!(
                "its elements nest deeper than the limit of {}",
                limits::DEPTH
            )));
        }
    }
    Ok(())
}

/// Ways to read an element.
pub trait Element: Copy {
    fn all(self, name: &'static str) -> impl Iterator<Item = Self>;
    /// The problem, on this element's line.
    fn locate(self, problem: Problem) -> Problem;

    fn first(self, name: &'static str) -> Option<Self> {
        self.all(name).next()
    }

    fn error(self, message: impl Into<String>) -> Problem {
        self.locate(Problem::error(message))
    }
}

impl Element for Node<'_, '_> {
    fn all(self, name: &'static str) -> impl Iterator<Item = Self> {
        self.children()
            .filter(move |child| child.tag_name().name() == name)
    }

    fn locate(self, problem: Problem) -> Problem {
        at_line(self.document().text_pos_at(self.range().start).row as usize)(problem)
    }
}
