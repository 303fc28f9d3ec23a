use nalgebra::Vector3;
use trunnion_ccp::{Contact, Lanes, Method, Outcome, Problem, Row, Settings, Term};

use crate::{Rng, ball, on_ground, solve, touch, velocity_difference};

/// Blocks on four feet that each carry an arm on a ball joint with a brake. Every third has no arm,
/// and the ground moves. `slip` is their sideways speed at most.
fn many_islands(count: u32, slip: f64) -> Problem {
    let (mut rng, mut problem) = (Rng(7), on_ground([]));
    problem.bodies[0].velocity[0] = 0.1 * slip;
    for index in 0..count {
        let (block, mut body) = (problem.bodies.len() as u32, rng.body(false));
        body.velocity *= slip;
        body.velocity[2] = -1.0;
        problem.bodies.push(body);
        for [x, y] in [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]] {
            problem.contacts.push(Contact {
                arms: [Vector3::zeros(), Vector3::new(x, y, -0.1)],
                compliance: if index % 5 == 0 { 0.1 } else { 0.0 },
                ..touch([0, block], Vector3::z(), 0.3)
            });
        }
        if index % 3 == 0 {
            continue;
        }
        let (arm, pivots) = (block + 1, [rng.vector(0.3), rng.vector(0.3)]);
        let mut body = rng.body(false);
        body.velocity *= slip;
        problem.bodies.push(body);
        for axis in [Vector3::x(), Vector3::y(), Vector3::z()] {
            let terms = [
                Term::at(block, &pivots[0], &-axis),
                Term::at(arm, &pivots[1], &axis),
            ];
            problem.push_row(Row::equality(0.0), terms);
        }
        let terms = [
            Term::about(block, &-Vector3::z()),
            Term::about(arm, &Vector3::z()),
        ];
        problem.push_row(Row::bounded(0.0, [-0.01, 0.01]), terms);
    }
    problem
}

fn with(lanes: Lanes) -> Settings {
    Settings {
        lanes,
        tolerance: 1e-9,
        ..Settings::default()
    }
}

/// The problem with the solution of a slightly different one as its warm start.
fn warm(problem: &Problem) -> Problem {
    let mut earlier = problem.clone();
    earlier
        .bodies
        .iter_mut()
        .for_each(|body| body.velocity *= 1.01);
    let mut started = solve(&earlier, &with(Lanes::Best)).0;
    started.bodies.clone_from(&problem.bodies);
    started
}

#[test]
fn newtons_solution_meets_the_residual_of_the_scalar_rows() {
    for problem in [many_islands(23, 1.0), warm(&many_islands(23, 1.0))] {
        let (mut solved, solver) = solve(&problem, &with(Lanes::Best));
        assert!(
            solver
                .islands()
                .all(|island| island.outcome == Outcome::Converged)
        );
        let (baseline, _) = solve(&problem, &with(Lanes::Baseline));
        assert_eq!(velocity_difference(&solved, &baseline), 0.0);
        solved.bodies.clone_from(&problem.bodies);
        let (_, solver) = solve(&solved, &Settings::of(Method::GaussSeidel));
        assert!(solver.trace().method[0].residual < 1e-8);
    }
}

#[test]
fn an_island_gets_the_same_bits_among_any_number_of_others() {
    let solved = |count| solve(&warm(&many_islands(count, 1.0)), &Settings::default()).0;
    let (few, many) = (solved(2), solved(40));
    assert_eq!(velocity_difference(&few, &many), 0.0);
}

#[test]
fn a_warm_start_skips_the_sweeps_unless_they_are_tuned() {
    let problem = warm(&many_islands(3, 0.02));
    let sweeps = |omega| {
        let (_, solver) = solve(
            &problem,
            &Settings {
                omega,
                ..Settings::default()
            },
        );
        solver.trace().method.len() - 1
    };
    assert_eq!(sweeps(1.0), 0);
    assert!(sweeps(1.1) > 0);
}

#[test]
fn a_blow_closes_the_gaps_of_a_queue_that_the_warm_start_has_open() {
    // With gaps worth 0.01 m/s, the first k balls end at v, v − 0.01 and so on, and share a momentum
    // of 1. That is k = 14 and v = 1/14 + 0.065.
    let mut problem =
        on_ground((0..30).map(|index| ball(1.0, Vector3::x() * f64::from(index == 0))));
    for body in 1..30 {
        problem.contacts.push(Contact {
            bias: Vector3::x() * 0.01,
            ..touch([body, body + 1], Vector3::x(), 0.0)
        });
    }
    let (solved, _) = solve(&problem, &with(Lanes::Best));
    for (index, body) in (0..).zip(&solved.bodies[1..]) {
        let right = (1.0 / 14.0 + 0.065 - 0.01 * f64::from(index)).max(0.0);
        assert!(
            (body.velocity.x - right).abs() < 1e-7,
            "{index}: {}",
            body.velocity.x
        );
    }
}

