//! One sweep over an island's constraint blocks, one at a time. `simd` does the same for several
//! contacts at once.

use std::ops::Range;

use nalgebra::{SVector, Vector1, Vector3};

use crate::cone;
use crate::island::system::{BlockKind, Cone, System};
use crate::pass::{Movement, Pass};
use crate::problem::Spatial;
use crate::settings::Friction;

/// `before` holds the impulses before the last sweep, and receives those before this one.
pub fn sweep(system: &mut System, before: &mut [f64], pass: &Pass) -> Movement {
    let (mut moved, count) = (Movement::default(), system.blocks.len());
    for index in 0..count {
        let block = system.blocks[if pass.backward {
            count - 1 - index
        } else {
            index
        }];
        match block.kind {
            BlockKind::Contact(cone) => {
                relax_contact(system, before, block.first, &cone, pass, &mut moved)
            }
            BlockKind::Equalities { inverse, .. } => {
                let aim = |system: &System, impulse: Spatial, rate: Spatial| {
                    impulse - system.inverses[inverse] * rate * pass.omega
                };
                relax(
                    system,
                    before,
                    block.rows(),
                    pass,
                    aim,
                    |row| row,
                    &mut moved,
                );
            }
            BlockKind::Bounded([low, high]) => {
                let step = pass.omega / system.rows[block.first].weight;
                let aim = |_: &System, impulse: Vector1<f64>, rate: Vector1<f64>| {
                    Vector1::new((impulse.x - step * rate.x).max(low).min(high))
                };
                relax(
                    system,
                    before,
                    block.rows(),
                    pass,
                    aim,
                    |row| row,
                    &mut moved,
                );
            }
        }
    }
    moved
}

#[inline(always)]
fn relax_contact(
    system: &mut System,
    before: &mut [f64],
    first: usize,
    cone: &Cone,
    pass: &Pass,
    moved: &mut Movement,
) {
    // Most contacts are open and stay so, which their normal row alone shows.
    let bodies = pass.frozen.unwrap_or(&system.solver_bodies);
    let was_open = system.impulses[first] == 0.0 && before[first] == 0.0;
    if was_open && pass.friction == Friction::Exact && system.rate_at(first, bodies, 0.0) >= 0.0 {
        return;
    }
    let weights = [system.rows[first].weight, system.rows[first + 1].weight];
    let aim = |_: &System, impulse, rate| update_contact(cone, weights, impulse, rate, pass);
    relax(
        system,
        before,
        first..first + 3,
        pass,
        aim,
        |_| first,
        moved,
    );
}

/// Updates up to `N` rows together. `aim` gives `Π(γ − ω η u)`, and `weighted_as` the row by whose
/// weight a row's movement counts.
#[inline(always)]
fn relax<const N: usize>(
    system: &mut System,
    before: &mut [f64],
    rows: Range<usize>,
    pass: &Pass,
    aim: impl FnOnce(&System, SVector<f64, N>, SVector<f64, N>) -> SVector<f64, N>,
    weighted_as: impl Fn(usize) -> usize,
    moved: &mut Movement,
) {
    // The velocities have already been extrapolated to match these impulses.
    let [mut extrapolated, mut rate] = [SVector::zeros(); 2];
    for (index, row) in (0..N).zip(rows.clone()) {
        let (impulse, bodies) = (
            system.impulses[row],
            pass.frozen.unwrap_or(&system.solver_bodies),
        );
        extrapolated[index] =
            impulse + pass.momentum * (impulse - std::mem::replace(&mut before[row], impulse));
        rate[index] = system.rate_at(row, bodies, extrapolated[index]);
    }
    let target = aim(system, extrapolated, rate);
    for (index, row) in (0..N).zip(rows) {
        system.impulses[row] =
            pass.lambda * target[index] + (1.0 - pass.lambda) * system.impulses[row];
        let change = system.impulses[row] - extrapolated[index];
        system.apply_impulse(row, change);
        moved.add(change * change, system.rows[weighted_as(row)].weight);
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
    // The normal impulse first, then friction within the disc that it allows.
    let normal = (impulse.x - pass.omega * rate.x / weights[0]).max(0.0);
    let slip = rate.yz() + cone.coupling * (normal - impulse.x);
    cone::join(
        normal,
        cone::clamp_length(
            impulse.yz() - slip * (pass.omega / weights[1]),
            cone.friction * normal,
        ),
    )
}
