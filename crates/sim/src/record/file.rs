//! A drive as a file: lines of CSV, each led by a word that says what it holds.

use std::io::{self, Read, Write};
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use nalgebra::{Isometry3, Point3, Quaternion, RealField, UnitQuaternion, Vector3};
use trunnion_scene::{Document, Override, Problem};

use super::log::{Action, Entry};
use super::{Log, Track, in_words};
use crate::{Command, Simulation};

const MAGIC: &str = "trunnion drive";
const VERSION: u32 = 1;
/// A longer file is refused. A timeline of the default budget writes well under half of this.
const MOST_BYTES: u64 = 1 << 30;

/// A run that can be saved: its log replays it, and its track shows it in any later release.
#[derive(Clone, Debug)]
pub struct Recording {
    pub log: Log,
    pub track: Track,
    /// In simulated seconds.
    pub duration: f64,
    /// [`Simulation::digest`] at the end, if it is known and the scene is the one recorded.
    pub digest: Option<u64>,
    /// The scene's text at the last step, if it was edited on the way.
    pub(super) edited: Option<Arc<str>>,
}

impl Simulation {
    /// A hash (FNV-1a) of the bits of every body's pose and velocity.
    pub fn digest(&self) -> u64 {
        let numbers = self.model.bodies.entries().flat_map(|(id, _)| {
            let body = self.machine.body(id);
            let motion = [body.velocity, body.angular_velocity].map(<[f64; 3]>::from);
            pose_numbers(&body.pose)
                .into_iter()
                .chain(motion.into_iter().flatten())
        });
        let bytes = numbers.flat_map(f64::to_le_bytes);
        bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        })
    }
}

impl Recording {
    /// The extension of its files.
    pub const EXTENSION: &str = "drive";

    /// The same drive for another scene. The scene that it began or ended with replays it as it
    /// was. Any other keeps its own design, and gets the inputs and the solver's settings.
    pub fn fitted(&self, scene: &Document) -> Self {
        let (text, mut drive) = (scene.text(), self.clone());
        let is_same = |other: &str| text.lines().eq(other.lines());
        if !is_same(&self.log.scene.text()) && !self.edited.as_deref().is_some_and(is_same) {
            drive
                .log
                .entries
                .retain(|entry| !matches!(entry.action, Action::Edit(_)));
            (drive.log.scene, drive.digest, drive.edited) = (scene.clone(), None, None);
        }
        drive
    }

    pub fn write(&self, sink: &mut dyn Write) -> io::Result<()> {
        let mut csv = csv::WriterBuilder::new().flexible(true).from_writer(sink);
        let scene = &self.log.scene;
        csv.write_record([MAGIC, &VERSION.to_string(), env!("CARGO_PKG_VERSION")])?;
        csv.write_record(["scene", &scene.text()])?;
        if let Some(text) = &self.edited {
            csv.write_record(["edited", text])?;
        }
        for given in scene.overrides() {
            csv.write_record(["set", &given.to_string()])?;
        }
        for entry in &self.log.entries {
            let (word, cells) = spell(&entry.action)?;
            csv.write_record(
                [word.to_owned(), entry.time.to_string()]
                    .iter()
                    .chain(&cells),
            )?;
        }
        csv.write_record(
            ["bodies"]
                .into_iter()
                .chain(self.track.bodies.iter().map(|name| &**name)),
        )?;
        for (time, poses) in &self.track.frames {
            let numbers = poses
                .iter()
                .flat_map(pose_numbers)
                .map(|number| format!("{number:?}"));
            csv.write_record(
                ["poses".to_owned(), time.to_string()]
                    .into_iter()
                    .chain(numbers),
            )?;
        }
        let digest = self.digest.map(|digest| format!("{digest:016x}"));
        csv.write_record([
            "end",
            &self.duration.to_string(),
            &digest.unwrap_or_default(),
        ])?;
        csv.flush()
    }

