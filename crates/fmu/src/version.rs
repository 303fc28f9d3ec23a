//! The versions of the standard, and where each keeps its library.

use std::env::consts::{ARCH, DLL_EXTENSION, OS};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    Fmi2,
    Fmi3,
}

impl Version {
    /// The path within the FMU of the library for this platform.
    pub(crate) fn library_path(self, identifier: &str) -> String {
        let platform = match (self, OS) {
            (Self::Fmi2, "windows") => format!("win{}", usize::BITS),
            (Self::Fmi2, "macos") => format!("darwin{}", usize::BITS),
            (Self::Fmi2, os) => format!("{os}{}", usize::BITS),
            (Self::Fmi3, "macos") => format!("{ARCH}-darwin"),
            (Self::Fmi3, os) => format!("{ARCH}-{os}"),
        };
        format!("binaries/{platform}/{identifier}.{DLL_EXTENSION}")
    }
}
