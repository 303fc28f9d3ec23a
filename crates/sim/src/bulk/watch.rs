//! Collects the state of emitted parts for snapshots.

use std::mem::take;
use std::sync::{Arc, Weak};

use nalgebra::{Isometry3, Vector3};
use trunnion_dynamics::{self as dynamics, ContactState};
use trunnion_scene::{JointId, JointKind, Model, ZoneId, ZoneSignal};

use super::{
    BulkState, ContactRegime, Cycle, CycleSample, ForceChainSegment, PartId, PartState, Proportion,
    VibrationState, ZoneState,
};
use crate::Simulation;
use crate::control::VibrationPhase;
use crate::emission::{SpawnId, pose_of, slot};
use crate::gpu;

/// The flow counts as jammed after this many mean intervals without a part. With random arrivals,
/// one gap in three thousand is that long.
const JAM_INTERVALS: f64 = 8.0;
/// The most samples that are kept of one cycle.
const MAX_CYCLE_SAMPLES: usize = 100_000;

/// The optional contents of a [`BulkState`], which cost time to compute.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SnapshotOptions {
    pub grips: bool,
    pub chains: bool,
    /// The zone by whose poses all parts are sorted.
    pub poses_of: Option<ZoneId>,
    /// The phase of the first vibration drive, from 0 to 1, at which everything is shown.
    pub strobe: Option<f64>,
    /// The part whose cycle is recorded.
    pub followed: Option<PartId>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BulkWatch {
    options: SnapshotOptions,
    phase: f64,
    strobe_image: Option<StrobeImage>,
    /// The cycle in progress, where and when it began, and the last complete cycle.
    running: Cycle,
    began: Option<(Vector3<f64>, f64)>,
    cycle: Option<Cycle>,
}

#[derive(Clone, Debug)]
struct StrobeImage {
    model: Weak<Model>,
    time: f64,
    bodies: Vec<Isometry3<f64>>,
    parts: Vec<PartState>,
}

impl BulkWatch {
    pub fn set_options(&mut self, options: SnapshotOptions) {
        if options.followed != self.options.followed {
            (self.began, self.cycle) = (None, None);
        }
        self.strobe_image.take_if(|_| options.strobe.is_none());
        self.options = options;
    }

    pub fn followed(&self) -> Option<PartId> {
        self.options.followed
    }

    /// Samples the step that was just taken.
    pub fn record(&mut self, simulation: &Simulation) {
        let Some((joint, vibration)) = simulation.actuators.vibrations().next() else {
            return;
        };
        let before = std::mem::replace(&mut self.phase, vibration.phase);
        let has_passed = |phase: f64| {
            (vibration.phase - phase).rem_euclid(1.0) < (before - phase).rem_euclid(1.0)
        };
        if self.options.strobe.is_some_and(has_passed) {
            let (model, binding) = (&simulation.model, &simulation.binding);
            let bodies = model.bodies.entries().map(|(id, _)| binding.body(id).pose);
            self.strobe_image = Some(StrobeImage {
                model: Arc::downgrade(model),
                time: simulation.time(),
                bodies: bodies.collect(),
                parts: self.parts(simulation),
            });
        }
        if let Some(id) = self.options.followed {
            self.follow(simulation, id, joint, has_passed(0.0));
        }
    }

