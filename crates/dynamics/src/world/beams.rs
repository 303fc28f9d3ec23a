//! Flexible bodies in a world. A beam's id is that of its first node.
//!
//! Each method here takes a rigid body too, as a beam of one node.

use std::collections::BTreeMap;

use nalgebra::{Isometry3, Vector3};
use trunnion_ccp::{Row, Spatial, Term, parts, spatial};

use super::base::World;
use crate::beam::{Beam, BeamSection, Guide, LiveBeam, SpanLoad};
use crate::body::{Body, BodyState};
use crate::equation::Correction;
use crate::id::BodyId;
use crate::joint::{Joint, TREE_GIVE};
use crate::rows::Rows;

/// The compliance with which a beam keeps its shape in an edit, as a share of the row's weight.
/// Where the joints cannot close otherwise, it gives before they do.
const SHAPE_GIVE: f64 = 10.0 * TREE_GIVE;
/// The pieces in which a span is drawn.
const PIECES: u32 = 4;

impl World {
    /// Adds a flexible body. `body` is the same one as it would be if rigid.
    pub fn add_beam(&mut self, beam: &Beam, body: &Body) -> BodyId {
        let layout = beam.layout();
        let riders = beam.guides.iter().map(|anchor| layout.rider(body, anchor));
        let riders: Vec<_> = riders.map(|rider| self.add_body(&rider).0).collect();
        let add = |(node, cuts): &(Body, _)| {
            let id = self.add_body(node);
            let added = &mut self.state.bodies[id.index()];
            if let Some(slice) = added.surfaces.first_mut() {
                slice.cuts = *cuts;
            }
            (id.0, added.center)
        };
        let nodes: Vec<_> = layout.nodes(body).iter().map(add).collect();
        let (chain, segments) = layout.connect(&nodes);
        let elements = &mut self.state.elements;
        for segment in segments {
            elements.insert(Box::new(segment));
        }
        let riders = riders.into_iter().zip(&beam.guides).map(|(rider, anchor)| {
            let guide = Guide::new(chain.clone(), rider, *anchor);
            (rider, elements.insert(Box::new(guide)))
        });
        let live = LiveBeam {
            riders: riders.collect(),
            center: body.mass.unwrap_or_default().center,
            chain,
        };
        let id = BodyId(nodes[0].0);
        self.state.beams.insert(id.0, live);
        self.mark_new_structure();
        self.set_velocity(id, body.velocity, body.angular_velocity);
        id
    }

    fn beam(&self, id: BodyId) -> Option<&LiveBeam> {
        self.state.beams.get(&id.0)
    }

    /// The bodies of which a body is made.
    pub fn parts_of(&self, id: BodyId) -> impl Iterator<Item = BodyId> {
        let beam = self.beam(id);
        let parts = beam.into_iter().flat_map(LiveBeam::parts).map(BodyId);
        parts.chain(beam.is_none().then_some(id))
    }

    /// The part of a body to which anything at this point of its frame is to be attached.
    pub fn node_at(&self, id: BodyId, point: &Vector3<f64>) -> BodyId {
        self.beam(id)
            .map_or(id, |beam| BodyId(beam.chain.node_at(point)))
    }

    /// A body's centre of mass as drawn, in its frame.
    pub fn center_of(&self, id: BodyId) -> Vector3<f64> {
        let rigid = self.state.bodies[id.index()].center;
        self.beam(id).map_or(rigid, |beam| beam.center)
    }

    /// The base for a joint that slides along a beam, by its index among [`Beam::guides`].
    /// From now on it follows that joint's body.
    pub fn rider(&mut self, id: BodyId, index: usize, joint: &Joint) -> BodyId {
        let (rider, guide) = self.state.beams[&id.0].riders[index];
        let anchor = joint.frames[1].translation.vector;
        self.state
            .element_mut::<Guide>(guide)
            .set_slider(joint.body.0, anchor);
        BodyId(rider)
    }

    /// The rigid motion of a body at a point of its frame.
    pub fn body_at(&self, id: BodyId, point: &Vector3<f64>) -> BodyState {
        match self.beam(id) {
            Some(beam) => beam.chain.state_at(&self.state.bodies, point),
            None => self.body(id),
        }
    }

