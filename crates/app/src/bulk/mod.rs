//! How emitted parts are shown, which one is chosen, and the drop test.

mod palette;
#[cfg(test)]
mod tests;
mod trails;

use std::sync::Arc;
use std::task::Waker;

use trunnion_scene::{Model, Name, ZoneId};
use trunnion_sim::bulk::{DropTest, Interest, PartId, PartState, RestingPoses};
use trunnion_sim::{Simulation, Snapshot};

pub use self::palette::{Palette, SPEEDS, grip_colour, pose_colour};
use self::trails::Trails;
use crate::editor::Background;
use crate::figures::{Figures, Ray};
use crate::run::{Run, RunCommand};
use crate::widgets::explain;

#[derive(Clone, Debug, PartialEq)]
pub enum BulkCommand {
    Show(Display),
    /// Runs the drop test on the body or component of this name.
    Drop(Name),
}

/// What the user has chosen to see. None of it is saved with the scene.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Display {
    pub colouring: Colouring,
    pub section: Option<Section>,
    pub trails: bool,
    pub chains: bool,
    /// The phase, from 0 to 1, at which a vibrating scene is drawn.
    pub strobe: Option<f64>,
    /// The zone that the Feeder panel shows, and whose poses colour the parts.
    pub zone: Option<ZoneId>,
    /// The part that was clicked last.
    pub chosen: Option<PartId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Colouring {
    #[default]
    Material,
    Speed,
    Kind,
    Orientation,
    Grip,
}

impl Colouring {
    pub const ALL: [Self; 5] = [
        Self::Material,
        Self::Speed,
        Self::Kind,
        Self::Orientation,
        Self::Grip,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::Material => "Material",
            Self::Speed => "Speed",
            Self::Kind => "Kind",
            Self::Orientation => "Orientation",
            Self::Grip => "Stick, slip, hop",
        }
    }
}

/// A plane square to one of the world's axes, with everything on one side of it cut away.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Section {
    pub axis: usize,
    pub at: f64,
    /// 1 cuts away what lies above `at`, and −1 what lies below.
    pub side: f64,
}

impl Display {
    /// Whether the section plane leaves this point.
    pub fn keeps(&self, point: &[f64; 3]) -> bool {
        self.section
            .is_none_or(|cut| (point[cut.axis] - cut.at) * cut.side <= 0.0)
    }

    pub fn shows(&self, part: &PartState) -> bool {
        self.keeps(&part.world_from_body.translation.vector.data.0[0])
    }

    /// The chosen zone, or else the last that has poses, or else the first.
    pub fn zone_in(&self, model: &Model) -> Option<ZoneId> {
        let sorting = model
            .zones
            .entries()
            .filter(|(_, zone)| !zone.poses.is_empty());
        let usual = sorting.last().or(model.zones.entries().next());
        self.zone
            .filter(|&id| model.zones.get(id).is_some())
            .or(usual.map(|(id, _)| id))
    }
}

pub struct Bulk {
    pub display: Display,
    pub trails: Trails,
    /// The speed at the red end of the colours.
    pub top_speed: f64,
    /// The last drop test: of which part, and what it found.
    pub dropped: Option<(Name, Result<RestingPoses, String>)>,
    dropping: Background<(Name, Result<RestingPoses, String>)>,
    interest: Interest,
    /// Of the snapshot that was last taken in.
    serial: u64,
}

impl Bulk {
    pub fn new(waker: &Waker) -> Self {
        Self {
            display: Display::default(),
            trails: Trails::default(),
            top_speed: 1.0,
            dropped: None,
            dropping: Background::new(waker),
            interest: Interest::default(),
            serial: 0,
        }
    }

    /// Forgets what belonged to the last scene.
    pub fn open(&mut self) {
        (self.display, self.dropped) = Default::default();
        self.dropping.cancel();
    }

    pub fn is_dropping(&self) -> bool {
        self.dropping.is_busy()
    }

    pub fn apply(&mut self, command: BulkCommand, model: &Arc<Model>, run: &mut Run) {
        match command {
            BulkCommand::Show(display) => self.display = display,
            BulkCommand::Drop(part) => {
                let model = model.clone();
                self.dropping
                    .start(move || (part.clone(), drop_test(model, &part)));
            }
        }
        self.ask(run);
    }

    /// Takes in a new snapshot, and the result of a drop test.
    pub fn receive(&mut self, run: &mut Run) {
        if let Some(Ok(found)) = self.dropping.poll() {
            self.dropped = Some(found);
        }
        if let Some(snapshot) = run.snapshot.as_ref().filter(|_| self.serial != run.serial) {
            self.trails.follow(self.display.trails.then_some(snapshot));
            if self.display.colouring == Colouring::Speed {
                self.top_speed = palette::fitted(self.top_speed, &snapshot.bulk.parts);
            }
            self.serial = run.serial;
            self.ask(run);
        }
    }

    /// Tells the run what its snapshots must hold, if that has changed.
    fn ask(&mut self, run: &mut Run) {
        let (display, model) = (&self.display, run.snapshot.as_ref().map(|now| &now.model));
        let sorts = display.colouring == Colouring::Orientation;
        let interest = Interest {
            grips: display.colouring == Colouring::Grip,
            chains: display.chains,
            poses_of: model
                .filter(|_| sorts)
                .and_then(|model| display.zone_in(model)),
            strobe: display.strobe,
            followed: display.chosen,
        };
        if std::mem::replace(&mut self.interest, interest) != interest {
            run.apply(RunCommand::WatchBulk(interest));
        }
    }

    /// The first emitted part that a ray meets, and how far away.
    pub fn pick(&self, figures: &Figures, snapshot: &Snapshot, ray: Ray) -> Option<(PartId, f64)> {
        let figures: Vec<_> = figures.iter().collect();
        let shown = snapshot
            .bulk
            .parts
            .iter()
            .filter(|part| self.display.shows(part));
        let hits = shown.filter_map(|part| {
            let mut local = ray.transformed(&part.world_from_body.inverse());
            local.origin /= part.scale;
            let hits = figures.get(part.sample.index())?.hits(local);
            let distance = hits.map(|(_, distance)| distance).reduce(f64::min)?;
            Some((part.id, distance * part.scale))
        });
        hits.min_by(|a, b| a.1.total_cmp(&b.1))
    }
}

fn drop_test(model: Arc<Model>, part: &str) -> Result<RestingPoses, String> {
    let simulation = Simulation::new(model).map_err(|problems| explain(&problems[0]))?;
    let found = DropTest::default().run(&simulation, part);
    found.map_err(|problem| explain(&problem))
}
