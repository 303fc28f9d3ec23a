//! Impacts, at the default solver settings.

use trunnion_tests::*;

const STEP: f64 = 0.005;
/// Where in a step an impact is made to fall.
const PHASES: [f64; 5] = [0.02, 0.27, 0.5, 0.73, 0.98];
const SHAPES: [&str; 5] = [
    "Box(size: (0.12, 0.07, 0.03))",
    "Capsule(radius: 0.015, length: 0.12)",
    "Cylinder(radius: 0.05, length: 0.03)",
    "Cone(radius: 0.04, length: 0.1)",
    "Ellipsoid(size: (0.14, 0.08, 0.05))",
];

#[test]
fn ball_rebounds_on_newtons_parabola_wherever_in_the_step_it_lands() {
    let (radius, restitution) = (0.03, 0.7);
    for phase in PHASES {
        let lands = (60.0 + phase) * STEP;
        let at = [0.0, 0.0, radius + G * lands * lands / 2.0];
        let scene = format!(
            "{}, bodies: [{FLOOR}, {}]",
            bouncy_stuff(0.3, restitution),
            ball("ball", at, 0.1, radius, "")
        );
        let [height] = run_strictly(&scene, 0.6, ["ball.z"]);
        let rise = |t: f64| restitution * G * lands * t - G * t * t / 2.0;
        let after = height.since(lands);
        after.follows(|t| radius + rise(t - lands), 5e-4);
    }
}

#[test]
fn rough_ball_leaves_rolling_wherever_in_the_step_it_lands() {
    for phase in PHASES {
        let at = [0.0, 0.0, 0.03 + 2.0 * (4.0 + phase) * STEP];
        let scene = format!(
            "gravity: (0, 0, 0), {}, bodies: [{FLOOR}, {}]",
            bouncy_stuff(0.6, 0.5),
            ball("ball", at, 0.1, 0.03, "velocity: (1.4, 0, -2)")
        );
        let [vx, vz, spin] = run_strictly(&scene, 0.05, ["ball.vx", "ball.vz", "ball.wy"]);
        assert_close(vx.last(), 1.4 * 5.0 / 7.0, 1e-4);
        assert_close(spin.last() * 0.03, 1.4 * 5.0 / 7.0, 1e-3);
        assert_close(vz.last(), 1.0, 1e-4);
    }
}

#[test]
fn slanted_rod_takes_the_spin_of_its_impulse_wherever_in_the_step_it_lands() {
    let (length, radius, slant, restitution) = (0.6, 0.004, 0.7_f64, 0.6);
    let (arm, inertia) = (length / 2.0 * slant.cos(), length * length / 12.0);
    let impulse = (1.0 + restitution) / (1.0 + arm * arm / inertia);
    for phase in PHASES {
        let height = radius + length / 2.0 * slant.sin() + (2.0 + phase) * STEP;
        let more = format!(
            "rotation: (0, {}, 0), velocity: (0, 0, -1), inertia: (xx: {inertia}, yy: {inertia}, zz: 1e-4)",
            90_f64.to_radians() - slant
        );
        let shape = format!("Capsule(radius: {radius}, length: {length})");
        let scene = format!(
            "gravity: (0, 0, 0), {}, bodies: [{FLOOR}, {}]",
            bouncy_stuff(0.0, restitution),
            solid("rod", [0.0, 0.0, height], 1.0, &shape, &more)
        );
        let [vz, spin] = run_strictly(&scene, 0.03, ["rod.vz", "rod.wy"]);
        assert_near(vz.last(), impulse - 1.0, 1e-3);
        assert_close(spin.last(), impulse * arm / inertia, 1e-3);
    }
}

/// The energy of a body that is dropped askew, as a share of what it starts with.
fn energy_of_drop(shape: &str, friction: f64, restitution: f64) -> Curve {
    let scene = format!(
        "{}, bodies: [{FLOOR}, {}]",
        bouncy_stuff(friction, restitution),
        solid(
            "part",
            [0.0, 0.0, 0.4],
            1.0,
            shape,
            "rotation: (0.3, 0.2, 0)"
        )
    );
    show_if_failed(&scene);
    let [mut energy] = run(&scene, 1.5, ["energy.total"]);
    let first = energy.first();
    energy.samples.iter_mut().for_each(|it| it.1 /= first);
    energy
}

