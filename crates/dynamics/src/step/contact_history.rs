//! A contact's geometry in the last interval, from which that in the middle of this one follows.
//!
//! Shapes are collided at the start of an interval. Taking the normal and the arms from there would
//! cost a rolling or orbiting body a share `(ω h)²` of its energy in every step.

use nalgebra::Vector3;
use trunnion_ccp::{Spatial, parts};

use crate::body::RigidBody;
use crate::collision::Contact;

/// Geometry that changes by more than this in an interval, in radians or as a share of the smaller
/// shape's radius, has jumped to another feature.
const MAX_CHANGE: f32 = 0.4;
/// So has geometry that changes this many times as much as its bodies' motion explains,
const MAX_OVER_MOTION: f32 = 3.0;
/// unless the change is within this share of that in the interval before, as when a roller is in a bore.
const MAX_SURPRISE: f32 = 0.5;
/// What single precision cannot tell from no change.
const ROUND_OFF: f32 = 1e-6;
/// A load is steady while it changes by less than this factor from one interval to the next.
const STEADY_LOAD: f32 = 1.5;

/// A contact's normal, and the arm from each center of mass.
#[derive(Clone, Copy, Debug)]
pub(super) struct ContactFrame {
    pub normal: Vector3<f64>,
    pub arms: [Vector3<f64>; 2],
}

impl ContactFrame {
    /// From the positions of the two centers of mass.
    #[inline(always)]
    pub fn new(contact: &Contact, [first, second]: [&Vector3<f64>; 2]) -> Self {
        let Contact { point, normal, .. } = *contact;
        Self {
            normal,
            arms: [point - first, point - second + normal * contact.gap],
        }
    }

    /// Moves the second of two balls, whose centres are `between` apart, by `shift` across the normal.
    /// Returns what that adds to their gap.
    #[inline(always)]
    pub fn slide_balls(&mut self, between: &Vector3<f64>, shift: &Vector3<f64>) -> f64 {
        let (moved, old) = (between + shift, self.normal);
        let distance = moved.norm();
        if distance > 0.0 {
            self.normal = moved * distance.recip();
            self.arms = self.arms.map(|arm| self.normal * arm.dot(&old));
        }
        distance - between.dot(&old)
    }

    #[inline(always)]
    fn rounded(&self) -> Rounded {
        let round =
            |vector: &Vector3<f64>| Vector3::new(vector.x as f32, vector.y as f32, vector.z as f32);
        [
            round(&self.normal),
            round(&self.arms[0]),
            round(&self.arms[1]),
        ]
    }
}

/// The normal and the two arms, or their changes, in single precision.
type Rounded = [Vector3<f32>; 3];

#[inline(always)]
fn combine(a: &Rounded, of_a: f32, b: &Rounded, of_b: f32) -> Rounded {
    let part = |index: usize| a[index] * of_a + b[index] * of_b;
    [part(0), part(1), part(2)]
}

#[inline(always)]
fn widened(vector: &Vector3<f32>) -> Vector3<f64> {
    Vector3::new(vector.x.into(), vector.y.into(), vector.z.into())
}

/// The size of a change. A point that slides over one body and rests on the other has not changed.
#[inline(always)]
fn size_of_change([normal, first, second]: &Rounded, size: f64) -> f32 {
    let shift = first.norm_squared().min(second.norm_squared()) / (size * size) as f32;
    normal.norm_squared().max(shift).sqrt()
}

