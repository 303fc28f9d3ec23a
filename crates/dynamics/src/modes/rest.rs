//! A world at rest, as the rows of its next step.

use std::collections::{BTreeMap, BTreeSet};

use nalgebra::Vector3;
use trunnion_ccp::{Contact, Problem, Row, Spatial, Term, tangents};

use crate::equation::SpringLaw;

/// An impulse within this share of its bound is at it.
const AT_BOUND: f64 = 1e-6;
/// A contact is the same one if its point has moved by less than this share of its arms.
const SAME_CONTACT: f64 = 1e-2;

/// What is not rigid in a small motion.
#[derive(Clone, Debug, Default)]
pub(crate) struct Laws {
    /// By the row's index.
    pub rows: BTreeMap<usize, SpringLaw>,
    /// Along the normal, by the contact's index.
    pub contacts: BTreeMap<usize, SpringLaw>,
    /// The rows whose forces do not change, and the springs and inertias that act in their place.
    pub constant: BTreeSet<usize>,
    pub springs: Vec<(Vec<Term>, SpringLaw)>,
    pub inertias: Vec<([Term; 2], f64)>,
}

/// A step's problem before it is solved. Its impulses are those of the last step.
#[derive(Clone, Debug)]
pub(crate) struct RestProblem {
    pub problem: Problem,
    pub step: f64,
    /// By body: its weight and the loads on it.
    pub loads: Vec<Spatial>,
    pub laws: Laws,
}

/// Whether a row's force can change either way. One at a bound, as a slack rope is, stays constant.
fn is_engaged(row: &Row) -> bool {
    let margin = AT_BOUND * row.impulse.abs();
    row.bounds[0] < row.impulse - margin && row.impulse + margin < row.bounds[1]
}

fn is_loaded(contact: &Contact) -> bool {
    contact.impulse.dot(&contact.normal) > 0.0
}

impl RestProblem {
    /// Passes on all that resists a small motion: its terms, and its law unless it is rigid.
    /// Friction holds wherever it acts.
    pub fn for_each_support(&self, mut keep: impl FnMut(&[Term], Option<&SpringLaw>)) {
        for (terms, law) in &self.laws.springs {
            keep(terms, Some(law));
        }
        for (index, row) in self.problem.rows().iter().enumerate() {
            if is_engaged(row) && !self.laws.constant.contains(&index) {
                keep(self.problem.terms(index), self.laws.rows.get(&index));
            }
        }
        for (index, contact) in self.problem.contacts.iter().enumerate() {
            if is_loaded(contact) {
                keep(
                    &contact.terms(&contact.normal),
                    self.laws.contacts.get(&index),
                );
                for across in tangents(&contact.normal)
                    .iter()
                    .filter(|_| contact.friction > 0.0)
                {
                    keep(&contact.terms(across), None);
                }
            }
        }
    }

    /// The force and torque on each body if the forces of this problem acted in the geometry of a
    /// `moved` one, with its loads. Their change is the stiffness of a pendulum or of a taut string.
    pub fn forces_in(&self, moved: &Self) -> Vec<Spatial> {
        let mut forces = moved.loads.clone();
        let mut add = |terms: &[Term], impulse: f64| {
            for term in terms {
                forces[term.body as usize] += term.jacobian * (impulse / self.step);
            }
        };
        let rows = self.problem.rows();
        let geometry = match moved.problem.rows().len() == rows.len() {
            true => &moved.problem,
            false => &self.problem,
        };
        for (index, (row, now)) in rows.iter().zip(geometry.rows()).enumerate() {
            // A drive of a given effort has both bounds at that.
            let is_given = now.bounds[0] == now.bounds[1];
            let impulse = if is_given { now.bounds[0] } else { row.impulse };
            add(geometry.terms(index), impulse);
        }
        for contact in self.problem.contacts.iter().filter(|it| is_loaded(it)) {
            let now = moved.successor(contact).unwrap_or(contact);
            let turn: Vector3<f64> = now.normal - contact.normal;
            let impulse = contact.impulse + turn * contact.impulse.dot(&contact.normal);
            add(&now.terms(&impulse), 1.0);
        }
        forces
    }

    /// The contact that one of a slightly different pose has become.
    fn successor(&self, contact: &Contact) -> Option<&Contact> {
        let distance = |other: &Contact| (other.arms[0] - contact.arms[0]).norm();
        let reach = contact.arms[0].norm().min(contact.arms[1].norm());
        let alike = self.problem.contacts.iter().filter(|other| {
            other.bodies == contact.bodies
                && distance(other) <= SAME_CONTACT * reach
                && (other.normal - contact.normal).norm() <= SAME_CONTACT
        });
        alike.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}
