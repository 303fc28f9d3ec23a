//! Arguments that many functions take: quantities, and the values of `set`.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyMapping, PyString};
use trunnion_scene::{Diagnostic, Dimension, Model, Override};
use trunnion_sim::Simulation;

/// A number in SI units, or an expression such as `"400 kg"`.
pub enum Quantity {
    Number(f64),
    Text(String),
}

impl FromPyObject<'_, '_> for Quantity {
    type Error = PyErr;

    fn extract(given: Borrowed<PyAny>) -> PyResult<Self> {
        match given.cast::<PyString>() {
            Ok(text) => Ok(Self::Text(text.to_str()?.to_owned())),
            Err(_) => given.extract().map(Self::Number),
        }
    }
}

impl Quantity {
    pub fn text(&self) -> String {
        match self {
            Self::Number(number) => format!("{number:?}"),
            Self::Text(text) => text.clone(),
        }
    }

    /// The value of the argument `name`, in SI units. It may use the model's parameters.
    pub fn value(
        &self,
        name: &str,
        model: &Model,
        dimension: Dimension,
    ) -> Result<f64, Diagnostic> {
        let text = match self {
            Self::Number(number) => return Ok(*number),
            Self::Text(text) => text,
        };
        let value = model.compile(text).and_then(|expr| {
            let fits = expr.dimension() == Dimension::NONE || expr.dimension().matches(dimension);
            let wrong = || Diagnostic::error(format!("it must be {dimension}, and constant"));
            expr.constant().filter(|_| fits).ok_or_else(wrong)
        });
        value.map_err(|diagnostic| self.at_fault(name, diagnostic))
    }

    pub fn positive(
        &self,
        name: &str,
        model: &Model,
        dimension: Dimension,
    ) -> Result<f64, Diagnostic> {
        let value = Some(self.value(name, model, dimension)?);
        let value = value.filter(|value| value.is_finite() && *value > 0.0);
        value.ok_or_else(|| self.at_fault(name, Diagnostic::error("it must be above zero")))
    }

    pub fn seconds(&self, name: &str, simulation: &Simulation) -> Result<f64, Diagnostic> {
        let seconds = match self {
            Self::Number(number) if !number.is_finite() => {
                Err(Diagnostic::error("it is not a finite number"))
            }
            _ => simulation.seconds(&self.text()),
        };
        seconds.map_err(|diagnostic| self.at_fault(name, diagnostic))
    }

    fn at_fault(&self, name: &str, diagnostic: Diagnostic) -> Diagnostic {
        Diagnostic {
            part: Some(format!("{name} = {:.200}", self.text())),
            ..diagnostic
        }
    }
}

/// The argument `set`, which does what `--set` does.
#[derive(Default)]
pub struct Overrides(pub Vec<Override>);

impl FromPyObject<'_, '_> for Overrides {
    type Error = PyErr;

    fn extract(given: Borrowed<PyAny>) -> PyResult<Self> {
        let wrong = |_| PyTypeError::new_err("set must map names to values");
        let items = given.cast::<PyMapping>().map_err(wrong)?.items()?;
        let read = |item: Bound<PyAny>| {
            let (name, value): (String, Bound<PyAny>) = item.extract()?;
            let text = match value.cast::<PyBool>() {
                Ok(flag) if name.starts_with("solver.") => flag.is_true().to_string(),
                _ => value.extract::<Quantity>()?.text(),
            };
            Ok(Override::new(&name, &text))
        };
        items.iter().map(read).collect::<PyResult<_>>().map(Self)
    }
}
