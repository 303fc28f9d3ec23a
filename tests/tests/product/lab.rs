//! The solver lab, on a frozen step of a column of balls.

use trunnion_scene::{Friction, Method, Solver};
use trunnion_sim::lab::{self, Lab, Start};
use trunnion_tests::*;

fn frozen() -> (Lab, Solver) {
    let ball = |level: i32| {
        ball(
            &format!("ball{level}"),
            [0.0, 0.0, 0.1 + 0.2 * f64::from(level)],
            1.0,
            0.1,
            "",
        )
    };
    let balls: Vec<String> = (0..8).map(ball).collect();
    let mut simulation = start(&format!(
        "{}, bodies: [{FLOOR}, {}]",
        stuff(0.4),
        balls.join(",")
    ));
    record(&mut simulation, 2.0, []);
    let solver = Solver {
        method: Method::GaussSeidel,
        iterations: Some(3000),
        ..simulation.model().solver
    };
    (Lab::freeze(&simulation), solver)
}

#[test]
fn step_at_rest_has_a_curve_from_cold_and_next_to_none_from_warm() {
    let (lab, solver) = frozen();
    let [cold, warm] = [Start::Cold, Start::Warm].map(|start| lab.solve(&solver, start).unwrap());

    assert!(cold.converged && warm.converged);
    assert_close(cold.points[0].residual, 1.0, 1e-9);
    assert!(cold.points.len() > 50 && warm.points.len() < 5);
}

#[test]
fn every_method_finds_the_least_value_of_the_relaxed_objective() {
    let (lab, solver) = frozen();
    // All come to rest, so the least value is minus the kinetic energy of one step's free fall.
    let least = -8.0 * (G * 0.005).powi(2) / 2.0;
    for method in [
        Method::Auto,
        Method::GaussSeidel,
        Method::Jacobi,
        Method::Apgd,
        Method::Newton,
    ] {
        let solver = Solver {
            method,
            friction: Friction::Relaxed,
            iterations: Some(20_000),
            ..solver
        };
        let curve = lab.solve(&solver, Start::Cold).unwrap();
        assert_close(curve.points.last().unwrap().objective.unwrap(), least, 1e-4);
    }
}

#[test]
fn auto_shows_where_its_sweeps_end_and_its_finish_begins() {
    let (lab, solver) = frozen();
    let curve = lab
        .solve(
            &Solver {
                method: Method::Auto,
                iterations: Some(3),
                ..solver
            },
            Start::Cold,
        )
        .unwrap();
    assert_eq!((curve.finish, curve.converged), (Some(4), true));
}

#[test]
fn suggestion_for_a_column_is_the_over_relaxation_that_theory_gives() {
    let (lab, solver) = frozen();
    let best = lab.suggest(&solver);
    // Young's optimum for a chain of n masses with a free end is 2 / (1 + sin(π / 2n)).
    assert_near(
        best.omega * best.lambda,
        2.0 / (1.0 + (std::f64::consts::PI / 16.0).sin()),
        0.2,
    );
    assert!(2 * best.curve.points.len() < lab.solve(&solver, Start::Cold).unwrap().points.len());
}

#[test]
fn label_that_looks_like_a_formula_stays_text_in_the_csv() {
    let curve = lab::Curve {
        label: "=1+1, twice".into(),
        points: vec![lab::Point::default()],
        ..Default::default()
    };
    let mut text = Vec::new();
    lab::write_csv(&[curve], &mut text).unwrap();
    assert!(
        String::from_utf8(text)
            .unwrap()
            .ends_with("\n\"'=1+1, twice\",method,0,0,0,0,0,NaN,0\n")
    );
}
