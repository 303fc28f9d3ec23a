//! `trunnion fmu`: exports a scene for co-simulation.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use trunnion_fmu::Version;

use crate::failure::{Failure, log};
use crate::scene_args::SceneArgs;

const EXAMPLES: &str = "\
Examples:
  trunnion fmu gate.ron --out gate.fmu
  trunnion fmu gate.ron --out gate.fmu --fmi 2 --probe pivot.position --probe pivot.effort";

/// Export a scene as an FMU for co-simulation, with its inputs, parameters and probes
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Fmu {
    #[command(flatten)]
    scene: SceneArgs,
    /// The FMU to write
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// The version of the standard
    #[arg(long, value_name = "VERSION", default_value = "3")]
    fmi: Standard,
    /// An expression for an output [default: the scene's own probes]
    #[arg(long = "probe", value_name = "EXPR", allow_hyphen_values = true)]
    probes: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Standard {
    #[value(name = "2", alias = "2.0")]
    Two,
    #[value(name = "3", alias = "3.0")]
    Three,
}

impl Fmu {
    pub fn execute(&self) -> Result<(), Failure> {
        self.scene.threads.install(|| self.export())
    }

    fn export(&self) -> Result<(), Failure> {
        let scene = self.scene.open()?;
        let version = match self.fmi {
            Standard::Two => Version::Fmi2,
            Standard::Three => Version::Fmi3,
        };
        trunnion_fmu::export(&scene, &self.out, version, &self.probes)?;
        trunnion_sim::warnings(&scene).iter().for_each(log);
        if self.probes.is_empty() && scene.model().probes.is_empty() {
            log("warning: the FMU has no outputs. Add probes to the scene, or give --probe.");
        }
        Ok(())
    }
}
