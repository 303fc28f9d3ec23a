//! What belongs to a touching pair of shapes, and not to each of its points:
//! stiffness, adhesion, cohesion, and resistance to rolling and spinning.

use nalgebra::Vector3;
use trunnion_ccp::{self as ccp, Problem, Row, Term, parts};

use super::cohesion::Bonds;
use super::contact_history::{ContactHistory, history_mut, history_of, relative_velocity};
use super::gaps::{ContactKind, SLOP};
use super::workspace::{Selection, Workspace};
use crate::body::RigidBody;
use crate::collision::Contact;
use crate::equation::{Quantity, SpringLaw};
use crate::ledger::Work;
use crate::material::Material;
use crate::modes::Laws;
use crate::rows::Rows;
use crate::state::{State, has_tyre};

#[derive(Clone, Debug, Default)]
pub(super) struct Manifolds {
    pub bonds: Bonds,
    preloads: Vec<Preload>,
    /// Whether the contact of each preload slipped in the solve.
    slips: Vec<bool>,
    soft: Vec<SoftContact>,
    /// A pair's first contact, and a row that resists its turning.
    resistance: Vec<(usize, usize)>,
    /// The energy in the soft contacts of paused bodies, and in those of the others.
    energies: [f64; 2],
}

/// A part of a contact's impulse on its second body that is known before the solve.
#[derive(Clone, Copy, Debug)]
pub(super) struct Preload {
    pub index: usize,
    pub impulse: Vector3<f64>,
}

#[derive(Clone, Copy, Debug)]
struct SoftContact {
    index: usize,
    law: SpringLaw,
    gap: Quantity,
}

/// Whether a solved contact uses all its friction.
#[inline(always)]
pub(super) fn is_slipping(row: &ccp::Contact) -> bool {
    let load = row.impulse.dot(&row.normal);
    let friction = row.impulse.norm_squared() - load * load;
    load > 0.0 && friction >= (row.friction * load).powi(2) * (1.0 - 1e-5)
}

impl Manifolds {
    pub fn build(
        &mut self,
        state: &State,
        workspace: &mut Workspace,
        histories: &[ContactHistory],
    ) {
        self.preloads.clear();
        self.slips.clear();
        self.soft.clear();
        self.resistance.clear();
        self.bonds.find(state, workspace);
        if !state.materials.any_elaborate() {
            return;
        }
        let mut end = 0;
        for points in state
            .collisions
            .contacts()
            .chunk_by(|a, b| (a.bodies, a.tags) == (b.bodies, b.tags))
        {
            let first = end;
            end += points.len();
            if workspace.paused.any_of(&points[0].bodies) {
                continue;
            }
            let law = state.law_of(&points[0]);
            let touches = |point: &&Contact| point.gap < SLOP * point.size;
            let is_plain = !has_tyre(&points[0], &state.bodies);
            for (index, point) in (first..).zip(points).filter(|_| is_plain) {
                let share = state.collisions.shares()[index];
                if let Some(stiffness) = law.stiffness {
                    let law = SpringLaw {
                        stiffness: stiffness * share,
                        damping: law.damping * share,
                    };
                    self.soften(index, point, law, history_of(point, histories), workspace);
                }
                let adhesion = if touches(&point) { law.adhesion } else { 0.0 };
                let pull = adhesion * share + self.bonds.pull(index);
                let Problem {
                    bodies, contacts, ..
                } = &mut workspace.problem;
                let is_movable = |body: u32| bodies[body as usize].is_movable();
                if law.cohesion.force > 0.0 && !point.bodies.into_iter().any(is_movable) {
                    // No solve will replace the last force, and the drives bear all the pull.
                    contacts[index].impulse =
                        contacts[index].normal * (-pull * workspace.interval.length);
                }
                if pull > 0.0 {
                    // Drawing the bodies together, for the contact to push back, moves the cone's apex into tension.
                    let row = &mut workspace.problem.contacts[index];
                    let impulse = row.normal * (-pull * workspace.interval.length);
                    row.impulse -= impulse;
                    self.preload(Preload { index, impulse }, &mut workspace.problem);
                }
            }
            let mut rows = workspace.rows();
            let before = rows.next;
            let pull = (first..end).map(|index| self.bonds.pull(index)).sum();
            resist_turning(points, &law, pull, &state.bodies, &mut rows);
            self.resistance
                .extend((before..rows.next).map(|row| (first, row)));
        }
    }

