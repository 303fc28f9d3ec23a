//! The floor that a vehicle sweeps, and the aisle that it needs for that.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;
use std::sync::Arc;

use nalgebra::{Point3, Vector3};
use trunnion_scene::{Body, BodyId, Model, Pose};

use crate::plot::{Chart, Series};
use crate::vehicle::{Vehicle, outline};
use crate::{Simulation, Snapshot, geometry};

/// A new footprint is kept once a corner has moved this far, in metres, from the last.
const SPACING: f64 = 0.3;
/// The time between samples, in seconds. A corner on a curve at 5 m/s² strays 1.6 mm from the chord.
const INTERVAL: f64 = 0.05;
/// Beyond this many footprints, every second is dropped and the spacing doubles.
const MAX_FOOTPRINTS: usize = 400;
/// A body stands for its furthest corners in this many directions round each of its axes. A round
/// outline is then at most 0.1 % of its radius too small.
const DIRECTIONS: u32 = 72;

/// The footprints of the scene's heaviest vehicle, with whatever it carries.
///
/// The aisle runs in the direction in which the vehicle stood when it was first followed.
#[derive(Clone, Debug)]
pub struct SweptPath {
    model: Arc<Model>,
    bodies: Vec<BodyId>,
    /// The chassis, and the direction of its axle in its own frame.
    axle: (BodyId, Vector3<f64>),
    corners: BTreeMap<BodyId, Vec<Point3<f64>>>,
    /// The level direction across the aisle, and the height of the floor.
    aisle: Option<(Vector3<f64>, f64)>,
    /// The last is the present one.
    footprints: Vec<Footprint>,
    spacing: f64,
}

#[derive(Clone, Debug)]
struct Footprint {
    time: f64,
    chassis: Pose,
    outline: Vec<Point3<f64>>,
    /// The least and the greatest coordinate across the aisle so far.
    reach: [f64; 2],
}

impl SweptPath {
    /// An empty path, unless the scene has no vehicle.
    pub fn new(model: &Arc<Model>) -> Option<Self> {
        let vehicle = Vehicle::heaviest(model)?;
        Some(Self {
            model: model.clone(),
            bodies: vehicle.with_attachments(model),
            axle: vehicle.axle(model)?,
            corners: BTreeMap::new(),
            aisle: None,
            footprints: Vec::new(),
            spacing: SPACING,
        })
    }

    /// Whether it can follow a run of this model.
    pub fn is_of(&self, model: &Arc<Model>) -> bool {
        Arc::ptr_eq(&self.model, model) || self.model.bodies == model.bodies
    }

    /// As [`record`](Self::record), but only as often as a path needs. Call it after every step.
    pub(crate) fn sample(&mut self, simulation: &Simulation) {
        if (self.footprints.last()).is_none_or(|last| simulation.time() > last.time + INTERVAL) {
            self.record(simulation);
        }
    }

    /// Adds the present state of a run.
    pub fn record(&mut self, simulation: &Simulation) {
        if !self.is_of(&simulation.model) {
            return;
        }
        let binding = &simulation.binding;
        let loaded = (binding.world.contacts()).filter(|it| it.force != Vector3::zeros());
        let contacts = loaded.filter_map(|contact| {
            let [first, second] = contact.bodies.map(|body| binding.body_of(body));
            Some([first?, second?])
        });
        let pose = |id| binding.body(id).pose;
        self.add(simulation.time(), pose, contacts.collect());
    }

    /// Adds a snapshot. One from an earlier time takes the path back to then.
    pub fn follow(&mut self, snapshot: &Snapshot) {
        if self.is_of(&snapshot.model) {
            let contacts = snapshot.contacts.iter();
            let contacts = contacts.map(|contact| contact.bodies.map(BodyId::new));
            let pose = |id: BodyId| snapshot.bodies[id.index()].world_from_body;
            self.add(snapshot.time, pose, contacts.collect());
        }
    }

    fn add(&mut self, time: f64, pose: impl Fn(BodyId) -> Pose, contacts: Vec<[BodyId; 2]>) {
        // Before the first step, a part may still be moved by hand.
        if time > 0.0 && self.footprints.last().is_some_and(|last| last.time == time) {
            return;
        }
        self.footprints.retain(|earlier| earlier.time < time);
        let mut points = Vec::new();
        for id in self.carried(&contacts) {
            let corners = self.corners.entry(id);
            let corners = corners.or_insert_with(|| corners_of(&self.model.bodies[id]));
            let pose = pose(id);
            points.extend(corners.iter().map(|corner| pose * corner));
        }
        let chassis = pose(self.axle.0);
        if self.footprints.is_empty() {
            let across = (chassis * self.axle.1).xy().push(0.0).try_normalize(0.0);
            self.aisle = across.zip(points.iter().map(|it| it.z).reduce(f64::min));
        }
        let Some((across, floor)) = self.aisle else {
            return;
        };
        points.iter_mut().for_each(|point| point.z = floor);
        let outline = outline(points, &Vector3::z());
        let earlier = self.footprints.last().map(|last| last.reach);
        let reach = outline.iter().map(|point| across.dot(&point.coords)).fold(
            earlier.unwrap_or([f64::INFINITY, f64::NEG_INFINITY]),
            |[low, high], at| [low.min(at), high.max(at)],
        );
        if let [.., kept, last] = &self.footprints[..] {
            let back = kept.chassis * last.chassis.inverse();
            let is_near = |point: &Point3<f64>| (back * point - point).norm() < self.spacing;
            if last.outline.iter().all(is_near) {
                self.footprints.pop();
            }
        }
        if self.footprints.len() == MAX_FOOTPRINTS {
            self.footprints = self.footprints.iter().step_by(2).cloned().collect();
            self.spacing *= 2.0;
        }
        self.footprints.push(Footprint {
            time,
            chassis,
            outline,
            reach,
        });
    }

