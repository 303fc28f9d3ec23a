//! Many runs of one scene: every combination of some values, with a row of results for each.

mod axis;
mod fingerprint;
mod journal;
mod measure;
mod merge;
mod plan;
mod run;
mod section;
mod table;

pub use journal::Journal;
pub use plan::{Plan, Study};
pub use section::run_saved;
pub use table::Row;
