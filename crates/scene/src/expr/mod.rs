//! Expressions with units: read, checked for dimensions, and compiled for evaluation on every step.

mod functions;
mod lexer;
mod node;
mod parser;
mod signal;
mod term;
mod typing;

use std::sync::Arc;

use self::node::Node;
pub use self::signal::*;
pub(crate) use self::{
    functions::FUNCTIONS,
    lexer::{Token, tokens},
    parser::{Vocabulary, compile},
    term::Term,
    typing::Type,
};
use crate::Dimension;

/// A compiled expression. Evaluating it allocates nothing, and a clone shares the code.
///
/// The running totals of its `integral`s belong to the caller, who keeps
/// [`integral_count`](Self::integral_count) numbers for it that start at zero.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Expr {
    root: Node,
    /// What each `integral` sums, inner ones first.
    integrands: Arc<[Node]>,
    dimension: Dimension,
}

impl Expr {
    /// The expression's value. An integral that `totals` lacks counts as zero.
    pub fn eval(&self, signals: &impl Signals, totals: &[f64]) -> f64 {
        self.root.eval(signals.time(), signals, totals)
    }

    /// The number of running totals that the expression needs.
    pub fn integral_count(&self) -> usize {
        self.integrands.len()
    }

    /// Adds the step that has just ended, of `step` seconds, to the running totals.
    ///
    /// Signals count as constant over the step, as the integrator has them, and `t` is its middle.
    pub fn advance(&self, signals: &impl Signals, step: f64, totals: &mut [f64]) {
        let middle = signals.time() - step / 2.0;
        for (slot, integrand) in self.integrands.iter().enumerate().take(totals.len()) {
            totals[slot] += step * integrand.eval(middle, signals, totals);
        }
    }

    /// The value, if it never changes.
    pub fn constant(&self) -> Option<f64> {
        self.root.constant()
    }

    /// The dimension of the value, as far as its units and its place tell.
    pub fn dimension(&self) -> Dimension {
        self.dimension
    }

    /// Whether the value changes with time alone: it holds `t` or an `integral`.
    pub fn uses_time(&self) -> bool {
        let mut found = false;
        self.visit(&mut |node| found |= matches!(node, Node::Time | Node::Total(_)));
        found
    }

    /// The inputs and signals that the expression reads.
    pub fn signals(&self) -> Vec<Signal> {
        let mut signals = Vec::new();
        self.visit(&mut |node| {
            if let Node::Signal(signal) = node {
                signals.push(*signal);
            }
        });
        signals
    }

    fn visit(&self, visitor: &mut impl FnMut(&Node)) {
        for node in self.integrands.iter().chain([&self.root]) {
            node.visit(visitor);
        }
    }
}

impl From<f64> for Expr {
    fn from(value: f64) -> Self {
        Self {
            root: Node::Constant(value),
            ..Self::default()
        }
    }
}
