//! Dimensions, the units that expressions may use, and showing values in them.

mod dimension;
mod display;
mod unit;

pub(crate) use self::unit::Unit;
pub use self::{
    dimension::Dimension,
    display::{AngleUnit, DisplayUnit, DisplayUnits, LengthUnit, format_number},
};
