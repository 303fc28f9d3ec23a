//! The examples and the library of parts that are compiled into the program.
//!
//! Open one as a [`Source::BuiltIn`](crate::Source::BuiltIn), or place it as `builtin:parts/wheel.ron`.

/// Each file of the `scenes` folder: its path there, and its text.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/scenes.rs"));

/// The paths of the example scenes, in alphabetical order.
pub fn examples() -> impl Iterator<Item = &'static str> {
    paths().filter(|path| path.ends_with(".ron") && !path.starts_with("parts/"))
}

/// The paths of the library's components, in alphabetical order.
pub fn parts() -> impl Iterator<Item = &'static str> {
    paths().filter(|path| path.starts_with("parts/"))
}

/// The text of the file at this path.
pub fn text(path: &str) -> Option<&'static str> {
    FILES.iter().find(|file| file.0 == path).map(|file| file.1)
}

pub(crate) fn paths() -> impl Iterator<Item = &'static str> {
    FILES.iter().map(|file| file.0)
}
