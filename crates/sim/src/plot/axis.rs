//! An axis of a chart: its range, its scale and its ticks.

use trunnion_scene::format_number;

/// A fitted axis has about this many ticks at most.
const MAX_TICKS: u8 = 7;

#[derive(Clone, Debug)]
pub struct Axis {
    pub(super) label: String,
    /// Each value with its text.
    pub(super) ticks: Vec<(f64, String)>,
    pub(super) range: [f64; 2],
    scale: fn(f64) -> f64,
}

impl Axis {
    /// A linear axis that spans the finite ones of these values, with ticks at round numbers.
    pub fn fitted(label: &str, values: impl Iterator<Item = f64> + Clone) -> Self {
        let finite = values.filter(|value| value.is_finite());
        let [low, high] =
            [f64::min, f64::max].map(|pick| finite.clone().reduce(pick).unwrap_or_default());
        // A flat curve is drawn in the middle, and its round-off is not magnified.
        let margin = ((1e-4 * high.abs()).max(1e-9) - (high - low)).max(0.0);
        let (low, high) = (low - margin, high + margin);

        let least = (high - low) / f64::from(MAX_TICKS - 1);
        let decade = 10_f64.powf(least.log10().floor());
        let mut steps = [1.0, 2.0, 5.0].into_iter().map(|factor| factor * decade);
        let step = steps.find(|&step| step >= least).unwrap_or(10.0 * decade);
        let ticks = (0..MAX_TICKS).map(|count| ((low / step).ceil() + f64::from(count)) * step);
        Self {
            label: label.to_owned(),
            ticks: ticks.filter(|&value| value <= high).map(tick).collect(),
            range: [low, high],
            scale: |value| value,
        }
    }

    /// A logarithmic axis from the first of these values to the last, with a tick at each.
    pub fn logarithmic(label: &str, ticks: &[f64]) -> Self {
        Self {
            label: label.to_owned(),
            ticks: ticks.iter().copied().map(tick).collect(),
            range: [ticks.first(), ticks.last()].map(|end| end.copied().unwrap_or(1.0)),
            scale: f64::ln,
        }
    }

    /// A logarithmic axis from one power of ten to another.
    pub fn decades(label: &str, from: i32, to: i32) -> Self {
        let tick = |power: i32| (10_f64.powi(power), format!("10{}", superscript(power)));
        Self {
            ticks: (from..=to).map(tick).collect(),
            ..Self::logarithmic(label, &[from, to].map(|power| 10_f64.powi(power)))
        }
    }

    /// The text beside it.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// Where a value lies, from 0 at the low end to 1 at the high end. Far values are clamped.
    pub(super) fn fraction(&self, value: f64) -> f64 {
        let [low, high] = self.range.map(self.scale);
        (((self.scale)(value) - low) / (high - low)).clamp(-1.0, 2.0)
    }
}

fn tick(value: f64) -> (f64, String) {
    (value, format_number(value, 7))
}

fn superscript(number: i32) -> String {
    let raise = |digit: char| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit.to_digit(10)? as usize);
    let digits = number.to_string();
    digits
        .chars()
        .map(|digit| raise(digit).unwrap_or('⁻'))
        .collect()
}
