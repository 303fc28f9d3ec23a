//! Couplings: gears, racks, belts, mimics and differentials are all one linear relation.

use super::LiveJoint;
use super::rows::TREE_GIVE;
use crate::JointId;
use crate::id::Slots;
use crate::rows::{Impulse, Rows};

/// Keeps `Σ factor × position = constant` among joints that have a position.
#[derive(Clone, Debug, PartialEq)]
pub struct Coupling {
    /// Each joint with its factor.
    pub terms: Vec<(JointId, f64)>,
    /// The value of the sum.
    pub constant: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct LiveCoupling {
    pub design: Coupling,
    pub impulse: Impulse,
}

impl LiveCoupling {
    /// Adds its row. The joints have added theirs, and so know their positions.
    pub fn push_row(&mut self, joints: &Slots<LiveJoint>, rows: &mut Rows) {
        let shares = || {
            self.design.terms.iter().filter_map(|(joint, factor)| {
                Some(joints[joint.0].coordinate?.affine(*factor, 0.0))
            })
        };
        let error = shares().map(|share| share.value).sum::<f64>() - self.design.constant;
        let drift = shares().map(|share| share.drift).sum();
        let row = rows.equality(
            error,
            drift,
            TREE_GIVE,
            shares().flat_map(|share| share.terms),
        );
        self.impulse.attach(row, rows.problem);
    }
}
