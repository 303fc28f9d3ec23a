//! The variables of an FMU.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variable {
    /// For all but the time, this is also the expression that reads it.
    pub name: String,
    pub causality: Causality,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Causality {
    Independent,
    Parameter,
    Input,
    Output,
}
