//! The default method. `policy` says what each island may spend on Newton's method, `strategy`
//! spends it, and `active_set` first splits an island where its contacts are open.

pub mod active_set;
pub mod policy;
pub mod strategy;
