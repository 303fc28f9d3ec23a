//! What a contact does about its gap: closes it, lets it be, or leaves it to the second solve.

use crate::body::RigidBody;
use crate::collision::Contact;
use crate::{Settings, Stabilization};

/// A gap or an overlap below this share of the smaller shape's radius counts as touching.
pub(crate) const SLOP: f64 = 1e-3;

/// The kind of island that a body is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Company {
    /// One that is solved to the tolerance. Its gaps are closed exactly.
    #[default]
    Small,
    /// One that gets sweeps only. Their slow modes lag by many steps, and feeding each tiny gap
    /// back into so late an answer makes a tall wall sway ever more, so the slop is let be.
    Large,
    /// A wedged one. Pushing any of its overlaps apart would take boundless force.
    Jammed,
}

#[inline]
fn company(contact: &Contact, bodies: &[RigidBody]) -> Company {
    let [first, second] = contact.bodies.map(|body| bodies[body as usize].company);
    first.max(second)
}

/// Whether an overlap is to be taken out by moving the bodies.
#[inline]
pub(super) fn is_sunk(contact: &Contact, bodies: &[RigidBody]) -> bool {
    let depth = -contact.gap / contact.size;
    depth > 1e-9
        && match company(contact, bodies) {
            Company::Small => depth > SLOP,
            Company::Large => depth > 3.0 * SLOP,
            Company::Jammed => true,
        }
}

/// The normal part of the contact's bias: the speed at which its bodies may approach.
#[inline]
pub(super) fn opening(contact: &Contact, bodies: &[RigidBody], settings: &Settings) -> f64 {
    let (mut gap, slop) = (contact.gap, SLOP * contact.size);
    if matches!(settings.stabilization, Stabilization::Post { .. })
        && company(contact, bodies) == Company::Large
    {
        let is_loaded = contact.memory.impulse.dot(&contact.normal) > 0.0;
        gap -= gap.clamp(-slop, if is_loaded { slop } else { 0.0 });
    }
    if gap >= 0.0 {
        return gap / settings.step;
    }
    // A speed that would lift a body by a twentieth of the slop throws nothing.
    let gentle = if is_sunk(contact, bodies) {
        0.0
    } else {
        (2.0 * 9.81 * slop / 20.0).sqrt()
    };
    settings.stabilization.bias(gap / settings.step, gentle)
}
