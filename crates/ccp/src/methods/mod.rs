//! The solution methods, each of which solves one island.

mod apgd;
mod lemke;
pub mod newton;
pub mod row_methods;
mod run;
mod scalar;
mod simd;
pub mod sweeps;
