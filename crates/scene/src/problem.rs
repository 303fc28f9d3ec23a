//! What is wrong with a scene, and where.

use std::fmt;

use crate::{Model, Part, Path};

pub(crate) const DECIMAL_COMMA: &str = "If that is a decimal comma, write a point: 1.5, not 1,5.";

/// How much a problem matters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Worth knowing.
    Note,
    /// The scene runs, but perhaps not as meant.
    Warning,
    /// The scene cannot run as written.
    #[default]
    Error,
}

/// One fault, shown as `gate.ron:12: error: arm: mass: cause. Advice.`
#[derive(Clone, Debug, Default, PartialEq, thiserror::Error)]
pub struct Problem {
    pub severity: Severity,
    /// The file that holds the fault, which may be a component's. Empty if there is none.
    pub file: String,
    /// Counted from 1.
    pub line: Option<usize>,
    /// The full name of the part at fault.
    pub part: Option<String>,
    /// The value at fault in the document or, for a fault in a component, the record that places it.
    pub path: Option<Path>,
    /// The cause.
    pub message: String,
    /// What to try, as a sentence.
    pub advice: Option<String>,
}

impl Problem {
    /// An error that belongs to no part.
    pub fn error(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            ..Self::default()
        }
    }

    /// A warning that belongs to no part.
    pub fn warning(message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::error(message)
        }
    }

    /// A problem with a part. [`Document::locate`](crate::Document::locate) adds its file and line.
    pub fn with_part(
        severity: Severity,
        model: &Model,
        part: Part,
        message: impl Into<String>,
    ) -> Self {
        let (name, place) = model.identify(part);
        Self {
            severity,
            part: Some(name.to_string()),
            path: Some(place.path.clone()),
            ..Self::error(message)
        }
    }

    /// The same problem, with a sentence on what to try.
    pub fn advise(self, advice: impl Into<String>) -> Self {
        Self {
            advice: Some(advice.into()),
            ..self
        }
    }

    /// Whether it keeps the scene from running as written.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Advises the one of `known` that `written` is most likely a slip for, if any is near.
    pub fn suggest<S: AsRef<str>>(self, written: &str, known: impl IntoIterator<Item = S>) -> Self {
        let lower = written.to_lowercase();
        let length = lower.chars().count();
        let allowed = (length / 3).clamp(usize::from(length > 1), 3);
        let near = known.into_iter().filter_map(|name| {
            let other = name.as_ref();
            let close = other != written && other.chars().count().abs_diff(length) <= allowed;
            let distance = close.then(|| strsim::osa_distance(&lower, &other.to_lowercase()))?;
            (distance <= allowed).then(|| (distance, other.to_owned()))
        });
        match near.min() {
            Some((0, name)) => self.advise(format!("Did you mean `{name}`? Letter case matters.")),
            Some((_, name)) => self.advise(format!("Did you mean `{name}`?")),
            None => self,
        }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file.as_str(), self.line) {
            ("", _) => {}
            (file, None) => write!(f, "{file}: ")?,
            (file, Some(line)) => write!(f, "{file}:{line}: ")?,
        }
        write!(f, "{}: ", self.severity)?;
        if let Some(part) = &self.part {
            write!(f, "{part}: ")?;
        }
        f.write_str(&self.message)?;
        self.advice
            .iter()
            .try_for_each(|advice| write!(f, ". {advice}"))
    }
}

/// The start of a user's text, short enough for a message.
pub(crate) fn excerpt(text: &str) -> String {
    let shown: String = text
        .chars()
        .take(40)
        .take_while(|letter| !letter.is_control())
        .collect();
    if shown.len() < text.len() {
        shown + "…"
    } else {
        shown
    }
}
