//! The scenes, and what must hold in each for its time to count.

use std::collections::HashMap;

use nalgebra::Vector3;
use trunnion_sim::{BodyState, Snapshot};
use trunnion_tests::*;

#[derive(Clone, Copy)]
pub struct Case {
    pub name: &'static str,
    pub build: fn(usize) -> Trial,
}

pub const ALL: [Case; 4] = [
    Case {
        name: "pile",
        build: pile,
    },
    Case {
        name: "pack",
        build: pack,
    },
    Case {
        name: "wall",
        build: wall,
    },
    Case {
        name: "fleet",
        build: fleet,
    },
];

/// A case at one size.
pub struct Trial {
    /// The scene's fields, but for the solver.
    pub fields: String,
    pub step: f64,
    pub duration: f64,
    pub judge: Judge,
}

/// Takes the last state, and the mean force on the fixed bodies over the last tenth of the run.
type Judge = Box<dyn Fn(&Snapshot, f64) -> Vec<Check>>;

/// The name of an error, its size, and the most that it may be.
pub struct Check(pub &'static str, pub f64, pub f64);

impl Check {
    pub fn holds(&self) -> bool {
        self.1 <= self.2
    }
}

/// Equal spheres that fall from a loose lattice into a square box.
#[derive(Clone, Copy)]
struct Spheres {
    count: usize,
    diameter: f64,
    mass: f64,
    friction: f64,
    /// How many start side by side, and the room that each has, in diameters.
    across: usize,
    pitch: f64,
}

fn pile(count: usize) -> Trial {
    let across = (count as f64 / 16.0).sqrt().ceil() as usize;
    let spheres = Spheres {
        count,
        diameter: 0.026,
        mass: 0.01,
        friction: 0.3,
        across,
        pitch: 1.16,
    };
    spheres.trial(0.002, 2.0)
}

fn pack(count: usize) -> Trial {
    let spheres = Spheres {
        count,
        diameter: 3.2,
        mass: 10.0,
        friction: 0.4,
        across: 5,
        pitch: 1.25,
    };
    spheres.trial(0.01, 20.0)
}

impl Spheres {
    fn side(&self) -> f64 {
        self.across as f64 * self.pitch * self.diameter
    }

    fn start(&self, index: usize) -> [f64; 3] {
        let place = |cell: usize, salt: usize| {
            let centre = (cell % self.across) as f64 + 0.5;
            let play = (self.pitch - 1.0) / 2.0 * scatter(2 * index + salt);
            (centre * self.pitch + play) * self.diameter - self.side() / 2.0
        };
        let layer = (index / self.across.pow(2)) as f64;
        [
            place(index, 0),
            place(index / self.across, 1),
            (layer + 0.5) * 1.02 * self.diameter,
        ]
    }

    fn trial(self, step: f64, duration: f64) -> Trial {
        let (side, height) = (self.side(), 2.0 * self.start(self.count)[2]);
        let wall = |(index, [x, y]): (usize, [f64; 2])| {
            let at = [x * side, y * side, height / 2.0];
            block(
                &format!("wall_{index}"),
                at,
                1.0,
                [side, side, height],
                "fixed: true",
            )
        };
        let walls = [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]]
            .into_iter()
            .enumerate()
            .map(wall);
        let spheres = (0..self.count).map(|index| {
            ball(
                &format!("sphere_{index}"),
                self.start(index),
                self.mass,
                self.diameter / 2.0,
                "",
            )
        });
        let judge = Box::new(move |end: &Snapshot, load| self.judge(end, load));
        Trial {
            fields: on_floor(self.friction, walls.chain(spheres)),
            step,
            duration,
            judge,
        }
    }

    fn judge(&self, end: &Snapshot, load: f64) -> Vec<Check> {
        let spheres = &end.bodies[end.bodies.len() - self.count..];
        let gaps = self.gaps(spheres);
        let speed = median(
            spheres
                .iter()
                .map(|sphere| sphere.velocity.norm())
                .collect(),
        );
        let weight = self.count as f64 * self.mass * G;
        vec![
            Check("overlap", largest(gaps.iter().map(|gap| -gap)), 2e-3),
            Check("gap", median(gaps).max(0.0), 2e-3),
            Check("speed", speed / (G * self.diameter).sqrt(), 1e-2),
            Check("load", (load / weight - 1.0).abs(), 1e-2),
        ]
    }

    /// From each sphere to the nearest other or to the box, in diameters. It takes only positions on trust.
    fn gaps(&self, spheres: &[BodyState]) -> Vec<f64> {
        let centres: Vec<[f64; 3]> = spheres
            .iter()
            .map(|sphere| (sphere.center_of_mass / self.diameter).into())
            .collect();
        let cell = |centre: &[f64; 3]| centre.map(|along| (along / 1.1).floor() as i64);
        let mut cells = HashMap::<_, Vec<_>>::new();
        for centre in &centres {
            cells.entry(cell(centre)).or_default().push(centre);
        }
        let gap = |centre: &[f64; 3]| {
            let ([x, y, z], [i, j, k]) = (*centre, cell(centre));
            let to_box = z.min(self.side() / self.diameter / 2.0 - x.abs().max(y.abs())) - 0.5;
            let around = (0..27)
                .filter_map(|n| cells.get(&[i + n % 3 - 1, j + n / 3 % 3 - 1, k + n / 9 - 1]));
            let others = around
                .flatten()
                .filter(|other| !std::ptr::eq(**other, centre));
            others
                .map(|[a, b, c]| (x - a).hypot(y - b).hypot(z - c) - 1.0)
                .fold(to_box, f64::min)
        };
        centres.iter().map(gap).collect()
    }
}

