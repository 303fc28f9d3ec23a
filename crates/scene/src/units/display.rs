//! Showing SI values in the units that a user prefers.

use std::f64::consts::PI;

use super::Dimension;

/// The unit in which lengths are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LengthUnit {
    Millimetre,
    #[default]
    Metre,
    Inch,
}

/// The unit in which angles are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AngleUnit {
    #[default]
    Degree,
    Radian,
}

/// A user's choice of units. Whatever it does not cover is shown in SI.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DisplayUnits {
    pub length: LengthUnit,
    pub angle: AngleUnit,
}

/// The unit in which one dimension is shown.
#[derive(Clone, Debug, PartialEq)]
pub struct DisplayUnit {
    /// The unit's symbol, as an expression spells it. Empty for a pure number.
    pub symbol: String,
    /// The unit's size in SI units.
    pub size: f64,
}

impl DisplayUnits {
    /// The unit for values of this dimension.
    pub fn unit(&self, dimension: Dimension) -> DisplayUnit {
        let length = match self.length {
            LengthUnit::Millimetre => ("mm", 1e-3),
            LengthUnit::Metre => ("m", 1.0),
            LengthUnit::Inch => ("in", 0.0254),
        };
        let angle = match self.angle {
            AngleUnit::Degree => ("deg", PI / 180.0),
            AngleUnit::Radian => ("rad", 1.0),
        };
        let ((base, size), rate) = match dimension {
            Dimension::ANGLE => (angle, ""),
            Dimension::ANGULAR_SPEED => (angle, "/s"),
            Dimension::ANGULAR_ACCELERATION => (angle, "/s^2"),
            _ if dimension.matches(Dimension::LENGTH) => (length, ""),
            _ if dimension.matches(Dimension::SPEED) => (length, "/s"),
            _ => {
                return DisplayUnit {
                    symbol: dimension.unit(),
                    size: 1.0,
                };
            }
        };
        DisplayUnit {
            symbol: format!("{base}{rate}"),
            size,
        }
    }

    /// The unit that engineers use for this dimension: as [`unit`](Self::unit), but with pressures in
    /// bar, volumes in litres, flows in litres a minute, and speeds in m/s even if lengths are in millimetres.
    pub fn customary(&self, dimension: Dimension) -> DisplayUnit {
        let (symbol, size) = match dimension {
            _ if dimension.matches(Dimension::PRESSURE) => ("bar", 1e5),
            _ if dimension.matches(Dimension::VOLUME) => ("L", 1e-3),
            _ if dimension.matches(Dimension::FLOW) => ("L/min", 1e-3 / 60.0),
            _ if dimension.matches(Dimension::SPEED) && self.length == LengthUnit::Millimetre => {
                ("m/s", 1.0)
            }
            _ => return self.unit(dimension),
        };
        let symbol = symbol.to_owned();
        DisplayUnit { symbol, size }
    }

    /// The same for a signal, where the dimension of a damping is that of a mass flow, and a
    /// charge is a battery's.
    pub fn customary_for_signal(&self, dimension: Dimension) -> DisplayUnit {
        let mut unit = self.customary(dimension);
        if dimension == Dimension::MASS / Dimension::TIME {
            unit.symbol = "kg/s".to_owned();
        }
        if dimension == Dimension::CHARGE {
            (unit.symbol, unit.size) = ("Ah".to_owned(), 3600.0);
        }
        unit
    }

    /// An SI value with its unit, to four digits: `12.5 mm`.
    pub fn format(&self, value: f64, dimension: Dimension) -> String {
        self.unit(dimension).format(value, 4)
    }
}

impl DisplayUnit {
    /// An SI value in this unit, as text that an expression reads back.
    pub fn format(&self, value: f64, digits: usize) -> String {
        let number = format_number(value / self.size, digits);
        if self.symbol.is_empty() {
            number
        } else {
            format!("{number} {}", self.symbol)
        }
    }
}

/// A number rounded to significant digits, without trailing zeros. Whole digits are all kept.
pub fn format_number(value: f64, digits: usize) -> String {
    let scientific = format!("{value:.*e}", digits.saturating_sub(1));
    let rounded = scientific.parse().unwrap_or(value);
    match value.abs() {
        0.0 => "0".to_owned(),
        size if !(1e-4..1e9).contains(&size) => format!("{rounded:e}"),
        size if size.log10() >= digits as f64 => format!("{value:.0}"),
        _ => rounded.to_string(),
    }
}
