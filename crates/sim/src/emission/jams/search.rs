//! Finds the jams of a run, and follows each until it clears.

use std::collections::BTreeMap;

use trunnion_dynamics::{self as dynamics, ContactState, Support};
use trunnion_scene::{BodyId, Drive, JamSignal, Model, ZoneId};

use super::jam::Jam;
use super::progress::Progress;
use super::queue::{head_of, neighbors, queues};
use crate::binding::WorldBinding;
use crate::emission::part::SensedPart;
use crate::emission::sense::{Sensor, is_near};
use crate::emission::tally::JamSum;

/// The steps between two readings of the contacts. It is prime, so that they do not keep to one
/// phase of a vibration.
const SURVEY_STEPS: u64 = 31;
/// The cosine of 60°. A steeper surface does not carry a part.
const MAX_SLOPE: f64 = 0.5;
/// The sine of 3°. A surface that faces less against the travel only guides a part.
const MIN_OPPOSITION: f64 = 0.05;
/// The most jams that are kept after they have cleared: the longest.
const KEPT_JAMS: usize = 16;

/// The state of the search for jams, and those that it has found.
#[derive(Clone, Debug, Default)]
pub(crate) struct Jams {
    /// The parts that lie on a surface which can move.
    watched: BTreeMap<dynamics::BodyId, Progress>,
    /// The longest first.
    pub found: Vec<Jam>,
    /// The number that the next new one gets.
    numbered: u64,
    cleared: JamSum,
}

/// What a survey reads.
pub(crate) struct Scene<'a> {
    pub model: &'a Model,
    pub binding: &'a WorldBinding,
    /// The part whose first body this is, if it is one.
    pub part: &'a dyn Fn(dynamics::BodyId) -> Option<&'a SensedPart>,
    pub time: f64,
}

impl Scene<'_> {
    /// Each contact of a part with a body of the machine: the part, and that body's surface.
    fn surfaces(&self) -> impl Iterator<Item = (&SensedPart, Support)> {
        let side = |contact: &ContactState, own: usize| {
            let (body, sign) = (contact.bodies[1 - own], [-1.0, 1.0][own]);
            self.binding.body_of(body)?;
            let part = (self.part)(contact.bodies[own]).filter(|_| (self.part)(body).is_none())?;
            let surface = Support {
                body,
                point: contact.point,
                normal: contact.normal * sign,
                friction: contact.friction,
                belt: contact.belts * -sign,
            };
            Some((part, surface))
        };
        let contacts = self.binding.world.contacts();
        contacts.filter_map(move |contact| side(&contact, 0).or_else(|| side(&contact, 1)))
    }
}

impl Jams {
    /// Follows the step that was just taken, which is the `steps`-th.
    pub fn step(&mut self, scene: &Scene, sensors: &mut [Sensor], steps: u64) {
        let world = &scene.binding.world;
        for (&handle, progress) in &mut self.watched {
            progress.step(world, world.center_of_mass(handle), scene.time);
        }
        if steps.is_multiple_of(SURVEY_STEPS) {
            self.find_supports(scene);
            self.find_holders(scene);
            self.find_jams(scene, sensors);
        }
    }

    /// Forgets a part that was removed, since another may get its index.
    pub fn forget(&mut self, handle: dynamics::BodyId) {
        self.watched.remove(&handle);
    }

    /// Forgets the parts that an edit has removed, or whose support it has.
    pub fn keep(&mut self, exists: impl Fn(dynamics::BodyId, &Support) -> bool) {
        self.watched.retain(|&handle, progress| {
            progress.holder = None;
            exists(handle, &progress.support)
        });
    }

    fn find_supports(&mut self, scene: &Scene) {
        let world = &scene.binding.world;
        let up = -world.gravity().try_normalize(0.0).unwrap_or_default();
        let mut supports: BTreeMap<_, (f64, Support)> = BTreeMap::new();
        for (part, surface) in scene.surfaces() {
            let can_move = world.reach(surface.body).is_some() || surface.belt.norm() > 0.0;
            if !can_move || surface.normal.dot(&up) < MAX_SLOPE {
                continue;
            }
            // The two flanks of a groove make one level surface.
            let known = supports.entry(part.handle);
            known
                .and_modify(|known| known.1.normal += surface.normal)
                .or_insert((part.info.reach, surface));
        }
        // A part that hops has no contact for a moment, but one that has gone away is dropped.
        self.watched.retain(|&handle, progress| {
            let gone = (world.center_of_mass(handle) - progress.place).norm();
            gone < progress.radius || supports.contains_key(&handle)
        });
        for (handle, (radius, mut support)) in supports {
            support.normal.normalize_mut();
            let place = world.center_of_mass(handle);
            let new = || Progress::new(support, radius, place);
            self.watched.entry(handle).or_insert_with(new).support = support;
        }
    }

    /// Notes what holds each part back. A wedged part touches that only for moments of each cycle.
    fn find_holders(&mut self, scene: &Scene) {
        if self.watched.values().all(|progress| progress.laps < 2) {
            return;
        }
        for (part, surface) in scene.surfaces() {
            let Some(progress) = self.watched.get_mut(&part.handle).filter(|it| it.laps >= 2)
            else {
                continue;
            };
            let opposes = -surface.normal.dot(&progress.travel) > MIN_OPPOSITION;
            progress.is_confined |=
                opposes || surface.normal.dot(&progress.support.normal) < MAX_SLOPE;
            if opposes && surface.body != progress.support.body {
                progress.holder = scene.binding.body_of(surface.body);
            }
        }
    }

