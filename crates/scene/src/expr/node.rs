//! The compiled form of an expression, and the arithmetic of each operation.

use std::sync::Arc;

use super::{Samples, Variable, stateful::Stateful};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Node {
    Constant(f64),
    Time,
    Variable(Variable),
    /// A measured value, at the present time.
    Samples(Samples),
    /// A number of the expression's state, such as the running total of an integral, by its slot.
    Total(usize),
    /// A probe's reference to itself: the value of the enclosing [`Op::Feedback`].
    Itself,
    Apply(Op, Arc<[Node]>),
    /// Binary operations from left to right, as in `a + b - c`, so that a long sum does not nest.
    /// The first operand's operation is not used.
    Chain(Arc<Vec<(Op, Node)>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Negate,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    And,
    Or,
    Not,
    If,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Atan2,
    Sqrt,
    Exp,
    Ln,
    Abs,
    Sign,
    Floor,
    Ceil,
    Round,
    Mod,
    Hypot,
    Min,
    Max,
    Clamp,
    Smoothstep,
    Table,
    /// This and the next five are compiled to a [`Memory`] once the whole expression is known.
    Integral,
    LowPass,
    Delay,
    Rms,
    Wk,
    Wd,
    /// A memory's value, whether it has started, and the argument that stands in until then.
    Started,
    /// A value that occurs within its own integrals, as in a first-order lag.
    Feedback,
}

/// An operation with a state, which lies in the expression's totals from `slot` on.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Memory {
    pub kind: Stateful,
    pub argument: Node,
    pub slot: usize,
}

impl Memory {
    /// The slot after its last.
    pub fn end(&self) -> usize {
        self.slot + self.kind.size()
    }
}

impl Default for Node {
    fn default() -> Self {
        Self::Constant(0.0)
    }
}

impl Node {
    /// The operation on its arguments, folded to a constant if they are all constant.
    pub fn apply(op: Op, arguments: Vec<Node>) -> Self {
        let is_constant = arguments.iter().all(|node| node.constant().is_some());
        if is_constant && op.stateful(&arguments).is_none() {
            let value = |at: usize| arguments[at].constant().unwrap_or_default();
            return Self::Constant(op.compute(arguments.len(), value));
        }
        Self::Apply(op, arguments.into())
    }

    /// The binary operation on this node and `right`, as one more link if this is a chain.
    pub fn chain(self, op: Op, right: Self) -> Self {
        match self {
            Self::Chain(mut links) => {
                Arc::make_mut(&mut links).push((op, right));
                Self::Chain(links)
            }
            Self::Constant(_) => Self::apply(op, vec![self, right]),
            _ => Self::Chain(Arc::new(vec![(op, self), (op, right)])),
        }
    }

    pub fn constant(&self) -> Option<f64> {
        match *self {
            Self::Constant(value) => Some(value),
            _ => None,
        }
    }

    pub fn eval(&self, time: f64, read: &impl Fn(Variable) -> f64, totals: &[f64]) -> f64 {
        match self {
            Self::Constant(value) => *value,
            Self::Time => time,
            Self::Variable(variable) => read(*variable),
            Self::Samples(samples) => samples.at(time),
            Self::Total(slot) => totals.get(*slot).copied().unwrap_or_default(),
            // Unreachable: `with_totals` has replaced every such node.
            Self::Itself => f64::NAN,
            Self::Apply(op, arguments) => {
                op.compute(arguments.len(), |at| arguments[at].eval(time, read, totals))
            }
            Self::Chain(links) => {
                let eval = |node: &Self| node.eval(time, read, totals);
                links[1..]
                    .iter()
                    .fold(eval(&links[0].1), |left, (op, right)| {
                        op.compute(2, |at| if at == 0 { left } else { eval(right) })
                    })
            }
        }
    }

    fn operands(&self) -> impl Iterator<Item = &Self> {
        let (arguments, links): (&[Self], &[(Op, Self)]) = match self {
            Self::Apply(_, arguments) => (arguments, &[]),
            Self::Chain(links) => (&[], links),
            _ => (&[], &[]),
        };
        arguments.iter().chain(links.iter().map(|link| &link.1))
    }

    pub fn visit(&self, visitor: &mut impl FnMut(&Self)) {
        visitor(self);
        self.operands().for_each(|node| node.visit(visitor));
    }

    /// This node with each stateful operation replaced by its value, and added to the list.
    pub fn with_totals(&self, memories: &mut Vec<Memory>) -> Self {
        match self {
            Self::Apply(op, arguments) if let Some(kind) = op.stateful(arguments) => {
                let argument = arguments[0].with_totals(memories);
                let slot = memories.last().map_or(0, Memory::end);
                let value = match kind.starts_at_argument() {
                    true => Self::Apply(
                        Op::Started,
                        [Self::Total(slot), Self::Total(slot + 1), argument.clone()].into(),
                    ),
                    false => Self::Total(slot),
                };
                memories.push(Memory {
                    kind,
                    argument,
                    slot,
                });
                value
            }
            Self::Apply(Op::Feedback, arguments) => {
                let first = memories.len();
                let value = arguments[0].with_totals(memories);
                for memory in &mut memories[first..] {
                    memory.argument = memory.argument.with_itself_as(&value);
                }
                value
            }
            _ => self.map(|node| node.with_totals(memories)),
        }
    }

