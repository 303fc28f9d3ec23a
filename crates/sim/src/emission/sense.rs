//! Zones: which parts are within, which have entered, and in which poses.

use std::collections::VecDeque;
use std::f64::consts::PI;

use nalgebra::{UnitQuaternion, Vector3};
use trunnion_dynamics::{self as dynamics, BodyState, World};
use trunnion_gpu::ZoneCensus;
use trunnion_scene::{FlowSignal, PoseSignal, Region, Zone, ZoneAction, ZoneRules, ZoneSignal};

use super::part::{SensedPart, slot};
use super::steady_rate::SteadyRate;
use super::tally::{Passage, Tally};

/// The batches of entries per averaging window, so that a long window takes no more memory.
const BATCHES: f64 = 1000.0;

/// The state of one zone.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sensor {
    /// When and where each body entered, by its index. The entry is kept until the part is clear of
    /// the zone by its own size, so that one that vibrates on the border counts once. Most have none.
    entries: Vec<Option<Box<Entry>>>,
    within: Vec<Occupant>,
    /// The volume of parts that lies inside the region.
    filled: f64,
    pub total: u64,
    /// For each of the zone's poses, the number of parts that entered in it.
    pub by_pose: Vec<u64>,
    recent: VecDeque<Batch>,
    last_entry: f64,
    /// The first part that flowed in: when, and how many had been counted before it.
    first_flow: Option<(f64, u64)>,
    /// When it began to count.
    since: Option<f64>,
    pub tally: Tally,
    /// The grains on the GPU that are within, and the force on each in the coming step.
    pub on_gpu: ZoneCensus,
    pub force: Vector3<f64>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    time: f64,
    position: Vector3<f64>,
    /// How far it had come when it was last within.
    passage: Passage,
    /// The side by which it has left, while it is outside.
    exit: Option<Side>,
    /// Whether it has come along the direction of travel, or began within.
    is_on_track: bool,
    has_passed: bool,
}

/// A side of a zone, as seen along its direction of travel.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Side {
    Upstream,
    Downstream,
    Other,
}

