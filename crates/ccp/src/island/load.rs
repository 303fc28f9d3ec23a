//! Copies an island out of the whole problem.

use nalgebra::{Matrix3, Matrix6, Vector2, Vector3};

use super::{Cone, Elimination, Kind, Line, Slot, System, Unit};
use crate::parallel::{self, Grain};
use crate::partition::Part;
use crate::{Body, Spatial, Term, cone};

impl System {
    /// Starts anew with the island's bodies, at their free velocities.
    pub fn load_bodies(&mut self, part: &Part) {
        let count = part.bodies.len() + 1;
        self.bodies.resize(count, Body::default());
        self.slots.resize(count, Slot::default());
        let places = (part.bodies, (&mut self.bodies[1..], &mut self.slots[1..]));
        parallel::for_runs(places, Grain::MEDIUM, |(sources, (bodies, slots))| {
            for (&source, (body, slot)) in sources.iter().zip(bodies.iter_mut().zip(slots)) {
                *body = part.problem.bodies[source as usize];
                let moment = body.inverse_inertia[0];
                let is_round = body.inverse_inertia == Matrix3::from_diagonal_element(moment);
                *slot = Slot {
                    velocity: body.velocity,
                    inverse_mass: body.inverse_mass,
                    inverse_moment: if is_round { moment } else { -1.0 },
                };
            }
        });
        self.units.clear();
        self.lines.clear();
        self.impulses.clear();
        self.inverses.clear();
        self.jacobians.clear();
        self.responses.clear();
    }

    /// Adds the general rows that `wanted` picks by their index, starting from a share of their impulses.
    pub fn load_rows(
        &mut self,
        part: &Part,
        joints: &Elimination,
        warm_start: f64,
        wanted: impl Fn(usize) -> bool,
    ) {
        let first_unit = self.units.len();
        for &source in part.rows.iter().filter(|&&row| wanted(row as usize)) {
            let row = &part.problem.rows()[source as usize];
            let impulse = (row.impulse * warm_start)
                .max(row.bounds[0])
                .min(row.bounds[1]);
            let first = self.push_line(
                part,
                joints,
                part.problem.terms(source as usize),
                [row.bias, row.compliance, impulse],
            );
            match self.units[first_unit..].last_mut() {
                Some(Unit {
                    source: start,
                    kind: Kind::Equalities { count, .. },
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
                        Kind::Equalities {
                            count: 1,
                            inverse: 0,
                        }
                    } else {
                        Kind::Bounded(row.bounds)
                    };
                    self.units.push(Unit {
                        first,
                        source,
                        kind,
                    });
                }
            }
        }
    }

    /// Adds a contact with an impulse, which it does not apply to the velocities.
    pub fn load_contact(
        &mut self,
        part: &Part,
        joints: &Elimination,
        source: u32,
        impulse: Vector3<f64>,
    ) {
        let contact = &part.problem.contacts[source as usize];
        let [across, beside] = cone::tangents(&contact.normal);
        let frame = [contact.normal, across, beside];
        let impulse = cone::clip(
            Vector3::from(frame.map(|axis| axis.dot(&impulse))),
            contact.friction,
        );
        let first = self.lines.len();
        for (index, axis) in frame.iter().enumerate() {
            let compliance = if index == 0 { contact.compliance } else { 0.0 };
            self.push_line(
                part,
                joints,
                &contact.terms(axis),
                [axis.dot(&contact.bias), compliance, impulse[index]],
            );
        }
        let [normal, across, beside] = [0, 1, 2].map(|index| self.lines[first + index].weight);
        let largest = (across + beside) / 2.0
            + Vector2::new((across - beside) / 2.0, self.coupling(first + 1, first + 2)).norm();
        self.lines[first + 1..]
            .iter_mut()
            .for_each(|line| line.weight = largest);
        let coupling = Vector2::new(
            self.coupling(first + 1, first),
            self.coupling(first + 2, first),
        );
        let cone = Cone {
            friction: contact.friction,
            coupling,
            eta: 3.0 / (normal + across + beside),
        };
        self.units.push(Unit {
            first,
            source,
            kind: Kind::Contact(cone),
        });
    }

    #[inline(always)]
    fn push_line(
        &mut self,
        part: &Part,
        joints: &Elimination,
        terms: &[Term],
        [mut bias, compliance, impulse]: [f64; 3],
    ) -> usize {
        let (jacobians, responses) = (self.jacobians.len() as u32, self.responses.len() as u32);
        let (mut weight, mut is_jointed) = (compliance, false);
        for &Term { body, jacobian } in terms {
            let given = &part.problem.bodies[body as usize];
            let body = part.places[body as usize];
            if body == 0 {
                bias += jacobian.dot(&given.velocity);
                continue;
            }
            self.jacobians.push(Term { body, jacobian });
            if joints.holds(body) {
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
        let (line, jacobians, responses) = (
            self.lines.len(),
            jacobians..self.jacobians.len() as u32,
            responses..self.responses.len() as u32,
        );
        // A row that moves nothing gets a weight all the same, so that dividing by it is safe.
        let usable = |weight: f64| if weight > 0.0 { weight } else { 1.0 };
        self.lines.push(Line {
            jacobians,
            responses,
            bias,
            compliance,
            weight: usable(weight),
        });
        if is_jointed {
            self.lines[line].weight = usable(self.coupling(line, line) + compliance);
        }
        self.impulses.push(impulse);
        line
    }

    /// Inverts each block of equalities, for the sweeps.
    pub fn invert_blocks(&mut self) {
        for index in 0..self.units.len() {
            if let Unit {
                first,
                kind: Kind::Equalities { count, .. },
                ..
            } = self.units[index]
            {
                let mut block = Matrix6::identity();
                for row in 0..count {
                    block[(row, row)] = self.lines[first + row].weight;
                    for column in 0..row {
                        block[(row, column)] = self.coupling(first + row, first + column);
                        block[(column, row)] = block[(row, column)];
                    }
                }
                self.units[index].kind = Kind::Equalities {
                    count,
                    inverse: self.inverses.len(),
                };
                self.inverses.push(invert_positive(block));
            }
        }
    }
}

/// Gauss-Jordan elimination of a positive semidefinite matrix. A row that repeats earlier ones is left out.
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
