//! Bodies, joints, collisions and the time step.

pub mod collision;
pub mod shape;
