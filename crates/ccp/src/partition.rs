//! Splits a problem into islands: the connected components of the graph of movable bodies and
//! constraints.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use nalgebra::Vector3;

use crate::growth;
use crate::parallel::{self, Grain};
use crate::problem::Problem;

/// Stands for no body, island or contact in a list of indices.
pub const NONE: u32 = u32::MAX;

/// Disjoint sets, each represented by its lowest member.
#[derive(Clone, Debug, Default)]
pub struct UnionFind(Vec<u32>);

impl UnionFind {
    /// Makes `count` sets of one member each.
    pub fn reset(&mut self, count: usize) {
        self.0.clear();
        self.0.extend(0..count as u32);
    }

    /// The lowest member of a member's set.
    #[inline]
    pub fn find(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            let grandparent = self.0[self.0[member as usize] as usize];
            self.0[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    /// Joins the sets of two members.
    #[inline]
    pub fn unite(&mut self, a: u32, b: u32) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}

/// Indices sorted into numbered groups, each in its original order.
#[derive(Clone, Debug, Default)]
pub struct Groups {
    keys: Vec<u32>,
    ends: Vec<u32>,
    members: Vec<u32>,
}

impl Groups {
    /// A counting sort of indices by key. An item whose key is not below `count` is dropped.
    pub fn sort(&mut self, count: usize, keys: impl Iterator<Item = u32>) {
        self.keys.clear();
        growth::make_room(&mut self.keys, keys.size_hint().0);
        self.keys.extend(keys);
        growth::make_room(&mut self.members, self.keys.len());
        self.ends.clear();
        self.ends.resize(count, 0);
        if count == 1 {
            // Incrementing a single counter would stall on each store.
            let kept = (0..).zip(&self.keys).filter(|(_, key)| **key == 0);
            self.members.clear();
            self.members.extend(kept.map(|(index, _)| index));
            self.ends[0] = self.members.len() as u32;
            return;
        }
        for &key in &self.keys {
            if let Some(size) = self.ends.get_mut(key as usize) {
                *size += 1;
            }
        }
        let mut total = 0;
        for end in &mut self.ends {
            total += std::mem::replace(end, total);
        }
        self.members.resize(total as usize, 0);
        for (index, &key) in (0..).zip(&self.keys) {
            if let Some(next) = self.ends.get_mut(key as usize) {
                self.members[*next as usize] = index;
                *next += 1;
            }
        }
    }

    /// Sorts the items themselves, and not their indices.
    pub fn sort_items(&mut self, count: usize, items: &[u32], keys: impl Iterator<Item = u32>) {
        self.sort(count, keys);
        for member in &mut self.members {
            *member = items[*member as usize];
        }
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, group: usize) -> &[u32] {
        self.span(group..group + 1)
    }

    /// The members of consecutive groups.
    #[inline]
    pub fn span(&self, groups: Range<usize>) -> &[u32] {
        let before = groups.start.checked_sub(1);
        let start = before.map_or(0, |before| self.ends[before]);
        &self.members[start as usize..self.ends[groups.end - 1] as usize]
    }
}

/// One island of a problem, as indices into it.
#[derive(Clone, Copy)]
pub struct IslandView<'a> {
    pub problem: &'a Problem,
    /// Which partition and which island of it this is; `None` for a part of one.
    pub identity: Option<(u64, usize)>,
    pub bodies: &'a [u32],
    pub contacts: &'a [u32],
    pub rows: &'a [u32],
    /// For each body of the problem, its local id: its position in its island, counting from one.
    /// Zero for a body that is in no island. One more zero ends the list.
    pub local_ids: &'a [u32],
    /// By the problem's contacts: impulses to start from in place of their own.
    pub start: Option<&'a [Vector3<f64>]>,
    /// By the problem's contacts: whether it had a gap and no impulse when the islands were found.
    pub is_open: &'a [bool],
    graph: &'a ConstraintGraph,
}

impl<'a> IslandView<'a> {
    /// Some of its bodies and constraints, with local ids of their own.
    pub fn part(
        &self,
        bodies: &'a [u32],
        contacts: &'a [u32],
        rows: &'a [u32],
        local_ids: &'a [u32],
    ) -> Self {
        Self {
            identity: None,
            bodies,
            contacts,
            rows,
            local_ids,
            ..*self
        }
    }

    pub fn starting_from(&self, impulses: &'a [Vector3<f64>]) -> Self {
        Self {
            start: Some(impulses),
            ..*self
        }
    }

