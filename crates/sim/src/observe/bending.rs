//! The bent shapes of flexible bodies, for drawing them.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Deref;

use nalgebra::{Isometry3, Point3, Translation3, Vector3};
use trunnion_dynamics::BeamSection;
use trunnion_scene::{BodyId, Model};

use super::Snapshot;
use crate::Simulation;

/// The flexible bodies of a run at one step. It goes with that step's [`Snapshot`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Bending {
    pub beams: BTreeMap<BodyId, BentBeam>,
}

/// One flexible body.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BentBeam {
    /// The largest von Mises stress in it, in pascals.
    pub max_stress: f64,
    sections: Vec<BeamSection>,
}

/// A snapshot with its flexible bodies.
#[derive(Clone, Copy)]
pub(super) struct Bent<'a> {
    pub snapshot: &'a Snapshot,
    pub bending: &'a Bending,
}

impl Deref for Bent<'_> {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        self.snapshot
    }
}

impl Bent<'_> {
    /// The frame of a body, or of the world, as it is at a point of that frame.
    pub fn pose(&self, body: Option<BodyId>, point: Vector3<f64>) -> Isometry3<f64> {
        let pose = body.map(|body| self.bending.pose_at(self.snapshot, body, &point.into()));
        pose.unwrap_or_default()
    }
}

impl Simulation {
    /// The present shape and stress of each flexible body.
    pub fn bending(&self) -> Bending {
        let bent = |id| {
            let (world, handle) = (&self.binding.world, self.binding.body_id(id));
            let (max_stress, sections) = (world.max_stress(handle), world.sections(handle));
            (
                id,
                BentBeam {
                    max_stress,
                    sections,
                },
            )
        };
        Bending {
            beams: self.binding.flexible_bodies().map(bent).collect(),
        }
    }
}

impl BentBeam {
    /// The section at its first end as it is drawn, with Z along the beam.
    pub fn body_from_beam(&self) -> Isometry3<f64> {
        self.sections[0].body_from_section
    }

    /// The distances from that end at which a drawing is to be cut, so that it can bend.
    pub fn stations(&self) -> impl Iterator<Item = f64> {
        self.sections.iter().map(|section| self.station(section))
    }

    fn station(&self, section: &BeamSection) -> f64 {
        let center = section.body_from_section.translation.vector;
        self.body_from_beam()
            .inverse_transform_point(&center.into())
            .z
    }

    /// The sections on either side of a point of the body's frame, and its share of the way between them.
    fn around(&self, point: &Point3<f64>) -> (&[BeamSection], f64) {
        let station = self.body_from_beam().inverse_transform_point(point).z;
        let inner = &self.sections[1..self.sections.len() - 1];
        let first = inner.partition_point(|section| self.station(section) <= station);
        let pair = &self.sections[first..first + 2];
        let [from, to] = [0, 1].map(|end| self.station(&pair[end]));
        (pair, ((station - from) / (to - from)).clamp(0.0, 1.0))
    }

    /// The body's frame, as the section beside a point of that frame carries it.
    pub fn pose_at(&self, point: &Point3<f64>) -> Isometry3<f64> {
        let (pair, share) = self.around(point);
        let drawn = pair[0]
            .body_from_section
            .lerp_slerp(&pair[1].body_from_section, share);
        let now = pair[0]
            .world_from_section
            .lerp_slerp(&pair[1].world_from_section, share);
        now * drawn.inverse()
    }

    /// The largest von Mises stress in the section beside a point of the body's frame, in pascals.
    pub fn stress_at(&self, point: &Point3<f64>) -> f64 {
        let (pair, share) = self.around(point);
        pair[0].max_stress * (1.0 - share) + pair[1].max_stress * share
    }

    /// With its strains `factor` times as large, and the section beside `root` moved by `carried`.
    fn magnified(&self, factor: f64, root: &Point3<f64>, carried: &Isometry3<f64>) -> Self {
        let mut larger = self.clone();
        for (index, pair) in self.sections.windows(2).enumerate() {
            let half = Translation3::new(
                0.0,
                0.0,
                (self.station(&pair[1]) - self.station(&pair[0])) / 2.0,
            );
            let next = pair[0]
                .world_from_section
                .inv_mul(&pair[1].world_from_section);
            let strain = half.inverse() * next * half.inverse();
            let turn = strain.rotation.scaled_axis() * factor;
            // The stretch stays as it is, or the shortening of a bent piece's chord would grow too.
            let shift = strain
                .translation
                .vector
                .component_mul(&Vector3::new(factor, factor, 1.0));
            larger.sections[index + 1].world_from_section = larger.sections[index]
                .world_from_section
                * half
                * Isometry3::new(shift, turn)
                * half;
        }
        let back = carried * self.pose_at(root) * larger.pose_at(root).inverse();
        for section in &mut larger.sections {
            section.world_from_section = back * section.world_from_section;
        }
        larger
    }
}

/// One body holds another at a point of the world.
struct Hold {
    carrier: Option<BodyId>,
    body: BodyId,
    point: Point3<f64>,
}

impl Bending {
    pub(super) const NONE: &Self = &Self {
        beams: BTreeMap::new(),
    };

