//! The surfaces that faces lie on.

use std::f64::consts::{FRAC_PI_2, TAU};

use nalgebra::{Isometry3, Matrix3x2, Point3, UnitQuaternion, Vector2};

use super::curve::{Curve, Form, turn};
use super::entity::Entity;
use super::spline;
use crate::{Result, Vector};

/// The two parameters of a point on a surface.
pub type Place = [f64; 2];
type Map<From, To> = Box<dyn Fn(From) -> To>;

/// The most samples along one parameter from which a search starts.
const SEEDS: usize = 40;

pub struct Patch {
    pub at: Map<Place, Vector>,
    inverse: Inverse,
    /// Along each parameter in which it is finite and curved, values that cover it.
    pub samples: [Vec<f64>; 2],
    /// Of each parameter in which it closes on itself.
    pub periods: [Option<f64>; 2],
    /// The values of the second parameter at which the first makes no difference.
    pub poles: Vec<f64>,
    /// Whether it is curved between its samples in ways that its boundary may not show.
    pub is_free_form: bool,
}

enum Inverse {
    Exact(Map<Vector, Place>),
    /// By Gauss and Newton, from the nearest of these.
    Search(Vec<(Place, Vector)>),
}

impl Patch {
    /// `radian` is the file's unit of angle. A sphere is turned to have its upper pole toward `middle`.
    pub fn new(entity: Entity, radian: f64, middle: Option<Vector>) -> Result<Self> {
        let frame = || entity.follow(1)?.frame();
        let number = |index| entity.at(index)?.number();
        Ok(match entity.name() {
            "PLANE" => {
                let frame = frame()?;
                let inverse = move |point: Vector| {
                    frame
                        .inverse_transform_point(&point.into())
                        .coords
                        .xy()
                        .into()
                };
                Self::exact(
                    move |[u, v]| (frame * Point3::new(u, v, 0.0)).coords,
                    inverse,
                )
            }
            "CYLINDRICAL_SURFACE" => {
                let radius = number(2)?;
                Self::revolved(frame()?, move |v| [radius, v], |[_, z]| z)
            }
            "CONICAL_SURFACE" => {
                let (radius, slope) = (number(2)?, (number(3)? * radian).tan());
                Self {
                    poles: vec![-radius / slope],
                    ..Self::revolved(
                        frame()?,
                        move |v| [(radius + v * slope).abs(), v],
                        |[_, z]| z,
                    )
                }
            }
            "SPHERICAL_SURFACE" => {
                let (mut frame, radius) = (frame()?, number(2)?);
                if let Some(middle) = middle {
                    frame.rotation =
                        UnitQuaternion::face_towards(&middle, &Vector::ith(middle.iamin(), 1.0));
                }
                let sphere = Self::revolved(
                    frame,
                    move |v| [radius * v.cos(), radius * v.sin()],
                    |[r, z]| z.atan2(r),
                );
                let latitudes = turn()
                    .iter()
                    .step_by(2)
                    .map(|angle| angle / 2.0 - FRAC_PI_2)
                    .collect();
                Self {
                    poles: vec![-FRAC_PI_2, FRAC_PI_2],
                    samples: [turn(), latitudes],
                    ..sphere
                }
            }
            "TOROIDAL_SURFACE" | "DEGENERATE_TOROIDAL_SURFACE" => {
                let (major, minor) = (number(2)?, number(3)?);
                let profile = move |v: f64| [major + minor * v.cos(), minor * v.sin()];
                let torus = Self::revolved(frame()?, profile, move |[r, z]| z.atan2(r - major));
                Self {
                    periods: [Some(TAU); 2],
                    samples: [turn(), turn()],
                    ..torus
                }
            }
            "SURFACE_OF_LINEAR_EXTRUSION" => {
                let (curve, along) = (
                    Curve::new(entity.follow(1)?)?,
                    entity.follow(2)?.follow(1)?.vector()?,
                );
                Self::searched([finite(&curve), Vec::new()], move |[u, v]| {
                    (curve.at)(u) + along * v
                })
            }
            "SURFACE_OF_REVOLUTION" => {
                let (curve, frame) = (Curve::new(entity.follow(1)?)?, entity.follow(2)?.frame()?);
                Self::searched([turn(), finite(&curve)], move |[u, v]| {
                    let point = frame.inverse_transform_point(&(curve.at)(v).into());
                    (frame * Isometry3::rotation(Vector::z() * u) * point).coords
                })
            }
            _ => {
                let (samples, at) = spline::surface(entity)?;
                Self::searched(samples, at)
            }
        })
    }

    fn exact(
        at: impl Fn(Place) -> Vector + 'static,
        inverse: impl Fn(Vector) -> Place + 'static,
    ) -> Self {
        Self {
            at: Box::new(at),
            inverse: Inverse::Exact(Box::new(inverse)),
            samples: Default::default(),
            periods: [None; 2],
            poles: Vec::new(),
            is_free_form: false,
        }
    }

