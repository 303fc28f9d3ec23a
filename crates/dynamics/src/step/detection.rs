//! Collision detection as a stage of the step: what it is told of each body.

use trunnion_ccp::parts;

use super::crowds::Crowds;
use super::gaps::{IslandClass, SLOP};
use super::workspace::Workspace;
use crate::beam::open_seams;
use crate::collision::BodyMotion;
use crate::state::{State, has_tyre, law_of};

/// In a heap or a crowd, contacts are recycled while their shapes move over each other by this share
/// of the smaller one's radius. A normal may lag by as much.
const BULK_RECYCLING: f64 = 0.01;
/// Friction must be able to hold against that, or the lag would set a heap turning in a round bin.
const RECYCLING_PER_FRICTION: f64 = 0.2;

/// Finds the contacts that may close within the interval.
pub(super) fn find_contacts(state: &mut State, workspace: &Workspace, crowds: &Crowds) {
    let in_bulk =
        BULK_RECYCLING.min(RECYCLING_PER_FRICTION * state.materials.least_friction()) as f32;
    let lead = (workspace.interval.before() / workspace.interval.length) as f32;
    let motion = |index: usize| {
        let (body, in_heap) = (
            &state.bodies[index],
            workspace.classes[index] == IslandClass::Heap,
        );
        let asleep = body.sleep.is_asleep();
        let (velocity, angular_velocity) = parts(if asleep {
            &body.velocity
        } else {
            &workspace.problem.bodies[index].velocity
        });
        BodyMotion {
            pose: body.pose,
            velocity,
            angular_velocity,
            fixed: body.is_fixed(),
            asleep,
            paused: workspace.paused.any_of(&[index as u32]),
            recycling: if in_heap || crowds.has_body(index) {
                in_bulk
            } else {
                0.0
            },
            lead: if in_heap && body.is_ball { lead } else { 0.0 },
        }
    };
    let margin = state.settings.margin.max(state.materials.cohesion_range());
    let h = workspace.interval.length;
    state.collisions.update(motion, h, &state.gravity, margin);
    if !state.beams.is_empty() {
        open_seams(state.collisions.contacts_mut(), &state.bodies);
    }
    if state.materials.any_elaborate() {
        state.collisions.share_areas(SLOP, |contact| {
            let law = law_of(contact, &state.bodies, &state.materials);
            law.acts_by_area() && !has_tyre(contact, &state.bodies)
        });
    }
}
