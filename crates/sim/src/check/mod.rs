//! The faults of a design that show before it runs.

mod frequency;

use std::sync::Arc;

use trunnion_dynamics::Mobility;
use trunnion_scene::{Model, Part, Problem, Severity, format_number};

use crate::Simulation;
use crate::observe::listed;

/// A badly drawn pile has thousands of overlaps; the deepest few tell the story.
const LISTED_OVERLAPS: usize = 20;

/// What [`check`] found. The counts are missing if the scene cannot be built.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Check {
    /// The independent ways in which the bodies can move, contacts, limits and drives aside.
    pub freedoms: Option<usize>,
    /// The constraints that follow from others.
    pub redundant: Option<usize>,
    /// [`Document::locate`](trunnion_scene::Document::locate) gives each its file and line.
    pub problems: Vec<Problem>,
}

/// Looks for missing or impossible inertia, overlaps, steps too long for a drive, and redundant
/// constraints, in the scene as it is drawn.
pub fn check(model: &Arc<Model>) -> Check {
    let simulation = match Simulation::new(model.clone()) {
        Ok(simulation) => simulation,
        Err(problems) => {
            return Check {
                problems,
                ..Check::default()
            };
        }
    };
    let mobility = simulation.machine.world.mobility();
    let mut problems = overlaps(&simulation);
    problems.extend(frequency::too_fast_for_the_step(&simulation));
    problems.extend(redundancy(&simulation, &mobility));
    Check {
        freedoms: Some(mobility.freedoms),
        redundant: Some(mobility.redundant),
        problems,
    }
}

fn overlaps(Simulation { model, machine, .. }: &Simulation) -> Vec<Problem> {
    let overlaps = machine.world.overlaps();
    let deepest = overlaps.iter().take(LISTED_OVERLAPS).filter_map(|overlap| {
        let [first, second] = overlap.bodies.map(|body| machine.body_of(body));
        // The one that can move is the one to mend.
        let (body, other) = if model.bodies[second?].fixed {
            (first?, second?)
        } else {
            (second?, first?)
        };
        let depth = format_number(overlap.depth * 1e3, 3);
        let message = format!("it starts {depth} mm inside `{}`", model.bodies[other].name);
        let problem = Problem::with_part(Severity::Warning, model, Part::Body(body), message);
        Some(problem.advise("Move it clear, or the first steps will push it out."))
    });
    let rest = overlaps.len().saturating_sub(LISTED_OVERLAPS);
    let rest = (rest > 0).then(|| Problem {
        severity: Severity::Warning,
        ..Problem::error(format!("{rest} more pairs of bodies overlap at the start"))
    });
    deepest.chain(rest).collect()
}

fn redundancy(
    Simulation { model, machine, .. }: &Simulation,
    mobility: &Mobility,
) -> Option<Problem> {
    let first = machine.joint_of(*mobility.indeterminate.first()?)?;
    let joints = listed(&machine.joint_names(model, &mobility.indeterminate));
    let count = match mobility.redundant {
        1 => "1 constraint is".to_owned(),
        count => format!("{count} constraints are"),
    };
    let message = format!("{count} redundant, so statics cannot tell all the forces in {joints}");
    let advice = "The motion is right, and such loads are shared evenly. To size a bearing, \
                  use joints that leave more free, such as Spherical or Cylindrical.";
    Some(Problem::with_part(Severity::Note, model, Part::Joint(first), message).advise(advice))
}
