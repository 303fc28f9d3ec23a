//! XML elements, built and then displayed.

use std::fmt::{self, Display, Formatter};

#[derive(Clone, Debug)]
pub struct Element {
    name: &'static str,
    attributes: String,
    children: Vec<Element>,
}

impl Element {
    pub fn new(name: &'static str) -> Self {
        Self {
            name,
            attributes: String::new(),
            children: Vec::new(),
        }
    }

    /// Adds an attribute.
    pub fn with(mut self, name: &str, value: impl Display) -> Self {
        self.attributes += &format!(" {name}=\"{}\"", escape(&value.to_string()));
        self
    }

    pub fn with_some(self, name: &str, value: Option<impl Display>) -> Self {
        value
            .into_iter()
            .fold(self, |it, value| it.with(name, value))
    }

    pub fn holding(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// `None` without children, as the standard allows no empty list.
    pub fn list(name: &'static str, items: impl IntoIterator<Item = Self>) -> Option<Self> {
        Some(Self::new(name).holding(items)).filter(|list| !list.children.is_empty())
    }

    fn write(&self, f: &mut Formatter<'_>, indent: usize) -> fmt::Result {
        let (name, attributes) = (self.name, &self.attributes);
        if self.children.is_empty() {
            return writeln!(f, "{:indent$}<{name}{attributes}/>", "");
        }
        writeln!(f, "{:indent$}<{name}{attributes}>", "")?;
        for child in &self.children {
            child.write(f, indent + 2)?;
        }
        writeln!(f, "{:indent$}</{name}>", "")
    }
}

/// A whole document, with this as its root.
impl Display for Element {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        self.write(f, 0)
    }
}

fn escape(text: &str) -> String {
    let is_illegal =
        |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    text.replace(is_illegal, " ")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