    /// Reads a drive, [`fitted`](Self::fitted) to `scene`. That scene's overrides go before the recorded ones.
    pub fn read(file: &Path, scene: &Document) -> Result<Self, Problem> {
        let at = |line, message: String| Problem {
            file: file.display().to_string(),
            line,
            ..Problem::error(message)
        };
        let source = std::fs::File::open(file)
            .map_err(|cause| at(None, format!("cannot read it: {cause}")))?;
        let mut csv = csv::ReaderBuilder::new();
        let mut records = csv
            .flexible(true)
            .has_headers(false)
            .from_reader(source.take(MOST_BYTES))
            .into_records();
        match records.next().and_then(Result::ok) {
            Some(head) if head.get(0) != Some(MAGIC) => Err("it is not a recorded drive"),
            Some(head) if head.get(1) == Some(&VERSION.to_string()) => Ok(()),
            Some(_) => Err("it was written by a later release of Trunnion"),
            None => Err("it is not a recorded drive"),
        }
        .map_err(|cause| at(Some(1), cause.to_owned()))?;

        let mut reading = Reading::default();
        for record in records {
            let record = record.map_err(|cause| at(None, cause.to_string()))?;
            let line = record.position().map(|position| position.line() as usize);
            reading
                .take_in(Cells(record.iter()))
                .map_err(|cause| at(line, cause))?;
        }
        let cut_short = || {
            at(
                None,
                "it is cut short, or longer than the limit of 1 GiB".to_owned(),
            )
        };
        let (duration, digest) = reading.end.ok_or_else(cut_short)?;
        let mut drive = Self {
            log: Log {
                entries: reading.entries,
                ..Log::new(scene.with_text(&reading.text))
            },
            track: reading.track,
            digest: digest.filter(|_| scene.overrides().is_empty()),
            edited: reading.edited,
            duration,
        }
        .fitted(scene);
        drive
            .log
            .scene
            .set_overrides(&[&reading.overrides[..], scene.overrides()].concat());
        Ok(drive)
    }
}

fn pose_numbers<T: RealField + Copy>(pose: &Isometry3<T>) -> [T; 7] {
    let (place, turn) = (pose.translation.vector, pose.rotation);
    [place.x, place.y, place.z, turn.w, turn.i, turn.j, turn.k]
}

/// The word for an action, and the cells that follow its time.
fn spell(action: &Action) -> io::Result<(&'static str, Vec<String>)> {
    let command = match action {
        Action::Command(command) => command,
        Action::Edit(text) => return Ok(("edit", vec![text.to_string()])),
        Action::Solver(solver) => {
            let fields = solver.fields().into_iter();
            return Ok((
                "solver",
                fields
                    .map(|(name, value)| format!("{name}: {value}"))
                    .collect(),
            ));
        }
    };
    let nothing = String::new();
    let (word, names, numbers): (_, &[&String], Vec<f64>) = match command {
        Command::SetInput { input, value } => ("input", &[input], vec![*value]),
        Command::Key { key, pressed } => ("key", &[key], vec![f64::from(*pressed)]),
        Command::Button {
            device,
            button,
            pressed,
        } => ("button", &[device, button], vec![f64::from(*pressed)]),
        Command::Stick {
            device,
            axis,
            value,
        } => ("stick", &[device, axis], vec![*value]),
        Command::MoveBody {
            body,
            world_from_body,
        } => ("move", &[body], pose_numbers(world_from_body).into()),
        Command::Pull {
            body,
            point,
            target,
        } => (
            "pull",
            &[body],
            point.iter().chain(target.iter()).copied().collect(),
        ),
        Command::Drag {
            body,
            point,
            target,
            holding,
        } => (
            "drag",
            &[body, holding.as_ref().unwrap_or(&nothing)],
            point.iter().chain(target.iter()).copied().collect(),
        ),
        Command::Release => ("release", &[], Vec::new()),
        Command::StartProgram { program } => ("start", &[program], Vec::new()),
        Command::StopProgram => ("stop", &[], Vec::new()),
        Command::Replace(_) => {
            return Err(io::Error::other(
                "a model has no text to save: use `Timeline::edit`",
            ));
        }
    };
    let names = names.iter().map(|name| name.to_string());
    Ok((
        word,
        names.chain(numbers.iter().map(f64::to_string)).collect(),
    ))
}

#[derive(Default)]
struct Reading {
    text: String,
    edited: Option<Arc<str>>,
    overrides: Vec<Override>,
    entries: Vec<Entry>,
    track: Track,
    end: Option<(f64, Option<u64>)>,
}

