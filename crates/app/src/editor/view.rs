//! How the user has chosen to see the scene. None of it is saved with the scene.

use std::collections::BTreeSet;

use trunnion_scene::{Model, Source};

#[derive(Clone, Debug, PartialEq)]
pub enum ViewCommand {
    /// Brings these parts into the picture, or with none the whole scene.
    Frame(Vec<String>),
    /// Makes the camera travel with a body, or stand still.
    Follow(Option<String>),
    Overlay(Overlay, bool),
    Graphics(Graphics),
    /// Puts the tool down, and gives the selection these handles.
    Handles(Handles),
    /// Takes up the tool with this label, or puts the tool down.
    Tool(Option<&'static str>),
    /// Takes up the tool that places this file as a component.
    Place(Source),
    Snaps(Snaps),
}

/// What can be drawn over the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Overlay {
    Contacts,
    JointForces,
    CentersOfMass,
    CollisionShapes,
    Pieces,
    Stability,
}

impl Overlay {
    pub const ALL: [Self; 6] = [
        Self::Contacts,
        Self::JointForces,
        Self::CentersOfMass,
        Self::CollisionShapes,
        Self::Pieces,
        Self::Stability,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::Contacts => "Contact forces",
            Self::JointForces => "Joint forces and torques",
            Self::CentersOfMass => "Centres of mass",
            Self::CollisionShapes => "Collision shapes",
            Self::Pieces => "Convex pieces of meshes",
            Self::Stability => "Stability",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Graphics {
    /// Plain where the processor has to do the drawing, else full.
    #[default]
    Automatic,
    /// Smoothed outlines and soft, far-reaching shadows.
    Full,
    Plain,
}

/// What the handles on the selected body do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Handles {
    #[default]
    Move,
    Rotate,
}

/// What to do about the look of the selection. Hidden bodies still take part in the run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Showing {
    Hide,
    /// Hides all else but the ground.
    Isolate,
    SeeThrough,
    /// Undoes the others, for all bodies.
    All,
}

/// What the pointer snaps to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Snaps {
    pub on: bool,
    /// Without one, the step follows the zoom.
    pub length: Option<f64>,
    pub angle: f64,
}

impl Default for Snaps {
    fn default() -> Self {
        Self {
            on: true,
            length: None,
            angle: 15_f64.to_radians(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct View {
    pub overlays: BTreeSet<Overlay>,
    pub graphics: Graphics,
    pub handles: Handles,
    /// The label of the tool in hand.
    pub tool: Option<&'static str>,
    /// The file that was last chosen to be placed.
    pub component: Option<Source>,
    pub snaps: Snaps,
    /// The body that the camera travels with.
    pub follow: Option<String>,
    pub framing: Framing,
}

/// The latest request to bring parts into the picture.
#[derive(Clone, Debug, Default)]
pub struct Framing {
    /// Counts the requests, so that the viewport serves each once.
    pub serial: u64,
    pub parts: Vec<String>,
    /// The scene has just been opened, and may say where the camera stands.
    pub opening: bool,
}

impl View {
    /// Takes the first look at a scene.
    pub fn open(&mut self, model: &Model) {
        self.follow = model
            .view
            .follow
            .map(|body| model.bodies[body].name.to_string());
        self.tool = None;
        self.frame(Vec::new(), true);
    }

    fn frame(&mut self, parts: Vec<String>, opening: bool) {
        let serial = self.framing.serial + 1;
        self.framing = Framing {
            serial,
            parts,
            opening,
        };
    }

    pub fn apply(&mut self, command: ViewCommand) {
        match command {
            ViewCommand::Frame(parts) => self.frame(parts, false),
            ViewCommand::Follow(body) => self.follow = body,
            ViewCommand::Overlay(overlay, true) => _ = self.overlays.insert(overlay),
            ViewCommand::Overlay(overlay, false) => _ = self.overlays.remove(&overlay),
            ViewCommand::Graphics(graphics) => self.graphics = graphics,
            ViewCommand::Handles(handles) => (self.handles, self.tool) = (handles, None),
            ViewCommand::Place(file) => {
                (self.tool, self.component) = (Some(crate::tools::PLACE.label), Some(file));
            }
            ViewCommand::Snaps(snaps) => self.snaps = snaps,
            ViewCommand::Tool(tool) => self.tool = tool,
        }
    }
}