#[test]
fn no_shape_gains_energy_by_bouncing() {
    for shape in SHAPES {
        for (friction, restitution) in [(0.3, 0.5), (0.4, 1.0), (1.5, 0.9)] {
            let energy = energy_of_drop(shape, friction, restitution);
            let mut least = f64::INFINITY;
            for (time, share) in energy.samples {
                least = least.min(share);
                assert!(
                    share < least + 2e-3,
                    "{shape}, {friction}, {restitution}: from {least} to {share} at {time} s"
                );
            }
        }
    }
}

#[test]
fn no_smooth_shape_loses_energy_at_a_restitution_of_one() {
    for shape in SHAPES.into_iter().chain(["Sphere(radius: 0.05)"]) {
        let energy = energy_of_drop(shape, 0.0, 1.0);
        let [least, most] = [energy.min(), energy.max()];
        assert!(least > 0.99 && most < 1.002, "{shape}: {least} to {most}");
    }
}

#[test]
fn blow_passes_along_a_row_to_as_many_balls_as_gave_it() {
    for (gap, strikers) in [(0.0, 1), (3e-4, 1), (0.0, 2), (3e-4, 2)] {
        let balls = (0..6).map(|index| {
            let (lead, more) = match index < strikers {
                true => (0.0312, "velocity: (0.8, 0, 0)"),
                false => (0.0, ""),
            };
            let at = [f64::from(index) * (0.04 + gap) - lead, 0.0, 0.0];
            ball(&format!("ball{index}"), at, 0.25, 0.02, more)
        });
        let mut row = start(&format!(
            "gravity: (0, 0, 0), {}, bodies: [{}]",
            bouncy_stuff(0.0, 1.0),
            balls.collect::<Vec<_>>().join(",")
        ));
        record(&mut row, 0.1, []);
        for index in 0..6 {
            let speed = row.read(&format!("ball{index}.vx")).unwrap();
            let right = if index < 6 - strikers { 0.0 } else { 0.8 };
            assert!(
                (speed - right).abs() < 1e-3,
                "{strikers} with gaps of {gap}: ball {index} has {speed}"
            );
        }
    }
}

#[test]
fn struck_ball_does_not_pass_through_a_thin_wall_behind_it() {
    for (restitution, gap) in [(0.0, 0.002), (0.0, 0.015), (0.8, 0.002), (0.8, 0.015)] {
        let scene = format!(
            r#"gravity: (0, 0, 0), {}, bodies: [{}, {}, (name: "wall", fixed: true, shapes: [
                (geometry: Box(size: (0.001, 0.5, 0.5)), position: (0.0005, 0, 0), material: "stuff")])]"#,
            bouncy_stuff(0.2, restitution),
            ball("cue", [-0.4, 0.0, 0.0], 0.05, 0.008, "velocity: (15, 0, 0)"),
            ball("ball", [-0.008 - gap, 0.0, 0.0], 0.02, 0.008, ""),
        );
        let [ball, cue] = run(&scene, 0.1, ["ball.x", "cue.x - ball.x"]);
        let case = format!("restitution {restitution}, gap {gap}");
        assert!(ball.max() < -0.007, "{case}: {}", ball.max());
        assert!(cue.max() < -0.015, "{case}: {}", cue.max());
    }
}

#[test]
fn balls_in_a_crowd_rebound_without_substeps_and_one_apart_keeps_its_event() {
    let (radius, restitution) = (0.03, 0.7);
    let fall = |index: u32| G * ((20.5 + f64::from(index)) * STEP).powi(2) / 2.0;
    let spell =
        |name: &str, x: f64, index| ball(name, [x, 0.0, radius + fall(index)], 0.1, radius, "");
    let row = (0..40).map(|index| spell(&format!("b{index}"), 0.061 * f64::from(index), index));
    let bodies: Vec<_> = row.chain([spell("apart", -1.0, 30)]).collect();
    let scene = format!(
        "{}, bodies: [{FLOOR}, {}]",
        bouncy_stuff(0.3, restitution),
        bodies.join(",")
    );
    let [crowded, apart, substeps] = run(&scene, 0.5, ["b30.z", "apart.z", "solver.substeps"]);
    let apex = radius + restitution * restitution * fall(30);
    assert_near(apart.since(0.3).max(), apex, 2e-4);
    assert_close(crowded.since(0.3).max(), apex, 0.08);
    assert_eq!(substeps.at(0.225), 1.0);
}
