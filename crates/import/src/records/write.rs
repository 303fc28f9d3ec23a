//! Values as a person would write them in a scene.

use nalgebra::Isometry3;
use trunnion_scene::Value;

use crate::Vector;

/// The name of the floor that an import brings along.
pub const FLOOR: &str = "floor";

/// To twelve digits, which hides the round-off of a chain of poses.
pub fn number(value: f64) -> Value {
    Value::number(format!("{value:.11e}").parse().unwrap_or(value))
}

/// Of lengths or angles, to the nearest 1e-12.
pub fn vector(value: &Vector) -> Value {
    Value::tuple(value.iter().map(|x| number((x * 1e12).round() / 1e12)))
}

/// A record's fields, in the order in which they are given.
#[derive(Default)]
pub struct Fields(pub Vec<(&'static str, Value)>);

impl Fields {
    pub fn named(name: &str) -> Self {
        Self::default().text("name", name)
    }

    /// With a field, if it has a value.
    pub fn with(mut self, name: &'static str, value: impl Into<Option<Value>>) -> Self {
        self.0.extend(value.into().map(|value| (name, value)));
        self
    }

    pub fn text(self, name: &'static str, text: &str) -> Self {
        self.with(name, Value::text(text))
    }

    /// With a flag, unless it is at its default.
    pub fn flag(self, name: &'static str, value: bool, default: bool) -> Self {
        self.with(name, (value != default).then(|| Value::bool(value)))
    }

    /// With a vector, unless it is zero.
    pub fn offset(self, name: &'static str, value: &Vector) -> Self {
        self.with(name, (value.amax() > 5e-13).then(|| vector(value)))
    }

    /// With `position` and `rotation`.
    pub fn pose(self, pose: &Isometry3<f64>) -> Self {
        self.offset("position", &pose.translation.vector)
            .offset("rotation", &angles(pose))
    }

    pub fn record(self) -> Value {
        Value::record(self.0)
    }

    pub fn tagged(self, tag: &str) -> Value {
        Value::tagged(tag, self.0)
    }
}

/// Roll, pitch and yaw, true also at a pitch of 90°, where roll and yaw turn about one line.
fn angles(pose: &Isometry3<f64>) -> Vector {
    let m = pose.rotation.to_rotation_matrix().into_inner();
    let level = m.m11.hypot(m.m21);
    let yaw = if level > 1e-10 {
        m.m21.atan2(m.m11)
    } else {
        0.0
    };
    let (sin, cos) = yaw.sin_cos();
    Vector::new(
        (m.m13 * sin - m.m23 * cos).atan2(m.m22 * cos - m.m12 * sin),
        (-m.m31).atan2(level),
        yaw,
    )
}
