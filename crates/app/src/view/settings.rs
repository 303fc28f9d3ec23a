//! How the user has chosen to see the scene. None of it is saved with the scene.

use std::collections::BTreeSet;

use bevy::prelude::*;
use trunnion_scene::Model;

use super::snap::SnapSettings;

/// The label of the overlay that colours flexible bodies by their stress.
pub const STRESS: &str = "Stress";
/// Its colours at no stress, at half of the most, and at the most, in sRGB.
pub const STRESS_COLORS: [[u8; 3]; 3] = [[52, 110, 220], [240, 220, 80], [230, 45, 35]];

#[derive(Resource, Default)]
pub struct ViewSettings {
    /// The labels of the overlays that are switched on.
    pub overlays: BTreeSet<&'static str>,
    pub snaps: SnapSettings,
    /// The body that the camera moves with.
    pub follow: Option<String>,
}

/// The scene as the renderer has drawn it from the [`ViewCamera`](super::ViewCamera).
#[derive(Resource, Default)]
pub struct ViewportImage(pub Option<egui::TextureId>);

#[derive(
    Resource, Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize,
)]
pub enum Graphics {
    /// Plain under software rendering, else full.
    #[default]
    Automatic,
    /// Antialiasing, and soft shadows with a long range.
    Full,
    Plain,
}

/// What the user has asked to plot, beside the scene's probes.
#[derive(Resource, Default)]
pub struct PlottedSignals(pub Vec<String>);

impl PlottedSignals {
    pub fn add(&mut self, expression: String) {
        self.remove(&expression);
        self.0.insert(0, expression);
    }

    pub fn remove(&mut self, expression: &str) {
        self.0.retain(|other| other != expression);
    }

    /// Drops the expressions that do not compile in this scene.
    pub fn keep_known(&mut self, model: &Model) {
        self.0
            .retain(|expression| model.compile(expression).is_ok());
    }

    /// The newest first, then what measurements are compared with, and then the probes.
    pub fn expressions<'a>(&'a self, model: &'a Model) -> impl Iterator<Item = &'a str> {
        let probes = model.probes.iter().map(|probe| &*probe.name);
        let mut own: Vec<_> = self.0.iter().map(String::as_str).collect();
        for compared in model
            .measurements
            .iter()
            .filter_map(|it| it.compare.as_deref())
        {
            if !own.contains(&compared) && !probes.clone().any(|probe| probe == compared) {
                own.push(compared);
            }
        }
        own.into_iter()
            .chain(probes.filter(|probe| !self.0.iter().any(|own| own == probe)))
    }
}
