//! Zones: which parts are within, which have entered, and how they lie.

use std::collections::VecDeque;
use std::f64::consts::PI;

use nalgebra::{UnitQuaternion, Vector3};
use trunnion_dynamics::{self as dynamics, World};
use trunnion_scene::{Model, PoseSignal, Region, Zone, ZoneId, ZoneSignal};

use super::{Bulk, Seen, slot};

/// Entries are kept in this many batches to a window, so that a long one takes no more memory.
const BATCHES: f64 = 1000.0;

/// A zone in a run.
#[derive(Clone, Debug, Default)]
pub(super) struct Sensor {
    /// By the index of a body. A part stays entered until it is clear of the zone by its own size,
    /// so that one that is shaken on the border counts once.
    entries: Vec<Option<Entry>>,
    within: Vec<Guest>,
    /// The volume of parts that lies inside the region.
    filled: f64,
    pub total: u64,
    /// For each taught pose, the parts that entered in it.
    pub by_pose: Vec<u64>,
    recent: VecDeque<Batch>,
    last_entry: f64,
    /// The first part that flowed in: when, and how many had been counted before it.
    first_flow: Option<(f64, u64)>,
    /// When it began to count.
    since: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    time: f64,
    position: Vector3<f64>,
}

#[derive(Clone, Copy, Debug)]
struct Guest {
    handle: dynamics::BodyId,
    position: Vector3<f64>,
    mass: f64,
    pose: Option<usize>,
    entry: Entry,
}

#[derive(Clone, Copy, Debug)]
struct Batch {
    time: f64,
    count: f64,
    mass: f64,
}

impl Sensor {
    pub fn survey<'a>(
        &mut self,
        zone: &Zone,
        world: &World,
        all: impl Iterator<Item = &'a Seen>,
        time: f64,
    ) {
        self.within.clear();
        self.filled = 0.0;
        // What is there from the start has not flowed in.
        let is_flow = *self.since.get_or_insert(time) < time;
        for seen in all.filter(|seen| zone.only.is_none_or(|only| only == seen.body)) {
            let state = world.body(seen.handle);
            let position = state.center_of_mass;
            let local = zone.pose.inverse_transform_point(&position.into());
            let depths = depths(&zone.region, &local.coords);
            let entry = slot(&mut self.entries, seen.handle);
            if depths.min() < -seen.form.reach {
                *entry = None;
                continue;
            }
            self.filled += volume_within(&depths, seen.form.volume);
            if depths.min() < 0.0 {
                continue;
            }
            let is_new = entry.is_none();
            let guest = Guest {
                handle: seen.handle,
                position,
                mass: seen.form.mass,
                pose: pose_of(zone, seen, &state.pose.rotation),
                entry: *entry.get_or_insert(Entry { time, position }),
            };
            if is_new {
                self.count(&guest, zone, is_flow);
            }
            self.within.push(guest);
        }
        let old = |batch: &mut Batch| batch.time <= time - zone.window;
        while self.recent.pop_front_if(old).is_some() {}
    }

    fn count(&mut self, guest: &Guest, zone: &Zone, is_flow: bool) {
        let (time, mass) = (guest.entry.time, guest.mass);
        if is_flow {
            self.first_flow.get_or_insert((time, self.total));
        }
        (self.total, self.last_entry) = (self.total + 1, time);
        if let Some(pose) = guest.pose {
            self.by_pose[pose] += 1;
        }
        match self.recent.back_mut() {
            _ if !is_flow => {}
            Some(batch) if time - batch.time < zone.window / BATCHES => {
                (batch.count, batch.mass) = (batch.count + 1.0, batch.mass + mass);
            }
            _ => self.recent.push_back(Batch {
                time,
                count: 1.0,
                mass,
            }),
        }
    }

    /// The mean time between parts, once a few have flowed in.
    pub fn interval(&self) -> Option<f64> {
        let (first, before) = self.first_flow?;
        let gaps = self.total - before - 1;
        (gaps >= 4 && self.last_entry > first).then(|| (self.last_entry - first) / gaps as f64)
    }

    pub fn within(&self) -> impl Iterator<Item = dynamics::BodyId> {
        self.within.iter().map(|guest| guest.handle)
    }

    /// The part is gone, and another may get its index.
    pub fn forget(&mut self, handle: dynamics::BodyId) {
        *slot(&mut self.entries, handle) = None;
        if let Some(at) = self.within.iter().position(|guest| guest.handle == handle) {
            self.within.swap_remove(at);
        }
    }

    /// An edit may have removed drawn bodies, so nothing is within until the next survey.
    pub fn empty(&mut self) {
        self.within.clear();
    }
}

