//! The rules for names.

use unicode_ident::{is_xid_continue, is_xid_start};

use crate::Diagnostic;

const RESERVED: [&str; 9] = [
    "world", "solver", "energy", "t", "pi", "and", "or", "not", "if",
];

/// The lists that have a namespace of their own. No expression uses their names, so any text is
/// allowed.
pub(crate) const OWN_NAMES: [&str; 4] = ["materials", "programs", "requirements", "studies"];

/// The length in bytes of the name that `text` starts with, or 0.
pub(crate) fn name_length(text: &str) -> usize {
    if !text.starts_with(|first| first == '_' || is_xid_start(first)) {
        return 0;
    }
    text.find(|letter| !is_xid_continue(letter))
        .unwrap_or(text.len())
}

/// The valid name that is nearest to a text: `3d lidar` gives `_3d_lidar`.
pub fn name_from(text: &str) -> String {
    let name = text.replace(|letter| !is_xid_continue(letter), "_");
    match check_name("", &name) {
        Ok(()) => name,
        Err(_) => format!("_{name}"),
    }
}

/// Checks that a record of the scene's `list` may have this name.
pub(crate) fn check_name(list: &str, name: &str) -> Result<(), Diagnostic> {
    if OWN_NAMES.contains(&list) && !name.is_empty() {
        Ok(())
    } else if RESERVED.contains(&name) {
        Err(Diagnostic::error(format!("`{name}` is a reserved word"))
            .with_help("Choose another name."))
    } else if name.is_empty() || name_length(name) < name.len() {
        let diagnostic = Diagnostic::error(format!("`{name}` cannot be a name"));
        Err(diagnostic.with_help("Use letters, digits and _, with no digit first."))
    } else {
        Ok(())
    }
}
