//! Records, fields and their kinds: the types in which the schema is written.

use crate::{Dimension, Value};

/// A set of named fields, or one alternative of a [`Kind::Choice`].
#[derive(Debug, PartialEq)]
pub struct Record {
    /// The tag of an alternative (`Box`), or else a noun (`body`).
    pub name: &'static str,
    pub help: &'static str,
    pub fields: &'static [Field],
}

/// One field of a record.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Field {
    pub name: &'static str,
    pub kind: Kind,
    pub default: DefaultValue,
    pub help: &'static str,
}

/// What a field holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A number, or a string with an expression.
    Quantity(Quantity),
    /// A tuple of this many quantities.
    Tuple(usize, Quantity),
    /// A tuple of two quantities: low, then high.
    Range(Quantity),
    Bool,
    Text,
    /// The name that this record declares.
    Name,
    /// The name of something declared elsewhere.
    Reference(Target),
    /// A string that parses as a [`Color`](crate::Color).
    Color,
    /// One of [`KEYS`](super::KEYS).
    Key,
    /// A path, relative to the scene file.
    File,
    Record(&'static Record),
    /// One of these records, written with its tag: `Revolute`, `Box(size: …)`.
    Choice(&'static [Record]),
    List(&'static Kind),
}

impl Kind {
    /// The record that a value of this kind is: for a choice, the alternative with the value's tag.
    pub fn record_for(self, value: &Value) -> Option<&'static Record> {
        match self {
            Self::Record(record) => Some(record),
            Self::Choice(choices) => choices
                .iter()
                .find(|choice| Some(choice.name) == value.as_tag()),
            _ => None,
        }
    }

    /// The kind of each item of a list, a tuple or a range.
    pub fn item(self) -> Option<Self> {
        match self {
            Self::List(item) => Some(*item),
            Self::Tuple(_, quantity) | Self::Range(quantity) => Some(Self::Quantity(quantity)),
            _ => None,
        }
    }

    /// The record that each item is, for a list of records.
    pub fn item_record(self) -> Option<&'static Record> {
        if let Self::List(Self::Record(record)) = self {
            Some(record)
        } else {
            None
        }
    }

    /// The rules for this quantity, or for those within this list or tuple.
    pub fn quantity(self) -> Option<Quantity> {
        if let Self::Quantity(quantity) = self {
            Some(quantity)
        } else {
            self.item()?.quantity()
        }
    }
}

/// What a reference may name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Body,
    BodyOrWorld,
    /// A body or a component. In a field that is called after a kind of force element, one of those.
    Part,
    Emitter,
    Joint,
    Input,
    Material,
    /// A parameter or an input of the component that the enclosing record places.
    ComponentParameter,
}

/// The rules for a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantity {
    pub measure: Measure,
    /// Whether it may use time, inputs and signals. Otherwise it uses parameters only.
    pub live: bool,
    pub bounds: Bounds,
}

/// The dimension of a quantity, which for a joint's fields depends on whether it turns or slides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Fixed(Dimension),
    /// Any dimension.
    Any,
    Position,
    Speed,
    Acceleration,
    Effort,
    Stiffness,
    Damping,
}

impl Measure {
    /// The dimension in a joint whose position is an angle or a length, where it can be known.
    pub fn dimension(self, position: Option<Dimension>) -> Option<Dimension> {
        let speed = || Some(position? / Dimension::TIME);
        let effort = || {
            Some(if position?.has_angle() {
                Dimension::TORQUE
            } else {
                Dimension::FORCE
            })
        };
        match self {
            Self::Fixed(dimension) => Some(dimension),
            Self::Any => None,
            Self::Position => position,
            Self::Speed => speed(),
            Self::Acceleration => Some(speed()? / Dimension::TIME),
            Self::Effort => effort(),
            Self::Stiffness => Some(effort()? / position?),
            Self::Damping => Some(effort()? / speed()?),
        }
    }
}

/// The values that a constant may take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bounds {
    Any,
    Positive,
    NotNegative,
    NotZero,
    /// From the first to the second, both included.
    Within(f64, f64),
    /// Above zero, up to and including this.
    UpTo(f64),
    /// A whole number from the first to the second.
    Whole(usize, usize),
}

impl Bounds {
    /// Whether the value is allowed.
    pub fn allow(self, value: f64) -> bool {
        match self {
            Self::Any => true,
            Self::Positive => value > 0.0,
            Self::NotNegative => value >= 0.0,
            Self::NotZero => value != 0.0,
            Self::Within(low, high) => (low..=high).contains(&value),
            Self::UpTo(high) => value > 0.0 && value <= high,
            Self::Whole(low, high) => {
                (value - value.round()).abs() < 1e-9
                    && (low as f64..=high as f64).contains(&value.round())
            }
        }
    }
}

/// Completes "it must be …".
impl std::fmt::Display for Bounds {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Any => write!(f, "a number"),
            Self::Positive => write!(f, "above zero"),
            Self::NotNegative => write!(f, "zero or more"),
            Self::NotZero => write!(f, "other than zero"),
            Self::Within(low, high) => write!(f, "from {low} to {high}"),
            Self::UpTo(high) => write!(f, "above zero and at most {high}"),
            Self::Whole(low, high) => write!(f, "a whole number from {low} to {high}"),
        }
    }
}

/// The value of a field that is left out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DefaultValue {
    /// It is required. Holds RON text that a new record can start with.
    Required(&'static str),
    /// It has no value, or is an empty list.
    Absent,
    Number(f64),
    Tuple(&'static [f64]),
    Bool(bool),
    /// The alternative with this tag.
    Tag(&'static str),
}

impl Record {
    /// The field with this name.
    pub fn field(&self, name: &str) -> Option<&'static Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    /// The place of that field among all.
    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name)
    }
}
