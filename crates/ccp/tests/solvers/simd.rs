use nalgebra::Vector3;
use trunnion_ccp::{Friction, Lanes, Method, Problem, Settings, Solver};

use crate::{Rng, solve, velocity_difference};

/// With warm starts, belts, soft contacts, a moving ground and one body that touches hundreds.
fn awkward_heap(bodies: u32, isotropic: bool) -> Problem {
    let mut rng = Rng(u64::from(bodies));
    let mut problem = rng.heap(bodies, 3, isotropic);
    problem.bodies[0].velocity[2] = 0.1;
    for (index, contact) in problem.contacts.iter_mut().enumerate() {
        contact.impulse = rng.vector(0.1);
        contact.bias += Vector3::x().cross(&contact.normal) * 0.1;
        contact.compliance = if index % 97 == 0 { 0.3 } else { 0.0 };
        if index % 19 == 18 && index < 2000 {
            contact.bodies[0] = 1;
        }
    }
    problem
}

fn bits(problem: &Problem) -> Vec<u64> {
    let impulses = problem
        .contacts
        .iter()
        .flat_map(|contact| contact.impulse.iter());
    problem
        .bodies
        .iter()
        .flat_map(|body| body.velocity.iter())
        .chain(impulses)
        .map(|number| number.to_bits())
        .collect()
}

#[test]
fn the_simd_sweep_gives_what_the_scalar_one_does() {
    for isotropic in [true, false] {
        let problem = awkward_heap(1701, isotropic);
        for friction in [Friction::Exact, Friction::Relaxed] {
            for method in [Method::Auto, Method::GaussSeidel, Method::Jacobi] {
                let omega = if method == Method::Jacobi { 0.02 } else { 0.9 };
                let simd = Settings {
                    friction,
                    omega,
                    lambda: 0.9,
                    symmetric: isotropic,
                    ..Settings::of(method).with_iterations(12)
                };
                let [(simd, simd_solver), (scalar, scalar_solver)] = [
                    simd,
                    Settings {
                        lanes: Lanes::Scalar,
                        ..simd
                    },
                ]
                .map(|settings| solve(&problem, &settings));
                assert!(
                    velocity_difference(&simd, &scalar) < 1e-10,
                    "{method:?}, {friction:?}"
                );
                assert!(
                    simd.contacts
                        .iter()
                        .zip(&scalar.contacts)
                        .all(|(a, b)| (a.impulse - b.impulse).norm() < 1e-10)
                );
                for (a, b) in simd_solver
                    .trace()
                    .iterations()
                    .zip(scalar_solver.trace().iterations())
                {
                    let misses = [
                        a.residual - b.residual,
                        a.violation - b.violation,
                        a.change - b.change,
                        a.objective - b.objective,
                    ];
                    assert!(
                        misses.iter().all(|miss| miss.abs() < 1e-9),
                        "{a:?} against {b:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn frictionless_balls_are_swept_alike_with_and_without_their_arms() {
    let mut with_arms = awkward_heap(1701, true);
    for contact in &mut with_arms.contacts {
        contact.friction = 0.0;
    }
    let mut central = with_arms.clone();
    for contact in &mut central.contacts {
        contact.arms = Default::default();
    }
    let settings = Settings {
        omega: 0.9,
        lambda: 0.9,
        ..Settings::default().with_iterations(12)
    };
    let solved = |problem, lanes| solve(problem, &Settings { lanes, ..settings }).0;
    let fast = solved(&central, Lanes::Best);
    assert!(velocity_difference(&fast, &solved(&with_arms, Lanes::Scalar)) < 1e-10);
    assert!(bits(&fast) == bits(&solved(&central, Lanes::Baseline)));
}

#[test]
fn threads_instruction_sets_and_tracing_change_no_bit() {
    let mut problem = awkward_heap(6000, false);
    // Many small islands beside the large one.
    for seed in 0..200 {
        let (island, offset) = (Rng(seed).heap(5, 2, false), problem.bodies.len() as u32 - 1);
        problem.bodies.extend(&island.bodies[1..]);
        problem
            .contacts
            .extend(island.contacts.iter().map(|contact| {
                trunnion_ccp::Contact {
                    bodies: contact
                        .bodies
                        .map(|body| if body == 0 { 0 } else { body + offset }),
                    ..*contact
                }
            }));
    }
    let right = bits(&solve(&problem, &Settings::default()).0);
    for (threads, lanes) in [
        (1, Lanes::Best),
        (2, Lanes::Baseline),
        (3, Lanes::Best),
        (7, Lanes::Best),
    ] {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        let mut solved = problem.clone();
        pool.install(|| {
            Solver::default().solve(
                &mut solved,
                &Settings {
                    lanes,
                    ..Settings::default()
                },
                false,
            )
        })
        .unwrap();
        assert!(bits(&solved) == right, "{threads} threads, {lanes:?}");
    }
}
