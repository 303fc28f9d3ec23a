//! A scene's values as Python's numbers, strings, tuples, lists and dicts.

use std::path::PathBuf;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple};
use trunnion_scene::schema::{DefaultValue, Kind, Record};
use trunnion_scene::{Diagnostic, Document, Path, Step, Value};

use crate::address::field;
use crate::arguments::Quantity;
use crate::failure::Result;
use crate::results::Object;

/// What is written at a path, or else its default.
pub fn at(scene: &Document, path: &Path) -> Option<Value> {
    scene
        .get(path)
        .cloned()
        .or_else(|| match path.split_last()? {
            (parent, &Step::Index(index)) => at(scene, &parent)?.item(index).cloned(),
            (_, Step::Field(_)) => match scene.slot(path)? {
                slot if matches!(slot.field.default, DefaultValue::Required(_)) => None,
                slot if matches!(slot.kind, Kind::List(_)) => Some(Value::list([])),
                slot => Value::default_of(slot.field),
            },
        })
}

/// An alternative is its tag or, if it has fields, `{tag: fields}`.
pub fn to_python<'py>(py: Python<'py>, value: &Value, kind: Option<Kind>) -> PyResult<Object<'py>> {
    if let Some(number) = value.as_number() {
        return number.into_bound_py_any(py);
    } else if let Some(flag) = value.as_bool() {
        return flag.into_bound_py_any(py);
    } else if let Some(text) = value
        .as_text()
        .as_deref()
        .or(value.as_tag().filter(|_| value.is_empty()))
    {
        return text.into_bound_py_any(py);
    }
    if let Some(item) = kind.and_then(Kind::item) {
        let items = value.items().map(|it| to_python(py, it, Some(item)));
        let items = items.collect::<PyResult<Vec<_>>>()?;
        return Ok(match kind {
            Some(Kind::List(_)) => PyList::new(py, items)?.into_any(),
            _ => PyTuple::new(py, items)?.into_any(),
        });
    }
    let (record, fields) = (
        kind.and_then(|kind| kind.record_for(value)),
        PyDict::new(py),
    );
    for (name, value) in value.fields() {
        let kind = record.and_then(|record| Some(record.field(name)?.kind));
        fields.set_item(name, to_python(py, value, kind)?)?;
    }
    let (Some(tag), Some(Kind::Choice(_))) = (value.as_tag(), kind) else {
        return Ok(fields.into_any());
    };
    let tagged = PyDict::new(py);
    tagged.set_item(tag, fields)?;
    Ok(tagged.into_any())
}

/// The inverse of [`to_python`]. A string in the place of a record, an alternative, a tuple or a
/// list is read as the text of a scene.
pub fn from_python(given: &Object, kind: Kind, name: &str) -> Result<Value> {
    let wrong =
        |wanted: &str| PyTypeError::new_err(format!("`{name}` must be {wanted}, not {given:?}"));
    let items = |item: Kind| {
        let items = given.try_iter().map_err(|_| wrong("a sequence"))?;
        items
            .map(|it| from_python(&it?, item, name))
            .collect::<Result<Vec<_>>>()
    };
    let dict = || given.cast::<PyDict>().map_err(|_| wrong("a dict"));
    let text = || given.extract::<String>().map_err(|_| wrong("a string"));
    Ok(match kind {
        Kind::Quantity(_) => match given
            .extract()
            .map_err(|_| wrong("a number or an expression"))?
        {
            Quantity::Number(number) => Value::number(number),
            Quantity::Text(text) => Value::quantity(&text),
        },
        Kind::Bool => Value::bool(given.extract().map_err(|_| wrong("True or False"))?),
        Kind::File => Value::text(&given.extract::<PathBuf>()?.to_string_lossy()),
        Kind::Text | Kind::Name | Kind::Reference(_) | Kind::Color | Kind::Key => {
            Value::text(&text()?)
        }
        _ if given.is_instance_of::<PyString>() => Value::parse(text()?.trim())?,
        Kind::Tuple(_, quantity) | Kind::Range(quantity) => {
            Value::tuple(items(Kind::Quantity(quantity))?)
        }
        Kind::List(item) => Value::list(items(*item)?),
        Kind::Record(record) => Value::record(fields(record, dict()?)?),
        Kind::Choice(records) => {
            let entries = dict()?.items().extract::<[(String, Bound<PyDict>); 1]>();
            let [(tag, given)] = entries.map_err(|_| wrong("a tag, or {tag: fields}"))?;
            let record = records
                .iter()
                .find(|record| record.name == tag)
                .ok_or_else(|| {
                    let known = records.iter().map(|record| record.name);
                    Diagnostic::error(format!("`{name}` cannot be `{tag}`")).suggest(&tag, known)
                })?;
            match fields(record, &given)? {
                fields if fields.is_empty() => Value::tag(&tag),
                fields => Value::tagged(&tag, fields),
            }
        }
    })
}

/// Those that are `None` are left out.
fn fields(record: &Record, given: &Bound<PyDict>) -> Result<Vec<(&'static str, Value)>> {
    let read = |(name, value): (Object, Object)| {
        let field = field(record, &name.extract::<String>()?)?;
        Ok((field.name, from_python(&value, field.kind, field.name)?))
    };
    given
        .iter()
        .filter(|it| !it.1.is_none())
        .map(read)
        .collect()
}
