//! Solves a problem island by island, on as many threads as rayon offers.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use crate::auto::policy::{Accounts, Plan};
use crate::outcome::{IslandReport, Outcome, SolveError, Solved};
use crate::parallel::{self, Grain};
use crate::partition::Partition;
use crate::problem::Problem;
use crate::settings::{Approach, Settings};
use crate::solutions::IslandSolutions;
use crate::trace::Trace;
use crate::workspace::Workspace;

/// The least size of a chunk of small islands, in scalar rows: enough work to pay for a thread.
const MIN_CHUNK_ROWS: usize = 500;
/// The number of chunks beyond which they grow instead.
const MAX_CHUNKS: usize = 64;
/// The size in scalar rows from which an island is solved by all threads together.
const HUGE_ROWS: usize = 10_000;

/// An island of the last solve.
#[derive(Clone, Copy, Debug)]
pub struct Island<'a> {
    /// Its bodies, as indices into [`Problem::bodies`], in rising order.
    pub bodies: &'a [u32],
    /// Its contacts, as indices into [`Problem::contacts`], in rising order.
    pub contacts: &'a [u32],
    /// How it ended.
    pub outcome: Outcome,
    /// Its residual and its iterations.
    pub solved: Solved,
    /// Whether it cannot afford Newton's method. Sweeps seldom bring such an island to the
    /// tolerance, so judge it by its overlaps.
    pub is_heap: bool,
}

/// A workspace for each thread, so that it stays in that core's cache. A clone need not copy them.
#[derive(Default)]
struct Workspaces(Vec<Mutex<Option<Box<Workspace>>>>);

impl Clone for Workspaces {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl fmt::Debug for Workspaces {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Workspaces")
    }
}

impl Workspaces {
    /// Lends a workspace to `work`. A thread that blocks within `work` may steal another chunk, and
    /// then gets a new workspace.
    fn with<R>(&self, index: usize, work: impl FnOnce(&mut Workspace) -> R) -> R {
        let held = || self.0[index].lock().unwrap_or_else(PoisonError::into_inner);
        let mut workspace = held().take().unwrap_or_default();
        let result = work(&mut workspace);
        *held() = Some(workspace);
        result
    }
}

/// Solves problems. Between solves it keeps its buffers, and each body's credit for Newton's method.
///
/// The solution is bit-identical on any number of threads and with any instruction set.
#[derive(Clone, Debug, Default)]
pub struct Solver {
    partition: Partition,
    plans: Vec<Plan>,
    /// The islands of each chunk, and their solutions. The first chunk has the huge islands.
    chunks: Vec<Vec<usize>>,
    solutions: Vec<IslandSolutions>,
    /// One for the huge islands, then one for each thread.
    workspaces: Workspaces,
    reports: Vec<IslandReport>,
    accounts: Accounts,
    trace: Trace,
}

impl Solver {
    /// Replaces the problem's impulses and velocities by the solution, whatever was solved before.
    /// `tracing` records the convergence for [`Solver::trace`], and changes no result.
    pub fn solve(
        &mut self,
        problem: &mut Problem,
        settings: &Settings,
        tracing: bool,
    ) -> Result<Solved, SolveError> {
        self.accounts.clear();
        self.find_islands(problem);
        self.solve_islands(problem, settings, Approach::Full { tracing }, |_| true)
    }

    /// Splits the problem into islands, for [`Solver::solve_islands`]. A body should keep its index
    /// from one problem to the next, as its credit goes by that.
    pub fn find_islands(&mut self, problem: &Problem) {
        self.partition.update(problem);
        self.make_plans(problem, |_| false);
    }

    /// The same for a problem on some of the constraints of the one that `main` has solved. What is
    /// left of a heap of that stays one heap, as sweeping it costs less than solving its pieces.
    pub fn find_islands_within(&mut self, problem: &Problem, main: &Self) {
        let heap_of = |body: u32| {
            main.island_of(body)
                .filter(|&island| main.plans[island].is_heap)
        };
        self.partition
            .update_joining(problem, main.plans.len(), heap_of);
        self.make_plans(problem, |body| heap_of(body).is_some());
    }

    /// Exchanges working memory with another solver, so that two that take turns need it only once.
    pub fn swap_buffers(&mut self, other: &mut Self) {
        std::mem::swap(&mut self.workspaces, &mut other.workspaces);
        std::mem::swap(&mut self.solutions, &mut other.solutions);
    }

    fn make_plans(&mut self, problem: &Problem, is_of_heap: impl Fn(u32) -> bool) {
        self.accounts.resize(problem.bodies.len());
        self.plans.clear();
        let views = (0..self.partition.len()).map(|island| self.partition.view(problem, island));
        self.plans
            .extend(views.map(|view| self.accounts.plan(&view, is_of_heap(view.bodies[0]))));
        self.reports.clear();
        self.reports
            .resize(self.partition.len(), IslandReport::default());
    }

