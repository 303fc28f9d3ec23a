//! A trace of elasticity for rigid contacts whose geometry is turning.
//!
//! Their look-ahead is only nearly right. Among redundant rigid contacts, such as the edges of a wide
//! wheel in a turn, the least error would decide which of them carry the load. So they give by a little
//! more than that error, and share the load as very stiff elastic parts do. Contacts at rest, or
//! sliding on a plane, have no look-ahead and stay rigid.

use super::gaps::ContactKind;
use super::workspace::Workspace;
use crate::state::State;

/// The deflection under an island's largest load, over the largest look-ahead of its contacts. A jump
/// in a wheel's speed puts the look-ahead off by a tenth.
const DEFLECTION: f64 = 2.0;
/// The most deflection, as a share of the smaller shape's radius: about that of steel on steel.
const MAX_DEFLECTION: f64 = 2e-4;
/// The most compliance, as a share of the inverse of the island's mass. A sudden load then sinks
/// in by that share of its travel in a step.
const MAX_GIVE: f64 = 0.3;
/// The most energy in a deflection, as a share of the island's kinetic energy. The stiffness changes
/// with the motion, and could otherwise feed it.
const MAX_ENERGY_SHARE: f64 = 1e-3;
/// With less compliance than this share, the solver's own regularization does as much.
const MIN_GIVE: f64 = 1e-8;

pub(super) fn add_elasticity(state: &State, workspace: &mut Workspace) {
    let (h, notes) = (workspace.interval.length, &mut workspace.contact_notes);
    let rows = &mut workspace.problem.contacts;
    for island in workspace
        .solver
        .islands()
        .filter(|island| island.contacts.len() > 1)
    {
        let (mut yielding, mut load) = (0.0_f64, 0.0_f64);
        for index in island
            .contacts
            .iter()
            .map(|&index| index as usize)
            .filter(|_| !island.is_heap)
        {
            let own = rows[index].impulse.dot(&rows[index].normal);
            if own > 0.0 && notes[index].kind != ContactKind::Soft {
                let most = MAX_DEFLECTION * state.collisions.contacts()[index].size / h;
                let wanted = DEFLECTION * f64::from(notes[index].look_ahead.abs());
                yielding = yielding.max(wanted.min(most));
                load = load.max(own);
            }
        }
        if yielding == 0.0 {
            continue;
        }
        let bodies = island
            .bodies
            .iter()
            .map(|&body| &state.bodies[body as usize]);
        let mass: f64 = bodies.clone().map(|body| body.mass).sum();
        let energy: f64 = bodies.map(|body| body.kinetic_energy()).sum();
        let yielding = yielding.min(MAX_ENERGY_SHARE * energy / load);
        let give = (yielding * mass / load).min(MAX_GIVE);
        if give < MIN_GIVE {
            continue;
        }
        // An overlap pushes as far as it is a deflection. Any more is an error of position.
        let (compliance, max_deflection) = (give / mass, 2.0 * give / mass * load * h);
        for index in island.contacts.iter().map(|&index| index as usize) {
            let (row, note) = (&mut rows[index], &mut notes[index]);
            if matches!(note.kind, ContactKind::Followed | ContactKind::Jumped) {
                let deflection = (-note.gap).clamp(0.0, max_deflection);
                row.compliance = compliance;
                row.bias -= row.normal * (deflection / h);
                note.gap += deflection;
            }
        }
    }
}
