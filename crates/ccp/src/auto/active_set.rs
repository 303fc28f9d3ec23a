//! Leaves out the contacts that the warm start expects to stay open, and solves the sub-islands
//! into which that splits an island. Where such a contact closes after all, its sub-islands are
//! joined and solved again, so the solution is that of the whole island.
//!
//! Parts that queue on a track are all near each other, but few of them touch.

use std::ops::Range;

use crate::outcome::{IslandReport, SolveError};
use crate::parallel::{self, Grain};
use crate::partition::{Groups, IslandView, NONE, UnionFind};
use crate::problem::{Spatial, parts};
use crate::solutions::IslandSolutions;

/// The solves after which all contacts are taken in, as a blow may pass along a whole queue.
const MAX_ROUNDS: usize = 4;

/// The runs of contacts between the same two bodies, each with whether both are movable.
fn pairs<'a>(view: &'a IslandView, contacts: &'a [u32]) -> impl Iterator<Item = (&'a [u32], bool)> {
    let runs = contacts.chunk_by(|&a, &b| view.contact_bodies(a) == view.contact_bodies(b));
    runs.map(|run| (run, !view.contact_bodies(run[0]).contains(&NONE)))
}

/// Whether the contacts bore no load, and would stay open at twice their free speed of approach.
#[inline]
fn is_open(view: &IslandView, contacts: &[u32]) -> bool {
    contacts.iter().all(|&contact| {
        let contact = &view.problem.contacts[contact as usize];
        contact.impulse.data.0[0] == [0.0; 3] && {
            let rate = contact
                .relative_velocity(&view.problem.bodies)
                .dot(&contact.normal);
            contact.bias.dot(&contact.normal) + 2.0 * rate.min(0.0) > 0.0
        }
    })
}

/// About the number of pairs of movable bodies that are expected to touch.
pub fn closed_links(view: &IslandView) -> usize {
    let count = |contacts: &[u32]| {
        let is_closed = |&(run, is_link): &(&[u32], bool)| {
            is_link && !(view.is_open[run[0] as usize] && is_open(view, run))
        };
        pairs(view, contacts).filter(is_closed).count()
    };
    parallel::fold(view.contacts, Grain::LIGHT, count, |a, b| a + b)
}

/// One solve of a sub-island: a body of it, its report, and where its impulses are listed.
struct Attempt {
    body: usize,
    report: IslandReport,
    contacts: Range<usize>,
    rows: Range<usize>,
}

/// The tables by body go by the island's local ids.
#[derive(Default)]
pub struct ActiveSet {
    /// The pairs that are left out, as ranges of the island's contacts, in rising order.
    open: Vec<Range<usize>>,
    sets: UnionFind,
    /// The members of each sub-island, under the local id of its first body.
    bodies: Groups,
    contacts: Groups,
    rows: Groups,
    /// By the problem's bodies: the local ids in the sub-island that is being solved.
    local_ids: Vec<u32>,
    /// By body: whether it is still to be solved, its latest attempt, and its velocity from that.
    is_due: Vec<bool>,
    latest: Vec<usize>,
    velocities: Vec<Spatial>,
    attempts: Vec<Attempt>,
    listed: IslandSolutions,
}

impl ActiveSet {
    /// Solves an island, with `solve` for each sub-island.
    pub fn solve(
        &mut self,
        view: &IslandView,
        solutions: &mut IslandSolutions,
        mut solve: impl FnMut(&IslandView, &mut IslandSolutions) -> Result<IslandReport, SolveError>,
    ) -> Result<IslandReport, SolveError> {
        self.open.clear();
        if view.bodies.len() > 1 {
            let mut end = 0;
            for (run, is_link) in pairs(view, view.contacts) {
                end += run.len();
                if is_link && is_open(view, run) {
                    self.open.push(end - run.len()..end);
                }
            }
        }
        if self.open.is_empty() {
            return solve(view, solutions);
        }
        self.begin(view);
        for round in 1.. {
            self.split(view);
            self.solve_due(view, &mut solve)?;
            if !self.close_contacts(view, round + 1 == MAX_ROUNDS) {
                break;
            }
        }
        Ok(self.write(view, solutions))
    }

    fn begin(&mut self, view: &IslandView) {
        let count = view.bodies.len() + 1;
        self.local_ids.resize(view.local_ids.len(), 0);
        self.is_due.clear();
        self.is_due.resize(count, true);
        self.latest.resize(count, 0);
        self.velocities.clear();
        self.velocities.push(Spatial::zeros());
        let free = view
            .bodies
            .iter()
            .map(|&body| view.problem.bodies[body as usize].velocity);
        self.velocities.extend(free);
        self.attempts.clear();
        self.listed.clear();
    }

