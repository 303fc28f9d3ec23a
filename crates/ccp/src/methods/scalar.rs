//! One sweep over an island's constraint blocks, one at a time. `simd` does the same for several
//! contacts at once.

use nalgebra::Vector3;

use crate::cone;
use crate::island::system::{BlockKind, Cone, ConstraintBlock, System};
use crate::pass::{Movement, Pass};
use crate::problem::{Spatial, spatial};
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
        // The velocities have already been extrapolated to match these impulses.
        let (mut extrapolated, mut rate) = (Spatial::zeros(), Spatial::zeros());
        for (index, row) in block.rows().enumerate() {
            let impulse = system.impulses[row];
            extrapolated[index] =
                impulse + pass.momentum * (impulse - std::mem::replace(&mut before[row], impulse));
            rate[index] = system.rate_at(
                row,
                pass.frozen.unwrap_or(&system.solver_bodies),
                extrapolated[index],
            );
        }
        let target = update(system, &block, &extrapolated, &rate, pass);
        for (index, row) in block.rows().enumerate() {
            system.impulses[row] =
                pass.lambda * target[index] + (1.0 - pass.lambda) * system.impulses[row];
            let change = system.impulses[row] - extrapolated[index];
            system.apply_impulse(row, change);
            moved.add(
                change * change,
                system.rows[if matches!(block.kind, BlockKind::Contact(_)) {
                    block.first
                } else {
                    row
                }]
                .weight,
            );
        }
    }
    moved
}

/// `Π(γ − ω η u)`.
#[inline]
fn update(
    system: &System,
    block: &ConstraintBlock,
    impulse: &Spatial,
    rate: &Spatial,
    pass: &Pass,
) -> Spatial {
    match block.kind {
        BlockKind::Contact(cone) => {
            let weights = [0, 1].map(|row| system.rows[block.first + row].weight);
            spatial(
                update_contact(&cone, weights, impulse.xyz(), rate.xyz(), pass),
                Vector3::zeros(),
            )
        }
        BlockKind::Equalities { inverse, .. } => {
            impulse - system.inverses[inverse] * rate * pass.omega
        }
        BlockKind::Bounded([low, high]) => Spatial::ith(
            0,
            (impulse[0] - pass.omega * rate[0] / system.rows[block.first].weight)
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
