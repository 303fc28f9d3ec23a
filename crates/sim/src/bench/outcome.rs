//! The tests, and what each of them finds.

use std::fmt;

use trunnion_scene::format_number;

use crate::plot::Chart;
use crate::record::Section;

/// A test of the bench.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Test {
    TiltTable,
    LoadChart,
    Braking,
    JTurn,
    Aisle,
    Threshold,
    MastSway,
    EnergyCycle,
}

impl Test {
    /// Every test, in the order of a report.
    pub const ALL: &[Self] = &[
        Self::TiltTable,
        Self::LoadChart,
        Self::Braking,
        Self::JTurn,
        Self::Aisle,
        Self::Threshold,
        Self::MastSway,
        Self::EnergyCycle,
    ];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        self.words()[0]
    }

    pub fn title(self) -> &'static str {
        self.words()[1]
    }

    /// How it is done, in a few sentences.
    pub fn method(self) -> &'static str {
        self.words()[2]
    }

    fn words(self) -> [&'static str; 3] {
        match self {
            Self::TiltTable => [
                "tilt-table",
                "Tilt table",
                "In the manner of ISO 22915-2. The parked truck is tilted over an edge of its support polygon \
                 until the wheel opposite lifts. Sideways, the worse side counts. The mast is tilted back, \
                 except for stacking forward.",
            ],
            Self::LoadChart => [
                "load-chart",
                "Load chart",
                "The load that lifts the rear wheels of the parked truck as it faces down the slope, with the \
                 lift locked. There is no margin of safety in it.",
            ],
            Self::Braking => [
                "braking",
                "Braking",
                "From top speed, forks first, low and tilted back, the drive is let go and the brake is \
                 pressed. It passes if the truck stops, and nothing but its wheels touches the floor.",
            ],
            Self::JTurn => [
                "j-turn",
                "J-turn",
                "In the manner of EN 16203. The unladen truck speeds up with the pedal down, and is then \
                 steered to full lock until it has turned a right angle. The worse side counts. It passes if \
                 the truck does not overturn.",
            ],
            Self::Aisle => [
                "aisle",
                "Aisle width",
                "The laden truck creeps through a right angle at full lock, with a load 1,200 mm wide. The \
                 working aisle has 200 mm of clearance, as in VDI 2198.",
            ],
            Self::Threshold => [
                "threshold",
                "Threshold and seat",
                "In the manner of EN 13059. With 60 % of its rated load, the truck crosses two strips 150 mm \
                 wide on a track of 25 m. The seat's acceleration is weighted as in ISO 2631-1.",
            ],
            Self::MastSway => [
                "mast-sway",
                "Mast sway",
                "The rated load is at full height. A steady deceleration of 0.3 m/s² ends at once, as it does \
                 when the truck comes to a stand, and the heel of the forks swings freely.",
            ],
            Self::EnergyCycle => [
                "energy-cycle",
                "Energy cycle",
                "In the manner of VDI 2198, on a straight track. With its rated load, the truck lifts by 2 m \
                 and lowers, travels 30 m, lifts and lowers again, and reverses to the start, as slowly as the \
                 cycle's time allows.",
            ],
        }
    }
}

/// What a test says of the truck.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Grade {
    Passed,
    Failed,
    /// The test has figures, and no criterion.
    Measured,
    /// The truck lacks something that the test needs, or its run could not go on.
    NotRun,
}

impl Grade {
    pub(super) fn of(has_passed: bool) -> Self {
        if has_passed {
            Self::Passed
        } else {
            Self::Failed
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Measured => "measured",
            Self::NotRun => "not run",
        }
    }
}

/// One number of a test's result.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    pub name: String,
    /// The number, in `unit`.
    pub value: f64,
    pub unit: &'static str,
}

/// Shows the number with its unit.
impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // No figure of the bench is known to more than four decimals, and the rest is round-off.
        let number = format_number((self.value * 1e4).round() / 1e4, 4);
        write!(f, "{}", format!("{number} {}", self.unit).trim_end())
    }
}

/// The result of one test.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    pub test: Test,
    pub grade: Grade,
    /// The result in a sentence, or why there is none.
    pub summary: String,
    pub figures: Vec<Figure>,
    pub charts: Vec<Chart>,
    /// Reasons to doubt the figures, such as the alerts of its runs.
    pub warnings: Vec<String>,
}

impl Outcome {
    pub(super) fn new(test: Test) -> Self {
        Self {
            test,
            grade: Grade::Measured,
            summary: String::new(),
            figures: Vec::new(),
            charts: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Adds a figure, and returns it as text.
    pub(super) fn add(
        &mut self,
        name: impl Into<String>,
        value: f64,
        unit: &'static str,
    ) -> String {
        let name = name.into();
        let figure = Figure { name, value, unit };
        let text = format!("{} {unit}", format_number((value * 1e4).round() / 1e4, 3));
        self.figures.push(figure);
        text
    }

    /// The value of the figure with this name.
    pub fn figure(&self, name: &str) -> Option<f64> {
        let figure = self.figures.iter().find(|figure| figure.name == name);
        figure.map(|figure| figure.value)
    }

    pub(super) fn section(&self) -> Section {
        let row = |figure: &Figure| vec![figure.name.clone(), figure.to_string()];
        Section {
            title: self.test.title().to_owned(),
            text: format!("{} {}", self.summary, self.test.method()),
            headings: vec!["Figure".to_owned(), "Value".to_owned()],
            rows: self.figures.iter().map(row).collect(),
            warnings: self.warnings.clone(),
            charts: self.charts.clone(),
        }
    }
}