#[derive(Clone, Copy, Debug)]
struct Occupant {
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
    pub fn update<'a>(
        &mut self,
        zone: &Zone,
        rules: &ZoneRules,
        world: &World,
        all: impl Iterator<Item = &'a SensedPart>,
        time: f64,
    ) {
        self.within.clear();
        self.filled = 0.0;
        // What is there from the start has not flowed in.
        let is_flow = *self.since.get_or_insert(time) < time;
        for seen in all.filter(|seen| zone.only.is_none_or(|only| only == seen.body)) {
            let position = world.center_of_mass(seen.handle);
            let state = || world.body(seen.handle);
            let depths = depths(&zone.region, &rules.place(zone, &position));
            let is_within = depths.min() >= 0.0;
            let pose = || pose_of(zone, rules, seen, &state());
            let is_wanted = |pose: Option<usize>| {
                rules.wanted.is_empty() || pose.is_some_and(|pose| rules.wanted.contains(&pose))
            };
            let entry = slot(&mut self.entries, seen.handle);
            if let Some(entry) = entry.as_mut().filter(|it| !is_within && it.exit.is_none()) {
                let exit = *entry.exit.insert(side(zone, rules, &position));
                self.tally.end_passage(entry.passage);
                if exit == Side::Downstream && !std::mem::replace(&mut entry.has_passed, true) {
                    self.tally.passed += 1;
                    self.tally.judge(is_wanted(pose()));
                }
            }
            if depths.min() < -seen.info.reach {
                self.close(seen.handle);
                continue;
            }
            self.filled += volume_within(&depths, seen.info.volume);
            if !is_within {
                continue;
            }
            let is_new = entry.is_none();
            let entry = entry.get_or_insert_with(|| {
                let before = position - state().velocity * world.settings().step;
                Box::new(Entry {
                    time,
                    position,
                    passage: Passage::default(),
                    exit: None,
                    is_on_track: rules.travel.is_some()
                        && (is_near(zone, rules, &before, 0.0)
                            || side(zone, rules, &before) == Side::Upstream),
                    // A zone that takes its parts away is where they were bound for.
                    has_passed: rules.travel.is_some() && zone.action != ZoneAction::Count,
                })
            });
            let passage = Passage {
                distance: (position - entry.position).norm(),
                time: time - entry.time,
            };
            let all = &mut self.tally.all_passages;
            *all = all.plus(1.0, passage.plus(-1.0, entry.passage));
            (entry.passage, entry.exit) = (passage, None);
            let occupant = Occupant {
                handle: seen.handle,
                position,
                mass: seen.info.mass,
                pose: pose(),
                entry: **entry,
            };
            if is_new {
                (self.tally.orientations).add(seen.body, turn_in(zone, rules, &state()));
                self.tally.passed += u64::from(occupant.entry.has_passed);
                if rules.travel.is_none() || occupant.entry.has_passed {
                    self.tally.judge(is_wanted(occupant.pose));
                }
                self.count(occupant.mass, occupant.pose, zone, time, is_flow);
            }
            self.within.push(occupant);
        }
        let old = |batch: &mut Batch| batch.time <= time - zone.window;
        while self.recent.pop_front_if(old).is_some() {}
    }

    /// Ends the entry of a part that is clear of the zone, or has been removed.
    fn close(&mut self, handle: dynamics::BodyId) {
        let Some(entry) = slot(&mut self.entries, handle).take() else {
            return;
        };
        if entry.exit.is_none() {
            self.tally.end_passage(entry.passage);
        }
        if entry.is_on_track && !entry.has_passed && entry.exit != Some(Side::Upstream) {
            self.tally.rejected += 1;
            self.tally.judge(false);
        }
    }

    /// Adds what the GPU has sensed of its grains, after an [`update`](Self::update).
    pub fn add_grains(&mut self, zone: &Zone, census: &ZoneCensus, time: f64) {
        let is_flow = self.since.is_some_and(|since| since < time);
        for _ in 0..census.entries {
            self.count(
                census.entered_mass / census.entries as f64,
                None,
                zone,
                time,
                is_flow,
            );
        }
        self.filled += census.filled;
        self.on_gpu = *census;
    }

    fn count(&mut self, mass: f64, pose: Option<usize>, zone: &Zone, time: f64, is_flow: bool) {
        if is_flow {
            self.first_flow.get_or_insert((time, self.total));
            self.tally.times.add(time);
        }
        (self.total, self.last_entry) = (self.total + 1, time);
        if let Some(pose) = pose {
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

    pub fn read(&self, zone: &Zone, signal: ZoneSignal, time: f64) -> f64 {
        let sum = |of: &dyn Fn(&Occupant) -> f64| self.within.iter().map(of).sum::<f64>() + 0.0;
        let flow = |of: fn(&Batch) -> f64| {
            let span = zone.window.min(time - self.since.unwrap_or(time));
            per(self.recent.iter().map(of).sum::<f64>() + 0.0, span)
        };
        let (count, on_gpu) = ((self.within.len() + self.on_gpu.count) as f64, &self.on_gpu);
        match signal {
            ZoneSignal::Center(axis) => per(
                sum(&|occupant| occupant.position[axis]) + on_gpu.positions[axis],
                count,
            ),
            ZoneSignal::Count => count,
            ZoneSignal::Mass => sum(&|occupant| occupant.mass) + on_gpu.mass,
            ZoneSignal::Porosity => 1.0 - per(self.filled, zone.region.volume()),
            ZoneSignal::Total => self.total as f64,
            ZoneSignal::Rate => flow(|batch| batch.count),
            ZoneSignal::MassFlow => flow(|batch| batch.mass),
            ZoneSignal::Speed if on_gpu.count > 0 => f64::NAN,
            ZoneSignal::Speed => self.tally.speed(Passage {
                distance: sum(&|occupant| occupant.entry.passage.distance),
                time: sum(&|occupant| occupant.entry.passage.time),
            }),
            ZoneSignal::Idle => time - self.last_entry,
        }
    }

    pub fn read_flow(&self, rules: &ZoneRules, signal: FlowSignal, time: f64) -> f64 {
        let (tally, steady) = (&self.tally, || self.steady_rate(rules, time));
        let good = |end: usize| tally.good.interval()[end];
        match signal {
            FlowSignal::SteadyRate => steady().value,
            FlowSignal::SteadyRateLow => steady().interval[0],
            FlowSignal::SteadyRateHigh => steady().interval[1],
            FlowSignal::WarmUp => steady().warm_up,
            FlowSignal::Yield => tally.good.value(),
            FlowSignal::YieldLow => good(0),
            FlowSignal::YieldHigh => good(1),
            FlowSignal::Passed => tally.passed as f64,
            FlowSignal::Rejected => tally.rejected as f64,
            FlowSignal::MeanSpeed => tally.all_passages.speed(),
            _ => f64::NAN,
        }
    }

    pub fn steady_rate(&self, rules: &ZoneRules, time: f64) -> SteadyRate {
        let since = self.since.unwrap_or(time);
        self.tally.times.steady_rate(since, rules.warm_up, time)
    }

    pub fn read_pose(&self, pose: usize, signal: PoseSignal) -> f64 {
        let total = self.by_pose[pose] as f64;
        match signal {
            PoseSignal::Count => {
                let within = self.within.iter();
                within
                    .filter(|occupant| occupant.pose == Some(pose))
                    .count() as f64
            }
            PoseSignal::Total => total,
            PoseSignal::Share => per(total, self.total as f64),
        }
    }

    /// The mean time between parts, once a few have flowed in.
    pub fn interval(&self) -> Option<f64> {
        let (first, before) = self.first_flow?;
        let gaps = self.total - before - 1;
        (gaps >= 4 && self.last_entry > first).then(|| (self.last_entry - first) / gaps as f64)
    }

    pub fn within(&self) -> impl Iterator<Item = dynamics::BodyId> {
        self.within.iter().map(|occupant| occupant.handle)
    }

    /// Forgets a part that was removed, since another may get its index.
    pub fn forget(&mut self, handle: dynamics::BodyId) {
        self.close(handle);
        if let Some(at) = self
            .within
            .iter()
            .position(|occupant| occupant.handle == handle)
        {
            self.within.swap_remove(at);
        }
    }

    /// Clears the occupants until the next update, since an edit may have removed bodies.
    pub fn empty(&mut self) {
        self.within.clear();
        (self.on_gpu, self.force) = Default::default();
    }
}

/// A part's orientation in a zone's axes.
fn turn_in(zone: &Zone, rules: &ZoneRules, part: &BodyState) -> UnitQuaternion<f64> {
    rules.axes(zone, &part.center_of_mass).inverse() * part.pose.rotation
}

/// The first of the zone's poses that a part fits.
pub(crate) fn pose_of(
    zone: &Zone,
    rules: &ZoneRules,
    seen: &SensedPart,
    state: &BodyState,
) -> Option<usize> {
    let symmetry = &seen.info.symmetry;
    (zone.poses.iter()).position(|pose| symmetry.fits(pose, seen.body, turn_in(zone, rules, state)))
}

/// Whether a point of the world lies within a zone that is widened by `margin`.
pub(super) fn is_near(zone: &Zone, rules: &ZoneRules, point: &Vector3<f64>, margin: f64) -> bool {
    depths(&zone.region, &rules.place(zone, point)).min() >= -margin
}

/// The side of a zone that a point of the world lies furthest beyond.
fn side(zone: &Zone, rules: &ZoneRules, point: &Vector3<f64>) -> Side {
    let Some(travel) = rules.travel else {
        return Side::Other;
    };
    let local = rules.place(zone, point);
    let radial = local.xy().push(0.0).try_normalize(0.0).unwrap_or_default();
    let outward = match (zone.region, depths(&zone.region, &local).imin()) {
        (Region::Cylinder { .. }, 0) => radial,
        (Region::Cylinder { .. }, 1) => -radial,
        (_, axis) => Vector3::ith(axis, local[axis].signum()),
    };
    // Each side goes to the direction that is within 60° of its normal.
    match outward.dot(&travel) {
        0.5.. => Side::Downstream,
        ..-0.5 => Side::Upstream,
        _ => Side::Other,
    }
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

/// The volume of a sphere that lies inside the region, with each border cutting off a cap.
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

/// A quotient that is zero while the divisor is, since a NaN would stop a drive that reads it.
fn per(amount: f64, base: f64) -> f64 {
    if base > 0.0 { amount / base } else { 0.0 }
}
