//! The elasticity of one span: a spring and damper on each of its six strains.

use nalgebra::Isometry3;
use trunnion_ccp::{Problem, Spatial};

use super::span::Span;
use crate::body::RigidBody;
use crate::element::Element;
use crate::equation::{Correction, Equation, Quantity, SpringLaw};
use crate::ledger::Work;
use crate::linearization::{Assessment, Direction, Linearization};
use crate::link::{Kinematics, Link};
use crate::modes::Laws;
use crate::rows::{Rows, Solution, SpringRow};
use crate::settings::Scheme;

/// The row of the stretch, among a segment's six.
const AXIAL: usize = 2;

#[derive(Clone, Debug)]
pub(crate) struct Segment {
    span: Span,
    /// Each end's section, in the body's frame.
    frames: [Isometry3<f64>; 2],
    stiffness: Spatial,
    /// The damping over the stiffness, in seconds.
    retardation: f64,
    rows: [SpringRow; 6],
    linearization: Linearization,
}

impl Segment {
    pub fn new(span: Span, frames: [Isometry3<f64>; 2], retardation: f64) -> Self {
        Self {
            span,
            frames,
            stiffness: span.stiffness(),
            retardation,
            rows: Default::default(),
            linearization: Linearization::default(),
        }
    }

    /// The strains and their rates, at the pose and the velocity that `motion` gives for each node.
    fn strain(&self, motion: impl Fn(usize) -> (Isometry3<f64>, Spatial)) -> [Spatial; 2] {
        let deformed = self.span.deformed(|node| motion(node).0);
        let (strain, gradient) = deformed.strain();
        [strain, gradient * deformed.rates(|node| motion(node).1).1]
    }
}

impl Element for Segment {
    fn bodies(&self) -> &[u32] {
        &self.span.nodes
    }

    fn push_rows(&mut self, kinematics: &Kinematics, rows: &mut Rows) {
        let Kinematics {
            bodies,
            paths,
            interval,
            ..
        } = kinematics;
        let nodes = self.span.nodes;
        let link = Link::new(kinematics, nodes, &self.frames);
        self.linearization = Linearization::new(&link, kinematics, nodes, Direction::Line);

        let [value, rate] = self.strain(|node| (bodies[node].pose, bodies[node].velocity));
        let [end, end_rate] = self.strain(|node| (paths[node].end, paths[node].end_velocity));
        let middle = self.span.deformed(|node| paths[node].middle);
        let gradient = middle.strain().1;
        let guessed = gradient * middle.rates(|node| paths[node].guess).1;
        let end = end - guessed * interval.after();
        let drift = match interval.scheme {
            Scheme::Midpoint => end_rate - guessed,
            Scheme::Euler => (end - value) / interval.length,
        };
        for (index, row) in self.rows.iter_mut().enumerate() {
            let equation = Equation {
                quantity: Quantity {
                    value: value[index],
                    rate: rate[index],
                    end: end[index],
                    drift: drift[index],
                },
                terms: middle.terms(&Spatial::zeros(), &gradient.row(index).transpose()),
            };
            let law = SpringLaw {
                stiffness: self.stiffness[index],
                damping: self.stiffness[index] * self.retardation,
            };
            let place = rows.next;
            row.push_passive(law, &equation, rows);
            rows.problem.rows_mut()[place].continues_block = index > 0;
            // A node that is moved out of an overlap takes its neighbours along.
            rows.corrections[place] = Correction::Equality(0.0);
        }
    }

    fn assess(
        &self,
        kinematics: &Kinematics,
        problem: &Problem,
        report: &mut dyn FnMut(Assessment),
    ) {
        let interval = &kinematics.interval;
        let force = self.rows[AXIAL].force.impulse(problem).abs() / interval.length;
        let mut assessment = self.linearization.assess(kinematics, problem, force);
        for stiffness in &mut assessment.stiffness {
            // A taut span resists the turning of its ends by up to N l / 6.
            stiffness
                .angular
                .add_scalar_mut(force * self.span.length / 6.0);
        }
        for [change, energy] in self.rows.iter().map(|row| row.strain(problem, interval)) {
            assessment.strain[0] += change;
            assessment.strain[1] += energy;
        }
        report(assessment);
    }

    fn commit(&mut self, solution: &Solution, work: &mut Work) {
        for row in &mut self.rows {
            row.commit(solution, work);
        }
    }

    fn report_laws(&self, laws: &mut Laws) {
        laws.rows
            .extend(self.rows.iter().filter_map(SpringRow::law));
    }

    fn energy(&self, bodies: &[RigidBody]) -> f64 {
        let strain = self.span.deformed(|node| bodies[node].pose).strain().0;
        strain.component_mul(&self.stiffness).dot(&strain) / 2.0
    }

    fn clone_box(&self) -> Box<dyn Element> {
        Box::new(self.clone())
    }
}
