//! Post-stabilization: a second, frictionless solve for the least further movement that leaves no
//! overlap and no open joint at the end of the interval. The velocities stay as they are.

use nalgebra::Vector3;
use trunnion_ccp::parallel::{self, Grain};
use trunnion_ccp::{
    self as ccp, Approach, Island, Outcome, Problem, Row, SolveError, Solver, Spatial, growth,
};

use super::contacts::Survey;
use super::gaps::{ContactKind, ContactNote, GapRule, HEAP_SLOP, SLOP};
use super::report::{StepError, StepReport, check_finite};
use super::workspace::{Selection, Workspace};
use crate::collision::Contact;
use crate::equation::Correction;
use crate::id::BodyId;
use crate::settings::Stabilization;
use crate::state::State;

/// The most that one interval takes out of an overlap, as a share of the smaller shape's radius.
/// Beyond it the contact's normal is no guide.
const MAX_PUSH: f64 = 0.2;
/// A part that overlaps by more than this share of its radius, and has no way out, is jammed.
const MAX_INTERFERENCE: f64 = 1e-4;
/// What is left of an error is taken out by the next interval.
const TOLERANCE: f64 = 1e-4;
/// In a heap, a body is pushed if it is within so many contacts of an overlap. What that leaves at the
/// rim is spread over many contacts, and mostly within the slop.
const REACH: u8 = 2;
/// A heap with a larger share of such bodies is compressed. It must expand as a whole, or the bodies
/// at that rim would be pushed through their neighbours, and so slowly that sweeps would seem to stagnate.
const MAX_LOCAL_SHARE: f64 = 0.5;
/// It gets so many times the sweeps. That costs less in all, as it expands at the square of their number.
const COMPRESSED_SWEEPS: u32 = 3;

#[derive(Clone, Debug, Default)]
pub(super) struct Corrector {
    /// Its velocities are displacements over the interval's length.
    problem: Problem,
    solver: Solver,
    /// By its contacts: the index in the main problem.
    sources: Vec<u32>,
    /// By island of the main solve.
    faults: Vec<Faults>,
    /// By body: how many contacts it is from a fault, up to [`REACH`].
    distances: Vec<u8>,
    /// By island of its own solve: whether it is a compressed heap.
    compressed: Vec<bool>,
    is_solved: bool,
}

/// The errors of position in one island.
#[derive(Clone, Copy, Debug, Default)]
struct Faults {
    /// A joint is open, or a contact is deeper than the slop.
    is_plain: bool,
    /// A contact is deeper than it should be at rest.
    is_slight: bool,
    /// A loaded contact's geometry cannot be foreseen. Slight overlaps then come and go, and lifting
    /// the bodies out of each would feed their motion.
    is_unsettled: bool,
    /// An error is too large to be let be, if it cannot be corrected.
    is_misfit: bool,
    /// It is a heap with overlaps throughout.
    is_compressed: bool,
}

impl Faults {
    fn is_due(&self) -> bool {
        self.is_plain || (self.is_slight && !self.is_unsettled)
    }
}

impl Corrector {
    /// The further movement of each body over the interval's length, if any is moved.
    pub fn velocities(&self) -> Option<&[ccp::Body]> {
        self.is_solved.then_some(&self.problem.bodies)
    }

    pub fn solve(
        &mut self,
        state: &State,
        workspace: &mut Workspace,
        survey: &Survey,
        selection: Selection,
        report: &mut StepReport,
    ) -> Result<(), StepError> {
        self.is_solved = false;
        let Stabilization::Post {
            iterations: iterations @ 1..,
        } = workspace.interval.stabilization
        else {
            return Ok(());
        };
        if !self.find_faults(state, workspace, survey, selection) {
            return Ok(());
        }
        self.find_distances(state, workspace);
        self.build(state, workspace);
        self.solver
            .find_islands_within(&self.problem, &workspace.solver);
        self.solver.swap_buffers(&mut workspace.solver);
        let solved = self.solve_islands(workspace, iterations);
        self.solver.swap_buffers(&mut workspace.solver);
        solved?;
        for island in self
            .solver
            .islands()
            .filter(|island| island.outcome == Outcome::Jammed)
        {
            // What cannot be made to fit stays as it is.
            let is_misfit = workspace
                .island_of(island.bodies)
                .is_some_and(|index| self.faults[index].is_misfit);
            for &body in island.bodies {
                self.problem.bodies[body as usize].velocity = Spatial::zeros();
                report.jammed.extend(is_misfit.then_some(BodyId(body)));
            }
        }
        self.is_solved = true;
        check_finite(&self.problem, |_| true)
    }

