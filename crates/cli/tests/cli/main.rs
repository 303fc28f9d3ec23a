//! The command line, as a script sees it.

mod answers;
#[cfg(unix)]
mod completions;
mod import;
mod inspect;
mod run;
mod study;
mod window;

use std::process::Command;

use tempfile::TempDir;

/// A 2 kg load on a hoist that rises at `pace`, and a ball in free fall.
const HOIST: &str = r#"Scene(
    version: 1,
    parameters: [(name: "pace", value: "0.5 m/s")],
    solver: (step: "0.1 s"),
    bodies: [
        (name: "last", mass: 2, inertia: (xx: 1, yy: 1, zz: 1)),
        (name: "kula_å", position: (3, 0, 0), shapes: [(geometry: Sphere(radius: 0.1))]),
    ],
    joints: [(name: "lift", kind: Prismatic, base: "world", body: "last", drive: Speed(target: "pace"))],
    probes: [(name: "height", value: "last.z")],
)"#;

/// A heavy block on a light one, on which a few sweeps cannot converge.
const STACK: &str = r#"Scene(version: 1, bodies: [
    (name: "floor", fixed: true, shapes: [(geometry: Plane)]),
    (name: "light", position: (0, 0, 0.5), mass: 1, shapes: [(geometry: Box(size: (1, 1, 1)))]),
    (name: "heavy", position: (0, 0, 1.5), mass: 900, shapes: [(geometry: Box(size: (1, 1, 1)))]),
])"#;

/// A folder with a scene in `scene.ron`.
struct Bench(TempDir);

struct Outcome {
    status: i32,
    out: String,
    err: String,
}

impl Bench {
    fn new(scene: &str) -> Self {
        let folder = TempDir::new().unwrap();
        std::fs::write(folder.path().join("scene.ron"), scene).unwrap();
        Self(folder)
    }

    /// The arguments are split at spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_trunnion"));
        command
            .current_dir(self.0.path())
            .args(arguments.split(' '));
        command
    }

    fn call(&self, arguments: &str) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome {
            status: output.status.code().expect("no signal ended it"),
            out,
            err,
        }
    }

    fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.0.path().join(file)).unwrap()
    }
}

/// The cells under a heading. It fails unless the whole text is sound CSV.
fn column(text: &str, heading: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let index = reader
        .headers()
        .unwrap()
        .iter()
        .position(|found| found == heading)
        .expect("the heading");
    reader
        .records()
        .map(|record| record.unwrap()[index].to_owned())
        .collect()
}

fn last_number(text: &str, heading: &str) -> f64 {
    column(text, heading).last().unwrap().parse().unwrap()
}
