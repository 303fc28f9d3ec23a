//! The scene format as data: every record, field, dimension and default.
//!
//! Loading, the inspector's editors, completion and renaming all read these tables, so a new field
//! is declared here and nowhere else but in the code that uses its value.

mod bodies;
mod bulk;
mod controls;
mod joints;
mod keys;
mod requirements;
mod scene;

pub use self::{bodies::*, bulk::*, controls::*, joints::*, keys::*, requirements::*, scene::*};
use crate::{Dimension, Value};

/// The newest version of the format that this program reads, and the one that it writes.
pub const VERSION: u32 = 1;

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
    pub default: Preset,
    pub help: &'static str,
}

/// What a field holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A number, or a string with an expression.
    Quantity(Quantity),
    /// A tuple of so many quantities.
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
    /// One of [`KEYS`].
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
    /// A body or a component.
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
    /// Whatever its units say.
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

/// What a field is when it is left out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Preset {
    /// It must be written. Holds RON text that a new record can start with.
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
}

// The tables are written with these.

const fn record(name: &'static str, help: &'static str, fields: &'static [Field]) -> Record {
    Record { name, help, fields }
}

const fn field(name: &'static str, kind: Kind, help: &'static str) -> Field {
    Field {
        name,
        kind,
        default: Preset::Absent,
        help,
    }
}

const fn flag(name: &'static str, default: bool, help: &'static str) -> Field {
    field(name, Kind::Bool, help).preset(Preset::Bool(default))
}

const fn of(dimension: Dimension) -> Quantity {
    measured(Measure::Fixed(dimension))
}

const fn measured(measure: Measure) -> Quantity {
    Quantity {
        measure,
        live: false,
        bounds: Bounds::Any,
    }
}

const NUMBER: Quantity = of(Dimension::NONE);
const LENGTH: Quantity = of(Dimension::LENGTH);
const SIZE: Quantity = LENGTH.within(Bounds::Positive);
const SHARE: Quantity = NUMBER.within(Bounds::Within(0.0, 1.0));
const ANY: Quantity = measured(Measure::Any);

const NAME: Field = field(
    "name",
    Kind::Name,
    "Letters, digits and _, with no digit first.",
)
.required("\"unnamed\"");
const GROUP: Field = field(
    "group",
    Kind::Text,
    "The folder of the model tree that shows it.",
);
const DESCRIPTION: Field = field(
    "description",
    Kind::Text,
    "What it is for, in a sentence or two.",
);

impl Quantity {
    const fn within(self, bounds: Bounds) -> Self {
        Self { bounds, ..self }
    }

    const fn not_negative(self) -> Self {
        self.within(Bounds::NotNegative)
    }

    const fn live(self) -> Self {
        Self { live: true, ..self }
    }

    const fn field(self, name: &'static str, help: &'static str) -> Field {
        field(name, Kind::Quantity(self), help)
    }

    const fn vector(self, name: &'static str, help: &'static str) -> Field {
        field(name, Kind::Tuple(3, self), help)
    }
}

impl Field {
    const fn preset(self, default: Preset) -> Self {
        Self { default, ..self }
    }

    const fn required(self, start: &'static str) -> Self {
        self.preset(Preset::Required(start))
    }

    const fn or(self, default: f64) -> Self {
        self.preset(Preset::Number(default))
    }

    const fn or_zeros(self) -> Self {
        self.preset(Preset::Tuple(&[0.0; 3]))
    }
}
