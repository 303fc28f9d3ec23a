//! The problem as its caller states it: bodies, contacts and general rows.

use std::ops::Range;

use nalgebra::{Matrix3, Vector3, Vector6};

/// Three linear components, then three angular ones, in world axes and about a centre of mass.
pub type Spatial = Vector6<f64>;

/// Joins a linear and an angular part.
#[inline]
pub fn spatial(linear: Vector3<f64>, angular: Vector3<f64>) -> Spatial {
    Spatial::new(
        linear.x, linear.y, linear.z, angular.x, angular.y, angular.z,
    )
}

/// The linear and the angular part.
#[inline]
pub fn parts(both: &Spatial) -> (Vector3<f64>, Vector3<f64>) {
    (
        Vector3::new(both[0], both[1], both[2]),
        Vector3::new(both[3], both[4], both[5]),
    )
}

/// One block of the mass matrix, with its velocity. The default is immovable and still.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Body {
    /// The free velocity before a solve, and the new velocity after it.
    pub velocity: Spatial,
    /// In 1/kg; zero for a body that no impulse moves.
    pub inverse_mass: f64,
    /// In world axes, in 1/(kg·m²).
    pub inverse_inertia: Matrix3<f64>,
}

impl Body {
    /// A body whose velocity no impulse changes. It does not connect islands.
    #[inline]
    pub fn immovable(velocity: Spatial) -> Self {
        Self {
            inverse_mass: 0.0,
            inverse_inertia: Matrix3::zeros(),
            velocity,
        }
    }

    /// Whether impulses move it.
    #[inline]
    pub fn is_movable(&self) -> bool {
        self.inverse_mass > 0.0
    }

    /// Its first eight numbers, for SIMD loads.
    #[inline(always)]
    pub(crate) fn numbers(&self) -> &[f64; 8] {
        // SAFETY: it is `repr(C)`, and sixteen `f64`s with no padding.
        unsafe { &*std::ptr::from_ref(self).cast() }
    }

    /// The mass and the inertia of a movable body.
    #[inline]
    pub(crate) fn mass(&self) -> (f64, Matrix3<f64>) {
        // Scaled first, as the determinant of a very heavy body's inverse inertia would underflow.
        let mass = 1.0 / self.inverse_mass;
        let inertia = (self.inverse_inertia * mass)
            .try_inverse()
            .unwrap_or_default();
        (mass, inertia * mass)
    }

    /// The change of velocity that an impulse makes: `M⁻¹ p`.
    #[inline]
    pub fn response(&self, impulse: &Spatial) -> Spatial {
        let (linear, angular) = parts(impulse);
        spatial(linear * self.inverse_mass, self.inverse_inertia * angular)
    }

    /// The velocity of the point at `arm` from the centre of mass.
    #[inline]
    pub fn velocity_at(&self, arm: &Vector3<f64>) -> Vector3<f64> {
        let (linear, angular) = parts(&self.velocity);
        linear + angular.cross(arm)
    }
}

/// A frictional contact. Its velocity `u` is the second body's point less the first's, plus the bias.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Contact {
    /// Indices into [`Problem::bodies`].
    pub bodies: [u32; 2],
    /// From each centre of mass to the point of contact.
    pub arms: [Vector3<f64>; 2],
    /// A unit vector from the first body toward the second.
    pub normal: Vector3<f64>,
    /// In m/s: the gap divided by the time step along the normal, and a belt's surface velocity
    /// across it.
    pub bias: Vector3<f64>,
    /// Coulomb's coefficient.
    pub friction: f64,
    /// The impulse on the second body in N·s: the warm start before a solve, and the solution after
    /// it.
    pub impulse: Vector3<f64>,
    /// Normal velocity per unit of normal impulse, in 1/kg; zero when rigid.
    pub compliance: f64,
}

