//! Wheeled vehicles, their wheel loads and their margin to tipping.

mod layout;
mod stability;

pub(crate) use layout::{Vehicle, is_tether};
pub use stability::{Stability, WheelLoad};
pub(crate) use stability::{outline, tipping_margin, wheel_load};
