//! How a scene is solved and first shown.

use super::{BodyId, Vector};

/// The solver's settings. `None` leaves a setting to the method.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Solver {
    pub step: f64,
    pub method: Method,
    pub friction: Friction,
    pub iterations: Option<usize>,
    pub tolerance: f64,
    pub omega: Option<f64>,
    pub lambda: f64,
    pub warm_start: Option<f64>,
    pub sleep: bool,
    /// Shapes get a contact from this much further apart than their speeds ask.
    pub margin: f64,
    pub symmetric: bool,
    pub safeguard: bool,
    pub momentum: Option<bool>,
    pub pyramid_edges: usize,
    pub stabilization: Stabilization,
    pub stabilization_factor: f64,
    pub recovery_speed: f64,
    pub stabilization_iterations: usize,
}

/// The algorithm that finds each step's impulses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    #[default]
    Auto,
    GaussSeidel,
    Jacobi,
    Apgd,
    Newton,
    Lemke,
}

/// Coulomb's law as it is, or its convex relaxation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Friction {
    #[default]
    Exact,
    Relaxed,
}

/// How overlaps and joint gaps are closed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stabilization {
    #[default]
    Post,
    Factor,
    Recovery,
}

/// The camera when the scene opens. What is left out is fitted to the scene.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct View {
    pub eye: Option<Vector>,
    pub target: Option<Vector>,
    pub follow: Option<BodyId>,
}