    /// The vehicle's bodies, and each heap of loose ones that rests on it and on nothing else.
    fn carried(&self, contacts: &[[BodyId; 2]]) -> BTreeSet<BodyId> {
        let own = BTreeSet::from_iter(self.bodies.iter().copied());
        let touching = |body: BodyId| {
            let pairs = contacts.iter().flat_map(|&[a, b]| [(a, b), (b, a)]);
            pairs.filter_map(move |(a, b)| (a == body).then_some(b))
        };
        let mut all = own.clone();
        for first in self.bodies.iter().flat_map(|&body| touching(body)) {
            let (mut heap, mut open) = (BTreeSet::new(), vec![first]);
            while let Some(body) = open.pop_if(|body| !self.model.bodies[*body].fixed) {
                if !all.contains(&body) && heap.insert(body) {
                    open.extend(touching(body));
                }
            }
            if open.is_empty() {
                all.extend(heap);
            }
        }
        all
    }

    /// The convex outlines on the floor, from the first to the present one.
    pub fn footprints(&self) -> impl ExactSizeIterator<Item = &[Point3<f64>]> + Clone {
        self.footprints.iter().map(|it| &it.outline[..])
    }

    /// The width of all that has been swept, across the aisle. It includes no clearance.
    pub fn aisle_width(&self) -> f64 {
        self.footprints
            .last()
            .map_or(0.0, |last| (last.reach[1] - last.reach[0]).max(0.0))
    }

    /// The two sides of the aisle, each from one end of the path to the other.
    pub fn aisle_sides(&self) -> Option<[[Point3<f64>; 2]; 2]> {
        let ((across, floor), reach) = (self.aisle?, self.footprints.last()?.reach);
        let along = across.cross(&Vector3::z());
        let places = self.footprints().flatten().map(|it| along.dot(&it.coords));
        let ends = [places.clone().reduce(f64::min)?, places.reduce(f64::max)?];
        let point = |side: f64, end: f64| across * side + along * end + Vector3::z() * floor;
        Some(reach.map(|side| ends.map(|end| point(side, end).into())))
    }

    /// The path from above.
    pub fn chart(&self, title: &str) -> Chart {
        let flat = |point: &Point3<f64>| (point.x, point.y);
        let closed = |outline: &[Point3<f64>]| {
            Vec::from_iter(outline.iter().chain(outline.first()).map(flat))
        };
        let sides = self.aisle_sides().into_iter().flatten();
        let sides = sides.map(|ends| Vec::from_iter(ends.iter().map(flat)));
        let series = [
            Series::lines("Aisle", sides),
            Series::lines("Footprints", self.footprints().map(closed)),
        ];
        Chart::plan(title, series)
    }
}

/// The corners of a body's shapes that can lie on its outline, in its own frame.
fn corners_of(body: &Body) -> Vec<Point3<f64>> {
    let all = Vec::from_iter(meshes_of(body).flat_map(|(corners, _)| corners));
    let directions = (0..DIRECTIONS).flat_map(|at| {
        let (sin, cos) = (TAU * f64::from(at) / f64::from(DIRECTIONS)).sin_cos();
        [[cos, sin, 0.0], [0.0, cos, sin], [sin, 0.0, cos]]
    });
    let places = Vec::from_iter(all.iter().map(|corner| <[f64; 3]>::from(*corner)));
    let furthest = |[x, y, z]: [f64; 3]| {
        let reaches = places.iter().map(|at| x * at[0] + y * at[1] + z * at[2]);
        Some(reaches.enumerate().max_by(|a, b| a.1.total_cmp(&b.1))?.0)
    };
    let kept = BTreeSet::from_iter(directions.filter_map(furthest));
    kept.into_iter().map(|at| all[at]).collect()
}

/// The corners and the triangles of each of a body's shapes, in its own frame.
fn meshes_of(body: &Body) -> impl Iterator<Item = (Vec<Point3<f64>>, Vec<[u32; 3]>)> {
    body.shapes.iter().filter_map(|shape| {
        let solid = geometry(&shape.geometry).ok().filter(|it| !it.is_plane())?;
        let mesh = solid.tessellate();
        let corners = mesh
            .positions
            .iter()
            .map(|&at| shape.pose * Point3::from(at));
        Some((corners.collect(), mesh.triangles))
    })
}

/// The edges of those triangles.
pub(crate) fn edges_of(body: &Body) -> impl Iterator<Item = [Point3<f64>; 2]> {
    meshes_of(body).flat_map(|(corners, triangles)| {
        let edges = triangles
            .into_iter()
            .flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]);
        edges.map(move |ends| ends.map(|at| corners[at as usize]))
    })
}
