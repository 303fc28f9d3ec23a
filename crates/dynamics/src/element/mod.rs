//! Force elements: all that acts between bodies and is neither a joint nor a contact.
//!
//! A new kind is a file here that implements [`Element`].

mod bushing;
mod cable;
mod interface;
mod mouse;
mod spring;

pub(crate) use bushing::LiveBushing;
pub use bushing::{Bushing, BushingState};
pub(crate) use cable::LiveCable;
pub use cable::{Cable, CableGuide, CableState};
pub(crate) use interface::Element;
pub(crate) use mouse::LiveMouseSpring;
pub use mouse::MouseSpring;
pub(crate) use spring::LiveSpring;
pub use spring::{Spring, SpringState};
