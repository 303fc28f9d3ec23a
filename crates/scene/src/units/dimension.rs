//! Physical dimensions.

use std::ops::{Div, Mul};

/// The exponents of length, mass, time, charge and angle in a quantity.
///
/// Angle chooses the unit in which a value is shown, but radians are pure numbers in every check.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dimension([i8; 5]);

const TIME: usize = 2;
const ANGLE: usize = 4;

impl Dimension {
    pub const NONE: Self = Self([0, 0, 0, 0, 0]);
    pub const LENGTH: Self = Self([1, 0, 0, 0, 0]);
    pub const MASS: Self = Self([0, 1, 0, 0, 0]);
    pub const TIME: Self = Self([0, 0, 1, 0, 0]);
    pub const CHARGE: Self = Self([0, 0, 0, 1, 0]);
    pub const ANGLE: Self = Self([0, 0, 0, 0, 1]);
    pub const AREA: Self = Self::LENGTH.times(Self::LENGTH);
    pub const VOLUME: Self = Self::AREA.times(Self::LENGTH);
    pub const FREQUENCY: Self = Self::NONE.per(Self::TIME);
    pub const SPEED: Self = Self::LENGTH.per(Self::TIME);
    pub const ACCELERATION: Self = Self::SPEED.per(Self::TIME);
    pub const ANGULAR_SPEED: Self = Self::ANGLE.per(Self::TIME);
    pub const ANGULAR_ACCELERATION: Self = Self::ANGULAR_SPEED.per(Self::TIME);
    pub const DENSITY: Self = Self::MASS.per(Self::VOLUME);
    pub const INERTIA: Self = Self::MASS.times(Self::AREA);
    pub const FORCE: Self = Self::MASS.times(Self::ACCELERATION);
    pub const ENERGY: Self = Self::FORCE.times(Self::LENGTH);
    /// Energy per radian, which keeps N·m apart from J in a plot.
    pub const TORQUE: Self = Self::ENERGY.per(Self::ANGLE);
    pub const POWER: Self = Self::ENERGY.per(Self::TIME);
    pub const PRESSURE: Self = Self::FORCE.per(Self::AREA);
    pub const STIFFNESS: Self = Self::FORCE.per(Self::LENGTH);
    pub const DAMPING: Self = Self::FORCE.per(Self::SPEED);
    pub const FLOW: Self = Self::VOLUME.per(Self::TIME);
    pub const CURRENT: Self = Self::CHARGE.per(Self::TIME);
    pub const VOLTAGE: Self = Self::ENERGY.per(Self::CHARGE);
    pub const RESISTANCE: Self = Self::VOLTAGE.per(Self::CURRENT);

    pub(crate) const fn times(self, other: Self) -> Self {
        self.with_power_of(other, 1)
    }

    pub(crate) const fn per(self, other: Self) -> Self {
        self.with_power_of(other, -1)
    }

    pub(crate) const fn with_power_of(mut self, other: Self, power: i8) -> Self {
        let mut base = 0;
        while base < self.0.len() {
            self.0[base] = self.0[base].saturating_add(other.0[base].saturating_mul(power));
            base += 1;
        }
        self
    }

    /// This dimension to a power, unless an exponent would be fractional.
    pub(crate) fn pow(self, power: f64) -> Option<Self> {
        let powers = self.0.map(|base| f64::from(base) * power);
        let whole = powers[..ANGLE]
            .iter()
            .all(|power| (power - power.round()).abs() < 1e-9);
        whole.then(|| Self(powers.map(|power| power.round() as i8)))
    }

    /// The exponents of length, mass, time, charge and angle.
    pub fn exponents(self) -> [i8; 5] {
        self.0
    }

    /// Whether the two are equal, ignoring angle.
    pub fn matches(self, other: Self) -> bool {
        self.0[..ANGLE] == other.0[..ANGLE]
    }

    pub(crate) fn without_time(mut self) -> Self {
        self.0[TIME] = 0;
        self
    }

    pub(crate) fn has_angle(self) -> bool {
        self.0[ANGLE] > 0
    }

    /// The SI unit, as an expression would spell it. Empty for a pure number.
    pub fn unit(self) -> String {
        if let Some(&(_, _, unit)) = self.entry() {
            return unit.to_owned();
        }
        let bases = ["m", "kg", "s", "C", "rad"].into_iter().zip(self.0);
        let factors = bases
            .filter(|&(_, power)| power != 0)
            .map(|(base, power)| match power {
                1 => base.to_owned(),
                _ => format!("{base}^{power}"),
            });
        factors.collect::<Vec<_>>().join("*")
    }

    fn entry(self) -> Option<&'static (Self, &'static str, &'static str)> {
        let exact = KNOWN.iter().find(|known| known.0 == self);
        exact.or_else(|| KNOWN.iter().find(|known| known.0.matches(self)))
    }
}

const KNOWN: &[(Dimension, &str, &str)] = &[
    (Dimension::NONE, "a pure number", ""),
    (Dimension::LENGTH, "a length", "m"),
    (Dimension::MASS, "a mass", "kg"),
    (Dimension::TIME, "a time", "s"),
    (Dimension::CHARGE, "a charge", "C"),
    (Dimension::ANGLE, "an angle", "rad"),
    (Dimension::AREA, "an area", "m^2"),
    (Dimension::VOLUME, "a volume", "m^3"),
    (Dimension::FREQUENCY, "a frequency", "Hz"),
    (Dimension::SPEED, "a speed", "m/s"),
    (Dimension::ACCELERATION, "an acceleration", "m/s^2"),
    (Dimension::ANGULAR_SPEED, "an angular speed", "rad/s"),
    (
        Dimension::ANGULAR_ACCELERATION,
        "an angular acceleration",
        "rad/s^2",
    ),
    (Dimension::DENSITY, "a density", "kg/m^3"),
    (Dimension::INERTIA, "a moment of inertia", "kg*m^2"),
    (Dimension::FORCE, "a force", "N"),
    (Dimension::TORQUE, "a torque", "N*m"),
    (Dimension::ENERGY, "a torque or an energy", "J"),
    (Dimension::POWER, "a power", "W"),
    (Dimension::PRESSURE, "a pressure", "Pa"),
    (Dimension::STIFFNESS, "a stiffness", "N/m"),
    (
        Dimension::FORCE.per(Dimension::ANGLE),
        "a force per angle",
        "N/rad",
    ),
    (Dimension::DAMPING, "a damping", "N*s/m"),
    (Dimension::CURRENT, "a current", "A"),
    (Dimension::VOLTAGE, "a voltage", "V"),
    (Dimension::RESISTANCE, "a resistance", "ohm"),
    (Dimension::FORCE.times(Dimension::TIME), "an impulse", "N*s"),
    (
        Dimension::TORQUE.per(Dimension::ANGLE),
        "a torsional stiffness",
        "N*m/rad",
    ),
    (
        Dimension::TORQUE.per(Dimension::ANGULAR_SPEED),
        "a torsional damping",
        "N*m*s/rad",
    ),
];

/// For messages: "a length (m)".
impl std::fmt::Display for Dimension {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.entry() {
            Some((_, noun, "")) => f.write_str(noun),
            Some((_, noun, unit)) => write!(f, "{noun} ({unit})"),
            None => write!(f, "a quantity in {}", self.unit()),
        }
    }
}

impl Mul for Dimension {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.times(other)
    }
}

impl Div for Dimension {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        self.per(other)
    }
}
