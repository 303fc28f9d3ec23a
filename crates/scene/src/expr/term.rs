//! A type-checked subexpression, and the typing rules of each operation.

use super::{
    Expr, Samples, Variable,
    node::{Node, Op},
    typing::Type,
};
use crate::{Diagnostic, Dimension, limits};

/// What a function that keeps a history counts toward the limit on operations, which thus bounds
/// an expression's memory too.
const HISTORY_OPERATIONS: usize = 500;

/// Compiled code with its type. Each name in an expression resolves to one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Term {
    node: Node,
    pub kind: Type,
    depth: usize,
    operations: usize,
}

impl Term {
    pub fn number(value: f64, kind: Type) -> Self {
        Self::leaf(Node::Constant(value), kind)
    }

    pub fn variable(variable: Variable, kind: Type) -> Self {
        Self::leaf(Node::Variable(variable), kind)
    }

    pub fn samples(samples: Samples, kind: Type) -> Self {
        Self::leaf(Node::Samples(samples), kind)
    }

    pub fn time() -> Self {
        Self::leaf(Node::Time, Type::TIME)
    }

    /// A probe's reference to itself, which [`Self::fed_back`] later binds.
    pub fn itself() -> Self {
        Self::leaf(Node::Itself, Type::UNKNOWN)
    }

    /// Binds [`Self::itself`] to this term. A self-reference is allowed only within an integral.
    pub fn fed_back(self) -> Result<Self, Diagnostic> {
        if self.node.self_uses(&[Op::Feedback, Op::Integral]) > 0 {
            return Err(
                Diagnostic::error("it uses itself outside an `integral`").with_help(
                    "A probe `s` that follows `a` smoothly is `integral((a - s) / 0.1 s)`.",
                ),
            );
        }
        match self.node.self_uses(&[Op::Feedback]) {
            0 => Ok(self),
            uses => {
                let operations = self.operations.saturating_mul(1 + uses);
                Self::apply(Op::Feedback, vec![Self { operations, ..self }])
            }
        }
    }

    fn leaf(node: Node, kind: Type) -> Self {
        Self {
            node,
            kind,
            depth: 0,
            operations: 0,
        }
    }

    pub fn constant(&self) -> Option<f64> {
        self.node.constant()
    }

    /// Whether it reads a variable that `test` accepts.
    pub fn reads(&self, test: impl Fn(Variable) -> bool) -> bool {
        let mut found = false;
        self.node.visit(&mut |node| {
            found |= matches!(node, Node::Variable(variable) if test(*variable))
        });
        found
    }

    /// Checks this term against the type that its field requires.
    pub fn fit(self, needed: Type) -> Result<Self, Diagnostic> {
        let mut kind = self.kind.fit(needed)?;
        kind.assumed = kind.assumed.or(self.kind.assumed);
        Ok(Self { kind, ..self })
    }

    /// This term as the value of a name. See [`Type::named`].
    pub fn named(self) -> Self {
        Self {
            kind: self.kind.named(),
            ..self
        }
    }

    pub fn finish(&self) -> Expr {
        let mut memories = Vec::new();
        let root = self.node.with_totals(&mut memories);
        Expr {
            root,
            memories: memories.into(),
            dimension: self.kind.dimension,
        }
    }

    /// Applies an operation. The caller has checked the number of arguments.
    pub(super) fn apply(op: Op, arguments: Vec<Self>) -> Result<Self, Diagnostic> {
        let depth = 1 + arguments.iter().map(|term| term.depth).max().unwrap_or(0);
        let result = Self::check(op, &arguments, depth)?;
        let nodes = arguments.into_iter().map(|term| term.node).collect();
        Ok(result.with_node(Node::apply(op, nodes)))
    }

    /// Applies the next operator of a row such as `a + b - c` to the result so far, without nesting it deeper.
    pub(super) fn chain(self, op: Op, right: Self) -> Result<Self, Diagnostic> {
        let is_new = !matches!(self.node, Node::Chain(_));
        let depth = (self.depth + usize::from(is_new)).max(1 + right.depth);
        let operands = [self, right];
        let result = Self::check(op, &operands, depth)?;
        let [left, right] = operands;
        Ok(result.with_node(left.node.chain(op, right.node)))
    }

