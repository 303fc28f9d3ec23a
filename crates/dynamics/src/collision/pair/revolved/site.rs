//! A solid of revolution at its place, and the points of a surface that are tried for contact.

use nalgebra::{Vector2, Vector3};
use trunnion_ccp::tangents;

use super::trace::{Circle, TURNS};
use crate::collision::pair::solid::{Placement, Shape};
use crate::shape::{Nearest, Rim, Section, Wall};

/// The sine of the angle by which a surface may dip below a contact's plane through round-off.
const ROUND_OFF: f64 = 1e-9;
/// The sine of the angle, 14°, within which two surfaces conform: they may come to lie on each other.
pub(super) const CONFORMING: f64 = 0.25;

/// A solid of revolution in a pair's frame.
#[derive(Clone, Copy)]
pub(super) struct Revolved<'a> {
    pub section: Section<'a>,
    pub at: &'a Placement,
    pub axis: Vector3<f64>,
    pub thickness: f64,
    /// Unit vectors across the axis. They do not turn with the solid, so neither do its contacts.
    pub spokes: [Vector3<f64>; 2],
    /// Only circles whose (radius, z) reaches a level along this direction can touch the other solid.
    front: (Vector2<f64>, f64),
}

impl<'a> Revolved<'a> {
    pub fn new(section: Section<'a>, Shape { geometry, at }: Shape<'a>) -> Self {
        let axis = at.rotation.column(2).into();
        Self {
            section,
            at,
            axis,
            thickness: geometry.thickness(),
            spokes: tangents(&axis),
            front: (Vector2::zeros(), 0.0),
        }
    }

    /// The solid of which only the points that reach `level` along a unit direction can touch.
    pub fn facing(&self, direction: &Vector3<f64>, level: f64) -> Self {
        let along = Vector2::new(self.axis.cross(direction).norm(), self.axis.dot(direction));
        Self {
            front: (along, level - self.at.origin.dot(direction)),
            ..*self
        }
    }

    /// Whether the circle through a point of the section can touch.
    #[inline(always)]
    pub fn is_in_front(&self, at: &Vector2<f64>) -> bool {
        self.front.0.dot(at) >= self.front.1
    }

    /// The walls that can touch.
    #[inline]
    pub fn front_walls(&self) -> impl Iterator<Item = &'a Wall> {
        let walls = self.section.walls.iter();
        walls.filter(|wall| self.is_in_front(&wall.ends[0]) | self.is_in_front(&wall.ends[1]))
    }

    /// The unit vector from the axis at the angle with this cosine and sine.
    #[inline(always)]
    pub fn radial(&self, turn: &Vector2<f64>) -> Vector3<f64> {
        self.spokes[0] * turn.x + self.spokes[1] * turn.y
    }

    /// The cosine and sine of a direction's angle, unless it is within `least` of the axis.
    #[inline(always)]
    pub fn turn(&self, direction: &Vector3<f64>, least: f64) -> Option<Vector2<f64>> {
        Vector2::from(self.spokes.map(|spoke| spoke.dot(direction))).try_normalize(least)
    }

    /// A vector of the section's plane, turned to a radial direction.
    #[inline(always)]
    pub fn lift(&self, radial: &Vector3<f64>, vector: &Vector2<f64>) -> Vector3<f64> {
        radial * vector.x + self.axis * vector.y
    }

    /// A point's radial direction, and its (radius, z).
    #[inline(always)]
    pub fn locate(&self, point: &Vector3<f64>) -> (Vector3<f64>, Vector2<f64>) {
        let offset = point - self.at.origin;
        let across = Vector2::from(self.spokes.map(|spoke| spoke.dot(&offset)));
        let radius = across.norm();
        let turn = if radius > 0.0 {
            across / radius
        } else {
            TURNS[0]
        };
        (
            self.radial(&turn),
            Vector2::new(radius, self.axis.dot(&offset)),
        )
    }

    /// The distance from a point to the surface, negative inside.
    pub fn distance(&self, point: &Vector3<f64>) -> f64 {
        self.section.distance(&self.locate(point).1)
    }

    pub fn nearest(&self, point: &Vector3<f64>) -> Nearest {
        let (radial, at) = self.locate(point);
        let (normal, distance) = self.section.nearest(&at);
        let normal = self.lift(&radial, &normal);
        Nearest { normal, distance }
    }

    /// Its least and its greatest height along a unit direction.
    #[inline]
    pub fn span(&self, direction: &Vector3<f64>) -> [f64; 2] {
        let (across, rise) = (self.axis.cross(direction).norm(), self.axis.dot(direction));
        let mut span = [f64::MAX, f64::MIN];
        for rim in self.section.rims {
            let (low, high) = (
                rise * rim.at.y - across * rim.at.x,
                rise * rim.at.y + across * rim.at.x,
            );
            span = [
                if low < span[0] { low } else { span[0] },
                if high > span[1] { high } else { span[1] },
            ];
        }
        span.map(|height| height + self.at.origin.dot(direction))
    }

    pub fn rims(&self) -> impl Iterator<Item = &'a Rim> + use<'a> {
        self.section.rims.iter().filter(|rim| !rim.is_tip())
    }

    pub fn tips(&self) -> impl Iterator<Item = &'a Rim> + use<'a> {
        self.section.rims.iter().filter(|rim| rim.is_tip())
    }

    /// The circle of radius 1 at the solid's origin, and its axis, in a frame with these axes and origin.
    #[inline]
    pub fn seen_from(&self, axes: [Vector3<f64>; 3], origin: &Vector3<f64>) -> View {
        let seen = |vector: Vector3<f64>| Vector3::from(axes.map(|axis| axis.dot(&vector)));
        View {
            origin: seen(self.at.origin - origin),
            spokes: self.spokes.map(seen),
            axis: seen(self.axis),
        }
    }

    #[inline]
    pub fn on_rim(&self, rim: &Rim, radial: &Vector3<f64>) -> EdgePoint {
        EdgePoint {
            point: self.at.origin + self.lift(radial, &rim.at),
            inward: self.lift(radial, &rim.inward),
            exits: rim.exits.map(|exit| self.lift(radial, &exit)),
            tangent: self.axis.cross(radial),
            radial: *radial,
        }
    }

    /// Lines of a cone that leave its tip.
    pub fn exits_of_tip(&self, tip: &Rim) -> [Vector3<f64>; 8] {
        TURNS.map(|turn| self.lift(&self.radial(&turn), &tip.exits[0]))
    }

    pub fn at_tip<'e>(&self, tip: &Rim, exits: &'e [Vector3<f64>]) -> Site<'e> {
        Site {
            point: self.at.origin + self.axis * tip.at.y,
            inward: self.axis * tip.inward.y,
            exits,
        }
    }
}

