//! One island as the methods see it: its own bodies, and every constraint as plain rows.

mod elimination;
mod jam;
mod load;
mod measure;

use std::ops::Range;

use nalgebra::{Matrix6, Vector2, Vector3};

pub use elimination::Elimination;
pub use jam::SUSPECT;
pub use measure::{LIVELINESS, Measure, Trial};

use crate::block_lu::Block;
use crate::parallel::{self, Grain};
use crate::{Body, Spatial, Term};

/// What a sweep needs of a body, in one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub struct Slot {
    pub velocity: Spatial,
    pub inverse_mass: f64,
    /// The inverse moment of inertia, if it is the same about every axis; else negative.
    pub inverse_moment: f64,
}

impl Slot {
    /// Its fields in their order.
    #[inline(always)]
    pub fn numbers(&self) -> &[f64; 8] {
        const { assert!(size_of::<Self>() == size_of::<[f64; 8]>()) };
        // SAFETY: it is `repr(C)`, and eight `f64`s with no padding.
        unsafe { &*std::ptr::from_ref(self).cast() }
    }
}

/// A scalar row: `u = Σ jacobian · v + bias + compliance γ`.
#[derive(Clone, Debug)]
pub struct Line {
    /// Where its terms are in [`System::jacobians`].
    jacobians: Range<u32>,
    /// Where the velocities that a unit impulse adds are in [`System::responses`].
    responses: Range<u32>,
    pub bias: f64,
    pub compliance: f64,
    /// `N_ii` with the compliance. Both tangents of a contact have the larger principal value.
    pub weight: f64,
}

/// Lines that are solved together.
#[derive(Clone, Copy, Debug)]
pub struct Unit {
    pub first: usize,
    /// The index of its contact, or of its first row, in the whole problem.
    pub source: u32,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Contact(Cone),
    /// Equalities, with the index of their block's inverse in [`System::inverses`].
    Equalities {
        count: usize,
        inverse: usize,
    },
    Bounded([f64; 2]),
}

/// A contact's three lines: the normal, then two tangents.
#[derive(Clone, Copy, Debug)]
pub struct Cone {
    pub friction: f64,
    /// The tangential velocity that a unit normal impulse adds.
    pub coupling: Vector2<f64>,
    /// The papers' `η = 3 / trace(N_ii)`.
    pub eta: f64,
}

impl Unit {
    pub fn lines(&self) -> Range<usize> {
        self.first
            ..self.first
                + match self.kind {
                    Kind::Contact(_) => 3,
                    Kind::Equalities { count, .. } => count,
                    Kind::Bounded(_) => 1,
                }
    }
}

/// An island. Body zero stands for all immovable ones, whose velocities are in the biases.
#[derive(Clone, Debug, Default)]
pub struct System {
    /// With their free velocities.
    pub bodies: Vec<Body>,
    /// With their present velocities.
    pub slots: Vec<Slot>,
    pub units: Vec<Unit>,
    pub lines: Vec<Line>,
    /// One for each line.
    pub impulses: Vec<f64>,
    pub inverses: Vec<Matrix6<f64>>,
    jacobians: Vec<Term>,
    responses: Vec<Term>,
}

fn span(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

impl System {
    #[inline]
    pub fn jacobians(&self, line: usize) -> &[Term] {
        &self.jacobians[span(&self.lines[line].jacobians)]
    }

    /// `Σ jacobian · v`, with each body's `v` from `velocity`.
    #[inline]
    pub fn along<'a>(&self, line: usize, velocity: impl Fn(usize) -> &'a Spatial) -> f64 {
        let mut products = Spatial::zeros();
        for term in self.jacobians(line) {
            products += term.jacobian.component_mul(velocity(term.body as usize));
        }
        ((products[0] + products[2]) + products[4]) + ((products[1] + products[3]) + products[5])
    }

    /// A line's `u`, at these velocities and this impulse.
    #[inline]
    pub fn rate_at(&self, line: usize, slots: &[Slot], impulse: f64) -> f64 {
        self.along(line, |body| &slots[body].velocity)
            + self.lines[line].bias
            + self.lines[line].compliance * impulse
    }

    /// A line's `u` now.
    #[inline]
    pub fn rate(&self, line: usize) -> f64 {
        self.rate_at(line, &self.slots, self.impulses[line])
    }

    /// A line's `u` with no impulses at all: its entry of `r`.
    #[inline]
    pub fn unloaded_rate(&self, line: usize) -> f64 {
        self.along(line, |body| &self.bodies[body].velocity) + self.lines[line].bias
    }

    /// Changes the velocities as an impulse on a line does.
    #[inline]
    pub fn push(&mut self, line: usize, impulse: f64) {
        if impulse != 0.0 {
            for term in &self.responses[span(&self.lines[line].responses)] {
                self.slots[term.body as usize].velocity += term.jacobian * impulse;
            }
        }
    }

    /// Gives a line a new impulse, and keeps the velocities true to it.
    #[inline]
    pub fn set_impulse(&mut self, line: usize, impulse: f64) {
        let old = std::mem::replace(&mut self.impulses[line], impulse);
        self.push(line, impulse - old);
    }

    /// Gives every line a new impulse, and works out the velocities afresh.
    pub fn set_impulses(&mut self, impulses: &[f64]) {
        self.impulses.copy_from_slice(impulses);
        self.refresh_velocities();
    }

    /// `v = v_free + M⁻¹ D γ` over the lines.
    pub fn refresh_velocities(&mut self) {
        parallel::for_each(&mut self.slots, Grain::LIGHT, |body, slot| {
            slot.velocity = self.bodies[body].velocity;
        });
        for line in 0..self.lines.len() {
            self.push(line, self.impulses[line]);
        }
    }

    /// The entry of `N` for two lines, without compliance.
    pub fn coupling(&self, line: usize, other: usize) -> f64 {
        let mut sum = 0.0;
        for term in self.jacobians(line) {
            for response in &self.responses[span(&self.lines[other].responses)] {
                if term.body == response.body {
                    sum += term.jacobian.dot(&response.jacobian);
                }
            }
        }
        sum
    }

    /// A body's block of the mass matrix.
    pub fn mass(&self, body: usize) -> Block {
        let Body {
            inverse_mass,
            inverse_inertia,
            ..
        } = self.bodies[body];
        let mut block = Block::from_diagonal_element(1.0 / inverse_mass);
        // Scaled first, as the determinant of a very heavy body's inverse inertia would underflow.
        let inertia = (inverse_inertia / inverse_mass)
            .try_inverse()
            .unwrap_or_default()
            / inverse_mass;
        block.fixed_view_mut::<3, 3>(3, 3).copy_from(&inertia);
        block
    }
}

/// A contact's three entries of a list by line.
#[inline]
pub fn triple(values: &[f64], first: usize) -> Vector3<f64> {
    Vector3::from_column_slice(&values[first..first + 3])
}
