//! A curve against time, as SVG.

use std::io::{self, Write};

use trunnion_scene::format_number;

use super::Envelope;

/// The left, top, right and bottom of the plotted area, in a picture of 800 by 230.
const FRAME: [f64; 4] = [70.0, 10.0, 785.0, 190.0];

struct Scale {
    range: [f64; 2],
    /// Where its ends are drawn.
    ends: [f64; 2],
}

impl Scale {
    fn new(values: impl Iterator<Item = f64> + Clone, ends: [f64; 2]) -> Self {
        let finite = values.filter(|value| value.is_finite());
        let [low, high] =
            [f64::min, f64::max].map(|pick| finite.clone().reduce(pick).unwrap_or_default());
        // A flat curve is drawn in the middle, and its round-off is not blown up.
        let margin = ((1e-4 * high.abs()).max(1e-9) - (high - low)).max(0.0);
        Self {
            range: [low - margin, high + margin],
            ends,
        }
    }

    fn place(&self, value: f64) -> f64 {
        let share = (value - self.range[0]) / (self.range[1] - self.range[0]);
        self.ends[0] + share * (self.ends[1] - self.ends[0])
    }

    /// Some round values within it, each with its place.
    fn ticks(&self) -> impl Iterator<Item = (String, f64)> {
        let least = (self.range[1] - self.range[0]) / 6.0;
        let decade = 10_f64.powf(least.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .map(|factor| factor * decade)
            .into_iter()
            .find(|&step| step >= least);
        let step = step.unwrap_or(10.0 * decade);
        let values =
            (0..8).map(move |count| ((self.range[0] / step).ceil() + f64::from(count)) * step);
        values
            .filter(|&value| value <= self.range[1])
            .map(|value| (format_number(value, 7), self.place(value)))
    }
}

/// `unit` must be fit to stand in a page.
pub(super) fn write(
    page: &mut dyn Write,
    curve: &Envelope,
    band: Option<&Envelope>,
    unit: &str,
) -> io::Result<()> {
    let [left, top, right, bottom] = FRAME;
    let points = band
        .into_iter()
        .chain([curve])
        .flat_map(|envelope| &envelope.points);
    let across = Scale::new(points.clone().map(|point| point[0]), [left, right]);
    let up = Scale::new(points.flat_map(|point| [point[1], point[2]]), [bottom, top]);
    writeln!(page, r#"<svg viewBox="0 0 800 230" role="img">"#)?;
    for (label, x) in across.ticks() {
        write!(page, r#"<path class="grid" d="M{x:.1} {top}V{bottom}"/>"#)?;
        writeln!(
            page,
            r#"<text x="{x:.1}" y="205" text-anchor="middle">{label}</text>"#
        )?;
    }
    for (label, y) in up.ticks() {
        write!(page, r#"<path class="grid" d="M{left} {y:.1}H{right}"/>"#)?;
        writeln!(
            page,
            r#"<text x="64" y="{:.1}" text-anchor="end">{label}</text>"#,
            y + 4.0
        )?;
    }
    write!(
        page,
        r#"<text x="428" y="224" text-anchor="middle">t (s)</text>"#
    )?;
    writeln!(
        page,
        r#"<text transform="translate(11 100) rotate(-90)" text-anchor="middle">{unit}</text>"#
    )?;
    for (class, envelope) in band
        .map(|band| ("band", band))
        .into_iter()
        .chain([("curve", curve)])
    {
        write!(page, r#"<polygon class="{class}" points=""#)?;
        let lows = envelope.points.iter().map(|point| (point[0], point[1]));
        let highs = envelope
            .points
            .iter()
            .rev()
            .map(|point| (point[0], point[2]));
        for (time, value) in lows.chain(highs).filter(|(_, value)| value.is_finite()) {
            write!(page, "{:.1},{:.1} ", across.place(time), up.place(value))?;
        }
        writeln!(page, r#""/>"#)?;
    }
    writeln!(page, "</svg>")
}
