//! A shape's place in the world, and the fat bounds within which its pairs stay valid.

use nalgebra::{Isometry3, Matrix3, Vector3};

use super::contact::{BodyMotion, Collider};
use super::displacement::{Displacement, swing};
use super::pair::{HORIZON, Placement, envelope};
use crate::shape::{Bounds, Geometry};

/// Fat bounds are larger than a shape by this share of its radius,
const FAT_MARGIN: f64 = 0.12;
/// and by its travel in this many steps.
const STEPS_AHEAD: f64 = 3.0;
/// They shrink when their slack is this many times what the shape now needs.
const MAX_SLACK: f64 = 2.5;
/// A shape is fast if it moves by more than this share of its radius in a step.
const FAST: f64 = 0.5;

/// What has happened to a slot since the broad phase last ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Listed,
    /// It has new fat bounds, or the filter has changed for its body.
    Moved,
    Added,
    Removed,
    Vacant,
}

impl Status {
    pub fn has_changed(self) -> bool {
        !matches!(self, Self::Listed | Self::Vacant)
    }

    pub fn is_present(self) -> bool {
        self < Self::Removed
    }
}

/// The step that contacts are found for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Span {
    pub step: f64,
    /// How far an unforeseen acceleration may move a body in it: g h², and half of any margin.
    pub sag: f64,
    /// The direction of gravity, or zero.
    pub down: Vector3<f64>,
}

/// What the update before the present one was for.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LastUpdate {
    pub span: Span,
    pub any_paused: bool,
}

/// A shape's bounding sphere. It rules out most pairs, and describes a sphere fully.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ball {
    pub center: Vector3<f64>,
    pub radius: f64,
    /// The radius with this shape's share of any envelope.
    pub range: f64,
    /// How far the centre would move in the step.
    pub travel: Vector3<f64>,
    pub body: u32,
    pub tag: u32,
    pub is_sphere: bool,
    pub fixed: bool,
    /// Just where it was at the last update, and bound for the same place.
    pub resting: bool,
    pub paused: bool,
    /// Whether it was paused at the last update.
    pub was_paused: bool,
    /// Its pairs are listed for one step only. In a fast pour, bounds for more steps would meet hundreds of shapes.
    pub is_fast: bool,
    pub status: Status,
}

impl Ball {
    pub fn is_plane(&self) -> bool {
        self.radius.is_infinite()
    }

    /// Whether it is present and no plane, and so belongs in the hierarchy.
    pub fn is_bounded(&self) -> bool {
        self.status.is_present() && !self.is_plane()
    }

    /// Whether the two can have a contact in this step. Travel that they share brings them no nearer.
    pub fn may_touch(&self, other: &Self) -> bool {
        let shared = self.travel.norm() + other.travel.norm() - (other.travel - self.travel).norm();
        let range = self.range + other.range - envelope(0.0, shared, 0.0);
        (other.center - self.center).norm_squared() <= range * range
    }

    pub fn new(body: usize, collider: &Collider) -> Self {
        let radius = collider.geometry.radius;
        Self {
            // So that its first drift shows it to be new.
            center: Vector3::repeat(f64::INFINITY),
            radius,
            range: radius,
            travel: Vector3::zeros(),
            body: body as u32,
            tag: collider.tag,
            is_sphere: collider.geometry.is_sphere(),
            fixed: false,
            resting: false,
            paused: false,
            was_paused: false,
            is_fast: false,
            status: Status::Added,
        }
    }
}

/// A box and a ball, each of which holds a shape with its share of the envelope.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(super) struct FatBounds {
    pub center: Vector3<f64>,
    pub radius: f64,
    pub bounds: Bounds,
}

/// What a sphere, which is never turned, does not need.
#[derive(Clone, Debug)]
pub(super) struct Orientation {
    /// The shape's axes in the world.
    pub rotation: Matrix3<f64>,
    /// The step's rotation vector, less any turning that leaves the shape in place.
    pub turn: Vector3<f64>,
    /// The angle by which a round shape turns about its axis in the step.
    roll: f64,
    extent: Vector3<f64>,
    /// How it has turned with each of [`Proxy::drifts`], again less what leaves it in place.
    turns: [Matrix3<f64>; 2],
}

