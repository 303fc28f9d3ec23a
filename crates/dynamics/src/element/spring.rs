//! A spring and damper between two points.

use nalgebra::{Isometry3, Vector3};
use trunnion_ccp::Problem;

use super::interface::Element;
use crate::body::RigidBody;
use crate::equation::SpringLaw;
use crate::id::BodyId;
use crate::ledger::Work;
use crate::linearization::{Assessment, Direction, Linearization};
use crate::link::{Kinematics, Link};
use crate::modes::Laws;
use crate::rows::{Rows, Solution, SpringRow};

/// A spring, as it enters a world. No stiffness is too great for the step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spring {
    /// The base, then the body; never the same one twice.
    pub bodies: [BodyId; 2],
    /// Its ends, each in its body's frame.
    pub anchors: [Vector3<f64>; 2],
    /// In N/m.
    pub stiffness: f64,
    /// In N·s/m.
    pub damping: f64,
    /// The length at which it exerts nothing.
    pub rest_length: f64,
}

/// A spring now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpringState {
    /// Its ends in the world.
    pub anchors: [Vector3<f64>; 2],
    /// The distance between them.
    pub length: f64,
    /// The rate of the length.
    pub speed: f64,
    /// Its force in the last step, damper included; positive when it pulls.
    pub tension: f64,
    /// The energy that it stores.
    pub energy: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct LiveSpring {
    design: Spring,
    bodies: [u32; 2],
    row: SpringRow,
    linearization: Linearization,
    tension: f64,
}

impl LiveSpring {
    pub fn new(design: Spring) -> Self {
        Self {
            design,
            bodies: design.bodies.map(|body| body.0),
            row: SpringRow::default(),
            linearization: Linearization::default(),
            tension: 0.0,
        }
    }

    /// Takes a new design, and keeps its force.
    pub fn redesign(&mut self, design: Spring) {
        (self.design, self.bodies) = (design, design.bodies.map(|body| body.0));
    }

    fn frames(&self) -> [Isometry3<f64>; 2] {
        self.design.anchors.map(Isometry3::from)
    }

    pub fn state(&self, bodies: &[RigidBody]) -> SpringState {
        let link = Link::now(bodies, self.bodies, &self.frames());
        let length = link.distance().quantity;
        SpringState {
            anchors: [0, 1]
                .map(|side| bodies[self.bodies[side] as usize].position() + link.middle.arms[side]),
            length: length.value,
            speed: length.rate,
            tension: self.tension,
            energy: 0.5 * self.design.stiffness * (length.value - self.design.rest_length).powi(2),
        }
    }
}

impl Element for LiveSpring {
    fn bodies(&self) -> &[u32] {
        &self.bodies
    }

    fn push_rows(&mut self, kinematics: &Kinematics, rows: &mut Rows) {
        let link = Link::new(kinematics, self.bodies, &self.frames());
        self.linearization = Linearization::new(&link, kinematics, self.bodies, Direction::Line);
        let law = SpringLaw {
            stiffness: self.design.stiffness,
            damping: self.design.damping,
        };
        let stretch = link.distance().affine(1.0, -self.design.rest_length);
        self.row.push(law, &stretch, rows);
    }

    fn assess(
        &self,
        kinematics: &Kinematics,
        problem: &Problem,
        report: &mut dyn FnMut(Assessment),
    ) {
        let force = self.row.force.impulse(problem).abs() / kinematics.interval.length;
        report(Assessment {
            strain: self.row.strain(problem, &kinematics.interval),
            ..self.linearization.assess(kinematics, problem, force)
        });
    }

    fn commit(&mut self, solution: &Solution, work: &mut Work) {
        let impulse = self.row.commit(solution, work);
        solution.interval.add_to_mean(&mut self.tension, -impulse);
    }

    fn report_laws(&self, laws: &mut Laws) {
        laws.rows.extend(self.row.law());
    }

    fn energy(&self, bodies: &[RigidBody]) -> f64 {
        self.state(bodies).energy
    }

    fn clone_box(&self) -> Box<dyn Element> {
        Box::new(self.clone())
    }
}
