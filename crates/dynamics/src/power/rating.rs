//! A motor's data sheet: the torque that it has at each speed, and its efficiency there.

/// The slope of a curve is taken over this share of the speed, and at a standstill over as many rad/s.
const SLOPE_SPAN: f64 = 1e-6;

/// The most torque at each speed of the rotor, the same both ways: the least of three limits.
#[derive(Clone, Debug, PartialEq)]
pub struct TorqueCurve {
    /// In N·m.
    pub max_torque: f64,
    /// At the shaft, in W. It may be infinite.
    pub max_power: f64,
    /// Pairs of a speed and a torque, by rising speed, with straight lines between them. It may be empty.
    pub points: Vec<(f64, f64)>,
}

impl TorqueCurve {
    /// At a speed that is not negative, with a further limit on the `power`.
    pub(super) fn torque(&self, speed: f64, power: f64) -> f64 {
        let listed = interpolate(&self.points, speed, |torque| *torque);
        (self.max_power.min(power) / speed)
            .min(self.max_torque)
            .min(listed.unwrap_or(f64::INFINITY))
    }

    /// How fast the torque falls as the speed comes up to this one.
    pub(super) fn fall(&self, speed: f64, power: f64) -> f64 {
        let span = SLOPE_SPAN * speed.max(1.0);
        let below = (speed - span).max(0.0);
        ((self.torque(below, power) - self.torque(below + span, power)) / span).max(0.0)
    }
}

/// For each of some rising speeds, pairs of a torque and the efficiency there, by rising torque. No list is empty.
#[derive(Clone, Debug, PartialEq)]
pub struct EfficiencyMap(pub Vec<(f64, Vec<(f64, f64)>)>);

impl EfficiencyMap {
    /// The same efficiency everywhere.
    pub fn constant(efficiency: f64) -> Self {
        Self(vec![(0.0, vec![(0.0, efficiency)])])
    }

    pub(super) fn efficiency(&self, speed: f64, torque: f64) -> f64 {
        let at_speed =
            |points: &Vec<(f64, f64)>| interpolate(points, torque.abs(), |it| *it).unwrap_or(1.0);
        interpolate(&self.0, speed.abs(), at_speed).unwrap_or(1.0)
    }

    /// The power lost. Below the map's lowest speed it stays what it is there, as a torque takes current even at a standstill.
    pub(super) fn loss(&self, speed: f64, torque: f64) -> f64 {
        let lowest = self.0.first().map_or(0.0, |(speed, _)| *speed);
        let (power, efficiency) = (
            torque.abs() * speed.abs().max(lowest),
            self.efficiency(speed, torque),
        );
        let is_generating = torque * speed < 0.0;
        power * (1.0 - efficiency) / if is_generating { 1.0 } else { efficiency }
    }
}

/// Linear between the points, and level beyond them.
fn interpolate<T>(points: &[(f64, T)], at: f64, value: impl Fn(&T) -> f64) -> Option<f64> {
    let next = points.partition_point(|point| point.0 <= at);
    let (low, before) = points.get(next.saturating_sub(1))?;
    Some(match points.get(next).filter(|_| next > 0) {
        Some((high, after)) => {
            let share = (at - low) / (high - low);
            (1.0 - share) * value(before) + share * value(after)
        }
        None => value(before),
    })
}
