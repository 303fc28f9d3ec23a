//! The cases that never come to rest, and so gain little from the last step's solution.

use std::f64::consts::{PI, TAU};

use nalgebra::{UnitQuaternion, Vector3};
use trunnion_tests::feed::Track;
use trunnion_tests::{G, ball, block, joint, stuff, tuple};

use crate::spheres::scatter;
use crate::trial::{Check, End, Motion, Scene, Trial, largest, neighbors, quantile};

const FRICTION: f64 = 0.4;
const BALL_DIAMETER: f64 = 0.026;
const BRICK_SIZE: [f64; 3] = [0.036, 0.026, 0.016];
/// The flat plates that make the shell of a drum. Every other one carries a lifter.
const STAVES: usize = 16;
/// How wide a lifter is, and how far it stands into the drum.
const LIFTER: f64 = 0.02;

/// A closed drum about Y, and the parts that tumble in it.
#[derive(Clone, Copy)]
pub struct Mill {
    radius: f64,
    length: f64,
    part: Part,
    /// The number of parts in the full charge.
    pub charge: usize,
    /// Where the peers put the centre of the full charge, in degrees from straight down.
    lean: f64,
}

pub const BALL_MILL: Mill = Mill {
    radius: 0.25,
    length: 0.29,
    part: Part::Ball,
    charge: 1000,
    lean: 51.0,
};

pub const LARGE_MILL: Mill = Mill {
    radius: 0.5,
    length: 0.725,
    part: Part::Ball,
    charge: 10_000,
    lean: 45.0,
};

pub const BRICK_MILL: Mill = Mill {
    part: Part::Brick,
    charge: 400,
    lean: 60.0,
    ..BALL_MILL
};

impl Mill {
    pub fn trial(self, count: usize) -> Trial {
        // 60 % of the speed at which the charge would cling to the shell.
        let speed = 0.6 * (G / self.radius).sqrt();
        let drive = format!(r#"axis: (0, 1, 0), drive: Position(target: "{speed} * t")"#);
        let parts = self.places().take(count).enumerate();
        let parts = parts.map(|(index, at)| self.part.body(&format!("part_{index}"), at));
        Trial {
            scene: machine(0.002, &self.drum(), "Revolute", &drive, parts),
            duration: 3.0,
            checks: Box::new(move |end| self.checks(parts_of(end))),
        }
    }

    fn drum(&self) -> String {
        let (radius, length) = (self.radius, self.length);
        let plate = |size: [f64; 3], at: [f64; 3], turn: f64| {
            let [size, at] = [size, at].map(tuple);
            format!(
                r#"(geometry: Box(size: {size}), position: {at}, rotation: (0, {turn}, 0), material: "stuff")"#
            )
        };
        // The plates are a fifth wider than they need be, so that they leave no crack.
        let (wall, across) = (radius / 5.0, 2.4 * radius);
        let ends = [-0.5, 0.5].map(|side| [0.0, side * (length + wall), 0.0]);
        let mut plates = Vec::from(ends.map(|at| plate([across, wall, across], at, 0.0)));
        for stave in 0..STAVES {
            let turn = TAU * stave as f64 / STAVES as f64;
            let at = |distance: f64| [distance * turn.sin(), 0.0, distance * turn.cos()];
            let width = across * (PI / STAVES as f64).tan();
            plates.push(plate([width, length, wall], at(radius + wall / 2.0), turn));
            if stave % 2 == 1 {
                plates.push(plate([LIFTER, length, 2.0 * LIFTER], at(radius), turn));
            }
        }
        format!(
            r#"(name: "carrier", mass: 1000, center_of_mass: (0, 0, 0),
                inertia: (xx: 100, yy: 100, zz: 100), shapes: [{}])"#,
            plates.join(",\n")
        )
    }

    /// A slightly irregular lattice that keeps clear of the lifters, from the bottom up.
    fn places(&self) -> impl Iterator<Item = [f64; 3]> {
        let pitch = self.part.pitch();
        let (room, slices) = (self.radius / pitch - 1.4, (self.length / pitch) as usize);
        let steps = move || (-(room as i32)..=room as i32).map(f64::from);
        let section = steps().flat_map(move |z| steps().map(move |x| (x, z)));
        let section = section.filter(move |(x, z)| x.hypot(*z) < room);
        let sites = section.flat_map(move |(x, z)| {
            (0..slices).map(move |slice| [x, slice as f64 - (slices - 1) as f64 / 2.0, z])
        });
        sites.enumerate().map(move |(index, site)| {
            std::array::from_fn(|axis| pitch * (site[axis] + 0.03 * scatter(3 * index + axis)))
        })
    }

