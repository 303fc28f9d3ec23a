//! Sliding along a bent beam.
//!
//! The base of the sliding joint is a rider: a light body that is kept where the straight beam
//! would lie if it touched the bent one at the slider's station. So the joint itself is an ordinary
//! one, with its drive, its limits and its couplings.

use nalgebra::{Isometry3, Point3, Translation3, Vector2, Vector3};
use trunnion_ccp::{Problem, Row, Spatial, Term, parts, spatial};

use super::chain::{Chain, SpanLoad};
use super::span::{Deformed, Span};
use crate::body::RigidBody;
use crate::element::Element;
use crate::equation::{Correction, RATE_WEIGHT, SpringLaw};
use crate::joint::TREE_GIVE;
use crate::ledger::Work;
use crate::linearization::Assessment;
use crate::link::Kinematics;
use crate::modes::Laws;
use crate::rows::{RowForce, Rows, Solution};

/// Half the distance over which derivatives by the station are taken, as a share of the span.
const DIFFERENCE: f64 = 1e-5;
/// For natural frequencies, a row with less than this share of its span's compliance is rigid.
/// Its own frequency would otherwise bury the low ones in round-off.
const NEGLIGIBLE_GIVE: f64 = 1e-3;

/// Six rows that tie a rider to the section beside its slider.
#[derive(Clone, Debug)]
pub(crate) struct Guide {
    chain: Chain,
    rider: [u32; 1],
    /// The body that slides, and its anchor in its own frame.
    slider: (u32, Vector3<f64>),
    forces: [RowForce; 6],
    /// The span and the station of the present interval.
    place: (usize, f64),
    /// What the rider put on the beam in the last interval.
    pub load: SpanLoad,
}

/// How a span whose nodes are held gives way under a load between them. The nodes' own motion lacks
/// this, and a slider would feel each node as a bump.
struct Give {
    /// How far ahead of the station a force along X, and one along Y, causes no turning.
    levers: Vector2<f64>,
    /// For forces there, and for torques.
    compliance: Spatial,
}

impl Give {
    /// The pieces before and after the station act side by side.
    fn new(span: &Span, station: f64) -> Self {
        let (length, rigidity) = (span.length, &span.rigidity);
        let (before, after) = (station - span.start, span.start + length - station);
        let (first, second) = (rigidity.sway(before), rigidity.sway(after));
        let (both, product) = (first + second, before * after);
        let turning = rigidity.bending.zip_map(&both, |bending, sway| {
            product / (bending * length + product * length * length / (4.0 * sway))
        });
        let across = first.component_mul(&second).component_div(&both);
        Self {
            levers: (first * after - second * before).component_div(&both) / 2.0,
            compliance: spatial(
                across.push(product / (length * rigidity.axial)),
                Vector3::new(turning.y, turning.x, product / (length * rigidity.torsion)),
            ),
        }
    }

    /// The force and the torque at the section of these forces in the rows.
    fn load(&self, forces: &Spatial) -> Spatial {
        let torque = Vector3::new(-self.levers.y * forces[1], self.levers.x * forces[0], 0.0);
        forces + spatial(Vector3::zeros(), torque)
    }

    /// The rows' values, for a rider that is so far from the section.
    fn values(&self, section_from_rider: &Isometry3<f64>) -> Spatial {
        let rotation = section_from_rider.rotation;
        let turn = rotation.imag() * 2.0_f64.copysign(rotation.w);
        let by_turn = Vector3::new(self.levers.x * turn.y, -self.levers.y * turn.x, 0.0);
        spatial(section_from_rider.translation.vector + by_turn, turn)
    }
}

/// A guide at one instant.
struct Posed<'a> {
    span: &'a Span,
    deformed: Deformed<'a>,
    /// The centres of mass of the rider and of the slider.
    centers: [Vector3<f64>; 2],
    /// The straight beam that the rider stands for, at station zero.
    straight: Isometry3<f64>,
    anchor: Point3<f64>,
}

impl Posed<'_> {
    fn station(&self) -> f64 {
        self.straight.inverse_transform_point(&self.anchor).z
    }

    fn straight_at(&self, station: f64) -> Isometry3<f64> {
        self.straight * Translation3::new(0.0, 0.0, station)
    }

    /// The rows' values and compliances at a station.
    fn at(&self, station: f64) -> [Spatial; 2] {
        let station = self.span.nearest(station);
        let give = Give::new(self.span, station);
        let section = self.deformed.section(station);
        let values = give.values(&section.inv_mul(&self.straight_at(station)));
        [values, give.compliance]
    }
}

impl Guide {
    /// Until it is given a slider, it keeps the rider at the station of `anchor`.
    pub fn new(chain: Chain, rider: u32, anchor: Vector3<f64>) -> Self {
        Self {
            place: chain.locate(chain.station_of(&anchor)),
            chain,
            rider: [rider],
            slider: (rider, anchor),
            forces: Default::default(),
            load: SpanLoad::default(),
        }
    }

    pub fn set_slider(&mut self, body: u32, anchor: Vector3<f64>) {
        self.slider = (body, anchor);
    }

    fn last_forces(&self) -> Spatial {
        self.forces.map(|row| row.force).into()
    }

    /// With the bodies at the poses that `pose` gives, and on this span or else the slider's.
    fn posed(
        &self,
        bodies: &[RigidBody],
        span: Option<usize>,
        pose: impl Fn(usize) -> Isometry3<f64>,
    ) -> (usize, Posed<'_>) {
        let members = [self.rider[0], self.slider.0].map(|body| body as usize);
        let [rider, slider] =
            members.map(|body| pose(body) * Translation3::from(-bodies[body].center));
        let straight = rider * self.chain.body_from_beam;
        let anchor = slider * Point3::from(self.slider.1);
        let station = straight.inverse_transform_point(&anchor).z;
        let index = span.unwrap_or_else(|| self.chain.locate(station).0);
        let span = &self.chain.spans[index];
        let posed = Posed {
            span,
            deformed: span.deformed(&pose),
            centers: members.map(|body| pose(body).translation.vector),
            straight,
            anchor,
        };
        (index, posed)
    }

