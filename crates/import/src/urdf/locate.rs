//! Finds the file that a URDF model means by a path.

use std::path::{Path, PathBuf};

use trunnion_scene::Source;

/// A package is looked for in and around the model's folder, whatever that is called, and then
/// where ROS would look.
pub fn mesh(written: &str, model: &Source) -> Option<Source> {
    let Source::Disk(model) = model else {
        return None;
    };
    let (model, written) = (
        std::path::absolute(model).ok()?,
        written.trim().replace('\\', "/"),
    );
    let found = match written.split_once("://") {
        Some(("package" | "model", inside)) => {
            let rest = inside.split_once('/').map_or(inside, |(_, rest)| rest);
            let near = model
                .ancestors()
                .skip(1)
                .flat_map(|folder| [find(folder, inside), find(folder, rest)]);
            let installed = [("ROS_PACKAGE_PATH", ""), ("AMENT_PREFIX_PATH", "share")]
                .into_iter()
                .flat_map(|(name, below)| {
                    let folders = std::env::var_os(name).unwrap_or_default();
                    std::env::split_paths(&folders)
                        .map(|folder| find(&folder.join(below), inside))
                        .collect::<Vec<_>>()
                });
            near.chain(installed).flatten().next()
        }
        Some(("file", path)) => find(model.parent()?, path),
        _ => model
            .ancestors()
            .skip(1)
            .take(2)
            .find_map(|folder| find(folder, &written)),
    };
    found.map(Source::Disk)
}

/// The file at a path from a folder, in any letter case, as on the system that wrote the path.
fn find(folder: &Path, path: &str) -> Option<PathBuf> {
    let step = |folder: PathBuf, name: &std::ffi::OsStr| {
        let alike = || {
            let mut entries = folder.read_dir().ok()?.flatten();
            entries
                .find(|entry| entry.file_name().eq_ignore_ascii_case(name))
                .map(|entry| entry.path())
        };
        Some(folder.join(name))
            .filter(|exact| exact.exists())
            .or_else(alike)
    };
    Path::new(path)
        .iter()
        .try_fold(folder.to_owned(), step)
        .filter(|file| file.is_file())
}
