//! Wheel loads, the support polygon, and the margin to tipping.

use nalgebra::{Point3, Vector3};
use trunnion_scene::BodyId;

use super::Vehicle;
use crate::binding::WorldBinding;

/// A point of a tread this near to the ground, in metres, supports it even while it has no load.
const TOUCHING: f64 = 1e-3;

/// How a vehicle stood on the ground in the last step.
#[derive(Clone, Debug)]
pub struct Stability {
    pub wheels: Vec<WheelLoad>,
    /// The support polygon. A pivoting axle is one support, at the point where its load acts.
    pub polygon: Vec<Point3<f64>>,
    pub center_of_pressure: Point3<f64>,
    /// The distance from the centre of pressure to the nearest edge, in metres. The vehicle tips at
    /// zero.
    pub margin: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct WheelLoad {
    pub body: BodyId,
    /// The point where the load acts or, for an unloaded wheel, the point of the ground under it.
    pub point: Point3<f64>,
    /// The load normal to the ground, in newtons.
    pub load: f64,
}

pub(crate) fn wheel_load(vehicles: &[Vehicle], binding: &WorldBinding, body: BodyId) -> f64 {
    let wheels = stability_of(vehicles, binding, body).map(|stability| stability.wheels);
    let wheel = wheels
        .into_iter()
        .flatten()
        .find(|wheel| wheel.body == body);
    wheel.map_or(0.0, |wheel| wheel.load)
}

pub(crate) fn tipping_margin(vehicles: &[Vehicle], binding: &WorldBinding, body: BodyId) -> f64 {
    stability_of(vehicles, binding, body).map_or(0.0, |stability| stability.margin)
}

fn stability_of(vehicles: &[Vehicle], binding: &WorldBinding, body: BodyId) -> Option<Stability> {
    vehicles
        .iter()
        .find(|vehicle| vehicle.holds(body))?
        .stability(binding)
}

impl Vehicle {
    /// The vehicle's stability. `None` while no wheel carries a load.
    pub(crate) fn stability(&self, binding: &WorldBinding) -> Option<Stability> {
        let (mut bearings, mut up) = (vec![Vec::new(); self.wheels.len()], Vector3::zeros());
        let mut is_soft = vec![false; self.wheels.len()];
        let contacts = binding.world.contacts();
        for contact in
            contacts.filter(|contact| contact.gap < TOUCHING || contact.force != Vector3::zeros())
        {
            let load = contact.force.dot(&contact.normal);
            let [first, second] = contact.bodies.map(|body| binding.body_of(body));
            for (body, ground, sign) in [(second, first, 1.0), (first, second, -1.0)] {
                let wheel = self
                    .wheels
                    .iter()
                    .position(|wheel| Some(wheel.body) == body);
                if let Some(wheel) = wheel.filter(|_| !ground.is_some_and(|body| self.holds(body)))
                {
                    bearings[wheel].push((Point3::from(contact.point), load));
                    is_soft[wheel] |= contact.is_soft;
                    up += contact.normal * sign * load;
                }
            }
        }
        let up = up.try_normalize(0.0)?;
        let center = weighted(bearings.iter().flatten().copied())?;
        let onto_ground = |point: Point3<f64>| point - up * up.dot(&(point - center));
        let wheels = self.wheels.iter().zip(&bearings).map(|(wheel, bearings)| {
            let hub = || onto_ground(binding.body(wheel.body).pose * Point3::from(wheel.hub));
            WheelLoad {
                body: wheel.body,
                point: weighted(bearings.iter().copied()).unwrap_or_else(hub),
                load: bearings.iter().fold(0.0, |sum, (_, load)| sum + load),
            }
        });
        let wheels: Vec<_> = wheels.collect();
        // A soft tread shares its load by its stiffness, and not as statics would need: the wheel
        // opposite lifts while the load still acts well inside the tread's edge.
        for ((tread, wheel), is_soft) in bearings.iter_mut().zip(&wheels).zip(is_soft) {
            if is_soft {
                *tread = vec![(wheel.point, wheel.load)];
            }
        }
        let corners = |support| {
            let all = self.wheels.iter().zip(&wheels).zip(&bearings);
            let own = all.filter(|((wheel, _), _)| wheel.support == support);
            let loads = own.clone().map(|((_, wheel), _)| (wheel.point, wheel.load));
            let middle =
                weighted(loads.clone()).or_else(|| weighted(loads.map(|(point, _)| (point, 1.0))));
            // A wheel of the frame itself tips over the edge of its tread.
            let treads = own
                .filter(|((wheel, _), _)| wheel.body == support)
                .flat_map(|(_, tread)| tread);
            let points: Vec<_> = treads.map(|(point, _)| *point).collect();
            if points.is_empty() {
                Vec::from_iter(middle)
            } else {
                points
            }
        };
        let corners = self
            .supports()
            .into_iter()
            .flat_map(corners)
            .map(onto_ground);
        let polygon = outline(corners.collect(), &up);
        let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
        let inside = edges.map(|(from, to)| left_of(from, to, &center, &up) / (to - from).norm());
        let margin = inside
            .reduce(f64::min)
            .map_or(0.0, |margin| margin.max(0.0));
        Some(Stability {
            wheels,
            polygon,
            center_of_pressure: center,
            margin,
        })
    }
}

fn weighted(points: impl Iterator<Item = (Point3<f64>, f64)>) -> Option<Point3<f64>> {
    let (sum, total) = points.fold((Vector3::zeros(), 0.0), |(sum, total), (point, weight)| {
        (sum + point.coords * weight, total + weight)
    });
    (total > 0.0).then(|| (sum / total).into())
}

/// Twice the area of the triangle: positive if `point` lies to the left, seen from above.
fn left_of(from: &Point3<f64>, to: &Point3<f64>, point: &Point3<f64>, up: &Vector3<f64>) -> f64 {
    (to - from).cross(&(point - from)).dot(up)
}

/// The convex hull of points in a plane, anticlockwise, by Andrew's monotone chain.
pub(crate) fn outline(points: Vec<Point3<f64>>, up: &Vector3<f64>) -> Vec<Point3<f64>> {
    let along = up.cross(&Vector3::ith(up.iamin(), 1.0));
    let key = |point: &Point3<f64>| [along, up.cross(&along)].map(|axis| axis.dot(&point.coords));
    let mut points = Vec::from_iter(points.into_iter().map(|point| (key(&point), point)));
    points.sort_by(|(a, _), (b, _)| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
    let turns_left = |from: [f64; 2], to: [f64; 2], next: [f64; 2]| {
        (to[0] - from[0]) * (next[1] - from[1]) > (to[1] - from[1]) * (next[0] - from[0])
    };
    let mut hull = Vec::new();
    for _ in 0..2 {
        let mut chain: Vec<([f64; 2], Point3<f64>)> = Vec::new();
        for point in &points {
            while chain
                .last_chunk()
                .is_some_and(|[from, to]| !turns_left(from.0, to.0, point.0))
            {
                chain.pop();
            }
            chain.push(*point);
        }
        chain.pop();
        hull.extend(chain.into_iter().map(|(_, point)| point));
        points.reverse();
    }
    hull
}
