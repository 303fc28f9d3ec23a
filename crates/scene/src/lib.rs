//! The scene document: records, units, expressions and edits.
//!
//! A [`Document`] holds a scene file's text, and changes only through [`Edit`]s. From it follow a
//! [`Model`], which a simulation is built from, and a list of [`Problem`]s. The [`schema`] describes
//! every record and field of the format.
//!
//! ```
//! use trunnion_scene::Document;
//!
//! let document = Document::open("builtin:parts/ball.ron")?;
//! assert!(document.problems().is_empty());
//! assert_eq!(document.model().compile("2 * radius")?.constant(), Some(0.1));
//! # Ok::<(), trunnion_scene::Problem>(())
//! ```

mod atomic;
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
    atomic::write_atomically,
    color::Color,
    document::{Document, Edit, Slot},
    expr::*,
    model::*,
    name::name_from,
    overrides::Override,
    path::{Path, Step},
    problem::{Problem, Severity},
    source::Source,
    syntax::Value,
    units::*,
};
