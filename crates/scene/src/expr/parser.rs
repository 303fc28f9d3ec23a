//! Compiles an expression's tokens, by precedence climbing.

use std::f64::consts::PI;

use super::{
    FUNCTIONS, Term, Type, Variable,
    functions::DISTANCE,
    lexer::{Lexeme, Token, tokens},
    node::Op,
    term::too_deep,
};
use crate::{
    Diagnostic, PairSignal,
    diagnostic::{DECIMAL_COMMA, excerpt},
    limits,
};

/// Resolves the names in an expression.
pub(crate) trait Vocabulary {
    fn term(&self, name: &str) -> Result<Term, Diagnostic>;
    fn body_index(&self, name: &str) -> Result<usize, Diagnostic>;
}

pub(crate) fn compile(text: &str, vocabulary: &dyn Vocabulary) -> Result<Term, Diagnostic> {
    let tokens = tokens(text)?;
    let mut parser = Parser {
        text,
        tokens: &tokens,
        vocabulary,
        depth: 0,
    };
    let term = parser.expression(0)?;
    if parser.tokens.is_empty() {
        Ok(term)
    } else {
        Err(parser.unexpected("an operator"))
    }
}

const NOT: u8 = 3;
const COMPARISON: u8 = 4;
const SIGN: u8 = 7;

/// Each binary operator with its precedence. Higher binds more tightly.
const OPERATORS: [(&str, Op, u8); 13] = [
    ("or", Op::Or, 1),
    ("and", Op::And, 2),
    ("<", Op::Less, COMPARISON),
    ("<=", Op::LessOrEqual, COMPARISON),
    (">", Op::Greater, COMPARISON),
    (">=", Op::GreaterOrEqual, COMPARISON),
    ("==", Op::Equal, COMPARISON),
    ("!=", Op::NotEqual, COMPARISON),
    ("+", Op::Add, 5),
    ("-", Op::Subtract, 5),
    ("*", Op::Multiply, 6),
    ("/", Op::Divide, 6),
    ("^", Op::Power, 8),
];

