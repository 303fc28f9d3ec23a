//! One sweep over an island's lines, a constraint at a time. `wide` does the same for four contacts at once.

use nalgebra::Vector3;

use super::sweeps::{Movement, Pass};
use crate::island::{Cone, Kind, System, Unit};
use crate::{Friction, Spatial, cone};

/// `before` holds the impulses before the last sweep, and receives those before this one.
pub fn sweep(system: &mut System, before: &mut [f64], pass: &Pass) -> Movement {
    let (mut moved, count) = (Movement::default(), system.units.len());
    for index in 0..count {
        let unit = system.units[if pass.backward {
            count - 1 - index
        } else {
            index
        }];
        // The velocities have already run ahead as these impulses do.
        let (mut ahead, mut rate) = (Spatial::zeros(), Spatial::zeros());
        for (index, line) in unit.lines().enumerate() {
            let impulse = system.impulses[line];
            ahead[index] =
                impulse + pass.momentum * (impulse - std::mem::replace(&mut before[line], impulse));
            rate[index] = system.rate_at(line, pass.frozen.unwrap_or(&system.slots), ahead[index]);
        }
        let target = update(system, &unit, &ahead, &rate, pass);
        for (index, line) in unit.lines().enumerate() {
            system.impulses[line] =
                pass.lambda * target[index] + (1.0 - pass.lambda) * system.impulses[line];
            let change = system.impulses[line] - ahead[index];
            system.push(line, change);
            moved.add(
                change * change,
                system.lines[if matches!(unit.kind, Kind::Contact(_)) {
                    unit.first
                } else {
                    line
                }]
                .weight,
            );
        }
    }
    moved
}

/// `Π(γ − ω η u)`.
#[inline]
fn update(system: &System, unit: &Unit, impulse: &Spatial, rate: &Spatial, pass: &Pass) -> Spatial {
    match unit.kind {
        Kind::Contact(cone) => {
            let weights = [0, 1].map(|line| system.lines[unit.first + line].weight);
            crate::spatial(
                update_contact(&cone, weights, impulse.xyz(), rate.xyz(), pass),
                Vector3::zeros(),
            )
        }
        Kind::Equalities { inverse, .. } => impulse - system.inverses[inverse] * rate * pass.omega,
        Kind::Bounded([low, high]) => Spatial::ith(
            0,
            (impulse[0] - pass.omega * rate[0] / system.lines[unit.first].weight)
                .max(low)
                .min(high),
        ),
    }
}

#[inline]
fn update_contact(
    cone: &Cone,
    weights: [f64; 2],
    impulse: Vector3<f64>,
    rate: Vector3<f64>,
    pass: &Pass,
) -> Vector3<f64> {
    if pass.friction == Friction::Relaxed {
        return cone::project(impulse - rate * (pass.omega * cone.eta), cone.friction);
    }
    // The split step: the normal part first, then friction within the disc which that allows.
    let normal = (impulse.x - pass.omega * rate.x / weights[0]).max(0.0);
    let slip = rate.yz() + cone.coupling * (normal - impulse.x);
    cone::join(
        normal,
        cone::cut(
            impulse.yz() - slip * (pass.omega / weights[1]),
            cone.friction * normal,
        ),
    )
}
