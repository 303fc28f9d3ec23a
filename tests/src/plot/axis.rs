//! An axis of a chart: its ticks, and where a value lies on it.

use trunnion_scene::format_number;

pub struct Axis {
    pub label: &'static str,
    /// Each value with its text. The first and the last are the axis' ends.
    pub ticks: Vec<(f64, String)>,
    scale: fn(f64) -> f64,
}

impl Axis {
    /// From zero to `end`, in equal parts.
    pub fn linear(label: &'static str, end: f64, parts: u32) -> Self {
        let values = (0..=parts).map(|part| end * f64::from(part) / f64::from(parts));
        Self {
            label,
            ticks: values.map(plain).collect(),
            scale: |value| value,
        }
    }

    /// Logarithmic, with a tick at each of these values.
    pub fn ratios(label: &'static str, values: &[f64]) -> Self {
        Self {
            label,
            ticks: values.iter().copied().map(plain).collect(),
            scale: f64::ln,
        }
    }

    /// Logarithmic, from one power of ten to another.
    pub fn decades(label: &'static str, from: i32, to: i32) -> Self {
        let tick = |power: i32| {
            let raised = power.to_string().replace('-', "−");
            (
                10_f64.powi(power),
                format!(r#"10<tspan dy="-5" font-size="9">{raised}</tspan>"#),
            )
        };
        Self {
            label,
            ticks: (from..=to).map(tick).collect(),
            scale: f64::ln,
        }
    }

    /// From 0 at the first tick to 1 at the last. It is finite for any value, though it may lie beyond them.
    pub fn share(&self, value: f64) -> f64 {
        let [low, high] = [0, self.ticks.len() - 1].map(|end| (self.scale)(self.ticks[end].0));
        let share = ((self.scale)(value) - low) / (high - low);
        if share.is_nan() {
            2.0
        } else {
            share.clamp(-1.0, 2.0)
        }
    }
}

fn plain(value: f64) -> (f64, String) {
    (value, format_number(value, 4))
}
