//! Computed numbers as a person would write them, and written ones as numbers.

use std::f64::consts::{PI, TAU};

use nalgebra::{Isometry3, UnitQuaternion, Vector3};
use trunnion_scene::schema::Preset;
use trunnion_scene::{Dimension, DisplayUnits, Document, Path, Value, format_number};

/// A smaller value or change is rounding, and is not written.
pub const DUST: f64 = 1e-9;
const DIGITS: usize = 10;

/// In the user's units. Those of SI go without saying.
pub fn quantity(units: DisplayUnits, value: f64, dimension: Dimension) -> Value {
    let unit = units.unit(dimension);
    Value::quantity(&match value.abs() {
        ..DUST => "0".to_owned(),
        _ if unit.size == 1.0 => format_number(value, DIGITS),
        _ => unit.format(value, DIGITS),
    })
}

pub fn length(units: DisplayUnits, length: f64) -> Value {
    quantity(units, length, Dimension::LENGTH)
}

pub fn lengths(units: DisplayUnits, vector: &[f64]) -> Value {
    Value::tuple(vector.iter().map(|&value| length(units, value)))
}

/// The fields `position` and `rotation`, but for one that is zero.
pub fn pose(units: DisplayUnits, pose: &Isometry3<f64>) -> Vec<(&'static str, Value)> {
    let fields = [
        ("position", pose.translation.vector, Dimension::LENGTH),
        (
            "rotation",
            angles(pose.rotation, Vector3::zeros()),
            Dimension::ANGLE,
        ),
    ];
    let needed = fields.into_iter().filter(|field| field.1.amax() > DUST);
    let field = |(name, vector, dimension): (_, Vector3<f64>, _)| {
        let items = vector.iter().map(|&item| quantity(units, item, dimension));
        (name, Value::tuple(items))
    };
    needed.map(field).collect()
}

/// The roll, pitch and yaw of an orientation that are nearest to `near`, so that turning about one
/// axis changes one angle.
pub fn angles(orientation: UnitQuaternion<f64>, near: Vector3<f64>) -> Vector3<f64> {
    let m = orientation.to_rotation_matrix();
    let level = m[(0, 0)].hypot(m[(1, 0)]);
    let pitch = (-m[(2, 0)]).atan2(level);
    // At a pitch of a quarter turn, roll and yaw are about one axis, and the roll can stay.
    let (roll, yaw) = match level < DUST {
        true => (
            near.x,
            (-m[(0, 1)]).atan2(m[(1, 1)]) + near.x * pitch.signum(),
        ),
        false => (m[(2, 1)].atan2(m[(2, 2)]), m[(1, 0)].atan2(m[(0, 0)])),
    };
    let [first, second] = [[roll, pitch, yaw], [roll + PI, PI - pitch, yaw + PI]]
        .map(|new| (Vector3::from(new) - near).map(|turn| turn - TAU * (turn / TAU).round()));
    near + match first.abs().sum() <= second.abs().sum() + DUST {
        true => first,
        false => second,
    }
}

/// The value of a quantity, unless it is left out, or changes with time or from copy to copy.
pub fn number_at(document: &Document, path: &Path) -> Option<f64> {
    let value = document.get(path)?;
    let evaluated = || document.evaluate(path, &value.as_text()?).ok()?.constant();
    value.as_number().or_else(evaluated)
}

/// The value of a vector, or its default. What has none counts as zero.
pub fn vector_at(document: &Document, path: &Path) -> Vector3<f64> {
    let preset = || Some(document.slot(path)?.field.default);
    match (document.get(path), preset()) {
        (None, Some(Preset::Tuple(&[x, y, z]))) => Vector3::new(x, y, z),
        _ => Vector3::from_fn(|i, _| number_at(document, &path.index(i)).unwrap_or(0.0)),
    }
}

/// The frame that a record's `position` and `rotation` give.
pub fn pose_at(document: &Document, record: &Path) -> Isometry3<f64> {
    let [place, turn] =
        ["position", "rotation"].map(|name| vector_at(document, &record.field(name)));
    let rotation = UnitQuaternion::from_euler_angles(turn.x, turn.y, turn.z);
    Isometry3::from_parts(place.into(), rotation)
}
