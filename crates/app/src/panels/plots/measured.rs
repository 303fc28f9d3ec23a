//! The measurements that lie behind a curve, and its error against them.

use egui::Ui;
use egui_plot::{Line, PlotUi};
use trunnion_scene::{DisplayUnit, Measurement, Model};
use trunnion_sim::record::Statistics;
use trunnion_ui::chart::decimated;
use trunnion_ui::units::{printed, reading};
use trunnion_ui::widgets::weak;

use super::curves::Curve;

/// Wide and faint, so that the simulated curve shows on top of it where the two agree.
const WIDTH: f32 = 5.0;
const OPACITY: f32 = 0.35;

pub(super) fn behind<'a>(
    model: &'a Model,
    expression: &'a str,
) -> impl Iterator<Item = &'a Measurement> {
    let all = model.measurements.iter();
    all.filter(move |it| it.compare.as_deref() == Some(expression))
}

/// Draws them with at most `most` points each.
pub(super) fn draw(
    plot: &mut PlotUi,
    model: &Model,
    curve: &Curve,
    unit: &DisplayUnit,
    [from, to]: [f64; 2],
    most: usize,
) {
    for measurement in behind(model, curve.expression) {
        let points = decimated(&measurement.between(from, to), most).into_iter();
        let points: Vec<_> = points
            .map(|[time, value]| [time, value / unit.size])
            .collect();
        let line = Line::new(&*measurement.name, points).width(WIDTH);
        plot.line(line.color(curve.color.gamma_multiply(OPACITY)));
    }
}

/// Gives the error of these samples, where there is a measured value for them.
pub(super) fn remarks(ui: &mut Ui, model: &Model, curve: &Curve, samples: &[[f64; 2]]) {
    for measurement in behind(model, curve.expression) {
        let error = |&[time, value]: &[f64; 2]| Some((value - measurement.at(time)?).abs());
        let mut errors = samples.iter().filter_map(error).peekable();
        if let (Some(_), Ok(unit)) = (errors.peek(), &curve.unit) {
            let (errors, name): (Statistics, _) = (errors.collect(), &measurement.name);
            let [rms, max] = [errors.rms(), errors.max()].map(|value| reading(value, unit));
            let symbol = printed(&unit.symbol);
            let text = format!("    error against {name}\n    RMS {rms} · max {max} {symbol}");
            ui.label(weak(text).small());
        }
    }
}
