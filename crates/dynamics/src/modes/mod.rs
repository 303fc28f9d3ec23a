//! Small vibrations about a pose of rest: `M q̈ + C q̇ + K q = 0` in the freedoms that the constraints leave.

mod eigen;
mod linear;
mod qr;
mod rest;

pub(crate) use eigen::lowest_modes;
pub(crate) use linear::LinearModel;
pub(crate) use rest::{Laws, RestProblem};
