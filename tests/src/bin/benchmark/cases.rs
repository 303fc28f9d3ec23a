//! The scenes, and what must hold in each for its time to count.

use std::sync::Arc;

use nalgebra::Vector3;
use trunnion_scene::{Document, Model, Override};
use trunnion_tests::{FLOOR, block, stuff};

use crate::spheres::{bed, pack, pile};

#[derive(Clone, Copy)]
pub struct Case {
    pub name: &'static str,
    pub build: fn(usize) -> Trial,
}

const fn case(name: &'static str, build: fn(usize) -> Trial) -> Case {
    Case { name, build }
}

pub const ALL: [Case; 7] = [
    case("pile", pile),
    case("pack", pack),
    case("wall", wall),
    case("fleet", fleet),
    case("bed", bed),
    case("silo", silo),
    case("reactor", reactor),
];

/// A case at one size.
pub struct Trial {
    pub scene: Scene,
    pub duration: f64,
    pub judge: Judge,
}

type Judge = Box<dyn Fn(&End) -> Vec<Check>>;

pub enum Scene {
    Text(String),
    /// An example's file, and its settings with spaces between.
    Example(&'static str, String),
}

impl Scene {
    /// Nothing sleeps, or a settled scene would cost no time.
    pub fn of(step: f64, fields: &str) -> Self {
        let solver = format!("solver: (step: {step}, sleep: false)");
        Self::Text(format!("Scene(version: 1, {solver}, {fields})"))
    }

    pub fn open(&self, settings: &[Override]) -> Document {
        let (mut document, own) = match self {
            Self::Text(text) => (Document::from_text(text), ""),
            Self::Example(name, own) => {
                let example = Document::open(&*format!("builtin:{name}"));
                (example.expect("the example is built in"), &**own)
            }
        };
        let own = own
            .split_whitespace()
            .map(|own| own.parse().expect("it is a setting"));
        let settings: Vec<_> = own.chain(settings.iter().cloned()).collect();
        if !settings.is_empty() {
            document.set_overrides(&settings);
        }
        document
    }
}

/// How a run ended, on whichever engine.
pub struct End {
    pub model: Arc<Model>,
    /// One for each of the model's bodies.
    pub bodies: Vec<Motion>,
    /// The mean force on the fixed bodies over the last tenth of the run. Peers are not asked for it.
    pub load: Option<f64>,
    /// The deepest overlap that Trunnion's last step found, in metres.
    pub overlap: f64,
}

/// Of a centre of mass.
pub struct Motion {
    pub centre: Vector3<f64>,
    pub travel: Vector3<f64>,
    pub velocity: Vector3<f64>,
}

/// The name of an error, its size, and the most that it may be.
pub struct Check(pub &'static str, pub f64, pub f64);

impl Check {
    pub fn holds(&self) -> bool {
        self.1 <= self.2
    }

    /// For a table, with those that fail in bold.
    pub fn list(checks: &[Self]) -> String {
        let spell = |check: &Self| match check {
            Self(name, error, _) if check.holds() => format!("{name} {error:.1e}"),
            Self(name, error, limit) => format!("**{name} {error:.1e} fails {limit:e}**"),
        };
        checks.iter().map(spell).collect::<Vec<_>>().join(", ")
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
    let judge = |end: &End| {
        let shifts = travels(end, "").map(|travel| travel.norm());
        vec![Check("shift", largest(shifts), 2e-3)]
    };
    Trial {
        scene: Scene::of(0.005, &on_floor(0.6, cubes)),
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
    let judge = |end: &End| {
        let error = |axis: usize, right: f64| {
            largest(travels(end, "pallet").map(|travel| (travel[axis] - right).abs()))
        };
        vec![
            Check("lift", error(2, 0.3 - 0.02), 1e-3),
            Check("travel", error(0, 0.5), 1e-2),
        ]
    };
    Trial {
        scene: Scene::of(0.005, &fields),
        duration: 2.0,
        judge: Box::new(judge),
    }
}

fn silo(count: usize) -> Trial {
    let papers = "diameter=3.5 friction=0.6 solver.method=GaussSeidel solver.iterations=140";
    pebbles("silo.ron", &format!("count={count} opens=1 {papers}"), 1.5)
}

fn reactor(count: usize) -> Trial {
    pebbles("pebble_bed.ron", &format!("count={count}"), 2.5)
}

/// An example with spheres of 60 mm, at the papers' step. Its overlap is reported, and has no limit.
fn pebbles(file: &'static str, settings: &str, duration: f64) -> Trial {
    Trial {
        scene: Scene::Example(
            file,
            format!("{settings} solver.step=0.01 solver.sleep=false"),
        ),
        duration,
        judge: Box::new(|end| vec![Check("overlap", end.overlap / 0.06, f64::INFINITY)]),
    }
}

pub fn on_floor(friction: f64, bodies: impl Iterator<Item = String>) -> String {
    let bodies: Vec<_> = bodies.collect();
    format!(
        "{}, bodies: [{FLOOR}, {}]",
        stuff(friction),
        bodies.join(",\n")
    )
}

/// How far each body whose name ends so has come from where it is drawn.
fn travels(end: &End, ending: &str) -> impl Iterator<Item = Vector3<f64>> {
    let pairs = end.model.bodies.iter().zip(&end.bodies);
    pairs
        .filter(move |(drawn, _)| drawn.name.ends_with(ending))
        .map(|(_, now)| now.travel)
}

pub fn largest(errors: impl Iterator<Item = f64>) -> f64 {
    errors.fold(0.0, f64::max)
}
