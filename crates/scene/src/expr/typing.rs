//! Dimensional analysis: the dimension of each subexpression, and how certain that is.

use crate::{Diagnostic, Dimension, units::Unit};

/// What is known of a value's dimension.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Type {
    /// The dimension. If it is not certain, it is only a guess for labelling a plot.
    pub dimension: Dimension,
    certainty: DimensionCertainty,
    /// Whether it comes from `Hz`, and so counts cycles and not radians.
    cycles: bool,
    /// Whether one of its factors is a number without a unit, which may be assumed to have one.
    scaled: bool,
    /// The dimension that was assumed for such a number. It causes a warning.
    pub assumed: Option<Dimension>,
}

/// How certain a dimension is, from least to most. The first three fit any dimension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum DimensionCertainty {
    /// A number without a unit. As a factor it leaves a constant's dimension unchanged.
    Number,
    /// The time `t`. As a factor it leaves the exponent of time undetermined.
    Time,
    /// A value whose SI unit was not written. It leaves a whole product undetermined.
    Unknown,
    /// Known except for the exponent of time.
    ButForTime,
    Known,
}

impl Type {
    pub const NUMBER: Self = Self::new(Dimension::NONE, DimensionCertainty::Number);
    /// A bare number of radians, such as `pi` or an arc sine.
    pub const RADIANS: Self = Self::new(Dimension::ANGLE, DimensionCertainty::Number);
    pub const TIME: Self = Self::new(Dimension::TIME, DimensionCertainty::Time);
    pub const UNKNOWN: Self = Self::new(Dimension::NONE, DimensionCertainty::Unknown);
    pub const HERTZ: Self = Self {
        cycles: true,
        ..Self::known(Dimension::FREQUENCY)
    };

    pub const fn known(dimension: Dimension) -> Self {
        Self::new(dimension, DimensionCertainty::Known)
    }

    const fn new(dimension: Dimension, certainty: DimensionCertainty) -> Self {
        Self {
            dimension,
            certainty,
            cycles: false,
            scaled: false,
            assumed: None,
        }
    }

    pub fn from_dimension(dimension: Option<Dimension>) -> Self {
        dimension.map_or(Self::UNKNOWN, Self::known)
    }

    pub fn from_unit(unit: Unit) -> Self {
        Self {
            cycles: unit.cycles,
            ..Self::from_dimension(Some(unit.dimension))
        }
    }

    pub fn is_known(self) -> bool {
        self.certainty == DimensionCertainty::Known
    }

    /// The type of a name that holds this value: a parameter without a unit may well be a length.
    pub fn named(self) -> Self {
        Self {
            certainty: self.certainty.max(DimensionCertainty::Unknown),
            ..self
        }
    }

    /// The type of a product. `gain` is whether a bare number in it multiplies a changing value, as
    /// in `-200 * slide.position`, where the number may carry units of its own.
    pub fn times(self, other: Self, gain: bool) -> Self {
        let certainty = match (
            self.certainty.min(other.certainty),
            self.certainty.max(other.certainty),
        ) {
            (DimensionCertainty::Unknown, _) | (_, DimensionCertainty::Unknown) => {
                DimensionCertainty::Unknown
            }
            (
                DimensionCertainty::Number,
                DimensionCertainty::ButForTime | DimensionCertainty::Known,
            ) if gain => DimensionCertainty::Unknown,
            (
                DimensionCertainty::Time | DimensionCertainty::ButForTime,
                DimensionCertainty::Known,
            ) => DimensionCertainty::ButForTime,
            (_, stronger) => stronger,
        };
        Self {
            dimension: self.dimension * other.dimension,
            certainty,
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
        self.certainty == DimensionCertainty::Number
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
        let certainty = self.certainty.max(DimensionCertainty::Time);
        Self {
            dimension: self.dimension * Dimension::TIME,
            certainty,
            ..self
        }
    }

    /// The common type of two operands, as in a sum.
    pub fn unify(self, other: Self) -> Result<Self, Diagnostic> {
        self.join(other, || {
            format!("{} does not go with {}", self.dimension, other.dimension)
        })
    }

    /// The type of this value where `needed` is required.
    pub fn fit(self, needed: Self) -> Result<Self, Diagnostic> {
        needed.join(self, || {
            format!(
                "this is {}, where {} is needed",
                self.dimension, needed.dimension
            )
        })
    }

    fn join(self, other: Self, mismatch: impl Fn() -> String) -> Result<Self, Diagnostic> {
        let (weaker, stronger) = if self.certainty < other.certainty {
            (self, other)
        } else {
            (other, self)
        };
        let matches = match weaker.certainty {
            DimensionCertainty::Known => weaker.dimension.matches(stronger.dimension),
            DimensionCertainty::ButForTime => weaker
                .dimension
                .without_time()
                .matches(stronger.dimension.without_time()),
            _ if stronger.dimension == Dimension::NONE && !stronger.is_known() => {
                return Ok(Self {
                    dimension: weaker.dimension,
                    ..stronger
                });
            }
            _ => return Ok(stronger),
        };
        let mistaken =
            |a: Self, b: Self| a.cycles && !a.dimension.has_angle() && b.dimension.has_angle();
        if !matches {
            let (scaled, unscaled) = if other.scaled {
                (other, self)
            } else {
                (self, other)
            };
            match scaled.scaled {
                true => Ok(Self {
                    assumed: Some(unscaled.dimension / scaled.dimension),
                    scaled: false,
                    ..unscaled
                }),
                false => Err(Diagnostic::error(mismatch())),
            }
        } else if mistaken(self, other) || mistaken(other, self) {
            Err(Diagnostic::error(mismatch()).with_help(
                "Hz counts cycles, not radians: write rpm or rad/s, or multiply by 2 * pi.",
            ))
        } else {
            Ok(Self {
                scaled: weaker.scaled && stronger.scaled,
                ..stronger
            })
        }
    }
}
