//! A chart for each unit: the curves, the earlier run's, and the bands of a verification.

use egui::{ScrollArea, Ui};
use egui_phosphor::regular as icons;
use egui_plot::{FilledArea, Line, PlotUi, Points, VLine};
use trunnion_scene::{DisplayUnit, format_number};
use trunnion_sim::plot::spectrum;
use trunnion_ui::chart::{chart, decimated, legend, pad_y_range};
use trunnion_ui::units::printed;
use trunnion_ui::{theme, widgets};

use super::curves::{Against, Choices, Curve, SPANS};
use super::measured;
use crate::analysis::Verification;
use crate::context::UiContext;
use crate::export::Capture;
use crate::playback::History;

const MIN_CHART_WIDTH: f32 = 200.0;
const MIN_CHART_HEIGHT: f32 = 150.0;
/// The opacity of a band, and of the earlier run's curves.
const FAINT: f32 = 0.35;

/// What all charts share.
struct Frame<'a> {
    cx: &'a UiContext<'a>,
    /// The curve along the horizontal axis, with its unit, unless that is time.
    against: Option<(&'a str, &'a DisplayUnit)>,
    times: [f64; 2],
    height: f32,
}

pub(super) fn show(ui: &mut Ui, cx: &UiContext, all: &[Curve], choices: &mut Choices) {
    let against = all
        .iter()
        .find(|curve| matches!(&choices.against, Against::Curve(it) if it == curve.expression));
    let against = against.and_then(|curve| Some((curve.expression, curve.unit.as_ref().ok()?)));
    let is_drawn = |curve: &&Curve| {
        curve.is_drawn(&choices.toggled)
            && against.is_none_or(|(other, _)| other != curve.expression)
    };
    let curves: Vec<_> = all.iter().filter(is_drawn).collect();
    let mut units: Vec<&DisplayUnit> = Vec::new();
    for unit in curves.iter().flat_map(|curve| &curve.unit) {
        if !units.contains(&unit) {
            units.push(unit);
        }
    }
    choices.area = (!units.is_empty()).then(|| ui.available_rect_before_wrap().expand(3.0));
    if units.is_empty() {
        let text = "Right-click a live value in the inspector or in Forces, or type an expression.";
        return widgets::placeholder(ui, icons::CHART_LINE, text);
    }
    let columns = ((ui.available_width() / MIN_CHART_WIDTH) as usize).clamp(1, units.len());
    let rows = units.len().div_ceil(columns);
    let (playback, span) = (cx.playback, SPANS[choices.span].1);
    // After rewinding, the present time is in the middle.
    let last = (playback.time + span / 2.0).max(span).min(playback.end);
    let frame = Frame {
        cx,
        against,
        times: [(last - span).max(0.0), last.max(span.min(1.0))],
        height: (ui.available_height() / rows as f32 - 1.0)
            .max(MIN_CHART_HEIGHT.min(ui.available_height())),
    };
    ScrollArea::vertical()
        .id_salt("charts")
        .auto_shrink(false)
        .show(ui, |ui| {
            for row in units.chunks(columns) {
                ui.columns(columns, |cells| {
                    for (ui, &unit) in cells.iter_mut().zip(row) {
                        let own = curves
                            .iter()
                            .filter(|curve| curve.unit.as_ref() == Ok(unit));
                        let own = Vec::from_iter(own.copied());
                        choices.in_view = match choices.against {
                            Against::Frequency => frame.spectra(ui, &own, unit),
                            _ => frame.chart(ui, &own, unit),
                        };
                    }
                });
            }
        });
}

fn label(expression: Option<&str>, unit: &DisplayUnit) -> String {
    match (expression, printed(&unit.symbol).as_str()) {
        (Some(only), "") => only.to_owned(),
        (Some(only), symbol) => format!("{only} ({symbol})"),
        (None, "") => "pure number".to_owned(),
        (None, symbol) => symbol.to_owned(),
    }
}

