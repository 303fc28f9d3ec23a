//! Copies an island out of the whole problem.

use nalgebra::{Matrix6, Vector2, Vector3};

use super::elimination::Elimination;
use super::system::{BlockKind, Cone, ConstraintBlock, ScalarRow, SolverBody, System};
use crate::cone;
use crate::growth;
use crate::lanes::octet::Octet;
use crate::measure::squared_speed;
use crate::parallel::{self, Grain};
use crate::partition::IslandView;
use crate::problem::{Spatial, Term};

impl System {
    /// Empties the system, and loads the island's bodies at their free velocities.
    pub fn load_bodies(&mut self, view: &IslandView) {
        let count = view.bodies.len() + 1;
        growth::resize(&mut self.free, count);
        growth::resize(&mut self.solver_bodies, count);
        let given = |source: u32| &view.problem.bodies[source as usize];
        let copy =
            |(sources, (free, present)): (&[u32], (&mut [SolverBody], &mut [SolverBody]))| {
                let (mut liveliest, mut is_isotropic) = (0.0_f64, true);
                for (&source, (free, present)) in sources.iter().zip(free.iter_mut().zip(present)) {
                    [*free, *present] = [SolverBody::new(given(source)); 2];
                    liveliest = liveliest.max(squared_speed(given(source)));
                    is_isotropic &= free.inverse_moment >= 0.0;
                }
                (liveliest, is_isotropic)
            };
        let tables = (&mut self.free[1..], &mut self.solver_bodies[1..]);
        let merge = |a: (f64, bool), b: (f64, bool)| (a.0.max(b.0), a.1 && b.1);
        let is_isotropic;
        (self.liveliest, is_isotropic) =
            parallel::fold((view.bodies, tables), Grain::MEDIUM, copy, merge);
        let inertia = |body: usize| match body {
            0 => Octet::ZERO,
            _ => Octet::symmetric(&given(view.bodies[body - 1]).inverse_inertia),
        };
        let count = if is_isotropic { 0 } else { count };
        parallel::fill(&mut self.inertias, count, Grain::LIGHT, inertia);
        self.blocks.clear();
        self.rows.clear();
        self.impulses.clear();
        self.inverses.clear();
        self.jacobians.clear();
        self.responses.clear();
    }

    /// Adds the general rows that `wanted` picks by their index, with `warm_start` times their
    /// impulses.
    pub fn load_rows(
        &mut self,
        view: &IslandView,
        joints: &Elimination,
        warm_start: f64,
        wanted: impl Fn(usize) -> bool,
    ) {
        let first_block = self.blocks.len();
        for &source in view.rows.iter().filter(|&&row| wanted(row as usize)) {
            let row = &view.problem.rows()[source as usize];
            let impulse = row.clip(row.impulse * warm_start);
            let first = self.push_row(
                view,
                joints,
                view.problem.terms(source as usize),
                [row.bias, row.compliance, impulse],
            );
            match self.blocks[first_block..].last_mut() {
                Some(ConstraintBlock {
                    source: start,
                    kind: BlockKind::Equalities { count, .. },
                    ..
                }) if row.is_equality()
                    && row.continues_block
                    && *count < 6
                    && *start + *count as u32 == source =>
                {
                    *count += 1
                }
                _ => {
                    let kind = if row.is_equality() {
                        BlockKind::Equalities {
                            count: 1,
                            inverse: 0,
                        }
                    } else {
                        BlockKind::Bounded(row.bounds)
                    };
                    self.blocks.push(ConstraintBlock {
                        first,
                        source,
                        kind,
                    });
                }
            }
        }
    }

    /// Adds all general rows, with the equalities of each mechanism eliminated.
    pub fn load_rows_eliminating_joints(
        &mut self,
        view: &IslandView,
        joints: &mut Elimination,
        warm_start: f64,
    ) {
        let is_joint = |index: usize| {
            let row = &view.problem.rows()[index];
            row.is_equality() && row.compliance > 0.0
        };
        self.load_rows(view, joints, warm_start, is_joint);
        joints.eliminate_all(self);
        self.load_rows(view, joints, warm_start, |index| !is_joint(index));
    }

