//! The script's end of the link.

use std::fs;
use std::io::{self, BufRead, BufReader, ErrorKind};
use std::path::Path;
use std::time::Duration;

use super::message::{Answer, Call, receive, send};
use super::socket::UnixStream;
use crate::GoOn;

/// How often a call that waits asks whether to go on.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Debug)]
pub struct Client(BufReader<UnixStream>);

impl Client {
    /// Takes control of the window that was opened last, of those that listen in this folder.
    pub fn connect(folder: &Path) -> io::Result<Self> {
        let files = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut files: Vec<_> = files.collect();
        files.sort_by_key(|file| file.metadata().and_then(|it| it.modified()).ok());
        let stream = (files.iter().rev())
            .find_map(|file| connect_or_remove(&file.path()))
            .ok_or(io::Error::other(
                "no window of Trunnion is open. Open the scene with `trunnion SCENE`",
            ))?;
        stream.set_read_timeout(Some(POLL_INTERVAL))?;
        Ok(Self(BufReader::new(stream)))
    }

    /// The window's answer, or why it refuses. After an error of the link, no more calls can be made.
    pub fn call(&mut self, call: &Call, go_on: GoOn) -> io::Result<Answer> {
        use ErrorKind::{Interrupted, TimedOut, WouldBlock};
        let ended = |cause: io::Error| match cause.kind() {
            ErrorKind::Other => cause,
            _ => io::Error::other("the window has closed, or has let go of this script"),
        };
        send(self.0.get_ref(), call).map_err(ended)?;
        while let Err(cause) = self.0.fill_buf() {
            if !matches!(cause.kind(), WouldBlock | TimedOut | Interrupted) || !go_on() {
                return Err(ended(cause));
            }
        }
        receive(&mut self.0).map_err(ended)
    }
}

/// A socket that refuses is one that a killed window has left behind.
fn connect_or_remove(socket: &Path) -> Option<UnixStream> {
    let connected = UnixStream::connect(socket);
    if matches!(&connected, Err(cause) if cause.kind() == ErrorKind::ConnectionRefused) {
        _ = fs::remove_file(socket);
    }
    connected.ok()
}
