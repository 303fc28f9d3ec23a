//! An island's own copy of its bodies, with every constraint as scalar rows.

use std::ops::Range;

use nalgebra::{Matrix3, Matrix6, Vector2, Vector3};

use crate::cone;
use crate::lanes::octet::Octet;
use crate::parallel::{self, Grain};
use crate::partition::IslandView;
use crate::problem::{Body, Spatial, Term};
use crate::solutions::IslandSolutions;

/// What a sweep needs of a body, in one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub struct SolverBody {
    pub velocity: Spatial,
    pub inverse_mass: f64,
    /// The inverse moment of inertia of an isotropic body; negative for any other.
    pub inverse_moment: f64,
}

impl SolverBody {
    #[inline]
    pub fn new(body: &Body) -> Self {
        let moment = body.inverse_inertia[0];
        let is_isotropic = body.inverse_inertia == Matrix3::from_diagonal_element(moment);
        Self {
            velocity: body.velocity,
            inverse_mass: body.inverse_mass,
            inverse_moment: if is_isotropic { moment } else { -1.0 },
        }
    }

    /// The bodies as plain numbers, for SIMD.
    pub fn octets(bodies: &[Self]) -> &[Octet] {
        const { assert!(size_of::<Self>() == size_of::<Octet>()) };
        // SAFETY: both are `repr(C)`, aligned alike, and eight `f64`s with no padding.
        unsafe { std::slice::from_raw_parts(bodies.as_ptr().cast(), bodies.len()) }
    }

    pub fn octets_mut(bodies: &mut [Self]) -> &mut [Octet] {
        // SAFETY: as in `octets`.
        unsafe { std::slice::from_raw_parts_mut(bodies.as_mut_ptr().cast(), bodies.len()) }
    }
}

/// A scalar row: `u = Σ jacobian · v + bias + compliance γ`.
#[derive(Clone, Debug)]
pub struct ScalarRow {
    /// The range of its terms in [`System::jacobians`].
    pub(super) jacobians: Range<u32>,
    /// The range in [`System::responses`] of the velocity changes that a unit impulse causes.
    pub(super) responses: Range<u32>,
    pub bias: f64,
    pub compliance: f64,
    /// The inverse effective mass: `N_ii` plus the compliance. Both tangents of a contact have the
    /// larger eigenvalue of their 2 × 2 block.
    pub weight: f64,
}

/// Consecutive scalar rows that are solved together.
#[derive(Clone, Copy, Debug)]
pub struct ConstraintBlock {
    pub first: usize,
    /// The index of its contact, or of its first row, in the whole problem.
    pub source: u32,
    pub kind: BlockKind,
}

#[derive(Clone, Copy, Debug)]
pub enum BlockKind {
    Contact(Cone),
    /// Equalities, with the index of their block's inverse in [`System::inverses`].
    Equalities {
        count: usize,
        inverse: usize,
    },
    Bounded([f64; 2]),
}

/// The friction data of a contact, whose three rows are the normal and two tangents.
#[derive(Clone, Copy, Debug)]
pub struct Cone {
    pub friction: f64,
    /// The tangential velocity that a unit normal impulse adds.
    pub coupling: Vector2<f64>,
    /// The step length under relaxed friction, `η = 3 / trace(N_ii)`.
    pub eta: f64,
}

impl ConstraintBlock {
    pub fn rows(&self) -> Range<usize> {
        self.first
            ..self.first
                + match self.kind {
                    BlockKind::Contact(_) => 3,
                    BlockKind::Equalities { count, .. } => count,
                    BlockKind::Bounded(_) => 1,
                }
    }
}

/// An island. Body zero stands for all immovable ones, whose velocities are in the biases.
#[derive(Clone, Debug, Default)]
pub struct System {
    /// The bodies with their free velocities.
    pub free: Vec<SolverBody>,
    /// The bodies with their present velocities.
    pub solver_bodies: Vec<SolverBody>,
    /// Their inverse inertias; empty if all are isotropic.
    pub inertias: Vec<Octet>,
    /// The largest squared speed of a body at its free velocity.
    pub liveliest: f64,
    pub blocks: Vec<ConstraintBlock>,
    pub rows: Vec<ScalarRow>,
    /// One for each scalar row.
    pub impulses: Vec<f64>,
    pub inverses: Vec<Matrix6<f64>>,
    pub(super) jacobians: Vec<Term>,
    pub(super) responses: Vec<Term>,
}

