//! The turns that leave a part looking the same, so that such poses count as one.

use std::f64::consts::{PI, TAU};

use nalgebra::{Unit, UnitQuaternion, UnitVector3, Vector3};
use trunnion_dynamics::Body;

type Turn = UnitQuaternion<f64>;

/// The directions from which a part is compared with its turned self.
const VIEWS: usize = 300;
/// Surfaces count as the same within this share of the part's size, which forgives a mesh's facets.
const TOLERANCE: f64 = 0.02;
/// A ray that grazes an edge may hit in one view and miss in the other.
const STRAY_RAYS: usize = 3;
/// A part with more sides than this counts as round, or as having fewer.
const MOST_SIDES: u32 = 12;
/// No solid but a round one has more turns than an icosahedron.
const MOST_TURNS: usize = 60;

#[derive(Debug)]
pub(super) enum Symmetry {
    /// These turns, among them that by nothing.
    Turns(Vec<Turn>),
    /// Any turn about the axis, and perhaps that which swaps its ends.
    Round {
        axis: UnitVector3<f64>,
        reversible: bool,
    },
    Ball,
}

impl Symmetry {
    /// Tries turns about the body's own axes, its shapes' and its principal ones.
    pub fn of(body: &Body) -> Self {
        let look = Look::new(body);
        let inertia = body.mass.unwrap_or_default().inertia;
        let of_shape = body
            .shapes
            .first()
            .map(|shape| shape.body_from_shape.rotation);
        let frames = [
            nalgebra::Matrix3::identity(),
            of_shape
                .unwrap_or_default()
                .to_rotation_matrix()
                .into_inner(),
            inertia.symmetric_eigen().eigenvectors,
        ];
        let mut axes: Vec<UnitVector3<f64>> = Vec::new();
        for column in frames.iter().flat_map(|frame| frame.column_iter()) {
            if axes.iter().all(|axis| axis.dot(&column).abs() < 0.9999) {
                axes.push(Unit::new_normalize(column.into_owned()));
            }
        }
        let keeps =
            |axis: &UnitVector3<f64>, angle| look.survives(&Turn::from_axis_angle(axis, angle));
        // These angles are far from any whole share of a turn up to `MOST_SIDES`, taken together.
        let is_round =
            |axis: &&UnitVector3<f64>| [0.27, 0.83, 2.2].iter().all(|&by| keeps(axis, by));
        let round: Vec<_> = axes.iter().filter(is_round).collect();
        match round[..] {
            [] => {
                let whole = |axis| {
                    (2..=MOST_SIDES).map(move |n| Turn::from_axis_angle(axis, TAU / f64::from(n)))
                };
                let found = axes
                    .iter()
                    .flat_map(whole)
                    .filter(|turn| look.survives(turn));
                Self::Turns(closure(&found.collect::<Vec<_>>()))
            }
            [first, ..] if round.iter().all(|axis| axis.dot(first).abs() > 0.99) => {
                let across = Unit::new_normalize(first.cross(&Vector3::ith(first.iamin(), 1.0)));
                Self::Round {
                    axis: *first,
                    reversible: look.survives(&Turn::from_axis_angle(&across, PI)),
                }
            }
            _ => Self::Ball,
        }
    }

    /// The least angle between two orientations. Without `heading`, turns about Z are free.
    pub fn angle(&self, [a, b]: [Turn; 2], heading: bool) -> f64 {
        let [up_a, up_b] = [a, b].map(|turn| turn.inverse() * Vector3::z());
        match self {
            Self::Ball => 0.0,
            Self::Turns(turns) => {
                let angle = |turn: &Turn| match heading {
                    true => (a * turn).angle_to(&b),
                    false => (turn * up_a).angle(&up_b),
                };
                turns.iter().map(angle).fold(PI, f64::min)
            }
            Self::Round { axis, reversible } => {
                let angle = |end: Vector3<f64>| match heading {
                    true => (a * end).angle(&(b * **axis)),
                    false => (end.angle(&up_a) - axis.angle(&up_b)).abs(),
                };
                angle(**axis).min(if *reversible { angle(-**axis) } else { PI })
            }
        }
    }
}

/// All that comes of doing these turns one after another.
fn closure(generators: &[Turn]) -> Vec<Turn> {
    let (mut all, mut next) = (vec![Turn::identity()], 0);
    while next < all.len() && all.len() < MOST_TURNS {
        for generator in generators {
            let turn = generator * all[next];
            if all.iter().all(|known| known.angle_to(&turn) > 0.1) {
                all.push(turn);
            }
        }
        next += 1;
    }
    all
}

/// A body as seen from around its centre of mass: how far it reaches, and where a ray meets it.
struct Look<'a> {
    body: &'a Body,
    center: Vector3<f64>,
    corners: Vec<Vector3<f64>>,
    size: f64,
    /// Each direction, and what is seen from there.
    views: Vec<(Vector3<f64>, [f64; 2])>,
}

impl<'a> Look<'a> {
    fn new(body: &'a Body) -> Self {
        let center = body.mass.unwrap_or_default().center;
        let corners = body.shapes.iter().flat_map(|shape| {
            let positions = shape.geometry.tessellate().positions.into_iter();
            positions
                .map(move |at| shape.body_from_shape.transform_point(&at.into()).coords - center)
        });
        let corners: Vec<_> = corners.collect();
        let mut look = Self {
            body,
            center,
            size: corners.iter().map(Vector3::norm).fold(0.0, f64::max),
            corners,
            views: Vec::new(),
        };
        // A Fibonacci spiral spreads the directions evenly.
        let view = |index: usize| {
            let z = (2 * index + 1) as f64 / VIEWS as f64 - 1.0;
            let (sin, cos) = (index as f64 * PI * (3.0 - 5f64.sqrt())).sin_cos();
            let from = (nalgebra::Vector2::new(cos, sin) * (1.0 - z * z).sqrt()).push(z);
            (from, look.from(&from))
        };
        look.views = (0..VIEWS).map(view).collect();
        look
    }

    fn from(&self, direction: &Vector3<f64>) -> [f64; 2] {
        let reach = self.corners.iter().map(|corner| corner.dot(direction));
        let eye = self.center + direction * (2.0 * self.size);
        let hits = self.body.shapes.iter().filter_map(|shape| {
            let pose = &shape.body_from_shape;
            let origin = pose.inverse_transform_point(&eye.into()).coords;
            shape
                .geometry
                .cast_ray(&origin, &pose.inverse_transform_vector(&-direction))
        });
        let depth = hits.map(|hit| hit.distance).fold(2.0 * self.size, f64::min);
        [reach.fold(0.0, f64::max), depth]
    }

    fn survives(&self, turn: &Turn) -> bool {
        let mut strays = 0;
        self.views.iter().all(|(from, [reach, depth])| {
            let [new_reach, new_depth] = self.from(&(turn * from));
            strays += usize::from((new_depth - depth).abs() > TOLERANCE * self.size);
            (new_reach - reach).abs() <= TOLERANCE * self.size && strays <= STRAY_RAYS
        })
    }
}
