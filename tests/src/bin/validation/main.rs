//! Repeats the papers' experiments, draws the plots of `docs/validation.md`, and prints where each curve ends.

mod forklift;
mod packing;

use std::{fs, io, path::Path, thread};

/// The papers' method: every solve starts from zero, and each step's velocities close every gap.
const AS_PUBLISHED: [&str; 2] = ["solver.warm_start=0", "solver.stabilization=Factor"];

fn main() -> io::Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/images");
    fs::create_dir_all(&folder)?;
    let experiments = [
        packing::convergence,
        packing::overlap,
        forklift::joint_error,
    ];
    for running in experiments.map(thread::spawn) {
        for (name, chart) in running.join().expect("the experiment runs to its end") {
            fs::write(folder.join(format!("{name}.svg")), chart.to_string())?;
            println!("{name}.svg: {}", chart.title);
            for (label, points) in &chart.curves {
                let (x, y) = points.last().copied().unwrap_or_default();
                let most = points.iter().map(|point| point.1).fold(0.0, f64::max);
                println!("    {label:<28} {y:.1e} at {x:.0}, at most {most:.1e}");
            }
        }
    }
    Ok(())
}
