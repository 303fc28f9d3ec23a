//! `trunnion modes`: the natural frequencies of a scene at rest.

use std::path::PathBuf;

use clap::Args;
use trunnion_scene::format_number;
use trunnion_sim::{Error, Mode, write_row};

use crate::failure::{Failure, log};
use crate::output::{self, Output};
use crate::scene_args::{SceneArgs, start};

const EXAMPLES: &str = "\
Examples:
  trunnion modes mast.ron
  trunnion modes mast.ron --set load=1t --count 3 --csv -";

/// List the natural frequencies about the pose in which a scene comes to rest
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Modes {
    #[command(flatten)]
    scene: SceneArgs,
    /// The most modes to list, from the lowest
    #[arg(long = "count", value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u16).range(1..))]
    most: u16,
    /// Write the modes to this file, in hertz, or to standard output for -
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
}

impl Modes {
    pub fn execute(&self) -> Result<(), Failure> {
        self.scene.threads.install(|| self.run())
    }

    fn run(&self) -> Result<(), Failure> {
        let scene = self.scene.open()?;
        let simulation = start(&scene)?;
        output::check_paths(&scene, None, &self.csv)?;
        let csv = self.csv.as_deref().map(Output::create).transpose()?;
        let found = simulation
            .modes(self.most.into())
            .map_err(|error| match error {
                Error::Invalid(_) => Failure::bad_input(error),
                _ => Failure::runtime(error),
            })?;
        for warning in &found.warnings {
            log(format!("warning: {warning}"));
        }
        if found.modes.is_empty() {
            log("note: nothing vibrates: every motion is either held or free");
        }
        csv.map_or_else(|| print(&found.modes), |csv| write_csv(&found.modes, csv))
    }
}

fn print(modes: &[Mode]) -> Result<(), Failure> {
    Output::print(|sink| {
        writeln!(sink, "mode     frequency    damping  mostly")?;
        for (number, mode) in (1..).zip(modes) {
            let frequency = format_number(mode.frequency, 5);
            let (damping, motion) = (100.0 * mode.damping_ratio, &mode.description);
            writeln!(
                sink,
                "{number:4}  {frequency:>9} Hz  {damping:7.2} %  {motion}"
            )?;
        }
        Ok(())
    })
}

fn write_csv(modes: &[Mode], mut output: Output) -> Result<(), Failure> {
    output.write(|sink| writeln!(sink, "mode,frequency,damping_ratio"))?;
    for (number, mode) in (1..).zip(modes) {
        let row = [f64::from(number), mode.frequency, mode.damping_ratio];
        output.write(|sink| write_row::<&str>(sink, [], row))?;
    }
    output.finish()
}