    /// Gives a contact's bodies a part of its impulse.
    pub fn preload(&mut self, preload: Preload, problem: &mut Problem) {
        for term in problem.contacts[preload.index].terms(&preload.impulse) {
            let body = &mut problem.bodies[term.body as usize];
            body.velocity += body.response(&term.jacobian);
        }
        self.preloads.push(preload);
    }

    /// Adds the preloads to the solved impulses, which then are the contacts' whole ones.
    pub fn add_preloads(&mut self, problem: &mut Problem) {
        let rows = self
            .preloads
            .iter()
            .map(|preload| &problem.contacts[preload.index]);
        self.slips.extend(rows.map(is_slipping));
        for preload in &self.preloads {
            problem.contacts[preload.index].impulse += preload.impulse;
        }
    }

    /// Makes a contact's normal row a spring that only pushes.
    fn soften(
        &mut self,
        index: usize,
        contact: &Contact,
        law: SpringLaw,
        history: Option<&ContactHistory>,
        workspace: &mut Workspace,
    ) {
        let (gap, row) = (
            gap_of(index, contact, workspace),
            &workspace.problem.contacts[index],
        );
        let weight = workspace.problem.weight(&row.terms(&row.normal));
        soften_row(index, &gap, law, weight, history, workspace);
        self.soft.push(SoftContact { index, law, gap });
    }

    /// In a small motion soft contacts are springs, and resistance to turning is overcome.
    pub fn report_laws(&self, laws: &mut Laws) {
        laws.contacts
            .extend(self.soft.iter().map(|soft| (soft.index, soft.law)));
        laws.constant
            .extend(self.resistance.iter().map(|&(_, row)| row));
    }

    /// The energy in soft contacts.
    pub fn energy(&self) -> f64 {
        self.energies[0] + self.energies[1]
    }

    /// Adds to what the contacts have kept of the solution, and returns the further work.
    pub fn commit(
        &mut self,
        state: &mut State,
        workspace: &Workspace,
        selection: Selection,
        histories: &mut [ContactHistory],
    ) -> Work {
        let mut work = Work::default();
        work.cohesion = self.bonds.work(state, workspace, selection);
        work.impacts -= work.cohesion;
        let (contacts, solution) = (state.collisions.contacts_mut(), workspace.solution());
        let (problem, interval) = (solution.problem, &solution.interval);
        let is_selected = |index: usize| {
            let bodies = &problem.contacts[index].bodies;
            workspace.paused.selects(selection, bodies)
        };
        for (preload, &slipping) in self.preloads.iter().zip(&self.slips) {
            if is_selected(preload.index) {
                contacts[preload.index].cache.slipping = slipping;
            }
        }

        let mut stored = 0.0;
        for soft in self.soft.iter().filter(|soft| is_selected(soft.index)) {
            let row = &problem.contacts[soft.index];
            let solved_rate = row.relative_velocity(&problem.bodies).dot(&row.normal);
            let [before, after] = [soft.gap.value, soft.gap.at_end(solved_rate, interval)]
                .map(|gap| 0.5 * soft.law.stiffness * gap.min(0.0).powi(2));
            stored += after;
            work.impacts -= after - before;
            if let Some(history) = history_mut(&contacts[soft.index], histories) {
                let gain = solved_rate + soft.gap.drift - soft.gap.rate;
                history.acceleration = (gain / interval.length) as f32;
            }
        }
        match selection {
            Selection::Paused => self.energies[0] = stored,
            Selection::Active if workspace.paused.flags.is_empty() => self.energies = [0.0, stored],
            Selection::Active => self.energies[1] = stored,
        }

        let pairs = self.resistance.chunk_by(|a, b| a.0 == b.0);
        for rows in pairs.filter(|rows| is_selected(rows[0].0)) {
            let mut torque = Vector3::zeros();
            for &(_, row) in rows {
                let (terms, impulse) = (problem.terms(row), problem.rows()[row].impulse);
                torque += parts(&terms[1].jacobian).1 * (impulse / interval.length);
                work.friction -= impulse * solution.mean_rate(terms);
            }
            contacts[rows[0].0].cache.resistance = torque.cast();
        }
        work
    }
}

