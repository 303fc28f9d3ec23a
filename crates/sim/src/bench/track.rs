//! The changes that put a scene's truck on the bench's own floor, load it and park it.

use nalgebra::{Matrix3, UnitQuaternion, Vector3};
use trunnion_dynamics::shape::MassProperties;
use trunnion_scene::{
    Body, BodyId, Collision, Color, Expr, Geometry, Id, Joint, JointId, Material, MaterialId,
    MaterialPair, Model, Point, PointId, Pose, Shape, Table,
};

use super::truck::Truck;
use crate::mass_properties;
use crate::observe::edges_of;

pub(super) const GRAVITY: f64 = 9.81; // m/s²
/// The name by which expressions read the driver's place.
pub(super) const SEAT: &str = "bench.seat";
/// The longest that the truck may take to come to rest after a change, in seconds.
pub(super) const SETTLING: f64 = 3.0;
/// The width of the test load, in metres: that of a pallet taken by its long side.
const LOAD_WIDTH: f64 = 1.2;
const LOAD_COLOR: Color = Color([125, 138, 153, 255]);
const UNSEEN: Option<Color> = Some(Color([0; 4]));
/// What remains of a load that is taken off, in kilograms. Its body stays, as expressions may name it.
const REMNANT: f64 = 0.01;
/// The friction under a parked truck. It stands for the chocks of a tilt table.
const CHOCKED: f64 = 3.0;
/// A locked joint holds this many times the truck's weight, or that times a metre.
const LOCKED: f64 = 10.0;

/// A truck alone on a level floor.
#[derive(Clone, Debug)]
pub(super) struct Track {
    pub model: Model,
    floor: MaterialId,
    /// The heel of the forks, and the carriage as it is without a load.
    forks: Option<(PointId, Body, MassProperties)>,
}

impl Track {
    pub fn new(scene: &Model, truck: &Truck) -> Self {
        let mut model = scene.clone();
        clear(&mut model, truck);
        for &hub in &truck.hubs {
            round_wheel(&mut model, hub);
        }
        let planes = scene.bodies.iter().flat_map(|body| &body.shapes);
        let mut planes = planes.filter(|it| it.collide && it.geometry == Geometry::Plane);
        let floor = planes.next().map(|plane| plane.material);
        let bodies = model.bodies.clone();
        let carriage = |id| Body::clone(&bodies[id]);
        let mut point = |name: &str, body, position| {
            let (name, place) = (name.into(), Default::default());
            model.add_point(Point {
                name,
                place,
                body,
                position,
            })
        };
        point(SEAT, truck.seat.0, truck.seat.1);
        let forks = truck.mast.as_ref().map(|mast| {
            (
                point("bench.heel", mast.carriage, mast.heel.translation.vector),
                carriage(mast.carriage),
                mass_properties(scene, mast.carriage).unwrap_or_default(),
            )
        });
        let mut track = Self {
            model,
            floor: floor.unwrap_or(Id::new(0)),
            forks,
        };
        track.add_fixed(
            "bench.floor",
            truck.axes,
            vec![(Geometry::Plane, Pose::identity())],
        );
        if let Some(friction) = truck.settings.number("friction") {
            track.set_friction(|_| friction);
        } else if floor.is_none() {
            track.set_friction(|tyre| tyre.friction);
        }
        track
    }

    pub fn heel(&self) -> Option<PointId> {
        self.forks.as_ref().map(|forks| forks.0)
    }

    /// Adds a fixed body of the floor's material.
    pub fn add_fixed(&mut self, name: &str, pose: Pose, shapes: Vec<(Geometry, Pose)>) {
        let shapes = shapes
            .into_iter()
            .map(|(form, at)| shape(form, at, self.floor));
        self.model.bodies.push(Body {
            name: name.into(),
            place: Default::default(),
            fixed: true,
            pose,
            velocity: Vector3::zeros(),
            angular_velocity: Vector3::zeros(),
            shapes: shapes.collect(),
            mass: None,
            center_of_mass: None,
            inertia: None,
            charge: 0.0,
            self_collide: true,
        });
    }

    /// Makes a block part of the carriage, with its centre this far from the forks' face and top.
    pub fn load(&mut self, truck: &Truck, mass: f64, center: f64) {
        let (Some((_, bare, own)), Some(mast)) = (&self.forks, &truck.mast) else {
            return;
        };
        let mut carriage = bare.clone();
        if mass > 0.0 {
            let size = Vector3::new(2.0 * center, LOAD_WIDTH, 2.0 * center);
            let pose = mast.heel * Pose::translation(center, 0.0, center);
            let moments = size.map(|side| mass * (size.norm_squared() - side * side) / 12.0);
            let (center, inertia) = (Vector3::zeros(), Matrix3::from_diagonal(&moments));
            let laden = *own
                + MassProperties {
                    mass,
                    center,
                    inertia,
                }
                .transformed(&pose);
            set_mass(&mut carriage, laden);
            carriage.shapes.push(Shape {
                collide: false,
                color: Some(LOAD_COLOR),
                ..shape(Geometry::Box { size }, pose, self.floor)
            });
        }
        *self.model.bodies.get_mut(mast.carriage) = carriage;
    }

    /// Locks the wheels, and keeps them from sliding.
    pub fn park(&mut self, truck: &Truck) {
        self.lock(truck, &truck.hubs);
        self.set_friction(|_| CHOCKED);
    }