    fn checks(&self, parts: &[Motion]) -> Vec<Check> {
        let corner = self.radius / (PI / STAVES as f64).cos();
        let is_inside =
            |at: Vector3<f64>| at.xz().norm() <= corner && at.y.abs() <= self.length / 2.0;
        let escaped = parts.iter().filter(|part| !is_inside(part.center)).count();
        let overlaps = neighbors(parts, self.part.span())
            .map(|(part, near)| largest(near.iter().map(|other| self.part.overlap(part, other))));
        let center: Vector3<f64> = parts.iter().map(|part| part.center).sum();
        let lean = (-center.x).atan2(-center.z).to_degrees();
        let mut checks = vec![
            Check("escaped", escaped as f64, 0.0),
            Check("overlap", quantile(overlaps.collect(), 0.99), 1e-2),
        ];
        if parts.len() == self.charge {
            checks.push(Check("lean", (lean - self.lean).abs(), 6.0));
        }
        checks
    }
}

#[derive(Clone, Copy)]
enum Part {
    Ball,
    Brick,
}

impl Part {
    fn body(self, name: &str, at: [f64; 3]) -> String {
        match self {
            Self::Ball => ball(name, at, 0.07, BALL_DIAMETER / 2.0, ""),
            Self::Brick => block(name, at, 0.04, BRICK_SIZE, ""),
        }
    }

    /// The distance between neighbours at the start.
    fn pitch(self) -> f64 {
        match self {
            Self::Ball => 0.029,
            Self::Brick => 0.04,
        }
    }

    /// The greatest distance at which two can touch.
    fn span(self) -> f64 {
        match self {
            Self::Ball => BALL_DIAMETER,
            Self::Brick => Vector3::from(BRICK_SIZE).norm(),
        }
    }

    /// How deep two lie in each other, as a share of their thickness.
    fn overlap(self, first: &Motion, second: &Motion) -> f64 {
        let offset = second.center - first.center;
        match self {
            Self::Ball => 1.0 - offset.norm() / BALL_DIAMETER,
            Self::Brick => brick_depth(offset, [first.turn, second.turn]) / BRICK_SIZE[2],
        }
    }
}

/// By the separating axis theorem: the least overlap along an edge, or across an edge of each.
fn brick_depth(offset: Vector3<f64>, turns: [UnitQuaternion<f64>; 2]) -> f64 {
    let edges = turns.map(|turn| [0, 1, 2].map(|axis| turn * Vector3::ith(axis, BRICK_SIZE[axis])));
    let across = (0..9).map(|pair| edges[0][pair / 3].cross(&edges[1][pair % 3]));
    let edges = edges.as_flattened();
    let axes = edges.iter().copied().chain(across);
    let depth = |axis: Vector3<f64>| {
        let widths: f64 = edges.iter().map(|edge| edge.dot(&axis).abs()).sum();
        widths / 2.0 - offset.dot(&axis).abs()
    };
    let depths = axes.filter_map(|axis| axis.try_normalize(1e-9)).map(depth);
    depths.fold(f64::INFINITY, f64::min)
}

/// Small blocks lie nose to tail in five lanes, and a vibrating track conveys them.
pub fn tray(count: usize) -> Trial {
    const LANES: usize = 5;
    const SIZE: [f64; 3] = [0.014, 0.009, 0.0045];
    const GAP: f64 = 1e-5;
    const CYCLES: u32 = 50;
    let track = Track {
        hertz: 50.0,
        amplitude: 0.2e-3,
        throw: 20f64.to_radians(),
        friction: FRICTION,
    };
    let parts = (0..count).map(|index| {
        let place = |at: usize, of: usize, size: f64| (at as f64 - of as f64 / 2.0) * (size + GAP);
        let at = [
            place(index / LANES, count.div_ceil(LANES), SIZE[0]),
            place(index % LANES, LANES, SIZE[1]),
            SIZE[2] / 2.0,
        ];
        let mass = 2700.0 * SIZE.iter().product::<f64>();
        block(&format!("part_{index}"), at, mass, SIZE, "")
    });
    let plate = block("carrier", [0.0, 0.0, -0.01], 20.0, [0.6, 0.1, 0.02], "");
    let duration = f64::from(CYCLES) / track.hertz;
    let checks = move |end: &End| {
        let travels = || parts_of(end).iter().map(|part| part.travel);
        let speed = travels().sum::<Vector3<f64>>().x / count as f64 / duration;
        let error = (speed / track.point_speed(0..CYCLES) - 1.0).abs();
        vec![
            Check("speed", error, 6e-2),
            Check("lift", largest(travels().map(|it| it.z.abs())), 2e-5),
        ]
    };
    let step = 0.01 / track.hertz;
    Trial {
        scene: machine(step, &plate, "Prismatic", &track.drive(), parts),
        duration,
        checks: Box::new(checks),
    }
}

/// A fixed frame, a body named `carrier` that is driven on it, and the parts.
fn machine(
    step: f64,
    carrier: &str,
    kind: &str,
    drive: &str,
    parts: impl Iterator<Item = String>,
) -> Scene {
    let fields = format!(
        r#"{}, bodies: [(name: "frame", fixed: true), {carrier}, {}], joints: [{}]"#,
        stuff(FRICTION),
        parts.collect::<Vec<_>>().join(",\n"),
        joint("drive", kind, "frame", "carrier", drive)
    );
    Scene::with_step(step, &fields)
}

/// The bodies of a [`machine`] after its frame and its carrier.
fn parts_of(end: &End) -> &[Motion] {
    &end.bodies[2..]
}
