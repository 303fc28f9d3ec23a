//! Post-stabilisation: a second, frictionless solve for the way that the bodies move in this step.
//!
//! It starts from the new velocities and asks that every gap be closed at the step's end.
//! The bodies move by its answer, and keep the velocities of the first solve.

use nalgebra::Vector3;
use trunnion_ccp::parallel::{self, Grain};
use trunnion_ccp::{self as ccp, Outcome, Problem, Row, Solver};

use super::gaps::is_sunk;
use super::{StepError, check_finite};
use crate::rows::Correction;
use crate::{BodyId, SolverSettings, Stabilization, World};

/// The most that one step takes out of an overlap, as a share of the smaller shape's radius.
/// Beyond it the contact's normal is no guide.
const LONGEST_PUSH: f64 = 0.2;
/// What is left of an error is taken out by the next step.
const TOLERANCE: f64 = 1e-4;

#[derive(Clone, Debug, Default)]
pub(super) struct Corrector {
    pub problem: Problem,
    solver: Solver,
}

impl World {
    pub(super) fn correct_positions(&mut self) -> Result<(), StepError> {
        let Stabilization::Post { iterations } = self.settings.stabilization else {
            return Ok(());
        };
        self.report.corrected = iterations > 0 && self.flag_faulty_islands();
        if !self.report.corrected {
            return Ok(());
        }
        self.build_correction();
        let Corrector { problem, solver } = &mut self.scratch.correction;
        let settings = SolverSettings {
            tolerance: TOLERANCE,
            warm_start: 0.0,
            ..SolverSettings::default().with_iterations(iterations)
        };
        solver.solve(problem, &settings, false)?;
        for island in solver
            .islands()
            .filter(|island| island.outcome == Outcome::Jammed)
        {
            // What cannot be made to fit stays as it is.
            for &body in island.bodies {
                problem.bodies[body as usize] = self.scratch.problem.bodies[body as usize];
                self.report.jammed.push(BodyId(body));
            }
        }
        check_finite(problem)
    }

    /// Flags each island with a deep overlap or an open joint. Returns whether there is any.
    fn flag_faulty_islands(&mut self) -> bool {
        let scratch = &mut self.scratch;
        scratch.flags.clear();
        scratch.flags.resize(scratch.solver.islands().len(), false);
        let is_open =
            |correction: &Correction| matches!(correction, Correction::Holds(left) if *left != 0.0);
        if !scratch.overlaps.any_sunk && !parallel::any(&scratch.corrections, Grain::LIGHT, is_open)
        {
            return false;
        }
        let contacts = self.collisions.contacts().iter().enumerate();
        let sunk = contacts.filter(|(index, contact)| {
            is_sunk(contact, &scratch.companies)
                && scratch.problem.contacts[*index].compliance == 0.0
        });
        let open = scratch.corrections.iter().enumerate();
        let open = open.filter(|(_, correction)| is_open(correction));
        let bodies = sunk.flat_map(|(_, contact)| contact.bodies).chain(
            open.flat_map(|(row, _)| scratch.problem.terms(row).iter().map(|term| term.body)),
        );
        for island in bodies.filter_map(|body| scratch.solver.island_of(body)) {
            scratch.flags[island] = true;
        }
        scratch.flags.contains(&true)
    }

    fn build_correction(&mut self) {
        let scratch = &mut self.scratch;
        let (solved, second) = (&scratch.problem, &mut scratch.correction.problem);
        let is_flagged = |body: u32| {
            scratch
                .solver
                .island_of(body)
                .is_some_and(|island| scratch.flags[island])
        };
        second.clear();
        second.bodies.extend_from_slice(&solved.bodies);
        for (contact, row) in self.collisions.contacts().iter().zip(&solved.contacts) {
            if row.compliance == 0.0 && row.bodies.into_iter().any(is_flagged) {
                let bias = row.normal
                    * (contact.gap.max(-LONGEST_PUSH * contact.size) / self.settings.step);
                second.contacts.push(ccp::Contact {
                    bias,
                    friction: 0.0,
                    impulse: Vector3::zeros(),
                    ..*row
                });
            }
        }
        for (index, (row, correction)) in solved.rows().iter().zip(&scratch.corrections).enumerate()
        {
            let terms = solved.terms(index);
            if let Correction::Holds(left) = correction
                && terms.iter().any(|term| is_flagged(term.body))
            {
                // A row that gave way under its load keeps that deflection.
                let bias = row.bias + row.compliance * row.impulse + left;
                second.push_row(
                    Row {
                        bias,
                        impulse: 0.0,
                        ..*row
                    },
                    terms.iter().copied(),
                );
            }
        }
    }
}