const IDENTITY: Matrix3<f64> = Matrix3::new(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
const UNTURNED: Orientation = Orientation {
    rotation: IDENTITY,
    turn: Vector3::new(0.0, 0.0, 0.0),
    roll: 0.0,
    extent: Vector3::new(f64::INFINITY, f64::INFINITY, f64::INFINITY),
    turns: [IDENTITY; 2],
};

impl Orientation {
    /// Returns whether the shape has turned.
    fn follow(
        &mut self,
        rotation: Matrix3<f64>,
        turn: Vector3<f64>,
        is_round: bool,
        follows_pause: bool,
    ) -> bool {
        let (old, axis) = (self.rotation, rotation.column(2).into());
        let change = if is_round {
            self.roll = turn.dot(&axis);
            swing(&old.column(2).into(), &axis)
        } else if rotation == old {
            IDENTITY
        } else {
            rotation * old.transpose()
        };
        self.turns = match follows_pause {
            true => [change, change * self.turns[1]],
            false => [change; 2],
        };
        (self.rotation, self.turn) = (rotation, turn - axis * self.roll);
        rotation != old
    }
}

/// A shape in the broad phase. The fields that a sphere needs in each step come first, for the cache.
#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct Proxy {
    /// The ball's centre in the body's frame.
    offset: Vector3<f64>,
    /// How far the centre has moved since the last update, and since the last at which no body was paused.
    drifts: [Vector3<f64>; 2],
    /// Those of its [`BodyMotion`].
    pub recycling: f32,
    pub lead: f32,
    orientation: Option<Box<Orientation>>,
    pub fat: FatBounds,
    pub body_from_shape: Isometry3<f64>,
    pub geometry: Geometry,
}

impl Proxy {
    pub fn new(
        Collider {
            geometry,
            body_from_shape,
            ..
        }: Collider,
    ) -> Self {
        Self {
            offset: body_from_shape
                .transform_point(&geometry.center.into())
                .coords,
            drifts: [Vector3::zeros(); 2],
            recycling: 0.0,
            lead: 0.0,
            orientation: (!geometry.is_sphere()).then(|| Box::new(UNTURNED)),
            fat: FatBounds::default(),
            body_from_shape,
            geometry,
        }
    }

    #[inline(always)]
    pub fn orientation(&self) -> &Orientation {
        self.orientation.as_deref().unwrap_or(&UNTURNED)
    }

    /// Its motion since the last update, or with `since_pause`, since a partner was paused.
    #[inline(always)]
    pub fn displacement<'a>(&'a self, ball: &'a Ball, since_pause: bool) -> Displacement<'a> {
        Displacement {
            turn: &self.orientation().turns[usize::from(since_pause)],
            drift: &self.drifts[usize::from(since_pause)],
            center: &ball.center,
        }
    }

    /// The step's rotation vector times the radius at which it moves the surface. A plane has none.
    #[inline(always)]
    pub fn spin(&self, ball: &Ball) -> Vector3<f64> {
        self.orientation().turn * if ball.is_plane() { 0.0 } else { ball.radius }
    }

    /// The shape's placement relative to `origin`, which keeps precision far from the world's origin.
    #[inline(always)]
    pub fn placement(&self, ball: &Ball, origin: &Vector3<f64>) -> Placement {
        let &Orientation { rotation, roll, .. } = self.orientation();
        Placement {
            rotation,
            origin: ball.center - origin - rotation * self.geometry.center,
            travel: ball.travel * HORIZON,
            spin: self.spin(ball) * HORIZON,
            roll: roll * HORIZON,
        }
    }

    /// A point of the world in the shape's frame.
    pub fn local_point(&self, ball: &Ball, point: &Vector3<f64>) -> Vector3<f64> {
        self.orientation().rotation.tr_mul(&(point - ball.center)) + self.geometry.center
    }

