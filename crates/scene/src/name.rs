//! What may be a name.

use unicode_ident::{is_xid_continue, is_xid_start};

use crate::Problem;

const RESERVED: [&str; 9] = [
    "world", "solver", "energy", "t", "pi", "and", "or", "not", "if",
];

/// The lists whose names are apart from all others. No expression uses them, so they may be any text.
pub(crate) const OWN_NAMES: [&str; 3] = ["materials", "programs", "requirements"];

/// The bytes of the name that `text` starts with, or 0.
pub(crate) fn name_length(text: &str) -> usize {
    if !text.starts_with(|first| first == '_' || is_xid_start(first)) {
        return 0;
    }
    text.find(|letter| !is_xid_continue(letter))
        .unwrap_or(text.len())
}

/// The name that is nearest to any text: `3d lidar` gives `_3d_lidar`.
pub fn name_from(text: &str) -> String {
    let name = text.replace(|letter| !is_xid_continue(letter), "_");
    match check_name("", &name) {
        Ok(()) => name,
        Err(_) => format!("_{name}"),
    }
}

/// Says why a record of the scene's `list` cannot have this name, if it cannot.
pub(crate) fn check_name(list: &str, name: &str) -> Result<(), Problem> {
    if OWN_NAMES.contains(&list) && !name.is_empty() {
        Ok(())
    } else if RESERVED.contains(&name) {
        Err(Problem::error(format!("`{name}` is a reserved word")).advise("Choose another name."))
    } else if name.is_empty() || name_length(name) < name.len() {
        let problem = Problem::error(format!("`{name}` cannot be a name"));
        Err(problem.advise("Use letters, digits and _, with no digit first."))
    } else {
        Ok(())
    }
}