fn wall(base: usize) -> Trial {
    let places = (0..base).flat_map(|row| (0..base - row).map(move |place| (row, place)));
    let cubes = places.map(|(row, place)| {
        let at = [
            0.21 * (place as f64 + row as f64 / 2.0),
            0.0,
            0.2 * (row as f64 + 0.5),
        ];
        block(&format!("cube_{row}_{place}"), at, 5.0, [0.2; 3], "")
    });
    let judge = |end: &Snapshot, _| {
        let shifts = travels(end, "").map(|travel| travel.norm());
        vec![Check("shift", largest(shifts), 2e-3)]
    };
    Trial {
        fields: on_floor(0.6, cubes),
        step: 0.005,
        duration: 3.0,
        judge: Box::new(judge),
    }
}

fn fleet(trucks: usize) -> Trial {
    let (file, across) = (
        concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/truck.ron"),
        trucks.isqrt(),
    );
    let fields = format!(
        r#"{}, components: [(name: "truck", file: {file:?}, pattern: Linear(count: {trucks}, step: (0, 0, 0)),
            position: ("6 * floor(index / {across})", "2.5 * mod(index, {across})", 0))]"#,
        on_floor(0.8, std::iter::empty())
    );
    let judge = |end: &Snapshot, _| {
        let error = |axis: usize, right: f64| {
            largest(travels(end, "pallet").map(|travel| (travel[axis] - right).abs()))
        };
        vec![
            Check("lift", error(2, 0.3 - 0.02), 1e-3),
            Check("travel", error(0, 0.5), 1e-2),
        ]
    };
    Trial {
        fields,
        step: 0.005,
        duration: 2.0,
        judge: Box::new(judge),
    }
}

fn on_floor(friction: f64, bodies: impl Iterator<Item = String>) -> String {
    let bodies: Vec<_> = bodies.collect();
    format!(
        "{}, bodies: [{FLOOR}, {}]",
        stuff(friction),
        bodies.join(",\n")
    )
}

/// How far each body whose name ends so has come from where it is drawn.
fn travels(end: &Snapshot, ending: &str) -> impl Iterator<Item = Vector3<f64>> {
    let pairs = end.model.bodies.iter().zip(&end.bodies);
    pairs
        .filter(move |(drawn, _)| drawn.name.ends_with(ending))
        .map(|(drawn, now)| now.world_from_body.translation.vector - drawn.pose.translation.vector)
}

fn largest(errors: impl Iterator<Item = f64>) -> f64 {
    errors.fold(0.0, f64::max)
}

fn median(mut values: Vec<f64>) -> f64 {
    let middle = values.len() / 2;
    *values.select_nth_unstable_by(middle, f64::total_cmp).1
}

/// A number from −1 to 1 that looks random, and is the same on every run (SplitMix64).
pub fn scatter(index: usize) -> f64 {
    let mix = |bits: u64, shift: u32, factor: u64| (bits ^ (bits >> shift)).wrapping_mul(factor);
    let bits = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let bits = mix(
        mix(bits, 30, 0xbf58_476d_1ce4_e5b9),
        27,
        0x94d0_49bb_1331_11eb,
    );
    bits as i64 as f64 / i64::MAX as f64
}
