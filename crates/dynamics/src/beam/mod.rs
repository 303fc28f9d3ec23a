//! Flexible bodies. A beam is a chain of nodes, which are ordinary bodies, joined by elastic segments.
//!
//! Every node has the frame of the whole body, so an anchor in that frame holds for any of them.
//! A station is a distance along the undeformed beam from its first end.

mod chain;
mod design;
mod guide;
mod live;
mod profile;
mod seams;
mod segment;
mod span;
mod warping;

pub use chain::BeamSection;
pub(crate) use chain::SpanLoad;
pub use design::{Beam, Fitting};
pub(crate) use guide::Guide;
pub(crate) use live::LiveBeam;
pub use profile::Profile;
pub(crate) use seams::open_seams;
