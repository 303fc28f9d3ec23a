//! A whole beam in a world: its spans, and the motion and the stress of any of its sections.

use nalgebra::{Isometry3, Translation3, Vector3};
use trunnion_ccp::{Spatial, parts, spatial};

use super::profile::CrossSection;
use super::span::Span;
use crate::body::{BodyState, RigidBody};

#[derive(Clone, Debug)]
pub(crate) struct Chain {
    /// The section at station zero, with Z along the beam.
    pub body_from_beam: Isometry3<f64>,
    pub cross_section: CrossSection,
    /// The damping over the stiffness, in seconds.
    pub retardation: f64,
    /// In order along the beam. There is at least one.
    pub spans: Vec<Span>,
}

/// A load between two nodes, in the axes of the section on which it acts.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SpanLoad {
    pub span: usize,
    pub station: f64,
    pub load: Spatial,
    /// The end whose node takes all of it, as it does a contact of its slice. Otherwise both share it.
    pub carrier: Option<usize>,
}

/// One section of a bent beam.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BeamSection {
    /// Where it is drawn: at its centroid, with Z along the beam.
    pub body_from_section: Isometry3<f64>,
    /// Where it is now.
    pub world_from_section: Isometry3<f64>,
    /// The largest von Mises stress in it, in pascals.
    pub max_stress: f64,
}

/// The same load, about a point `distance` further along Z.
fn shifted(load: &Spatial, distance: f64) -> Spatial {
    let (force, torque) = parts(load);
    spatial(force, torque - Vector3::z().cross(&force) * distance)
}

impl Chain {
    pub fn nodes(&self) -> impl Iterator<Item = u32> {
        let later = self.spans.iter().map(|span| span.nodes[1]);
        [self.spans[0].nodes[0]].into_iter().chain(later)
    }

    /// Where its nodes are on its axis, in the body's frame.
    pub fn node_points(&self) -> impl Iterator<Item = Vector3<f64>> {
        let ends = self.spans.iter().map(|span| span.start + span.length);
        let stations = [0.0].into_iter().chain(ends);
        stations.map(|station| self.body_from_section(station).translation.vector)
    }

    /// The station beside a point of the body's frame. It may lie beyond an end.
    pub fn station_of(&self, point: &Vector3<f64>) -> f64 {
        self.body_from_beam
            .inverse_transform_point(&(*point).into())
            .z
    }

    /// The index of the span at a station, and the nearest station within the beam.
    pub fn locate(&self, station: f64) -> (usize, f64) {
        let index = self.spans[1..].partition_point(|span| span.start <= station);
        (index, self.spans[index].nearest(station))
    }

    /// The node nearest to a point of the body's frame.
    pub fn node_at(&self, point: &Vector3<f64>) -> u32 {
        let (index, station) = self.locate(self.station_of(point));
        let span = &self.spans[index];
        span.nodes[usize::from(span.offset(station) > 0.0)]
    }

    pub fn body_from_section(&self, station: f64) -> Isometry3<f64> {
        self.body_from_beam * Translation3::new(0.0, 0.0, station)
    }

    /// The rigid body that rides on the section beside a point of the body's frame.
    pub fn state_at(&self, bodies: &[RigidBody], point: &Vector3<f64>) -> BodyState {
        let (index, station) = self.locate(self.station_of(point));
        let span = &self.spans[index];
        let deformed = span.deformed(|node| bodies[node].pose);
        let section = deformed.section(station);
        let (velocity, angular_velocity) =
            parts(&deformed.section_velocity(station, |node| bodies[node].velocity));
        let (acceleration, angular_acceleration) =
            parts(&deformed.section_velocity(station, |node| bodies[node].acceleration));
        BodyState {
            pose: section * self.body_from_section(station).inverse(),
            center_of_mass: section.translation.vector,
            velocity,
            angular_velocity,
            acceleration,
            angular_acceleration,
            contact_force: Vector3::zeros(),
            asleep: bodies[span.nodes[0] as usize].sleep.is_asleep(),
        }
    }

    /// The load of a contact on the slice of one of its nodes, which is `body`.
    pub fn contact_load(
        &self,
        body: &RigidBody,
        node: u32,
        point: &Vector3<f64>,
        force: &Vector3<f64>,
    ) -> SpanLoad {
        let world_from_beam = body.frame() * self.body_from_beam;
        let point = world_from_beam.inverse_transform_point(&(*point).into());
        let force = world_from_beam.inverse_transform_vector(force);
        let (span, station) = self.locate(point.z);
        SpanLoad {
            span,
            station,
            load: spatial(force, point.coords.xy().push(0.0).cross(&force)),
            carrier: Some(usize::from(self.spans[span].nodes[0] != node)),
        }
    }

    /// The section at a station of one span. `loads` are those between the beam's nodes.
    pub fn section(
        &self,
        bodies: &[RigidBody],
        (index, station): (usize, f64),
        loads: &[SpanLoad],
    ) -> BeamSection {
        let span = &self.spans[index];
        let deformed = span.deformed(|node| bodies[node].pose);
        let (strain, gradient) = deformed.strain();
        let in_middle = gradient.tr_mul(&strain.component_mul(&span.stiffness()));
        // The axial force has a lever as far as the span is bent.
        let (force, torque) = parts(&in_middle);
        let section = deformed.section(station);
        let torque = torque - deformed.local_arm(station).cross(&force);
        let mut inner = spatial(force, torque);
        for between in loads.iter().filter(|load| load.span == index) {
            inner += clamped_response(span, between, station);
        }
        BeamSection {
            body_from_section: self.body_from_section(station),
            world_from_section: section,
            max_stress: self.cross_section.max_stress(&inner),
        }
    }
}

/// The inner force and moment at a station that a load causes if both nodes are held.
fn clamped_response(span: &Span, between: &SpanLoad, station: f64) -> Spatial {
    let on_displacement = span.interpolation(between.station).tr_mul(&between.load);
    let on_middle = shifted(&between.load, -span.offset(between.station));
    let on_first = match between.carrier {
        None => on_middle / 2.0 - shifted(&on_displacement, -span.length / 2.0),
        Some(0) => shifted(&between.load, span.start - between.station),
        Some(_) => Spatial::zeros(),
    };
    let inner = shifted(&on_first, station - span.start);
    match station > between.station {
        true => inner - shifted(&between.load, station - between.station),
        false => inner,
    }
}
