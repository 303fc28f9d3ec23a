//! The keys that an input can be bound to.

/// The name of each key. A scene may write it in any letter case.
#[rustfmt::skip]
pub const KEYS: &[&str] = &[
    "A", "B", "C", "D", "E", "F", "G", "H", "I", "J", "K", "L", "M",
    "N", "O", "P", "Q", "R", "S", "T", "U", "V", "W", "X", "Y", "Z",
    "0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
    "Up", "Down", "Left", "Right", "PageUp", "PageDown", "Home", "End", "Insert", "Delete",
    "Space", "Enter", "Tab", "Backspace", "Comma", "Period", "Minus", "Plus", "Equals",
    "Semicolon", "Quote", "Slash", "Backslash", "Backtick", "OpenBracket", "CloseBracket",
    "F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10", "F11", "F12",
];

/// The entry of [`KEYS`] that `written` means. The arrows may also be written `ArrowUp` and so on.
pub fn key_named(written: &str) -> Option<&'static str> {
    let name = written.strip_prefix("Arrow").unwrap_or(written);
    KEYS.iter()
        .copied()
        .find(|key| key.eq_ignore_ascii_case(name))
}
