//! What a script and a window send to each other.

use std::io::{self, Read, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{from_bytes, to_bytes};

/// Far more than any expression or message takes.
const MAX_BYTES: u32 = 1 << 20;

#[derive(Debug, Serialize, serde::Deserialize)]
pub enum Call {
    /// Is answered with the value of the expression.
    Read(String),
    /// Is answered with the length of a step.
    TimeStep,
    /// Sets an input.
    Set(String, f64),
    /// Lets the window take so many steps, and is answered when it has.
    Step(u64),
}

pub type Answer = Result<f64, String>;

/// Writes a value after its length.
pub fn send(mut stream: impl Write, value: &impl Serialize) -> io::Result<()> {
    let bytes = to_bytes(value);
    stream.write_all(&[&(bytes.len() as u32).to_le_bytes(), &bytes[..]].concat())
}

pub fn receive<T: DeserializeOwned>(mut stream: impl Read) -> io::Result<T> {
    let mut length = [0; 4];
    stream.read_exact(&mut length)?;
    let mut bytes = vec![0; u32::from_le_bytes(length).min(MAX_BYTES) as usize];
    stream.read_exact(&mut bytes)?;
    from_bytes(&bytes).map_err(io::Error::other)
}