    fn solve_islands(&mut self, workspace: &Workspace, iterations: u32) -> Result<(), SolveError> {
        let faults = |island: Island| Some(self.faults[workspace.island_of(island.bodies)?]);
        let islands = self.solver.islands().map(faults);
        self.compressed.clear();
        self.compressed
            .extend(islands.map(|faults| faults.is_some_and(|it| it.is_compressed)));
        for is_compressed in [false, true] {
            let (tolerance, iterations) = match is_compressed {
                false => (TOLERANCE, iterations),
                true => (
                    ccp::Settings::TOLERANCE,
                    iterations.saturating_mul(COMPRESSED_SWEEPS),
                ),
            };
            let settings = ccp::Settings {
                tolerance,
                warm_start: 0.0,
                ..ccp::Settings::default().with_iterations(iterations)
            };
            if self.compressed.contains(&is_compressed) {
                let wanted = |island: usize| self.compressed[island] == is_compressed;
                self.solver.solve_islands(
                    &mut self.problem,
                    &settings,
                    Approach::Velocities,
                    wanted,
                )?;
            }
        }
        Ok(())
    }

    /// Flags each selected island with an overlap or an open joint. Returns whether there is any.
    fn find_faults(
        &mut self,
        state: &State,
        workspace: &Workspace,
        survey: &Survey,
        selection: Selection,
    ) -> bool {
        if !survey.any_sunk
            && !parallel::any(&workspace.corrections, Grain::LIGHT, Correction::is_due)
        {
            return false;
        }
        let (problem, interval) = (&workspace.problem, &workspace.interval);
        self.faults.clear();
        self.faults
            .resize(workspace.solver.islands().len(), Faults::default());
        let island_of = |bodies: &[u32]| {
            workspace
                .island_of(bodies)
                .filter(|_| workspace.paused.selects(selection, bodies))
        };
        let contacts = state
            .collisions
            .contacts()
            .iter()
            .zip(&workspace.contact_notes);
        let is_doubtful = |note: &ContactNote| {
            (note.is_sunk || note.is_erratic) && survey.any_sunk && note.kind != ContactKind::Soft
        };
        for (contact, note) in contacts.filter(|(_, note)| is_doubtful(note)) {
            let rule = GapRule::new(contact, &workspace.classes, interval);
            let is_sunk = rule.is_sunk(note.gap);
            let is_unsettled = note.is_erratic && contact.cache.force != Vector3::zeros();
            if (is_sunk || is_unsettled)
                && let Some(island) = island_of(&contact.bodies)
            {
                let faults = &mut self.faults[island];
                faults.is_plain |=
                    is_sunk && (!rule.is_second_order || -note.gap > SLOP * contact.size);
                faults.is_slight |= is_sunk;
                faults.is_unsettled |= is_unsettled;
                let uncertainty = f64::from(note.look_ahead.abs()) * interval.length;
                faults.is_misfit |= -note.gap > MAX_INTERFERENCE * contact.size + uncertainty;
            }
        }
        let corrections = workspace.corrections.iter().enumerate();
        for (row, correction) in corrections.filter(|(_, correction)| correction.is_due()) {
            let terms = problem.terms(row);
            if let Some(island) = terms.iter().find_map(|term| island_of(&[term.body])) {
                self.faults[island].is_plain = true;
                self.faults[island].is_misfit |= correction.is_large(problem.rate(terms), interval);
            }
        }
        self.faults.iter().any(Faults::is_due)
    }