    /// The frame of a body of the snapshot, as it is at a point of that frame.
    pub fn pose_at(
        &self,
        snapshot: &Snapshot,
        body: BodyId,
        point: &Point3<f64>,
    ) -> Isometry3<f64> {
        let rigid = snapshot.bodies[body.index()].world_from_body;
        (self.beams.get(&body)).map_or(rigid, |beam| beam.pose_at(point))
    }

    /// The point of a body's frame that is at a point of the world.
    fn locate(&self, snapshot: &Snapshot, body: BodyId, point: &Point3<f64>) -> Point3<f64> {
        let closer = |guess: Point3<f64>, _| {
            self.pose_at(snapshot, body, &guess)
                .inverse_transform_point(point)
        };
        (0..3).fold(Point3::origin(), closer)
    }

    /// Makes each beam's bending and twist `factor` times as large, from where it is held. What is
    /// joined to a beam or lies on it goes along, in the `snapshot`. Stresses stay as they are.
    pub fn magnify(&mut self, snapshot: &mut Snapshot, factor: f64) {
        if self.beams.is_empty() || factor == 1.0 {
            return;
        }
        let (mut larger, mut shown) = (self.clone(), snapshot.clone());
        let shift = |larger: &Self, shown: &Snapshot, body: BodyId, point: &Point3<f64>| {
            let local = self.locate(snapshot, body, point);
            larger.pose_at(shown, body, &local) * self.pose_at(snapshot, body, &local).inverse()
        };
        for hold in holds(snapshot) {
            let carried = hold
                .carrier
                .map(|carrier| shift(&larger, &shown, carrier, &hold.point));
            let (carried, state) = (
                carried.unwrap_or_default(),
                &mut shown.bodies[hold.body.index()],
            );
            let center = state
                .world_from_body
                .inverse_transform_point(&state.center_of_mass);
            state.world_from_body = carried * state.world_from_body;
            if let Some(beam) = self.beams.get(&hold.body) {
                let root = self.locate(snapshot, hold.body, &hold.point);
                let beam = beam.magnified(factor, &root, &carried);
                state.world_from_body = beam.pose_at(&Point3::origin());
                larger.beams.insert(hold.body, beam);
            }
            state.center_of_mass = state.world_from_body * center;
        }
        for (id, joint) in snapshot.model.joints.entries() {
            let frame = snapshot.joints[id.index()].world_from_joint;
            let moved = shift(&larger, &shown, joint.body, &(frame * Point3::origin()));
            shown.joints[id.index()].world_from_joint = moved * frame;
        }
        for (index, contact) in snapshot.contacts.iter().enumerate() {
            let moved = shift(
                &larger,
                &shown,
                BodyId::new(contact.bodies[0]),
                &contact.point,
            );
            shown.contacts[index].point = moved * contact.point;
        }
        (*self, *snapshot) = (larger, shown);
    }
}

/// What holds each body, each after the hold of its carrier: its first joint, or else the body that
/// bears most of its weight, or else nothing.
fn holds(snapshot: &Snapshot) -> Vec<Hold> {
    let model: &Model = &snapshot.model;
    let mut holds: BTreeMap<_, _> = bearers(snapshot).map(|hold| (hold.body, hold)).collect();
    let joints: Vec<_> = model.joints.iter().zip(&snapshot.joints).collect();
    // A body that carries joints, as a truck's frame does, is not carried by what it touches.
    for base in joints.iter().filter_map(|(joint, _)| joint.base) {
        holds.remove(&base);
    }
    for (joint, state) in joints.into_iter().rev() {
        let hold = Hold {
            carrier: joint.base,
            body: joint.body,
            point: state.world_from_joint * Point3::origin(),
        };
        holds.insert(joint.body, hold);
    }
    let mut ordered = Vec::new();
    let mut is_placed = vec![false; model.bodies.len()];
    for (id, _) in model.bodies.entries() {
        let (mut chain, mut next) = (VecDeque::new(), Some(id));
        while let Some(body) =
            next.filter(|body| !std::mem::replace(&mut is_placed[body.index()], true))
        {
            let hold = holds.remove(&body).unwrap_or(Hold {
                carrier: None,
                body,
                point: snapshot.bodies[body.index()].center_of_mass,
            });
            next = hold.carrier;
            chain.push_front(hold);
        }
        ordered.extend(chain);
    }
    ordered
}

/// For each moving body that lies on others, the one that lifts it most, at the centre of that force.
fn bearers(snapshot: &Snapshot) -> impl Iterator<Item = Hold> {
    let mut lifts = BTreeMap::<_, (f64, Vector3<f64>)>::new();
    for contact in snapshot
        .contacts
        .iter()
        .filter(|contact| contact.force.z != 0.0)
    {
        let [first, second] = contact.bodies.map(BodyId::new);
        let pair = if contact.force.z > 0.0 {
            (second, first)
        } else {
            (first, second)
        };
        let (lift, moment) = lifts.entry(pair).or_default();
        *lift += contact.force.z.abs();
        *moment += contact.point.coords * contact.force.z.abs();
    }
    let mut lifts: Vec<_> = lifts.into_iter().collect();
    lifts.retain(|((body, _), _)| !snapshot.model.bodies[*body].fixed);
    lifts.sort_by(|a, b| a.1.0.total_cmp(&b.1.0));
    lifts
        .into_iter()
        .map(|((body, carrier), (lift, moment))| Hold {
            carrier: Some(carrier),
            body,
            point: (moment / lift).into(),
        })
}
