//! Temporal coherence: what the last search of a pair still says, so that no new one is needed.
//!
//! Shapes that were apart stay so until they have moved that far. Shapes that have hardly moved over
//! each other recycle their contacts.

use nalgebra::Vector3;

use super::contact::Contact;
use super::displacement::{Displacement, RelativeDisplacement};
use super::pair::{HORIZON, envelope, held};
use super::proxy::{Ball, Proxy, Span};

/// Any shapes may move over each other on recycled contacts by this share of the smaller one's radius.
/// It is below what the step resolves.
const MIN_RECYCLING: f64 = 1e-6;
/// Where edges cross, a gap can be off by all that motion, so it is at most this share of the thickness.
const MAX_SHARE_OF_THICKNESS: f64 = 0.15;

#[derive(Clone, Copy, Debug)]
pub(super) enum Coherence {
    Unknown,
    /// The shapes are at least this far apart.
    Apart(f32),
    /// They have their contacts out to this gap.
    Searched(f32),
}

impl Coherence {
    /// Takes off what the shapes have moved. Returns that motion if the last contacts still hold.
    #[inline(always)]
    pub fn update<'a>(&mut self, pair: &PairMotion<'a>) -> Option<RelativeDisplacement<'a>> {
        let old = std::mem::replace(self, Self::Unknown);
        let moved;
        *self = match old {
            Self::Unknown => return None,
            Self::Apart(distance) => {
                moved = pair.displacement();
                let left = f64::from(distance) - moved.length(pair.size());
                pair.is_beyond_envelope(left)
                    .then_some(Self::Apart(left as f32))?
            }
            Self::Searched(range) => {
                let (needed, allowance) = pair.recycling()?;
                moved = pair.displacement();
                let left = needed.min(range.into()) - moved.length(pair.size());
                (left > needed - allowance).then_some(Self::Searched(left as f32))?
            }
        };
        Some(moved)
    }

    /// What a search that is made now will say later.
    #[inline(always)]
    pub fn searched(pair: &PairMotion) -> Self {
        pair.recycling()
            .map_or(Self::Unknown, |(needed, _)| Self::Searched(needed as f32))
    }
}

/// Two shapes, the smaller first, and how that moves over the larger.
pub(super) struct PairMotion<'a> {
    proxies: [&'a Proxy; 2],
    balls: [&'a Ball; 2],
    /// Which of the pair's own two is the smaller.
    pub small: usize,
    span: &'a Span,
}

impl<'a> PairMotion<'a> {
    #[inline(always)]
    pub fn new(proxies: [&'a Proxy; 2], balls: [&'a Ball; 2], span: &'a Span) -> Self {
        let small = usize::from(balls[1].radius < balls[0].radius);
        Self {
            proxies: [proxies[small], proxies[1 - small]],
            balls: [balls[small], balls[1 - small]],
            small,
            span,
        }
    }

    #[inline(always)]
    fn size(&self) -> f64 {
        self.balls[0].radius
    }

    /// Whether a search would give them no contact at this distance.
    #[inline(always)]
    fn is_beyond_envelope(&self, distance: f64) -> bool {
        let [a, b] = self.balls;
        let spin = |side: usize| self.proxies[side].spin(self.balls[side]).norm();
        let motion = || (b.travel - a.travel).norm() + spin(0) + spin(1);
        // Each ball's range has its share of the widest envelope.
        distance > (a.range - a.radius) + (b.range - b.radius)
            || distance > envelope(self.size(), motion(), self.span.sag)
    }

    /// The way of the smaller one's centre over the larger in the step.
    #[inline(always)]
    fn travel(&self) -> Vector3<f64> {
        let ([small, large], turn) = (self.balls, &self.proxies[1].orientation().turn);
        small.travel - large.travel - turn.cross(&(small.center - large.center))
    }

    /// The gap out to which their motion calls for contacts, and how far they may move on recycled ones.
    /// `None` if one step could take them further, as the points of a search then depend on where they are bound.
    #[inline(always)]
    fn recycling(&self) -> Option<(f64, f64)> {
        let ([small, large], size) = (self.proxies, self.size());
        let share = f64::from(small.recycling.max(large.recycling)).max(MIN_RECYCLING);
        let allowance = (share * size).min(MAX_SHARE_OF_THICKNESS * small.geometry.thickness());
        let spin = match self.balls[0].is_sphere {
            true => 0.0,
            false => size * (small.orientation().turn - large.orientation().turn).norm(),
        };
        let (travel, room) = (self.travel(), allowance / HORIZON - spin);
        let Span { sag, down, .. } = *self.span;
        (room > 0.0 && held(&travel, sag, &down).norm_squared() < room * room)
            .then(|| (envelope(size, travel.norm() + spin, sag), allowance))
    }

    /// How far the pair's second shape is to slide on for a search, if their last `contacts` bore load.
    #[inline(always)]
    pub fn lead(&self, contacts: &[Contact]) -> Option<Vector3<f64>> {
        let share = f64::from(self.proxies[0].lead);
        let is_loaded = |contact: &&Contact| share > 0.0 && contact.cache.force != Vector3::zeros();
        let normal = contacts.iter().find(is_loaded)?.normal;
        let travel = held(&self.travel(), self.span.sag, &self.span.down);
        let slide = travel - normal * normal.dot(&travel);
        // Further, it might enter another part of the shape.
        Some(
            (slide * if self.small == 1 { share } else { -share }).cap_magnitude(self.size() / 2.0),
        )
    }

    /// Of the smaller shape's centre, since the pair was last updated.
    pub fn drift(&self) -> &'a Vector3<f64> {
        self.displacement_of(0).drift
    }

    #[inline(always)]
    fn displacement_of(&self, side: usize) -> Displacement<'a> {
        let since_pause = self.balls[0].was_paused || self.balls[1].was_paused;
        self.proxies[side].displacement(self.balls[side], since_pause)
    }

    #[inline(always)]
    fn displacement(&self) -> RelativeDisplacement<'a> {
        let (mut small, large) = (self.displacement_of(0), self.displacement_of(1));
        if self.balls[0].is_sphere {
            small.turn = large.turn;
        }
        RelativeDisplacement::new(small, large)
    }
}