struct Parser<'a> {
    text: &'a str,
    /// The tokens that have not been read yet.
    tokens: &'a [Lexeme<'a>],
    vocabulary: &'a dyn Vocabulary,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Option<Token<'a>> {
        self.tokens.first().map(|lexeme| lexeme.0)
    }

    fn skip(&mut self) {
        self.tokens = &self.tokens[1..];
    }

    fn accept(&mut self, symbol: &'static str) -> bool {
        let found = self.peek() == Some(Token::Symbol(symbol));
        if found {
            self.skip();
        }
        found
    }

    fn expect(&mut self, symbol: &'static str) -> Result<(), Diagnostic> {
        if self.accept(symbol) {
            Ok(())
        } else {
            Err(self.unexpected(&format!("`{symbol}`")))
        }
    }

    fn unexpected(&self, wanted: &str) -> Diagnostic {
        let Some((token, span)) = self.tokens.first() else {
            return Diagnostic::error(format!(
                "`{}` ends where {wanted} should follow",
                excerpt(self.text)
            ));
        };
        let rest = &self.text[span.start..];
        let diagnostic =
            Diagnostic::error(format!("`{}` stands where {wanted} should", excerpt(rest)));
        match token {
            Token::Symbol(",") => self.with_comma_help(diagnostic),
            Token::Symbol("*") if self.text.contains("**") => {
                diagnostic.with_help("Write a power with `^`.")
            }
            Token::Number(..) => diagnostic.with_help("Write a number without spaces in it."),
            _ => diagnostic,
        }
    }

    /// Adds help about decimal points if the text has a comma between two digits.
    fn with_comma_help(&self, diagnostic: Diagnostic) -> Diagnostic {
        let decimal = |w: &[u8]| w[0].is_ascii_digit() && w[1] == b',' && w[2].is_ascii_digit();
        if self.text.as_bytes().windows(3).any(decimal) {
            diagnostic.with_help(DECIMAL_COMMA)
        } else {
            diagnostic
        }
    }

    /// Parses an expression whose operators have at least this precedence.
    fn expression(&mut self, min_precedence: u8) -> Result<Term, Diagnostic> {
        self.depth += 1;
        if self.depth > limits::MAX_EXPRESSION_DEPTH {
            return Err(too_deep());
        }
        let mut left = self.operand()?;
        let mut compared = false;
        let mut is_first = true;
        while let Some(&(_, op, precedence)) = OPERATORS
            .iter()
            .find(|o| self.peek() == Some(Token::Symbol(o.0)) && o.2 >= min_precedence)
        {
            if compared && precedence == COMPARISON {
                return Err(Diagnostic::error("comparisons cannot be chained")
                    .with_help("Write `a < b and b < c`."));
            }
            compared = precedence == COMPARISON;
            self.skip();
            let right = self.expression(if op == Op::Power {
                SIGN
            } else {
                precedence + 1
            })?;
            left = if std::mem::take(&mut is_first) {
                Term::apply(op, vec![left, right])?
            } else {
                left.chain(op, right)?
            };
        }
        self.depth -= 1;
        Ok(left)
    }

    fn operand(&mut self) -> Result<Term, Diagnostic> {
        let before = self.tokens;
        let token = self.peek().ok_or_else(|| self.unexpected("a value"))?;
        self.skip();
        match token {
            Token::Number(number, None) => Ok(Term::number(number, Type::NUMBER)),
            Token::Number(number, Some(unit)) => {
                Ok(Term::number(unit.to_si(number), Type::from_unit(unit)))
            }
            Token::Name("pi") => Ok(Term::number(PI, Type::RADIANS)),
            Token::Name(name) => self.vocabulary.term(name),
            Token::Function(name) => self.call(name),
            Token::Symbol("+") => self.expression(SIGN),
            Token::Symbol("-") => Term::apply(Op::Negate, vec![self.expression(SIGN)?]),
            Token::Symbol("not") => Term::apply(Op::Not, vec![self.expression(NOT)?]),
            Token::Symbol("(") => {
                let inner = self.expression(0)?;
                self.expect(")").and(Ok(inner))
            }
            Token::Symbol(_) => {
                self.tokens = before;
                Err(self.unexpected("a value"))
            }
        }
    }

    fn call(&mut self, name: &str) -> Result<Term, Diagnostic> {
        self.expect("(")?;
        if let Some(pair) = PairSignal::ALL.iter().find(|pair| pair.name == name) {
            let (first, second) = (self.body(",")?, self.body(")")?);
            return Ok(Term::variable(
                Variable::Between(first, second, pair.signal),
                Type::from_dimension(pair.measure.dimension(None)),
            ));
        }
        if name == DISTANCE.name {
            let (first, second) = (self.place(",")?, self.place(")")?);
            let offsets = first.into_iter().zip(second);
            let offsets = offsets.map(|(from, to)| Term::apply(Op::Subtract, vec![to, from]));
            return Term::apply(DISTANCE.op, offsets.collect::<Result<_, _>>()?);
        }
        let function = FUNCTIONS
            .iter()
            .find(|function| function.name == name)
            .ok_or_else(|| {
                let known = FUNCTIONS
                    .iter()
                    .map(|f| f.name)
                    .chain(PairSignal::ALL.iter().map(|pair| pair.name));
                Diagnostic::error(format!("there is no function `{name}`")).suggest(name, known)
            })?;
        let mut arguments = vec![self.expression(0)?];
        while self.accept(",") {
            arguments.push(self.expression(0)?);
        }
        self.expect(")")?;
        if !function.arguments.contains(&arguments.len()) {
            let diagnostic =
                Diagnostic::error(format!("`{name}` has the wrong number of arguments"));
            return Err(
                self.with_comma_help(diagnostic.with_help(format!("Write `{}`.", function.usage)))
            );
        }
        Term::apply(function.op, arguments)
    }

    /// Parses a body's name and the symbol that must follow it.
    fn body(&mut self, then: &'static str) -> Result<usize, Diagnostic> {
        self.vocabulary
            .body_index(self.name("a body's name", then)?)
    }

    /// The same for a body or a point, and gives its coordinates.
    fn place(&mut self, then: &'static str) -> Result<Vec<Term>, Diagnostic> {
        let name = self.name("the name of a body or a point", then)?;
        let coordinate = |axis| self.vocabulary.term(&format!("{name}.{axis}"));
        ["x", "y", "z"].map(coordinate).into_iter().collect()
    }

    fn name(&mut self, wanted: &str, then: &'static str) -> Result<&'a str, Diagnostic> {
        let Some(Token::Name(name)) = self.peek() else {
            return Err(self.unexpected(wanted));
        };
        self.skip();
        self.expect(then).and(Ok(name))
    }
}
