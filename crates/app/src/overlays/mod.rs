//! What is drawn over the scene: forces, centres of mass, outlines, springs and ropes.

mod bulk;
mod contacts;
mod ghost;
mod joints;
mod legend;
mod masses;
mod outlines;
mod scale;
mod springs;
mod stability;

use crate::editor::Overlay;
use crate::import::overlay::PieceOutlines;
use crate::viewport::canvas::Canvas;
pub use legend::{Legend, Row};
use scale::Scale;

/// Each overlay draws at most this many marks, the largest. More would be a smear, and slow.
const MOST_MARKS: usize = 3000;

/// The scales of the arrows, which last from frame to frame.
#[derive(Default)]
pub struct Overlays {
    contact_force: Scale,
    joint_force: Scale,
    joint_torque: Scale,
    pieces: PieceOutlines,
}

impl Overlays {
    /// Draws the overlays that are on, and returns their legends.
    pub fn draw(&mut self, canvas: &Canvas) -> Vec<Legend> {
        ghost::draw(canvas);
        springs::draw(canvas);
        crate::joints::marks::draw(canvas);
        let overlays = canvas.editor.view.overlays.iter();
        let legend = |&overlay: &Overlay| Legend {
            title: overlay.label(),
            rows: match overlay {
                Overlay::Contacts => contacts::draw(canvas, &mut self.contact_force),
                Overlay::JointForces => {
                    joints::draw(canvas, &mut self.joint_force, &mut self.joint_torque)
                }
                Overlay::CentersOfMass => masses::draw(canvas),
                Overlay::CollisionShapes => outlines::draw(canvas),
                Overlay::Pieces => self.pieces.draw(canvas),
                Overlay::Stability => stability::draw(canvas),
            },
        };
        overlays.map(legend).chain(bulk::draw(canvas)).collect()
    }
}

/// The items that get a mark, and a note for the legend if any are left out.
fn largest<T>(
    items: impl IntoIterator<Item = T>,
    size: impl Fn(&T) -> f64,
) -> (Vec<T>, Option<legend::Row>) {
    let mut items: Vec<T> = items.into_iter().collect();
    if items.len() <= MOST_MARKS {
        return (items, None);
    }
    let note = format!("The largest {MOST_MARKS} of {}", items.len());
    items.select_nth_unstable_by(MOST_MARKS, |a, b| size(b).total_cmp(&size(a)));
    items.truncate(MOST_MARKS);
    (items, Some(legend::Row::Note(note)))
}