    /// Finds the sub-islands.
    fn split(&mut self, view: &IslandView) {
        let (count, sets) = (view.bodies.len() + 1, &mut self.sets);
        // A movable body of each contact and of each row; none of a contact that is left out.
        let of_contacts = || {
            let mut open = self.open.iter().peekable();
            view.contacts
                .iter()
                .enumerate()
                .map(move |(place, &contact)| {
                    open.next_if(|range| range.end <= place);
                    let is_open = open.peek().is_some_and(|range| range.start <= place);
                    (!is_open).then(|| view.contact_local_ids(contact))
                })
        };
        let of_row = |&row: &u32| {
            let ids = view
                .problem
                .terms(row as usize)
                .iter()
                .map(|term| view.local_ids[term.body as usize]);
            ids.filter(|&id| id > 0)
        };
        sets.reset(count);
        for [a, b] in of_contacts().flatten().filter(|ids| !ids.contains(&0)) {
            sets.unite(a, b);
        }
        for ids in view.rows.iter().map(of_row) {
            ids.reduce(|a, b| {
                sets.unite(a, b);
                b
            });
        }
        self.bodies.sort_items(
            count,
            view.bodies,
            (1..count as u32).map(|id| sets.find(id)),
        );
        let keys = of_contacts().map(|ids| ids.map_or(NONE, |[a, b]| sets.find(a.max(b))));
        self.contacts.sort_items(count, view.contacts, keys);
        let keys = view
            .rows
            .iter()
            .map(|row| of_row(row).next().map_or(NONE, |id| sets.find(id)));
        self.rows.sort_items(count, view.rows, keys);
    }

    fn solve_due(
        &mut self,
        view: &IslandView,
        solve: &mut impl FnMut(&IslandView, &mut IslandSolutions) -> Result<IslandReport, SolveError>,
    ) -> Result<(), SolveError> {
        let id_of = |body: u32| view.local_ids[body as usize] as usize;
        for first in 1..=view.bodies.len() {
            let (bodies, contacts, rows) = (
                self.bodies.get(first),
                self.contacts.get(first),
                self.rows.get(first),
            );
            if contacts.len() + rows.len() == 0
                || !bodies.iter().any(|&body| self.is_due[id_of(body)])
            {
                continue;
            }
            for (id, &body) in (1..).zip(bodies) {
                self.local_ids[body as usize] = id;
            }
            let listed = &mut self.listed;
            let starts = (listed.contacts.len(), listed.rows.len());
            let report = solve(&view.part(bodies, contacts, rows, &self.local_ids), listed);
            bodies
                .iter()
                .for_each(|&body| self.local_ids[body as usize] = 0);
            for (body, velocity) in listed.velocities.drain(..) {
                (self.latest[id_of(body)], self.velocities[id_of(body)]) =
                    (self.attempts.len(), velocity);
            }
            self.attempts.push(Attempt {
                body: first,
                report: report?,
                contacts: starts.0..listed.contacts.len(),
                rows: starts.1..listed.rows.len(),
            });
        }
        self.is_due.fill(false);
        Ok(())
    }

    /// Takes in the pairs that the solution closes, and returns whether there are any. If so, `takes_all`
    /// takes in the others too.
    fn close_contacts(&mut self, view: &IslandView, takes_all: bool) -> bool {
        let closes = |&contact: &u32| {
            let (ids, contact) = (
                view.contact_local_ids(contact),
                &view.problem.contacts[contact as usize],
            );
            let point = |side: usize| {
                let (linear, angular) = parts(&self.velocities[ids[side] as usize]);
                linear + angular.cross(&contact.arms[side])
            };
            (point(1) - point(0) + contact.bias).dot(&contact.normal) < 0.0
        };
        let mut closed = false;
        self.open.retain(|range| {
            let contacts = &view.contacts[range.clone()];
            let is_closed = contacts.iter().any(closes);
            closed |= is_closed;
            self.is_due[view.contact_local_ids(contacts[0])[0] as usize] |= is_closed;
            !is_closed
        });
        if closed && takes_all {
            self.open.clear();
        }
        closed
    }

    fn write(&self, view: &IslandView, solutions: &mut IslandSolutions) -> IslandReport {
        let velocities = self.velocities[1..].iter().copied();
        solutions
            .velocities
            .extend(view.bodies.iter().copied().zip(velocities));
        let mut report = IslandReport::default();
        for (index, attempt) in self.attempts.iter().enumerate() {
            if self.latest[attempt.body] == index {
                solutions
                    .contacts
                    .extend_from_slice(&self.listed.contacts[attempt.contacts.clone()]);
                solutions
                    .rows
                    .extend_from_slice(&self.listed.rows[attempt.rows.clone()]);
                report = report.merge(attempt.report);
            } else {
                report.spent += attempt.report.spent;
            }
        }
        report
    }
}
