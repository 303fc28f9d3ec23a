//! The edit that gives bodies new start poses.

use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};

use nalgebra::{Isometry3, UnitQuaternion, Vector3};
use trunnion_scene::{Document, Edit, Path};

/// A smaller change is rounding, and must not rewrite a value.
const UNCHANGED: f64 = 1e-9;

/// Offsets each record's `position` and `rotation`, so that expressions stay. A body of a component
/// takes its whole component along, since only the placement is in this document.
pub fn edit(document: &Document, poses: &[(String, Isometry3<f64>)]) -> Option<Edit> {
    let model = document.model();
    let mut motions = BTreeMap::new();
    for (name, target) in poses {
        let body = &model.bodies[model.find_body(name)?];
        motions.insert(&body.place.path, target * body.pose.inverse());
    }

    let mut edits = Vec::new();
    for (record, motion) in motions {
        let [position, rotation] = ["position", "rotation"].map(|field| record.field(field));
        let (place, angles) = (written(document, &position), written(document, &rotation));
        let turned =
            motion.rotation * UnitQuaternion::from_euler_angles(angles.x, angles.y, angles.z);
        let shift = motion.rotation * place + motion.translation.vector - place;
        let turn = match motion.rotation.angle() > UNCHANGED {
            true => smallest_turn(angles, turned),
            false => Vector3::zeros(),
        };
        for (path, change) in [(position, shift), (rotation, turn)] {
            let changed = (0..3).filter(|&i| change[i].abs() > UNCHANGED);
            edits.extend(changed.map(|i| Edit::Offset {
                path: path.index(i),
                by: change[i],
            }));
        }
    }
    (!edits.is_empty()).then_some(Edit::Batch(edits))
}

/// The value of a vector field. What is left out, or differs from copy to copy, counts as zero.
fn written(document: &Document, vector: &Path) -> Vector3<f64> {
    let component = |i| {
        let path = vector.index(i);
        let value = document.get(&path)?;
        let evaluated = || document.evaluate(&path, &value.as_text()?).ok()?.constant();
        value.as_number().or_else(evaluated)
    };
    Vector3::from_fn(|i, _| component(i).unwrap_or(0.0))
}

/// The change to roll, pitch and yaw that gives an orientation. Two sets of angles do; the nearer
/// is taken, so that turning about one axis changes one angle.
fn smallest_turn(angles: Vector3<f64>, orientation: UnitQuaternion<f64>) -> Vector3<f64> {
    let (roll, pitch, yaw) = orientation.euler_angles();
    let [first, second] = [[roll, pitch, yaw], [roll + PI, PI - pitch, yaw + PI]]
        .map(|new| (Vector3::from(new) - angles).map(|turn| turn - TAU * (turn / TAU).round()));
    if first.abs().sum() <= second.abs().sum() {
        first
    } else {
        second
    }
}
