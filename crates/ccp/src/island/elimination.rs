//! Eliminates the joints of a large island, which is solved by sweeps only.
//!
//! Sweeps pass a load through a joint between a light and a heavy body very slowly. So each
//! mechanism's equalities `J v + b + C γ = 0` are solved beforehand: the mechanism then responds to
//! an impulse as a whole, by the matrix `W = (M + Jᵀ C⁻¹ J)⁻¹`.

use fearless_simd::{Level, dispatch};
use nalgebra::Matrix6;

use super::system::{ConstraintBlock, System};
use crate::block_lu::{BlockLu, mass_block};
use crate::lanes::octet::Octet;
use crate::partition::{Groups, UnionFind};
use crate::problem::{Spatial, Term};

/// The largest mechanism to eliminate, as `W` is dense. A larger one keeps its joints in the
/// sweeps.
const MAX_BODIES: usize = 48;

/// The location of a body's block column of `W`.
#[derive(Clone, Copy, Debug)]
struct Column {
    mechanism: usize,
    start: usize,
}

/// The eliminated mechanisms of one island.
#[derive(Clone, Debug, Default)]
pub struct Elimination {
    /// By body; empty when nothing is eliminated.
    columns: Vec<Option<Column>>,
    inverse_blocks: Vec<Matrix6<f64>>,
    /// The equalities that were taken out of the system.
    equalities: Vec<ConstraintBlock>,
    sets: UnionFind,
    bodies: Groups,
    joints: Groups,
    factors: BlockLu,
    values: Vec<Octet>,
}

impl Elimination {
    pub fn clear(&mut self) {
        self.columns.clear();
        self.inverse_blocks.clear();
        self.equalities.clear();
    }

    /// Whether a body is part of a mechanism that was eliminated.
    #[inline]
    pub fn contains(&self, body: u32) -> bool {
        matches!(self.columns.get(body as usize), Some(Some(_)))
    }

    /// Appends the velocity change of each body of a mechanism, for an impulse on one of them.
    pub fn respond(&self, body: u32, impulse: &Spatial, responses: &mut Vec<Term>) {
        if let Some(column) = self.columns[body as usize] {
            let members = self
                .bodies
                .get(column.mechanism)
                .iter()
                .zip(&self.inverse_blocks[column.start..]);
            responses.extend(members.map(|(&body, block)| Term {
                body,
                jacobian: block * impulse,
            }));
        }
    }

    /// Eliminates the mechanisms of a system that so far holds only compliant equalities.
    pub fn eliminate_all(&mut self, system: &mut System) {
        if system.blocks.is_empty() {
            return;
        }
        self.find_mechanisms(system);
        for mechanism in 0..self.bodies.len() {
            if !self.joints.get(mechanism).is_empty()
                && self.bodies.get(mechanism).len() <= MAX_BODIES
            {
                self.eliminate(system, mechanism);
            }
        }
        let mut blocks = std::mem::take(&mut system.blocks);
        blocks.retain(|block| {
            !system
                .jacobians(block.first)
                .iter()
                .any(|term| self.contains(term.body))
        });
        system.blocks = blocks;
    }

    /// Groups bodies and constraint blocks by the lowest body of their mechanism.
    fn find_mechanisms(&mut self, system: &System) {
        let (count, sets) = (system.free.len(), &mut self.sets);
        let first_body = |block: &ConstraintBlock| {
            system
                .jacobians(block.first)
                .first()
                .map_or(0, |term| term.body)
        };
        sets.reset(count);
        for block in &system.blocks {
            block
                .rows()
                .flat_map(|row| system.jacobians(row))
                .for_each(|term| sets.unite(first_body(block), term.body));
        }
        self.bodies
            .sort(count, (0..count as u32).map(|body| sets.find(body)));
        self.joints.sort(
            count,
            system
                .blocks
                .iter()
                .map(|block| sets.find(first_body(block))),
        );
        self.columns.resize(count, None);
    }

    /// Computes one mechanism's `W`, and projects its free velocities onto its joints.
    fn eliminate(&mut self, system: &mut System, mechanism: usize) {
        let Self {
            columns,
            inverse_blocks,
            factors,
            values,
            ..
        } = self;
        let (bodies, first_block) = (self.bodies.get(mechanism), self.equalities.len());
        self.equalities.extend(
            self.joints
                .get(mechanism)
                .iter()
                .map(|&block| system.blocks[block as usize]),
        );
        let rows = || {
            self.equalities[first_block..]
                .iter()
                .flat_map(ConstraintBlock::rows)
        };
        let position = |term: &Term| bodies.partition_point(|&body| body < term.body);
        let pairs = |row| {
            let terms = system.jacobians(row);
            terms
                .iter()
                .flat_map(move |a| terms.iter().map(move |b| (row, a, b)))
        };

        for (_, a, b) in rows().flat_map(pairs) {
            factors.pattern.link(position(a) as u32, position(b) as u32);
        }
        factors.pattern.analyze(bodies.len(), usize::MAX);
        factors.start(|index| mass_block(&system.body(bodies[index] as usize)));
        for (row, a, b) in rows().flat_map(pairs) {
            let stiff = a.jacobian / system.rows[row].compliance;
            for (column, factor) in factors
                .block(position(a), position(b))
                .iter_mut()
                .zip(&b.jacobian)
            {
                *column = Octet::new(&(column.spatial() + stiff * *factor));
            }
        }
        let level = Level::new();
        dispatch!(level, simd => factors.factor(simd));
        let mut solve =
            |values: &mut [Octet]| dispatch!(level, simd => factors.solve(simd, values));

        for (index, &body) in bodies.iter().enumerate() {
            let start = inverse_blocks.len();
            columns[body as usize] = Some(Column { mechanism, start });
            inverse_blocks.resize(start + bodies.len(), Matrix6::zeros());
            for axis in 0..6 {
                values.clear();
                values.resize(bodies.len(), Octet::ZERO);
                values[index].0[axis] = 1.0;
                solve(values);
                inverse_blocks[start..]
                    .iter_mut()
                    .zip(&*values)
                    .for_each(|(block, value)| block.set_column(axis, &value.spatial()));
            }
        }

        // The free velocities become those that the joints allow.
        values.fill(Octet::ZERO);
        for row in rows() {
            system.impulses[row] = 0.0;
            let impulse = -system.rate(row) / system.rows[row].compliance;
            for term in system.jacobians(row) {
                let value = &mut values[position(term)];
                *value = Octet::new(&(value.spatial() + term.jacobian * impulse));
            }
        }
        solve(values);
        for (&body, change) in bodies.iter().zip(&*values) {
            system.free[body as usize].velocity += change.spatial();
        }
    }

    /// Puts the equalities back into the solved system, with the impulses that they carry.
    pub fn restore(&self, system: &mut System) {
        for block in &self.equalities {
            for row in block.rows() {
                system.impulses[row] = -system.rate(row) / system.rows[row].compliance;
            }
        }
        system.blocks.extend_from_slice(&self.equalities);
    }
}