    fn with_itself_as(&self, value: &Self) -> Self {
        match self {
            Self::Itself => value.clone(),
            _ => self.map(|node| node.with_itself_as(value)),
        }
    }

    /// The same operation on changed arguments.
    fn map(&self, mut change: impl FnMut(&Self) -> Self) -> Self {
        match self {
            Self::Apply(op, arguments) => Self::Apply(*op, arguments.iter().map(change).collect()),
            Self::Chain(links) => Self::Chain(Arc::new(
                links.iter().map(|(op, node)| (*op, change(node))).collect(),
            )),
            _ => self.clone(),
        }
    }

    /// The number of self-references, not counting those within the operations `except`.
    pub fn self_uses(&self, except: &[Op]) -> usize {
        match self {
            Self::Itself => 1,
            Self::Apply(op, _) if except.contains(op) => 0,
            _ => self.operands().map(|node| node.self_uses(except)).sum(),
        }
    }
}

impl Op {
    /// The state that it keeps, given its arguments, of which only the first may change.
    pub fn stateful(self, arguments: &[Node]) -> Option<Stateful> {
        let setting = arguments.get(1).and_then(Node::constant);
        Some(match self {
            Self::Integral => Stateful::Integral,
            Self::LowPass => Stateful::LowPass(setting?),
            Self::Delay => Stateful::Delay(setting?),
            Self::Rms => Stateful::Rms(setting),
            Self::Wk => Stateful::Wk,
            Self::Wd => Stateful::Wd,
            _ => return None,
        })
    }

    /// The result for `count` arguments, each of which `arg` evaluates on demand.
    fn compute(self, count: usize, arg: impl Fn(usize) -> f64) -> f64 {
        let x = arg(0);
        let rest = (1..count).map(&arg);
        match self {
            Self::Add => x + arg(1),
            Self::Subtract => x - arg(1),
            Self::Multiply => x * arg(1),
            Self::Divide => x / arg(1),
            Self::Power => x.powf(arg(1)),
            Self::Negate => -x,
            Self::Less => f64::from(x < arg(1)),
            Self::LessOrEqual => f64::from(x <= arg(1)),
            Self::Greater => f64::from(x > arg(1)),
            Self::GreaterOrEqual => f64::from(x >= arg(1)),
            Self::Equal => f64::from(x == arg(1)),
            Self::NotEqual => f64::from(x != arg(1)),
            Self::And => f64::from(x != 0.0 && arg(1) != 0.0),
            Self::Or => f64::from(x != 0.0 || arg(1) != 0.0),
            Self::Not => f64::from(x == 0.0),
            Self::If => arg(if x != 0.0 { 1 } else { 2 }),
            Self::Sin => x.sin(),
            Self::Cos => x.cos(),
            Self::Tan => x.tan(),
            Self::Asin => x.asin(),
            Self::Acos => x.acos(),
            Self::Atan => x.atan(),
            Self::Atan2 => x.atan2(arg(1)),
            Self::Sqrt => x.sqrt(),
            Self::Exp => x.exp(),
            Self::Ln => x.ln(),
            Self::Abs => x.abs(),
            Self::Sign if x == 0.0 => 0.0,
            Self::Sign => x.signum(),
            Self::Floor => x.floor(),
            Self::Ceil => x.ceil(),
            Self::Round => x.round(),
            Self::Mod => x.rem_euclid(arg(1)),
            Self::Hypot => rest.fold(x, f64::hypot),
            Self::Min => rest.fold(x, min),
            Self::Max => rest.fold(x, max),
            Self::Clamp => min(max(x, arg(1)), arg(2)),
            Self::Smoothstep => smoothstep(x, arg(1), arg(2)),
            Self::Table => interpolate(x, (1..count).step_by(2).map(|at| (arg(at), arg(at + 1)))),
            // The state may be one between two steps, and so be only partly started.
            Self::Started if arg(1) < 1.0 => x + (1.0 - arg(1)) * arg(2),
            Self::Started | Self::Feedback => x,
            // Unreachable: `with_totals` has replaced them.
            Self::Integral | Self::LowPass | Self::Delay | Self::Rms | Self::Wk | Self::Wd => x,
        }
    }
}

/// The minimum. Unlike `f64::min`, it propagates NaN.
fn min(a: f64, b: f64) -> f64 {
    if b < a || b.is_nan() { b } else { a }
}

fn max(a: f64, b: f64) -> f64 {
    -min(-a, -b)
}

/// Rises from 0 at `from` to 1 at `to` along 3s² − 2s³.
fn smoothstep(from: f64, to: f64, x: f64) -> f64 {
    if from == to {
        return f64::from(x >= to);
    }
    let fraction = ((x - from) / (to - from)).clamp(0.0, 1.0);
    fraction * fraction * (3.0 - 2.0 * fraction)
}

/// Linear interpolation, constant beyond the first and the last point.
fn interpolate(x: f64, points: impl Iterator<Item = (f64, f64)>) -> f64 {
    let mut before = None;
    for (x1, y1) in points {
        if x < x1 {
            return before.map_or(y1, |(x0, y0)| y0 + (y1 - y0) * (x - x0) / (x1 - x0));
        }
        before = Some((x1, y1));
    }
    before.filter(|_| !x.is_nan()).map_or(f64::NAN, |(_, y)| y)
}
