//! The list of contacts over many steps.

use std::collections::HashSet;
use std::f64::consts::FRAC_PI_2;

use nalgebra::{Isometry3, UnitQuaternion, Vector3};

use super::{DOWNWARD, Rng, STEP, collider, contacts, cuboid, fixed_at, least_gap, lying, moving};
use crate::collision::narrow::PAIRS_PER_PASS;
use crate::collision::{BodyMotion, Collider, Collisions, Contact};
use crate::shape::Geometry;

/// Shapes of very different sizes that fly about over a floor, while some come and go.
struct Swarm {
    rng: Rng,
    shapes: Vec<Option<Geometry>>,
    bodies: Vec<BodyMotion>,
    collisions: Collisions,
}

impl Swarm {
    fn new(count: usize) -> Self {
        let mut swarm = Self {
            rng: Rng(5),
            shapes: vec![None; count],
            bodies: vec![fixed_at(Vector3::zeros()); count],
            collisions: Collisions::default(),
        };
        (0..count).for_each(|body| swarm.toggle(body));
        swarm
    }

    fn toggle(&mut self, body: usize) {
        if self.shapes[body].take().is_some() {
            return self.collisions.remove_body(body);
        }
        let (size, room) = (
            self.rng.between(0.3, 1.0).powi(2),
            (self.bodies.len() as f64).cbrt() / 2.5,
        );
        let shape = match body % 4 {
            _ if body == 7 => Geometry::plane(),
            0 => cuboid(size * 2.0, size, 0.2),
            1 => Geometry::capsule(size / 3.0, size).unwrap(),
            _ => Geometry::sphere(size / 2.0).unwrap(),
        };
        let mut motion = moving(
            self.rng.vector(-room, room),
            self.rng.vector(-3.0, 3.0),
            self.rng.vector(-4.0, 4.0),
        );
        motion.angular_velocity = self.rng.vector(-5.0, 5.0);
        self.bodies[body] = if body % 10 == 7 {
            fixed_at(motion.pose.translation.vector)
        } else {
            motion
        };
        self.collisions.set_body(body, collider(&shape));
        self.shapes[body] = Some(shape);
    }

    fn step(&mut self) {
        for body in &mut self.bodies {
            body.pose.translation.vector += body.velocity * STEP;
            body.pose.rotation =
                UnitQuaternion::new(body.angular_velocity * STEP) * body.pose.rotation;
        }
        for _ in 0..2 {
            let body = self.rng.between(0.0, self.bodies.len() as f64);
            self.toggle(body as usize);
        }
        self.collisions
            .update(|body| self.bodies[body], STEP, &DOWNWARD, 0.0);
    }
}

#[test]
fn the_kept_list_misses_no_pair_that_would_touch_alone() {
    let mut swarm = Swarm::new(40);
    for _ in 0..150 {
        swarm.step();
        for (i, j) in (0..40).flat_map(|j| (0..j).map(move |i| (i, j))) {
            let between = |contact: &&Contact| {
                contact
                    .bodies
                    .iter()
                    .all(|&body| [i, j].contains(&(body as usize)))
            };
            let listed: Vec<_> = swarm
                .collisions
                .contacts()
                .iter()
                .filter(between)
                .copied()
                .collect();
            let (Some(a), Some(b)) = (&swarm.shapes[i], &swarm.shapes[j]) else {
                assert_eq!(listed, []);
                continue;
            };
            let alone = contacts([a, b], [swarm.bodies[i], swarm.bodies[j]]);
            assert!(
                (least_gap(&alone).min(0.0) - least_gap(&listed).min(0.0)).abs() < 1e-3,
                "{alone:?} {listed:?}"
            );
        }
    }
}

#[test]
fn a_long_list_that_is_overwritten_in_place_keeps_each_cache_as_it_grows_and_shrinks() {
    let mut swarm = Swarm::new(5000);
    swarm.step();
    let stamp = |contact: &Contact| Vector3::new(contact.bodies[0], contact.bodies[1], 1).cast();
    let is_sphere = |body: u32| swarm.shapes[body as usize].as_ref().unwrap().is_sphere();
    let (collisions, mut lengths) = (&mut swarm.collisions, Vec::new());
    for margin in [0.1, 0.0, 0.01, 0.3] {
        let earlier: HashSet<_> = collisions.contacts().iter().map(|it| it.bodies).collect();
        for contact in collisions.contacts_mut() {
            contact.cache.force = stamp(contact);
        }
        collisions.update(|body| swarm.bodies[body], STEP, &DOWNWARD, margin);
        for contact in collisions.contacts() {
            let must_keep =
                earlier.contains(&contact.bodies) && contact.bodies.into_iter().all(is_sphere);
            let force = contact.cache.force;
            assert!(force == stamp(contact) || (!must_keep && force == Vector3::zeros()));
        }
        assert!(collisions.near_bodies().count() > 2 * PAIRS_PER_PASS);
        lengths.push(collisions.contacts().len());
    }
    assert!(lengths[0] > lengths[1] && lengths[3] > lengths[0]);
}

