use nalgebra::Vector3;
use trunnion_ccp::{Friction, Method, Outcome, Problem, Row, Settings, SolveError, Solver, Term};

use crate::{Rng, ball, on_ground, solve, thorough, touch};

const ALL: [Method; 6] = [
    Method::Auto,
    Method::GaussSeidel,
    Method::Jacobi,
    Method::Apgd,
    Method::Newton,
    Method::Lemke,
];

/// Melanz, Mazhar and Negrut's first step: N = diag(1, 3.5, 3.5) and r = (−0.0981, 2, 0).
fn skidding_ball() -> Problem {
    let mut problem = on_ground([ball(1.0, Vector3::new(2.0, 0.0, -0.0981))]);
    problem.contacts.push(touch([0, 1], Vector3::z(), 0.2));
    problem
}

fn tie(problem: &mut Problem, [a, b]: [u32; 2], row: Row) {
    let along = |body, sign: f64| Term::at(body, &Vector3::zeros(), &(Vector3::z() * sign));
    problem.push_row(row, [along(a, -1.0), along(b, 1.0)]);
}

#[test]
fn every_method_finds_the_published_impulse_on_a_skidding_ball() {
    for method in ALL {
        let (solved, _) = solve(&skidding_ball(), &thorough(method, Friction::Exact));
        let miss = solved.contacts[0].impulse - Vector3::new(-0.01962, 0.0, 0.0981);
        assert!(miss.norm() < 1e-8, "{method:?}: {miss}");
    }
}

#[test]
fn relaxed_friction_presses_harder_than_the_weight() {
    let right = (0.2 * 2.0 + 0.0981) / (1.0 + 3.5 * 0.2 * 0.2);
    for method in &ALL[..5] {
        let (solved, _) = solve(&skidding_ball(), &thorough(*method, Friction::Relaxed));
        assert!(
            (solved.contacts[0].impulse.z - right).abs() < 1e-8,
            "{method:?}"
        );
    }
}

#[test]
fn every_method_meets_equalities_bounds_and_compliance() {
    // Two balls tied together fall at 1 m/s, and a rated row and a damper slow them.
    let mut problem = on_ground([ball(2.0, -Vector3::z()), ball(3.0, -Vector3::z())]);
    tie(&mut problem, [1, 2], Row::equality(0.0));
    tie(&mut problem, [0, 1], Row::bounded(0.0, [-1.0, 1.0]));
    tie(
        &mut problem,
        [0, 2],
        Row {
            compliance: 0.2,
            ..Row::equality(0.0)
        },
    );
    tie(&mut problem, [0, 2], Row::one_sided(0.5));
    // 5 v = −5 + 1 − v / 0.2
    for method in ALL {
        let (solved, _) = solve(&problem, &thorough(method, Friction::Exact));
        assert!(
            solved.bodies[1..]
                .iter()
                .all(|body| (body.velocity.z + 0.4).abs() < 1e-7),
            "{method:?}"
        );
    }
}

#[test]
fn polishing_carries_a_load_that_sweeps_cannot() {
    let mut problem = on_ground([ball(1.0, -Vector3::z()), ball(1e5, -Vector3::z())]);
    problem.contacts.extend([
        touch([0, 1], Vector3::z(), 0.5),
        touch([1, 2], Vector3::z(), 0.5),
    ]);
    let (_, swept) = solve(&problem, &Settings::of(Method::GaussSeidel));
    assert_eq!(swept.island(0).outcome, Outcome::Unconverged);
    let (solved, solver) = solve(&problem, &Settings::default());
    assert!((solved.contacts[0].impulse.z / 100_001.0 - 1.0).abs() < 1e-6);
    assert!(!solver.trace().finish.is_empty());
}

#[test]
fn a_wedge_is_jammed_and_its_impulses_stay_bounded() {
    let mut problem = on_ground([ball(1.0, Vector3::zeros())]);
    for normal in [Vector3::x(), -Vector3::x()] {
        problem.contacts.push(trunnion_ccp::Contact {
            bias: -normal,
            ..touch([0, 1], normal, 0.5)
        });
    }
    let mut solver = Solver::default();
    for _ in 0..100 {
        solver
            .solve(&mut problem, &Settings::default(), false)
            .unwrap();
        assert_eq!(solver.island(0).outcome, Outcome::Jammed);
        assert!(problem.contacts[0].impulse.norm() < 100.0);
    }
}

#[test]
fn a_light_foot_passes_on_a_heavy_load_in_a_heap() {
    let mut problem = on_ground([ball(1.0, -Vector3::z()), ball(1000.0, -Vector3::z())]);
    problem.contacts.push(touch([0, 1], Vector3::z(), 0.5));
    tie(
        &mut problem,
        [1, 2],
        Row {
            compliance: 1e-9,
            ..Row::equality(0.0)
        },
    );
    // Gravel that touches the foot and each other, with no force.
    for body in 3..4000_u32 {
        problem.bodies.push(ball(1.0, Vector3::zeros()));
        for other in [1, 7, 50]
            .map(|back| body.saturating_sub(back))
            .into_iter()
            .filter(|&other| other > 2)
        {
            problem
                .contacts
                .push(touch([other, body], Vector3::x(), 0.5));
        }
    }
    problem.contacts.push(touch([1, 3], Vector3::x(), 0.0));
    let (solved, solver) = solve(&problem, &Settings::default());
    assert!(solver.island(0).is_heap && solver.trace().finish.is_empty());
    assert!((solved.contacts[0].impulse.z / 1001.0 - 1.0).abs() < 1e-5);
    assert!((solved.rows()[0].impulse / 1000.0 - 1.0).abs() < 1e-5);
}

#[test]
fn lemke_lets_a_block_slide_on_four_frictionless_feet() {
    for speed in [0.0, 0.3, 1.0, 7.0] {
        let mut problem = on_ground([ball(2.0, Vector3::new(speed, 0.4 * speed, -0.05))]);
        for [x, y] in [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]] {
            problem.contacts.push(trunnion_ccp::Contact {
                arms: [Vector3::zeros(), Vector3::new(x, y, -1.0)],
                ..touch([0, 1], Vector3::z(), 0.0)
            });
        }
        let (solved, solver) = solve(&problem, &Settings::of(Method::Lemke));
        assert_eq!(solver.island(0).outcome, Outcome::Converged);
        let velocity = solved.bodies[1].velocity.xyz();
        assert!((velocity - Vector3::new(speed, 0.4 * speed, 0.0)).norm() < 1e-8);
    }
}

#[test]
fn lemke_refuses_a_large_island() {
    let error = Solver::default().solve(
        &mut Rng(1).heap(200, 3, true),
        &Settings::of(Method::Lemke),
        false,
    );
    assert!(matches!(
        error,
        Err(SolveError::TooLarge {
            method: Method::Lemke,
            ..
        })
    ));
}

#[test]
fn a_square_pyramid_grips_less_along_its_diagonal() {
    let mut problem = skidding_ball();
    problem.bodies[1] = ball(1.0, Vector3::new(2.0, 2.0, -1.0));
    let (solved, _) = solve(
        &problem,
        &Settings {
            pyramid_edges: 4,
            ..Settings::of(Method::Lemke)
        },
    );
    assert!((solved.contacts[0].impulse.xy().norm() - 0.2 / 2.0_f64.sqrt()).abs() < 1e-8);
}