/// The first of the zone's poses that a part fits.
pub(super) fn pose_of(zone: &Zone, seen: &Seen, turn: &UnitQuaternion<f64>) -> Option<usize> {
    zone.poses.iter().position(|pose| {
        let turns = [zone.pose.rotation.inverse() * turn, pose.zone_from_part];
        pose.part.is_none_or(|part| part == seen.body)
            && seen.form.symmetry().angle(turns, pose.heading) <= pose.tolerance
    })
}

/// How deep a point lies within a region in each of three directions. Negative is outside.
fn depths(region: &Region, point: &Vector3<f64>) -> Vector3<f64> {
    match *region {
        Region::Box { size } => size / 2.0 - point.abs(),
        Region::Cylinder {
            radius,
            inner_radius,
            length,
        } => {
            let out = point.xy().norm();
            let core = if inner_radius > 0.0 {
                out - inner_radius
            } else {
                f64::INFINITY
            };
            Vector3::new(radius - out, core, length / 2.0 - point.z.abs())
        }
    }
}

/// How much of a ball of this volume lies inside, each border cutting off a cap.
fn volume_within(depths: &Vector3<f64>, volume: f64) -> f64 {
    if volume == 0.0 {
        return 0.0;
    }
    let radius = (volume * 0.75 / PI).cbrt();
    let inside = depths.map(|depth| {
        let x = (depth / radius).clamp(-1.0, 1.0);
        0.5 + x * (0.75 - 0.25 * x * x)
    });
    volume * inside.product()
}

/// A quotient that is zero while there is nothing to divide by, as drives cannot take a NaN.
fn per(amount: f64, base: f64) -> f64 {
    if base > 0.0 { amount / base } else { 0.0 }
}

impl Bulk {
    /// Pushes each part within a zone during the next step.
    pub fn blow(&self, world: &mut World, id: ZoneId, force: Vector3<f64>) {
        for handle in self.sensors[id.index()].within() {
            world.add_load(handle, force, None, Vector3::zeros());
        }
    }

    pub fn of_zone(&self, model: &Model, id: ZoneId, signal: ZoneSignal) -> f64 {
        let (zone, sensor) = (&model.zones[id], &self.sensors[id.index()]);
        let sum = |of: &dyn Fn(&Guest) -> f64| sensor.within.iter().map(of).sum::<f64>() + 0.0;
        let flow = |of: fn(&Batch) -> f64| {
            let span = zone
                .window
                .min(self.time - sensor.since.unwrap_or(self.time));
            per(sensor.recent.iter().map(of).sum::<f64>() + 0.0, span)
        };
        let count = sensor.within.len() as f64;
        match signal {
            ZoneSignal::Center(axis) => per(sum(&|guest| guest.position[axis]), count),
            ZoneSignal::Count => count,
            ZoneSignal::Mass => sum(&|guest| guest.mass),
            ZoneSignal::Porosity => 1.0 - per(sensor.filled, zone.region.volume()),
            ZoneSignal::Total => sensor.total as f64,
            ZoneSignal::Rate => flow(|batch| batch.count),
            ZoneSignal::MassFlow => flow(|batch| batch.mass),
            ZoneSignal::Speed => per(
                sum(&|guest| (guest.position - guest.entry.position).norm()),
                sum(&|guest| self.time - guest.entry.time),
            ),
            ZoneSignal::Idle => self.time - sensor.last_entry,
        }
    }

    pub fn of_pose(&self, id: ZoneId, pose: usize, signal: PoseSignal) -> f64 {
        let sensor = &self.sensors[id.index()];
        let total = sensor.by_pose[pose] as f64;
        match signal {
            PoseSignal::Count => {
                let within = sensor.within.iter();
                within.filter(|guest| guest.pose == Some(pose)).count() as f64
            }
            PoseSignal::Total => total,
            PoseSignal::Share => per(total, sensor.total as f64),
        }
    }
}
