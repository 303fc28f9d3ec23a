//! How many ways a mechanism can move, and which of its constraints say the same thing twice.

use trunnion_ccp::{Problem, Spatial, Term, parts, spatial};

use super::base::World;
use super::rank::{Rank, Sparse};
use crate::id::JointId;
use crate::rows::Rows;
use crate::settings::Interval;

/// The count of freedoms at the present pose. Contacts, limits and drives are not counted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mobility {
    /// Six for each moving body, less the independent constraints.
    pub freedoms: usize,
    /// The constraints that follow from others.
    pub redundant: usize,
    /// The joints whose forces statics alone cannot tell. They share a load evenly.
    pub indeterminate: Vec<JointId>,
}

impl World {
    /// Counts freedoms and redundant constraints, from the rank of the joints' and couplings' rows.
    pub fn mobility(&self) -> Mobility {
        let (mut rows, mut owners) = (Vec::new(), Vec::new());
        for (index, joint) in self.state.joints.iter() {
            joint.for_each_equation(&joint.link(&self.state.bodies), |equation| {
                rows.push(self.columns(equation.terms));
                owners.push(JointId(index));
            });
        }
        for coupling in self.state.couplings.values() {
            let shares = coupling.design.terms.iter().filter_map(|(id, factor)| {
                let joint = &self.state.joints[id.0];
                Some(
                    joint
                        .position(&joint.link(&self.state.bodies))?
                        .affine(*factor, 0.0)
                        .terms,
                )
            });
            rows.push(self.columns(shares.flatten()));
        }
        let rank = Rank::of(&rows);
        let mut indeterminate: Vec<_> = (owners.into_iter().zip(rank.in_dependence))
            .filter_map(|(joint, in_dependence)| in_dependence.then_some(joint))
            .collect();
        indeterminate.dedup();
        let redundant = rows.len() - rank.independent;
        // Bending is not counted as a freedom, and its stiffness settles how a beam's supports share a load.
        let independent = match self.beam_rows() {
            beams if beams.is_empty() => rank.independent,
            beams => Rank::of(&[rows, beams].concat()).independent,
        };
        let moving = self.state.bodies.iter().filter(|body| !body.is_fixed());
        Mobility {
            freedoms: 6 * moving.count() - independent,
            redundant,
            indeterminate,
        }
    }

    /// The rows that would make every beam rigid.
    fn beam_rows(&self) -> Vec<Sparse> {
        let (mut beams, mut corrections) = (Problem::default(), Vec::new());
        beams
            .bodies
            .resize(self.state.bodies.len(), Default::default());
        let mut rows = Rows::new(&mut beams, &mut corrections, Interval::default());
        self.push_beam_shapes(&self.beam_shapes(), &mut rows);
        let row = |row| self.columns(beams.terms(row).iter().copied());
        (0..beams.rows().len()).map(row).collect()
    }

    /// A row of unit length, with each body's turn measured at its rim so that all columns are lengths.
    /// The first six belong to the first body, and so on.
    fn columns(&self, terms: impl IntoIterator<Item = Term>) -> Sparse {
        let mut columns = Sparse::new();
        for term in terms
            .into_iter()
            .filter(|term| !self.state.bodies[term.body as usize].is_fixed())
        {
            let (linear, angular) = parts(&term.jacobian);
            let scaled: Spatial = spatial(
                linear,
                angular / self.state.bodies[term.body as usize].reach,
            );
            for (axis, value) in scaled.iter().enumerate() {
                *columns.entry(6 * term.body as usize + axis).or_default() += value;
            }
        }
        let length = columns
            .values()
            .map(|value| value * value)
            .sum::<f64>()
            .sqrt();
        columns.retain(|_, value| *value != 0.0);
        columns.values_mut().for_each(|value| *value /= length);
        columns
    }
}
