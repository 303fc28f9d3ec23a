//! A study that is saved in the scene.

use super::{Name, Origin};

/// A study's options, as they would be typed. They are evaluated anew for each run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SavedStudy {
    pub name: Name,
    pub place: Origin,
    pub description: String,
    pub duration: String,
    /// Each a name and its values.
    pub vary: Vec<[String; 2]>,
    /// A name and its span.
    pub search: Option<[String; 2]>,
    pub requirement: Option<String>,
    pub probes: Vec<String>,
    pub from: Option<String>,
}
