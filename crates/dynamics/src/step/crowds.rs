//! Groups of loose bodies in which impacts are too frequent to be events.
//!
//! An event costs all bodies near it a substep. In a bowl full of bouncing parts there are several
//! in every step, so there a contact closes in one step and rebounds in the next, as in a heap.

use trunnion_ccp::UnionFind;

use super::workspace::Workspace;
use crate::state::State;

/// The loose bodies of a group times the share of recent steps in which it had an impact, above
/// which it is a crowd. So few bodies are never one, and neither are many that are struck once.
const MAX_IMPACT_LOAD: f32 = 4.0;
/// The weight of the latest step in that share.
const RECENCY: f32 = 1.0 / 32.0;
/// A share below this is forgotten.
const MIN_SHARE: f32 = 1e-3;

#[derive(Clone, Copy, Debug, Default)]
struct Member {
    /// The share of recent steps in which its group had an impact.
    share: f32,
    is_struck: bool,
    is_crowded: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Crowds {
    /// By body; empty while no impact is remembered.
    members: Vec<Member>,
    /// The movable bodies that are near each other, and for each root, the sum of its members.
    groups: UnionFind,
    sums: Vec<Member>,
    is_current: bool,
    /// By island.
    flags: Vec<bool>,
}

impl Crowds {
    pub fn begin_step(&mut self) {
        self.is_current = false;
    }

    /// Notes an impact in this island.
    pub fn record(&mut self, island: usize, state: &State, workspace: &Workspace) {
        self.members.resize(state.bodies.len(), Member::default());
        for &body in workspace.solver.island(island).bodies {
            self.members[body as usize].is_struck = true;
        }
    }

    /// Finds the islands that are in a crowd, and marks their contacts.
    pub fn find(&mut self, state: &State, workspace: &mut Workspace) {
        self.flags.clear();
        if !std::mem::replace(&mut self.is_current, true) && !self.members.is_empty() {
            self.update(state, workspace);
        }
        if self.members.is_empty() {
            return;
        }
        for island in workspace.solver.islands() {
            let is_crowded = island
                .bodies
                .iter()
                .any(|&body| self.members[body as usize].is_crowded);
            self.flags.push(is_crowded);
            let mut rebounds = false;
            for index in island
                .contacts
                .iter()
                .filter(|_| is_crowded)
                .map(|&index| index as usize)
            {
                workspace.contact_notes[index].rebounds_late = true;
                rebounds |= state.collisions.contacts()[index].cache.rebound > 0.0;
            }
            self.members[island.bodies[0] as usize].is_struck |= rebounds;
        }
    }

    /// Whether the body was in a crowd when they were last found.
    pub fn has_body(&self, body: usize) -> bool {
        self.members.get(body).is_some_and(|it| it.is_crowded)
    }

    pub fn contains(&self, island: usize) -> bool {
        self.flags.get(island) == Some(&true)
    }

    /// Adds the impacts of the last step to the shares.
    fn update(&mut self, state: &State, workspace: &Workspace) {
        let count = state.bodies.len();
        self.members.resize(count, Member::default());
        self.groups.reset(count);
        for [a, b] in state
            .collisions
            .near_bodies()
            .map(|pair| pair.map(|body| body as usize))
        {
            if workspace.problem.bodies[a].is_movable() && workspace.problem.bodies[b].is_movable()
            {
                self.groups.unite(a as u32, b as u32);
            }
        }
        self.sums.clear();
        self.sums.resize(count, Member::default());
        for (body, member) in self.members.iter().enumerate() {
            let sum = &mut self.sums[self.groups.find(body as u32) as usize];
            sum.share += member.share;
            sum.is_struck |= member.is_struck;
        }
        for (body, member) in self.members.iter_mut().enumerate() {
            let sum = &self.sums[self.groups.find(body as u32) as usize];
            let counts = sum.is_struck && state.linked.binary_search(&(body as u32)).is_err();
            *member = Member {
                share: member.share + RECENCY * (f32::from(counts) - member.share),
                is_struck: false,
                is_crowded: sum.share > MAX_IMPACT_LOAD,
            };
            member.share *= f32::from(member.share > MIN_SHARE);
        }
        if self.members.iter().all(|member| member.share == 0.0) {
            self.members.clear();
        }
    }
}
