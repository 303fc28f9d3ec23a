//! The link by which a script controls the scene in an open window.
//!
//! Each window listens on a socket file in a folder that only its user can enter. The script sends
//! one [`Call`] at a time, and waits for the answer.

mod client;
mod message;
mod server;
mod socket;

pub use client::Client;
pub use message::Call;
pub use server::{Controller, Event, Listener};
pub use socket::folder;