#[test]
fn the_list_is_the_same_on_any_number_of_threads_and_after_a_clone() {
    let run = |threads: usize| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| {
                let mut swarm = Swarm::new(5000);
                for step in 0..6 {
                    swarm.step();
                    for (number, contact) in swarm.collisions.contacts_mut().iter_mut().enumerate()
                    {
                        contact.cache.force.x += number as f64;
                    }
                    if step == threads {
                        swarm.collisions = swarm.collisions.clone();
                    }
                }
                swarm.collisions.contacts().to_vec()
            })
    };
    let alone = run(1);
    assert!(alone.len() > 5000 && alone == run(3));
}

#[test]
fn a_crowd_that_falls_together_has_the_contacts_of_a_slow_one_and_no_more_pairs() {
    let (mut rng, ball) = (Rng(8), Geometry::sphere(0.05).unwrap());
    let mut place = |_| lying(rng.vector(-0.5, 0.5), Vector3::zeros());
    let mut bodies: Vec<_> = (0..400).map(&mut place).collect();
    let mut lists = [(); 2].map(|()| Collisions::default());
    for (index, body) in bodies.iter_mut().enumerate() {
        body.velocity += rng.vector(-1.0, 1.0);
        for list in &mut lists {
            list.set_body(index, collider(&ball));
        }
    }
    for fall in [40.0, 40.0, 0.0, 0.0, 0.0, 0.0, 8.0, 0.0, 40.0] {
        let falling = |body: usize| BodyMotion {
            velocity: bodies[body].velocity - Vector3::z() * fall,
            ..bodies[body]
        };
        let [slow, fast] = &mut lists;
        slow.update(|body| bodies[body], STEP, &DOWNWARD, 0.0);
        fast.update(falling, STEP, &DOWNWARD, 0.0);
        assert!(slow.contacts().len() > 200 && fast.contacts() == slow.contacts());
        assert!(fall < 40.0 || fast.broad.pairs.len() <= slow.broad.pairs.len());
        for body in &mut bodies {
            body.pose.translation.vector += body.velocity * STEP;
        }
    }
}

/// A wheel on a floor, with a mark in the cache of each of its contacts.
fn marked_wheel() -> (Collisions, [BodyMotion; 2]) {
    let mut collisions = Collisions::default();
    let body_from_shape = Isometry3::rotation(Vector3::x() * FRAC_PI_2);
    collisions.set_body(0, collider(&Geometry::plane()));
    collisions.set_body(
        1,
        [Collider {
            geometry: Geometry::cylinder(0.2, 0.01).unwrap(),
            body_from_shape,
            tag: 9,
        }],
    );
    let bodies = [
        fixed_at(Vector3::zeros()),
        lying(Vector3::z() * 0.2, Vector3::zeros()),
    ];
    collisions.update(|body| bodies[body], STEP, &DOWNWARD, 0.0);
    collisions
        .contacts_mut()
        .iter_mut()
        .for_each(|contact| contact.cache.force.y = contact.point.y);
    (collisions, bodies)
}

#[test]
fn a_rolling_wheel_keeps_the_warm_start_of_each_rim() {
    let (mut collisions, mut bodies) = marked_wheel();
    for step in (1..50).map(f64::from) {
        bodies[1].pose = Isometry3::new(
            Vector3::new(0.04 * step, 0.02 * step, 0.2),
            Vector3::y() * 0.2 * step,
        );
        collisions.update(|body| bodies[body], STEP, &DOWNWARD, 0.0);
        assert_eq!(collisions.contacts().len(), 2);
        for contact in collisions.contacts() {
            assert!(
                (contact.point.y - 0.02 * step - contact.cache.force.y).abs() < 1e-12
                    && contact.tags == [0, 9]
            );
        }
    }
}

#[test]
fn a_sleeping_body_keeps_its_contacts_until_the_floor_is_moved() {
    let (mut collisions, mut bodies) = marked_wheel();
    let before = collisions.contacts().to_vec();
    bodies[1].asleep = true;
    collisions.update(|body| bodies[body], STEP, &DOWNWARD, 0.0);
    assert_eq!(collisions.contacts(), before);
    bodies[0].pose.translation.z = -1.0;
    collisions.update(|body| bodies[body], STEP, &DOWNWARD, 0.0);
    assert_eq!(collisions.contacts(), []);
}

#[test]
fn ignored_and_fixed_pairs_have_no_contacts() {
    let (mut collisions, mut bodies) = marked_wheel();
    for (ignored, fixed, count) in [
        (Some([1, 0]), false, 0),
        (None, false, 2),
        (None, true, 0),
        (None, false, 2),
    ] {
        collisions.set_filter(crate::collision::CollisionFilter::new(ignored));
        bodies[1].fixed = fixed;
        collisions.update(|body| bodies[body], STEP, &DOWNWARD, 0.0);
        assert_eq!(collisions.contacts().len(), count);
    }
}
