//! The state of a run's emitters and zones.

use nalgebra::Vector3;
use trunnion_dynamics::OverlapQuery;
use trunnion_dynamics::{self as dynamics, World};
use trunnion_scene::{
    Device, Emitter, EmitterId, EmitterSignal, FlowSignal, Model, PoseSignal, ZoneAction, ZoneId,
    ZoneSignal, limits,
};

use super::emit::Source;
use super::jams::{Jams, Scene};
use super::part::{Part, SensedPart, SpawnId, find_part, slot};
use super::sense::Sensor;
use super::template::PartTemplate;
use crate::binding::WorldBinding;
use crate::ledger::total_energy;
use crate::saved_state::Motion;

/// The positions that are tried for a part before the region counts as full. At the start this
/// fills about a third of its volume. Later fewer suffice, since the next try is a few steps away.
const TRIES_AT_START: usize = 400;

const TRIES: usize = 16;

/// More parts at once enter the world in spatial order, so that neighbours share the cache and a thread.
const MAX_UNSORTED: usize = 1000;

/// The steps to wait before trying a full region again.
pub(crate) const PAUSE: u32 = 4;

/// The part of a run's state that belongs to emitters and zones.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bulk {
    /// The emitters and the zones, in the model's order.
    pub sources: Vec<Source>,
    pub sensors: Vec<Sensor>,
    /// The emitted parts, by the index in the world of each one's first body.
    pub parts: Vec<Option<Part>>,
    pub part_count: usize,
    /// The scene's own bodies that zones sense: those that move and have no joint.
    pub loose: Vec<SensedPart>,
    /// Those of them that are grains on the GPU are here instead, by their numbers.
    pub loose_on_gpu: Vec<SensedPart>,
    /// The parts that a saved state has for the GPU, until its bed is made.
    pub saved_grains: Vec<(SpawnId, Motion)>,
    pub jams: Jams,
    /// The time at which the zones were last updated.
    pub time: f64,
}

impl Bulk {
    /// Updates the zones, then the emitters. Returns the energy of the parts that were added, less
    /// that of those removed.
    pub fn flow(&mut self, model: &Model, world: &mut World, time: f64, elapsed: f64) -> f64 {
        self.time = time;
        // The world's energy, taken just before the first change.
        let mut before = None;
        for (id, zone) in model.zones.entries() {
            let emitted = self.parts.iter().flatten().map(|part| &part.seen);
            let sensor = &mut self.sensors[id.index()];
            sensor.update(
                zone,
                model.zone_rules(id),
                world,
                emitted.chain(&self.loose),
                time,
            );
            if zone.action == ZoneAction::Count {
                continue;
            }
            let caught: Vec<_> = sensor.within().collect();
            for handle in caught {
                before.get_or_insert_with(|| total_energy(world));
                let Some(spawn) = self.remove(world, handle.index()) else {
                    continue;
                };
                if let ZoneAction::Return(emitter) = zone.action {
                    self.sources[emitter.index()].returned.push_back(spawn);
                }
            }
        }
        for (id, _) in model.emitters.entries() {
            if model.device == Device::Cpu && self.is_due(model, id, elapsed) {
                before.get_or_insert_with(|| total_energy(world));
                self.emit(model, world, id, elapsed);
            }
        }
        before.map_or(0.0, |before| total_energy(world) - before)
    }

    /// Looks for jams after the `steps`-th step.
    pub fn watch_jams(&mut self, model: &Model, binding: &WorldBinding, steps: u64) {
        if self.part_count + self.loose.len() + self.jams.found.len() == 0 {
            return;
        }
        let scene = Scene {
            model,
            binding,
            part: &|handle| find_part(&self.parts, &self.loose, handle),
            time: self.time,
        };
        self.jams.step(&scene, &mut self.sensors, steps);
    }

    /// Removes the part whose first body has this index, if there is one.
    pub fn remove(&mut self, world: &mut World, index: usize) -> Option<SpawnId> {
        let part = self.parts.get_mut(index)?.take()?;
        part.handles().for_each(|handle| world.remove_body(handle));
        for sensor in &mut self.sensors {
            sensor.forget(part.seen.handle);
        }
        self.jams.forget(part.seen.handle);
        self.part_count -= 1;
        Some(part.spawn)
    }

    pub fn template(&self, spawn: SpawnId) -> &PartTemplate {
        &self.sources[spawn.emitter.index()].templates[spawn.kind][spawn.size]
    }

    pub fn set_rate(&mut self, id: EmitterId, rate: f64) {
        self.sources[id.index()].rate = rate.max(0.0);
    }

    /// Lets an emitter's time pass. Returns whether it is to place a part now.
    pub fn is_due(&mut self, model: &Model, id: EmitterId, elapsed: f64) -> bool {
        let (emitter, source) = (&model.emitters[id], &mut self.sources[id.index()]);
        // A blocked emitter accumulates no more parts than its pause is worth, or it would emit a
        // burst when freed.
        let backlog = source.rate * elapsed * f64::from(PAUSE + 1);
        source.wait = (source.wait - source.rate * elapsed).max(-backlog);
        source.pause = source.pause.saturating_sub(1);
        source.pause == 0
            && (source.due(emitter) > 0 || source.returned.len() + source.on_gpu.returned > 0)
    }

