//! One instant of a run, as four sets of cells in the world's frame.

use nalgebra::{Isometry3, Point3, Vector3};
use trunnion_dynamics::{self as dynamics, first_equal_vertices};
use trunnion_scene::BodyId;

use super::polydata::{Array, Cell, PolyData};
use super::shapes::{BodyShapes, Shapes};
use crate::walls::{Quantity, WallMap};
use crate::{Bending, Monitor, Simulation};

/// The names of the sets, in the order of [`Frame::sets`].
pub(super) const SETS: [&str; 4] = ["grains", "contacts", "bodies", "walls"];

/// A body of the scene, or one of an emitted part.
struct Placed<'a> {
    /// It stays the same from frame to frame.
    id: usize,
    /// The scene's body that it is, or is a copy of.
    body: BodyId,
    shapes: &'a BodyShapes,
    scale: f64,
    pose: Isometry3<f64>,
    velocity: Vector3<f64>,
    angular_velocity: Vector3<f64>,
}

impl Placed<'_> {
    fn velocity_at(&self, point: &Point3<f64>) -> Vector3<f64> {
        let center = self.pose * (self.shapes.center_of_mass * self.scale);
        self.velocity + self.angular_velocity.cross(&(point - center))
    }
}

pub(super) struct Frame<'a> {
    simulation: &'a Simulation,
    shapes: &'a Shapes,
    bending: Bending,
    placed: Vec<Placed<'a>>,
}

impl<'a> Frame<'a> {
    pub fn new(simulation: &'a Simulation, shapes: &'a Shapes) -> Self {
        let (model, snapshot) = (simulation.model(), Monitor::default().snapshot(simulation));
        let own = model.bodies.entries().zip(&snapshot.bodies);
        let own = own.filter(|((id, _), _)| !model.is_sample(*id));
        let own = own.map(|((body, _), state)| Placed {
            id: body.index(),
            body,
            shapes: &shapes.bodies[body.index()],
            scale: 1.0,
            pose: state.world_from_body,
            velocity: state.velocity,
            angular_velocity: state.angular_velocity,
        });
        let emitted = snapshot.bulk.parts.iter().map(|part| Placed {
            id: model.bodies.len()
                + part.id.number as usize * model.emitters.len()
                + part.id.emitter.index(),
            body: part.sample,
            shapes: &shapes.bodies[part.sample.index()],
            scale: part.scale,
            pose: part.world_from_body,
            velocity: part.velocity,
            angular_velocity: part.angular_velocity,
        });
        Self {
            simulation,
            shapes,
            bending: simulation.bending(),
            placed: own.chain(emitted).collect(),
        }
    }

    /// Makes each set when it is asked for.
    pub fn sets(&self) -> impl Iterator<Item = PolyData> {
        let makers = [Self::grains, Self::contacts, Self::bodies, Self::walls];
        makers.into_iter().map(|make| make(self))
    }

    fn grains(&self) -> PolyData {
        let balls = || {
            let placed = self.placed.iter();
            placed.flat_map(|it| it.shapes.balls.iter().map(move |ball| (it, ball)))
        };
        let centers: Vec<_> = balls()
            .map(|(it, ball)| it.pose * (ball.center * it.scale))
            .collect();
        let owners = || balls().map(|(it, _)| it);
        let velocities = owners().zip(&centers).map(|(it, at)| it.velocity_at(at));
        let quaternion = |it: &Placed| {
            let turn = it.pose.rotation;
            [turn.w, turn.i, turn.j, turn.k]
        };
        PolyData {
            point_data: vec![
                Array::scalars("radius", balls().map(|(it, ball)| ball.radius * it.scale)),
                Array::scalars(
                    "mass",
                    balls().map(|(it, ball)| ball.mass * it.scale.powi(3)),
                ),
                Array::vectors("velocity", velocities),
                Array::vectors("angular_velocity", owners().map(|it| it.angular_velocity)),
                Array::tuples("orientation", owners().map(quaternion)),
                Array::integers("id", owners().map(|it| it.id)),
                Array::integers("body", owners().map(|it| it.body.index())),
            ],
            ..PolyData::separate(Cell::Vertex, centers)
        }
    }

