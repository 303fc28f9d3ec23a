//! Reads parts and models from other programs: meshes, STEP solids, DXF outlines and URDF robots.
//!
//! - A [`MeshFile`] holds a file's triangles, repaired and sorted into solids.
//! - A [`MeshAsset`] is what a scene's `Mesh` record makes of them: a surface, a mass, convex
//!   [`Pieces`] and a [`SimpleShape`]. Both are cached.
//! - An [`Import`] holds the records that put a file into a scene.

mod asset;
mod cache;
mod convex;
mod deprecated;
mod format;
mod mesh;
mod mesh_file;
mod progress;
mod records;
mod simple;
mod size_limits;
mod types;
mod urdf;

pub use asset::MeshAsset;
pub use convex::Pieces;
#[allow(deprecated)]
pub use deprecated::{Format, Part, limits};
pub use format::{FileFormat, Up, dependencies, file_name};
pub use mesh::FailedFace;
pub use mesh_file::MeshFile;
pub use progress::{Job, jobs};
pub use records::{Import, MeshOptions, UNITS, pack};
pub use simple::{Form, SimpleShape, Simplification};
pub use size_limits::{MAX_DEPTH, MAX_FILE_BYTES, MAX_LINKS, MAX_PIECES, MAX_TRIANGLES};
