//! Gathering what a viewer wants to know of emitted parts.

use std::mem::take;

use nalgebra::{Isometry3, Vector3};
use trunnion_dynamics::{self as dynamics, ContactState};
use trunnion_scene::{JointId, JointKind, ZoneId, ZoneSignal};

use super::*;
use crate::Simulation;

/// The flow counts as jammed after this many of its mean intervals. By chance alone, that happens
/// to one part in three thousand.
const JAM: f64 = 8.0;
/// A cycle with more steps than this is kept in part.
const LONGEST_CYCLE: usize = 100_000;

/// The parts of a [`BulkState`] that cost time, and so come only when asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Interest {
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
    interest: Interest,
    phase: f64,
    flash: Option<Flash>,
    /// The cycle that is under way, where and when it began, and the last whole one.
    running: Cycle,
    began: Option<(Vector3<f64>, f64)>,
    cycle: Option<Cycle>,
}

#[derive(Clone, Debug)]
struct Flash {
    model: std::sync::Weak<Model>,
    time: f64,
    bodies: Vec<Isometry3<f64>>,
    parts: Vec<PartState>,
}

impl BulkWatch {
    pub fn set_interest(&mut self, interest: Interest) {
        if interest.followed != self.interest.followed {
            (self.began, self.cycle) = (None, None);
        }
        self.flash.take_if(|_| interest.strobe.is_none());
        self.interest = interest;
    }

    /// Looks at the step that was just taken.
    pub fn note(&mut self, simulation: &Simulation) {
        let Some((joint, swing)) = simulation.actuators.swings().next() else {
            return;
        };
        let before = std::mem::replace(&mut self.phase, swing.phase);
        let has_passed =
            |phase: f64| (swing.phase - phase).rem_euclid(1.0) < (before - phase).rem_euclid(1.0);
        if self.interest.strobe.is_some_and(has_passed) {
            let (model, machine) = (&simulation.model, &simulation.machine);
            let bodies = model.bodies.entries().map(|(id, _)| machine.body(id).pose);
            self.flash = Some(Flash {
                model: Arc::downgrade(model),
                time: simulation.time(),
                bodies: bodies.collect(),
                parts: self.parts(simulation),
            });
        }
        if let Some(id) = self.interest.followed {
            self.follow(simulation, id, joint, has_passed(0.0));
        }
    }

    fn follow(&mut self, simulation: &Simulation, id: PartId, joint: JointId, is_new: bool) {
        let (model, machine, time) = (&simulation.model, &simulation.machine, simulation.time());
        let mut parts = machine.bulk.parts.iter().flatten();
        let Some(part) = parts.find(|part| part.ticket.id() == id) else {
            return (self.began, self.cycle) = (None, None);
        };
        let (handle, world) = (part.seen.handle, &machine.world);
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

        let track = machine.body(model.joints[joint].body);
        let frame = track.pose * machine.joint_frame(joint);
        let (axis, arm) = (
            frame * Vector3::z(),
            state.center_of_mass - frame.translation.vector,
        );
        let way = match model.joints[joint].kind {
            JointKind::Revolute | JointKind::Screw { .. } => {
                self.running.radius = Some(axis.cross(&arm).norm());
                axis.cross(&arm)
            }
            _ => axis,
        };
        let way = way.xy().push(0.0).try_normalize(0.0).unwrap_or_default();
        let carried = track.velocity
            + track
                .angular_velocity
                .cross(&(state.center_of_mass - track.center_of_mass));

        let own = || world.contacts().filter(|it| it.bodies.contains(&handle));
        let mut load = Load::default();
        own().for_each(|contact| load.add(&contact));
        let bearing = own().max_by(|a, b| a.force.z.abs().total_cmp(&b.force.z.abs()));
        if let Some(contact) = bearing.filter(|contact| contact.force.z != 0.0) {
            self.running.slope = (-contact.normal.dot(&way) / contact.normal.z).atan();
            self.running.friction = Some(contact.friction);
        }
        if self.running.moments.len() < LONGEST_CYCLE {
            self.running.moments.push(Moment {
                phase: self.phase,
                grip: load.grip(),
                slip: (state.velocity - carried).dot(&way),
            });
        }
    }

