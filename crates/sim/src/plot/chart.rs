//! A chart, and its SVG text.

use std::fmt::{self, Formatter};

use super::Axis;

/// The width of the picture. Like all lengths here it is in pixels.
const WIDTH: f64 = 800.0;
/// The left edge of the plotted area.
const LEFT: f64 = 84.0;
/// The room for the legend, which stands to the right.
const LEGEND: f64 = 215.0;
/// After Okabe and Ito: colour-blind readers can tell them apart.
const COLORS: [&str; 6] = [
    "#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9",
];
/// A line with no more points than this shows each as a dot.
const MAX_DOTS: usize = 10;

/// Curves over two axes. It displays as an SVG document or, with `{:#}`, as an element of an HTML
/// page.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Chart {
    /// Without a title, the chart is a low strip that stands under a heading of the page.
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
    /// Whether both axes have one scale, as in a view from above.
    pub is_plan: bool,
}

/// One curve of a chart.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Series {
    /// The text in the legend, if it is not empty.
    pub label: String,
    /// The points of a line, which a NaN interrupts, or the outline of a band.
    pub points: Vec<(f64, f64)>,
    is_filled: bool,
}

impl Series {
    pub fn line(label: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self {
            label: label.into(),
            points: points.into_iter().collect(),
            is_filled: false,
        }
    }

    /// Several separate lines, with one colour and one label.
    pub(crate) fn lines(label: &str, lines: impl Iterator<Item = Vec<(f64, f64)>>) -> Self {
        let gap = (f64::NAN, f64::NAN);
        Self::line(label, lines.flat_map(|line| line.into_iter().chain([gap])))
    }

    /// The area between two curves. Each span is an x, then the low and the high y.
    pub fn band(label: impl Into<String>, spans: &[[f64; 3]]) -> Self {
        let lows = spans.iter().map(|&[x, low, _]| (x, low));
        let highs = spans.iter().rev().map(|&[x, _, high]| (x, high));
        Self {
            is_filled: true,
            ..Self::line(label, lows.chain(highs))
        }
    }
}

impl Chart {
    pub fn new(title: &str, x: Axis, y: Axis, series: impl IntoIterator<Item = Series>) -> Self {
        Self {
            title: title.to_owned(),
            x,
            y,
            series: series.into_iter().collect(),
            is_plan: false,
        }
    }

    /// A chart whose axes, with these labels, span its curves.
    pub(crate) fn fitted(
        title: &str,
        [x, y]: [&str; 2],
        series: impl IntoIterator<Item = Series>,
    ) -> Self {
        let series = Vec::from_iter(series);
        let points = series.iter().flat_map(|series| &series.points);
        let x = Axis::fitted(x, points.clone().map(|point| point.0));
        let y = Axis::fitted(y, points.map(|point| point.1));
        Self::new(title, x, y, series)
    }

    /// A view from above, in metres.
    pub(crate) fn plan(title: &str, series: impl IntoIterator<Item = Series>) -> Self {
        let mut chart = Self::fitted(title, ["x (m)", "y (m)"], series);
        let [top, right, bottom] = chart.edges();
        let (width, height) = (right - LEFT, bottom - top);
        let span = |axis: &Axis| axis.range[1] - axis.range[0];
        let scale = 1.05 * (span(&chart.x) / width).max(span(&chart.y) / height);
        for (axis, pixels) in [(&mut chart.x, width), (&mut chart.y, height)] {
            let middle = axis.range[0].midpoint(axis.range[1]);
            let ends = [-0.5, 0.5].map(|side| middle + side * scale * pixels);
            *axis = Axis::fitted(&axis.label, ends.into_iter());
        }
        chart.is_plan = true;
        chart
    }

    /// The top, the right and the bottom edge of the plotted area.
    fn edges(&self) -> [f64; 3] {
        let has_legend = self.series.iter().any(|series| !series.label.is_empty());
        let right = WIDTH - 15.0 - if has_legend { LEGEND } else { 0.0 };
        match self.title.is_empty() {
            true => [10.0, right, 190.0],
            false => [52.0, right, 324.0],
        }
    }

    fn place(&self, (x, y): (f64, f64)) -> (f64, f64) {
        let [top, right, bottom] = self.edges();
        (
            LEFT + (right - LEFT) * self.x.fraction(x),
            bottom + (top - bottom) * self.y.fraction(y),
        )
    }

