//! The one rule of `Auto`: an island gets Newton's method while its own credit pays for it.
//!
//! Credit is a token bucket. Each solve adds an allowance that grows with the island's rows, so
//! Newton's method costs at most a fixed multiple of the rest of the step. An island whose
//! factorisation would cost too much for that, or which has run out and backs off, is a heap.
//! Cost is counted in products of 6 × 6 blocks and never in time, so results are reproducible.

use super::active_set::closed_links;
use crate::outcome::IslandReport;
use crate::partition::IslandView;

/// The allowance of any island in each solve: dozens of Newton steps for ten bodies.
const BASE_ALLOWANCE: usize = 10_000;
/// What each scalar row adds to it.
const ALLOWANCE_PER_ROW: usize = 4;
/// What each equality adds besides, as sweeps are of little use to a mechanism.
const ALLOWANCE_PER_EQUALITY: usize = 300;
/// The rows that a sweep updates in the time of a block product.
const ROWS_SWEPT_PER_PRODUCT: usize = 10;
/// The allowances that can be saved up for an impact.
const BURST: usize = 6;
/// The Newton steps that the allowance must pay for, if the island is to get them in every solve.
const SUSTAINED_STEPS: usize = 2;
/// The bodies beyond which only a mechanism is no heap. Newton's method takes kilobytes for each,
/// and so many that are still loose will soon be packed.
const MAX_BODIES: usize = 2000;
/// The most that the one Newton step of a settling heap may cost, for each of its rows. That is
/// a few times the rest of the step, and admits walls but not packings, whose factors fill in.
const SETTLING_COST_PER_ROW: usize = 12;
/// The solves in a row after which a heap has failed to settle.
const MAX_SETTLING: u16 = 300;
/// Each failure makes the wait for the next try this many times as long.
const BACKOFF: f32 = 4.0;
/// The failures beyond which the wait does not grow.
const MAX_FAILURES: f32 = 4.0;
/// The share of a failure that each solve without one makes up for.
const RECOVERY: f32 = 1.0 / 64.0;

/// The cost of one Newton step: a factorisation, and about one product for each scalar row.
pub fn step_cost(view: &IslandView, products: usize) -> usize {
    products + view.size()
}

/// The cost of so many sweeps.
pub fn sweeps_cost(view: &IslandView, sweeps: u32) -> usize {
    view.size() * sweeps as usize / ROWS_SWEPT_PER_PRODUCT
}

/// The cost of factorising a planar graph with this many loops, as a wall of bricks is.
fn predicted_products(loops: usize) -> usize {
    6 * loops * loops.isqrt()
}

/// The predicted cost of a Newton step. Only contacts count: the loops of a linkage are few or in
/// a row, and fill in little.
fn predicted_cost(view: &IslandView) -> usize {
    let loops = (closed_links(view) + 1).saturating_sub(view.bodies.len());
    step_cost(view, predicted_products(loops))
}

/// A body's share of its island's past. It goes with the body as islands split and merge.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Account {
    debt: f32,
    failures: f32,
    /// Whether the debt is that of a failure, and must be repaid in full.
    is_backing_off: bool,
    /// Whether that failure was a heap's.
    has_failed_to_settle: bool,
    settling: u16,
}

/// What the rule makes of an island.
#[derive(Clone, Copy, Debug, Default)]
pub struct Plan {
    /// Whether it gets sweeps, and a Newton step only to settle.
    pub is_heap: bool,
    /// The predicted cost of a Newton step, if the rule needed it. That reads every open contact.
    cost: Option<usize>,
    allowance: usize,
    /// Whether its equalities earn most of that. It then never backs off, as sweeps would lose its energy.
    is_mechanism: bool,
    account: Account,
}

impl Plan {
    /// What an island that is no heap may spend in the next solve.
    pub fn credit(&self) -> usize {
        let burst = BURST * self.allowance;
        burst
            .saturating_sub(self.account.debt as usize)
            .max(self.allowance)
    }

