//! `trunnion._core`, the compiled part of the Python package. `python/trunnion/_core.pyi` has its types.

mod address;
mod analysis;
mod arguments;
mod failure;
mod import;
mod results;
mod scene;
mod simulation;
mod value;
mod window;
mod work;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    use crate::{
        analysis::{drop_test, export_fmu, study},
        results::{chart, png},
        scene::Scene,
        simulation::Simulation,
        window::{Window, connect},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