    fn write_axes(&self, f: &mut Formatter) -> fmt::Result {
        const CENTERED: &str = r#"text-anchor="middle""#;
        let [top, right, bottom] = self.edges();
        for (value, label) in &self.x.ticks {
            let (x, _) = self.place((*value, 0.0));
            writeln!(
                f,
                r##"<path d="M{x:.1} {top}V{bottom}" stroke="#e6e9ed"/>"##
            )?;
            text(f, [x, bottom + 18.0], CENTERED, label)?;
        }
        for (value, label) in &self.y.ticks {
            let (_, y) = self.place((0.0, *value));
            writeln!(
                f,
                r##"<path d="M{LEFT} {y:.1}H{right}" stroke="#e6e9ed"/>"##
            )?;
            text(f, [LEFT - 6.0, y + 4.0], r#"text-anchor="end""#, label)?;
        }
        writeln!(
            f,
            r##"<path d="M{LEFT} {top}V{bottom}H{right}" fill="none" stroke="#8c959f"/>"##
        )?;
        text(
            f,
            [(LEFT + right) / 2.0, bottom + 38.0],
            CENTERED,
            &self.x.label,
        )?;
        let turned = format!(r#"{CENTERED} transform="rotate(-90)""#);
        text(f, [-(top + bottom) / 2.0, 20.0], &turned, &self.y.label)
    }

    fn write_series(&self, f: &mut Formatter, index: usize, series: &Series) -> fmt::Result {
        let [top, right, bottom] = self.edges();
        let color = COLORS[index % COLORS.len()];
        let (element, fill) = match series.is_filled {
            true => ("polygon", color),
            false => ("polyline", "none"),
        };
        let pen =
            format!(r#"fill="{fill}" stroke="{color}" stroke-width="1.7" stroke-linejoin="round""#);
        let places = |points: &[(f64, f64)]| {
            let places = points.iter().map(|&point| self.place(point));
            Vec::from_iter(places.filter(|(x, y)| !x.is_nan() && !y.is_nan()))
        };
        let is_gap = |(x, _): &(f64, f64)| x.is_nan() && !series.is_filled;
        for line in series.points.split(is_gap).filter(|line| !line.is_empty()) {
            write!(
                f,
                r#"<{element} {pen} clip-path="url(#{})" points=""#,
                self.clip_id()
            )?;
            for (x, y) in places(line) {
                write!(f, "{x:.1},{y:.1} ")?;
            }
            writeln!(f, r#""/>"#)?;
        }
        if !series.is_filled && !self.is_plan && series.points.len() <= MAX_DOTS {
            let places = places(&series.points).into_iter();
            for (x, y) in places.filter(|(_, y)| (top..=bottom).contains(y)) {
                writeln!(
                    f,
                    r#"<circle cx="{x:.1}" cy="{y:.1}" r="3.5" fill="{color}"/>"#
                )?;
            }
        }
        if !series.label.is_empty() {
            let y = top + 8.0 + 24.0 * index as f64;
            writeln!(f, r#"<path d="M{} {y}h20" {pen}/>"#, right + 18.0)?;
            text(f, [right + 45.0, y + 4.0], "", &series.label)?;
        }
        Ok(())
    }

    /// Charts in one page share their ids, so equal ids must mean equal areas.
    fn clip_id(&self) -> String {
        let [top, right, _] = self.edges();
        format!("area-{top}-{right}")
    }
}

impl fmt::Display for Chart {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let [top, right, bottom] = self.edges();
        let height = bottom + 50.0;
        let namespace = if f.alternate() {
            ""
        } else {
            r#" xmlns="http://www.w3.org/2000/svg""#
        };
        writeln!(
            f,
            r##"<svg{namespace} role="img" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" font-family="Inter, Helvetica, Arial, sans-serif" font-size="12" fill="#30363d">"##
        )?;
        writeln!(
            f,
            r#"<rect width="{WIDTH}" height="{height}" rx="8" fill="white"/>"#
        )?;
        // With room for the width of a line that runs along an edge.
        let (id, above, below) = (self.clip_id(), top - 1.0, bottom + 1.0);
        writeln!(
            f,
            r#"<clipPath id="{id}"><path d="M{LEFT} {above}V{below}H{right}V{above}z"/></clipPath>"#
        )?;
        text(
            f,
            [LEFT, 30.0],
            r#"font-size="15" font-weight="bold""#,
            &self.title,
        )?;
        self.write_axes(f)?;
        // Backward, so that the first lies on top.
        for (index, series) in self.series.iter().enumerate().rev() {
            self.write_series(f, index, series)?;
        }
        writeln!(f, "</svg>")
    }
}

fn text(f: &mut Formatter, [x, y]: [f64; 2], style: &str, content: &str) -> fmt::Result {
    let content = escaped(content);
    writeln!(f, r#"<text x="{x:.1}" y="{y:.1}" {style}>{content}</text>"#)
}

/// The text as it must stand in HTML or SVG.
pub(crate) fn escaped(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
