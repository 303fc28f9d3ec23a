//! Turns the list of pairs into the list of contacts, and hands memories from the last list on.

use nalgebra::Vector3;
use rayon::prelude::*;

use super::broad::Pair;
use super::pair::{Finder, Scale, Shape, Touch, envelope, spheres_miss};
use super::proxy::{Ball, Proxy};
use super::{Contact, ContactMemory, PARALLEL_FROM};
use crate::shape::{Bounds, highest};

/// Pairs to a task.
const BATCH: usize = 1024;
/// Contacts whose normals have a smaller cosine between them are not the same contact.
const SAME_SIDE: f64 = 0.5;
/// A contact that has moved by less than this share of its size needs no looking for.
const IN_PLACE: f64 = 1e-3;

#[derive(Clone, Debug, Default)]
pub(super) struct NarrowPhase {
    pub contacts: Vec<Contact>,
    batches: Batches,
}

/// Working space, which a clone need not copy.
#[derive(Debug, Default)]
struct Batches(Vec<Batch>);

impl Clone for Batches {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[derive(Debug, Default)]
struct Batch {
    contacts: Vec<Contact>,
    finder: Finder,
}

/// What all batches read.
struct Scene<'a> {
    proxies: &'a [Proxy],
    balls: &'a [Ball],
    previous: &'a [Contact],
    sag: f64,
}

impl NarrowPhase {
    pub fn update(&mut self, pairs: &mut [Pair], proxies: &[Proxy], balls: &[Ball], sag: f64) {
        let scene = Scene {
            proxies,
            balls,
            previous: &self.contacts,
            sag,
        };
        let batches = &mut self.batches.0;
        if pairs.len() < 2 * PARALLEL_FROM || rayon::current_num_threads() == 1 {
            batches.resize_with(1, Batch::default);
            batches[0].run(pairs, &scene);
            return std::mem::swap(&mut self.contacts, &mut batches[0].contacts);
        }
        batches.resize_with(pairs.len().div_ceil(BATCH), Batch::default);
        let tasks = batches.par_iter_mut().zip(pairs.par_chunks_mut(BATCH));
        tasks.for_each(|(batch, pairs)| batch.run(pairs, &scene));
        self.gather(pairs);
    }

    /// Joins the batches' contacts into one list.
    fn gather(&mut self, pairs: &mut [Pair]) {
        let lists = self.batches.0.iter().map(|batch| &batch.contacts);
        let Some(&any) = lists.clone().flatten().next() else {
            return self.contacts.clear();
        };
        self.contacts.resize(lists.clone().map(Vec::len).sum(), any);
        let (mut rest, mut first) = (self.contacts.as_mut_slice(), 0);
        rayon::scope(|scope| {
            for (list, pairs) in lists.zip(pairs.chunks_mut(BATCH)) {
                let target;
                (target, rest) = std::mem::take(&mut rest).split_at_mut(list.len());
                scope.spawn(move |_| {
                    target.copy_from_slice(list);
                    pairs.iter_mut().for_each(|pair| pair.first += first);
                });
                first += list.len() as u32;
            }
        });
    }
}

impl Batch {
    fn run(&mut self, pairs: &mut [Pair], scene: &Scene) {
        self.contacts.clear();
        for pair in pairs {
            let (a, b) = (
                &scene.balls[pair.slots[0] as usize],
                &scene.balls[pair.slots[1] as usize],
            );
            let previous = &scene.previous[pair.first as usize..][..pair.count as usize];
            let first = self.contacts.len();
            if a.resting && b.resting {
                self.contacts.extend_from_slice(previous);
            } else if (b.center - a.center).norm_squared() <= (a.range + b.range).powi(2) {
                if a.is_sphere && b.is_sphere {
                    self.add_spheres(a, b, previous, scene.sag);
                } else {
                    self.add_shapes(
                        [pair.slots[0] as usize, pair.slots[1] as usize],
                        previous,
                        scene,
                    );
                }
            }
            (pair.first, pair.count) = (first as u32, (self.contacts.len() - first) as u32);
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
            && (gap > envelope(size, travel.norm(), sag) || spheres_miss(&between, &travel, reach))
        {
            return;
        }
        let normal = if distance > 0.0 {
            between * distance.recip()
        } else {
            Vector3::z()
        };
        let memory = previous.first().map(|old| old.memory).unwrap_or_default();
        self.contacts.push(contact(
            a,
            b,
            &Touch {
                point: normal * a.radius,
                normal,
                gap,
            },
            &a.center,
            memory,
        ));
    }

    #[inline(never)]
    fn add_shapes(&mut self, slots: [usize; 2], previous: &[Contact], scene: &Scene) {
        let (a, b) = (&scene.balls[slots[0]], &scene.balls[slots[1]]);
        let proxies = [&scene.proxies[slots[0]], &scene.proxies[slots[1]]];
        if !Bounds::about(a.center, proxies[0].extent(a))
            .meets(&Bounds::about(b.center, proxies[1].extent(b)))
        {
            return;
        }
        let (smaller, drift) = if b.radius < a.radius {
            (b, &proxies[1].drift)
        } else {
            (a, &proxies[0].drift)
        };
        let origin = smaller.center;
        let places = [
            proxies[0].placement(a, &origin),
            proxies[1].placement(b, &origin),
        ];
        let shape = |i: usize| Shape {
            geometry: &proxies[i].geometry,
            at: &places[i],
        };
        let touches = self.finder.find(
            shape(0),
            shape(1),
            Scale::new(smaller.radius, &places, scene.sag),
        );

        let first = self.contacts.len();
        self.contacts.extend(
            touches
                .iter()
                .map(|touch| contact(a, b, touch, &origin, ContactMemory::default())),
        );
        // Contacts travel with the smaller shape, whether it slides or rolls.
        remember(&mut self.contacts[first..], previous, drift);
    }
}

#[inline]
fn contact(
    a: &Ball,
    b: &Ball,
    touch: &Touch,
    origin: &Vector3<f64>,
    memory: ContactMemory,
) -> Contact {
    Contact {
        bodies: [a.body, b.body],
        tags: [a.tag, b.tag],
        normal: touch.normal,
        point: origin + touch.point,
        gap: touch.gap,
        size: a.radius.min(b.radius),
        memory,
    }
}

/// A new contact takes an old one's memory if each is the other's nearest.
fn remember(contacts: &mut [Contact], previous: &[Contact], drift: &Vector3<f64>) {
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
            .for_each(|(new, old)| new.memory = old.memory);
    }
    for index in 0..contacts.len() {
        let new = &contacts[index];
        let Some(old) = highest(previous, |old| nearness(new, old)) else {
            return;
        };
        let mutual =
            highest(0..contacts.len(), |&other| nearness(&contacts[other], old)) == Some(index);
        if mutual && new.normal.dot(&old.normal) > SAME_SIDE {
            contacts[index].memory = old.memory;
        }
    }
}
