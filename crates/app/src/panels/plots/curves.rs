//! The plotted curves, and the user's choices about them.

use trunnion_scene::DisplayUnit;

/// The time spans that can be shown, in seconds.
pub const SPANS: [(&str, f64); 5] = [
    ("Last 30 s", 30.0),
    ("Last 10 s", 10.0),
    ("Last 2 s", 2.0),
    ("Last 0.2 s", 0.2),
    ("Whole run", f64::INFINITY),
];

/// What lies along the horizontal axis.
#[derive(Clone, Default, PartialEq)]
pub enum Against {
    #[default]
    Time,
    /// The charts show the spectra of the time shown.
    Frequency,
    Curve(String),
}

impl Against {
    pub fn label(&self) -> &str {
        match self {
            Self::Time => "time",
            Self::Frequency => "frequency",
            Self::Curve(expression) => expression,
        }
    }
}

#[derive(Clone, Default)]
pub struct Choices {
    /// The curves that the user has hidden, or shown where they start hidden.
    pub toggled: Vec<String>,
    pub span: usize,
    pub against: Against,
    pub statistics: bool,
    /// The times in view, and the charts' place in the window, as of the last frame.
    pub in_view: [f64; 2],
    pub area: Option<egui::Rect>,
}

pub struct Curve<'a> {
    pub expression: &'a str,
    /// Its unit, or why the expression cannot be read.
    pub unit: Result<DisplayUnit, String>,
    pub color: egui::Color32,
    pub drawn_at_first: bool,
}

impl Curve<'_> {
    pub fn is_drawn(&self, toggled: &[String]) -> bool {
        self.drawn_at_first != toggled.iter().any(|other| other == self.expression)
    }
}