    /// A whole body now. A beam's frame is that of the section beside its origin.
    pub fn whole_body(&self, id: BodyId) -> BodyState {
        let Some(beam) = self.beam(id) else {
            return self.body(id);
        };
        let parts = || beam.parts().map(|part| &self.state.bodies[part as usize]);
        let mass: f64 = parts().map(|part| part.mass).sum();
        let [mut center, mut velocity, mut acceleration] = [Vector3::zeros(); 3];
        for part in parts() {
            center += part.position() * (part.mass / mass);
            velocity += part.velocity.xyz() * (part.mass / mass);
            acceleration += part.acceleration.xyz() * (part.mass / mass);
        }
        let nodes = beam.chain.nodes().map(BodyId);
        BodyState {
            center_of_mass: center,
            velocity,
            acceleration,
            contact_force: nodes.map(|node| self.stepper.contact_force(node)).sum(),
            ..self.body_at(id, &Vector3::zeros())
        }
    }

    /// Gives a body the bent shape and the motion of another, whose place it is to take.
    pub fn take_motion(&mut self, id: BodyId, of: BodyId) {
        let nodes = self
            .beam(id)
            .into_iter()
            .flat_map(|beam| beam.chain.node_points());
        let mut points: Vec<_> = nodes.collect();
        let others = self.parts_of(id).skip(points.len());
        points.extend(others.map(|part| self.state.bodies[part.index()].center));
        for (part, point) in self.parts_of(id).zip(points).collect::<Vec<_>>() {
            let motion = self.body_at(of, &point);
            let body = &mut self.state.bodies[part.index()];
            body.set_frame(&motion.pose);
            let arm = body.position() - motion.center_of_mass;
            let spin = motion.angular_velocity;
            body.set_velocity(spatial(motion.velocity + spin.cross(&arm), spin));
        }
    }

    /// Moves all parts of a beam as one, so that its frame has this pose. Returns whether it is one.
    pub(super) fn place_beam(&mut self, id: BodyId, pose: &Isometry3<f64>) -> bool {
        let Some(beam) = self.beam(id) else {
            return false;
        };
        let motion = pose * self.whole_body(id).pose.inverse();
        for part in beam.parts().collect::<Vec<_>>() {
            let body = &mut self.state.bodies[part as usize];
            body.pose = motion * body.pose;
            self.mark_moved(BodyId(part));
        }
        true
    }

    /// Gives all parts of a beam the velocities of a rigid body. Returns whether it is one.
    pub(super) fn launch_beam(&mut self, id: BodyId, velocity: &Spatial) -> bool {
        let Some(beam) = self.beam(id) else {
            return false;
        };
        let (center, (linear, spin)) = (self.whole_body(id).center_of_mass, parts(velocity));
        for part in beam.parts().collect::<Vec<_>>() {
            let body = &mut self.state.bodies[part as usize];
            body.set_velocity(spatial(
                linear + spin.cross(&(body.position() - center)),
                spin,
            ));
            self.wake(part);
        }
        self.state.needs_projection = true;
        true
    }

    /// The loads of the last step between a beam's nodes: those of its sliders and its contacts.
    fn span_loads(&self, beam: &LiveBeam) -> Vec<SpanLoad> {
        let of_guide = |&(_, guide): &(u32, u32)| self.state.element::<Guide>(guide).load;
        let mut loads: Vec<_> = beam.riders.iter().map(of_guide).collect();
        let contacts = self.state.collisions.contacts().iter();
        for contact in contacts.filter(|contact| contact.cache.force != Vector3::zeros()) {
            for (side, force) in [-contact.cache.force, contact.cache.force]
                .iter()
                .enumerate()
            {
                let (node, tag) = (contact.bodies[side], contact.tags[side] as usize);
                let body = &self.state.bodies[node as usize];
                let is_slice = body
                    .surfaces
                    .get(tag)
                    .is_some_and(|it| it.cuts != [false; 2]);
                if is_slice && beam.chain.nodes().any(|own| own == node) {
                    loads.push(beam.chain.contact_load(body, node, &contact.point, force));
                }
            }
        }
        loads
    }