impl Contact {
    /// Its fields from `arms` to `impulse`, for SIMD loads.
    #[inline(always)]
    pub(crate) fn numbers(&self) -> &[[f64; 8]; 2] {
        const FIRST: usize = std::mem::offset_of!(Contact, arms);
        const { assert!(std::mem::offset_of!(Self, compliance) - FIRST == size_of::<[f64; 16]>()) };
        // SAFETY: it is `repr(C)`, and those fields are sixteen `f64`s with no padding.
        unsafe { &*std::ptr::from_ref(self).byte_add(FIRST).cast() }
    }

    /// The velocity of the second body's point relative to the first's.
    #[inline]
    pub fn relative_velocity(&self, bodies: &[Body]) -> Vector3<f64> {
        let [first, second] = self.bodies.map(|body| &bodies[body as usize]);
        second.velocity_at(&self.arms[1]) - first.velocity_at(&self.arms[0])
    }

    /// The terms of the row that measures relative velocity along `direction`.
    #[inline]
    pub fn terms(&self, direction: &Vector3<f64>) -> [Term; 2] {
        [
            Term::at(self.bodies[0], &self.arms[0], &-direction),
            Term::at(self.bodies[1], &self.arms[1], direction),
        ]
    }
}

/// One body's part of a row's Jacobian.
#[derive(Clone, Copy, Debug, Default)]
pub struct Term {
    /// An index into [`Problem::bodies`].
    pub body: u32,
    /// The body's six numbers in the row's column of `D`.
    pub jacobian: Spatial,
}

impl Term {
    /// The velocity along `direction` of the point at `arm`.
    #[inline]
    pub fn at(body: u32, arm: &Vector3<f64>, direction: &Vector3<f64>) -> Self {
        Self {
            body,
            jacobian: spatial(*direction, arm.cross(direction)),
        }
    }

    /// The angular velocity about `axis`.
    #[inline]
    pub fn about(body: u32, axis: &Vector3<f64>) -> Self {
        Self {
            body,
            jacobian: spatial(Vector3::zeros(), *axis),
        }
    }

    /// Its part of its row's inverse effective mass.
    #[inline]
    pub fn weight(&self, bodies: &[Body]) -> f64 {
        let response = bodies[self.body as usize].response(&self.jacobian);
        response.dot(&self.jacobian)
    }

    /// The same term, `factor` times as large.
    #[inline]
    pub fn scaled(self, factor: f64) -> Self {
        Self {
            jacobian: self.jacobian * factor,
            ..self
        }
    }
}

/// A general row over any number of bodies: `u = Σ jacobian · v + bias + compliance γ`.
///
/// `u` is zero while the impulse `γ` lies between its bounds, and opposes it at either bound.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    /// The row's velocity `u` when its bodies are at rest and its impulse is zero.
    pub bias: f64,
    /// Velocity per unit of impulse; zero when rigid.
    pub compliance: f64,
    /// The lower and upper bound of the impulse. The lower is finite unless both are infinite.
    pub bounds: [f64; 2],
    /// The warm start before a solve, and the solution after it.
    pub impulse: f64,
    /// Sweeps solve this equality in one block with the one before it.
    pub continues_block: bool,
}

impl Row {
    /// `u = 0`, with any impulse.
    #[inline]
    pub fn equality(bias: f64) -> Self {
        Self::bounded(bias, [f64::NEG_INFINITY, f64::INFINITY])
    }

    /// `0 ≤ u ⊥ γ ≥ 0`.
    #[inline]
    pub fn one_sided(bias: f64) -> Self {
        Self::bounded(bias, [0.0, f64::INFINITY])
    }

    /// `u = 0` as far as an impulse within `bounds` can make it so.
    #[inline]
    pub fn bounded(bias: f64, bounds: [f64; 2]) -> Self {
        Self {
            bias,
            compliance: 0.0,
            bounds,
            impulse: 0.0,
            continues_block: false,
        }
    }

    /// The nearest impulse within the bounds.
    #[inline]
    pub(crate) fn clip(&self, impulse: f64) -> f64 {
        impulse.max(self.bounds[0]).min(self.bounds[1])
    }

    /// Whether the impulse is free of bounds.
    #[inline]
    pub fn is_equality(&self) -> bool {
        self.bounds[0] == f64::NEG_INFINITY
    }
}

