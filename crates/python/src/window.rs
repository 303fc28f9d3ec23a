//! The class `Window`.

use pyo3::exceptions::PyConnectionError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use trunnion_session::link::{Call, Client, folder};

use crate::failure::Result;
use crate::work::Threads;

/// The scene in an open window, which steps only as this script lets it. `connect` makes one.
///
/// The user still drives, pauses and resets it. It is a context manager.
#[pyclass(module = "trunnion")]
pub struct Window(Option<Client>);

/// Takes control of the window that this user opened last on this machine, and lets it play.
#[pyfunction]
pub fn connect() -> PyResult<Window> {
    let client = folder().and_then(|folder| Client::connect(&folder));
    Ok(Window(Some(client.map_err(lost)?)))
}

fn lost(cause: impl ToString) -> PyErr {
    PyConnectionError::new_err(cause.to_string())
}

impl Window {
    /// A call that is interrupted closes the link, as its answer would be taken for the next one's.
    fn call(&mut self, py: Python, call: Call) -> Result<f64> {
        let mut client = self
            .0
            .take()
            .ok_or_else(|| lost("the link to the window is closed"))?;
        let answer =
            Threads::Caller.run(py, |go_on| Ok(client.call(&call, go_on).map_err(lost)?))?;
        self.0 = Some(client);
        Ok(answer?)
    }
}

#[pymethods]
impl Window {
    /// Sets an input, as its slider does.
    fn set(&mut self, py: Python, input: String, value: f64) -> Result<()> {
        self.call(py, Call::Set(input, value)).map(drop)
    }

    /// Lets the window take steps at its own pace, and waits until it has, also through a pause.
    #[pyo3(signature = (count=1))]
    fn step(&mut self, py: Python, count: u64) -> Result<()> {
        self.call(py, Call::Step(count)).map(drop)
    }

    /// The present value of an expression, in SI units. It may not depend on earlier steps.
    fn read(&mut self, py: Python, expression: String) -> Result<f64> {
        self.call(py, Call::Read(expression))
    }

    /// The simulated time, in seconds. It goes back when the user resets or rewinds.
    #[getter]
    fn time(&mut self, py: Python) -> Result<f64> {
        self.read(py, "t".to_owned())
    }

    /// The length of a step, in seconds.
    #[getter]
    fn time_step(&mut self, py: Python) -> Result<f64> {
        self.call(py, Call::TimeStep)
    }

    /// Gives up control, which pauses the window.
    fn close(&mut self) {
        self.0 = None;
    }

    fn __enter__(this: Bound<Self>) -> Bound<Self> {
        this
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&mut self, _exception: Bound<PyTuple>) {
        self.close();
    }
}
