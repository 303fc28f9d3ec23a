//! Keeps bodies from catching on the cuts between a beam's slices.

use crate::body::RigidBody;
use crate::collision::Contact;

/// The cosine of the angle to the beam's axis within which a normal is that of a cut.
const ALONG_AXIS: f64 = 0.5;
/// A gap that no step closes, as a multiple of the contact's size.
const OUT_OF_REACH: f64 = 1e3;

/// Opens each contact that pushes on a cut. A bent beam's slices stand a little proud of each other,
/// but a cut is inside the beam.
pub(crate) fn open_seams(contacts: &mut [Contact], bodies: &[RigidBody]) {
    for contact in contacts {
        let is_on_cut = |(side, outward): (usize, f64)| {
            let body = &bodies[contact.bodies[side] as usize];
            let surface = &body.surfaces[contact.tags[side] as usize];
            surface.cuts != [false; 2] && {
                let world_from_shape = body.pose.rotation * surface.body_from_shape.rotation;
                let along = outward * (world_from_shape.inverse() * contact.normal).z;
                along.abs() > ALONG_AXIS && surface.cuts[usize::from(along > 0.0)]
            }
        };
        if [(0, 1.0), (1, -1.0)].into_iter().any(is_on_cut) {
            contact.gap = OUT_OF_REACH * contact.size;
        }
    }
}