/// A contact's gap through the interval.
pub(super) fn gap_of(index: usize, contact: &Contact, workspace: &Workspace) -> Quantity {
    let (row, interval) = (workspace.problem.contacts[index], workspace.interval);
    let drifted = row
        .bodies
        .map(|body| &workspace.drifts[body as usize].velocity);
    let middle = relative_velocity(&row.arms, drifted).dot(&row.normal);
    let rate = workspace.contact_at_start(contact).1.dot(&contact.normal);
    Quantity {
        value: contact.gap,
        rate,
        end: contact.gap + middle * interval.before(),
        drift: middle - rate,
    }
}

/// Gives a contact's normal row the law of a spring on this gap. `weight` is its inverse effective mass.
pub(super) fn soften_row(
    index: usize,
    gap: &Quantity,
    law: SpringLaw,
    weight: f64,
    history: Option<&ContactHistory>,
    workspace: &mut Workspace,
) {
    let interval = workspace.interval;
    // The rule that keeps energy holds only while the contact stays closed.
    let elastic = match history.filter(|history| history.has_steady_load) {
        Some(history) => law.elastic(gap, history.acceleration.into(), interval.length),
        None => law.elastic_damped(gap, weight, &interval),
    };
    let spring = elastic
        .plus(&law.viscous(gap, weight, &interval))
        .row(interval.length);
    // Its damper must not act across a gap that stays open.
    let room = gap.at_impulse(&interval);
    let bias = if room > 0.0 && gap.value > 0.0 {
        spring.bias.max(room / interval.length)
    } else {
        spring.bias
    };
    let row = &mut workspace.problem.contacts[index];
    row.bias += row.normal * (bias - row.bias.dot(&row.normal));
    row.compliance = spring.compliance;
    workspace.contact_notes[index].kind = ContactKind::Soft;
}

/// Adds rows that brake the pair's relative turning, in proportion to its last load.
/// The surfaces bear the `pull` of their cohesion too.
fn resist_turning(
    points: &[Contact],
    law: &Material,
    pull: f64,
    bodies: &[RigidBody],
    rows: &mut Rows,
) {
    let h = rows.interval.length;
    let forces = points
        .iter()
        .map(|point| point.cache.force.dot(&point.normal));
    let load = match points.iter().any(|point| point.gap < SLOP * point.size) {
        true => (forces.sum::<f64>() + pull) * h,
        false => forces.sum::<f64>() * h,
    };
    let Contact {
        bodies: [first, second],
        normal,
        cache,
        ..
    } = points[0];
    let last = cache.resistance.cast::<f64>() * h;
    // One of the two rolling rows lies along the rolling, or at rest along the torque, so the limit is round.
    let spin = parts(&(bodies[second as usize].velocity - bodies[first as usize].velocity)).1;
    let pushed = parts(
        &(rows.problem.bodies[second as usize].velocity
            - rows.problem.bodies[first as usize].velocity),
    )
    .1;
    let spare = Vector3::ith(normal.iamin(), 1.0);
    let across = [(spin, 1e-6), (last, 0.0), (pushed, 0.0), (spare, 0.0)]
        .iter()
        .find_map(|(along, least)| {
            normal
                .cross(along)
                .try_normalize(least + 1e-9 * along.norm())
        });
    let Some(across) = across else { return };
    for (axis, length) in [
        (across.cross(&normal), law.rolling_resistance),
        (across, law.rolling_resistance),
        (normal, law.spinning_resistance),
    ] {
        let most = length * load;
        if most > 0.0 {
            let row = Row {
                impulse: last.dot(&axis),
                ..Row::bounded(0.0, [-most, most])
            };
            rows.push_force(
                row,
                [Term::about(first, &-axis), Term::about(second, &axis)],
            );
        }
    }
}
