//! Errors and warnings, as the classes of `trunnion._errors`.

use std::any::Any;
use std::fmt::Display;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use trunnion_scene::Diagnostic;
use trunnion_sim::{Error, StepFailure};

pyo3::import_exception!(trunnion._errors, InternalError);

pub type Result<T> = std::result::Result<T, Failure>;

pub enum Failure {
    Trunnion(Error),
    Python(PyErr),
}

macro_rules! from_errors {
    ($($error:ty),*) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                Self::Trunnion(error.into())
            }
        }
    )*};
}

from_errors!(
    Error,
    Diagnostic,
    Vec<Diagnostic>,
    StepFailure,
    io::Error,
    String
);

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Python(error) => error,
            Failure::Trunnion(error) => {
                Python::attach(|py| exception(py, error).unwrap_or_else(|it| it))
            }
        }
    }
}

fn exception(py: Python, error: Error) -> PyResult<PyErr> {
    Ok(PyErr::from_value(match error {
        Error::Io(error) => return Ok(error.into()),
        Error::Invalid(all) => {
            class(py, "SceneError")?.call1(PyTuple::new(py, problems(py, &all)?)?)?
        }
        Error::Step(failure) => {
            class(py, "StepError")?.call1((failure.to_string(), failure.alert().parts))?
        }
        other => class(py, "Error")?.call1((other.to_string(),))?,
    }))
}

fn class<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("trunnion._errors")?.getattr(name)
}

pub fn problems<'py>(py: Python<'py>, all: &[Diagnostic]) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let class = class(py, "Problem")?;
    let problem = |it: &Diagnostic| {
        let file = Some(&it.file).filter(|file| !file.is_empty());
        let severity = it.severity.to_string();
        class.call1((
            severity,
            file,
            it.line,
            &it.part,
            &it.message,
            &it.advice,
            it.to_string(),
        ))
    };
    all.iter().map(problem).collect()
}

/// Issues a `SimulationWarning` for each, which raises if the user's filter says so.
pub fn warn(py: Python, warnings: impl IntoIterator<Item = impl Display>) -> Result<()> {
    for warning in warnings {
        let arguments = (warning.to_string(), class(py, "SimulationWarning")?);
        py.import("warnings")?.call_method1("warn", arguments)?;
    }
    Ok(())
}

/// Turns a panic into an ordinary exception.
pub fn contained<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| Err(internal(&*panic)))
}

fn internal(panic: &(dyn Any + Send)) -> Failure {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let cause = text
        .or(panic.downcast_ref().copied())
        .unwrap_or("no cause is known");
    InternalError::new_err(format!("there is a fault in Trunnion itself: {cause}")).into()
}
