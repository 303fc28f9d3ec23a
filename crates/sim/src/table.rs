//! Rows of CSV.

use std::io::{self, Write};

/// Writes a line of text cells, then numbers in the shortest text that reads back exactly.
pub fn write_row<T: AsRef<str>>(
    sink: &mut dyn Write,
    texts: impl IntoIterator<Item = T>,
    numbers: impl IntoIterator<Item = f64>,
) -> io::Result<()> {
    let mut separator = "";
    for text in texts {
        let text = text.as_ref();
        if text.contains([',', '"', '\n', '\r']) {
            write!(sink, "{separator}\"{}\"", text.replace('"', "\"\""))?;
        } else {
            write!(sink, "{separator}{text}")?;
        }
        separator = ",";
    }
    for number in numbers {
        if number == 0.0 {
            write!(sink, "{separator}0")?;
        } else if (1e-4..1e16).contains(&number.abs()) {
            write!(sink, "{separator}{number}")?;
        } else {
            write!(sink, "{separator}{number:e}")?;
        }
        separator = ",";
    }
    writeln!(sink)
}
