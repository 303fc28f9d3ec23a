//! The address of a value in a document.

use std::{borrow::Cow, fmt};

/// The way from the scene's root to a value: `bodies[3].position[2]`.
///
/// ```
/// let height = trunnion_scene::Path::from("bodies").index(3).field("position").index(2);
/// assert_eq!(height.to_string(), "bodies[3].position[2]");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Path(Vec<Step>);

/// One step of a [`Path`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Step {
    /// Into a field of a record, or of a tagged record such as `Box(size: …)`.
    Field(Cow<'static, str>),
    /// Into an item of a list or a tuple.
    Index(usize),
}

impl Path {
    /// The path of the scene itself.
    pub const ROOT: Self = Self(Vec::new());

    /// The path of a field of the record here.
    pub fn field(&self, name: impl Into<Cow<'static, str>>) -> Self {
        self.then(Step::Field(name.into()))
    }

    /// The path of an item of the list or tuple here.
    pub fn index(&self, index: usize) -> Self {
        self.then(Step::Index(index))
    }

    /// This path, one step longer.
    pub fn then(&self, step: Step) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }

    /// The steps, from the root.
    pub fn steps(&self) -> &[Step] {
        &self.0
    }

    /// The path of the record or list that holds this value, and the step from there.
    pub fn split_last(&self) -> Option<(Self, &Step)> {
        self.0
            .split_last()
            .map(|(last, parent)| (parent.into(), last))
    }

    /// Whether this is `other`, or lies within it.
    pub fn starts_with(&self, other: &Self) -> bool {
        self.0.starts_with(&other.0)
    }
}

impl From<&'static str> for Path {
    /// The path of a field of the scene.
    fn from(field: &'static str) -> Self {
        Self::ROOT.field(field)
    }
}

impl From<&[Step]> for Path {
    fn from(steps: &[Step]) -> Self {
        Self(steps.to_vec())
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .iter()
            .enumerate()
            .try_for_each(|(at, step)| match step {
                Step::Field(name) if at == 0 => f.write_str(name),
                Step::Field(name) => write!(f, ".{name}"),
                Step::Index(index) => write!(f, "[{index}]"),
            })
    }
}
