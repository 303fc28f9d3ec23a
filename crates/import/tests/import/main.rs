//! Small files with the traits of real ones, and the right answers from geometry.

mod assemblies;
mod damage;
mod drawings;
mod formats;
mod pieces;
mod repair;
mod simple;
mod step;
mod urdf;
mod xacro;

use std::sync::Arc;

use tempfile::TempDir;
use trunnion_import::{Import, MeshAsset, MeshFile, MeshOptions};
use trunnion_scene::{Diagnostic, Document, Mesh, Severity, Source};

type Triangle = [[f64; 3]; 3];

/// An angle iron's section. Its area is 1900.
const ANGLE: [[f64; 2]; 6] = [
    [10.0, 10.0],
    [10.0, 100.0],
    [0.0, 100.0],
    [0.0, 0.0],
    [100.0, 0.0],
    [100.0, 10.0],
];

/// A file in a folder of its own.
struct Sample {
    folder: TempDir,
    file: Source,
}

impl Sample {
    fn new(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        Self {
            folder,
            file: path.into(),
        }
    }

    fn of(triangles: &[Triangle]) -> Self {
        Self::new("part.STL", binary_stl(triangles))
    }

    fn read(&self) -> Arc<MeshFile> {
        MeshFile::read(&self.file).unwrap()
    }

    fn part(&self) -> Arc<MeshAsset> {
        MeshAsset::load(&Mesh::new(self.file.clone())).unwrap()
    }

    fn volume(&self) -> f64 {
        self.part().mass.mass
    }

    /// With another file, at a path from the folder.
    fn with(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let path = self.folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
        self
    }

    /// The scene that it becomes, as one body or as a body for each solid.
    fn scene(&self, split: bool) -> Document {
        let mut scene = Document::default();
        let options = MeshOptions {
            split,
            ..MeshOptions::proposed(&self.read())
        };
        let import = Import::mesh(&self.file, &options, &scene.location()).unwrap();
        scene.apply(import.edit(&scene).unwrap()).unwrap();
        assert_eq!(scene.problems(), []);
        scene
    }

    /// The colour of each shape of its body.
    fn colors(&self) -> Vec<String> {
        let scene = self.scene(false);
        let shapes = scene
            .model()
            .bodies
            .iter()
            .filter(|body| !body.fixed)
            .flat_map(|body| &body.shapes);
        shapes
            .map(|shape| {
                shape
                    .color
                    .map(|color| color.to_string())
                    .unwrap_or_default()
            })
            .collect()
    }

    fn problem(&self) -> Diagnostic {
        MeshFile::read(&self.file).unwrap_err()
    }
}

fn binary_stl(triangles: &[Triangle]) -> Vec<u8> {
    let mut bytes = format!("{:80}", "solid, though binary").into_bytes();
    bytes.extend((triangles.len() as u32).to_le_bytes());
    for triangle in triangles {
        bytes.extend([0; 12]);
        bytes.extend(
            triangle
                .as_flattened()
                .iter()
                .flat_map(|&x| (x as f32).to_le_bytes()),
        );
        bytes.extend([0; 2]);
    }
    bytes
}

/// Over an anticlockwise outline that its first corner sees whole.
fn prism(outline: &[[f64; 2]], [low, high]: [f64; 2]) -> Vec<Triangle> {
    let at = |corner: usize, z| {
        [
            outline[corner % outline.len()][0],
            outline[corner % outline.len()][1],
            z,
        ]
    };
    let ends = (2..outline.len()).flat_map(|i| {
        [
            [at(0, high), at(i - 1, high), at(i, high)],
            [at(0, low), at(i, low), at(i - 1, low)],
        ]
    });
    let walls = (0..outline.len()).flat_map(|i| {
        [
            [at(i, low), at(i + 1, low), at(i + 1, high)],
            [at(i, low), at(i + 1, high), at(i, high)],
        ]
    });
    ends.chain(walls).collect()
}

fn cube(low: f64, high: f64) -> Vec<Triangle> {
    prism(
        &[[low, low], [high, low], [high, high], [low, high]],
        [low, high],
    )
}

/// With radii of 3 and 1, so that its volume tends to 6π².
fn torus(steps: usize) -> Vec<Triangle> {
    let at = |i: usize, j: usize| {
        let [u, v] =
            [i, j].map(|step| std::f64::consts::TAU * (step % steps) as f64 / steps as f64);
        [
            (3.0 + v.cos()) * u.cos(),
            (3.0 + v.cos()) * u.sin(),
            v.sin(),
        ]
    };
    let cells = (0..steps).flat_map(|i| (0..steps).map(move |j| (i, j)));
    cells
        .flat_map(|(i, j)| {
            [
                [at(i, j), at(i + 1, j), at(i + 1, j + 1)],
                [at(i, j), at(i + 1, j + 1), at(i, j + 1)],
            ]
        })
        .collect()
}

#[track_caller]
fn assert_close(value: f64, right: f64, share: f64) {
    assert!(
        (value - right).abs() <= share * right.abs(),
        "{value} is not {right}"
    );
}

#[track_caller]
fn assert_says(problem: &Diagnostic, line: Option<usize>, words: &str) {
    assert!(
        problem.line == line && problem.to_string().contains(words),
        "{problem}"
    );
}
