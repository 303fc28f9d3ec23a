//! Emitted parts, zones and vibrations at one step, as plain values.

use nalgebra::{Isometry3, Point3, Vector3};
use trunnion_scene::{BodyId, EmitterId, JointId, Model};

use super::Share;

/// What a snapshot tells of feeders and bulk material.
#[derive(Clone, Debug, Default)]
pub struct BulkState {
    /// Each body of each emitted part.
    pub parts: Vec<PartState>,
    /// In the order of the model's zones.
    pub zones: Vec<ZoneState>,
    pub vibrations: Vec<VibrationState>,
    /// With [`Interest::chains`](super::Interest::chains), the contacts of emitted parts.
    pub chains: Vec<Link>,
    /// With [`Interest::strobe`](super::Interest::strobe), the drawn bodies at the last flash.
    /// `parts` is then of that moment too.
    pub strobed: Option<Vec<Isometry3<f64>>>,
    /// With [`Interest::followed`](super::Interest::followed), that part's last whole cycle.
    pub cycle: Option<Cycle>,
}

/// Names an emitted part for as long as it exists, also when it is sent back to an emitter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PartId {
    pub emitter: EmitterId,
    /// It counts the emitter's parts, from zero.
    pub number: u64,
}

/// A body of an emitted part.
#[derive(Clone, Copy, Debug)]
pub struct PartState {
    pub id: PartId,
    /// The body that it is a copy of.
    pub sample: BodyId,
    /// Its size against the sample's.
    pub scale: f64,
    pub world_from_body: Isometry3<f64>,
    /// Of its centre of mass.
    pub velocity: Vector3<f64>,
    pub angular_velocity: Vector3<f64>,
    /// With [`Interest::grips`](super::Interest::grips).
    pub grip: Option<Grip>,
    /// With [`Interest::poses_of`](super::Interest::poses_of), its place among that zone's poses.
    pub pose: Option<usize>,
}

impl PartState {
    /// As `parts_12`, or `parts_12.hinge.leaf` for a part of several bodies.
    pub fn name(&self, model: &Model) -> String {
        let (emitter, number) = (&model.emitters[self.id.emitter], self.id.number);
        let mut assemblies = emitter.kinds.iter().filter(|kind| kind.bodies.len() > 1);
        match assemblies.any(|kind| kind.bodies.contains(&self.sample)) {
            true => format!(
                "{}_{number}.{}",
                emitter.name, model.bodies[self.sample].name
            ),
            false => format!("{}_{number}", emitter.name),
        }
    }
}

/// How a part meets what carries it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grip {
    Stick,
    Slip,
    Hop,
}

/// What a zone has counted.
#[derive(Clone, Debug, Default)]
pub struct ZoneState {
    pub count: usize,
    pub total: u64,
    /// In parts per second.
    pub rate: f64,
    pub mass_flow: f64,
    pub speed: f64,
    /// The seconds since a part last entered.
    pub idle: f64,
    /// Whether the flow has stopped: no part has entered for far longer than parts used to take.
    pub jammed: bool,
    /// For each taught pose, its share of the parts that entered.
    pub shares: Vec<Share>,
}

/// A vibration drive now.
#[derive(Clone, Copy, Debug)]
pub struct VibrationState {
    pub joint: JointId,
    pub frequency: f64,
    pub amplitude: f64,
    /// In cycles, from 0 to 1. At 0 it passes the middle of its stroke, going forward.
    pub phase: f64,
}

/// A contact, drawn from centre to centre, or to where it touches a drawn body.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub ends: [Point3<f64>; 2],
    /// Along the normal.
    pub force: f64,
}

/// One cycle of one part.
#[derive(Clone, Debug, Default)]
pub struct Cycle {
    /// One for each step.
    pub moments: Vec<Moment>,
    /// How far the part came in it, per second.
    pub speed: f64,
    /// The rise of the surface under the part, along its way.
    pub slope: f64,
    /// In a bowl, the part's distance from the axis.
    pub radius: Option<f64>,
    /// The coefficient at rest between the part and that surface.
    pub friction: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub phase: f64,
    pub grip: Grip,
    /// The part's speed over the track, along the throw. Positive is forward.
    pub slip: f64,
}