    fn follow(&mut self, simulation: &Simulation, id: PartId, joint: JointId, is_new: bool) {
        let (model, binding, time) = (&simulation.model, &simulation.binding, simulation.time());
        let mut parts = simulation.bulk.parts.iter().flatten();
        let Some(part) = parts.find(|part| part.spawn.id() == id) else {
            return (self.began, self.cycle) = (None, None);
        };
        let (handle, world) = (part.seen.handle, &binding.world);
        let state = world.body(handle);
        if is_new {
            let whole = take(&mut self.running);
            let began = self.began.replace((state.center_of_mass, time));
            self.cycle = began
                .filter(|(_, since)| *since < time)
                .map(|(from, since)| Cycle {
                    speed: (state.center_of_mass - from).norm() / (time - since),
                    ..whole
                });
        }

        let track = binding.body(model.joints[joint].body);
        let frame = track.pose * binding.joint_frame(joint);
        let (axis, arm) = (
            frame * Vector3::z(),
            state.center_of_mass - frame.translation.vector,
        );
        let direction = match model.joints[joint].kind {
            JointKind::Revolute | JointKind::Screw { .. } => {
                self.running.radius = Some(axis.cross(&arm).norm());
                axis.cross(&arm)
            }
            _ => axis,
        };
        let direction = direction
            .xy()
            .push(0.0)
            .try_normalize(0.0)
            .unwrap_or_default();
        let carried = track.velocity
            + track
                .angular_velocity
                .cross(&(state.center_of_mass - track.center_of_mass));

        let own = || world.contacts().filter(|it| it.bodies.contains(&handle));
        let mut load = Load::default();
        own().for_each(|contact| load.add(&contact));
        let bearing = own().max_by(|a, b| a.force.z.abs().total_cmp(&b.force.z.abs()));
        if let Some(contact) = bearing.filter(|contact| contact.force.z != 0.0) {
            self.running.slope = (-contact.normal.dot(&direction) / contact.normal.z).atan();
            self.running.friction = Some(contact.friction);
        }
        if self.running.moments.len() < MAX_CYCLE_SAMPLES {
            self.running.moments.push(CycleSample {
                phase: self.phase,
                grip: load.grip(),
                slip: (state.velocity - carried).dot(&direction),
            });
        }
    }

    /// With `lists_gpu`, the grains on the GPU are among its parts.
    pub fn state(&self, simulation: &Simulation, lists_gpu: bool) -> BulkState {
        let vibration = |(joint, vibration): (JointId, VibrationPhase)| VibrationState {
            joint,
            frequency: vibration.frequency,
            amplitude: vibration.amplitude,
            phase: vibration.phase,
        };
        let vibrations: Vec<_> = simulation.actuators.vibrations().map(vibration).collect();
        // A strobe image of another model, or from before the drive was stopped or rewound, is
        // stale.
        let strobe_image = self.strobe_image.as_ref().filter(|strobe_image| {
            let cycles =
                |drive: &VibrationState| (simulation.time() - strobe_image.time) * drive.frequency;
            std::ptr::eq(strobe_image.model.as_ptr(), &*simulation.model)
                && vibrations.first().is_some_and(|drive| {
                    drive.frequency > 0.0 && (0.0..2.0).contains(&cycles(drive))
                })
        });
        let zones = simulation.model.zones.entries();
        let mut parts = strobe_image.map_or_else(
            || self.parts(simulation),
            |strobe_image| strobe_image.parts.clone(),
        );
        if lists_gpu {
            parts.extend(parts_on_gpu(simulation));
        }
        BulkState {
            parts,
            zones: zones.map(|(id, _)| zone(simulation, id)).collect(),
            chains: match self.options.chains {
                true => chains(simulation),
                false => Vec::new(),
            },
            strobed: strobe_image.map(|strobe_image| strobe_image.bodies.clone()),
            cycle: self.cycle.clone(),
            vibrations,
        }
    }

