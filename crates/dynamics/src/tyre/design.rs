//! A tyre's numbers, and what can be read of it.

use crate::id::BodyId;

/// Makes a body's cylinder a tyre. No stiffness is too great for the step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tyre {
    /// The wheel.
    pub body: BodyId,
    /// The index of the cylinder among the body's shapes.
    pub shape: usize,
    /// Of the cylinder.
    pub radius: f64,
    /// The cylinder's length.
    pub width: f64,
    /// On flat ground, in N/m.
    pub radial_stiffness: f64,
    /// Beside the radial stiffness, in N·s/m.
    pub damping: f64,
    /// The side force per radian of slip angle.
    pub cornering_stiffness: f64,
    /// The drive force for a slip ratio of one.
    pub slip_stiffness: f64,
    /// The distance rolled in which a force reaches 63 % of its steady value.
    pub relaxation_length: f64,
    /// The force against rolling, as a share of the load.
    pub rolling_resistance: f64,
}

/// A wheel's tyres in the last step. Forward is the way that the wheel travels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TyreState {
    /// The force normal to the ground.
    pub load: f64,
    /// How far the tread is pressed in.
    pub deflection: f64,
    /// Positive when the wheel points to the left of its way.
    pub slip_angle: f64,
    /// The tread's speed less the hub's, over the hub's.
    pub slip_ratio: f64,
    /// On the tyre, to the left.
    pub side_force: f64,
    /// On the tyre, forward.
    pub drive_force: f64,
}

impl TyreState {
    /// Two patches together. Their forces add up, and the rest is weighted by their loads.
    pub(crate) fn with(self, other: Self) -> Self {
        let load = self.load + other.load;
        let share = if load > 0.0 { other.load / load } else { 0.0 };
        let mean = |own: f64, other: f64| own + (other - own) * share;
        Self {
            load,
            deflection: mean(self.deflection, other.deflection),
            slip_angle: mean(self.slip_angle, other.slip_angle),
            slip_ratio: mean(self.slip_ratio, other.slip_ratio),
            side_force: self.side_force + other.side_force,
            drive_force: self.drive_force + other.drive_force,
        }
    }
}
