//! A line chart, written as SVG.

mod axis;

use std::fmt::{self, Formatter};

pub use axis::Axis;

/// The picture, and the edges of the plot within it. The legend stands to the right.
const SIZE: [f64; 2] = [800.0, 380.0];
const LEFT: f64 = 72.0;
const RIGHT: f64 = 570.0;
const TOP: f64 = 52.0;
const BOTTOM: f64 = 324.0;
/// After Okabe and Ito: colour-blind readers can tell them apart.
const COLORS: [&str; 6] = [
    "#0072b2", "#009e73", "#e69f00", "#d55e00", "#cc79a7", "#56b4e9",
];
/// A curve with no more points than this shows each as a dot.
const MOST_DOTS: usize = 10;

/// A label and its points.
pub type Line = (String, Vec<(f64, f64)>);
/// Charts, each with the stem of its file's name.
pub type Figures = Vec<(&'static str, Chart)>;

pub struct Chart {
    pub title: &'static str,
    pub x: Axis,
    pub y: Axis,
    pub curves: Vec<Line>,
}

impl Chart {
    fn across(&self, value: f64) -> f64 {
        LEFT + (RIGHT - LEFT) * self.x.share(value)
    }

    fn down(&self, value: f64) -> f64 {
        BOTTOM + (TOP - BOTTOM) * self.y.share(value)
    }

    fn write_axes(&self, f: &mut Formatter) -> fmt::Result {
        for (value, label) in &self.x.ticks {
            let x = self.across(*value);
            writeln!(
                f,
                r##"<path d="M{x:.1} {TOP}V{BOTTOM}" stroke="#e6e9ed"/>"##
            )?;
            text(f, [x, BOTTOM + 18.0], r#"text-anchor="middle""#, label)?;
        }
        for (value, label) in &self.y.ticks {
            let y = self.down(*value);
            writeln!(
                f,
                r##"<path d="M{LEFT} {y:.1}H{RIGHT}" stroke="#e6e9ed"/>"##
            )?;
            text(f, [LEFT - 32.0, y + 4.0], "", label)?;
        }
        writeln!(
            f,
            r##"<path d="M{LEFT} {TOP}V{BOTTOM}H{RIGHT}" fill="none" stroke="#8c959f"/>"##
        )?;
        let centred = r#"text-anchor="middle" font-size="13""#;
        text(
            f,
            [(LEFT + RIGHT) / 2.0, BOTTOM + 41.0],
            centred,
            self.x.label,
        )?;
        let turned = format!(r#"{centred} transform="rotate(-90)""#);
        text(f, [-(TOP + BOTTOM) / 2.0, 25.0], &turned, self.y.label)
    }

    fn write_curve(&self, f: &mut Formatter, index: usize, (label, points): &Line) -> fmt::Result {
        let color = COLORS[index % COLORS.len()];
        let pen =
            format!(r#"fill="none" stroke="{color}" stroke-width="2" stroke-linejoin="round""#);
        let places = points.iter().map(|&(x, y)| (self.across(x), self.down(y)));
        let path: Vec<_> = places
            .clone()
            .map(|(x, y)| format!("{x:.1},{y:.1}"))
            .collect();
        writeln!(
            f,
            r#"<polyline points="{}" {pen} clip-path="url(#plot)"/>"#,
            path.join(" ")
        )?;
        for (x, y) in
            places.filter(|(_, y)| points.len() <= MOST_DOTS && (TOP..=BOTTOM).contains(y))
        {
            writeln!(
                f,
                r#"<circle cx="{x:.1}" cy="{y:.1}" r="3.5" fill="{color}"/>"#
            )?;
        }
        let y = TOP + 8.0 + 24.0 * index as f64;
        writeln!(f, r#"<path d="M{} {y}h20" {pen}/>"#, RIGHT + 18.0)?;
        text(f, [RIGHT + 45.0, y + 4.0], "", label)
    }
}

fn text(f: &mut Formatter, [x, y]: [f64; 2], style: &str, content: &str) -> fmt::Result {
    writeln!(f, r#"<text x="{x:.1}" y="{y:.1}" {style}>{content}</text>"#)
}

impl fmt::Display for Chart {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let [width, height] = SIZE;
        writeln!(
            f,
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="Inter, Helvetica, Arial, sans-serif" font-size="12" fill="#30363d">"##
        )?;
        writeln!(
            f,
            r#"<rect width="{width}" height="{height}" rx="8" fill="white"/>"#
        )?;
        writeln!(
            f,
            r#"<clipPath id="plot"><path d="M{LEFT} {TOP}V{BOTTOM}H{RIGHT}V{TOP}z"/></clipPath>"#
        )?;
        text(
            f,
            [LEFT, 30.0],
            r#"font-size="15" font-weight="bold""#,
            self.title,
        )?;
        self.write_axes(f)?;
        for (index, curve) in self.curves.iter().enumerate() {
            self.write_curve(f, index, curve)?;
        }
        writeln!(f, "</svg>")
    }
}
