//! Takes the joints out of a large island, which gets sweeps only.
//!
//! Sweeps pass a load through a joint between a light and a heavy body very slowly. So each
//! mechanism's equalities `J v + b + C γ = 0` are solved beforehand: the mechanism then answers
//! an impulse as a whole, by the matrix `W = (M + Jᵀ C⁻¹ J)⁻¹`.

use super::{System, Unit};
use crate::block_lu::{Block, BlockLu, add_outer};
use crate::partition::{Groups, Part, UnionFind};
use crate::{Spatial, Term};

/// `W` is dense, so a mechanism with more bodies keeps its joints in the sweeps.
const MOST_BODIES: usize = 48;

/// Where a body's column of `W` is.
#[derive(Clone, Copy, Debug)]
struct Column {
    mechanism: usize,
    start: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Elimination {
    /// By body; empty when nothing is eliminated.
    columns: Vec<Option<Column>>,
    blocks: Vec<Block>,
    /// The equalities that were taken out of the system.
    units: Vec<Unit>,
    sets: UnionFind,
    bodies: Groups,
    joints: Groups,
    factors: BlockLu,
    values: Vec<Spatial>,
}

impl Elimination {
    pub fn clear(&mut self) {
        self.columns.clear();
        self.blocks.clear();
        self.units.clear();
    }

    /// Whether a body is part of a mechanism that was eliminated.
    #[inline]
    pub fn holds(&self, body: u32) -> bool {
        matches!(self.columns.get(body as usize), Some(Some(_)))
    }

    /// Adds what an impulse on a body does to all of its mechanism.
    pub fn respond(&self, body: u32, impulse: &Spatial, responses: &mut Vec<Term>) {
        if let Some(column) = self.columns[body as usize] {
            let members = self
                .bodies
                .get(column.mechanism)
                .iter()
                .zip(&self.blocks[column.start..]);
            responses.extend(members.map(|(&body, block)| Term {
                body,
                jacobian: block * impulse,
            }));
        }
    }

    /// Loads the island's rows, with the equalities of each mechanism eliminated.
    pub fn load_rows(&mut self, system: &mut System, part: &Part, warm_start: f64) {
        let is_joint = |row: usize| {
            part.problem.rows()[row].is_equality() && part.problem.rows()[row].compliance > 0.0
        };
        system.load_rows(part, self, warm_start, is_joint);
        if !system.units.is_empty() {
            self.find_mechanisms(system);
            for mechanism in 0..self.bodies.len() {
                if !self.joints.get(mechanism).is_empty()
                    && self.bodies.get(mechanism).len() <= MOST_BODIES
                {
                    self.eliminate(system, mechanism);
                }
            }
            let mut units = std::mem::take(&mut system.units);
            units.retain(|unit| {
                !system
                    .jacobians(unit.first)
                    .iter()
                    .any(|term| self.holds(term.body))
            });
            system.units = units;
        }
        system.load_rows(part, self, warm_start, |row| !is_joint(row));
    }

    /// Groups bodies and units under the first body of their mechanism.
    fn find_mechanisms(&mut self, system: &System) {
        let (count, sets) = (system.bodies.len(), &mut self.sets);
        let leader = |unit: &Unit| {
            system
                .jacobians(unit.first)
                .first()
                .map_or(0, |term| term.body)
        };
        sets.reset(count);
        for unit in &system.units {
            unit.lines()
                .flat_map(|line| system.jacobians(line))
                .for_each(|term| sets.unite(leader(unit), term.body));
        }
        self.bodies
            .sort(count, (0..count as u32).map(|body| sets.find(body)));
        self.joints.sort(
            count,
            system.units.iter().map(|unit| sets.find(leader(unit))),
        );
        self.columns.resize(count, None);
    }

    fn eliminate(&mut self, system: &mut System, mechanism: usize) {
        let Self {
            columns,
            blocks,
            factors,
            values,
            ..
        } = self;
        let (bodies, first_unit) = (self.bodies.get(mechanism), self.units.len());
        self.units.extend(
            self.joints
                .get(mechanism)
                .iter()
                .map(|&unit| system.units[unit as usize]),
        );
        let lines = || self.units[first_unit..].iter().flat_map(Unit::lines);
        let place = |term: &Term| bodies.partition_point(|&body| body < term.body);
        let pairs = |line| {
            let terms = system.jacobians(line);
            terms
                .iter()
                .flat_map(move |a| terms.iter().map(move |b| (line, a, b)))
        };

        factors.reset(bodies.len());
        lines()
            .flat_map(pairs)
            .for_each(|(_, a, b)| factors.link(place(a), place(b)));
        factors.analyse(usize::MAX);
        factors.fill(0.0);
        for (index, &body) in bodies.iter().enumerate() {
            *factors.block(index, index) = system.mass(body as usize);
        }
        for (line, a, b) in lines().flat_map(pairs) {
            add_outer(
                factors.block(place(a), place(b)),
                &(a.jacobian / system.lines[line].compliance),
                &b.jacobian,
            );
        }
        factors.factor();

        for (index, &body) in bodies.iter().enumerate() {
            let start = blocks.len();
            columns[body as usize] = Some(Column { mechanism, start });
            blocks.resize(start + bodies.len(), Block::zeros());
            for axis in 0..6 {
                values.clear();
                values.extend(
                    (0..bodies.len()).map(|other| Spatial::ith(axis, f64::from(other == index))),
                );
                factors.solve(values);
                blocks[start..]
                    .iter_mut()
                    .zip(&*values)
                    .for_each(|(block, value)| block.set_column(axis, value));
            }
        }

        // The free velocities become those that the joints allow.
        values.fill(Spatial::zeros());
        for line in lines() {
            system.impulses[line] = 0.0;
            let impulse = -system.rate(line) / system.lines[line].compliance;
            system
                .jacobians(line)
                .iter()
                .for_each(|term| values[place(term)] += term.jacobian * impulse);
        }
        factors.solve(values);
        for (&body, change) in bodies.iter().zip(&*values) {
            system.bodies[body as usize].velocity += change;
        }
    }

    /// Puts the equalities back into the solved system, with the impulses that they carry.
    pub fn restore(&self, system: &mut System) {
        for unit in &self.units {
            for line in unit.lines() {
                system.impulses[line] = -system.rate(line) / system.lines[line].compliance;
            }
        }
        system.units.extend_from_slice(&self.units);
    }
}
