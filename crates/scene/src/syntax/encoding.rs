//! The ways in which editors turn text into bytes.

use super::count_lines;
use crate::Problem;

const MARK: char = '\u{feff}';

/// How a file was encoded, so that it is saved the same way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Encoding {
    form: Form,
    byte_order_mark: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Form {
    #[default]
    Utf8,
    Utf16Little,
    Utf16Big,
}

impl Encoding {
    pub fn decode(bytes: Vec<u8>) -> Result<(String, Self), Problem> {
        // A scene starts with a mark or an ASCII character, whose zero byte gives UTF-16 away.
        let (form, text) = match bytes[..] {
            [0xff, 0xfe, 0, 0, ..] | [0, 0, ..] | [_, 0, 0, 0, ..] => {
                return Err(unreadable("the file is UTF-32, or is not text", ""));
            }
            [0xff, 0xfe, ..] | [_, 0, ..] => {
                (Form::Utf16Little, from_utf16(&bytes, u16::from_le_bytes)?)
            }
            [0xfe, 0xff, ..] | [0, ..] => (Form::Utf16Big, from_utf16(&bytes, u16::from_be_bytes)?),
            _ => (Form::Utf8, from_utf8(bytes)?),
        };
        let (text, encoding) = Self::of_text(&text);
        Ok((text.to_owned(), Self { form, ..encoding }))
    }

    /// The text without its byte-order mark, and the UTF-8 encoding that puts that back.
    pub fn of_text(text: &str) -> (&str, Self) {
        let rest = text.strip_prefix(MARK);
        (
            rest.unwrap_or(text),
            Self {
                form: Form::Utf8,
                byte_order_mark: rest.is_some(),
            },
        )
    }

    pub fn encode(self, mut text: String) -> Vec<u8> {
        if self.byte_order_mark {
            text.insert(0, MARK);
        }
        match self.form {
            Form::Utf8 => text.into_bytes(),
            Form::Utf16Little => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Form::Utf16Big => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

fn from_utf8(bytes: Vec<u8>) -> Result<String, Problem> {
    String::from_utf8(bytes).map_err(|error| {
        let sound = String::from_utf8_lossy(&error.as_bytes()[..error.utf8_error().valid_up_to()]);
        unreadable(
            "the text is in an encoding other than UTF-8 or UTF-16, such as Windows-1252",
            &sound,
        )
    })
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Problem> {
    let (pairs, rest) = bytes.as_chunks();
    let units: Vec<u16> = pairs.iter().map(|&pair| unit(pair)).collect();
    let text = String::from_utf16(&units).ok().filter(|_| rest.is_empty());
    text.ok_or_else(|| unreadable("the file is damaged UTF-16, or is not text", ""))
}

fn unreadable(cause: &str, sound: &str) -> Problem {
    Problem {
        line: Some(1 + count_lines(sound)),
        ..Problem::error(cause).advise("Save it as UTF-8.")
    }
}
