//! What is remembered between sessions: units, graphics, the layout and the recent files.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use trunnion_scene::{AngleUnit, DisplayUnits, LengthUnit};

use super::dock::Dock;
use crate::editor::Graphics;

const MOST_RECENT: usize = 10;

#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    #[serde(with = "Units")]
    pub units: DisplayUnits,
    pub graphics: Graphics,
    /// The latest first.
    pub recent: Vec<PathBuf>,
    pub dock: Dock,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "DisplayUnits")]
struct Units {
    #[serde(with = "Length")]
    length: LengthUnit,
    #[serde(with = "Angle")]
    angle: AngleUnit,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "LengthUnit")]
enum Length {
    Millimetre,
    Metre,
    Inch,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "AngleUnit")]
enum Angle {
    Degree,
    Radian,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            units: DisplayUnits {
                length: LengthUnit::Millimetre,
                angle: AngleUnit::Degree,
            },
            graphics: Graphics::default(),
            recent: Vec::new(),
            dock: Dock::default(),
        }
    }
}

impl Settings {
    pub fn remember(&mut self, file: &Path) {
        let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
        self.recent.retain(|other| *other != file);
        // The settings are text, and a path that is not would keep them all from being written.
        if file.to_str().is_some() {
            self.recent.insert(0, file);
        }
        self.recent.truncate(MOST_RECENT);
    }
}

/// The file that holds the settings. They are a convenience, so its failures are passed over.
#[derive(Default)]
pub struct Store {
    file: Option<PathBuf>,
    written: String,
    /// The frames left in which a change by the user may yet show in the settings.
    alert_for: u8,
}

impl Store {
    pub fn in_config_folder() -> Self {
        let folders = crate::files::own_folders();
        folders.map_or_else(Self::default, |folders| {
            Self::at(folders.config_dir().join("settings.ron"))
        })
    }

    pub fn at(file: PathBuf) -> Self {
        Self {
            file: Some(file),
            ..Self::default()
        }
    }

    pub fn read(&mut self) -> Settings {
        self.written = self
            .file
            .as_ref()
            .and_then(|file| fs::read_to_string(file).ok())
            .unwrap_or_default();
        let settings: Settings = ron::from_str(&self.written).unwrap_or_default();
        Settings {
            dock: settings.dock.checked(),
            ..settings
        }
    }

    /// Looks for changes in the frames after the user lets go of a button or a key, or if `now`.
    pub fn keep(&mut self, ctx: &egui::Context, settings: &Settings, now: bool) {
        let is_release = |event: &egui::Event| {
            matches!(
                event,
                egui::Event::PointerButton { pressed: false, .. }
                    | egui::Event::Key { pressed: false, .. }
            )
        };
        if now || ctx.input(|input| input.events.iter().any(is_release)) {
            self.alert_for = 2;
        }
        if self.alert_for > 0 {
            self.alert_for -= 1;
            self.write(settings);
        }
    }

    fn write(&mut self, settings: &Settings) {
        let (Some(file), Ok(text)) = (&self.file, ron::to_string(settings)) else {
            return;
        };
        if text != self.written {
            _ = file.parent().map(fs::create_dir_all);
            _ = crate::files::write_file(file, |file| file.write_all(text.as_bytes()));
            self.written = text;
        }
    }
}