    /// A beam's sections in order along it, near enough to draw it by. None for a rigid body.
    pub fn sections(&self, id: BodyId) -> Vec<BeamSection> {
        let Some(beam) = self.beam(id) else {
            return Vec::new();
        };
        let (spans, loads) = (beam.chain.spans.iter().enumerate(), self.span_loads(beam));
        let places = spans.flat_map(|(index, span)| {
            let first = u32::from(index > 0);
            let shares = (first..=PIECES).map(|piece| f64::from(piece) / f64::from(PIECES));
            shares.map(move |share| (index, span.start + share * span.length))
        });
        let section = |place| beam.chain.section(&self.state.bodies, place, &loads);
        places.map(section).collect()
    }

    /// The largest von Mises stress in a beam, in pascals; zero for a rigid body.
    /// It lies at a node, or just before or after a load.
    pub fn max_stress(&self, id: BodyId) -> f64 {
        let Some(beam) = self.beam(id) else {
            return 0.0;
        };
        let (spans, loads) = (beam.chain.spans.iter().enumerate(), self.span_loads(beam));
        let ends = spans.flat_map(|(index, span)| {
            [span.start, (span.start + span.length).next_up()].map(|station| (index, station))
        });
        let at_loads = loads.iter().flat_map(|load| {
            [load.station, load.station.next_up()].map(|station| (load.span, station))
        });
        let section = |place| beam.chain.section(&self.state.bodies, place, &loads);
        let stresses = ends.chain(at_loads).map(|place| section(place).max_stress);
        stresses.fold(0.0, f64::max)
    }

    /// Widens pairs of bodies to all nodes of their beams, and adds the pairs within each beam.
    pub(super) fn with_all_nodes(&self, pairs: impl Iterator<Item = [u32; 2]>) -> Vec<[u32; 2]> {
        let beams = self.state.beams.values();
        let owners: BTreeMap<_, _> = beams
            .flat_map(|beam| beam.parts().map(move |part| (part, beam)))
            .collect();
        let nodes = |body: u32| {
            let beam = owners.get(&body);
            let nodes = beam.into_iter().flat_map(|beam| beam.chain.nodes());
            nodes.chain(beam.is_none().then_some(body))
        };
        let within = self.state.beams.keys().map(|&id| [id; 2]);
        let mut widened = Vec::new();
        for [first, second] in pairs.chain(within) {
            for one in nodes(first) {
                let others = nodes(second).filter(|&other| other != one);
                widened.extend(others.map(|other| [one, other]));
            }
        }
        widened
    }

    /// The displacement of each span of each beam.
    pub(super) fn beam_shapes(&self) -> Vec<Spatial> {
        let spans = self.state.beams.values().flat_map(|beam| &beam.chain.spans);
        let pose = |node: usize| self.state.bodies[node].pose;
        spans.map(|span| span.deformed(pose).displacement).collect()
    }

    /// Adds the rows that keep the beams in these shapes, and their riders on them.
    pub(super) fn push_beam_shapes(&self, shapes: &[Spatial], rows: &mut Rows) {
        let bodies = &self.state.bodies;
        let mut hold = |misfit: f64, terms: &[Term]| {
            let row = (Row::equality(misfit), Correction::None);
            rows.push_giving(row, SHAPE_GIVE, terms.iter().copied());
        };
        let spans = self.state.beams.values().flat_map(|beam| &beam.chain.spans);
        for (span, shape) in spans.zip(shapes) {
            let deformed = span.deformed(|node| bodies[node].pose);
            for (axis, misfit) in (deformed.displacement - shape).iter().enumerate() {
                let terms = deformed.terms(&Spatial::zeros(), &Spatial::ith(axis, 1.0));
                hold(*misfit, &terms);
            }
        }
        for &(_, guide) in self.state.beams.values().flat_map(|beam| &beam.riders) {
            for (terms, misfit) in self.state.element::<Guide>(guide).misfits(bodies) {
                hold(misfit, &terms);
            }
        }
    }
}
