//! The scene document: records, units, expressions and edits.

pub mod builtin;
mod color;
mod expr;
pub mod limits;
mod model;
mod path;
mod problem;
pub mod schema;
mod source;
mod units;

pub use crate::{
    color::Color,
    expr::*,
    model::*,
    path::{Path, Step},
    problem::{Problem, Severity},
    source::Source,
    units::*,
};
