//! Contact points and forces, coloured by how close each is to slipping.

use egui::{Color32, Stroke};
use trunnion_scene::{BodyId, Dimension};

use super::{largest, legend::Row, scale::Scale};
use crate::theme;
use crate::viewport::canvas::Canvas;

/// With none, half and all of the friction in use. Blue to red reads for colour-blind eyes too.
const SLIP: [Color32; 3] = [
    Color32::from_rgb(70, 200, 255),
    Color32::from_rgb(255, 226, 90),
    Color32::from_rgb(255, 70, 60),
];

pub fn draw(canvas: &Canvas, scale: &mut Scale) -> Vec<Row> {
    let snapshot = canvas.snapshot;
    if snapshot.step == 0 {
        return vec![Row::before_the_first_step()];
    }
    let (contacts, note) = largest(&snapshot.contacts, |contact| contact.force.norm());
    scale.fit(contacts.iter().map(|contact| contact.force.norm()));
    for contact in contacts {
        // Of the two opposite forces, show the one on the moving body, or else on the upper one.
        let [first, second] = contact
            .bodies
            .map(|body| snapshot.model.bodies[BodyId::new(body)].fixed);
        let on_first = second || (!first && contact.force.z < 0.0);
        let force = if on_first {
            -contact.force
        } else {
            contact.force
        };
        let color = color(contact.slip as f32);
        scale.draw(canvas, contact.point, force, 1, Stroke::new(1.8, color));
        canvas.dot(contact.point, 3.0, color);
    }
    let arrow = scale.legend(canvas, Dimension::FORCE, 1, Stroke::new(1.8, theme::TEXT));
    let rows = [arrow, Row::Ramp(SLIP, "grips … slips")];
    rows.into_iter().chain(note).collect()
}

fn color(slip: f32) -> Color32 {
    match 2.0 * slip.clamp(0.0, 1.0) {
        share @ ..1.0 => SLIP[0].lerp_to_gamma(SLIP[1], share),
        share => SLIP[1].lerp_to_gamma(SLIP[2], share - 1.0),
    }
}
