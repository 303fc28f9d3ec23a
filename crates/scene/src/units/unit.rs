//! The units that may follow a number.

use std::f64::consts::{PI, TAU};

use super::Dimension as D;

/// A unit, simple or compound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Unit {
    /// Its size in SI units is `factor / divisor`. Dividing keeps `9 mm` exactly equal to 0.009.
    factor: f64,
    divisor: f64,
    pub dimension: D,
    /// Whether it counts cycles, as `Hz` does, and so must not pass for radians.
    pub cycles: bool,
    /// Whether it is among [`ELECTRICAL_UNITS`], or starts with one.
    pub is_electrical: bool,
}

const POUND: f64 = 0.453_592_37; // kg
const POUND_FORCE: f64 = POUND * 9.806_65; // N

/// Symbol, size in SI units, dimension, and the prefixes that it takes.
const UNITS: &[(&str, f64, D, &str)] = &[
    ("m", 1.0, D::LENGTH, "nµmcdk"),
    ("in", 0.0254, D::LENGTH, ""),
    ("ft", 0.3048, D::LENGTH, ""),
    ("kg", 1.0, D::MASS, ""),
    ("g", 1e-3, D::MASS, "µm"),
    ("t", 1e3, D::MASS, ""),
    ("lb", POUND, D::MASS, ""),
    ("s", 1.0, D::TIME, "nµm"),
    ("min", 60.0, D::TIME, ""),
    ("h", 3600.0, D::TIME, ""),
    ("rad", 1.0, D::ANGLE, "µm"),
    ("deg", PI / 180.0, D::ANGLE, ""),
    ("°", PI / 180.0, D::ANGLE, ""),
    ("rev", TAU, D::ANGLE, ""),
    ("rpm", TAU / 60.0, D::ANGULAR_SPEED, ""),
    ("Hz", 1.0, D::FREQUENCY, "k"),
    ("mph", 0.447_04, D::SPEED, ""),
    ("N", 1.0, D::FORCE, "µmkM"),
    ("lbf", POUND_FORCE, D::FORCE, ""),
    ("Nm", 1.0, D::TORQUE, "mk"),
    ("J", 1.0, D::ENERGY, "mkM"),
    ("W", 1.0, D::POWER, "mkM"),
    ("Pa", 1.0, D::PRESSURE, "kMG"),
    ("bar", 1e5, D::PRESSURE, ""),
    ("psi", POUND_FORCE / (0.0254 * 0.0254), D::PRESSURE, ""),
    ("L", 1e-3, D::VOLUME, "m"),
    ("l", 1e-3, D::VOLUME, "m"),
    ("C", 1.0, D::CHARGE, "nµm"),
    ("%", 1e-2, D::NONE, ""),
];

/// These continue only a product that starts with one of them, as `A` and `V` also name areas and volumes.
const ELECTRICAL_UNITS: &[(&str, f64, D, &str)] = &[
    ("V", 1.0, D::VOLTAGE, "mk"),
    ("A", 1.0, D::CURRENT, "mk"),
    ("Ah", 3600.0, D::CHARGE, "m"),
    ("Wh", 3600.0, D::ENERGY, "kM"),
    ("ohm", 1.0, D::RESISTANCE, "mk"),
    ("Ω", 1.0, D::RESISTANCE, "mk"),
];

const PREFIXES: [(char, i32); 8] = [
    ('n', -9),
    ('µ', -6),
    ('m', -3),
    ('c', -2),
    ('d', -1),
    ('k', 3),
    ('M', 6),
    ('G', 9),
];

impl Unit {
    /// The unit with this symbol, such as `mm`.
    pub fn named(symbol: &str) -> Option<Self> {
        Self::prefixed(symbol, None).or_else(|| {
            let mut letters = symbol.chars();
            // Keyboards offer the Greek letter mu, the micro sign, or neither.
            let prefix = letters
                .next()
                .map(|first| if "uμ".contains(first) { 'µ' } else { first })?;
            Self::prefixed(letters.as_str(), Some(prefix))
        })
    }

    fn prefixed(symbol: &str, prefix: Option<char>) -> Option<Self> {
        let find =
            |units: &'static [(&str, f64, D, &str)]| units.iter().find(|unit| unit.0 == symbol);
        let &(_, size, dimension, prefixes) = find(UNITS).or_else(|| find(ELECTRICAL_UNITS))?;
        let power = match prefix {
            Some(prefix) => {
                PREFIXES
                    .iter()
                    .find(|p| p.0 == prefix && prefixes.contains(prefix))?
                    .1
            }
            None => 0,
        };
        let (factor, divisor) = (size * 10f64.powi(power.max(0)), 10f64.powi(-power.min(0)));
        Some(Self {
            factor,
            divisor,
            dimension,
            cycles: symbol == "Hz",
            is_electrical: find(ELECTRICAL_UNITS).is_some(),
        })
    }

    /// Every symbol, for suggestions.
    pub fn symbols() -> impl Iterator<Item = String> {
        UNITS
            .iter()
            .chain(ELECTRICAL_UNITS)
            .flat_map(|&(symbol, _, _, prefixes)| {
                let prefixed = prefixes
                    .chars()
                    .map(move |prefix| format!("{prefix}{symbol}"));
                std::iter::once(symbol.to_owned()).chain(prefixed)
            })
    }

    pub fn to_si(self, number: f64) -> f64 {
        number * self.factor / self.divisor
    }

    pub fn pow(self, power: i8) -> Self {
        let (above, below) = if power < 0 {
            (self.divisor, self.factor)
        } else {
            (self.factor, self.divisor)
        };
        let times = i32::from(power).abs();
        Self {
            factor: above.powi(times),
            divisor: below.powi(times),
            dimension: D::NONE.with_power_of(self.dimension, power),
            cycles: self.cycles && power > 0,
            ..self
        }
    }

    pub fn times(self, other: Self) -> Self {
        Self {
            factor: self.factor * other.factor,
            divisor: self.divisor * other.divisor,
            dimension: match (self.dimension, other.dimension) {
                // `N*m` is how a torque is written, and `J` an energy.
                (D::FORCE, D::LENGTH) => D::TORQUE,
                (left, right) => left * right,
            },
            cycles: self.cycles || other.cycles,
            ..self
        }
    }
}