    fn find_jams(&mut self, scene: &Scene, sensors: &mut [Sensor]) {
        let stalled = self.watched.values_mut();
        let mut stalled: Vec<_> = stalled.filter(|part| part.is_stalled).collect();
        let parts: Vec<_> = stalled.iter().map(|part| &**part).collect();
        let neighbors = neighbors(&parts);
        let mut queues = queues(&neighbors);
        queues.sort_by_key(|queue| std::cmp::Reverse(queue.len()));
        let jam_of =
            |queue: &Vec<usize>| describe(scene, &parts, queue, head_of(queue, &neighbors, &parts));
        let jams: Vec<_> = queues.iter().map(jam_of).collect();

        let mut earlier: Vec<_> = self.found.extract_if(.., |jam| jam.stands).collect();
        for (queue, jam) in queues.iter().zip(jams) {
            let Some(mut jam) = jam else { continue };
            let is_in = |number| queue.iter().any(|&at| stalled[at].jam == Some(number));
            // The rest of a queue that has come apart is no new jam,
            if self.found.iter().any(|it| it.stands && is_in(it.number)) {
                continue;
            }
            // and queues that have grown together were one all along.
            jam.number = self.numbered;
            for part in earlier.extract_if(.., |it| is_in(it.number)) {
                jam.number = jam.number.min(part.number);
                jam.began = jam.began.min(part.began);
                jam.parts = jam.parts.max(part.parts);
                jam.length = jam.length.max(part.length);
            }
            self.numbered += u64::from(jam.number == self.numbered);
            jam.duration = scene.time - jam.began;
            queue
                .iter()
                .for_each(|&at| stalled[at].jam = Some(jam.number));
            self.found.push(jam);
        }
        for jam in earlier {
            self.cleared.add(&jam);
            for ((zone, _), sensor) in scene.model.zones.entries().zip(&mut *sensors) {
                if jam.is_in(scene.model, zone) {
                    sensor.tally.cleared_jams.add(&jam);
                }
            }
            self.found.push(Jam {
                stands: false,
                ..jam
            });
        }
        self.found.sort_by(|a, b| b.duration.total_cmp(&a.duration));
        let mut rank = 0..;
        (self.found).retain(|jam| jam.stands || rank.next() < Some(KEPT_JAMS));
    }

    /// Adds to the jams that have cleared those that stand, in a zone or anywhere.
    pub fn sum(&self, mut cleared: JamSum, zone: Option<(&Model, ZoneId)>) -> JamSum {
        let standing = self.found.iter().filter(|jam| jam.stands);
        let within = standing.filter(|jam| zone.is_none_or(|(model, zone)| jam.is_in(model, zone)));
        within.for_each(|jam| cleared.add(jam));
        cleared
    }

    pub fn read(&self, signal: JamSignal) -> f64 {
        let longest = |of: &dyn Fn(&Jam) -> f64| self.found.first().map_or(0.0, of);
        match signal {
            JamSignal::Count => self.sum(JamSum::default(), None).count as f64,
            JamSignal::Total => self.sum(self.cleared, None).count as f64,
            JamSignal::Time => self.sum(self.cleared, None).time,
            JamSignal::Position(axis) => longest(&|jam| jam.place[axis]),
            JamSignal::Duration => longest(&|jam| jam.duration),
            JamSignal::Length => longest(&|jam| jam.length),
            JamSignal::Parts => longest(&|jam| jam.parts as f64),
            _ => f64::NAN,
        }
    }
}

/// The jam that a queue is as it stands now, unless it is held there on purpose, or by nothing
/// but other parts, as in a heap.
fn describe(scene: &Scene, parts: &[&Progress], queue: &[usize], first: usize) -> Option<Jam> {
    let (model, first) = (scene.model, parts[first]);
    let members = || queue.iter().map(|&at| parts[at]);
    let behind = |part: &Progress| (part.mean - first.mean).norm();
    // The first part may be held only by one that rides on it.
    let held = members().filter(|part| part.holder.is_some());
    let head = held
        .min_by(|a, b| behind(a).total_cmp(&behind(b)))
        .unwrap_or(first);
    let mut waiting = model
        .zones
        .entries()
        .filter(|(id, _)| model.zone_rules(*id).queue);
    if !members().any(|part| part.is_confined)
        || head.holder.is_some_and(|body| is_gate(model, body))
        || waiting.any(|(id, zone)| {
            members().any(|it| is_near(zone, model.zone_rules(id), &it.place, it.radius))
        })
    {
        return None;
    }
    let body = head.holder.or(scene.binding.body_of(head.support.body))?;
    let zones = model
        .zones
        .entries()
        .filter(|&(id, zone)| is_near(zone, model.zone_rules(id), &head.mean, head.radius))
        .map(|(_, zone)| zone);
    let zone = zones.min_by(|a, b| a.region.volume().total_cmp(&b.region.volume()));
    let span = |part: &Progress| behind(part) + part.radius + first.radius;
    Some(Jam {
        number: 0,
        place: head.mean.into(),
        radius: head.radius,
        body: model.bodies[body].name.clone(),
        zone: zone.map(|zone| zone.name.clone()),
        began: members().map(|part| part.since).fold(scene.time, f64::min),
        duration: 0.0,
        stands: true,
        parts: queue.len(),
        length: members().map(span).fold(0.0, f64::max),
    })
}

/// Whether a body is opened and shut by a drive, as a stop or an escapement is.
fn is_gate(model: &Model, body: BodyId) -> bool {
    let mut joints = model.joints.iter().filter(|joint| joint.body == body);
    joints.any(|joint| !matches!(joint.drive, None | Some(Drive::Vibration(_))))
}
