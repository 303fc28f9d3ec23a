//! How a beam is described, and how it is cut into nodes.

use std::f64::consts::TAU;

use nalgebra::{Isometry3, Matrix3, Translation3, Vector3};

use super::chain::Chain;
use super::profile::{CrossSection, Profile};
use super::segment::Segment;
use super::span::{Rigidity, Span};
use crate::body::{Body, Shape};
use crate::shape::MassProperties;

/// Anchors nearer than this share of the length have one node. A clamp that is so far off changes a
/// cantilever's deflection by 0.3 %.
const MIN_SPAN: f64 = 1e-3;
/// A rider's share of the beam's mass, which is taken from the node beside it.
const RIDER_SHARE: f64 = 1e-3;
/// `ω l² √(μ / E I)` of a cantilever's first mode.
const CANTILEVER: f64 = 3.516;

/// A flexible body, as it enters a world. Points and poses are in the body's frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Beam {
    /// Its outline.
    pub profile: Profile,
    /// Along the profile's Z, half to each side.
    pub length: f64,
    /// Where the profile is.
    pub body_from_profile: Isometry3<f64>,
    /// Without its fittings; above zero.
    pub mass: f64,
    /// Whether it is the first of the body's shapes that collide.
    pub collides: bool,
    /// In pascals.
    pub young_modulus: f64,
    /// It gives the shear modulus.
    pub poisson_ratio: f64,
    /// At `frequency`. It grows in proportion to a vibration's frequency.
    pub damping_ratio: f64,
    /// In hertz. `None` is the lowest of the bare beam as a cantilever.
    pub frequency: Option<f64>,
    /// No span is longer than the length over this.
    pub segments: usize,
    /// The body's other shapes, in their order.
    pub fittings: Vec<Fitting>,
    /// The points at which anything is attached. There is a node beside each.
    pub anchors: Vec<Vector3<f64>>,
    /// The anchors of the joints that slide along it. Each gets a [`World::rider`](crate::World::rider).
    pub guides: Vec<Vector3<f64>>,
}

/// A rigid shape that rides on the section beside its centre of mass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fitting {
    /// In the body's frame.
    pub mass: MassProperties,
    /// Whether it is among the body's shapes that collide.
    pub collides: bool,
}

/// A beam that is cut up, and not yet in a world.
pub(crate) struct Layout<'a> {
    design: &'a Beam,
    cross_section: CrossSection,
    body_from_beam: Isometry3<f64>,
    /// Of the nodes.
    stations: Vec<f64>,
}

impl Beam {
    pub(crate) fn layout(&self) -> Layout<'_> {
        let cross_section = CrossSection::new(&self.profile);
        let body_from_beam = self.body_from_profile
            * cross_section.profile_from_section
            * Translation3::new(0.0, 0.0, -self.length / 2.0);
        let mut layout = Layout {
            design: self,
            cross_section,
            body_from_beam,
            stations: vec![0.0],
        };
        let (least, most) = (MIN_SPAN * self.length, self.length / self.segments as f64);
        let centers = self.fittings.iter().map(|fitting| &fitting.mass.center);
        let points = self.anchors.iter().chain(centers);
        let mut marks: Vec<_> = points.map(|point| layout.station_of(point)).collect();
        marks.retain(|&station| station < self.length - least);
        marks.sort_by(f64::total_cmp);
        let mut last = 0.0;
        for mark in marks.into_iter().chain([self.length]) {
            if mark - last > least {
                let pieces = ((mark - last) / most - MIN_SPAN).ceil().max(1.0);
                let shares = (1..=pieces as u32).map(|piece| f64::from(piece) / pieces);
                let stations = shares.map(|share| last + (mark - last) * share);
                layout.stations.extend(stations);
                last = mark;
            }
        }
        layout
    }
}

