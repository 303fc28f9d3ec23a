//! The sums of each face of a wall, and the world's list of such maps.

use std::sync::Arc;

use nalgebra::Vector3;

use super::faces::Faces;
use super::touch::FaceSums;
use crate::id::{BodyId, Slots};

/// What contacts have done to the faces of one body.
#[derive(Clone, Debug)]
pub struct WallMap {
    faces: Arc<Faces>,
    /// The body, or all the parts of a beam. Each has the body's frame.
    pub(crate) bodies: Vec<BodyId>,
    pub(crate) is_recording: bool,
    sums: Vec<FaceSums>,
    total: FaceSums,
    duration: f64,
}

impl WallMap {
    pub(crate) fn new(faces: Arc<Faces>) -> Self {
        // Otherwise the first step that records would stall to build it.
        faces.locator();
        Self {
            sums: vec![FaceSums::default(); faces.corners().len() + 1],
            faces,
            bodies: Vec::new(),
            is_recording: false,
            total: FaceSums::default(),
            duration: 0.0,
        }
    }

    /// Its faces.
    pub fn faces(&self) -> &Arc<Faces> {
        &self.faces
    }

    /// The body, or all the parts of a beam. The faces are in the frame of each.
    pub fn bodies(&self) -> &[BodyId] {
        &self.bodies
    }

    /// Whether the coming step counts.
    pub fn is_recording(&self) -> bool {
        self.is_recording
    }

    /// By face, and last those of what lies beyond the square of a plane.
    pub fn sums(&self) -> &[FaceSums] {
        &self.sums
    }

    /// The sum of all those.
    pub fn total(&self) -> &FaceSums {
        &self.total
    }

    /// The time over which they were taken, in seconds.
    pub fn duration(&self) -> f64 {
        self.duration
    }

    /// A sum over that time, as a mean. Zero before it has recorded.
    pub fn mean(&self, sum: f64) -> f64 {
        if self.duration > 0.0 {
            sum / self.duration
        } else {
            0.0
        }
    }

    /// The most of one of the sums that any face has for its area.
    pub fn highest(&self, part: impl Fn(&FaceSums) -> f64) -> f64 {
        let sums = self.sums.iter().map(part).take(self.faces.corners().len());
        let loaded = sums.enumerate().filter(|(_, sum)| *sum > 0.0);
        let densities = loaded.map(|(face, sum)| sum / self.faces.area(face));
        densities.fold(0.0, f64::max)
    }

    /// Adds to the sums of a face.
    pub fn add(&mut self, face: usize, sums: &FaceSums) {
        self.sums[face] += sums;
        self.total += sums;
    }

    /// Adds to the time over which the sums were taken.
    pub fn add_time(&mut self, seconds: f64) {
        self.duration += seconds;
    }
}

/// What a contact did to a wall, before its face is known.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WallLoad {
    pub map: u32,
    /// The point and the outward normal, in the body's frame.
    pub point: Vector3<f64>,
    pub normal: Vector3<f64>,
    pub sums: FaceSums,
}

/// The maps of a world.
#[derive(Clone, Debug, Default)]
pub(crate) struct Walls {
    pub maps: Slots<WallMap>,
    /// By body: the slot of its map, if that records. It ends with the last body that has one.
    recording: Vec<Option<u32>>,
}

impl Walls {
    pub fn any_recording(&self) -> bool {
        !self.recording.is_empty()
    }

    /// The slot of the map that records a body's contacts.
    #[inline(always)]
    pub fn map_of(&self, body: u32) -> Option<u32> {
        *self.recording.get(body as usize)?
    }

    /// Lists the bodies anew, after a change to the maps.
    pub fn find_recording(&mut self) {
        self.recording.clear();
        for (slot, map) in self.maps.iter().filter(|(_, map)| map.is_recording) {
            for body in &map.bodies {
                let length = self.recording.len().max(body.index() + 1);
                self.recording.resize(length, None);
                self.recording[body.index()] = Some(slot);
            }
        }
    }

    /// Books the loads of a step that was taken.
    pub fn record(&mut self, loads: &[WallLoad], step: f64) {
        for load in loads {
            let map = &mut self.maps[load.map];
            let face = map.faces.locator().find(&load.point, &load.normal);
            map.add(face, &load.sums);
        }
        for map in self.maps.values_mut().filter(|map| map.is_recording) {
            map.add_time(step);
        }
    }
}
