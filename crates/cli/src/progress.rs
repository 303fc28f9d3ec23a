//! Stepping for a while: a progress bar on a terminal, and a clean stop on Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use trunnion_sim::Simulation;

use crate::failure::Failure;

const TEMPLATE: &str = "{wide_bar} {percent:>3}%  step {pos} of {len}, {eta} left";
const REDRAW: Duration = Duration::from_millis(200);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Takes `steps` steps and calls `after_step` after each. The bar, if `visible`, goes to standard
/// error, and only if that is a terminal.
pub fn advance(
    simulation: &mut Simulation,
    steps: u64,
    visible: bool,
    mut after_step: impl FnMut(&Simulation) -> Result<(), Failure>,
) -> Result<(), Failure> {
    // Without the handler Ctrl-C still ends the run, only less tidily. A second one ends it at
    // once.
    let _ = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
    });
    let bar = Some(ProgressBar::new(steps))
        .filter(|bar| visible && !bar.is_hidden())
        .map(|bar| {
            let style = ProgressStyle::with_template(TEMPLATE).unwrap_or_else(|_| bar.style());
            let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
            bar.enable_steady_tick(REDRAW);
            bar
        });

    for _ in 0..steps {
        if INTERRUPTED.load(Ordering::Relaxed) {
            return Err(Failure::Interrupted(format!(
                "interrupted at t = {} s",
                simulation.time()
            )));
        }
        simulation.step().map_err(Failure::halted)?;
        after_step(simulation)?;
        if let Some(bar) = &bar {
            bar.inc(1);
        }
    }
    Ok(())
}