    /// Whether it took a Newton step to settle in the last solve.
    pub fn is_settling(&self) -> bool {
        self.account.settling > 0
    }

    /// What a heap may spend on a Newton step once it is nearly at rest, if it may take one.
    pub fn settling_credit(&self, view: &IslandView) -> Option<usize> {
        let credit = SETTLING_COST_PER_ROW * view.size();
        let cost = || self.cost.unwrap_or_else(|| predicted_cost(view));
        (!self.account.has_failed_to_settle && cost() <= 2 * credit).then_some(credit)
    }
}

/// The accounts, by the problem's bodies.
#[derive(Clone, Debug, Default)]
pub struct Accounts(Vec<Account>);

impl Accounts {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn resize(&mut self, bodies: usize) {
        self.0.resize(bodies, Account::default());
    }

    /// `is_of_heap` says that the island is part of a heap of another problem, and so is one too.
    pub fn plan(&self, view: &IslandView, is_of_heap: bool) -> Plan {
        let allowance = BASE_ALLOWANCE + ALLOWANCE_PER_ROW * view.size();
        let mut account = Account::default();
        for own in view.bodies.iter().map(|&body| &self.0[body as usize]) {
            account.debt += own.debt;
            account.failures += own.failures;
            account.is_backing_off |= own.is_backing_off;
            account.has_failed_to_settle |= own.has_failed_to_settle;
            account.settling = account.settling.max(own.settling);
        }
        account.failures /= view.bodies.len() as f32;
        let rows = view.problem.rows();
        let equalities = view
            .rows
            .iter()
            .filter(|&&row| rows[row as usize].is_equality())
            .count();
        let total = allowance + ALLOWANCE_PER_EQUALITY * equalities;
        let is_mechanism = total > 2 * allowance;
        let is_too_large = view.bodies.len() > MAX_BODIES && !is_mechanism;
        // The few bodies that leave a heap take little of its debt with them, and need not wait.
        account.is_backing_off &= account.debt > total as f32 && !is_mechanism;
        account.has_failed_to_settle &= account.is_backing_off;
        let is_sustainable = |cost| SUSTAINED_STEPS * cost <= allowance;
        let cost = (!is_of_heap && !is_too_large && !account.is_backing_off).then(|| {
            let most = step_cost(view, predicted_products(view.contacts.len()));
            match is_sustainable(most) {
                true => most,
                false => predicted_cost(view),
            }
        });
        Plan {
            is_heap: !cost.is_some_and(is_sustainable),
            cost,
            allowance: total,
            is_mechanism,
            account,
        }
    }

    /// Charges a solve to its island, and adds the allowance.
    pub fn charge(&mut self, bodies: &[u32], plan: &mut Plan, report: &IslandReport) {
        let (account, allowance) = (&mut plan.account, plan.allowance as f32);
        let before = *account;
        account.debt -= allowance;
        if plan.is_heap {
            account.settling = if report.spent > 0 {
                account.settling + 1
            } else {
                0
            };
        } else {
            account.debt += report.spent as f32;
            account.failures = (account.failures - RECOVERY).max(0.0);
        }
        account.debt = account.debt.max(0.0);
        let is_overdrawn = !plan.is_heap && account.debt > (BURST + 1) as f32 * allowance;
        if plan.is_mechanism && !plan.is_heap {
            account.debt = account.debt.min(BURST as f32 * allowance);
        } else if report.ran_out || is_overdrawn || account.settling > MAX_SETTLING {
            let waits = account.failures.ceil();
            *account = Account {
                debt: BURST as f32 * allowance * BACKOFF.powi(waits as i32),
                failures: (waits + 1.0).min(MAX_FAILURES),
                is_backing_off: true,
                has_failed_to_settle: plan.is_heap,
                settling: 0,
            };
        }
        if *account != before {
            let share = Account {
                debt: account.debt / bodies.len() as f32,
                ..*account
            };
            bodies
                .iter()
                .for_each(|&body| self.0[body as usize] = share);
        }
    }
}