    /// Only a heap is corrected in part. Its mechanisms and all other islands are so as a whole.
    fn find_distances(&mut self, state: &State, workspace: &Workspace) {
        let (solver, distances) = (&workspace.solver, &mut self.distances);
        let contacts = state.collisions.contacts();
        distances.clear();
        distances.resize(state.bodies.len(), REACH);
        let faulty = solver
            .islands()
            .zip(&mut self.faults)
            .filter(|(_, faults)| faults.is_due());
        for (island, faults) in faulty {
            let is_whole =
                |body: &&u32| !island.is_heap || state.linked.binary_search(body).is_ok();
            for &body in island.bodies.iter().filter(is_whole) {
                distances[body as usize] = 0;
            }
            for distance in (0..REACH).filter(|_| island.is_heap) {
                for &index in island.contacts {
                    let note = &workspace.contact_notes[index as usize];
                    let [a, b] = note.bodies.map(|body| distances[body as usize]);
                    let is_near = match distance {
                        0 => note.is_sunk && -note.gap > HEAP_SLOP * contacts[index as usize].size,
                        _ => a.min(b) < distance,
                    };
                    let bodies = note.bodies.into_iter();
                    for body in bodies.filter(|&body| is_near && solver.island_of(body).is_some()) {
                        distances[body as usize] = distances[body as usize].min(distance);
                    }
                }
            }
            let bodies = island.bodies.iter().map(|&body| body as usize);
            let near = bodies
                .clone()
                .filter(|&body| distances[body] < REACH)
                .count();
            faults.is_compressed =
                island.is_heap && near as f64 > MAX_LOCAL_SHARE * bodies.len() as f64;
            if faults.is_compressed {
                bodies.for_each(|body| distances[body] = 0);
            }
        }
    }

    fn build(&mut self, state: &State, workspace: &Workspace) {
        let (solved, h) = (&workspace.problem, workspace.interval.length);
        let is_faulty = |body: u32| self.distances[body as usize] < REACH;
        let (bodies, count) = (&mut self.problem.bodies, solved.bodies.len());
        parallel::fill(bodies, count, Grain::LIGHT, |body| ccp::Body {
            velocity: Spatial::zeros(),
            ..solved.bodies[body]
        });
        self.sources.clear();
        for (index, note) in (0..).zip(&workspace.contact_notes) {
            if note.kind != ContactKind::Soft && note.bodies.into_iter().any(is_faulty) {
                growth::push(&mut self.sources, index);
            }
        }
        let (contacts, count) = (&mut self.problem.contacts, self.sources.len());
        parallel::fill(contacts, count, Grain::MEDIUM, |place| {
            let index = self.sources[place] as usize;
            contact_row(
                &state.collisions.contacts()[index],
                &solved.contacts[index],
                workspace,
            )
        });
        self.problem.start_rows(0);
        for (index, (row, correction)) in
            solved.rows().iter().zip(&workspace.corrections).enumerate()
        {
            let terms = solved.terms(index);
            let error = match *correction {
                _ if !terms.iter().any(|term| is_faulty(term.body)) => continue,
                Correction::None => continue,
                Correction::Equality(error) => error,
                Correction::Limit { end, .. } => {
                    end + solved.rate(terms) * workspace.interval.after()
                }
            };
            let row = Row {
                bias: error / h,
                impulse: 0.0,
                ..*row
            };
            self.problem.push_row(row, terms.iter().copied());
        }
    }
}

/// What takes out the overlap that a contact's solved `row` leaves.
#[inline(always)]
fn contact_row(contact: &Contact, row: &ccp::Contact, workspace: &Workspace) -> ccp::Contact {
    let h = workspace.interval.length;
    let deflection = row.compliance * row.impulse.dot(&row.normal) * h;
    let left_for_later = (-contact.gap - MAX_PUSH * contact.size).max(0.0);
    let rule = GapRule::new(contact, &workspace.classes, &workspace.interval);
    let left = deflection + left_for_later + rule.overlap_left();
    let gap = workspace.gap_at_end(contact, row) + left;
    // Without friction a ball takes no torque, and sweeps are quicker where there are no arms.
    let arm = |side: usize| {
        let body = row.bodies[side] as usize;
        let turns =
            workspace.problem.bodies[body].is_movable() & !workspace.contact_bodies[body].is_ball;
        row.arms[side] * f64::from(turns)
    };
    ccp::Contact {
        bodies: row.bodies,
        arms: [arm(0), arm(1)],
        normal: row.normal,
        bias: row.normal * (gap / h),
        ..ccp::Contact::default()
    }
}
