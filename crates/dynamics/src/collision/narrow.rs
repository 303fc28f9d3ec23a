//! The narrow phase: turns pairs into contacts, and matches those to the last ones for a warm start.

use nalgebra::Vector3;
use trunnion_ccp::growth;
use trunnion_ccp::parallel::{self, Grain, Items};

use super::broad::Pair;
use super::coherence::{Coherence, PairMotion};
use super::contact::{Contact, ContactCache};
use super::pair::{
    HORIZON, ManifoldFinder, ManifoldPoint, SHALLOW, Scale, Shape, clearance, envelope,
    spheres_miss,
};
use super::proxy::{Ball, Proxy, Span};
use crate::shape::{Bounds, Convex, Kind, highest};

/// The fewest pairs in a parallel task, and the most tasks.
const MIN_BATCH: usize = 32;
const MAX_BATCHES: usize = 32;
/// The pairs whose contacts are found before they overwrite the old ones, so that a large scene needs no second list.
pub(super) const PAIRS_PER_PASS: usize = 8192;
/// Cosine of 60°. A contact whose normal has turned further is a new one.
const MIN_MATCH_COSINE: f64 = 0.5;
/// A contact that has moved by less than this share of its size is matched without a search.
const IN_PLACE: f64 = 1e-3;

#[derive(Clone, Debug, Default)]
pub(super) struct NarrowPhase {
    pub contacts: Vec<Contact>,
    batches: Batches,
}

/// Working space, which a clone need not copy.
#[derive(Debug, Default)]
struct Batches {
    /// It has the contacts that are still to enter the list. Unboxed, it would pass its alignment on to the world.
    main: Box<Batch>,
    tasks: Vec<Batch>,
}

impl Clone for Batches {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// The output of one task. It is aligned to avoid false sharing, as each push writes a length.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Batch {
    contacts: Vec<Contact>,
    finder: ManifoldFinder,
}

/// What all batches read.
struct Inputs<'a> {
    proxies: &'a [Proxy],
    balls: &'a [Ball],
    previous: &'a [Contact],
    span: Span,
}

impl NarrowPhase {
    pub fn update(&mut self, pairs: &mut [Pair], proxies: &[Proxy], balls: &[Ball], span: Span) {
        let (mut read, mut written) = (0, 0);
        self.batches.main.contacts.clear();
        for pairs in pairs.chunks_mut(PAIRS_PER_PASS) {
            let found = &mut self.batches.main.contacts;
            let count = found.len().min(read - written);
            self.contacts[written..written + count].copy_from_slice(&found[..count]);
            found.drain(..count);
            written += count;
            let last = pairs.iter().rfind(|pair| pair.count > 0);
            read = last.map_or(read, |pair| pair.contacts().end);
            let inputs = Inputs {
                proxies,
                balls,
                previous: &self.contacts,
                span,
            };
            self.batches.run(pairs, &inputs, written);
        }
        let found = &mut self.batches.main.contacts;
        if written == 0 {
            return std::mem::swap(&mut self.contacts, found);
        }
        self.contacts.truncate(written);
        growth::make_room(&mut self.contacts, written + found.len());
        self.contacts.append(found);
    }
}

impl Batches {
    /// Appends the pairs' contacts to those of `main`, which will start at `offset` in the list.
    fn run(&mut self, pairs: &mut [Pair], inputs: &Inputs, offset: usize) {
        if pairs.len() < 2 * MIN_BATCH || !parallel::is_shared() {
            return self.main.run(pairs, inputs, offset);
        }
        let (batches, joined) = (&mut self.tasks, &mut self.main.contacts);
        let size = MIN_BATCH.max(pairs.len().div_ceil(MAX_BATCHES));
        batches.resize_with(pairs.len().div_ceil(size), Batch::default);
        parallel::for_runs(
            BatchSlice::new(batches, pairs, size, &mut []),
            Grain(1),
            |slice| {
                slice.batches[0].contacts.clear();
                slice.batches[0].run(slice.pairs, inputs, 0);
            },
        );

        let lists = batches.iter().map(|batch| &batch.contacts);
        let Some(&any) = lists.clone().flatten().next() else {
            return;
        };
        let (first, count) = (joined.len(), lists.map(Vec::len).sum::<usize>());
        growth::make_room(joined, first + count);
        joined.resize(first + count, any);
        let slice = BatchSlice::new(batches, pairs, size, &mut joined[first..]);
        parallel::for_runs(slice, Grain(1), |slice| {
            slice.joined.copy_from_slice(&slice.batches[0].contacts);
            for pair in slice.pairs {
                pair.first += (offset + first + slice.first) as u32;
            }
        });
    }
}

