//! One island as scalar rows: loading it, and measuring its residual.

pub mod elimination;
mod load;
mod measure;
pub mod system;
