//! The freedoms of a world at rest, and their stiffness and damping.

use nalgebra::{DMatrix, DVector, Matrix6};
use trunnion_ccp::{Spatial, Term, parts};

use super::rest::RestProblem;
use crate::body::RigidBody;

/// A constraint is redundant if less than this share of it is left by the earlier ones.
const REDUNDANT: f64 = 1e-6;
/// The size of a trial motion, in radians or as a share of a body's radius of gyration. Round-off and
/// the error of central differences are both near 1e-10 of the result.
const TRIAL: f64 = 1e-6;

/// The equations of motion in freedoms of unit mass.
pub(crate) struct LinearModel {
    /// Each column is the motion of all bodies in one freedom, in six rows for each moving body.
    basis: DMatrix<f64>,
    /// By body: its first row in `basis`, unless it is fixed.
    places: Vec<Option<usize>>,
    pub stiffness: DMatrix<f64>,
    pub damping: DMatrix<f64>,
}

impl LinearModel {
    /// `moved` gives the problem after the bodies are displaced, or are given velocities, by so much.
    pub fn new<E>(
        bodies: &[RigidBody],
        rest: &RestProblem,
        mut moved: impl FnMut(&[Spatial], &[Spatial]) -> Result<RestProblem, E>,
    ) -> Result<Self, E> {
        let mut model = Self::unconstrained(bodies);
        let unconstrained = model.basis.clone();
        rest.for_each_support(|terms, law| {
            if law.is_none() {
                let size = model.rates(&unconstrained, terms).norm();
                model.constrain(terms, size);
            }
        });
        for (terms, inertia) in &rest.laws.inertias {
            model.add_inertia(terms, *inertia);
        }
        let count = model.basis.ncols();
        (model.stiffness, model.damping) =
            (DMatrix::zeros(count, count), DMatrix::zeros(count, count));
        let still = vec![Spatial::zeros(); bodies.len()];
        let at_rest = model.project(&rest.forces_in(rest));
        for freedom in 0..count {
            let motion = model.motion(&DVector::from_fn(count, |row, _| f64::from(row == freedom)));
            let sizes = bodies
                .iter()
                .zip(&motion)
                .filter(|(body, _)| !body.is_fixed());
            let sizes = sizes.map(|(body, motion)| {
                let (linear, angular) = parts(motion);
                linear.norm() / body.gyration + angular.norm()
            });
            let size = TRIAL / sizes.fold(0.0, f64::max);
            let [ahead, behind]: [Vec<_>; 2] =
                [size, -size].map(|size| motion.iter().map(|motion| motion * size).collect());
            let mut force = |shift: &[Spatial], velocity: &[Spatial]| {
                Ok(model.project(&rest.forces_in(&moved(shift, velocity)?)))
            };
            let stiffness = (force(&behind, &still)? - force(&ahead, &still)?) / (2.0 * size);
            let damping = (&at_rest - force(&still, &ahead)?) / size;
            model.stiffness.set_column(freedom, &stiffness);
            model.damping.set_column(freedom, &damping);
        }
        rest.for_each_support(|terms, law| {
            if let Some(law) = law {
                let rates = model.rates(&model.basis, terms);
                model.stiffness.ger(law.stiffness, &rates, &rates, 1.0);
                model.damping.ger(law.damping, &rates, &rates, 1.0);
            }
        });
        // What is not symmetric comes from forces that follow their bodies, and stores no energy.
        for matrix in [&mut model.stiffness, &mut model.damping] {
            *matrix = (&*matrix + matrix.transpose()) / 2.0;
        }
        Ok(model)
    }

    /// Six freedoms for each moving body, along the world's axes and about its principal ones.
    fn unconstrained(bodies: &[RigidBody]) -> Self {
        let mut count = 0;
        let place = |body: &RigidBody| {
            count += 6 * usize::from(!body.is_fixed());
            (!body.is_fixed()).then(|| count - 6)
        };
        let places: Vec<_> = bodies.iter().map(place).collect();
        let mut basis = DMatrix::zeros(count, count);
        for (body, place) in bodies.iter().zip(&places) {
            let Some(place) = *place else { continue };
            let mut block = Matrix6::from_diagonal_element(body.mass.sqrt().recip());
            let axes = body.inertia.world_from_principal(&body.pose.rotation);
            for (index, moment) in body.inertia.moments.iter().enumerate() {
                let mut column = block.fixed_view_mut::<3, 1>(3, 3 + index);
                column.copy_from(&(axes.column(index) / moment.sqrt()));
            }
            basis.fixed_view_mut::<6, 6>(place, place).copy_from(&block);
        }
        Self {
            basis,
            places,
            stiffness: DMatrix::zeros(0, 0),
            damping: DMatrix::zeros(0, 0),
        }
    }

    /// A row's rate in each freedom of a basis.
    fn rates(&self, basis: &DMatrix<f64>, terms: &[Term]) -> DVector<f64> {
        let mut rates = DVector::zeros(basis.ncols());
        for term in terms {
            if let Some(place) = self.places[term.body as usize] {
                rates.gemv_tr(1.0, &basis.fixed_rows::<6>(place), &term.jacobian, 1.0);
            }
        }
        rates
    }

    /// Takes out the freedom that a rigid row of this size forbids. Householder's reflection turns
    /// the basis so that only its last column moves the row.
    fn constrain(&mut self, terms: &[Term], size: f64) {
        let mut mirror = self.rates(&self.basis, terms);
        let left = mirror.norm();
        if left <= REDUNDANT * size {
            return;
        }
        let last = mirror.len() - 1;
        mirror[last] += left.copysign(mirror[last]);
        let along = &self.basis * &mirror;
        self.basis
            .ger(-2.0 / mirror.norm_squared(), &along, &mirror, 1.0);
        self.basis = std::mem::take(&mut self.basis).remove_column(last);
    }

    /// Shortens the basis along a row with this inertia, by `(1 + I r rᵀ)^−½`, so that it keeps unit mass.
    fn add_inertia(&mut self, terms: &[Term], inertia: f64) {
        let rates = self.rates(&self.basis, terms);
        let root = (1.0 + inertia * rates.norm_squared()).sqrt();
        let along = &self.basis * &rates;
        self.basis
            .ger(-inertia / (root * (1.0 + root)), &along, &rates, 1.0);
    }

    /// The work of forces on the bodies in each freedom.
    fn project(&self, forces: &[Spatial]) -> DVector<f64> {
        let terms = (0..)
            .zip(forces)
            .map(|(body, &jacobian)| Term { body, jacobian });
        self.rates(&self.basis, &terms.collect::<Vec<_>>())
    }

    /// The motion of each body, for so much of each freedom.
    pub fn motion(&self, amounts: &DVector<f64>) -> Vec<Spatial> {
        let all = &self.basis * amounts;
        let of = |place: &Option<usize>| place.map(|place| all.fixed_rows::<6>(place).into());
        self.places
            .iter()
            .map(|place| of(place).unwrap_or_default())
            .collect()
    }
}
