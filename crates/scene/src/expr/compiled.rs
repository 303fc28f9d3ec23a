//! A compiled expression.

use std::sync::Arc;

use super::{
    Variable,
    node::{Memory, Node},
};
use crate::Dimension;

/// A compiled expression. Evaluating it allocates nothing, and a clone shares the code.
///
/// The running totals of its `integral`s, and the states of its filters and delays, belong to the caller, who keeps
/// [`integral_count`](Self::integral_count) numbers for it that start at zero.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Expr {
    pub(super) root: Node,
    /// The operations that have a state, inner ones first.
    pub(super) memories: Arc<[Memory]>,
    pub(super) dimension: Dimension,
}

impl Expr {
    /// The number of running totals that the expression needs.
    pub fn integral_count(&self) -> usize {
        self.memories.last().map_or(0, Memory::end)
    }

    /// How many of its first totals mean the same as those of `earlier`, and so can be taken over.
    pub fn totals_shared_with(&self, earlier: &Self) -> usize {
        let pairs = self.memories.iter().zip(&*earlier.memories);
        let shared = pairs.take_while(|(new, old)| new.kind.continues(old.kind));
        shared.last().map_or(0, |(new, _)| new.end())
    }

    /// The value, if it never changes.
    pub fn constant(&self) -> Option<f64> {
        self.root.constant()
    }

    /// The dimension of the value, as inferred from its units and from the field that holds it.
    pub fn dimension(&self) -> Dimension {
        self.dimension
    }

    /// Whether the value changes with time alone: it holds `t`, an `integral` or a filter.
    pub fn uses_time(&self) -> bool {
        let mut found = false;
        self.visit(&mut |node| {
            found |= matches!(node, Node::Time | Node::Samples(_) | Node::Total(_))
        });
        found
    }

    /// The value at a time, given the value of each variable and the integrals' running totals.
    pub(crate) fn value(&self, time: f64, read: &impl Fn(Variable) -> f64, totals: &[f64]) -> f64 {
        self.root.eval(time, read, totals)
    }

    /// Advances each state by a step whose middle is at `time`.
    pub(crate) fn integrate(
        &self,
        time: f64,
        read: &impl Fn(Variable) -> f64,
        step: f64,
        totals: &mut [f64],
    ) {
        let room = totals.len();
        for memory in self.memories.iter().filter(|memory| memory.end() <= room) {
            let (kind, slot) = (memory.kind, memory.slot);
            let at = |instant: f64| memory.argument.eval(time + instant * step, read, totals);
            let input = at(kind.instant());
            let is_first = kind.starts_at_argument() && totals[slot + 1] == 0.0;
            let initial = if is_first { at(-0.5) } else { 0.0 };
            kind.advance(input, initial, step, &mut totals[slot..memory.end()]);
        }
    }

    pub(crate) fn variables(&self) -> Vec<Variable> {
        let mut variables = Vec::new();
        self.visit(&mut |node| {
            if let Node::Variable(variable) = node {
                variables.push(*variable);
            }
        });
        variables
    }

    fn visit(&self, visitor: &mut impl FnMut(&Node)) {
        let arguments = self.memories.iter().map(|memory| &memory.argument);
        for node in arguments.chain([&self.root]) {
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
