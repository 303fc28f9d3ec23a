//! The pressure on a bin's wall, beside Janssen's law.

use trunnion_tests::janssen::Bin;

use crate::common::Figures;

/// Prints a table, and draws nothing.
pub fn wall_pressure() -> Figures {
    let bin = Bin {
        diameter: 10.0,
        height: 52.0,
        wall_friction: 0.2,
        duration: 2.0,
    };
    let profile = bin.measure(1);
    let fitted = profile.fitted_ratio();
    println!(
        "Bulk density {:.0} kg/m³. Wall and floor carry {:.4} of the weight.\n",
        profile.bulk_density, profile.carried
    );
    println!(
        "| Depth, m | Pressure, Pa | Janssen, `K` = 0.5 | `K` = {fitted} | Shear over pressure |"
    );
    println!("| --- | --- | --- | --- | --- |");
    for band in &profile.bands {
        let [low, high] = [0.5, fitted].map(|ratio| profile.janssen(band.depth, ratio));
        let (depth, pressure, friction) = (band.depth, band.pressure, band.shear / band.pressure);
        println!("| {depth:.1} | {pressure:.0} | {low:.0} | {high:.0} | {friction:.3} |");
    }
    Vec::new()
}
