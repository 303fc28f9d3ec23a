//! Whole-product tests: scenes in RON, run through the library, against values from physics.

mod allocation;
mod benchmark;
mod check;
mod contact;
mod controls;
mod conveying;
mod couplings;
mod determinism;
mod editing;
mod emitters;
mod examples;
mod feeders;
mod forces;
mod joint_kinds;
mod joints;
mod lab;
mod materials;
mod meshes;
mod shapes;
mod signals;
mod solvers;
mod spatial;
mod status;
mod stiff;
mod truck;
