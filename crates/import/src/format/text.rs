//! Text as people save it, and the numbers in it.

use std::borrow::Cow;

use trunnion_scene::Problem;

use crate::{Result, Vector};

/// UTF-8 or UTF-16, with `\n` at the end of each line. Other encodings differ only in names.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let wide = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<_> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        Cow::Owned(String::from_utf16_lossy(&units))
    };
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => wide(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8_lossy(rest),
    };
    match text.contains('\n') {
        true => text,
        false => text.replace('\r', "\n").into(),
    }
}

/// The start of a word from a file, fit for a message.
pub fn excerpt(word: &str) -> String {
    word.chars().take(30).flat_map(char::escape_debug).collect()
}

/// A finite number.
pub fn number(word: &str) -> Result<f64> {
    let parsed = word.parse().ok().filter(|number: &f64| number.is_finite());
    parsed.ok_or_else(|| {
        let problem = Problem::error(format!("`{}` is not a finite number", excerpt(word)));
        match word.replacen(',', ".", 1).parse::<f64>() {
            Ok(_) if word.contains(',') => problem.advise("Write a decimal point, not a comma."),
            _ => problem,
        }
    })
}

/// The numbers of a list with spaces between them.
pub fn numbers(text: &str) -> Result<Vec<f64>> {
    text.split_whitespace().map(number).collect()
}

/// Exactly `N` numbers with spaces between them.
pub fn array<const N: usize>(text: &str) -> Result<[f64; N]> {
    numbers(text)?.try_into().map_err(|found: Vec<_>| {
        Problem::error(format!("expected {N} numbers, found {}", found.len()))
    })
}

/// The next three words as a position.
pub fn vertex<'a>(words: &mut impl Iterator<Item = &'a str>) -> Result<Vector> {
    let missing = || Problem::error("a vertex needs three numbers");
    let mut next = || number(words.next().ok_or_else(missing)?);
    Ok(Vector::new(next()?, next()?, next()?))
}

/// Gives a problem its line, unless it has one.
pub fn at_line(line: usize) -> impl Fn(Problem) -> Problem {
    move |problem| Problem {
        line: problem.line.or(Some(line)),
        ..problem
    }
}

/// The problem of a file that ends too soon.
pub fn cut_short(what: &str) -> Problem {
    Problem::error(format!("the file is cut short: {what}")).advise("Export or copy it again.")
}
