//! Where two shapes touch.
//!
//! Most shapes are taken as convex parts. For each two parts, `axis` finds the separating axis and
//! `convex` the points along it, from the `patch` that each shows the other. `seam` and `motion`
//! then correct the contacts that would stop a body for no cause. Solids of revolution have a search
//! of their own in `revolved`, and so has a small polyhedron on a large round `side`. At the end
//! `reduce` keeps the few points that matter.

mod axis;
mod boxes;
mod clearance;
mod convex;
mod dispatch;
mod finder;
mod manifold;
mod motion;
mod outside;
mod parts;
mod patch;
mod reduce;
mod revolved;
mod seam;
mod side;
mod solid;

pub(super) use clearance::clearance;
pub(super) use finder::ManifoldFinder;
pub(super) use manifold::{HORIZON, ManifoldPoint, SHALLOW, Scale, envelope, held};
pub(super) use motion::spheres_miss;
pub(super) use reduce::Reducer;
pub(super) use solid::{Placement, Shape};