impl Layout<'_> {
    fn station_of(&self, point: &Vector3<f64>) -> f64 {
        self.body_from_beam
            .inverse_transform_point(&(*point).into())
            .z
    }

    fn nearest_node(&self, point: &Vector3<f64>) -> usize {
        let station = self.station_of(point);
        let spans = self.stations.windows(2);
        spans
            .take_while(|ends| ends[0] + ends[1] < 2.0 * station)
            .count()
    }

    /// The share of the beam's mass that has this length, as a flat section at a station.
    fn disc(&self, length: f64, station: f64) -> MassProperties {
        let mass = self.design.mass * length / self.design.length;
        let moments = self.cross_section.second_moments * (mass / self.cross_section.area);
        let disc = MassProperties {
            mass,
            center: Vector3::z() * station,
            inertia: Matrix3::from_diagonal(&Vector3::new(moments.y, moments.x, moments.sum())),
        };
        disc.transformed(&self.body_from_beam)
    }

    /// The nodes, from the `body` as it would be if rigid, each with the ends of its slice that are cuts.
    ///
    /// Each span gives half of its mass to either node, a sixth of its length away from it, and
    /// none of the inertia of that length. This loads the nodes as an even load does, and leaves no
    /// error of second order in a frequency.
    pub fn nodes(&self, body: &Body) -> Vec<(Body, [bool; 2])> {
        let (design, last) = (self.design, self.stations.len() - 1);
        let mut shapes = body.shapes.iter();
        let material = design.collides.then(|| shapes.next()).flatten();
        let node = |(index, &station): (usize, &f64)| {
            let before = station - self.stations[index.saturating_sub(1)];
            let after = self.stations[last.min(index + 1)] - station;
            let length = (before + after) / 2.0;
            let middle = station + (after - before) / 4.0 - design.length / 2.0;
            // A slice too thin to be a solid leaves no gap that anything could enter.
            let slice = material.and_then(|whole| {
                Some(Shape {
                    geometry: design.profile.slice(length).ok()?,
                    body_from_shape: design.body_from_profile * Translation3::new(0.0, 0.0, middle),
                    ..whole.clone()
                })
            });
            let cuts = [index > 0, index < last].map(|is_inner| is_inner && slice.is_some());
            let node = Body {
                mass: Some(self.disc(length, station + (after - before) / 6.0)),
                shapes: slice.into_iter().collect(),
                charge: body.charge * length / design.length,
                ..Body::fixed(body.pose, Vec::new())
            };
            (node, cuts)
        };
        let mut nodes: Vec<_> = self.stations.iter().enumerate().map(node).collect();
        for anchor in &design.guides {
            if let Some(own) = &mut nodes[self.nearest_node(anchor)].0.mass {
                own.mass -= (RIDER_SHARE * design.mass).min(own.mass / 2.0);
            }
        }
        for fitting in &design.fittings {
            let node = &mut nodes[self.nearest_node(&fitting.mass.center)].0;
            node.mass = node.mass.map(|own| own + fitting.mass);
            let shape = fitting.collides.then(|| shapes.next()).flatten();
            node.shapes.extend(shape.cloned());
        }
        nodes
    }

    /// The rider of a joint with this anchor. It has the inertia of the beam's length, so that a
    /// slider far from it is held as firmly as one that is near.
    pub fn rider(&self, body: &Body, anchor: &Vector3<f64>) -> Body {
        let length = self.design.length;
        let mut own = self.disc(RIDER_SHARE * length, self.station_of(anchor));
        let axis = self.body_from_beam * Vector3::z();
        let across = Matrix3::identity() - axis * axis.transpose();
        own.inertia += across * (own.mass * length * length / 12.0);
        Body::moving(body.pose, own, Vec::new())
    }

    /// The chain through these nodes, each with its centre of mass, and its segments.
    pub fn connect(self, nodes: &[(u32, Vector3<f64>)]) -> (Chain, Vec<Segment>) {
        let (design, section) = (self.design, &self.cross_section);
        let shear_modulus = design.young_modulus / (2.0 * (1.0 + design.poisson_ratio));
        let rigidity = Rigidity {
            axial: design.young_modulus * section.area,
            torsion: shear_modulus * section.shear.torsion_constant,
            bending: section.second_moments * design.young_modulus,
            shear: section.shear.areas * shear_modulus,
            shear_center: section.shear.center,
        };
        let sway = rigidity.bending.min() / (design.mass * design.length.powi(3));
        let frequency = (design.frequency).map_or(CANTILEVER * sway.sqrt(), |hertz| TAU * hertz);
        let retardation = 2.0 * design.damping_ratio / frequency;
        let pieces = self.stations.windows(2).zip(nodes.windows(2));
        let pieces = pieces.map(|(stations, nodes)| {
            let frames =
                [0, 1].map(|end| self.body_from_beam * Translation3::new(0.0, 0.0, stations[end]));
            let span = Span {
                nodes: [nodes[0].0, nodes[1].0],
                mounts: [0, 1].map(|end| Translation3::from(-nodes[end].1) * frames[end]),
                start: stations[0],
                length: stations[1] - stations[0],
                rigidity,
            };
            (span, Segment::new(span, frames, retardation))
        });
        let (spans, segments) = pieces.unzip();
        let chain = Chain {
            body_from_beam: self.body_from_beam,
            cross_section: self.cross_section,
            retardation,
            spans,
        };
        (chain, segments)
    }
}
