//! The way that a cable takes: straight spans, and arcs round sheaves.

use std::f64::consts::TAU;

use nalgebra::{Isometry3, Point3, Vector3};

/// The most passes in which a span between two sheaves is made tangent to both.
const MAX_TANGENT_PASSES: usize = 32;
/// A tangent point that moves by less than this share of the radius has been found.
const TANGENT_TOLERANCE: f64 = 1e-12;

/// A point that a cable runs through, or a sheave that it runs round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guide {
    /// The point, or the sheave's centre.
    pub center: Vector3<f64>,
    /// A unit vector, about which the cable winds in the positive sense.
    pub axis: Vector3<f64>,
    /// Zero for a point.
    pub radius: f64,
}

impl Guide {
    /// The same guide, given in a frame with this pose.
    pub fn placed(&self, pose: &Isometry3<f64>) -> Self {
        Self {
            center: (pose * Point3::from(self.center)).coords,
            axis: pose * self.axis,
            radius: self.radius,
        }
    }

    /// The part of the way from its centre to a point that lies in its plane.
    pub fn toward(&self, point: &Vector3<f64>) -> Vector3<f64> {
        let offset = point - self.center;
        offset - self.axis * offset.dot(&self.axis)
    }

    /// Where a cable from `point` meets it for a `sense` of 1, or one to that point leaves it for −1.
    fn tangent(&self, point: &Vector3<f64>, sense: f64) -> Vector3<f64> {
        let toward = self.toward(point);
        let distance = toward.norm();
        if self.radius == 0.0 || distance == 0.0 {
            return self.center;
        }
        let cosine = (self.radius / distance).min(1.0);
        let sine = sense * (1.0 - cosine * cosine).sqrt();
        self.center + (toward * cosine + self.axis.cross(&toward) * sine) * (self.radius / distance)
    }
}

/// A cable's way past one guide.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    /// The guide's place in the cable's path.
    pub place: usize,
    /// The guide, in the world.
    pub guide: Guide,
    /// Where the cable arrives, and where it leaves.
    pub points: [Vector3<f64>; 2],
    /// The angle that it winds through.
    pub wrap: f64,
}

/// A taut cable's way along its guides.
#[derive(Clone, Debug, Default)]
pub struct Route {
    /// One for each guide, but for the sheaves that the cable has lifted off.
    pub turns: Vec<Turn>,
}

impl Route {
    /// Finds the way along guides in the world. Each comes with an angle that its wrap is within
    /// half a turn of, and `lifted` is told of each sheave whose wrap is then below zero.
    pub fn trace(
        &mut self,
        guides: impl IntoIterator<Item = (Guide, f64)>,
        mut lifted: impl FnMut(&Turn),
    ) {
        self.turns.clear();
        let turns = guides.into_iter().enumerate();
        self.turns.extend(turns.map(|(place, (guide, wrap))| Turn {
            place,
            guide,
            points: [guide.center; 2],
            wrap,
        }));
        loop {
            self.tighten();
            let loose = self
                .turns
                .iter()
                .enumerate()
                .filter(|(_, it)| it.wrap < 0.0);
            match loose.min_by(|a, b| a.1.wrap.total_cmp(&b.1.wrap)) {
                Some((at, _)) => lifted(&self.turns.remove(at)),
                None => return,
            }
        }
    }

    /// Makes each span tangent to its two guides, and follows the wraps.
    fn tighten(&mut self) {
        for at in 1..self.turns.len() {
            let (from, to) = (self.turns[at - 1].guide, self.turns[at].guide);
            let mut span = [from.center, to.center];
            for _ in 0..MAX_TANGENT_PASSES {
                let last = span[0];
                span[0] = from.tangent(&span[1], -1.0);
                span[1] = to.tangent(&span[0], 1.0);
                if (span[0] - last).norm() <= TANGENT_TOLERANCE * from.radius {
                    break;
                }
            }
            [self.turns[at - 1].points[1], self.turns[at].points[0]] = span;
        }
        for turn in &mut self.turns {
            let [from, to] = turn.points.map(|point| point - turn.guide.center);
            let angle = from.cross(&to).dot(&turn.guide.axis).atan2(from.dot(&to));
            turn.wrap = match turn.guide.radius > 0.0 {
                true => angle + TAU * ((turn.wrap - angle) / TAU).round(),
                false => 0.0,
            };
        }
    }

    /// The vector of each straight span, in order.
    fn spans(&self) -> impl Iterator<Item = Vector3<f64>> {
        let pairs = self.turns.windows(2);
        pairs.map(|pair| pair[1].points[0] - pair[0].points[1])
    }

    /// Of its spans and its arcs.
    pub fn length(&self) -> f64 {
        let arcs = self.turns.iter().map(|turn| turn.guide.radius * turn.wrap);
        arcs.chain(self.spans().map(|span| span.norm())).sum()
    }

    /// For each turn, how the length grows as its guide moves, and as that turns about its centre.
    pub(crate) fn gradients(&self) -> impl Iterator<Item = (&Turn, [Vector3<f64>; 2])> {
        let direction = |span: Vector3<f64>| span.try_normalize(0.0).unwrap_or_default();
        let leaving = self.spans().map(direction).chain([Vector3::zeros()]);
        let mut last = Vector3::zeros();
        self.turns.iter().zip(leaving).map(move |(turn, leaving)| {
            let (arriving, guide) = (std::mem::replace(&mut last, leaving), &turn.guide);
            let [from, to] = turn.points.map(|point| point - guide.center);
            let moment = from.cross(&arriving) - to.cross(&leaving);
            // A sheave's own spin changes nothing.
            let tilt = moment - guide.axis * moment.dot(&guide.axis);
            (turn, [arriving - leaving, tilt])
        })
    }
}
