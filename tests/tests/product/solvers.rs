//! Each named solver is the published algorithm, shown on one skidding ball.
//!
//! For a solid sphere the contact's matrix is `N = diag(1, 3.5, 3.5) / m`, and `r = (−g h, v, 0)`.

use trunnion_tests::*;

const MASS: f64 = 3.0;
const RADIUS: f64 = 0.4;
const SPEED: f64 = 1.5;
const FRICTION: f64 = 0.3;
const STEP: f64 = 0.008;

fn skid(solver: &str, duration: f64) -> [Curve; 4] {
    let ball = ball(
        "ball",
        [0.0, 0.0, RADIUS],
        MASS,
        RADIUS,
        &format!("velocity: ({SPEED}, 0, 0)"),
    );
    let scene = format!(
        "solver: (step: {STEP}, warm_start: 0, {solver}), {}, bodies: [{FLOOR}, {ball}]",
        stuff(FRICTION)
    );
    run(
        &scene,
        duration,
        ["ball.contact_fz", "solver.residual", "ball.vx", "ball.z"],
    )
}

#[test]
fn one_relaxed_sweep_is_a_projected_step_scaled_by_omega_and_lambda() {
    let (omega, lambda) = (0.7, 0.9);
    let eta = 3.0 * MASS / 8.0;
    let impulse =
        lambda * omega * eta * (FRICTION * SPEED + G * STEP) / (FRICTION * FRICTION + 1.0);
    for method in ["GaussSeidel", "Jacobi"] {
        let solver = format!(
            "method: {method}, friction: Relaxed, iterations: 1, tolerance: 0, omega: {omega}, lambda: {lambda}"
        );
        let [load, ..] = skid(&solver, STEP);
        assert_close(load.last(), impulse / STEP, 1e-9);
    }
}

#[test]
fn every_solver_makes_a_skidding_ball_hop_under_relaxed_friction() {
    let impulse = MASS * (FRICTION * SPEED + G * STEP) / (1.0 + 3.5 * FRICTION * FRICTION);
    for method in ["Auto", "GaussSeidel", "Jacobi", "Apgd", "Newton"] {
        let solver = format!("method: {method}, friction: Relaxed, iterations: 2000, tolerance: 0");
        let [load, residual, _, z] = skid(&solver, STEP);
        assert_close(load.last(), impulse / STEP, 1e-6);
        assert!(
            residual.last() < 1e-6,
            "{method} reports {}",
            residual.last()
        );
        assert!(z.last() > RADIUS + 1e-3);
    }
}

#[test]
fn every_solver_keeps_a_skidding_ball_down_under_exact_friction() {
    for method in [
        "GaussSeidel",
        "GaussSeidel, symmetric: true",
        "Jacobi",
        "Apgd",
        "Newton",
        "Lemke",
    ] {
        let [.., vx, z] = skid(&format!("method: {method}, iterations: 500"), 0.4);
        assert_close(vx.last(), SPEED * 5.0 / 7.0, 1e-5);
        z.stays_at(RADIUS, 1e-5);
    }
}

/// The highest that a box gets which starts 20 mm deep in the floor, above where it rests.
fn thrown_by(stabilization: &str) -> f64 {
    let block = block("box", [0.0, 0.0, 0.08], 2.0, [0.2; 3], "");
    let scene = format!(
        "solver: ({stabilization}), {}, bodies: [{FLOOR}, {block}]",
        stuff(0.5)
    );
    let [z] = run(&scene, 1.0, ["box.z"]);
    z.max() - 0.1
}

#[test]
fn full_stabilization_factor_throws_an_overlapping_body_out_at_depth_over_step() {
    let speed = 0.02 / 0.005;
    let height = thrown_by("stabilization: Factor, stabilization_factor: 1");
    assert_close(height, speed * speed / (2.0 * G), 0.03);
}

#[test]
fn stabilization_factor_of_zero_leaves_an_overlap_as_it_is() {
    assert_near(
        thrown_by("stabilization: Factor, stabilization_factor: 0"),
        -0.02,
        1e-5,
    );
}

#[test]
fn recovery_speed_bounds_the_throw_and_post_stabilization_has_none() {
    let bound = 0.3 * 0.3 / (2.0 * G);
    let height = thrown_by("stabilization: Recovery, recovery_speed: 0.3");
    assert!((-1e-5..bound).contains(&height), "thrown by {height}");
    assert_near(thrown_by("stabilization: Post"), 0.0, 1e-4);
}
