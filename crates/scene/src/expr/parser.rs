//! Compiles an expression's tokens, by precedence climbing.

use std::f64::consts::PI;

use super::{
    FUNCTIONS, PairSignal, Signal, Term, Type,
    lexer::{Lexeme, Token, tokens},
    node::Op,
    term::too_deep,
};
use crate::{BodyId, Problem, limits, problem::excerpt};

/// What the names in an expression mean.
pub(crate) trait Vocabulary {
    fn term(&self, name: &str) -> Result<Term, Problem>;
    fn body(&self, name: &str) -> Result<BodyId, Problem>;
}

pub(crate) fn compile(text: &str, vocabulary: &dyn Vocabulary) -> Result<Term, Problem> {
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

/// Each operator, and how tightly it binds.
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
    /// Those not yet read.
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

    fn expect(&mut self, symbol: &'static str) -> Result<(), Problem> {
        if self.accept(symbol) {
            Ok(())
        } else {
            Err(self.unexpected(&format!("`{symbol}`")))
        }
    }

    fn unexpected(&self, wanted: &str) -> Problem {
        let Some((token, span)) = self.tokens.first() else {
            return Problem::error(format!(
                "`{}` ends where {wanted} should follow",
                excerpt(self.text)
            ));
        };
        let rest = &self.text[span.start..];
        let problem = Problem::error(format!("`{}` stands where {wanted} should", excerpt(rest)));
        match token {
            Token::Symbol(",") => self.doubt_comma(problem),
            Token::Symbol("*") if self.text.contains("**") => {
                problem.advise("Write a power with `^`.")
            }
            Token::Number(..) => problem.advise("Write a number without spaces in it."),
            _ => problem,
        }
    }

    /// Advises a decimal point if the text has a comma between two digits.
    fn doubt_comma(&self, problem: Problem) -> Problem {
        let decimal = |w: &[u8]| w[0].is_ascii_digit() && w[1] == b',' && w[2].is_ascii_digit();
        if self.text.as_bytes().windows(3).any(decimal) {
            problem.advise(crate::problem::DECIMAL_COMMA)
        } else {
            problem
        }
    }

    /// Reads on while operators bind at least this tightly.
    fn expression(&mut self, tightness: u8) -> Result<Term, Problem> {
        self.depth += 1;
        if self.depth > limits::EXPRESSION_DEPTH {
            return Err(too_deep());
        }
        let mut left = self.operand()?;
        let mut compared = false;
        while let Some(&(_, op, binds)) = OPERATORS
            .iter()
            .find(|o| self.peek() == Some(Token::Symbol(o.0)) && o.2 >= tightness)
        {
            if compared && binds == COMPARISON {
                return Err(Problem::error("comparisons cannot be chained")
                    .advise("Write `a < b and b < c`."));
            }
            compared = binds == COMPARISON;
            self.skip();
            let right = self.expression(if op == Op::Power { SIGN } else { binds + 1 })?;
            left = Term::apply(op, vec![left, right])?;
        }
        self.depth -= 1;
        Ok(left)
    }

    fn operand(&mut self) -> Result<Term, Problem> {
        let before = self.tokens;
        let token = self.peek().ok_or_else(|| self.unexpected("a value"))?;
        self.skip();
        match token {
            Token::Number(number, None) => Ok(Term::number(number, Type::NUMBER)),
            Token::Number(number, Some(unit)) => {
                Ok(Term::number(unit.to_si(number), Type::of_unit(unit)))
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

    fn call(&mut self, name: &str) -> Result<Term, Problem> {
        self.expect("(")?;
        if let Some(pair) = PairSignal::ALL.iter().find(|pair| pair.name == name) {
            let (first, second) = (self.body(",")?, self.body(")")?);
            return Ok(Term::signal(
                Signal::Between(first, second, pair.signal),
                Type::of(pair.measure.dimension(None)),
            ));
        }
        let function = FUNCTIONS
            .iter()
            .find(|function| function.name == name)
            .ok_or_else(|| {
                let known = FUNCTIONS
                    .iter()
                    .map(|f| f.name)
                    .chain(PairSignal::ALL.iter().map(|pair| pair.name));
                Problem::error(format!("there is no function `{name}`")).suggest(name, known)
            })?;
        let mut arguments = vec![self.expression(0)?];
        while self.accept(",") {
            arguments.push(self.expression(0)?);
        }
        self.expect(")")?;
        if !function.arguments.contains(&arguments.len()) {
            let problem = Problem::error(format!("`{name}` has the wrong number of arguments"));
            return Err(self.doubt_comma(problem.advise(format!("Write `{}`.", function.usage))));
        }
        Term::apply(function.op, arguments)
    }

    /// A body's name, and the symbol after it.
    fn body(&mut self, then: &'static str) -> Result<BodyId, Problem> {
        let Some(Token::Name(name)) = self.peek() else {
            return Err(self.unexpected("a body's name"));
        };
        self.skip();
        self.expect(then)?;
        self.vocabulary.body(name)
    }
}