/// One step's cone complementarity problem.
///
/// A solve leaves alone the impulse of a constraint none of whose bodies is movable.
#[derive(Clone, Debug, Default)]
pub struct Problem {
    /// The masses and velocities.
    pub bodies: Vec<Body>,
    /// The two-body contacts.
    pub contacts: Vec<Contact>,
    rows: Vec<Row>,
    /// The terms of the first rows, which have two each. Those of the rest are spans of `terms`.
    pairs: Vec<[Term; 2]>,
    spans: Vec<Range<u32>>,
    terms: Vec<Term>,
}

impl Problem {
    /// Empties the problem and keeps its memory.
    pub fn clear(&mut self) {
        self.bodies.clear();
        self.contacts.clear();
        self.start_rows(0);
    }

    /// Replaces the rows by `count` rows between two different bodies each, for the caller to write
    /// in place, on as many threads as it likes. It also lends the bodies.
    pub fn start_rows(&mut self, count: usize) -> (&mut [Row], &mut [[Term; 2]], &[Body]) {
        self.rows.resize(count, Row::equality(0.0));
        self.pairs.resize(count, Default::default());
        self.spans.clear();
        self.terms.clear();
        (&mut self.rows, &mut self.pairs, &self.bodies)
    }

    /// The lists that a solve writes to.
    pub(crate) fn unknowns(&mut self) -> (&mut [Body], &mut [Contact], &mut [Row]) {
        (&mut self.bodies, &mut self.contacts, &mut self.rows)
    }

    /// Adds a row and returns its index. Terms on the same body are summed.
    pub fn push_row(&mut self, row: Row, terms: impl IntoIterator<Item = Term>) -> usize {
        let start = self.terms.len();
        for term in terms {
            match self.terms[start..]
                .iter_mut()
                .find(|known| known.body == term.body)
            {
                Some(known) => known.jacobian += term.jacobian,
                None => self.terms.push(term),
            }
        }
        self.spans.push(start as u32..self.terms.len() as u32);
        self.rows.push(row);
        self.rows.len() - 1
    }

    /// Replaces a row that [`Problem::push_row`] added by one on the same bodies.
    pub fn replace_row(&mut self, index: usize, row: Row, terms: impl IntoIterator<Item = Term>) {
        let span = &self.spans[index - self.pairs.len()];
        let known = &mut self.terms[span.start as usize..span.end as usize];
        known.iter_mut().for_each(|term| term.jacobian.fill(0.0));
        for term in terms {
            let slot = known.iter_mut().find(|known| known.body == term.body);
            slot.expect("the row has the same bodies").jacobian += term.jacobian;
        }
        self.rows[index] = row;
    }

    /// Lends the rows of [`Problem::start_rows`] again, and keeps those that were added since.
    pub fn pair_rows(&mut self) -> (&mut [Row], &mut [[Term; 2]], &[Body]) {
        (
            &mut self.rows[..self.pairs.len()],
            &mut self.pairs,
            &self.bodies,
        )
    }

    /// The general rows, in the order they were added.
    #[inline]
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The general rows, to change their numbers.
    #[inline]
    pub fn rows_mut(&mut self) -> &mut [Row] {
        &mut self.rows
    }

    /// The terms of the row with this index.
    #[inline]
    pub fn terms(&self, row: usize) -> &[Term] {
        if let Some(pair) = self.pairs.get(row) {
            return pair;
        }
        let span = &self.spans[row - self.pairs.len()];
        &self.terms[span.start as usize..span.end as usize]
    }

    /// The diagonal entry of `N` for a row with these terms: its inverse effective mass.
    #[inline]
    pub fn weight(&self, terms: &[Term]) -> f64 {
        terms.iter().map(|term| term.weight(&self.bodies)).sum()
    }

    /// `Σ jacobian · v` at the bodies' present velocities.
    #[inline]
    pub fn rate(&self, terms: &[Term]) -> f64 {
        let of = |term: &Term| term.jacobian.dot(&self.bodies[term.body as usize].velocity);
        terms.iter().map(of).sum()
    }
}
