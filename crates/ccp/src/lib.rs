//! The cone complementarity problem of one time step, and its solvers.
//!
//! A [`Problem`] has masses, free velocities and constraints, but no shapes and no time. A
//! [`Solver`] splits it into islands and finds the impulses `γ` and the velocities
//! `v = v_free + M⁻¹ D γ` that meet every constraint's condition on `u = Dᵀv + b`.
//!
//! ```
//! use nalgebra::{Matrix3, Vector3};
//! use trunnion_ccp::{Body, Contact, Problem, Settings, Solver, spatial};
//!
//! // A ball of 2 kg meets the floor at 3 m/s.
//! let mut problem = Problem::default();
//! let falling = spatial(Vector3::new(0.0, 0.0, -3.0), Vector3::zeros());
//! problem.bodies.push(Body::immovable(falling * 0.0));
//! problem.bodies.push(Body { inverse_mass: 0.5, inverse_inertia: Matrix3::identity(), velocity: falling });
//! problem.contacts.push(Contact {
//!     bodies: [0, 1],
//!     arms: [Vector3::zeros(), -Vector3::z()],
//!     normal: Vector3::z(),
//!     bias: Vector3::zeros(),
//!     friction: 0.3,
//!     compliance: 0.0,
//!     impulse: Vector3::zeros(),
//! });
//! Solver::default().solve(&mut problem, &Settings::default(), false)?;
//! assert_eq!(problem.contacts[0].impulse, Vector3::new(0.0, 0.0, 6.0));
//! # Ok::<(), trunnion_ccp::SolveError>(())
//! ```

mod auto;
mod block_lu;
pub mod cache;
mod cone;
pub mod growth;
mod island;
mod lanes;
mod measure;
mod methods;
mod outcome;
pub mod parallel;
mod partition;
mod pass;
mod problem;
#[cfg(test)]
mod random_problem;
mod settings;
pub mod sharing;
mod solutions;
mod solver;
mod trace;
mod warm_start;
mod workspace;

pub use cone::tangents;
pub use outcome::{Outcome, SolveError, Solved};
pub use partition::UnionFind;
pub use problem::{Body, Contact, Problem, Row, Spatial, Term, parts, spatial};
pub use settings::{Approach, Friction, Lanes, Method, Settings};
pub use solver::{Island, Solver};
pub use trace::{Iteration, Trace};
