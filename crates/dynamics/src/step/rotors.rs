//! Finding the bodies that are to move as rotors in the next step.

use nalgebra::Vector3;
use trunnion_ccp::parts;

use crate::rotor::{Rotor, Spin};
use crate::{JointKind, World};

/// The turn in a step, in radians, from which a jointed body is a rotor.
pub(super) const FAST: f64 = 0.3;

/// The rotors of the last step, and of the next.
#[derive(Clone, Debug, Default)]
pub(super) struct Rotors {
    earlier: Vec<(u32, Rotor)>,
    bodies: Vec<u32>,
}

impl World {
    pub(super) fn find_rotors(&mut self) {
        let Rotors { earlier, bodies } = &mut self.scratch.rotors;
        earlier.clear();
        for body in bodies.drain(..) {
            let rotor = self.bodies[body as usize].rotor.take();
            earlier.extend(rotor.map(|rotor| (body, rotor)));
        }
        // A body that is fixed to a rotor learns its axis from that one, and may take another round to.
        let mut known = usize::MAX;
        while std::mem::replace(&mut known, self.scratch.rotors.bodies.len()) != known {
            for index in 0..self.scratch.joints.spinning.len() {
                for side in 0..2 {
                    self.consider_rotor(self.scratch.joints.spinning[index], side);
                }
            }
        }
        for (body, earlier) in &self.scratch.rotors.earlier {
            if let Some(rotor) = &mut self.bodies[*body as usize].rotor {
                rotor.kick = earlier.kick;
            }
        }
    }

    /// Makes one of a joint's bodies a rotor if it spins fast, and mostly about the joint's axis.
    fn consider_rotor(&mut self, joint: u32, side: usize) {
        let design = &self.joints[joint].design;
        let [own, other] = [side, 1 - side].map(|side| design.bodies()[side]);
        let (body, partner) = (&self.bodies[own as usize], &self.bodies[other as usize]);
        let axis = match (design.kind, partner.rotor) {
            (JointKind::Fixed | JointKind::Prismatic, Some(rotor)) => {
                design.frames[side].rotation
                    * (design.frames[1 - side].rotation.inverse() * rotor.axis)
            }
            (JointKind::Fixed | JointKind::Prismatic, None) => return,
            _ => design.frames[side].rotation * Vector3::z(),
        };
        let spin = Spin::new(body.pose.rotation * axis, &parts(&body.velocity).1);
        let least = (FAST / self.settings.step).max(2.0 * spin.tilt.norm());
        if body.rotor.is_none() && spin.speed.abs() > least {
            let kick = Vector3::zeros();
            self.bodies[own as usize].rotor = Some(Rotor { axis, kick });
            self.scratch.rotors.bodies.push(own);
        }
    }
}