    fn contacts(&self) -> PolyData {
        let (binding, world) = (&self.simulation.binding, &self.simulation.binding.world);
        let loaded = world.contacts().filter(|it| it.force != Vector3::zeros());
        let contacts: Vec<_> = loaded.collect();
        let is_grain = |handle: dynamics::BodyId| {
            let own = binding.body_of(handle);
            own.is_none_or(|id| !self.shapes.bodies[id.index()].balls.is_empty())
        };
        let ends = contacts.iter().flat_map(|contact| {
            contact.bodies.map(|handle| match is_grain(handle) {
                true => world.center_of_mass(handle).into(),
                false => contact.point.into(),
            })
        });
        let each = || contacts.iter();
        let shear = |it: &dynamics::ContactState| it.force.cross(&it.normal).norm();
        PolyData {
            cell_data: vec![
                Array::scalars("normal_force", each().map(|it| it.force.dot(&it.normal))),
                Array::scalars("shear_force", each().map(shear)),
                Array::scalars("friction_used", each().map(|it| it.friction_used)),
                Array::vectors("force", each().map(|it| it.force)),
                Array::vectors("normal", each().map(|it| it.normal)),
                Array::vectors("point", each().map(|it| it.point)),
            ],
            ..PolyData::separate(Cell::Line, ends.collect())
        }
    }

    fn bodies(&self) -> PolyData {
        let (mut data, mut velocities) =
            (PolyData::separate(Cell::Triangle, Vec::new()), Vec::new());
        for it in &self.placed {
            let corners = it.shapes.triangles.as_flattened().iter();
            let first = data.points.len();
            data.connectivity
                .extend(corners.map(|&corner| first + corner as usize));
            for position in &it.shapes.positions {
                let point = self.located(it.body, &it.pose, position * it.scale);
                velocities.push(it.velocity_at(&point));
                data.points.push(point);
            }
        }
        let owners = || {
            let placed = self.placed.iter();
            placed.flat_map(|it| it.shapes.triangles.iter().map(move |_| it))
        };
        data.point_data = vec![Array::vectors("velocity", velocities)];
        data.cell_data = vec![
            Array::integers("body", owners().map(|it| it.body.index())),
            Array::integers("id", owners().map(|it| it.id)),
        ];
        data
    }

    /// The faces share their corners, so that a viewer can smooth the values.
    fn walls(&self) -> PolyData {
        let maps = self.simulation.wall_maps();
        let mut data = PolyData::separate(Cell::Triangle, Vec::new());
        for map in &maps {
            let corners = map.faces().as_flattened();
            let (pose, start) = (
                self.simulation.binding.body(map.body).pose,
                data.connectivity.len(),
            );
            for (corner, first) in first_equal_vertices(corners).into_iter().enumerate() {
                if corner == first as usize {
                    data.connectivity.push(data.points.len());
                    let point = self.located(map.body, &pose, corners[corner].into());
                    data.points.push(point);
                } else {
                    let shared = data.connectivity[start + first as usize];
                    data.connectivity.push(shared);
                }
            }
        }
        let faces = || {
            let maps = maps.iter();
            maps.flat_map(|map| (0..map.faces().len()).map(move |face| (map, face)))
        };
        let scalars = |name, value: &dyn Fn(&WallMap, usize) -> f64| {
            Array::scalars(name, faces().map(|(map, face)| value(map, face)))
        };
        let summed = |map: &WallMap, face, quantity| map.value(face, quantity) * map.duration();
        let means = Quantity::ALL.map(|it| scalars(it.name(), &|map, face| map.value(face, it)));
        data.cell_data.extend(means);
        data.cell_data.extend([
            scalars("impact_energy", &|map, face| {
                summed(map, face, Quantity::ImpactPower) * map.area(face)
            }),
            scalars("wear_depth", &|map, face| {
                summed(map, face, Quantity::WearRate)
            }),
            scalars("area", &WallMap::area),
            Array::vectors("force", faces().map(|(map, face)| map.force(face))),
            Array::integers("body", faces().map(|(map, _)| map.body.index())),
        ]);
        data
    }

    /// Where a point of a body's frame is now.
    fn located(&self, body: BodyId, pose: &Isometry3<f64>, point: Point3<f64>) -> Point3<f64> {
        let beam = self.bending.beams.get(&body);
        beam.map_or(*pose, |beam| beam.pose_at(&point)) * point
    }
}
