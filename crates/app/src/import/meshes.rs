//! The mesh files of the open scene: which have changed, and which are missing.

use std::sync::Arc;
use std::task::Waker;
use std::time::{Duration, SystemTime};

use nalgebra::Vector3;
use trunnion_scene::{Color, Geometry, Model, Source};
use trunnion_sim::import::Part;

use crate::editor::Background;

/// Between two looks at the files.
const PAUSE: Duration = Duration::from_millis(400);
const STAND_IN_SIZE: f64 = 0.2; // m
const STAND_IN_COLOR: Color = Color([235, 80, 200, 170]);

/// Each file, and when it had last been written as the model was made.
type Stamps = Vec<(Source, Option<SystemTime>)>;

pub struct Meshes {
    model: Arc<Model>,
    stamps: Arc<Stamps>,
    watching: Background<()>,
}

impl Meshes {
    pub fn new(waker: &Waker) -> Self {
        Self {
            model: Arc::default(),
            stamps: Arc::default(),
            watching: Background::new(waker),
        }
    }

    pub fn missing(&self) -> impl Iterator<Item = &Source> {
        let lost = self
            .stamps
            .iter()
            .filter(|stamp| matches!(stamp, (Source::Disk(_), None)));
        lost.map(|(file, _)| file)
    }

    /// Whether a file of this model has been written, has gone or has come back.
    pub fn have_changed(&mut self, model: &Arc<Model>) -> bool {
        if !Arc::ptr_eq(model, &self.model) {
            self.model = model.clone();
            let mut stamps = Stamps::new();
            for mesh in model
                .bodies
                .iter()
                .flat_map(|body| &body.shapes)
                .filter_map(|shape| shape.geometry.mesh())
            {
                if !stamps.iter().any(|(file, _)| *file == mesh.file) {
                    stamps.push((mesh.file.clone(), mesh.modified));
                }
            }
            if stamps != *self.stamps {
                self.stamps = Arc::new(stamps);
                self.watching.cancel();
            }
        }
        if !self.watching.is_busy() && !self.stamps.is_empty() {
            self.watch();
        }
        self.watching.poll().is_some()
    }

    /// Waits on another thread until the files differ and have stopped changing, or nobody cares.
    fn watch(&mut self) {
        let watched = Arc::downgrade(&self.stamps);
        self.watching.start(move || {
            let mut last = Stamps::new();
            while let Some(stamps) = watched.upgrade() {
                let now: Stamps = stamps
                    .iter()
                    .map(|(file, _)| (file.clone(), file.modified()))
                    .collect();
                if now != *stamps && now == last {
                    return;
                }
                last = now;
                std::thread::sleep(PAUSE);
            }
        });
    }
}

/// The model with a box for each mesh that cannot be read, so that the rest can be seen. It may
/// have to read them all.
pub fn with_stand_ins(mut model: Arc<Model>) -> Arc<Model> {
    for (id, body) in Arc::clone(&model).bodies.entries() {
        for (index, shape) in body.shapes.iter().enumerate() {
            if shape
                .geometry
                .mesh()
                .is_some_and(|mesh| Part::of(mesh).is_err())
            {
                let shape = Arc::make_mut(&mut model).shape_mut(id, index);
                shape.geometry = Geometry::Box {
                    size: Vector3::repeat(STAND_IN_SIZE),
                };
                shape.color = Some(STAND_IN_COLOR);
            }
        }
    }
    model
}