    pub fn state(&self, simulation: &Simulation) -> BulkState {
        let vibration = |(joint, swing): (JointId, crate::control::Swing)| VibrationState {
            joint,
            frequency: swing.frequency,
            amplitude: swing.amplitude,
            phase: swing.phase,
        };
        let vibrations: Vec<_> = simulation.actuators.swings().map(vibration).collect();
        // A flash of another model, or from before the drive was stopped or rewound, is stale.
        let flash = self.flash.as_ref().filter(|flash| {
            let cycles =
                |drive: &VibrationState| (simulation.time() - flash.time) * drive.frequency;
            std::ptr::eq(flash.model.as_ptr(), &*simulation.model)
                && vibrations.first().is_some_and(|drive| {
                    drive.frequency > 0.0 && (0.0..2.0).contains(&cycles(drive))
                })
        });
        let zones = simulation.model.zones.entries();
        BulkState {
            parts: flash.map_or_else(|| self.parts(simulation), |flash| flash.parts.clone()),
            zones: zones.map(|(id, _)| zone(simulation, id)).collect(),
            chains: match self.interest.chains {
                true => chains(simulation),
                false => Vec::new(),
            },
            strobed: flash.map(|flash| flash.bodies.clone()),
            cycle: self.cycle.clone(),
            vibrations,
        }
    }

    fn parts(&self, Simulation { model, machine, .. }: &Simulation) -> Vec<PartState> {
        let (bulk, world) = (&machine.bulk, &machine.world);
        let mut loads: Vec<Option<Load>> = Vec::new();
        for contact in self
            .interest
            .grips
            .then(|| world.contacts())
            .into_iter()
            .flatten()
        {
            for body in contact.bodies {
                slot(&mut loads, body).get_or_insert_default().add(&contact);
            }
        }
        let sorter = self.interest.poses_of.and_then(|id| model.zones.get(id));
        let mut states = Vec::with_capacity(bulk.part_count);
        for part in bulk.parts.iter().flatten() {
            let ticket = part.ticket;
            let samples = &model.emitters[ticket.emitter].kinds[ticket.kind].bodies;
            let scale = bulk.sources[ticket.emitter.index()].moulds[ticket.kind][ticket.size].scale;
            let pose = sorter.and_then(|zone| {
                sense::pose_of(
                    zone,
                    &part.seen,
                    &world.body(part.seen.handle).pose.rotation,
                )
            });
            for (handle, &sample) in part.handles().zip(samples) {
                let (state, load) = (world.body(handle), loads.get(handle.index()));
                let grip = || load.copied().flatten().unwrap_or_default().grip();
                states.push(PartState {
                    id: ticket.id(),
                    sample,
                    scale,
                    world_from_body: state.pose,
                    velocity: state.velocity,
                    angular_velocity: state.angular_velocity,
                    grip: self.interest.grips.then(grip),
                    pose,
                });
            }
        }
        states
    }
}

impl Ticket {
    fn id(self) -> PartId {
        PartId {
            emitter: self.emitter,
            number: self.number,
        }
    }
}

/// The normal force on a body, in all and at the contacts that slip.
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

    /// A part that sticks may have single contacts at their limit, but not nearly all.
    fn grip(self) -> Grip {
        match self.all {
            0.0 => Grip::Hop,
            all if self.slipping > 0.9 * all => Grip::Slip,
            _ => Grip::Stick,
        }
    }
}

fn zone(Simulation { model, machine, .. }: &Simulation, id: ZoneId) -> ZoneState {
    let (bulk, sensor) = (&machine.bulk, &machine.bulk.sensors[id.index()]);
    let read = |signal| bulk.of_zone(model, id, signal);
    let of = sensor.total;
    ZoneState {
        count: sensor.within().count(),
        total: of,
        rate: read(ZoneSignal::Rate),
        mass_flow: read(ZoneSignal::MassFlow),
        speed: read(ZoneSignal::Speed),
        idle: read(ZoneSignal::Idle),
        jammed: bulk.part_count > 0
            && sensor
                .interval()
                .is_some_and(|usual| read(ZoneSignal::Idle) > JAM * usual),
        shares: sensor
            .by_pose
            .iter()
            .map(|&count| Share { count, of })
            .collect(),
    }
}

fn chains(Simulation { machine, .. }: &Simulation) -> Vec<Link> {
    let is_emitted = |body: dynamics::BodyId| machine.body_of(body).is_none();
    let link = |contact: ContactState| {
        let end = |body| match is_emitted(body) {
            true => machine.world.body(body).center_of_mass.into(),
            false => contact.point.into(),
        };
        let force = contact.force.dot(&contact.normal);
        (force > 0.0 && contact.bodies.into_iter().any(is_emitted)).then(|| Link {
            ends: contact.bodies.map(end),
            force,
        })
    };
    machine.world.contacts().filter_map(link).collect()
}
