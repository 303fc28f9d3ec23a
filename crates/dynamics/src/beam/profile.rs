//! The outline of a beam, and what beam theory needs to know of it.

use std::f64::consts::PI;

use nalgebra::{Isometry2, Isometry3, Vector2, Vector3};
use trunnion_ccp::Spatial;

use super::warping::{self, Shear};
use crate::shape::{Geometry, GeometryError, Outline, around};

/// A beam's outline in the XY plane.
#[derive(Clone, Debug, PartialEq)]
pub enum Profile {
    /// Its full lengths, about the origin.
    Rectangle(Vector2<f64>),
    /// The inner and the outer radius, about the origin. A round bar's inner one is zero.
    Ring([f64; 2]),
    /// As [`Profile::polygon`] gives it.
    #[non_exhaustive]
    Polygon(Vec<Vector2<f64>>),
}

impl Profile {
    /// A closed outline, convex or not.
    pub fn polygon(corners: &[Vector2<f64>]) -> Result<Self, GeometryError> {
        Ok(Self::Polygon(Outline::new(corners)?.points().to_vec()))
    }

    /// A piece of the beam, along Z and about the origin.
    pub(crate) fn slice(&self, length: f64) -> Result<Geometry, GeometryError> {
        match *self {
            Self::Rectangle(size) => Geometry::cuboid(size.push(length)),
            Self::Ring([0.0, radius]) => Geometry::cylinder(radius, length),
            Self::Ring([inner, outer]) => {
                let wall = [(inner, -0.5), (outer, -0.5), (outer, 0.5), (inner, 0.5)];
                Geometry::revolution(&wall.map(|(radius, z)| Vector2::new(radius, z * length)))
            }
            Self::Polygon(ref corners) => Geometry::extrusion(corners, length),
        }
    }
}

/// A cross-section about its centroid, on its principal axes.
#[derive(Clone, Debug)]
pub(crate) struct CrossSection {
    pub profile_from_section: Isometry3<f64>,
    pub area: f64,
    /// `∫x²` and `∫y²`, which resist a deflection along X and along Y.
    pub second_moments: Vector2<f64>,
    pub(super) shear: Shear,
    /// The outermost fibres are within `radius` of one of `corners`.
    corners: Vec<Vector2<f64>>,
    radius: f64,
}

impl CrossSection {
    pub fn new(profile: &Profile) -> Self {
        match profile {
            Profile::Rectangle(size) => Self::rectangle(*size),
            Profile::Ring(radii) => Self::ring(*radii),
            Profile::Polygon(corners) => Self::polygon(corners),
        }
    }

    /// Its torsion is Saint-Venant's series.
    fn rectangle(size: Vector2<f64>) -> Self {
        let (area, long, short) = (size.product(), size.max(), size.min());
        let series = |term: fn(f64, f64) -> f64| -> f64 {
            let odd = (1..20).step_by(2).map(f64::from);
            odd.map(|n| term(n, n * PI * long / (2.0 * short))).sum()
        };
        let stiffness = series(|n, angle| angle.tanh() / n.powi(5));
        let stress = series(|n, angle| 1.0 / (n * n * angle.cosh()));
        let torsion_constant =
            area * short * short * (1.0 / 3.0 - 64.0 / PI.powi(5) * short / long * stiffness);
        let signs = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)];
        Self {
            profile_from_section: Isometry3::identity(),
            area,
            second_moments: size.map(|side| area * side * side / 12.0),
            shear: Shear {
                torsion_constant,
                torsion_modulus: torsion_constant / (short * (1.0 - 8.0 / (PI * PI) * stress)),
                areas: Vector2::repeat(area * 5.0 / 6.0),
                center: Vector2::zeros(),
            },
            corners: signs
                .map(|(x, y)| Vector2::new(x * size.x, y * size.y) / 2.0)
                .into(),
            radius: 0.0,
        }
    }

    /// Its shear area is Cowper's, without Poisson's effect.
    fn ring([inner, outer]: [f64; 2]) -> Self {
        let area = PI * (outer * outer - inner * inner);
        let polar = area * (outer * outer + inner * inner) / 2.0;
        let hollowness = (inner * outer / (inner * inner + outer * outer)).powi(2);
        Self {
            profile_from_section: Isometry3::identity(),
            area,
            second_moments: Vector2::repeat(polar / 2.0),
            shear: Shear {
                torsion_constant: polar,
                torsion_modulus: polar / outer,
                areas: Vector2::repeat(area * 6.0 / (7.0 + 20.0 * hollowness)),
                center: Vector2::zeros(),
            },
            corners: vec![Vector2::zeros()],
            radius: outer,
        }
    }

    fn polygon(outline: &[Vector2<f64>]) -> Self {
        let fan = |apex: Vector2<f64>| around(outline).map(move |(a, b)| (a - apex, b - apex));
        let area: f64 = fan(outline[0]).map(|(a, b)| a.perp(&b) / 2.0).sum();
        let moments = fan(outline[0]).map(|(a, b)| (a + b) * (a.perp(&b) / 6.0));
        let centroid = outline[0] + moments.sum::<Vector2<f64>>() / area;
        let second = |a: Vector2<f64>| Vector3::new(a.x * a.x, a.y * a.y, a.x * a.y);
        let moments = fan(centroid)
            .map(|(a, b)| (second(a) + second(b) + second(a + b)) * (a.perp(&b) / 24.0));
        let [xx, yy, xy] = moments.sum::<Vector3<f64>>().into();
        let angle = (2.0 * xy).atan2(xx - yy) / 2.0;
        let spread = ((xx - yy) / 2.0).hypot(xy);
        let second_moments = Vector2::new(spread, -spread).add_scalar((xx + yy) / 2.0);
        let section_from_profile = Isometry2::new(centroid, angle).inverse();
        let place = |corner: &Vector2<f64>| section_from_profile.transform_point(&(*corner).into());
        let corners: Vec<_> = outline.iter().map(|corner| place(corner).coords).collect();
        Self {
            profile_from_section: Isometry3::new(centroid.push(0.0), Vector3::z() * angle),
            area,
            second_moments,
            shear: warping::analyze(&corners, area, second_moments),
            corners,
            radius: 0.0,
        }
    }

    /// Von Mises' stress under a force and a moment, from the largest normal stress and the largest
    /// shear stress of the torque about the shear centre.
    pub fn max_stress(&self, load: &Spatial) -> f64 {
        let slope = Vector2::new(-load[4], load[3]).component_div(&self.second_moments);
        let at_corner = |corner| (load[2] / self.area + slope.dot(corner)).abs();
        let normal =
            self.corners.iter().map(at_corner).fold(0.0, f64::max) + self.radius * slope.norm();
        let shear = (load[5] - self.shear.center.perp(&load.xy())) / self.shear.torsion_modulus;
        (normal * normal + 3.0 * shear * shear).sqrt()
    }
}
