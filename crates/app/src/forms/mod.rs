//! Editors for the fields of the scene format, built from its schema.

mod binding;
mod choice;
mod editor;
mod names;
mod options;
mod problems;
mod property;
mod quantity;
mod text;

pub use binding::{bind_button, listen};
pub use editor::{fields, nested};
pub use names::{list_icon, name_box, record_title};
pub use options::{catch_digits, length_option, number_option};
pub use problems::{problem_badge, severity_style, show_problems};
pub use property::{Property, property};
pub use quantity::edit_for;