    /// The rows' terms on the rider, the slider and the two nodes.
    fn jacobians(&self, posed: &Posed) -> [[Term; 4]; 6] {
        let station = posed.span.nearest(posed.station());
        // Sliding changes the energy ½ x²/C of each row, by −F (x′ + ½ C′ F).
        let mut slopes = Spatial::zeros();
        if self.chain.locate(posed.station()).1 == posed.station() {
            let [low, high] = [-DIFFERENCE, DIFFERENCE]
                .map(|share| posed.span.nearest(station + share * posed.span.length));
            let ([values, compliance], [later, later_compliance]) = (posed.at(low), posed.at(high));
            let softening = (later_compliance - compliance).component_mul(&self.last_forces());
            slopes = (later - values + softening / 2.0) / (high - low);
        }
        let (give, section) = (
            Give::new(posed.span, station),
            posed.deformed.section(station),
        );
        let on_nodes = posed.deformed.section_terms(station);
        let axis = posed.straight * Vector3::z();
        let point = section.translation.vector;
        std::array::from_fn(|row| {
            let (force, torque) = parts(&give.load(&Spatial::ith(row, 1.0)));
            let (force, torque) = (section * force, section * torque);
            let [first, second] = on_nodes(&-spatial(force, torque));
            let along = |side: usize, body: u32, sign: f64| {
                let arm = posed.anchor.coords - posed.centers[side];
                Term::at(body, &arm, &(axis * (sign * slopes[row])))
            };
            let mut rider = along(0, self.rider[0], -1.0);
            rider.jacobian += spatial(force, torque + (point - posed.centers[0]).cross(&force));
            [rider, along(1, self.slider.0, 1.0), first, second]
        })
    }

    /// Each row's terms at the present poses, and how far it is from where its last force holds it.
    pub fn misfits(&self, bodies: &[RigidBody]) -> impl Iterator<Item = ([Term; 4], f64)> + use<> {
        let posed = self.posed(bodies, None, |body| bodies[body].pose).1;
        let [values, compliance] = posed.at(posed.station());
        let misfits: [f64; 6] = (values + compliance.component_mul(&self.last_forces())).into();
        self.jacobians(&posed).into_iter().zip(misfits)
    }
}

impl Element for Guide {
    /// The joint links the slider, and the segments the nodes.
    fn bodies(&self) -> &[u32] {
        &self.rider
    }

    /// Each row holds `x + C F = 0` at the end of the interval, in the manner of a joint's.
    fn push_rows(&mut self, kinematics: &Kinematics, rows: &mut Rows) {
        let Kinematics {
            bodies,
            paths,
            interval,
            ..
        } = kinematics;
        let is_repeat = rows.next < rows.problem.rows().len();
        let kept = is_repeat.then_some(self.place.0);
        let (span, end) = self.posed(bodies, kept, |body| paths[body].end);
        let station = end.span.nearest(end.station());
        let [values, compliance] = end.at(station);
        let jacobians =
            self.jacobians(&self.posed(bodies, Some(span), |body| paths[body].middle).1);
        self.place = (span, station);

        let lead = 2.0 * RATE_WEIGHT * interval.before();
        let reach = interval.after() + lead;
        for (index, (force, terms)) in self.forces.iter_mut().zip(jacobians).enumerate() {
            let of = |term: &Term| term.jacobian.dot(&paths[term.body as usize].guess);
            let miss = values[index]
                - interval.after() * terms.iter().map(of).sum::<f64>()
                - lead * kinematics.rate_before_impulse(&terms);
            let row = Row {
                compliance: compliance[index] / (interval.length * reach)
                    + TREE_GIVE * rows.problem.weight(&terms),
                continues_block: index > 0,
                ..Row::equality(miss / reach)
            };
            let row = force.start((row, Correction::Equality(0.0)), rows);
            rows.push(row, terms);
        }
    }

    /// Its rows depend on the same motion as those of its joint and its segments, which report it.
    fn assess(&self, _: &Kinematics, _: &Problem, _: &mut dyn FnMut(Assessment)) {}

    fn commit(&mut self, solution: &Solution, _: &mut Work) {
        for force in &mut self.forces {
            force.commit(solution);
        }
        let (span, station) = self.place;
        self.load = SpanLoad {
            span,
            station,
            load: -Give::new(&self.chain.spans[span], station).load(&self.last_forces()),
            carrier: None,
        };
    }

    fn report_laws(&self, laws: &mut Laws) {
        let span = &self.chain.spans[self.place.0];
        let compliances = Give::new(span, self.place.1).compliance;
        for (index, force) in self.forces.iter().enumerate() {
            if let Some(row) = force.row
                && compliances[index] * span.stiffness()[index] > NEGLIGIBLE_GIVE
            {
                let law = SpringLaw {
                    stiffness: 1.0 / compliances[index],
                    damping: self.chain.retardation / compliances[index],
                };
                laws.rows.insert(row as usize, law);
            }
        }
    }

    fn energy(&self, _: &[RigidBody]) -> f64 {
        let (give, forces) = (
            Give::new(&self.chain.spans[self.load.span], self.load.station),
            self.last_forces(),
        );
        give.compliance.component_mul(&forces).dot(&forces) / 2.0
    }

    fn clone_box(&self) -> Box<dyn Element> {
        Box::new(self.clone())
    }
}