impl Frame<'_> {
    /// Returns the times that are in view.
    fn chart(&self, ui: &mut Ui, curves: &[&Curve], unit: &DisplayUnit) -> [f64; 2] {
        let (playback, most) = (self.cx.playback, 2 * ui.available_width() as usize);
        let up = label(
            curves
                .first()
                .filter(|_| curves.len() == 1)
                .map(|only| only.expression),
            unit,
        );
        let across = self.against.map_or("time (s)".to_owned(), |(text, unit)| {
            label(Some(text), unit)
        });
        let mut plot = chart(
            &format!("plot in {} over {across}", unit.symbol),
            &across,
            &up,
        )
        .height(self.height)
        .allow_scroll(false)
        .link_cursor(egui::Id::new(&across), [true, false]);
        if self.against.is_none() {
            plot = plot
                .include_x(self.times[0])
                .include_x(self.times[1])
                .link_axis("time", [true, false]);
        }
        // A picture of the charts leaves out the list that names the curves.
        if self.cx.world.contains_resource::<Capture>() && curves.len() > 1 {
            plot = plot.legend(legend());
        }
        let shown = plot.show(ui, |plot| {
            // Once the user pans or zooms, the curves are decimated for the visible range.
            let view = plot.plot_bounds();
            let is_zoomed = self.against.is_none() && !plot.auto_bounds().x;
            let times = if is_zoomed {
                [view.min()[0], view.max()[0]]
            } else {
                self.times
            };
            for curve in curves {
                self.band(plot, curve, unit, times);
                if self.against.is_none() {
                    measured::draw(plot, self.cx.model(), curve, unit, times, most);
                }
                let earlier =
                    (playback.ghost == Some(true)).then_some((&playback.earlier_history, FAINT));
                for (history, opacity) in earlier.into_iter().chain([(&playback.history, 1.0)]) {
                    let points = self
                        .points(history, curve.expression, times, most)
                        .into_iter();
                    let finite = points.filter(|[x, y]| (x + y).is_finite());
                    let points: Vec<_> = finite.map(|[x, y]| [x, y / unit.size]).collect();
                    if let Some(&last) = points.last() {
                        pad_y_range(plot, last);
                    }
                    plot.line(
                        Line::new(curve.expression, points)
                            .color(curve.color.gamma_multiply(opacity))
                            .width(1.5),
                    );
                }
            }
            if self.against.is_none() && playback.time < playback.end {
                plot.vline(
                    VLine::new("now", playback.time)
                        .color(theme::TEXT)
                        .width(1.0),
                );
            }
            times
        });
        shown.inner
    }

    /// The spectrum of each curve, and in the legend the frequency of its highest peak. Returns the times that they are of.
    fn spectra(&self, ui: &mut Ui, curves: &[&Curve], unit: &DisplayUnit) -> [f64; 2] {
        let up = label(Some("amplitude"), unit);
        let plot = chart(
            &format!("spectrum in {}", unit.symbol),
            "frequency (Hz)",
            &up,
        );
        let plot = plot
            .height(self.height)
            .allow_scroll(false)
            .legend(legend());
        let most = 8 * ui.available_width() as usize;
        plot.include_y(0.0)
            .link_axis("frequency", [true, false])
            .show(ui, |plot| {
                for curve in curves {
                    let series = self.cx.playback.history.series(curve.expression);
                    let samples = series.map(|series| series.between(self.times[0], self.times[1]));
                    let mut lines = spectrum(samples.unwrap_or_default());
                    lines.retain_mut(|[_, amplitude]| {
                        *amplitude /= unit.size;
                        amplitude.is_finite()
                    });
                    let Some(&peak) = lines.iter().max_by(|a, b| a[1].total_cmp(&b[1])) else {
                        continue;
                    };
                    let name = format!("{} Hz", format_number(peak[0], 3));
                    plot.line(
                        Line::new("", decimated(&lines, most))
                            .color(curve.color)
                            .width(1.5),
                    );
                    plot.points(Points::new(name, peak).color(curve.color).radius(3.0));
                }
            });
        self.times
    }

    fn points(
        &self,
        history: &History,
        expression: &str,
        [from, to]: [f64; 2],
        most: usize,
    ) -> Vec<[f64; 2]> {
        let samples = history
            .series(expression)
            .map_or(&[][..], |series| series.between(from, to));
        let Some((other, unit)) = self.against else {
            return decimated(samples, most);
        };
        let paired =
            |&[time, value]: &[f64; 2]| Some([history.series(other)?.at(time)? / unit.size, value]);
        decimated(samples, 4 * most)
            .iter()
            .filter_map(paired)
            .collect()
    }

    fn band(&self, plot: &mut PlotUi, curve: &Curve, unit: &DisplayUnit, [from, to]: [f64; 2]) {
        let verified = self
            .cx
            .get::<Verification>()
            .result_of(curve.expression)
            .filter(|_| self.against.is_none());
        let points = verified.iter().flat_map(|verified| &verified.band.points);
        let points = points
            .filter(|[time, low, high]| (from..=to).contains(time) && (low + high).is_finite());
        let [times, lows, highs] =
            [(0, 1.0), (1, unit.size), (2, unit.size)].map(|(column, size)| {
                points
                    .clone()
                    .map(|point| point[column] / size)
                    .collect::<Vec<_>>()
            });
        if times.len() > 1 {
            let band = FilledArea::new(curve.expression, &times, &lows, &highs);
            plot.add(
                band.fill_color(curve.color.gamma_multiply(FAINT))
                    .allow_hover(false),
            );
        }
    }
}
