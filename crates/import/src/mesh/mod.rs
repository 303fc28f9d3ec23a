//! From a file's triangles to sound solids.

mod mend;
mod solids;
mod surface;

use std::sync::Arc;
use std::time::SystemTime;

use trunnion_scene::{Problem, Severity, Source};

pub(crate) use mend::weld;
pub(crate) use solids::Solid;
pub(crate) use surface::{Surface, bounds, sides};

use crate::cache::Cache;
use crate::progress::Progress;
use crate::{Result, Up, Vector, format};

/// The solids of a mesh or a STEP file, in the file's own unit and axes.
#[derive(Debug)]
pub struct MeshFile {
    pub(crate) solids: Vec<Solid>,
    /// The length of the file's unit, if it states one.
    pub unit: Option<f64>,
    /// As the file states, or as is usual for its format.
    pub up: Up,
    /// What was mended, and what is doubtful.
    pub remarks: Vec<Problem>,
}

impl MeshFile {
    /// Reads and mends a file, unless that was done before and the file has not changed.
    pub fn read(file: &Source) -> Result<Arc<Self>> {
        static FILES: Cache<(Source, Option<SystemTime>), MeshFile> = Cache::new();
        FILES.get(
            (file.clone(), file.modified()),
            |(known, _)| known == file,
            || Self::new(file),
        )
    }

    fn new(file: &Source) -> Result<Self> {
        let _progress = Progress::start(format!("Reading {}", file_name(file)));
        let format::Contents {
            surface: soup,
            unit,
            up,
        } = format::read(file)?;
        let mut surface = mend::weld(&soup);
        let dropped = soup.triangles.len() - surface.triangles.len();
        drop(soup);
        let remark = |severity, message| Problem {
            severity,
            file: file.to_string(),
            ..Problem::error(message)
        };
        if surface.triangles.is_empty() {
            return Err(remark(Severity::Error, "it has no triangles".into()));
        }
        let (patches, rewound) = mend::wind(&mut surface);
        let (solids, turned) = solids::solids(&surface, &patches);

        let mut remarks = Vec::new();
        if dropped > 0 {
            remarks.push(remark(
                Severity::Note,
                format!("degenerate or repeated triangles were dropped: {dropped}"),
            ));
        }
        if rewound + turned > 0 {
            let count = rewound.abs_diff(turned).max(1);
            remarks.push(remark(
                Severity::Note,
                format!("triangles that faced inward were turned: {count}"),
            ));
        }
        let open = solids.iter().filter(|solid| !solid.closed);
        if let edges @ 1.. = open
            .map(|solid| solid.surface.border().len())
            .sum::<usize>()
        {
            let message = format!(
                "the mesh is open along {edges} edges, so its mass is an estimate: that of the solid \
                 with a lid on each hole, or failing that of its hull"
            );
            remarks
                .push(remark(Severity::Warning, message).advise("If you know its mass, give it."));
        }
        Ok(Self {
            solids,
            unit,
            up: up.unwrap_or_default(),
            remarks,
        })
    }

    /// How many separate solids it has.
    pub fn solids(&self) -> usize {
        self.solids.len()
    }

    pub fn triangles(&self) -> usize {
        self.solids
            .iter()
            .map(|solid| solid.surface.triangles.len())
            .sum()
    }

    /// The lowest and the highest corner of the box around it.
    pub fn bounds(&self) -> [Vector; 2] {
        bounds(self.solids.iter().flat_map(|solid| solid.surface.bounds()))
    }
}

/// The last part of a file's path.
pub fn file_name(file: &Source) -> String {
    file.to_string()
        .rsplit(['/', '\\', ':'])
        .next()
        .unwrap_or_default()
        .to_owned()
}

/// Numbers that are joined into sets.
pub(crate) struct Sets(Vec<u32>);

impl Sets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// The lowest number of the set that holds this one.
    pub fn find(&mut self, mut at: u32) -> u32 {
        while self.0[at as usize] != at {
            self.0[at as usize] = self.0[self.0[at as usize] as usize];
            at = self.0[at as usize];
        }
        at
    }

    pub fn join(&mut self, one: u32, other: u32) {
        let (one, other) = (self.find(one), self.find(other));
        self.0[one.max(other) as usize] = one.min(other);
    }
}