    fn parts(
        &self,
        Simulation {
            model,
            binding,
            bulk,
            ..
        }: &Simulation,
    ) -> Vec<PartState> {
        let world = &binding.world;
        let mut loads: Vec<Option<Load>> = Vec::new();
        for contact in self
            .options
            .grips
            .then(|| world.contacts())
            .into_iter()
            .flatten()
        {
            for body in contact.bodies {
                slot(&mut loads, body).get_or_insert_default().add(&contact);
            }
        }
        let sorter = self
            .options
            .poses_of
            .and_then(|id| Some((model.zones.get(id)?, model.zone_rules(id))));
        let mut states = Vec::with_capacity(bulk.part_count);
        for part in bulk.parts.iter().flatten() {
            let spawn = part.spawn;
            let samples = &model.emitters[spawn.emitter].kinds[spawn.kind].bodies;
            let scale = bulk.sources[spawn.emitter.index()].templates[spawn.kind][spawn.size].scale;
            let pose = sorter.and_then(|(zone, rules)| {
                pose_of(zone, rules, &part.seen, &world.body(part.seen.handle))
            });
            for (handle, &sample) in part.handles().zip(samples) {
                let (state, load) = (world.body(handle), loads.get(handle.index()));
                let grip = || load.copied().flatten().unwrap_or_default().grip();
                states.push(PartState {
                    id: spawn.id(),
                    sample,
                    scale,
                    world_from_body: state.pose,
                    velocity: state.velocity,
                    angular_velocity: state.angular_velocity,
                    grip: self.options.grips.then(grip),
                    pose,
                });
            }
        }
        states
    }
}

fn parts_on_gpu(
    Simulation {
        model,
        binding,
        bulk,
        ..
    }: &Simulation,
) -> impl Iterator<Item = PartState> {
    gpu::parts(binding).map(|(spawn, state)| PartState {
        id: spawn.id(),
        sample: model.emitters[spawn.emitter].kinds[spawn.kind].bodies[0],
        scale: bulk.template(spawn).scale,
        world_from_body: state.pose,
        velocity: state.velocity,
        angular_velocity: state.angular_velocity,
        grip: None,
        pose: None,
    })
}

impl SpawnId {
    fn id(self) -> PartId {
        PartId {
            emitter: self.emitter,
            number: self.number,
        }
    }
}

/// The normal force on a body: in total, and at the contacts that slip.
#[derive(Clone, Copy, Default)]
struct Load {
    all: f64,
    slipping: f64,
}

impl Load {
    fn add(&mut self, contact: &ContactState) {
        let force = contact.force.dot(&contact.normal).max(0.0);
        self.all += force;
        self.slipping += force * f64::from(contact.friction_used >= 1.0);
    }

    /// A part that sticks may have single contacts at their friction limit, but not nearly all of
    /// its load.
    fn grip(self) -> ContactRegime {
        match self.all {
            0.0 => ContactRegime::Hop,
            all if self.slipping > 0.9 * all => ContactRegime::Slip,
            _ => ContactRegime::Stick,
        }
    }
}

fn zone(Simulation { model, bulk, .. }: &Simulation, id: ZoneId) -> ZoneState {
    let sensor = &bulk.sensors[id.index()];
    let read = |signal| bulk.read_zone(model, id, signal);
    let of = sensor.total;
    ZoneState {
        count: read(ZoneSignal::Count) as usize,
        total: of,
        rate: read(ZoneSignal::Rate),
        mass_flow: read(ZoneSignal::MassFlow),
        speed: read(ZoneSignal::Speed),
        idle: read(ZoneSignal::Idle),
        jammed: (bulk.part_count > 0 || bulk.sources.iter().any(|it| it.on_gpu.count > 0))
            && match sensor.interval() {
                Some(usual) => read(ZoneSignal::Idle) > JAM_INTERVALS * usual,
                None => bulk.jams.found.iter().any(|jam| jam.stands),
            },
        shares: sensor
            .by_pose
            .iter()
            .map(|&count| Proportion { count, of })
            .collect(),
    }
}

fn chains(Simulation { binding, .. }: &Simulation) -> Vec<ForceChainSegment> {
    let is_emitted = |body: dynamics::BodyId| binding.body_of(body).is_none();
    let link = |contact: ContactState| {
        let end = |body| match is_emitted(body) {
            true => binding.world.center_of_mass(body).into(),
            false => contact.point.into(),
        };
        let force = contact.force.dot(&contact.normal);
        (force > 0.0 && contact.bodies.into_iter().any(is_emitted)).then(|| ForceChainSegment {
            ends: contact.bodies.map(end),
            force,
        })
    };
    binding.world.contacts().filter_map(link).collect()
}
