//! Joints: the force and the torque that each exerts on its body.

use egui::{Color32, Stroke};
use nalgebra::Point3;
use trunnion_scene::Dimension;

use super::{largest, legend::Row, scale::Scale};
use crate::theme;
use crate::viewport::canvas::Canvas;

const FORCE: Color32 = Color32::from_rgb(110, 235, 150);
const TORQUE: Color32 = Color32::from_rgb(232, 140, 255);

pub fn draw(canvas: &Canvas, forces: &mut Scale, torques: &mut Scale) -> Vec<Row> {
    if canvas.snapshot.step == 0 {
        return vec![Row::before_the_first_step()];
    }
    let (force, torque) = (Stroke::new(2.2, FORCE), Stroke::new(2.2, TORQUE));
    let (joints, note) = largest(&canvas.snapshot.joints, |joint| joint.force.norm());
    forces.fit(joints.iter().map(|joint| joint.force.norm()));
    torques.fit(joints.iter().map(|joint| joint.torque.norm()));
    for joint in joints {
        let anchor = joint.world_from_joint * Point3::origin();
        forces.draw(canvas, anchor, joint.force, 1, force);
        torques.draw(canvas, anchor, joint.torque, 2, torque);
        canvas.dot(anchor, 3.5, theme::TEXT);
    }
    let rows = [
        forces.legend(canvas, Dimension::FORCE, 1, force),
        torques.legend(canvas, Dimension::TORQUE, 2, torque),
    ];
    rows.into_iter().chain(note).collect()
}