fn span(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

impl System {
    /// A body at its free velocity.
    pub fn body(&self, index: usize) -> Body {
        let free = &self.free[index];
        let inverse_inertia = match self.inertias.get(index) {
            Some(inertia) => inertia.matrix(),
            None => Matrix3::from_diagonal_element(free.inverse_moment),
        };
        Body {
            velocity: free.velocity,
            inverse_mass: free.inverse_mass,
            inverse_inertia,
        }
    }

    #[inline]
    pub fn jacobians(&self, row: usize) -> &[Term] {
        &self.jacobians[span(&self.rows[row].jacobians)]
    }

    /// `Σ jacobian · v`, with each body's `v` from `velocity`.
    #[inline]
    pub fn along<'a>(&self, row: usize, velocity: impl Fn(usize) -> &'a Spatial) -> f64 {
        let mut products = Spatial::zeros();
        for term in self.jacobians(row) {
            products += term.jacobian.component_mul(velocity(term.body as usize));
        }
        ((products[0] + products[2]) + products[4]) + ((products[1] + products[3]) + products[5])
    }

    /// A row's velocity `u`, at these body velocities and this impulse.
    #[inline]
    pub fn rate_at(&self, row: usize, solver_bodies: &[SolverBody], impulse: f64) -> f64 {
        self.along(row, |body| &solver_bodies[body].velocity)
            + self.rows[row].bias
            + self.rows[row].compliance * impulse
    }

    /// A row's present velocity `u`.
    #[inline]
    pub fn rate(&self, row: usize) -> f64 {
        self.rate_at(row, &self.solver_bodies, self.impulses[row])
    }

    /// A row's velocity `u` when all impulses are zero: its entry of `r`.
    #[inline]
    pub fn unloaded_rate(&self, row: usize) -> f64 {
        self.along(row, |body| &self.free[body].velocity) + self.rows[row].bias
    }

    /// Applies an impulse on a row to the velocities.
    #[inline]
    pub fn apply_impulse(&mut self, row: usize, impulse: f64) {
        if impulse != 0.0 {
            for term in &self.responses[span(&self.rows[row].responses)] {
                self.solver_bodies[term.body as usize].velocity += term.jacobian * impulse;
            }
        }
    }

    /// Sets every impulse, and recomputes the velocities.
    pub fn set_impulses(&mut self, impulses: &[f64]) {
        self.impulses.copy_from_slice(impulses);
        self.refresh_velocities();
    }

    /// Multiplies the rows' impulses, and what all impulses have added to the velocities.
    pub fn scale_impulses(&mut self, factor: f64) {
        self.impulses.iter_mut().for_each(|it| *it *= factor);
        parallel::for_each(&mut self.solver_bodies, Grain::LIGHT, |index, body| {
            let free = self.free[index].velocity;
            body.velocity = free + (body.velocity - free) * factor;
        });
    }

    /// Recomputes `v = v_free + M⁻¹ D γ` from the scalar rows.
    pub fn refresh_velocities(&mut self) {
        parallel::for_each(
            &mut self.solver_bodies,
            Grain::LIGHT,
            |body, solver_body| {
                solver_body.velocity = self.free[body].velocity;
            },
        );
        for row in 0..self.rows.len() {
            self.apply_impulse(row, self.impulses[row]);
        }
    }

    /// The entry of `N` for two rows, without compliance.
    pub fn coupling(&self, row: usize, other: usize) -> f64 {
        let mut sum = 0.0;
        for term in self.jacobians(row) {
            for response in &self.responses[span(&self.rows[other].responses)] {
                if term.body == response.body {
                    sum += term.jacobian.dot(&response.jacobian);
                }
            }
        }
        sum
    }

    /// Appends the velocities, and the impulses of the scalar rows.
    pub fn write(&self, view: &IslandView, solutions: &mut IslandSolutions) {
        parallel::extend(
            &mut solutions.velocities,
            view.bodies.len(),
            Grain::LIGHT,
            |index| (view.bodies[index], self.solver_bodies[index + 1].velocity),
        );
        for block in &self.blocks {
            if let BlockKind::Contact(_) = block.kind {
                let normal = view.problem.contacts[block.source as usize].normal;
                let ([across, beside], impulse) =
                    (cone::tangents(&normal), triple(&self.impulses, block.first));
                let impulse = normal * impulse.x + across * impulse.y + beside * impulse.z;
                solutions.contacts.push((block.source, impulse));
            } else {
                let impulses = self.impulses[block.rows()].iter().copied();
                solutions.rows.extend((block.source..).zip(impulses));
            }
        }
    }
}

/// A contact's three entries of a list that has one for each scalar row.
#[inline]
pub fn triple(values: &[f64], first: usize) -> Vector3<f64> {
    Vector3::from_column_slice(&values[first..first + 3])
}