/// Some batches with their pairs, and once they have run, their part of the joined list.
struct BatchSlice<'a> {
    batches: &'a mut [Batch],
    pairs: &'a mut [Pair],
    /// The pairs of each batch.
    size: usize,
    joined: &'a mut [Contact],
    /// Where `joined` begins in the whole list.
    first: usize,
}

impl<'a> BatchSlice<'a> {
    fn new(
        batches: &'a mut [Batch],
        pairs: &'a mut [Pair],
        size: usize,
        joined: &'a mut [Contact],
    ) -> Self {
        Self {
            batches,
            pairs,
            size,
            joined,
            first: 0,
        }
    }
}

impl Items for BatchSlice<'_> {
    fn count(&self) -> usize {
        self.batches.len()
    }

    fn cut(self, at: usize) -> (Self, Self) {
        let found = self.batches[..at].iter().map(|batch| batch.contacts.len());
        let before = found.sum::<usize>().min(self.joined.len());
        let (batches, pairs) = (self.batches.cut(at), self.pairs.cut(at * self.size));
        let (joined, first) = (self.joined.cut(before), self.first);
        (
            Self {
                first,
                ..Self::new(batches.0, pairs.0, self.size, joined.0)
            },
            Self {
                first: first + before,
                ..Self::new(batches.1, pairs.1, self.size, joined.1)
            },
        )
    }
}

impl Batch {
    fn run(&mut self, pairs: &mut [Pair], inputs: &Inputs, offset: usize) {
        for pair in pairs {
            let (a, b) = (
                &inputs.balls[pair.slots[0] as usize],
                &inputs.balls[pair.slots[1] as usize],
            );
            let previous = &inputs.previous[pair.contacts()];
            let first = self.contacts.len();
            if (a.resting && b.resting) || a.paused || b.paused {
                if !previous.is_empty() {
                    growth::make_room(&mut self.contacts, first + previous.len());
                    self.contacts.extend_from_slice(previous);
                }
            } else if (b.center - a.center).norm_squared() <= (a.range + b.range).powi(2) {
                if a.is_sphere && b.is_sphere {
                    self.add_spheres(a, b, previous, inputs.span.sag);
                } else {
                    self.add_shapes(pair, previous, inputs);
                }
            } else {
                pair.coherence = Coherence::Unknown;
            }
            pair.first = (offset + first) as u32;
            pair.count = (self.contacts.len() - first) as u32;
        }
    }

    #[inline]
    fn add_spheres(&mut self, a: &Ball, b: &Ball, previous: &[Contact], sag: f64) {
        let (between, travel, reach) = (
            b.center - a.center,
            b.travel - a.travel,
            a.radius + b.radius,
        );
        let (distance, size) = (between.norm(), a.radius.min(b.radius));
        let gap = distance - reach;
        if gap > envelope(size, 0.0, sag)
            && (gap > envelope(size, travel.norm(), sag)
                || spheres_miss(&between, &(travel * HORIZON), reach))
        {
            return;
        }
        let normal = if distance > 0.0 {
            between * distance.recip()
        } else {
            Vector3::z()
        };
        let cache = previous.first().map(|old| old.cache).unwrap_or_default();
        growth::push(
            &mut self.contacts,
            contact(
                a,
                b,
                &ManifoldPoint {
                    point: normal * a.radius,
                    normal,
                    gap,
                },
                &a.center,
                cache,
            ),
        );
    }

    #[inline(never)]
    fn add_shapes(&mut self, pair: &mut Pair, previous: &[Contact], inputs: &Inputs) {
        let slots = pair.slots.map(|slot| slot as usize);
        let (a, b) = (&inputs.balls[slots[0]], &inputs.balls[slots[1]]);
        let proxies = [&inputs.proxies[slots[0]], &inputs.proxies[slots[1]]];
        if !Bounds::about(a.center, proxies[0].extent(a))
            .meets(&Bounds::about(b.center, proxies[1].extent(b)))
        {
            pair.coherence = Coherence::Unknown;
            return;
        }
        let motion = PairMotion::new(proxies, [a, b], &inputs.span);
        if let Some(moved) = pair.coherence.update(&motion) {
            let count = self.contacts.len() + previous.len();
            growth::make_room(&mut self.contacts, count);
            let carry = |old| moved.carry(old, motion.small == 0);
            self.contacts.extend(previous.iter().map(carry));
        } else {
            pair.coherence = self.search(proxies, [a, b], &motion, previous, &inputs.span);
        }
    }

