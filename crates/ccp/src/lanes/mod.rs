//! SIMD types, and the contact kernels built on them.
//!
//! No operation here is fused or approximate, and sums across lanes have one order, so every
//! instruction set and every width gives the same bits.

pub mod contacts;
pub mod octet;
pub mod vectors;
pub mod wide;