/// The velocity of the second body's point relative to the first's.
#[inline(always)]
pub(super) fn relative_velocity(
    arms: &[Vector3<f64>; 2],
    velocities: [&Spatial; 2],
) -> Vector3<f64> {
    let ((first, first_spin), (second, second_spin)) = (parts(velocities[0]), parts(velocities[1]));
    (second + second_spin.cross(&arms[1])) - (first + first_spin.cross(&arms[0]))
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ContactHistory {
    /// At the start of the last interval.
    frame: Rounded,
    /// The lengths of that interval and of the one before it, which is zero if the contact was new.
    elapsed: [f32; 2],
    /// The frame's change in the one before.
    change: Rounded,
    load: f32,
    pub has_steady_load: bool,
    /// Of a soft contact's gap.
    pub acceleration: f32,
}

/// What a contact's history says of its geometry.
pub(super) struct Forecast {
    /// `None` if it has just jumped.
    pub frame: Option<ContactFrame>,
    /// Whether it changes, and by quite another amount than before.
    pub is_erratic: bool,
}

impl ContactHistory {
    /// After an interval that began with `frame`, and in which the normal force was `load`.
    #[inline(always)]
    pub fn new(earlier: Option<&Self>, frame: &ContactFrame, load: f64, length: f64) -> Self {
        let (frame, load) = (frame.rounded(), load as f32);
        let is_steady =
            |earlier: &Self| load.max(earlier.load) < STEADY_LOAD * load.min(earlier.load);
        Self {
            frame,
            elapsed: [
                length as f32,
                earlier.map_or(0.0, |earlier| earlier.elapsed[0]),
            ],
            change: earlier
                .map(|earlier| earlier.change_to(&frame))
                .unwrap_or_default(),
            load,
            has_steady_load: earlier.is_some_and(is_steady),
            acceleration: 0.0,
        }
    }

    #[inline(always)]
    fn change_to(&self, frame: &Rounded) -> Rounded {
        combine(frame, 1.0, &self.frame, -1.0)
    }

    /// The geometry at `time` after it was `frame`, on the parabola through its last three values.
    /// A straight line would lag, and so feed a vibration.
    #[inline(always)]
    pub fn forecast(
        &self,
        frame: &ContactFrame,
        size: f64,
        time: f64,
        bodies: [&RigidBody; 2],
    ) -> Forecast {
        let (change, [last, earlier]) = (self.change_to(&frame.rounded()), self.elapsed);
        let (amount, share) = (size_of_change(&change, size), time as f32 / last);
        let scale = if earlier > 0.0 { last / earlier } else { 0.0 };
        let surprise = combine(&change, 1.0, &self.change, -scale);
        let novelty = size_of_change(&surprise, size);
        let is_expected = novelty <= MAX_SURPRISE * amount + ROUND_OFF;
        // A first change may follow from the bodies' velocities, and a later one under load from their accelerations.
        let is_explained = || {
            let (rates, span) = match earlier > 0.0 {
                true => (
                    bodies.map(|body| &body.trend),
                    last * (last + earlier) / 2.0,
                ),
                false => (bodies.map(|body| &body.velocity), last),
            };
            let [(first, first_spin), (second, second_spin)] = rates.map(parts);
            let motion = (second - first).norm() / size + first_spin.norm() + second_spin.norm();
            (earlier == 0.0 || self.load > 0.0) && novelty <= MAX_OVER_MOTION * motion as f32 * span
        };
        let is_smooth =
            amount * (2.0 * share).max(1.0) <= MAX_CHANGE && (is_expected || is_explained());
        let bend = match earlier > 0.0 && self.load > 0.0 {
            true => share * (time as f32 + last) / (last + earlier),
            false => 0.0,
        };
        let [normal, first, second] = combine(&change, share, &surprise, bend);
        Forecast {
            frame: is_smooth.then(|| ContactFrame {
                normal: if normal == Vector3::zeros() {
                    frame.normal
                } else {
                    (frame.normal + widened(&normal)).normalize()
                },
                arms: [
                    frame.arms[0] + widened(&first),
                    frame.arms[1] + widened(&second),
                ],
            }),
            is_erratic: !is_expected && amount > 10.0 * ROUND_OFF,
        }
    }
}

/// The history that a contact's cache names.
#[inline(always)]
pub(super) fn history_of<'a>(
    contact: &Contact,
    all: &'a [ContactHistory],
) -> Option<&'a ContactHistory> {
    all.get(contact.cache.history.checked_sub(1)? as usize)
}

/// The same, to be changed.
pub(super) fn history_mut<'a>(
    contact: &Contact,
    all: &'a mut [ContactHistory],
) -> Option<&'a mut ContactHistory> {
    all.get_mut(contact.cache.history.checked_sub(1)? as usize)
}
