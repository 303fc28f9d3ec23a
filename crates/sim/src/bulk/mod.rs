//! Feeders and bulk material: emitted parts, the zones that sense them, and the drop test.
//!
//! An emitter copies samples, which are bodies of the scene. The copies exist only in the run, and
//! a snapshot lists them in its [`BulkState`].

mod drop_test;
mod edit;
mod emit;
mod mould;
mod random;
mod sense;
mod state;
mod statistics;
mod symmetry;
mod watch;

use std::sync::Arc;

pub use drop_test::{DropTest, RestingPose, RestingPoses};
pub use state::*;
pub use statistics::{Share, Thresholds, step_bias};
use trunnion_dynamics::{self as dynamics, World};
use trunnion_scene::{BodyId, EmitterId, Model, ZoneAction};
pub(crate) use watch::BulkWatch;
pub use watch::Interest;

use self::{emit::Source, mould::Form, sense::Sensor};

/// The part of a run's state that belongs to emitters and zones.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bulk {
    /// In the order of the model's emitters and zones.
    sources: Vec<Source>,
    sensors: Vec<Sensor>,
    /// By the index in the world of each part's first body.
    parts: Vec<Option<Part>>,
    part_count: usize,
    /// The drawn bodies that zones see: those that move, and have no joint.
    loose: Vec<Seen>,
    /// When the zones last looked.
    time: f64,
}

/// Which part an emitter has made, or is about to.
#[derive(Clone, Copy, Debug)]
struct Ticket {
    emitter: EmitterId,
    /// Its place among the emitter's kinds, and among that kind's sizes.
    kind: usize,
    size: usize,
    /// It counts the emitter's parts, from zero.
    number: u64,
}

/// An emitted part that is in the world.
#[derive(Clone, Debug)]
struct Part {
    ticket: Ticket,
    seen: Seen,
    /// Its bodies after the first.
    others: Vec<dynamics::BodyId>,
}

/// A part or a drawn body, as a zone sees it.
#[derive(Clone, Debug)]
struct Seen {
    handle: dynamics::BodyId,
    /// The sample, or the drawn body itself.
    body: BodyId,
    form: Arc<Form>,
}

impl Part {
    fn handles(&self) -> impl Iterator<Item = dynamics::BodyId> {
        [self.seen.handle].into_iter().chain(self.others.clone())
    }
}

impl Bulk {
    /// Lets the zones look and act, then the emitters. Returns whether any part came or went.
    pub fn flow(&mut self, model: &Model, world: &mut World, time: f64, elapsed: f64) -> bool {
        self.time = time;
        let mut has_changed = false;
        for (id, zone) in model.zones.entries() {
            let emitted = self.parts.iter().flatten().map(|part| &part.seen);
            let sensor = &mut self.sensors[id.index()];
            sensor.survey(zone, world, emitted.chain(&self.loose), time);
            if zone.action == ZoneAction::Count {
                continue;
            }
            let caught: Vec<_> = sensor.within().collect();
            for handle in caught {
                let Some(ticket) = self.remove(world, handle.index()) else {
                    continue;
                };
                has_changed = true;
                if let ZoneAction::Return(emitter) = zone.action {
                    self.sources[emitter.index()].returned.push_back(ticket);
                }
            }
        }
        for (id, _) in model.emitters.entries() {
            has_changed |= self.emit(model, world, id, elapsed);
        }
        has_changed
    }

    /// Takes away the part whose first body has this index, if there is one.
    fn remove(&mut self, world: &mut World, index: usize) -> Option<Ticket> {
        let part = self.parts.get_mut(index)?.take()?;
        part.handles().for_each(|handle| world.remove_body(handle));
        for sensor in &mut self.sensors {
            sensor.forget(part.seen.handle);
        }
        self.part_count -= 1;
        Some(part.ticket)
    }

    /// Of all emitted parts.
    pub fn mass(&self) -> f64 {
        let parts = self.parts.iter().flatten();
        parts.map(|part| part.seen.form.mass).sum()
    }

    /// The name of the part whose first body this is.
    pub fn name_of(&self, model: &Model, handle: dynamics::BodyId) -> Option<String> {
        let Ticket {
            emitter, number, ..
        } = self.parts.get(handle.index())?.as_ref()?.ticket;
        Some(format!("{}_{number}", model.emitters[emitter].name))
    }
}

/// The entry of a list that is kept by the index of a body, which grows as needed.
fn slot<T>(list: &mut Vec<Option<T>>, handle: dynamics::BodyId) -> &mut Option<T> {
    if list.len() <= handle.index() {
        list.resize_with(handle.index() + 1, || None);
    }
    &mut list[handle.index()]
}
