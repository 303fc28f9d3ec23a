//! The functions that expressions can call.

use std::ops::RangeInclusive;

use super::node::Op;

pub(crate) struct Function {
    pub name: &'static str,
    pub(super) op: Op,
    pub arguments: RangeInclusive<usize>,
    /// An example of a call, for help and error messages.
    pub usage: &'static str,
}

const fn function(
    name: &'static str,
    op: Op,
    arguments: RangeInclusive<usize>,
    usage: &'static str,
) -> Function {
    Function {
        name,
        op,
        arguments,
        usage,
    }
}

const ANY: usize = usize::MAX;

/// Its arguments are the names of bodies or points, whose coordinates the parser subtracts.
pub(super) const DISTANCE: Function = function("distance", Op::Hypot, 2..=2, "distance(a, b)");

pub(crate) const FUNCTIONS: &[Function] = &[
    function("if", Op::If, 3..=3, "if(condition, then, otherwise)"),
    function("sin", Op::Sin, 1..=1, "sin(angle)"),
    function("cos", Op::Cos, 1..=1, "cos(angle)"),
    function("tan", Op::Tan, 1..=1, "tan(angle)"),
    function("asin", Op::Asin, 1..=1, "asin(x)"),
    function("acos", Op::Acos, 1..=1, "acos(x)"),
    function("atan", Op::Atan, 1..=1, "atan(x)"),
    function("atan2", Op::Atan2, 2..=2, "atan2(y, x)"),
    function("sqrt", Op::Sqrt, 1..=1, "sqrt(x)"),
    function("exp", Op::Exp, 1..=1, "exp(x)"),
    function("ln", Op::Ln, 1..=1, "ln(x)"),
    function("abs", Op::Abs, 1..=1, "abs(x)"),
    function("sign", Op::Sign, 1..=1, "sign(x)"),
    function("floor", Op::Floor, 1..=1, "floor(x)"),
    function("ceil", Op::Ceil, 1..=1, "ceil(x)"),
    function("round", Op::Round, 1..=1, "round(x)"),
    function("mod", Op::Mod, 2..=2, "mod(x, period)"),
    function("hypot", Op::Hypot, 2..=ANY, "hypot(x, y, …)"),
    function("min", Op::Min, 2..=ANY, "min(a, b, …)"),
    function("max", Op::Max, 2..=ANY, "max(a, b, …)"),
    function("clamp", Op::Clamp, 3..=3, "clamp(x, low, high)"),
    function(
        "smoothstep",
        Op::Smoothstep,
        3..=3,
        "smoothstep(from, to, x)",
    ),
    function("table", Op::Table, 3..=ANY, "table(x, x0, y0, x1, y1, …)"),
    function("integral", Op::Integral, 1..=1, "integral(x)"),
    function("lowpass", Op::LowPass, 2..=2, "lowpass(x, frequency)"),
    function("delay", Op::Delay, 2..=2, "delay(x, time)"),
    function("rms", Op::Rms, 1..=2, "rms(x) or rms(x, time)"),
    function("wk", Op::Wk, 1..=1, "wk(vertical acceleration)"),
    function("wd", Op::Wd, 1..=1, "wd(horizontal acceleration)"),
    DISTANCE,
];