    /// Solves the islands that `wanted` picks by their index, and leaves the others as they are.
    /// Since [`Solver::find_islands`], only the numbers of the problem may have changed.
    pub fn solve_islands(
        &mut self,
        problem: &mut Problem,
        settings: &Settings,
        approach: Approach,
        wanted: impl Fn(usize) -> bool,
    ) -> Result<Solved, SolveError> {
        let used = self.assign_chunks(problem, wanted);
        let (partition, given) = (&self.partition, &*problem);
        let threads = rayon::current_num_threads();
        self.workspaces.0.resize_with(threads + 1, Mutex::default);
        self.solutions
            .resize_with(self.solutions.len().max(used), IslandSolutions::default);
        let work = |index: usize, (chunks, solutions): (&[Vec<usize>], &mut [IslandSolutions])| {
            self.workspaces.with(index, |workspace| {
                chunks
                    .iter()
                    .zip(solutions)
                    .try_for_each(|(islands, solutions)| {
                        solutions.clear();
                        for &island in islands {
                            let (view, plan) = (partition.view(given, island), &self.plans[island]);
                            let report =
                                workspace.solve(&view, (settings, approach), plan, solutions)?;
                            solutions.islands.push((island, report));
                        }
                        Ok(())
                    })
            })
        };
        let (huge, small) = self.solutions[..used].split_at_mut(1);
        let outcome = work(0, (&self.chunks[..1], huge)).and_then(|()| {
            let on_thread = |chunks| work(1 + rayon::current_thread_index().unwrap_or(0), chunks);
            parallel::fold(
                (&self.chunks[1..used], small),
                Grain(1),
                on_thread,
                Result::and,
            )
        });
        outcome.map(|()| self.collect(used, approach, problem))
    }

    /// Distributes the wanted islands over chunks, and returns the number of chunks in use.
    fn assign_chunks(&mut self, problem: &Problem, wanted: impl Fn(usize) -> bool) -> usize {
        self.chunks.resize(self.chunks.len().max(2), Vec::new());
        self.chunks.iter_mut().for_each(Vec::clear);
        let full =
            MIN_CHUNK_ROWS.max((3 * problem.contacts.len() + problem.rows().len()) / MAX_CHUNKS);
        let (mut current, mut rows) = (1, 0);
        for island in (0..self.partition.len()).filter(|&island| wanted(island)) {
            let size = self.partition.view(problem, island).size();
            if size >= HUGE_ROWS {
                self.chunks[0].push(island);
                continue;
            }
            if rows >= full {
                (current, rows) = (current + 1, 0);
                self.chunks
                    .resize(self.chunks.len().max(current + 1), Vec::new());
            }
            self.chunks[current].push(island);
            rows += size;
        }
        current + 1
    }

    /// Writes the solutions to the problem, and merges the reports and traces.
    fn collect(&mut self, used: usize, approach: Approach, problem: &mut Problem) -> Solved {
        let mut worst = Solved::default();
        if approach.is_full() {
            self.trace.clear();
        }
        // SAFETY: the islands are disjoint, each is in one chunk, and its solution lists each of
        // its bodies and constraints once.
        unsafe { IslandSolutions::write(&self.solutions[..used], problem) };
        for solutions in &self.solutions[..used] {
            if approach.is_full() {
                self.trace.merge(&solutions.trace);
            }
            for (island, report) in &solutions.islands {
                self.reports[*island] = *report;
                self.accounts.charge(
                    self.partition.bodies(*island),
                    &mut self.plans[*island],
                    report,
                );
                worst = worst.merge(report.solved);
            }
        }
        worst
    }

    /// The convergence of the last solve, if it was recorded.
    pub fn trace(&self) -> &Trace {
        &self.trace
    }

    /// The islands of the last solve.
    pub fn islands(&self) -> impl ExactSizeIterator<Item = Island<'_>> {
        (0..self.reports.len()).map(|index| self.island(index))
    }

    /// The island with this index.
    pub fn island(&self, index: usize) -> Island<'_> {
        Island {
            bodies: self.partition.bodies(index),
            contacts: self.partition.contacts(index),
            outcome: self.reports[index].outcome,
            solved: self.reports[index].solved,
            is_heap: self.plans[index].is_heap,
        }
    }

    /// The index of a body's island, unless it was immovable or unconstrained.
    #[inline]
    pub fn island_of(&self, body: u32) -> Option<usize> {
        self.partition.island_of(body)
    }
}

#[cfg(test)]
mod tests {
    use super::Solver;
    use crate::partition::NONE;
    use crate::random_problem::random_problem;
    use crate::settings::{Lanes, Method, Settings};

    fn sorted_indices<'a, V: 'a>(values: impl Iterator<Item = &'a (u32, V)>) -> Vec<u32> {
        let mut indices: Vec<_> = values.map(|value| value.0).collect();
        indices.retain(|&index| index != NONE);
        indices.sort_unstable();
        indices
    }

    #[test]
    fn the_solutions_list_each_body_and_constraint_exactly_once() {
        // Tiny islands, one for the SIMD sweeps, and a huge one.
        let sizes: Vec<u32> = (0..120)
            .map(|index| 1 + index % 4)
            .chain([70, 3100])
            .collect();
        for seed in 0..6 {
            let mut problem = random_problem(seed, &sizes);
            let method = [Method::Auto, Method::GaussSeidel][seed as usize % 2];
            let settings = Settings {
                lanes: [Lanes::Best, Lanes::Baseline, Lanes::Scalar][seed as usize % 3],
                ..Settings::of(method).with_iterations(2)
            };
            let mut solver = Solver::default();
            solver.solve(&mut problem, &settings, false).unwrap();

            let chunks = || solver.solutions.iter();
            assert!(chunks().count() > 2);
            let bodies = sorted_indices(chunks().flat_map(|chunk| &chunk.velocities));
            let contacts = sorted_indices(chunks().flat_map(|chunk| &chunk.contacts));
            let rows = sorted_indices(chunks().flat_map(|chunk| &chunk.rows));
            assert!(
                bodies.into_iter().eq(1..problem.bodies.len() as u32),
                "seed {seed}"
            );
            assert!(
                contacts.into_iter().eq(0..problem.contacts.len() as u32),
                "seed {seed}"
            );
            assert!(
                rows.into_iter().eq(0..problem.rows().len() as u32),
                "seed {seed}"
            );
        }
    }
}
