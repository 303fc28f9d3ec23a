//! What a contact does about its gap: closes it, lets it be, or leaves it to the solve that corrects positions.

use crate::collision::Contact;
use crate::settings::{Interval, Scheme, Stabilization};

/// A gap or an overlap below this share of the smaller shape's radius counts as touching.
pub(crate) const SLOP: f64 = 1e-3;
/// The overlap in a heap beyond which its bodies are moved apart, as far as [`SLOP`]. If they were
/// moved further, each push would pass on to all the neighbours, and a bed would never rest.
pub(super) const HEAP_SLOP: f64 = 1.5 * SLOP;
/// The slop of a contact of second order, which is solved to the tolerance.
const FINE_SLOP: f64 = 1e-6;

/// The kind of island that a body is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum IslandClass {
    /// One that is solved to the tolerance.
    #[default]
    Small,
    /// One that gets sweeps only. Their slow modes lag by many steps, and feeding each tiny gap
    /// back into so late a solution makes a tall wall sway ever more, so the slop is let be.
    Heap,
    /// A wedged one. Pushing any of its overlaps apart would take boundless force.
    Jammed,
}

/// How a contact's row was built.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum ContactKind {
    /// By the papers' law, or not at all while it is paused.
    #[default]
    FirstOrder,
    /// To second order, with its geometry followed from the last interval.
    Followed,
    /// The same, but it is new or its geometry has jumped, and so that of the start is taken.
    Jumped,
    /// As a spring.
    Soft,
}

/// What later stages need to know of a contact's row.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ContactNote {
    pub bodies: [u32; 2],
    /// At the instant of the impulse, not counting an elastic deflection.
    pub gap: f64,
    /// What the turning of its geometry adds to the normal velocity in half the interval.
    pub look_ahead: f32,
    /// A bound on how far its normal turns in the interval, in radians.
    pub turn: f32,
    pub kind: ContactKind,
    /// Whether its overlap is beyond the slop, with any elastic deflection.
    pub is_sunk: bool,
    /// Whether its geometry changes too quickly to be foreseen.
    pub is_erratic: bool,
    /// Whether it is left to close at full speed, for an impact after the interval.
    pub will_rebound: bool,
    pub has_steady_load: bool,
    /// Whether it is too far from closing for its geometry to be followed.
    pub is_far: bool,
    /// Whether it is in a crowd, where a rebound follows one step after the impact.
    pub rebounds_late: bool,
}

/// The rules for one contact's gap.
#[derive(Clone, Copy)]
pub(super) struct GapRule {
    class: IslandClass,
    /// Whether it follows its geometry through the interval, and takes impacts at their instant.
    /// That needs converged impulses; other contacts keep the papers' law.
    pub is_second_order: bool,
    size: f64,
}

impl GapRule {
    #[inline(always)]
    pub fn new(contact: &Contact, classes: &[IslandClass], interval: &Interval) -> Self {
        let [first, second] = contact.bodies;
        let class = classes[first as usize].max(classes[second as usize]);
        Self {
            class,
            is_second_order: class == IslandClass::Small && interval.scheme == Scheme::Midpoint,
            size: contact.size,
        }
    }

    /// Whether an overlap is to be taken out by moving the bodies.
    #[inline(always)]
    pub fn is_sunk(&self, gap: f64) -> bool {
        let share = match self.class {
            IslandClass::Small if self.is_second_order => FINE_SLOP,
            IslandClass::Small => SLOP,
            IslandClass::Heap => HEAP_SLOP,
            IslandClass::Jammed => 1e-9,
        };
        -gap > share * self.size
    }

    /// The overlap that is left when the bodies are moved apart.
    #[inline(always)]
    pub fn overlap_left(&self) -> f64 {
        SLOP * self.size * f64::from(self.class == IslandClass::Heap)
    }

    /// The speed at which the bodies may approach. `gap` is that at the instant of the impulse, and
    /// `rate` its rate at the start.
    #[inline(always)]
    pub fn opening(&self, gap: f64, rate: f64, is_loaded: bool, interval: &Interval) -> f64 {
        let (h, per_h) = (interval.length, interval.length.recip());
        if self.is_second_order {
            // An overlap never enters the frictional solve, where it could wedge a part with any
            // force. Nor does a tiny gap, which would decide how redundant contacts share a load.
            let slop = FINE_SLOP * self.size;
            let is_resting = is_loaded || rate.abs() * h < slop;
            let opening = (gap - if is_resting { slop } else { 0.0 }).max(0.0) * per_h;
            // Its work is `γ (rate − opening) / 2`, and a contact can only take energy.
            return if rate * h > slop {
                opening.max(rate)
            } else {
                opening
            };
        }
        let slop = SLOP * self.size;
        let is_post = matches!(interval.stabilization, Stabilization::Post { .. });
        if is_post && self.class == IslandClass::Heap {
            // The least push would swell a bed, which wedges it between the walls of its bin.
            let beyond = gap - slop * f64::from(is_loaded);
            // A plain comparison, which takes no branch. In a heap none could be foreseen.
            return if beyond > 0.0 { beyond } else { 0.0 } * per_h;
        }
        if gap >= 0.0 {
            return gap * per_h;
        }
        // A speed that would lift a body by a twentieth of the slop throws nothing.
        let gentle = if self.is_sunk(gap) {
            0.0
        } else {
            (2.0 * 9.81 * slop / 20.0).sqrt()
        };
        interval.stabilization.bias(gap * per_h, gentle)
    }
}
