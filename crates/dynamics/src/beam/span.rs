//! The stretch of beam between two nodes: a Timoshenko element in the frame of its middle section.
//!
//! That frame turns with the element, so rotations may be of any size while strains are small.

use nalgebra::{Isometry3, Matrix6, Quaternion, RowVector6, UnitQuaternion, Vector2, Vector3};
use trunnion_ccp::{Spatial, Term, parts, spatial};

/// A cross-section's resistance to each kind of strain.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rigidity {
    /// `E A`.
    pub axial: f64,
    /// `G J`.
    pub torsion: f64,
    /// `E I` and `G Aₛ`, against a deflection along X and along Y.
    pub bending: Vector2<f64>,
    pub shear: Vector2<f64>,
    pub shear_center: Vector2<f64>,
}

impl Rigidity {
    /// The offset of one end of a piece from the other under a unit force, if neither turns:
    /// `l³/12EI + l/GAₛ`, along X and along Y.
    pub fn sway(&self, length: f64) -> Vector2<f64> {
        let of = |bending: f64, shear: f64| length.powi(3) / (12.0 * bending) + length / shear;
        self.bending.zip_map(&self.shear, of)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub nodes: [u32; 2],
    /// Each end's section about its node's centre of mass, with Z along the beam.
    pub mounts: [Isometry3<f64>; 2],
    /// The station of its first end.
    pub start: f64,
    pub length: f64,
    pub rigidity: Rigidity,
}

impl Span {
    /// Of each of [`Deformed::strain`]'s components. They are uncoupled, and exact for end loads.
    pub fn stiffness(&self) -> Spatial {
        let Rigidity {
            axial,
            torsion,
            bending,
            ..
        } = self.rigidity;
        let across = self.rigidity.sway(self.length).map(f64::recip);
        let turning = Vector3::new(bending.y, bending.x, torsion) / self.length;
        spatial(across.push(axial / self.length), turning)
    }

    /// The share of [`Rigidity::sway`] that is bending, and not shear.
    fn bending_shares(&self) -> Vector2<f64> {
        let sway = self.rigidity.sway(self.length);
        let of = |bending: f64, sway: f64| self.length.powi(3) / (12.0 * bending * sway);
        self.rigidity.bending.zip_map(&sway, of)
    }

    /// The offsets of the shear centre along X and along Y, as multiples of the displacement.
    fn shear_rows(&self) -> [RowVector6<f64>; 2] {
        let center = self.rigidity.shear_center;
        [
            RowVector6::new(1.0, 0.0, 0.0, 0.0, 0.0, -center.y),
            RowVector6::new(0.0, 1.0, 0.0, 0.0, 0.0, center.x),
        ]
    }

    /// The nearest station within it.
    pub fn nearest(&self, station: f64) -> f64 {
        station.max(self.start).min(self.start + self.length)
    }

    /// The distance of a station from the middle.
    pub fn offset(&self, station: f64) -> f64 {
        station - self.start - self.length / 2.0
    }

    /// The shift and the turn of the section at a station, as multiples of the displacement:
    /// the exact shape under end loads.
    pub fn interpolation(&self, station: f64) -> Matrix6<f64> {
        let (length, shares) = (self.length, self.bending_shares());
        let at = self.offset(station) / length;
        let [along_x, along_y] = self.shear_rows();
        let (along_x, along_y) = (along_x * shares.x, along_y * shares.y);
        let cubic = at * (0.5 - 2.0 * at * at);
        let slope = 1.5 * (1.0 - 4.0 * at * at) / length;
        let none = RowVector6::zeros();
        let mut matrix = Matrix6::from_rows(&[
            along_x * cubic,
            along_y * cubic,
            none,
            along_y * -slope,
            along_x * slope,
            none,
        ]) + Matrix6::from_diagonal_element(at);
        let bow = length * (at * at - 0.25) / 2.0;
        matrix[(0, 4)] += bow;
        matrix[(1, 3)] -= bow;
        matrix
    }

    /// The span with its nodes at the poses that `pose` gives.
    pub fn deformed(&self, pose: impl Fn(usize) -> Isometry3<f64>) -> Deformed<'_> {
        let poses = self.nodes.map(|node| pose(node as usize));
        let [first, second] = [0, 1].map(|end| poses[end] * self.mounts[end]);
        let relative = (first.rotation.inverse() * second.rotation).into_inner();
        let relative = relative * 1.0_f64.copysign(relative.w);
        let half = UnitQuaternion::new_normalize(Quaternion::identity() + relative);
        let (rotation, tangent) = (first.rotation * half, half.imag() / half.w);
        let size = tangent.norm();
        let turn = tangent
            * if size > 0.0 {
                4.0 * size.atan() / size
            } else {
                4.0
            };
        let ends = [first.translation.vector, second.translation.vector];
        let chord = ends[1] - ends[0];
        let shift = rotation.inverse() * chord - Vector3::z() * self.length;
        Deformed {
            span: self,
            middle: Isometry3::from_parts((ends[0] + chord / 2.0).into(), rotation),
            chord,
            arms: [0, 1].map(|end| ends[end] - poses[end].translation.vector),
            tangent: rotation * tangent,
            displacement: spatial(shift, turn),
        }
    }
}