/// A solid of revolution in another's frame.
pub(super) struct View {
    origin: Vector3<f64>,
    spokes: [Vector3<f64>; 2],
    axis: Vector3<f64>,
}

impl View {
    #[inline(always)]
    pub fn circle(&self, rim: &Rim) -> Circle {
        Circle {
            center: self.origin + self.axis * rim.at.y,
            spokes: self.spokes.map(|spoke| spoke * rim.at.x),
            radius: rim.at.x,
        }
    }
}

/// A point of a surface, with the shape of the surface around it.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub point: Vector3<f64>,
    /// A unit vector into the solid.
    pub inward: Vector3<f64>,
    /// The unit vectors along which straight lines of the surface leave a corner or an edge.
    pub exits: &'a [Vector3<f64>],
}

impl Site<'_> {
    /// Whether the site can touch a surface that lies toward `direction`. It must be the nearest
    /// point of its solid, or nearly so along lines on which the two may come to lie together.
    #[inline]
    pub fn faces(&self, direction: &Vector3<f64>, other: Curvature) -> bool {
        self.exits.iter().all(|exit| {
            let dip = exit.dot(direction);
            let straightness = || 1.0 - other.convexity.max(0.0) * exit.dot(&other.tangent).powi(2);
            dip <= ROUND_OFF || dip * dip <= CONFORMING * CONFORMING * straightness()
        })
    }
}

/// How a round surface bends away from its tangent plane. The default is flat.
#[derive(Clone, Copy, Default)]
pub(super) struct Curvature {
    /// The direction around its axis.
    pub tangent: Vector3<f64>,
    /// The radial part of its outward normal: 1 on a shaft, and −1 in a bore.
    pub convexity: f64,
}

/// A point of a rim or of a straight edge.
#[derive(Clone, Copy)]
pub(super) struct EdgePoint {
    pub point: Vector3<f64>,
    pub inward: Vector3<f64>,
    pub exits: [Vector3<f64>; 2],
    pub tangent: Vector3<f64>,
    /// Away from a rim's axis. It is zero on a straight edge.
    pub radial: Vector3<f64>,
}

impl EdgePoint {
    #[inline(always)]
    pub fn site(&self) -> Site<'_> {
        Site {
            point: self.point,
            inward: self.inward,
            exits: &self.exits,
        }
    }

    #[inline(always)]
    pub fn curvature(&self, outward: &Vector3<f64>) -> Curvature {
        Curvature {
            tangent: self.tangent,
            convexity: self.radial.dot(outward),
        }
    }
}
