//! The laws of a tyre. `step::tyres` turns them into rows.

mod design;
mod ring;
mod tread;

pub use design::{Tyre, TyreState};
pub(crate) use ring::{RingPoint, load_ring, ring_compliance};
pub(crate) use tread::{Tread, TreadLaw};
