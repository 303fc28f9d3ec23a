//! The dimension of each part of an expression, and how firmly it is known.

use crate::{Dimension, Problem, units::Unit};

/// What is known of a value's dimension.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Type {
    /// Where the grip is loose, only the best guess for a plot's axis.
    pub dimension: Dimension,
    grip: Grip,
    /// Whether it comes from `Hz`, and so counts cycles where a joint counts radians.
    cycles: bool,
    /// Whether a bare number is one of its factors, and can make up for a missing unit.
    scaled: bool,
    /// The dimension that such a number had to be given.
    pub assumed: Option<Dimension>,
}

/// From loose to firm. The first three fit any place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Grip {
    /// A bare number. As a factor it leaves a constant's dimension as it is.
    Number,
    /// `t`. As a factor it leaves the power of time open.
    Time,
    /// A value in SI units that were not written down. It leaves a whole product open.
    Unknown,
    /// Known but for the power of time.
    ButForTime,
    Known,
}

impl Type {
    pub const NUMBER: Self = Self::new(Dimension::NONE, Grip::Number);
    /// A bare number of radians, such as `pi` or an arc sine.
    pub const RADIANS: Self = Self::new(Dimension::ANGLE, Grip::Number);
    pub const TIME: Self = Self::new(Dimension::TIME, Grip::Time);
    pub const UNKNOWN: Self = Self::new(Dimension::NONE, Grip::Unknown);

    const fn new(dimension: Dimension, grip: Grip) -> Self {
        Self {
            dimension,
            grip,
            cycles: false,
            scaled: false,
            assumed: None,
        }
    }

    pub fn of(dimension: Option<Dimension>) -> Self {
        dimension.map_or(Self::UNKNOWN, |dimension| Self::new(dimension, Grip::Known))
    }

    pub fn of_unit(unit: Unit) -> Self {
        Self {
            cycles: unit.cycles,
            ..Self::of(Some(unit.dimension))
        }
    }

    pub fn is_known(self) -> bool {
        self.grip == Grip::Known
    }

    /// The type of a name that holds this value: a bare `radius` may well be a length.
    pub fn named(self) -> Self {
        Self {
            grip: self.grip.max(Grip::Unknown),
            ..self
        }
    }

    /// The type of a product. `gain` is whether a bare number in it multiplies a changing value, as
    /// in `-200 * slide.position`, where the number may carry units of its own.
    pub fn times(self, other: Self, gain: bool) -> Self {
        let grip = match (self.grip.min(other.grip), self.grip.max(other.grip)) {
            (Grip::Unknown, _) | (_, Grip::Unknown) => Grip::Unknown,
            (Grip::Number, Grip::ButForTime | Grip::Known) if gain => Grip::Unknown,
            (Grip::Time | Grip::ButForTime, Grip::Known) => Grip::ButForTime,
            (_, firmer) => firmer,
        };
        Self {
            dimension: self.dimension * other.dimension,
            grip,
            cycles: self.cycles || other.cycles,
            scaled: [self, other].iter().any(|f| f.scaled || f.is_bare()),
            assumed: self.assumed.or(other.assumed),
        }
    }

    /// The type of a function of this value, such as a comparison or a sine.
    pub fn giving(self, result: Self) -> Self {
        Self {
            assumed: self.assumed,
            ..result
        }
    }

    pub fn is_bare(self) -> bool {
        self.grip == Grip::Number
    }

    /// The type of a power, whose exponent is `None` if it changes.
    pub fn pow(self, exponent: Option<f64>) -> Self {
        match exponent.and_then(|exponent| Some((exponent, self.dimension.pow(exponent)?))) {
            Some((exponent, dimension)) => Self {
                dimension,
                cycles: self.cycles && exponent > 0.0,
                ..self
            },
            None if self.is_bare() => Self::NUMBER,
            None => Self::UNKNOWN,
        }
    }

    pub fn integrated(self) -> Self {
        let grip = self.grip.max(Grip::Time);
        Self {
            dimension: self.dimension * Dimension::TIME,
            grip,
            ..self
        }
    }

    /// The type that both can be, as in a sum.
    pub fn unify(self, other: Self) -> Result<Self, Problem> {
        self.join(other, || {
            format!("{} does not go with {}", self.dimension, other.dimension)
        })
    }

    /// The type of this value in a place that needs `needed`.
    pub fn fit(self, needed: Self) -> Result<Self, Problem> {
        needed.join(self, || {
            format!(
                "this is {}, where {} is needed",
                self.dimension, needed.dimension
            )
        })
    }

    fn join(self, other: Self, mismatch: impl Fn() -> String) -> Result<Self, Problem> {
        let (loose, firm) = if self.grip < other.grip {
            (self, other)
        } else {
            (other, self)
        };
        let matches = match loose.grip {
            Grip::Known => loose.dimension.matches(firm.dimension),
            Grip::ButForTime => loose
                .dimension
                .without_time()
                .matches(firm.dimension.without_time()),
            _ if firm.dimension == Dimension::NONE && !firm.is_known() => {
                return Ok(Self {
                    dimension: loose.dimension,
                    ..firm
                });
            }
            _ => return Ok(firm),
        };
        let mistaken =
            |a: Self, b: Self| a.cycles && !a.dimension.has_angle() && b.dimension.has_angle();
        if !matches {
            let (scaled, rigid) = if other.scaled {
                (other, self)
            } else {
                (self, other)
            };
            match scaled.scaled {
                true => Ok(Self {
                    assumed: Some(rigid.dimension / scaled.dimension),
                    scaled: false,
                    ..rigid
                }),
                false => Err(Problem::error(mismatch())),
            }
        } else if mistaken(self, other) || mistaken(other, self) {
            Err(Problem::error(mismatch()).advise(
                "Hz counts cycles, not radians: write rpm or rad/s, or multiply by 2 * pi.",
            ))
        } else {
            Ok(Self {
                scaled: loose.scaled && firm.scaled,
                ..firm
            })
        }
    }
}