#[test]
fn a_heap_stays_one_with_a_joint_or_a_heavy_grain() {
    let plain = Rng(3).heap(400, 3, true);
    let (mut jointed, mut heavy) = (plain.clone(), plain.clone());
    let terms = [5, 6].map(|body| Term::about(body, &Vector3::z()));
    jointed.push_row(Row::equality(0.0), terms);
    heavy.bodies[200] = ball(1000.0, Vector3::zeros());
    for mut problem in [plain, jointed, heavy] {
        problem
            .contacts
            .iter_mut()
            .for_each(|contact| contact.bias *= 0.0);
        let (_, solver) = solve(&problem, &Settings::default());
        assert!(solver.island(0).is_heap && solver.trace().finish.is_empty());
    }
}

/// A row of 2,500 balls of 1 kg, each at `speed`, and with `load(n)` as the warm start of the contact
/// that has `n` balls ahead of it. The first contact is with the ground.
fn long_row(speed: f64, load: impl Fn(f64) -> f64) -> Problem {
    const COUNT: u32 = 2500;
    let mut problem = on_ground((0..COUNT).map(|_| ball(1.0, Vector3::x() * speed)));
    problem.contacts.extend((0..COUNT).map(|body| Contact {
        impulse: Vector3::x() * load(f64::from(COUNT - body)),
        ..touch([body, body + 1], Vector3::x(), 0.0)
    }));
    problem
}

#[test]
fn the_impulses_of_a_past_blow_do_not_throw_a_heap_back() {
    for lanes in [Lanes::Best, Lanes::Scalar] {
        let (solved, solver) = solve(&long_row(-1.0, |ahead| 40.0 * ahead), &with(lanes));
        assert!(solver.island(0).is_heap);
        assert!(solved.bodies.iter().all(|it| it.velocity.norm() < 1e-6));
    }
}

/// The ground takes the momentum of each ball that lands, as it took that of the one before.
#[test]
fn a_heap_under_a_steady_pour_keeps_its_warm_start() {
    let mut problem = long_row(0.0, |ahead| f64::from(ahead > 1.0));
    problem.bodies.last_mut().unwrap().velocity.x = -1.0;
    for lanes in [Lanes::Best, Lanes::Scalar] {
        let (solved, _) = solve(&problem, &with(lanes));
        let momentum: f64 = solved.bodies.iter().map(|it| it.velocity.x).sum();
        assert!(momentum.abs() < 1e-6, "{momentum}");
    }
}

#[test]
fn a_heap_that_a_given_force_drives_keeps_its_warm_start() {
    // The force is on the first ball, and adds 1 m/s to the 10 m/s of each.
    let mut problem = long_row(10.0, |ahead| ahead);
    let force = problem.contacts.remove(0).impulse.x;
    let row = Row {
        impulse: force,
        ..Row::bounded(0.0, [force; 2])
    };
    problem.push_row(row, [Term::at(1, &Vector3::zeros(), &Vector3::x())]);
    let (solved, _) = solve(&problem, &Settings::default());
    for body in &solved.bodies[1..] {
        assert!((body.velocity.x - 11.0).abs() < 1e-6);
    }
}

#[test]
fn redundant_feet_drift_to_an_even_load() {
    let mut problem = many_islands(12, 0.0);
    // The fourth block is rigid, symmetric and has no arm. Its weight starts on one diagonal.
    let (feet, weight) = (12..16, 2.0);
    problem.bodies[problem.contacts[12].bodies[1] as usize] = ball(weight, -Vector3::z());
    let free = problem.bodies.clone();
    for foot in [12, 14] {
        problem.contacts[foot].impulse.z = 0.49 * weight;
    }
    for step in 0..100 {
        problem.bodies.clone_from(&free);
        for body in &mut problem.bodies[1..] {
            body.velocity[2] *= 1.0 + 1e-3 * f64::from(step % 2);
        }
        problem = solve(&problem, &Settings::default()).0;
    }
    for foot in &problem.contacts[feet] {
        assert!(
            (foot.impulse.z / weight - 0.25).abs() < 1e-3,
            "{}",
            foot.impulse.z / weight
        );
    }
}
