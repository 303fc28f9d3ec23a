//! Rows of CSV.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Write};

/// Writes a line of text cells, then numbers in the shortest text that reads back exactly.
pub fn write_row<T: AsRef<str>>(
    sink: &mut dyn Write,
    texts: impl IntoIterator<Item = T>,
    numbers: impl IntoIterator<Item = f64>,
) -> io::Result<()> {
    let mut separator = "";
    for text in texts {
        let text = as_text(text.as_ref());
        if text.contains([',', '"', '\n', '\r']) {
            write!(sink, "{separator}\"{}\"", text.replace('"', "\"\""))?;
        } else {
            write!(sink, "{separator}{text}")?;
        }
        separator = ",";
    }
    for number in numbers {
        write!(sink, "{separator}{}", Shortest(number))?;
        separator = ",";
    }
    writeln!(sink)
}

/// Puts `'` before what a spreadsheet would run as a formula. A signed number or expression, which
/// can reach nothing outside its cell, stays as given.
fn as_text(text: &str) -> Cow<'_, str> {
    let is_formula = text.starts_with(['=', '@', '\t', '\r'])
        || (text.starts_with(['+', '-']) && text.contains(['|', '"', '\'', '&', ':']));
    if is_formula {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// Shows a number in the shortest text that reads back exactly.
pub(crate) struct Shortest(pub f64);

impl fmt::Display for Shortest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            0.0 => f.write_str("0"),
            number if (1e-4..1e16).contains(&number.abs()) => write!(f, "{number}"),
            number => write!(f, "{number:e}"),
        }
    }
}