    /// Adds the contacts of two shapes, and returns what that says of later updates.
    fn search(
        &mut self,
        proxies: [&Proxy; 2],
        [a, b]: [&Ball; 2],
        motion: &PairMotion,
        previous: &[Contact],
        span: &Span,
    ) -> Coherence {
        let (first, smaller) = (self.contacts.len(), [a, b][motion.small]);
        let origin = smaller.center;
        let mut places = [
            proxies[0].placement(a, &origin),
            proxies[1].placement(b, &origin),
        ];
        let lead = motion.lead(previous);
        if let Some(lead) = &lead {
            places[1].origin += lead;
        }
        let shape = |i: usize| Shape {
            geometry: &proxies[i].geometry,
            at: &places[i],
        };
        let mut scale = Scale::new(smaller.radius, &places, span.sag, span.down);
        if previous.is_empty() {
            let distance = clearance([shape(0), shape(1)], &scale);
            if distance > scale.envelope {
                return Coherence::Apart(distance as f32);
            }
        }
        scale.hint = highest(previous, |contact| -contact.gap).map(|contact| contact.normal);
        scale.may_be_deep = may_be_deep(proxies, [a, b], previous, span.sag);
        let points = self.finder.find(shape(0), shape(1), scale);
        growth::make_room(&mut self.contacts, first + points.len());
        self.contacts.extend(points.iter().map(|&(mut point)| {
            if let Some(lead) = &lead {
                point.move_back(lead, motion.small == 1);
            }
            contact(a, b, &point, &origin, ContactCache::default())
        }));
        // Contacts travel with the smaller shape, whether it slides or rolls.
        match_caches(&mut self.contacts[first..], previous, motion.drift());
        match self.finder.clearance {
            Some(_) if lead.is_some() => Coherence::Unknown,
            Some(distance) => Coherence::Apart(distance as f32),
            None => Coherence::searched(motion),
        }
    }
}

/// Whether round shapes were deep in each other, or have moved so unforeseeably that they may be.
/// Other shapes need not know, as their search always finds the way out.
#[inline]
fn may_be_deep(proxies: [&Proxy; 2], balls: [&Ball; 2], previous: &[Contact], sag: f64) -> bool {
    let [a, b] = proxies.map(|proxy| &proxy.geometry);
    match (&a.kind, &b.kind) {
        (Kind::Revolution(_) | Kind::Union(_), _) | (_, Kind::Revolution(_) | Kind::Union(_)) => {}
        (Kind::Convex(Convex::Frustum(_)), Kind::Convex(Convex::Frustum(_))) => {}
        _ => return false,
    }
    let limit = a.thickness().min(b.thickness()) / 4.0;
    let has_jumped = |side: usize| {
        let drift = proxies[side].displacement(balls[side], false).drift;
        (drift - balls[side].travel).norm() > limit + 2.0 * sag
    };
    let is_deep = |contact: &Contact| -contact.gap > limit.min(SHALLOW * contact.size);
    has_jumped(0) || has_jumped(1) || previous.iter().any(is_deep)
}

#[inline]
fn contact(
    a: &Ball,
    b: &Ball,
    found: &ManifoldPoint,
    origin: &Vector3<f64>,
    cache: ContactCache,
) -> Contact {
    Contact {
        bodies: [a.body, b.body],
        tags: [a.tag, b.tag],
        normal: found.normal,
        point: origin + found.point,
        gap: found.gap,
        size: a.radius.min(b.radius),
        cache,
    }
}

/// A new contact takes an old one's cache if each is the other's nearest.
fn match_caches(contacts: &mut [Contact], previous: &[Contact], drift: &Vector3<f64>) {
    let nearness = |new: &Contact, old: &Contact| {
        -(new.point - old.point - drift).norm_squared()
            - (new.normal - old.normal).norm_squared() * new.size.powi(2)
    };
    let in_place =
        |(new, old): (&Contact, &Contact)| -nearness(new, old) < (IN_PLACE * new.size).powi(2);
    if contacts.len() == previous.len() && contacts.iter().zip(previous).all(in_place) {
        return contacts
            .iter_mut()
            .zip(previous)
            .for_each(|(new, old)| new.cache = old.cache);
    }
    let is_kept = |old: &&Contact| old.cache != ContactCache::default();
    for old in previous.iter().filter(is_kept) {
        let Some(index) = highest(0..contacts.len(), |&new| nearness(&contacts[new], old)) else {
            return;
        };
        let new = &mut contacts[index];
        let is_mutual =
            || highest(previous, |it| nearness(new, it)).is_some_and(|it| std::ptr::eq(it, old));
        if new.normal.dot(&old.normal) > MIN_MATCH_COSINE && is_mutual() {
            new.cache = old.cache;
        }
    }
}
