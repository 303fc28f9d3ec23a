//! The panels in which the solver is set, watched and compared.

pub mod convergence;
pub mod lab;
pub mod settings;

use egui::{Align2, Color32, RichText, Ui};
use egui_plot::{Line, LineStyle, MarkerShape, PlotPoint, PlotUi, Points, Text, VLine};
use trunnion_sim::lab::{Curve, Point, Start};

use super::Desk;
use crate::run::LabCommand;
use crate::widgets::chart::{decades, thinned};
use crate::{Command, theme};

/// More points than a plot has pixels only cost time.
const MOST_POINTS: usize = 1500;

/// A curve ends once its residual stays above this, or it would flatten all the others.
const DIVERGED: f64 = 1e3;

/// What is plotted of each iteration.
#[derive(Clone, Copy, Default, PartialEq)]
enum Measure {
    #[default]
    Residual,
    Violation,
    Change,
    Objective,
}

/// What it is plotted against.
#[derive(Clone, Copy, Default, PartialEq)]
enum Cost {
    #[default]
    Iterations,
    Time,
}

impl Measure {
    fn label(self) -> &'static str {
        match self {
            Self::Residual => "Residual",
            Self::Violation => "Velocity violation (m/s)",
            Self::Change => "‖Δγ‖ (N·s)",
            Self::Objective => "Objective (J)",
        }
    }

    /// All but the objective, which is negative, are drawn on a logarithmic axis.
    fn height(self, point: &Point) -> Option<f64> {
        let logarithmic = |value: f64| {
            Some(value)
                .filter(|&value| value > 0.0 || point.iteration > 0)
                .map(decades)
        };
        let height = match self {
            Self::Residual => logarithmic(point.residual),
            Self::Violation => logarithmic(point.violation),
            Self::Change => logarithmic(point.change),
            Self::Objective => point.objective,
        };
        height.filter(|height| height.is_finite())
    }
}

impl Cost {
    fn label(self) -> &'static str {
        match self {
            Self::Iterations => "iteration",
            Self::Time => "computing time (ms)",
        }
    }

    fn of(self, point: &Point) -> f64 {
        match self {
            Self::Iterations => point.iteration as f64,
            Self::Time => point.seconds * 1e3,
        }
    }
}

/// One way to draw curves.
#[derive(Clone, Copy)]
struct Axes(Cost, Measure);

impl Axes {
    fn place(self, point: &Point) -> Option<[f64; 2]> {
        Some([self.0.of(point), self.1.height(point)?])
    }

    fn line(self, name: &str, curve: &Curve, colour: Color32) -> Line<'static> {
        let last_sound = curve
            .points
            .iter()
            .rposition(|point| point.residual < DIVERGED);
        let points = curve
            .points
            .iter()
            .take(last_sound.map_or(0, |last| last + 2));
        let points: Vec<_> = points.filter_map(|point| self.place(point)).collect();
        Line::new(name, thinned(&points, MOST_POINTS))
            .color(colour)
            .width(1.6)
    }

    /// Marks where the safeguard halved omega, and where the sweeps gave way to Newton's method.
    fn mark(self, plot: &mut PlotUi, curve: &Curve, colour: Color32) {
        let halved = curve
            .halvings
            .iter()
            .filter_map(|&at| self.place(curve.points.get(at)?));
        let halved: Vec<_> = halved.collect();
        if !halved.is_empty() {
            let marks = Points::new("ω halved", halved).shape(MarkerShape::Down);
            plot.points(marks.radius(5.0).color(theme::WARNING));
        }
        let last_sweep = curve
            .finish
            .and_then(|first| curve.points.get(first.saturating_sub(1)));
        if let Some([x, y]) = last_sweep.and_then(|point| self.place(point)) {
            plot.vline(
                VLine::new("", x)
                    .color(colour.gamma_multiply(0.6))
                    .style(LineStyle::dashed_dense()),
            );
            let text = RichText::new(" Newton").small().color(colour);
            plot.text(Text::new("", PlotPoint::new(x, y), text).anchor(Align2::LEFT_BOTTOM));
        }
    }
}

fn warm_start_box(ui: &mut Ui, desk: &mut Desk) {
    let mut warm = matches!(desk.editor.lab.start, Start::Warm);
    let help =
        "Solve a frozen step from the impulses of the step before. Otherwise it starts from zero.";
    if ui
        .checkbox(&mut warm, "Start warm")
        .on_hover_text(help)
        .changed()
    {
        desk.send(Command::Lab(LabCommand::Start(if warm {
            Start::Warm
        } else {
            Start::Cold
        })));
    }
}
