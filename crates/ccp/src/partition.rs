//! Splits a problem into islands: sets of movable bodies that constraints tie together.

use crate::Problem;

const NONE: u32 = u32::MAX;

/// Sets that merge, each known by its lowest member.
#[derive(Clone, Debug, Default)]
pub struct UnionFind(Vec<u32>);

impl UnionFind {
    pub fn reset(&mut self, count: usize) {
        self.0.clear();
        self.0.extend(0..count as u32);
    }

    #[inline]
    pub fn find(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            let grandparent = self.0[self.0[member as usize] as usize];
            self.0[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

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
    /// A counting sort. An item whose key is not below `count` goes nowhere.
    pub fn sort(&mut self, count: usize, keys: impl Iterator<Item = u32>) {
        self.keys.clear();
        self.keys.extend(keys);
        self.ends.clear();
        self.ends.resize(count, 0);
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

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, group: usize) -> &[u32] {
        let start = group.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.members[start as usize..self.ends[group] as usize]
    }
}

/// One island's share of a problem, as indices into it.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub problem: &'a Problem,
    pub bodies: &'a [u32],
    pub contacts: &'a [u32],
    pub rows: &'a [u32],
    /// For each body of the problem, its place in its island counting from one; zero if it is immovable.
    pub places: &'a [u32],
}

impl Part<'_> {
    /// The number of scalar rows.
    pub fn size(&self) -> usize {
        3 * self.contacts.len() + self.rows.len()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Partition {
    sets: UnionFind,
    /// The island of each body; `NONE` if it is immovable or unconstrained.
    islands: Vec<u32>,
    places: Vec<u32>,
    bodies: Groups,
    contacts: Groups,
    rows: Groups,
}

impl Partition {
    pub fn update(&mut self, problem: &Problem) {
        let count = self.label_bodies(problem);
        self.bodies.sort(count, self.islands.iter().copied());
        for island in 0..count {
            for (place, &body) in (1..).zip(self.bodies.get(island)) {
                self.places[body as usize] = place;
            }
        }
        let island = |body: u32| self.islands[body as usize];
        self.contacts.sort(
            count,
            problem
                .contacts
                .iter()
                .map(|contact| island(contact.bodies[0]).min(island(contact.bodies[1]))),
        );
        let of_row = |row| {
            problem
                .terms(row)
                .iter()
                .map(|term| island(term.body))
                .min()
                .unwrap_or(NONE)
        };
        self.rows.sort(count, (0..problem.rows().len()).map(of_row));
    }

    /// Numbers the islands in the order of their first bodies, and returns how many there are.
    fn label_bodies(&mut self, problem: &Problem) -> usize {
        let Self {
            sets,
            islands,
            places,
            ..
        } = self;
        sets.reset(problem.bodies.len());
        islands.clear();
        islands.resize(problem.bodies.len(), NONE);
        places.clear();
        places.extend(
            problem
                .bodies
                .iter()
                .map(|body| u32::from(body.is_movable())),
        );
        let mut tie = |first: &mut Option<u32>, body: u32| {
            if places[body as usize] > 0 {
                islands[body as usize] = 0;
                match *first {
                    Some(first) => sets.unite(first, body),
                    None => *first = Some(body),
                }
            }
        };
        for contact in &problem.contacts {
            let mut first = None;
            contact
                .bodies
                .iter()
                .for_each(|&body| tie(&mut first, body));
        }
        for row in 0..problem.rows().len() {
            let mut first = None;
            problem
                .terms(row)
                .iter()
                .for_each(|term| tie(&mut first, term.body));
        }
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

    #[inline]
    pub fn island_of(&self, body: u32) -> Option<usize> {
        self.islands
            .get(body as usize)
            .filter(|&&island| island != NONE)
            .map(|&island| island as usize)
    }

    pub fn part<'a>(&'a self, problem: &'a Problem, island: usize) -> Part<'a> {
        Part {
            problem,
            bodies: self.bodies.get(island),
            contacts: self.contacts.get(island),
            rows: self.rows.get(island),
            places: &self.places,
        }
    }
}