/// A span at one instant.
pub(crate) struct Deformed<'a> {
    span: &'a Span,
    /// Half way between the end sections, in place and in attitude.
    middle: Isometry3<f64>,
    /// From the first end to the second.
    chord: Vector3<f64>,
    /// From each node's centre of mass to its end.
    arms: [Vector3<f64>; 2],
    /// The axis of the turn between the ends, times the tangent of a quarter of it.
    tangent: Vector3<f64>,
    /// The shift and the rotation vector of the second end over the first, in the middle's axes.
    pub displacement: Spatial,
}

impl Deformed<'_> {
    /// The sway of the shear centre along X and Y, the stretch of the bent axis, the bending about
    /// X and Y, and the twist; and their derivatives by the displacement.
    ///
    /// The stretch counts the length that bending takes up, `∫ ½ w′²`, which gives the buckling load
    /// to fourth order in the span's length.
    pub fn strain(&self) -> (Spatial, Matrix6<f64>) {
        let (length, shares) = (self.span.length, self.span.bending_shares());
        let mut gradient = Matrix6::identity();
        for (axis, row) in self.span.shear_rows().iter().enumerate() {
            gradient.set_row(axis, row);
        }
        let mut strain = gradient * self.displacement;
        let [x, y] = shares
            .map(|share| (0.5 + share * share / 10.0) / length)
            .into();
        let bowing = Spatial::new(x, y, 0.0, length / 24.0, length / 24.0, 0.0)
            .component_mul(&self.displacement);
        strain[2] += bowing.dot(&self.displacement);
        gradient.set_row(2, &(gradient.row(2) + bowing.transpose() * 2.0));
        (strain, gradient)
    }

    /// From a spin in the middle's axes to the rate of the rotation vector. It is symmetric.
    fn turn_rate(&self, spin: &Vector3<f64>) -> Vector3<f64> {
        let turn = parts(&self.displacement).1;
        spin - turn.cross(&turn.cross(spin)) / 24.0
    }

    /// The velocity of the middle frame and the rate of the displacement, at these velocities of the nodes.
    pub fn rates(&self, velocity: impl Fn(usize) -> Spatial) -> (Spatial, Spatial) {
        let [(first, first_spin), (second, second_spin)] = [0, 1].map(|end| {
            let (linear, spin) = parts(&velocity(self.span.nodes[end] as usize));
            (linear + spin.cross(&self.arms[end]), spin)
        });
        let turning = second_spin - first_spin;
        let spin = (first_spin + second_spin + turning.cross(&self.tangent)) / 2.0;
        let to_local = self.middle.rotation.inverse();
        let rate = spatial(
            to_local * (second - first - spin.cross(&self.chord)),
            self.turn_rate(&(to_local * turning)),
        );
        (spatial((first + second) / 2.0, spin), rate)
    }

    /// The transpose of [`Self::rates`]: what loads on the middle frame and on the displacement put
    /// on the nodes.
    pub fn terms(&self, on_middle: &Spatial, on_displacement: &Spatial) -> [Term; 2] {
        let (shared, shared_torque) = parts(on_middle);
        let (force, torque) = parts(on_displacement);
        let force = self.middle.rotation * force;
        let couple = force.cross(&self.chord) + shared_torque;
        let torque =
            self.middle.rotation * self.turn_rate(&torque) + self.tangent.cross(&couple) / 2.0;
        [(0, -1.0), (1, 1.0)].map(|(end, sign)| {
            let force = shared / 2.0 + force * sign;
            let torque = self.arms[end].cross(&force) + couple / 2.0 + torque * sign;
            Term {
                body: self.span.nodes[end],
                jacobian: spatial(force, torque),
            }
        })
    }

    /// The section at a station of the span, in the world.
    pub fn section(&self, station: f64) -> Isometry3<f64> {
        let (shift, turn) = parts(&(self.span.interpolation(station) * self.displacement));
        self.middle * Isometry3::new(shift + Vector3::z() * self.span.offset(station), turn)
    }

    /// From the middle frame to the section at a station, in that frame's axes.
    pub fn local_arm(&self, station: f64) -> Vector3<f64> {
        let shift = self.span.interpolation(station) * self.displacement;
        shift.xyz() + Vector3::z() * self.span.offset(station)
    }

    fn arm_to(&self, station: f64) -> Vector3<f64> {
        self.middle.rotation * self.local_arm(station)
    }

    /// The velocity of the section at a station, in world axes.
    pub fn section_velocity(&self, station: f64, velocity: impl Fn(usize) -> Spatial) -> Spatial {
        let (middle, rate) = self.rates(velocity);
        let (linear, spin) = parts(&middle);
        let (shift, turn) = parts(&(self.span.interpolation(station) * rate));
        spatial(
            linear + spin.cross(&self.arm_to(station)) + self.middle.rotation * shift,
            spin + self.middle.rotation * turn,
        )
    }

    /// The transpose of that: a function from a load on the section to the loads on the nodes.
    pub fn section_terms(&self, station: f64) -> impl Fn(&Spatial) -> [Term; 2] {
        let (interpolation, arm) = (self.span.interpolation(station), self.arm_to(station));
        let to_local = self.middle.rotation.inverse();
        move |load| {
            let (force, torque) = parts(load);
            self.terms(
                &spatial(force, torque + arm.cross(&force)),
                &interpolation.tr_mul(&spatial(to_local * force, to_local * torque)),
            )
        }
    }
}
