//! Results, as NumPy arrays and as the classes of `trunnion._results`.

use nalgebra::Vector3;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyByteArray, PyDict};
use trunnion_sim::loads::LoadCase;
use trunnion_sim::plot::{Axis, Chart, Series};
use trunnion_sim::record::write_png;
use trunnion_sim::{Mode, Picture, Simulation};

use crate::failure::{Result, contained};

const BACKGROUND: [u8; 3] = [255; 3];
/// The longest side of a picture, in pixels.
const MAX_SIDE: usize = 8192;

pub type Object<'py> = Bound<'py, PyAny>;

pub fn class<'py>(py: Python<'py>, name: &str) -> PyResult<Object<'py>> {
    py.import("trunnion._results")?.getattr(name)
}

/// An array of this NumPy type. A shape may have one −1, for a length that follows from the others.
fn typed_array<'py>(
    py: Python<'py>,
    bytes: &[u8],
    kind: &str,
    shape: &[isize],
) -> PyResult<Object<'py>> {
    static FROM_BUFFER: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let from_buffer = FROM_BUFFER.import(py, "numpy", "frombuffer")?;
    let flat = from_buffer.call1((PyByteArray::new(py, bytes), kind))?;
    flat.call_method1("reshape", (shape,))
}

pub fn array<'py>(
    py: Python<'py>,
    numbers: impl IntoIterator<Item = f64>,
    shape: &[isize],
) -> PyResult<Object<'py>> {
    let bytes: Vec<_> = numbers.into_iter().map(f64::to_ne_bytes).collect();
    typed_array(py, bytes.as_flattened(), "float64", shape)
}

pub fn vectors(
    py: Python<'_>,
    vectors: impl Iterator<Item = Vector3<f64>>,
) -> PyResult<Object<'_>> {
    array(py, vectors.flat_map(<[f64; 3]>::from), &[-1, 3])
}

/// A column's name, its unit and its values.
pub type Column = (String, String, Vec<f64>);

pub fn table(py: Python<'_>, columns: impl IntoIterator<Item = Column>) -> Result<Object<'_>> {
    let (arrays, units) = (PyDict::new(py), PyDict::new(py));
    for (name, unit, values) in columns {
        arrays.set_item(&name, array(py, values, &[-1])?)?;
        units.set_item(name, unit)?;
    }
    Ok(class(py, "Table")?.call1((arrays, units))?)
}

fn texts<'a, 'py>(py: Python<'py>, texts: impl Iterator<Item = &'a str>) -> PyResult<Object<'py>> {
    py.import("numpy")?
        .call_method1("array", (Vec::from_iter(texts), "str"))
}

pub fn modes<'py>(py: Python<'py>, modes: &[Mode]) -> Result<Object<'py>> {
    let column = |name: &str, unit: &str, value: fn(&Mode) -> f64| {
        (name.into(), unit.into(), modes.iter().map(value).collect())
    };
    let numbers = (1..=modes.len()).map(|number| number as f64).collect();
    let table = table(
        py,
        [
            ("mode".into(), String::new(), numbers),
            column("frequency", "Hz", |it| it.frequency),
            column("damping_ratio", "", |it| it.damping_ratio),
        ],
    )?;
    table.set_item(
        "description",
        texts(py, modes.iter().map(|it| &*it.description))?,
    )?;
    Ok(table)
}

pub fn loads<'py>(py: Python<'py>, case: &LoadCase) -> Result<Object<'py>> {
    let [time, name, kind, vectors @ ..] = LoadCase::HEADINGS;
    let times = (time.into(), "s".into(), vec![case.time; case.loads.len()]);
    let table = table(py, [times])?;
    table.set_item(name, texts(py, case.loads.iter().map(|it| &*it.name))?)?;
    table.set_item(
        kind,
        texts(py, case.loads.iter().map(|it| it.kind.label()))?,
    )?;
    for (at, heading) in vectors.into_iter().enumerate() {
        let numbers = case
            .loads
            .iter()
            .map(|it| [it.point, it.force, it.torque][at / 3][at % 3]);
        table.set_item(heading, array(py, numbers, &[-1])?)?;
        table
            .getattr("units")?
            .set_item(heading, ["m", "N", "N*m"][at / 3])?;
    }
    Ok(table)
}

/// The contacts that carry a force.
pub fn contacts<'py>(py: Python<'py>, simulation: &Simulation) -> Result<Object<'py>> {
    let all = trunnion_sim::Monitor::default()
        .snapshot(simulation)
        .contacts;
    let bodies = all.iter().flat_map(|it| it.bodies);
    let bodies: Vec<_> = bodies
        .flat_map(|index| (index as i64).to_ne_bytes())
        .collect();
    Ok(class(py, "Contacts")?.call1((
        typed_array(py, &bodies, "int64", &[-1, 2])?,
        vectors(py, all.iter().map(|it| it.point.coords))?,
        vectors(py, all.iter().map(|it| it.normal))?,
        vectors(py, all.iter().map(|it| it.force))?,
        array(py, all.iter().map(|it| it.slip), &[-1])?,
    ))?)
}

pub fn picture<'py>(
    py: Python<'py>,
    size: [usize; 2],
    draw: impl FnOnce([usize; 2], [u8; 3]) -> Picture + Send,
) -> Result<Object<'py>> {
    if !size.iter().all(|side| (1..=MAX_SIDE).contains(side)) {
        let cause = format!("the sides of a picture must be from 1 to {MAX_SIDE} pixels");
        return Err(PyValueError::new_err(cause).into());
    }
    let picture = py.detach(|| contained(|| Ok(draw(size, BACKGROUND))))?;
    let shape = [-1, size[0] as isize, 3];
    let pixels = typed_array(py, picture.pixels.as_flattened(), "uint8", &shape)?;
    Ok(class(py, "Picture")?.call1((pixels,))?)
}

/// Rows of red, green and blue bytes as a PNG file.
#[pyfunction]
pub fn png(width: usize, height: usize, pixels: &[u8]) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    write_png(&mut file, [width, height], pixels)?;
    Ok(file)
}

/// Labelled curves over common abscissae, as SVG.
#[pyfunction]
pub fn chart(
    title: &str,
    labels: [String; 2],
    x: Vec<f64>,
    curves: Vec<(String, Vec<f64>)>,
) -> Result<String> {
    contained(|| {
        let all = curves.iter().flat_map(|(_, y)| y).copied();
        let axes = (
            Axis::fitted(&labels[0], x.iter().copied()),
            Axis::fitted(&labels[1], all),
        );
        let line = |(label, y): &(String, Vec<f64>)| {
            Series::line(label, x.iter().copied().zip(y.iter().copied()))
        };
        Ok(Chart::new(title, axes.0, axes.1, curves.iter().map(line)).to_string())
    })
}
