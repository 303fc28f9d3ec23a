//! Writing the records that these tools make.

use nalgebra::Vector3;
use trunnion_edit::records;
use trunnion_edit::values::without_round_off;
use trunnion_scene::{Dimension, Edit, Path, Value};

use crate::context::UiContext;

/// New records are sized for their bodies' weights under this gravity, in m/s².
pub const GRAVITY: f64 = 9.81;

/// A quantity as a scene value, in the user's units.
pub fn written(cx: &UiContext, value: f64, dimension: Dimension) -> Value {
    match without_round_off(value) {
        0.0 => Value::number(0.0),
        _ => Value::text(&cx.units.customary(dimension).format(value, 9)),
    }
}

pub fn written_vector(cx: &UiContext, vector: Vector3<f64>, dimension: Dimension) -> Value {
    Value::tuple(vector.iter().map(|&part| written(cx, part, dimension)))
}

/// Adds a record under a name like `wish`, and selects it.
pub fn add_record(
    cx: &mut UiContext,
    list: &'static str,
    wanted_name: &str,
    mut fields: Vec<(&str, Value)>,
) {
    let name = records::free_name(cx.document, wanted_name);
    fields.insert(0, ("name", Value::text(&name)));
    let (list, value) = (Path::from(list), Value::record(fields));
    cx.edit(Edit::Push { list, value });
    cx.inspect(name);
}

/// Rounds to one significant digit.
pub fn round(value: f64) -> f64 {
    let decade = 10_f64.powf(value.log10().floor());
    (value / decade).round() * decade
}
