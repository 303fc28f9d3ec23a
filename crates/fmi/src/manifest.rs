//! The file that tells the library which scene to run.

use std::path::Path;

use serde::{Deserialize, Serialize};
use trunnion_session::Scene;
use trunnion_sim::Error;

use crate::Variable;

#[derive(Debug, Serialize, Deserialize)]
pub struct Manifest {
    /// The `guid` or `instantiationToken` of the model description.
    pub token: String,
    /// The scene's path within the resources.
    pub scene: String,
    /// Each as `NAME=EXPR`.
    pub overrides: Vec<String>,
    /// The index of each is its value reference.
    pub variables: Vec<Variable>,
}

impl Manifest {
    /// Its name within the resources.
    pub const FILE: &str = "trunnion.json";

    pub(crate) fn read(resources: &Path) -> Result<(Self, Scene), Error> {
        let file = resources.join(Self::FILE);
        let read = || Ok::<Self, std::io::Error>(serde_json::from_slice(&std::fs::read(&file)?)?);
        let manifest =
            read().map_err(|cause| format!("cannot read {}: {cause}", file.display()))?;
        let overrides = manifest.overrides.iter().map(|text| text.parse());
        let overrides = overrides.collect::<Result<Vec<_>, _>>()?;
        let scene = Scene::open(&resources.join(&manifest.scene), &overrides)?;
        Ok((manifest, scene))
    }
}
