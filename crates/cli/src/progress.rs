//! Stepping for a while: a progress bar on a terminal, and a clean stop on Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::failure::Failure;

const TEMPLATE: &str = "{wide_bar} {percent:>3}%  {prefix} {pos} of {len}, {eta} left";
const REDRAW: Duration = Duration::from_millis(200);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C only sets this flag. A second one ends the program at once.
pub fn interruption() -> &'static AtomicBool {
    // Without the handler Ctrl-C still ends the run, only less tidily.
    let _ = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
    });
    &INTERRUPTED
}

/// A bar that counts steps or runs on standard error, if that is a terminal.
pub fn bar(noun: &'static str, count: u64) -> Option<ProgressBar> {
    let bar = Some(ProgressBar::new(count)).filter(|bar| !bar.is_hidden())?;
    let style = ProgressStyle::with_template(TEMPLATE).unwrap_or_else(|_| bar.style());
    let bar = bar
        .with_style(style)
        .with_prefix(noun)
        .with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(REDRAW);
    Some(bar)
}

/// Calls `step` until it gives no more. It returns the time that it has reached, and is expected
/// to do so `steps` times.
pub fn advance(
    steps: u64,
    visible: bool,
    mut step: impl FnMut() -> Result<Option<f64>, Failure>,
) -> Result<(), Failure> {
    let interrupted = interruption();
    let bar = visible.then(|| bar("step", steps)).flatten();
    while let Some(time) = step()? {
        if interrupted.load(Ordering::Relaxed) {
            return Err(Failure::Interrupted(format!("interrupted at t = {time} s")));
        }
        bar.iter().for_each(|bar| bar.inc(1));
    }
    Ok(())
}
