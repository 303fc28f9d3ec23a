//! All that has been done to a run, in a few bytes for each action.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use trunnion_sim::Error;

use crate::bytes::append;

/// A clone copies no more than this, and shares the rest.
const CHUNK_BYTES: usize = 16 << 10;
/// Past this a journal is dropped, so that a run of any length takes bounded memory.
const MAX_BYTES: usize = 256 << 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    /// Attempts so many steps. One that fails counts too, as it may have advanced a ramp.
    Steps(u64),
    /// Sets the input with this index.
    Set(usize, f64),
    /// Puts a body at a position, turned by the quaternion `w, x, y, z`.
    Move(String, [f64; 3], [f64; 4]),
    StartProgram(String),
    StopProgram,
    /// Continues with the version of the scene that has this index.
    Edit(usize),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Journal {
    chunks: Vec<Arc<[u8]>>,
    tail: Vec<u8>,
    /// The steps since the last other action.
    steps: u64,
    is_dropped: bool,
}

impl Journal {
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self {
            chunks: vec![bytes.into()],
            ..Self::default()
        }
    }

    pub fn push_step(&mut self) {
        self.steps += 1;
    }

    pub fn push(&mut self, action: &Action) {
        if self.is_dropped {
            return;
        }
        if self.steps > 0 {
            let steps = Action::Steps(std::mem::take(&mut self.steps));
            append(&mut self.tail, &steps);
        }
        append(&mut self.tail, action);
        if self.tail.len() >= CHUNK_BYTES {
            self.chunks.push(self.tail.drain(..).collect());
            if self.chunks[0].len() + self.chunks.len() * CHUNK_BYTES > MAX_BYTES {
                (self.chunks, self.is_dropped) = (Vec::new(), true);
            }
        }
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        if self.is_dropped {
            return Err(Error::Other(format!(
                "the run cannot be repeated, as its inputs have passed the limit of {} MiB",
                MAX_BYTES >> 20
            )));
        }
        let mut bytes = self.chunks.concat();
        bytes.extend(&self.tail);
        append(&mut bytes, &Action::Steps(self.steps));
        Ok(bytes)
    }
}

/// The actions in a journal's bytes.
pub(crate) fn actions(mut bytes: &[u8]) -> impl Iterator<Item = Action> {
    std::iter::from_fn(move || {
        let action;
        (action, bytes) = postcard::take_from_bytes(bytes).ok()?;
        Some(action)
    })
}
