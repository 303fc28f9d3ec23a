//! An elastic mount: a spring and a damper along and about each of three axes.

use nalgebra::{Isometry3, Vector3, Vector6};
use trunnion_ccp::{Problem, Spatial, parts, spatial};

use super::interface::Element;
use crate::body::RigidBody;
use crate::equation::{Equation, SpringLaw};
use crate::id::BodyId;
use crate::ledger::Work;
use crate::linearization::{Assessment, Direction, Linearization};
use crate::link::{Kinematics, Link};
use crate::modes::Laws;
use crate::rows::{Rows, Solution, SpringRow};

/// A bushing, as it enters a world. No stiffness is too great for the step.
///
/// Its axes are those of the base's frame. Its deflections are the offset of the body's frame
/// from that, and the rotation vector between the two.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bushing {
    /// The base, then the body; never the same one twice.
    pub bodies: [BodyId; 2],
    /// A frame in each body's own. It is slack where the two coincide.
    pub frames: [Isometry3<f64>; 2],
    /// Along its three axes in N/m, then about them in N·m/rad.
    pub stiffness: Vector6<f64>,
    /// Likewise, in N·s/m and N·m·s/rad.
    pub damping: Vector6<f64>,
}

/// A bushing now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BushingState {
    /// On the body in the last step, in world axes.
    pub force: Vector3<f64>,
    /// Likewise, about the body's anchor.
    pub torque: Vector3<f64>,
    /// Along its three axes, then about them.
    pub deflection: Vector6<f64>,
    /// The energy that it stores.
    pub energy: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct LiveBushing {
    design: Bushing,
    bodies: [u32; 2],
    rows: [SpringRow; 6],
    linearization: Linearization,
    wrench: Spatial,
}

fn deflections(link: &Link) -> [Equation; 6] {
    let ([x, y, z], [roll, pitch, yaw]) = (link.offsets(), link.rotations());
    [x, y, z, roll, pitch, yaw]
}

impl LiveBushing {
    pub fn new(design: Bushing) -> Self {
        Self {
            design,
            bodies: design.bodies.map(|body| body.0),
            rows: Default::default(),
            linearization: Linearization::default(),
            wrench: Spatial::zeros(),
        }
    }

    /// Takes a new design, and keeps its forces.
    pub fn redesign(&mut self, design: Bushing) {
        (self.design, self.bodies) = (design, design.bodies.map(|body| body.0));
    }

    pub fn state(&self, bodies: &[RigidBody]) -> BushingState {
        let link = Link::now(bodies, self.bodies, &self.design.frames);
        let deflection = Vector6::from(deflections(&link).map(|it| it.quantity.value));
        let (force, torque) = parts(&self.wrench);
        BushingState {
            force,
            torque,
            deflection,
            energy: 0.5
                * deflection
                    .component_mul(&deflection)
                    .dot(&self.design.stiffness),
        }
    }

    /// The impulse of its rows on the body, about that body's center of mass.
    fn impulse_on_body(&self, problem: &Problem) -> Spatial {
        let rows = self.rows.iter().filter_map(|row| row.force.row);
        rows.map(|row| {
            problem.terms(row as usize)[1].jacobian * problem.rows()[row as usize].impulse
        })
        .sum()
    }
}

impl Element for LiveBushing {
    fn bodies(&self) -> &[u32] {
        &self.bodies
    }

    fn push_rows(&mut self, kinematics: &Kinematics, rows: &mut Rows) {
        let link = Link::new(kinematics, self.bodies, &self.design.frames);
        self.linearization = Linearization::new(&link, kinematics, self.bodies, Direction::Axis);
        for (axis, (row, deflection)) in self.rows.iter_mut().zip(deflections(&link)).enumerate() {
            let (stiffness, damping) = (self.design.stiffness[axis], self.design.damping[axis]);
            if stiffness + damping > 0.0 {
                row.push(SpringLaw { stiffness, damping }, &deflection, rows);
            } else {
                *row = SpringRow::default();
            }
        }
    }

    fn assess(
        &self,
        kinematics: &Kinematics,
        problem: &Problem,
        report: &mut dyn FnMut(Assessment),
    ) {
        let force = self.impulse_on_body(problem).xyz().norm() / kinematics.interval.length;
        let strains = self
            .rows
            .each_ref()
            .map(|row| row.strain(problem, &kinematics.interval));
        report(Assessment {
            strain: [0, 1].map(|part| strains.iter().map(|strain| strain[part]).sum()),
            ..self.linearization.assess(kinematics, problem, force)
        });
    }

    fn commit(&mut self, solution: &Solution, work: &mut Work) {
        let (force, torque) = parts(&self.impulse_on_body(solution.problem));
        let about_anchor = spatial(force, torque - self.linearization.arms[1].cross(&force));
        solution
            .interval
            .add_to_mean(&mut self.wrench, about_anchor);
        for row in &mut self.rows {
            row.commit(solution, work);
        }
    }

    fn report_laws(&self, laws: &mut Laws) {
        laws.rows
            .extend(self.rows.iter().filter_map(SpringRow::law));
    }

    fn energy(&self, bodies: &[RigidBody]) -> f64 {
        self.state(bodies).energy
    }

    fn clone_box(&self) -> Box<dyn Element> {
        Box::new(self.clone())
    }
}
