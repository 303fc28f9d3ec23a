//! The window's end of the link.

use std::net::Shutdown;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io, process, thread};

use trunnion_sim::record::Timeline;
use trunnion_sim::{Command, Error};

use super::message::{Answer, Call, receive, send};
use super::socket::{UnixListener, UnixStream, make_private};
use crate::readers::has_memory;

/// A script that leaves its answers unread holds up the window no longer than this.
const WRITE_TIMEOUT: Duration = Duration::from_secs(1);

/// Something that a script has done.
pub struct Event {
    stream: Arc<UnixStream>,
    kind: Kind,
}

enum Kind {
    Connected,
    Called(Call),
    Left,
}

/// The socket's file, which is removed with this.
#[derive(Debug)]
pub struct Listener(PathBuf);

impl Listener {
    /// Listens in a folder, and hands on what each script does.
    pub fn new(
        folder: &Path,
        on_event: impl Fn(Event) + Clone + Send + 'static,
    ) -> io::Result<Self> {
        make_private(folder)?;
        let path = folder.join(process::id().to_string());
        // A window that was killed may have had the same process id.
        _ = fs::remove_file(&path);
        let listener = UnixListener::bind(&path)?;
        thread::spawn(move || {
            for stream in listener.incoming().map_while(Result::ok) {
                let on_event = on_event.clone();
                thread::spawn(move || serve(Arc::new(stream), on_event));
            }
        });
        Ok(Self(path))
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.0);
    }
}

fn serve(stream: Arc<UnixStream>, on_event: impl Fn(Event)) {
    _ = stream.set_write_timeout(Some(WRITE_TIMEOUT));
    let calls = std::iter::from_fn(|| receive(&*stream).ok().map(Kind::Called));
    for kind in [Kind::Connected]
        .into_iter()
        .chain(calls)
        .chain([Kind::Left])
    {
        let stream = stream.clone();
        on_event(Event { stream, kind });
    }
}

/// The script that is in control, if any. It is the one that connected last.
#[derive(Debug, Default)]
pub struct Controller {
    stream: Option<Arc<UnixStream>>,
    /// The steps that it is waiting for.
    awaited: u64,
}

impl Controller {
    pub fn is_connected(&self) -> bool {
        self.stream.is_some()
    }

    /// Whether the run must wait for the script.
    pub fn holds_run(&self) -> bool {
        self.is_connected() && self.awaited == 0
    }

    pub fn handle(&mut self, Event { stream, kind }: Event, timeline: Option<&mut Timeline>) {
        let is_in_control = (self.stream.as_ref()).is_some_and(|own| Arc::ptr_eq(own, &stream));
        match (kind, timeline) {
            (Kind::Connected, _) => {
                self.disconnect();
                self.stream = Some(stream);
            }
            _ if !is_in_control => {}
            (Kind::Left, _) => self.disconnect(),
            (Kind::Called(Call::Step(steps @ 1..)), Some(_)) => self.awaited = steps,
            (Kind::Called(call), Some(timeline)) => {
                self.answer(execute(call, timeline).map_err(|error| error.to_string()));
            }
            (Kind::Called(_), None) => {
                self.answer(Err("the window's scene cannot be built".into()))
            }
        }
    }

    /// Call it after each step that the run has taken or failed to take.
    pub fn count_step(&mut self, outcome: &Result<(), String>) {
        if self.awaited > 0 {
            self.awaited = outcome.as_ref().map_or(0, |()| self.awaited - 1);
            if self.awaited == 0 {
                self.answer(outcome.clone().map(|()| 0.0));
            }
        }
    }

    pub fn disconnect(&mut self) {
        if let Some(stream) = std::mem::take(self).stream {
            _ = stream.shutdown(Shutdown::Both);
        }
    }

    fn answer(&mut self, answer: Answer) {
        if (self.stream.as_deref()).is_some_and(|stream| send(stream, &answer).is_err()) {
            self.disconnect();
        }
    }
}

fn execute(call: Call, timeline: &mut Timeline) -> Result<f64, Error> {
    let simulation = timeline.simulation();
    match call {
        Call::Read(text) if has_memory(&simulation.model().compile(&text)?) => Err(format!(
            "`{text:.200}` depends on earlier steps, which the window does not keep for a script. \
             Compute it in the script"
        )
        .into()),
        Call::Read(text) => Ok(simulation.read(&text)?),
        Call::TimeStep => Ok(simulation.model().solver.step),
        Call::Set(input, value) => {
            timeline.apply(Command::SetInput { input, value })?;
            Ok(value)
        }
        Call::Step(_) => Ok(0.0),
    }
}