impl Reading {
    fn take_in(&mut self, mut cells: Cells) -> Result<(), String> {
        match &*cells.text()? {
            "scene" => self.text = cells.text()?,
            "edited" => self.edited = Some(cells.text()?.into()),
            "set" => self
                .overrides
                .push(Override::from_str(&cells.text()?).map_err(|problem| problem.message)?),
            "bodies" => {
                (self.track.bodies, self.track.frames) =
                    (cells.0.map(Into::into).collect(), Vec::new())
            }
            "poses" => {
                let time = cells.time(self.track.frames.last().map(|frame| frame.0))?;
                let poses = self
                    .track
                    .bodies
                    .iter()
                    .map(|_| cells.pose().map(|pose| pose.cast()));
                self.track
                    .frames
                    .push((time, poses.collect::<Result<_, _>>()?));
            }
            "end" => {
                self.end = Some((
                    cells.time(None)?,
                    u64::from_str_radix(&cells.text()?, 16).ok(),
                ))
            }
            word => {
                let time = cells.time(self.entries.last().map(|entry| entry.time))?;
                self.entries.push(Entry {
                    time,
                    action: cells.action(word)?,
                });
            }
        }
        Ok(())
    }
}

struct Cells<'a>(csv::StringRecordIter<'a>);

impl Cells<'_> {
    fn text(&mut self) -> Result<String, String> {
        Ok(self.0.next().ok_or("the line ends too soon")?.to_owned())
    }

    fn number(&mut self) -> Result<f64, String> {
        let text = self.text()?;
        let number = text.parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| format!("`{text:.40}` is not a number"))
    }

    fn time(&mut self, earlier: Option<f64>) -> Result<f64, String> {
        match self.number()? {
            time if time < earlier.unwrap_or_default() => Err("its time runs backward".to_owned()),
            time => Ok(time),
        }
    }

    fn vector(&mut self) -> Result<Vector3<f64>, String> {
        Ok(Vector3::new(self.number()?, self.number()?, self.number()?))
    }

    fn pose(&mut self) -> Result<Isometry3<f64>, String> {
        let (place, turn) = (
            self.vector()?,
            Quaternion::from_parts(self.number()?, self.vector()?),
        );
        // Normalising would change its last bits.
        match (turn.norm() - 1.0).abs() < 1e-4 {
            true => Ok(Isometry3::from_parts(
                place.into(),
                UnitQuaternion::new_unchecked(turn),
            )),
            false => Err("a rotation is not of unit length".to_owned()),
        }
    }

    fn action(mut self, word: &str) -> Result<Action, String> {
        Ok(Action::Command(match word {
            "input" => Command::SetInput {
                input: self.text()?,
                value: self.number()?,
            },
            "key" => Command::Key {
                key: self.text()?,
                pressed: self.number()? != 0.0,
            },
            "button" => Command::Button {
                device: self.text()?,
                button: self.text()?,
                pressed: self.number()? != 0.0,
            },
            "stick" => Command::Stick {
                device: self.text()?,
                axis: self.text()?,
                value: self.number()?,
            },
            "move" => Command::MoveBody {
                body: self.text()?,
                world_from_body: self.pose()?,
            },
            "pull" => Command::Pull {
                body: self.text()?,
                point: Point3::from(self.vector()?),
                target: Point3::from(self.vector()?),
            },
            "drag" => Command::Drag {
                body: self.text()?,
                holding: Some(self.text()?).filter(|name| !name.is_empty()),
                point: Point3::from(self.vector()?),
                target: Point3::from(self.vector()?),
            },
            "release" => Command::Release,
            "start" => Command::StartProgram {
                program: self.text()?,
            },
            "stop" => Command::StopProgram,
            "edit" => return Ok(Action::Edit(self.text()?.into())),
            "solver" => {
                let fields = self.0.collect::<Vec<_>>().join(", ");
                let scene = Document::from_text(&format!("Scene(version: 1, solver: ({fields}))"));
                return Ok(Action::Solver(Box::new(
                    scene.checked_model().map_err(in_words)?.solver,
                )));
            }
            _ => return Err(format!("no line starts with `{word:.40}`")),
        }))
    }
}
