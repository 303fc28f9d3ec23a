//! Joints that come apart, or pass their limits.

use trunnion_dynamics::{Joint, JointKind, JointState, World};
use trunnion_scene::{Dimension, DisplayUnits, JointId, format_number};

use super::finding::{Finding, Sink};
use crate::{AlertKind, Simulation};

/// A joint is open if its gap is more than this share of its [`size`]. It may pass a limit by as
/// much, or by this many radians.
const MAX_GAP: f64 = 0.02;

/// Returns the largest force in a joint, which it reads on the way.
pub(super) fn check(simulation: &Simulation, sink: &mut Sink) -> Option<(f64, JointId)> {
    let (binding, model) = (&simulation.binding, &*simulation.model);
    let (mut worst, mut largest) = (None::<(f64, JointId, Fault)>, None::<(f64, JointId)>);
    for (id, _) in model.joints.entries() {
        let (design, state) = (binding.joint_design(id), binding.joint(id));
        let force = state.force.norm();
        if largest.is_none_or(|(most, _)| force > most) {
            largest = Some((force, id));
        }
        let size = size(&binding.world, design, &state);
        let beyond = design.limits.map_or(0.0, |[low, high]| {
            (low - state.position).max(state.position - high)
        });
        let (unit, dimension) = match design.kind {
            JointKind::Revolute | JointKind::Screw { .. } => (1.0, Dimension::ANGLE),
            _ => (size, Dimension::LENGTH),
        };
        let faults = [
            (
                state.gap / size,
                ("has come apart", state.gap, Dimension::LENGTH),
            ),
            (beyond / unit, ("has passed its limit", beyond, dimension)),
        ];
        for (share, fault) in faults {
            if share > worst.map_or(MAX_GAP, |(most, ..)| most) {
                worst = Some((share, id, fault));
            }
        }
    }
    if let Some((severity, id, (what, amount, dimension))) = worst {
        sink(Finding {
            kind: AlertKind::JointOpen,
            severity,
            describe: &|| {
                let name = model.joints[id].name.to_string();
                let amount = DisplayUnits::default().unit(dimension).format(amount, 3);
                let time = format_number(simulation.time(), 6);
                let message = format!("the joint `{name}` {what} by {amount} at t = {time} s");
                let advice = "Shorten the step, or use the method Auto with the stabilization Post. \
                              If that does not help, its loop cannot close.";
                (vec![name], message, advice)
            },
        });
    }
    largest
}

/// What a joint has done, and by how much.
type Fault = (&'static str, f64, Dimension);

/// The longest of a joint's own length, its arms and its moving bodies' reach.
fn size(world: &World, design: &Joint, state: &JointState) -> f64 {
    let length = match design.kind {
        JointKind::Distance { length } | JointKind::Rope { length } => length,
        _ => 0.0,
    };
    let sides = [design.base, design.body].into_iter().zip(state.anchors);
    let reaches = sides.filter_map(|(body, anchor)| {
        Some(
            world
                .reach(body)?
                .max((anchor - world.center_of_mass(body)).norm()),
        )
    });
    // A joint between fixed bodies cannot open.
    reaches
        .reduce(f64::max)
        .map_or(f64::INFINITY, |reach| reach.max(length))
}
