//! Looking at a run without changing it: signals, alerts and snapshots.

mod alert;
mod energy;
mod gauge;
mod monitor;
mod signals;
mod snapshot;
mod tally;

pub(crate) use alert::listed;
pub use alert::{Alert, AlertKind, Stopped};
pub use gauge::Gauge;
pub use monitor::Monitor;
pub(crate) use signals::Readings;
pub use snapshot::{
    BodyState, ContactState, History, JointState, ProgramState, Series, Snapshot, SolverState,
    SpringState,
};
pub use tally::Tally;