    /// A profile of (radius, z) turned about Z.
    fn revolved(
        frame: Isometry3<f64>,
        profile: impl Fn(f64) -> [f64; 2] + 'static,
        along: impl Fn([f64; 2]) -> f64 + 'static,
    ) -> Self {
        let at = move |[u, v]: Place| {
            let [radius, z] = profile(v);
            (frame * Point3::new(radius * u.cos(), radius * u.sin(), z)).coords
        };
        let inverse = move |point: Vector| {
            let point = frame.inverse_transform_point(&point.into());
            [
                point.y.atan2(point.x),
                along([point.x.hypot(point.y), point.z]),
            ]
        };
        Self {
            periods: [Some(TAU), None],
            ..Self::exact(at, inverse)
        }
    }

    fn searched(samples: [Vec<f64>; 2], at: impl Fn(Place) -> Vector + 'static) -> Self {
        let [us, vs] = samples.each_ref().map(|all| match all.last() {
            Some(last) => all
                .iter()
                .step_by(all.len().div_ceil(SEEDS))
                .chain([last])
                .copied()
                .collect(),
            None => vec![0.0, 1.0],
        });
        let places = us.iter().flat_map(|&u| vs.iter().map(move |&v| [u, v]));
        let seeds: Vec<_> = places.map(|place| (place, at(place))).collect();
        let [low, high] = crate::mesh::bounds(seeds.iter().map(|seed| seed.1));
        let meet =
            |one: Place, other: Place| (at(one) - at(other)).norm() <= 1e-6 * (high - low).norm();
        let ([u0, u1], [v0, v1]) = ([us[0], us[us.len() - 1]], [vs[0], vs[vs.len() - 1]]);
        let periods = [
            vs.iter()
                .all(|&v| meet([u0, v], [u1, v]))
                .then_some(u1 - u0),
            us.iter()
                .all(|&u| meet([u, v0], [u, v1]))
                .then_some(v1 - v0),
        ];
        let poles = [v0, v1]
            .into_iter()
            .filter(|&v| us.iter().all(|&u| meet([u0, v], [u, v])))
            .collect();
        let ends = samples.each_ref().map(|all| all.first().copied());
        let at = move |place: Place| {
            at([0, 1].map(|axis| match ends[axis].zip(periods[axis]) {
                Some((first, period)) => first + (place[axis] - first).rem_euclid(period),
                None => place[axis],
            }))
        };
        Self {
            at: Box::new(at),
            inverse: Inverse::Search(seeds),
            samples,
            periods,
            poles,
            is_free_form: true,
        }
    }

    /// Where on it a point lies.
    pub fn locate(&self, point: Vector) -> Place {
        let seeds = match &self.inverse {
            Inverse::Exact(inverse) => return inverse(point),
            Inverse::Search(seeds) => seeds,
        };
        let mut near: Vec<_> = seeds
            .iter()
            .map(|(place, at)| ((at - point).norm(), *place))
            .collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        let found = near
            .iter()
            .take(3)
            .map(|&(_, seed)| self.descend(seed, &point));
        found
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap_or_default()
            .1
    }

    /// The nearest place that is reached from this one, and how near it is.
    fn descend(&self, mut place: Place, point: &Vector) -> (f64, Place) {
        let mut miss = point - (self.at)(place);
        for _ in 0..20 {
            let slopes = self.slopes(place);
            let normal = slopes.transpose() * slopes;
            let damped = normal
                + nalgebra::Matrix2::from_diagonal(
                    &normal.diagonal().add_scalar(1e-9 * normal.trace()),
                ) * 1e-6;
            let step: Vector2<f64> =
                damped.try_inverse().unwrap_or_default() * (slopes.transpose() * miss);
            let tries = [1.0, 0.25, 0.05].into_iter().map(|share| {
                let next = [0, 1].map(|axis| self.within(axis, place[axis] + share * step[axis]));
                (next, point - (self.at)(next))
            });
            match tries
                .into_iter()
                .find(|(_, next)| next.norm() < 0.999 * miss.norm())
            {
                Some(better) => (place, miss) = better,
                None => break,
            }
        }
        (miss.norm(), place)
    }

    fn within(&self, axis: usize, value: f64) -> f64 {
        match (&self.samples[axis][..], self.periods[axis]) {
            ([first, .., last], None) => value.clamp(*first, *last),
            _ => value,
        }
    }

    /// How the point moves with each parameter.
    pub fn slopes(&self, place: Place) -> Matrix3x2<f64> {
        Matrix3x2::from_columns(&[0, 1].map(|axis| {
            let step = match &self.samples[axis][..] {
                [first, .., last] => 1e-6 * (last - first),
                _ => 1e-5,
            };
            let [before, after] = [-step, step].map(|shift| {
                let mut moved = place;
                moved[axis] += shift;
                (self.at)(moved)
            });
            (after - before) / (2.0 * step)
        }))
    }

    /// Not of unit length, and zero at a pole.
    pub fn normal(&self, place: Place) -> Vector {
        let slopes = self.slopes(place);
        slopes.column(0).cross(&slopes.column(1))
    }
}

fn finite(curve: &Curve) -> Vec<f64> {
    if curve.form == Form::Line {
        Vec::new()
    } else {
        curve.samples.clone()
    }
}