    /// Moves with the body, and takes new fat bounds if the old ones no longer fit.
    #[inline(always)]
    pub fn follow(&mut self, ball: &mut Ball, body: &BodyMotion, span: Span, last: LastUpdate) {
        ball.was_paused = std::mem::replace(&mut ball.paused, body.paused);
        if body.paused {
            return;
        }
        let centered = self.offset.norm_squared() == 0.0;
        let arm = if centered {
            self.offset
        } else {
            body.pose.rotation * self.offset
        };
        let center = body.pose.translation.vector + arm;
        let travel = (body.velocity + body.angular_velocity.cross(&arm)) * span.step;
        let (drift, follows_pause) = (center - ball.center, last.any_paused && !ball.was_paused);
        self.drifts = match follows_pause {
            true => [drift, drift + self.drifts[1]],
            false => [drift; 2],
        };
        let mut moved = drift.norm_squared() != 0.0;
        let mut is_repeated = last.span == span && !ball.was_paused && travel == ball.travel;
        (ball.center, ball.travel) = (center, travel);
        (self.recycling, self.lead) = (body.recycling, body.lead);
        if let Some(own) = &mut self.orientation {
            let rotation =
                (body.pose.rotation * self.body_from_shape.rotation).to_rotation_matrix();
            let (course, turn) = ((own.turn, own.roll), body.angular_velocity * span.step);
            moved |= own.follow(
                rotation.into(),
                turn,
                self.geometry.is_round(),
                follows_pause,
            );
            is_repeated &= course == (own.turn, own.roll);
        }
        if ball.is_fast || ball.fixed != body.fixed || (moved && ball.is_plane()) {
            ball.status = ball.status.max(Status::Moved);
        }
        ball.fixed = body.fixed;
        ball.resting =
            (body.fixed || body.asleep || is_repeated) && !moved && ball.status == Status::Listed;
        if !ball.resting && !ball.is_plane() {
            self.fit_bounds(ball, span.sag);
        }
    }

    fn fit_bounds(&mut self, ball: &mut Ball, sag: f64) {
        let travel = ball.travel.norm();
        let motion = if ball.is_sphere {
            travel
        } else {
            travel + self.spin(ball).norm()
        };
        // Every pair has a moving shape, so only those carry the envelope's size and gravity terms.
        let (size, sag) = if ball.fixed {
            (0.0, 0.0)
        } else {
            (ball.radius, sag)
        };
        let margin = envelope(size, motion, sag);
        ball.is_fast = motion > FAST * ball.radius;
        let steps_ahead = if ball.is_fast { 0.0 } else { STEPS_AHEAD / 2.0 };
        let slack = FAT_MARGIN * size + steps_ahead * motion;
        ball.range = ball.radius + margin;

        if let Some(own) = &mut self.orientation {
            own.extent = self.geometry.half_lengths(&own.rotation).add_scalar(margin);
        }
        let left = self.fat.radius - ball.range;
        let fits = (0.0..=MAX_SLACK * slack).contains(&left)
            && (ball.center - self.fat.center).norm_squared() <= left * left
            && (ball.is_sphere
                || self
                    .fat
                    .bounds
                    .holds(&Bounds::about(ball.center, self.extent(ball))));
        // A state that is no longer finite is left for the step to report.
        if (fits && !ball.is_fast && ball.status == Status::Listed)
            || !(ball.center.norm() + motion).is_finite()
        {
            return;
        }
        let center = ball.center + ball.travel * steps_ahead;
        let bounds = Bounds::about(center, self.extent(ball)).widened(slack);
        self.fat = FatBounds {
            center,
            radius: ball.range + slack,
            bounds,
        };
        ball.status = ball.status.max(Status::Moved);
    }

    /// The half lengths of a box in the world's axes that holds the shape and its share of any envelope.
    pub fn extent(&self, ball: &Ball) -> Vector3<f64> {
        match &self.orientation {
            Some(own) => own.extent,
            None => Vector3::repeat(ball.range),
        }
    }
}