    /// A contact's warm start.
    #[inline]
    pub fn impulse(&self, contact: u32) -> &Vector3<f64> {
        match self.start {
            Some(start) => &start[contact as usize],
            None => &self.problem.contacts[contact as usize].impulse,
        }
    }

    /// The number of scalar rows.
    pub fn size(&self) -> usize {
        3 * self.contacts.len() + self.rows.len()
    }

    /// Whether any constraint acts on an immovable body.
    pub fn is_grounded(&self) -> bool {
        let mut terms = self
            .rows
            .iter()
            .flat_map(|&row| self.problem.terms(row as usize));
        self.contacts
            .iter()
            .any(|&contact| self.contact_bodies(contact).contains(&NONE))
            || terms.any(|term| self.local_ids[term.body as usize] == 0)
    }

    /// A contact's bodies, with [`NONE`] for an immovable one.
    #[inline]
    pub fn contact_bodies(&self, contact: u32) -> [u32; 2] {
        self.graph.contacts[contact as usize]
    }

    /// The local ids of a contact's bodies.
    #[inline]
    pub fn contact_local_ids(&self, contact: u32) -> [u32; 2] {
        // A table lookup for an immovable body too, as a branch on that would be mispredicted.
        let last = self.local_ids.len() - 1;
        let [a, b] = self.contact_bodies(contact);
        [
            self.local_ids[last.min(a as usize)],
            self.local_ids[last.min(b as usize)],
        ]
    }
}

/// The edges of the constraint graph: a compact copy of all that the islands depend on, so that an
/// unchanged graph is cheap to detect. [`NONE`] stands for an immovable body.
#[derive(Clone, Debug, Default, PartialEq)]
struct ConstraintGraph {
    is_movable: Vec<bool>,
    contacts: Vec<[u32; 2]>,
    /// A row with other than two terms has its lowest movable body here, and an edge from that to
    /// each of its other bodies in `extra_edges`.
    rows: Vec<[u32; 2]>,
    extra_edges: Vec<[u32; 2]>,
}

impl ConstraintGraph {
    /// Also notes which contacts are open, while they are in the cache.
    fn read(&mut self, problem: &Problem, is_open: &mut Vec<bool>) {
        let Problem {
            bodies, contacts, ..
        } = problem;
        parallel::fill(&mut self.is_movable, bodies.len(), Grain::LIGHT, |body| {
            bodies[body].is_movable()
        });
        let is_movable = &self.is_movable;
        let end = |body: u32| {
            if is_movable[body as usize] {
                body
            } else {
                NONE
            }
        };
        growth::resize(&mut self.contacts, contacts.len());
        growth::resize(is_open, contacts.len());
        let tables = (&contacts[..], (&mut self.contacts[..], &mut is_open[..]));
        parallel::for_runs(tables, Grain::LIGHT, |(contacts, (edges, flags))| {
            for (contact, (edge, is_open)) in contacts.iter().zip(edges.iter_mut().zip(flags)) {
                *edge = contact.bodies.map(end);
                *is_open = (contact.impulse.norm_squared() == 0.0)
                    & (contact.bias.dot(&contact.normal) > 0.0);
            }
        });
        let has_extra_edges = |(indices, rows): (Range<usize>, &mut [[u32; 2]])| {
            let mut has_extra_edges = false;
            for (terms, ends) in indices.map(|row| problem.terms(row)).zip(rows) {
                *ends = match terms {
                    [a, b] => [end(a.body), end(b.body)],
                    _ => [
                        terms.iter().map(|term| end(term.body)).fold(NONE, u32::min),
                        NONE,
                    ],
                };
                has_extra_edges |= terms.len() > 2;
            }
            has_extra_edges
        };
        let count = problem.rows().len();
        self.rows.resize(count, [NONE; 2]);
        self.extra_edges.clear();
        if parallel::fold(
            (0..count, &mut self.rows[..]),
            Grain::LIGHT,
            has_extra_edges,
            |a, b| a || b,
        ) {
            for (row, &[lowest, _]) in self.rows.iter().enumerate() {
                if let terms @ [_, _, _, ..] = problem.terms(row) {
                    self.extra_edges
                        .extend(terms.iter().map(|term| [lowest, end(term.body)]));
                }
            }
        }
    }
}

/// The islands of a problem. Each body, contact and row is in at most one.
#[derive(Clone, Debug, Default)]
pub struct Partition {
    graph: ConstraintGraph,
    previous: ConstraintGraph,
    is_open: Vec<bool>,
    /// A number that no partition with other islands has.
    version: u64,
    sets: UnionFind,
    /// The first body of each group that is to be joined.
    firsts: Vec<u32>,
    /// The island of each body; `NONE` if it is immovable or unconstrained.
    islands: Vec<u32>,
    local_ids: Vec<u32>,
    bodies: Groups,
    contacts: Groups,
    rows: Groups,
}

impl Partition {
    /// Finds the islands, unless the constraint graph is the same as at the last call.
    pub fn update(&mut self, problem: &Problem) {
        std::mem::swap(&mut self.graph, &mut self.previous);
        self.graph.read(problem, &mut self.is_open);
        if self.graph != self.previous {
            self.connect();
            self.sort();
        }
    }

