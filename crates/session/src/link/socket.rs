//! Sockets that are files, and the folder that holds those of one user.

use std::fs::DirBuilder;
use std::io;
#[cfg(unix)]
pub use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};

#[cfg(windows)]
pub use uds_windows::{UnixListener, UnixStream};

/// The folder in which this user's windows listen.
pub fn folder() -> io::Result<PathBuf> {
    let user = directories::BaseDirs::new().ok_or(io::Error::other("there is no home folder"))?;
    let base = user.runtime_dir().unwrap_or(user.data_local_dir());
    Ok(base.join("trunnion").join("windows"))
}

/// Makes a folder that no other user can enter. On Windows it inherits that from the profile.
pub fn make_private(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).create(folder)?;
    #[cfg(unix)]
    std::fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    Ok(())
}
