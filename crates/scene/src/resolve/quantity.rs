//! Reads one quantity by the schema's rules for it.

use super::Lookup;
use crate::{
    Problem, Signal, SolverSignal, Value,
    expr::{Term, Type, compile},
    format_number,
    problem::excerpt,
    schema::{Bounds, Quantity},
    syntax::Form,
};

impl Lookup<'_> {
    /// The quantity, fitted to the type that its place needs.
    pub fn quantity(self, value: &Value, rules: Quantity, needed: Type) -> Result<Term, Problem> {
        let term = match (value.as_number(), value.as_text()) {
            (Some(number), _) => Term::number(number, Type::NUMBER),
            (_, Some(text)) => compile(
                &text,
                &Self {
                    live: rules.live,
                    ..self
                },
            )?,
            _ if value.form() == Form::Word && value.as_bool().is_none() => {
                return Err(
                    expected("a number", value).advise("Put an expression between double quotes.")
                );
            }
            _ => return Err(expected("a number, or an expression in quotes", value)),
        };
        let term = term.fit(needed)?;
        match term.constant() {
            Some(number) if !number.is_finite() => {
                let problem = Problem::error(format!(
                    "{} is not a finite number",
                    excerpt(&value.to_string())
                ));
                Err(problem
                    .advise("Look for a division by zero, or the root of a negative number."))
            }
            Some(number) if !rules.bounds.allow(number) => Err(out_of_bounds(number, rules.bounds)),
            None if !rules.live => Err(Problem::error(
                "this field is constant, so it can use parameters only",
            )),
            _ => Ok(term),
        }
    }
}

/// Refuses what differs from run to run, in an expression that acts on the simulation.
pub(super) fn repeatable(term: Term) -> Result<Term, Problem> {
    match term.reads(|signal| signal == Signal::Solver(SolverSignal::StepMs)) {
        true => Err(Problem::error(
            "`solver.step_ms` differs from run to run, so only a probe can use it",
        )),
        false => Ok(term),
    }
}

fn out_of_bounds(number: f64, bounds: Bounds) -> Problem {
    Problem::error(format!(
        "it is {}, but must be {bounds}",
        format_number(number, 9)
    ))
}

/// The problem with a value of the wrong kind. The parser has reported one that is not RON.
pub(super) fn expected(wanted: &str, found: &Value) -> Problem {
    let mut problem = Problem::error(format!(
        "expected {wanted}, found `{}`",
        excerpt(&found.to_string())
    ));
    match found.as_tag() {
        Some("Some") => problem = problem.advise("Write the value without `Some(…)`."),
        Some("None") => problem = problem.advise("Leave the field out."),
        _ if found.form() == Form::Invalid => problem.severity = crate::Severity::Note,
        _ => {}
    }
    problem
}