    /// Places the parts that are due, as far as there is room.
    fn emit(&mut self, model: &Model, world: &mut World, id: EmitterId, elapsed: f64) {
        let emitter = &model.emitters[id];
        let mut room = self.room(world, emitter);
        let tries = if elapsed > 0.0 { TRIES } else { TRIES_AT_START };
        let mut placed = Vec::new();
        while self.part_count + placed.len() < limits::MAX_PARTS {
            let source = &mut self.sources[id.index()];
            let spawn = match source.returned.front() {
                Some(&spawn) => spawn,
                None if source.due(emitter) == 0 => break,
                None => {
                    let spawn = source.held.unwrap_or_else(|| source.draw(id, emitter));
                    *source.held.insert(spawn)
                }
            };
            let sizes = self.sources[spawn.emitter.index()].templates[spawn.kind].clone();
            let source = &mut self.sources[id.index()];
            let template = sizes.get(spawn.size);
            let found = template.and_then(|it| source.find_place(emitter, it, &mut room, tries));
            let Some(place) = found else {
                source.pause = PAUSE;
                break;
            };
            if source.returned.pop_front().is_none() {
                (source.held, source.made) = (None, source.made + 1);
                source.wait += f64::from(emitter.rate.is_some());
            }
            placed.push(((spawn, place), place.translation.vector.cast().into()));
        }
        drop(room);
        if placed.len() > MAX_UNSORTED {
            dynamics::sort_spatially(&mut placed);
        }
        for ((spawn, place), _) in placed {
            let sizes = self.sources[spawn.emitter.index()].templates[spawn.kind].clone();
            let handles = sizes[spawn.size].instantiate(world, place, emitter.velocity);
            self.add(model, spawn, &sizes[spawn.size], &handles);
        }
    }

    /// Lists a part whose bodies have entered the world.
    pub(super) fn add(
        &mut self,
        model: &Model,
        spawn: SpawnId,
        template: &PartTemplate,
        handles: &[dynamics::BodyId],
    ) {
        *slot(&mut self.parts, handles[0]) = Some(Part {
            spawn,
            seen: SensedPart {
                handle: handles[0],
                body: model.emitters[spawn.emitter].kinds[spawn.kind].bodies[0],
                info: template.info.clone(),
            },
            others: handles[1..].to_vec(),
        });
        self.part_count += 1;
    }

    /// A query for everything that a new part from this emitter could overlap.
    fn room(&self, world: &World, emitter: &Emitter) -> OverlapQuery {
        let kinds = self.sources.iter().flat_map(|source| &source.templates);
        let largest = kinds.filter_map(|sizes| sizes.last());
        let reach = largest
            .map(|template| template.info.reach)
            .fold(0.0, f64::max);
        let rotation = emitter.pose.rotation.to_rotation_matrix().into_inner();
        let half = (rotation.abs() * emitter.region.half()).add_scalar(reach);
        world.overlap_query(emitter.pose.translation.vector, half)
    }

    pub fn read_emitter(&self, model: &Model, id: EmitterId, signal: EmitterSignal) -> f64 {
        let source = &self.sources[id.index()];
        match signal {
            EmitterSignal::Total => source.made as f64,
            EmitterSignal::Count => {
                let parts = self.parts.iter().flatten();
                (parts.filter(|part| part.spawn.emitter == id).count() + source.on_gpu.count) as f64
            }
            EmitterSignal::Waiting => {
                source.due(&model.emitters[id]) as f64
                    + (source.returned.len() + source.on_gpu.returned) as f64
            }
        }
    }

    /// Applies a force to each part within a zone during the next step.
    pub fn push_parts(&mut self, world: &mut World, id: ZoneId, force: Vector3<f64>) {
        self.sensors[id.index()].force = force;
        for handle in self.sensors[id.index()].within() {
            world.add_load(handle, force, None, Vector3::zeros());
        }
    }

    pub fn read_zone(&self, model: &Model, id: ZoneId, signal: ZoneSignal) -> f64 {
        self.sensors[id.index()].read(&model.zones[id], signal, self.time)
    }

    pub fn read_flow(&self, model: &Model, id: ZoneId, signal: FlowSignal) -> f64 {
        let sensor = &self.sensors[id.index()];
        let jams = || (self.jams).sum(sensor.tally.cleared_jams, Some((model, id)));
        match signal {
            FlowSignal::Jams => jams().count as f64,
            FlowSignal::JamTime => jams().time,
            _ => sensor.read_flow(model.zone_rules(id), signal, self.time),
        }
    }

    pub fn read_pose(&self, id: ZoneId, pose: usize, signal: PoseSignal) -> f64 {
        self.sensors[id.index()].read_pose(pose, signal)
    }

    /// The name of the part whose first body this is.
    pub fn name_of(&self, model: &Model, handle: dynamics::BodyId) -> Option<String> {
        let SpawnId {
            emitter, number, ..
        } = self.parts.get(handle.index())?.as_ref()?.spawn;
        Some(format!("{}_{number}", model.emitters[emitter].name))
    }
}