    /// The type and the size of an operation's result, which has no code yet.
    fn check(op: Op, arguments: &[Self], depth: usize) -> Result<Self, Diagnostic> {
        let mut kind = result_type(op, arguments)?;
        let inherited = arguments.iter().find_map(|term| term.kind.assumed);
        kind.assumed = kind.assumed.or(inherited);
        let own = match (op, arguments.len()) {
            (Op::Delay | Op::Rms, 2) => HISTORY_OPERATIONS,
            _ => 1,
        };
        let operations = own + arguments.iter().map(|term| term.operations).sum::<usize>();
        if depth > limits::MAX_EXPRESSION_DEPTH {
            return Err(too_deep());
        } else if operations > limits::MAX_EXPRESSION_OPERATIONS {
            let limit = limits::MAX_EXPRESSION_OPERATIONS;
            return Err(Diagnostic::error(format!(
                "the expression has more than the limit of {limit} operations"
            )));
        }
        Ok(Self {
            node: Node::default(),
            kind,
            depth,
            operations,
        })
    }

    fn with_node(self, node: Node) -> Self {
        match node {
            Node::Constant(_) => Self::leaf(node, self.kind),
            _ => Self { node, ..self },
        }
    }
}

pub(super) fn too_deep() -> Diagnostic {
    Diagnostic::error(format!(
        "the expression nests deeper than the limit of {}",
        limits::MAX_EXPRESSION_DEPTH
    ))
}

fn result_type(op: Op, arguments: &[Term]) -> Result<Type, Diagnostic> {
    use Op::*;
    let first = &arguments[0];
    let pure = |term: &Term| term.kind.fit(Type::from_dimension(Some(Dimension::NONE)));
    match op {
        Add | Subtract | Negate | Abs | Floor | Ceil | Round | Mod | Hypot | Min | Max | Clamp => {
            common(arguments)
        }
        Multiply => Ok(product(first, &arguments[1], 1.0)),
        Divide => Ok(product(first, &arguments[1], -1.0)),
        Power => pure(&arguments[1]).map(|_| first.kind.pow(arguments[1].constant())),
        Sqrt => Ok(first.kind.pow(Some(0.5))),
        Less | LessOrEqual | Greater | GreaterOrEqual | Equal | NotEqual | Smoothstep => {
            common(arguments).map(|kind| kind.giving(Type::NUMBER))
        }
        And | Or | Not | Sign => Ok(Type::NUMBER),
        If => common(&arguments[1..]),
        Sin | Cos | Tan | Exp | Ln => pure(first).map(|kind| kind.giving(Type::NUMBER)),
        Asin | Acos | Atan => pure(first).map(|kind| kind.giving(Type::RADIANS)),
        Atan2 => common(arguments).map(|kind| kind.giving(Type::RADIANS)),
        Table => table(arguments),
        Integral => Ok(first.kind.integrated()),
        LowPass => setting(
            &arguments[1],
            Type::HERTZ,
            "the frequency of `lowpass`",
            first,
        ),
        Delay => setting(&arguments[1], SECONDS, "the time of `delay`", first),
        Rms if arguments.len() > 1 => setting(&arguments[1], SECONDS, "the time of `rms`", first),
        Rms | Wk | Wd | Started | Feedback => Ok(first.kind),
    }
}

const SECONDS: Type = Type::known(Dimension::TIME);

/// The type of a filtered `signal`, once the filter's setting has been checked.
fn setting(setting: &Term, needed: Type, noun: &str, signal: &Term) -> Result<Type, Diagnostic> {
    setting.kind.fit(needed)?;
    match setting.constant() {
        Some(value) if value > 0.0 && value.is_finite() => Ok(signal.kind),
        Some(_) => Err(Diagnostic::error(format!("{noun} must be above zero"))),
        None => Err(Diagnostic::error(format!("{noun} must be constant"))
            .with_help("It can use parameters only.")),
    }
}

fn common<'a>(terms: impl IntoIterator<Item = &'a Term>) -> Result<Type, Diagnostic> {
    terms
        .into_iter()
        .try_fold(Type::NUMBER, |kind, term| kind.unify(term.kind))
}

/// The type of `left · right^power`.
fn product(left: &Term, right: &Term, power: f64) -> Type {
    let scales = |number: &Term, other: &Term| number.kind.is_bare() && other.reads(|_| true);
    left.kind.times(
        right.kind.pow(Some(power)),
        scales(left, right) || scales(right, left),
    )
}

fn table(arguments: &[Term]) -> Result<Type, Diagnostic> {
    if arguments.len().is_multiple_of(2) {
        return Err(Diagnostic::error("the last x of the table has no y")
            .with_help("Write `table(x, x0, y0, x1, y1, …)`."));
    }
    let places = arguments[1..].iter().step_by(2);
    if !places.clone().filter_map(Term::constant).is_sorted() {
        return Err(Diagnostic::error(
            "the table's points are not in order of rising x",
        ));
    }
    common(places.chain(&arguments[..1]))?;
    common(arguments[2..].iter().step_by(2))
}