    pub fn lock(&mut self, truck: &Truck, joints: &[JointId]) {
        for &id in joints {
            self.model.joints.get_mut(id).brake = Some((LOCKED * truck.mass * GRAVITY).into());
        }
    }

    pub fn set_gravity(&mut self, gravity: Vector3<f64>) {
        self.model.gravity = <[f64; 3]>::from(gravity).map(Expr::from);
    }

    /// Sets the friction between the floor and each material.
    fn set_friction(&mut self, friction: impl Fn(&Material) -> f64) {
        for (id, material) in self.model.materials.entries() {
            self.model.material_pairs.push(MaterialPair {
                materials: [self.floor, id],
                friction: Some(friction(material)),
                static_friction: None,
                restitution: None,
            });
        }
    }
}

/// Gravity as a truck feels it on a slope that falls toward `downhill`.
pub(super) fn leaning(downhill: Vector3<f64>, angle: f64) -> Vector3<f64> {
    (downhill * angle.sin() - Vector3::z() * angle.cos()) * GRAVITY
}

fn shape(geometry: Geometry, pose: Pose, material: MaterialId) -> Shape {
    Shape {
        geometry,
        pose,
        material,
        collide: true,
        surface_velocity: None,
        surface_spin: None,
        color: None,
    }
}

/// Lets a wheel that is a mesh roll as the cylinder that it stands for. Its facets would shake the truck.
fn round_wheel(model: &mut Model, hub: JointId) {
    /// The tread is what lies outside this share of the radius.
    const TREAD: f64 = 0.98;
    let Joint {
        body: id,
        anchor,
        axis,
        ..
    } = model.joints[hub];
    let mass = mass_properties(model, id).unwrap_or_default();
    let wheel = model.bodies.get_mut(id);
    let is_mesh = |shape: &Shape| shape.collide && shape.geometry.mesh().is_some();
    let meshes = Body {
        shapes: wheel
            .shapes
            .iter()
            .filter(|it| is_mesh(it))
            .cloned()
            .collect(),
        ..wheel.clone()
    };
    let Some(material) = meshes.shapes.first().map(|mesh| mesh.material) else {
        return;
    };
    let arms = Vec::from_iter(
        edges_of(&meshes)
            .flatten()
            .map(|corner| corner.coords - anchor),
    );
    let radius = arms
        .iter()
        .map(|arm| arm.cross(&axis).norm())
        .fold(0.0, f64::max);
    let tread = arms
        .iter()
        .filter(|arm| arm.cross(&axis).norm() > TREAD * radius);
    let tread = tread.map(|arm| arm.dot(&axis));
    let [from, to] =
        [f64::min, f64::max].map(|pick| tread.clone().reduce(pick).unwrap_or_default());
    let length = (to - from).max((1.0 - TREAD) * radius);
    let turn = UnitQuaternion::rotation_between(&Vector3::z(), &axis).unwrap_or_default();
    let pose = Pose::from_parts((anchor + *axis * from.midpoint(to)).into(), turn);
    for shape in wheel.shapes.iter_mut().filter(|it| is_mesh(it)) {
        shape.collide = false;
    }
    wheel.shapes.push(Shape {
        color: UNSEEN,
        ..shape(Geometry::Cylinder { radius, length }, pose, material)
    });
    set_mass(wheel, mass);
}

fn set_mass(body: &mut Body, mass: MassProperties) {
    body.mass = Some(mass.mass);
    body.center_of_mass = Some(mass.center);
    body.inertia = Some(mass.inertia);
}

/// Stills and empties all but the truck. Every item keeps its id, which expressions hold.
fn clear(model: &mut Model, truck: &Truck) {
    for id in (0..model.bodies.len()).map(BodyId::new) {
        let is_flexible = model.flexible(id).is_some();
        let body = model.bodies.get_mut(id);
        (body.velocity, body.angular_velocity) = Default::default();
        if !truck.bodies.contains(&id) && is_flexible {
            // A beam can neither be fixed nor do without its shape.
            for shape in &mut body.shapes {
                (shape.collide, shape.color) = (false, UNSEEN);
            }
        } else if !truck.bodies.contains(&id) {
            body.fixed = true;
            body.shapes.clear();
        } else if truck.payload == Some(id) {
            (body.mass, body.inertia) = (Some(REMNANT), Some(Matrix3::identity() * REMNANT));
            body.center_of_mass = Some(Vector3::zeros());
            body.shapes.clear();
        } else if !body.self_collide {
            // It can touch only the floor, which cannot tell a mesh from its hull.
            for shape in &mut body.shapes {
                if let Geometry::Mesh(mesh) = &mut shape.geometry {
                    mesh.collision = Collision::Hull;
                }
            }
        }
    }
    for id in (0..model.joints.len()).map(JointId::new) {
        if !truck.bodies.contains(&model.joints[id].body) {
            model.joints.get_mut(id).drive = None;
        }
    }
    for id in (0..model.emitters.len()).map(Id::new) {
        model.emitters.get_mut(id).count = Some(0);
    }
    for id in (0..model.zones.len()).map(Id::new) {
        model.zones.get_mut(id).force = None;
    }
    model.gravity = [0.0, 0.0, -GRAVITY].map(Expr::from);
    (model.start_program, model.requirements) = (None, Table::default());
    (model.solver.settle, model.solver.sleep) = (SETTLING, false);
}