    /// Adds a contact with an impulse, which it does not apply to the velocities.
    pub fn load_contact(
        &mut self,
        view: &IslandView,
        joints: &Elimination,
        source: u32,
        impulse: Vector3<f64>,
    ) {
        let contact = &view.problem.contacts[source as usize];
        let [across, beside] = cone::tangents(&contact.normal);
        let frame = [contact.normal, across, beside];
        let impulse = cone::clip(
            Vector3::from(frame.map(|axis| axis.dot(&impulse))),
            contact.friction,
        );
        let first = self.rows.len();
        for (index, axis) in frame.iter().enumerate() {
            let compliance = if index == 0 { contact.compliance } else { 0.0 };
            self.push_row(
                view,
                joints,
                &contact.terms(axis),
                [axis.dot(&contact.bias), compliance, impulse[index]],
            );
        }
        let [normal, across, beside] = [0, 1, 2].map(|index| self.rows[first + index].weight);
        let largest = (across + beside) / 2.0
            + Vector2::new((across - beside) / 2.0, self.coupling(first + 1, first + 2)).norm();
        self.rows[first + 1..]
            .iter_mut()
            .for_each(|row| row.weight = largest);
        let coupling = Vector2::new(
            self.coupling(first + 1, first),
            self.coupling(first + 2, first),
        );
        let cone = Cone {
            friction: contact.friction,
            coupling,
            eta: 3.0 / (normal + across + beside),
        };
        self.blocks.push(ConstraintBlock {
            first,
            source,
            kind: BlockKind::Contact(cone),
        });
    }

    #[inline(always)]
    fn push_row(
        &mut self,
        view: &IslandView,
        joints: &Elimination,
        terms: &[Term],
        [mut bias, compliance, impulse]: [f64; 3],
    ) -> usize {
        let (jacobians, responses) = (self.jacobians.len() as u32, self.responses.len() as u32);
        let (mut weight, mut is_jointed) = (compliance, false);
        for &Term { body, jacobian } in terms {
            let given = &view.problem.bodies[body as usize];
            let body = view.local_ids[body as usize];
            if body == 0 {
                bias += jacobian.dot(&given.velocity);
                continue;
            }
            self.jacobians.push(Term { body, jacobian });
            if joints.contains(body) {
                joints.respond(body, &jacobian, &mut self.responses);
                is_jointed = true;
            } else {
                let response = given.response(&jacobian);
                weight += response.dot(&jacobian);
                self.responses.push(Term {
                    body,
                    jacobian: response,
                });
            }
        }
        let (row, jacobians, responses) = (
            self.rows.len(),
            jacobians..self.jacobians.len() as u32,
            responses..self.responses.len() as u32,
        );
        // A row that moves nothing gets a weight of one, so that dividing by it is safe.
        let usable = |weight: f64| if weight > 0.0 { weight } else { 1.0 };
        self.rows.push(ScalarRow {
            jacobians,
            responses,
            bias,
            compliance,
            weight: usable(weight),
        });
        if is_jointed {
            self.rows[row].weight = usable(self.coupling(row, row) + compliance);
        }
        self.impulses.push(impulse);
        row
    }

    /// Inverts each block of equalities, for the sweeps.
    pub fn invert_blocks(&mut self) {
        for index in 0..self.blocks.len() {
            if let ConstraintBlock {
                first,
                kind: BlockKind::Equalities { count, .. },
                ..
            } = self.blocks[index]
            {
                let mut block = Matrix6::identity();
                for row in 0..count {
                    block[(row, row)] = self.rows[first + row].weight;
                    for column in 0..row {
                        block[(row, column)] = self.coupling(first + row, first + column);
                        block[(column, row)] = block[(row, column)];
                    }
                }
                self.blocks[index].kind = BlockKind::Equalities {
                    count,
                    inverse: self.inverses.len(),
                };
                self.inverses.push(invert_positive(block));
            }
        }
    }
}

/// Inverts a positive semidefinite matrix by Gauss-Jordan elimination, leaving out linearly
/// dependent rows.
fn invert_positive(mut matrix: Matrix6<f64>) -> Matrix6<f64> {
    let diagonal = matrix.diagonal();
    for pivot in 0..6 {
        let mut column = matrix.column(pivot).into_owned();
        let inverse = if column[pivot] > 1e-13 * diagonal[pivot] {
            1.0 / column[pivot]
        } else {
            0.0
        };
        column[pivot] = -1.0;
        matrix.set_column(pivot, &Spatial::ith(pivot, 1.0));
        for mut target in matrix.column_iter_mut() {
            let factor = std::mem::take(&mut target[pivot]) * inverse;
            target -= column * factor;
        }
    }
    matrix
}
