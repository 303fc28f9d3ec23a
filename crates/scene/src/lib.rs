//! The scene document: records, units, expressions and edits.

pub mod builtin;
mod color;
mod document;
mod expr;
mod file;
pub mod limits;
mod model;
mod name;
mod overrides;
mod path;
mod problem;
mod resolve;
pub mod schema;
mod source;
mod syntax;
mod units;

pub use crate::{
    color::Color,
    document::{Document, Edit, Slot},
    expr::*,
    model::*,
    overrides::Override,
    path::{Path, Step},
    problem::{Problem, Severity},
    source::Source,
    syntax::Value,
    units::*,
};
