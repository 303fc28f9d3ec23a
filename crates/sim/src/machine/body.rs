//! A body's shapes as solids, and the mass that they give it.

use nalgebra::Matrix3;
use trunnion_dynamics as dynamics;
use trunnion_dynamics::shape::{self, MassProperties};
use trunnion_scene::{Body, BodyId, Geometry, Model, Part, Path, Problem, Severity};

/// A flat plate's largest moment equals the sum of the other two, and data sheets round to three
/// digits.
const ROUNDING: f64 = 5e-3;
/// A moment below this share of the largest is round-off, and could not be inverted.
const SLENDEREST: f64 = 1e-14;

/// The solid of a geometry, or why there is none.
pub fn geometry(geometry: &Geometry) -> Result<shape::Geometry, String> {
    use shape::Geometry as Made;
    let made = match geometry {
        Geometry::Plane => Ok(Made::plane()),
        Geometry::Box { size } => Made::cuboid(*size),
        Geometry::Sphere { radius } => Made::sphere(*radius),
        Geometry::Cylinder { radius, length } => Made::cylinder(*radius, *length),
        Geometry::Capsule { radius, length } => Made::capsule(*radius, *length),
        Geometry::Cone { radius, length } => Made::cone(*radius, *length),
        Geometry::Ellipsoid { size } => Made::ellipsoid(size / 2.0),
        Geometry::Hull { points } => Made::hull(points),
        Geometry::Extrusion { outline, depth } => Made::extrusion(outline, *depth),
        Geometry::Helix {
            profile,
            turns,
            advance,
        } => Made::helix(profile, *turns, *advance),
        Geometry::Revolution { profile } => Made::revolution(profile),
        Geometry::Mesh { .. } => {
            return Err(
                "`Mesh` is not supported yet: use `Hull`, `Extrusion` or `Revolution`".into(),
            );
        }
    };
    made.map_err(|cause| cause.to_string())
}

/// A body's mass, centre of mass and inertia in its own frame: as given, or else from its shapes.
pub fn mass_properties(model: &Model, body: BodyId) -> Result<MassProperties, Problem> {
    Ok(Solid::new(model, body)?.mass)
}

/// All of a body that can turn out to be wrong.
pub(super) struct Solid {
    pub mass: MassProperties,
    geometries: Vec<shape::Geometry>,
}

impl Solid {
    pub fn new(model: &Model, id: BodyId) -> Result<Self, Problem> {
        let body = &model.bodies[id];
        let problem = |message: String, field: Path| {
            let problem = Problem::with_part(Severity::Error, model, Part::Body(id), message);
            // The fields of a component's body are in another file.
            if body.place.component.is_some() {
                problem
            } else {
                Problem {
                    path: Some(field),
                    ..problem
                }
            }
        };
        let geometries = body.shapes.iter().enumerate().map(|(index, shape)| {
            let field = || {
                body.place
                    .path
                    .field("shapes")
                    .index(index)
                    .field("geometry")
            };
            geometry(&shape.geometry).map_err(|cause| problem(cause, field()))
        });
        let geometries: Vec<_> = geometries.collect::<Result<_, _>>()?;
        let mass = weigh(model, body, &geometries);
        match fault(&mass).filter(|_| !body.fixed) {
            None => Ok(Self { mass, geometries }),
            Some((message, advice)) => {
                let path = &body.place.path;
                let field = if body.inertia.is_some() {
                    path.field("inertia")
                } else {
                    path.clone()
                };
                Err(problem(message, field).advise(advice))
            }
        }
    }

    pub fn into_body(self, body: &Body, materials: &[dynamics::MaterialId]) -> dynamics::Body {
        let shapes = body
            .shapes
            .iter()
            .zip(self.geometries)
            .filter(|(shape, _)| shape.collide);
        let shapes = shapes.map(|(shape, geometry)| dynamics::Shape {
            geometry,
            body_from_shape: shape.pose,
            material: materials[shape.material.index()],
        });
        dynamics::Body {
            pose: body.pose,
            velocity: body.velocity,
            angular_velocity: body.angular_velocity,
            mass: (!body.fixed).then_some(self.mass),
            shapes: shapes.collect(),
            charge: body.charge,
        }
    }
}

fn weigh(model: &Model, body: &Body, geometries: &[shape::Geometry]) -> MassProperties {
    let density = |shape: &trunnion_scene::Shape| model.materials[shape.material].density;
    // A given mass spreads evenly over shapes that have no density.
    let is_even = body.mass.is_some() && body.shapes.iter().all(|shape| density(shape) == 0.0);
    let parts = body.shapes.iter().zip(geometries).map(|(shape, geometry)| {
        geometry
            .mass_properties(if is_even { 1.0 } else { density(shape) })
            .transformed(&shape.pose)
    });
    let computed: MassProperties = parts.sum();
    let mass = body.mass.unwrap_or(computed.mass);
    let scaled = if computed.mass > 0.0 {
        computed.inertia * (mass / computed.mass)
    } else {
        Matrix3::zeros()
    };
    MassProperties {
        mass,
        center: body.center_of_mass.unwrap_or(computed.center),
        inertia: body.inertia.unwrap_or(scaled),
    }
}

/// Why no real body has these mass properties, and what to try.
fn fault(properties: &MassProperties) -> Option<(String, &'static str)> {
    let MassProperties { mass, inertia, .. } = *properties;
    if mass == 0.0 {
        let advice = "Give it a `mass` or a shape with a density, or make it `fixed`.";
        return Some(("it moves but has no mass".into(), advice));
    }
    if !mass.is_normal() || !inertia.norm_squared().is_finite() {
        let advice = "Check its sizes and its density, and their units.";
        return Some((
            format!("its mass of {mass:e} kg or its inertia is beyond computing with"),
            advice,
        ));
    }
    let moments = inertia.symmetric_eigenvalues();
    let (least, most) = (moments.min(), moments.max());
    if least <= SLENDEREST * most {
        return Some((
            "it has no inertia about one of its axes".into(),
            "Give it an `inertia`, or a shape.",
        ));
    }
    let others = moments.sum() - most;
    (most > others * (1.0 + ROUNDING)).then(|| {
        let [most, others] = [most, others].map(|moment| trunnion_scene::format_number(moment, 4));
        (
            format!(
                "its inertia is impossible: one principal moment, {most} kg·m², \
                 exceeds the sum of the other two, {others} kg·m²"
            ),
            "Check the entries and their units, or leave `inertia` out to have it from the shapes.",
        )
    })
}