    /// Finds the islands, and joins those whose bodies have the same `group`, which is below `groups`.
    pub fn update_joining(
        &mut self,
        problem: &Problem,
        groups: usize,
        group: impl Fn(u32) -> Option<usize>,
    ) {
        self.graph.read(problem, &mut self.is_open);
        self.connect();
        self.firsts.clear();
        self.firsts.resize(groups, NONE);
        for (body, _) in (0..)
            .zip(&self.islands)
            .filter(|(_, island)| **island != NONE)
        {
            if let Some(first) = group(body).map(|group| &mut self.firsts[group]) {
                *first = body.min(*first);
                self.sets.unite(*first, body);
            }
        }
        self.sort();
    }

    fn sort(&mut self) {
        static VERSIONS: AtomicU64 = AtomicU64::new(0);
        self.version = VERSIONS.fetch_add(1, Ordering::Relaxed);
        let count = self.label_bodies();
        let (islands, graph) = (&self.islands, &self.graph);
        let island = |&[a, b]: &[u32; 2]| islands.get(a.min(b) as usize).copied().unwrap_or(NONE);
        let sort_bodies = || {
            self.bodies.sort(count, islands.iter().copied());
            self.local_ids.clear();
            self.local_ids.resize(islands.len() + 1, 0);
            for island in 0..count {
                for (local_id, &body) in (1..).zip(self.bodies.get(island)) {
                    self.local_ids[body as usize] = local_id;
                }
            }
            self.rows.sort(count, graph.rows.iter().map(island));
        };
        parallel::both(
            islands.len() > Grain::LIGHT.0,
            || self.contacts.sort(count, graph.contacts.iter().map(island)),
            sort_bodies,
        );
    }

    /// Unites the bodies of each constraint, and gives each movable one of them an island other than `NONE`.
    fn connect(&mut self) {
        let Self {
            graph,
            sets,
            islands,
            ..
        } = self;
        sets.reset(graph.is_movable.len());
        islands.clear();
        islands.resize(graph.is_movable.len(), NONE);
        for list in [&graph.contacts, &graph.rows, &graph.extra_edges] {
            // The constraints of one pair are usually consecutive, so repeats are skipped.
            let mut last = [NONE; 2];
            for &ends @ [a, b] in list {
                if std::mem::replace(&mut last, ends) == ends {
                    continue;
                }
                for body in ends.into_iter().filter(|&body| body != NONE) {
                    islands[body as usize] = 0;
                }
                if a.max(b) != NONE {
                    sets.unite(a, b);
                }
            }
        }
    }

    /// Numbers the islands in the order of their first bodies, and returns how many there are.
    fn label_bodies(&mut self) -> usize {
        let Self { sets, islands, .. } = self;
        let mut count = 0;
        for body in 0..islands.len() {
            if islands[body] != NONE {
                let root = sets.find(body as u32) as usize;
                islands[body] = if root == body { count } else { islands[root] };
                count += u32::from(root == body);
            }
        }
        count as usize
    }

    pub fn len(&self) -> usize {
        self.bodies.len()
    }

    pub fn bodies(&self, island: usize) -> &[u32] {
        self.bodies.get(island)
    }

    pub fn contacts(&self, island: usize) -> &[u32] {
        self.contacts.get(island)
    }

    #[inline]
    pub fn island_of(&self, body: u32) -> Option<usize> {
        self.islands
            .get(body as usize)
            .filter(|&&island| island != NONE)
            .map(|&island| island as usize)
    }

    pub fn view<'a>(&'a self, problem: &'a Problem, island: usize) -> IslandView<'a> {
        IslandView {
            problem,
            identity: Some((self.version, island)),
            bodies: self.bodies.get(island),
            contacts: self.contacts.get(island),
            rows: self.rows.get(island),
            local_ids: &self.local_ids,
            start: None,
            is_open: &self.is_open,
            graph: &self.graph,
        }
    }
}
