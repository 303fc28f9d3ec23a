//! Bodies, joints, collisions and the time step.
