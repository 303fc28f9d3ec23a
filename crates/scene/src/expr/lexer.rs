//! Splits an expression into numbers with their units, names and symbols.

use std::ops::Range;

use crate::{Diagnostic, diagnostic::excerpt, limits, name::name_length, units::Unit};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Token<'a> {
    /// A number and its unit. The unit has not been applied yet.
    Number(f64, Option<Unit>),
    /// A name, which may have dots: `truck.mast.z`.
    Name(&'a str),
    /// A name before `(`.
    Function(&'a str),
    Symbol(&'static str),
}

/// A token, and the bytes of the text that it covers.
pub(crate) type Lexeme<'a> = (Token<'a>, Range<usize>);

const KEYWORDS: [&str; 3] = ["and", "or", "not"];

/// The operators and brackets. Longer ones come first, so that `<=` is not read as `<`.
const SYMBOLS: [&str; 14] = [
    "<=", ">=", "==", "!=", "<", ">", "+", "-", "*", "/", "^", "(", ")", ",",
];

/// What word processors put in place of a symbol.
const TYPESET: [(&str, &str); 7] = [
    ("−", "-"),
    ("–", "-"),
    ("×", "*"),
    ("·", "*"),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
];

pub(crate) fn tokens(text: &str) -> Result<Vec<Lexeme<'_>>, Diagnostic> {
    if text.len() > limits::MAX_EXPRESSION_LENGTH
        && text.chars().count() > limits::MAX_EXPRESSION_LENGTH
    {
        let limit = limits::MAX_EXPRESSION_LENGTH;
        return Err(Diagnostic::error(format!(
            "the expression is longer than the limit of {limit} characters"
        )));
    }
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let (token, after) = token(rest)?;
        tokens.push((token, text.len() - rest.len()..text.len() - after.len()));
        rest = after.trim_start();
    }
    Ok(tokens)
}

/// The token that `text` starts with, and the text after it.
fn token(text: &str) -> Result<(Token<'_>, &str), Diagnostic> {
    if let Some((number, rest)) = number(text) {
        let (unit, rest) = unit_after_number(rest)?;
        return Ok((Token::Number(number, unit), rest));
    }
    let (name, rest) = text.split_at(dotted_name_length(text));
    if let Some(keyword) = KEYWORDS.into_iter().find(|keyword| *keyword == name) {
        return Ok((Token::Symbol(keyword), rest));
    } else if !name.is_empty() {
        let is_call = rest.trim_start().starts_with('(');
        return Ok((
            if is_call {
                Token::Function(name)
            } else {
                Token::Name(name)
            },
            rest,
        ));
    }
    let mut spellings = SYMBOLS
        .into_iter()
        .map(|symbol| (symbol, symbol))
        .chain(TYPESET);
    let symbol = spellings
        .find_map(|(written, symbol)| Some((Token::Symbol(symbol), text.strip_prefix(written)?)));
    symbol.ok_or_else(|| {
        let diagnostic = Diagnostic::error(format!(
            "`{}` has no meaning in an expression",
            excerpt(text)
        ));
        match text.chars().next() {
            Some('=') => diagnostic.with_help("Compare with `==`."),
            Some('&' | '|' | '!') => diagnostic.with_help("Write `and`, `or` and `not`."),
            Some(';') => diagnostic.with_help("Put commas between arguments."),
            _ => diagnostic,
        }
    })
}

fn dotted_name_length(text: &str) -> usize {
    let mut length = name_length(text);
    while let Some(more @ 1..) = text[length..]
        .strip_prefix('.')
        .filter(|_| length > 0)
        .map(name_length)
    {
        length += 1 + more;
    }
    length
}

fn number(text: &str) -> Option<(f64, &str)> {
    fn skip_digits(text: &str) -> &str {
        text.trim_start_matches(|c: char| c.is_ascii_digit())
    }
    let mut rest = skip_digits(text);
    rest = rest.strip_prefix('.').map_or(rest, skip_digits);
    let exponent = rest
        .strip_prefix(['e', 'E'])
        .map(|power| power.strip_prefix(['+', '-']).unwrap_or(power));
    if let Some(digits) = exponent.filter(|digits| digits.starts_with(|c: char| c.is_ascii_digit()))
    {
        rest = skip_digits(digits);
    }
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}

fn unit_after_number(text: &str) -> Result<(Option<Unit>, &str), Diagnostic> {
    let start = text.trim_start();
    if let Some((unit, rest)) = compound_unit(start, Within::Number) {
        return Ok((Some(unit), rest));
    }
    let word = &start[..dotted_name_length(start)];
    if word.is_empty() || KEYWORDS.contains(&word) {
        return Ok((None, text));
    }
    let diagnostic = Diagnostic::error(format!("`{word}` is not a unit"));
    Err(diagnostic
        .with_help(format!("To multiply, write `* {word}`."))
        .suggest(word, Unit::symbols()))
}

/// The context of a unit's symbol.
#[derive(Clone, Copy, PartialEq)]
enum Within {
    /// Directly after the number. Only here is `t` the tonne and not the time.
    Number,
    Product,
    Parentheses,
}

/// The longest prefix that is a product of units: of `m/s*t`, that is `m/s`.
fn compound_unit(text: &str, within: Within) -> Option<(Unit, &str)> {
    let (mut unit, mut rest) = unit_factor(text, within)?;
    let within = if within == Within::Number {
        Within::Product
    } else {
        within
    };
    while let Some((factor, after)) = rest
        .strip_prefix(['*', '/', '·'])
        .and_then(|next| unit_factor(next, within))
        .filter(|(factor, _)| unit.is_electrical || !factor.is_electrical)
    {
        unit = unit.times(factor.pow(if rest.starts_with('/') { -1 } else { 1 }));
        rest = after;
    }
    Some((unit, rest))
}

fn unit_factor(text: &str, within: Within) -> Option<(Unit, &str)> {
    let (unit, rest) = match text.strip_prefix('(') {
        Some(inner) if within == Within::Product => {
            let (unit, rest) = compound_unit(inner, Within::Parentheses)?;
            (unit, rest.strip_prefix(')')?)
        }
        _ => {
            let rest = text
                .strip_prefix(['°', '%'])
                .unwrap_or(text.trim_start_matches(char::is_alphabetic));
            let symbol = &text[..text.len() - rest.len()];
            let is_name = rest.starts_with(|c: char| c.is_ascii_digit() || "_.(".contains(c));
            let is_time = symbol == "t" && within != Within::Number;
            (Unit::named(symbol).filter(|_| !is_name && !is_time)?, rest)
        }
    };
    Some(unit_power(rest).map_or((unit, rest), |(power, rest)| (unit.pow(power), rest)))
}

fn unit_power(text: &str) -> Option<(i8, &str)> {
    let raised = [("²", 2), ("³", 3)]
        .into_iter()
        .find_map(|(digit, power)| Some((power, text.strip_prefix(digit)?)));
    raised.or_else(|| {
        let power = text.strip_prefix('^')?;
        let rest = power
            .strip_prefix('-')
            .unwrap_or(power)
            .trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        Some((power[..power.len() - rest.len()].parse().ok()?, rest))
    })
}
