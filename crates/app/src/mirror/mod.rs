//! Each body and joint is an entity. These systems keep the entities and the simulation in step:
//! snapshots flow outward, and any change to a body's [`Pose`] flows inward.

mod components;
mod inward;
mod outward;
#[cfg(test)]
mod tests;

use bevy::prelude::*;

use crate::playback::{LatestBending, LatestSnapshot};
use crate::schedule::AppSet;
use crate::visuals::BodyVisuals;
use components::PartEntities;

pub use components::{Bend, Body, Contact, Contacts, Highlight, JointReaction, Pose, transform};
pub use inward::ActiveDrag;

pub fn plugin(app: &mut App) {
    let outward = (
        inward::release,
        outward::reconcile.run_if(resource_changed::<BodyVisuals>),
        outward::write_poses,
        outward::write_bends.run_if(resource_changed::<LatestBending>),
        outward::write_forces.run_if(resource_changed::<LatestSnapshot>),
    );
    let inward = (
        inward::drag,
        inward::send_poses,
        outward::highlight,
        outward::write_transforms,
    );
    app.init_resource::<PartEntities>()
        .init_resource::<ActiveDrag>()
        .add_systems(Update, outward.chain().in_set(AppSet::Follow))
        .add_systems(Update, inward.chain().in_set(AppSet::MirrorInward));
}
