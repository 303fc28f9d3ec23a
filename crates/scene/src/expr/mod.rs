//! Expressions with units: parsed, checked for dimensions, and compiled for evaluation on every step.

mod compiled;
mod filter;
mod functions;
mod history;
mod lexer;
mod node;
mod parser;
mod samples;
mod stateful;
mod term;
mod typing;
mod variable;

pub use self::compiled::Expr;
pub(crate) use self::{
    functions::FUNCTIONS,
    lexer::{Token, tokens},
    parser::{Vocabulary, compile},
    samples::Samples,
    term::Term,
    typing::Type,
    variable::Variable,
};
