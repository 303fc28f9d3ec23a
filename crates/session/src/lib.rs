//! A run that another program drives, saves and restores: what the Python package and an FMU share.
//!
//! A [`Session`] is saved as the actions that made it, and restored by repeating them. That gives
//! the same bits, and no part of a simulation needs to know how to write itself.

mod bundle;
mod bytes;
mod journal;
pub mod link;
mod readers;
mod replay;
mod scene;
mod session;
mod threads;

pub use bundle::Bundle;
pub use bytes::{from_bytes, to_bytes};
pub use journal::Action;
pub use replay::GoOn;
pub use scene::Scene;
pub use session::{Session, State};
pub use threads::use_this_thread;
