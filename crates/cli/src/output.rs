//! Where results go: a file, or standard output for `-`.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use crate::failure::Failure;

const STANDARD_OUTPUT: &str = "-";

pub struct Output {
    path: PathBuf,
    sink: Box<dyn Write + Send>,
}

impl Output {
    /// Opens `path` at once, so that a wrong one does not cost a whole run.
    pub fn create(path: &Path) -> Result<Self, Failure> {
        if path == STANDARD_OUTPUT {
            return Ok(Self::standard());
        }
        let file =
            File::create(path).map_err(|cause| Failure::bad_input(cannot_write(path, &cause)))?;
        Ok(Self {
            path: path.into(),
            sink: Box::new(io::BufWriter::new(file)),
        })
    }

    pub fn standard() -> Self {
        Self {
            path: STANDARD_OUTPUT.into(),
            sink: Box::new(io::BufWriter::new(io::stdout())),
        }
    }

    pub fn is_terminal(&self) -> bool {
        self.path == Path::new(STANDARD_OUTPUT) && io::stdout().is_terminal()
    }

    pub fn write(
        &mut self,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        content(&mut self.sink).map_err(|cause| match cause.kind() {
            io::ErrorKind::BrokenPipe => Failure::PipeClosed,
            _ => Failure::halted(cannot_write(&self.path, &cause)),
        })
    }

    pub fn finish(mut self) -> Result<(), Failure> {
        self.write(|sink| sink.flush())
    }
}

pub fn cannot_write(path: &Path, cause: &io::Error) -> String {
    format!("cannot write {}: {cause}", path.display())
}

/// Refuses results that would overwrite the scene or each other.
pub fn keep_apart(scene: &Path, outputs: &[&Option<PathBuf>]) -> Result<(), Failure> {
    let identity = |path: &Path| {
        path.canonicalize()
            .or_else(|_| std::path::absolute(path))
            .unwrap_or_else(|_| path.into())
    };
    let mut taken = vec![identity(scene)];
    for path in outputs.iter().copied().flatten() {
        let is_device = path.metadata().is_ok_and(|found| !found.is_file());
        if !is_device && taken.contains(&identity(path)) {
            return Err(Failure::bad_input(format!(
                "{} is named twice: each result needs a place of its own, apart from the scene",
                path.display()
            )));
        }
        taken.push(identity(path));
    }
    Ok(())
}
