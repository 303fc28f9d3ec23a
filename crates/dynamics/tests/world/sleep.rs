use nalgebra::Vector3;
use trunnion_dynamics::shape::Geometry;
use trunnion_dynamics::{BodyId, Drive};

use crate::{Bench, G, STEP, assert_near, v};

/// Two cubes asleep on a slab.
fn stack(sleep: bool) -> (Bench, [BodyId; 3]) {
    let mut bench = Bench::new();
    bench.configure(|settings| settings.sleep = sleep);
    let slab = bench.fixed(
        Geometry::cuboid(v(9.0, 9.0, 1.0)).unwrap(),
        v(0.0, 0.0, -0.5),
    );
    let [low, high] = [0.1, 0.3].map(|z| bench.cube(0.2, 3.0, v(0.0, 0.0, z)));
    bench.run(1.5);
    assert_eq!(bench.world.body(high).asleep, sleep);
    (bench, [slab, low, high])
}

#[test]
fn sleeping_bodies_still_report_their_forces() {
    let (bench, [slab, low, high]) = stack(true);
    assert_near(bench.world.body(slab).contact_force.z, -6.0 * G, 1e-4);
    assert_near(
        bench.world.contact_force_between(high, low).z,
        3.0 * G,
        1e-4,
    );
}

#[test]
fn whatever_disturbs_a_sleeper_has_the_effect_that_it_would_awake() {
    type Disturbance = fn(&mut Bench, [BodyId; 3]);
    let disturbances: [Disturbance; 5] = [
        |bench, [slab, ..]| bench.world.set_surface_velocity(slab, 0, v(0.2, 0.0, 0.0)),
        |bench, [_, low, _]| bench.world.remove_body(low),
        |bench, _| bench.world.set_gravity(v(6.0, 0.0, -8.0)),
        |bench, [_, low, _]| {
            bench
                .world
                .add_load(low, v(0.0, 300.0, 0.0), None, Vector3::zeros())
        },
        |bench, _| {
            let ball = bench.ball(0.05, 2.0, v(-0.3, 0.0, 0.12));
            bench
                .world
                .set_velocity(ball, v(3.0, 0.0, 0.0), Vector3::zeros());
        },
    ];
    for (index, disturb) in disturbances.into_iter().enumerate() {
        let [asleep, awake] = [true, false].map(|sleep| {
            let (mut bench, bodies) = stack(sleep);
            disturb(&mut bench, bodies);
            bench.run(0.3);
            bench.at(bodies[2])
        });
        assert!((asleep - awake).norm() < 1e-6, "disturbance {index}");
        assert!(
            (asleep - v(0.0, 0.0, 0.3)).norm() > 1e-4,
            "disturbance {index}"
        );
    }
}

#[test]
fn a_drive_wakes_its_mechanism() {
    let mut bench = Bench::new();
    let (bar, [motor, ..]) = bench.four_bar();
    bench.world.set_drive(
        motor,
        Some(Drive::Speed {
            target: 0.0,
            max_effort: Some(100.0),
        }),
    );
    bench.run(1.5);
    assert!(bench.world.body(bar).asleep);
    bench.world.set_drive(
        motor,
        Some(Drive::Speed {
            target: 0.1,
            max_effort: Some(100.0),
        }),
    );
    bench.run(STEP);
    assert_near(bench.world.joint(motor).speed, 0.1, 1e-6);
}

#[test]
fn a_rod_balanced_a_nanometre_off_its_pivot_still_falls() {
    let mut bench = Bench::new();
    let rod = bench.block(v(0.02, 0.02, 1.0), 1.0, v(1e-9, 0.0, 0.5));
    let pivot = bench.hinge([BodyId::WORLD, rod], Vector3::zeros());
    // The lean grows as cosh(t √(3g/2L)), and passes 0.1 rad after 4.8 s.
    bench.run(5.0);
    assert!(bench.world.joint(pivot).position > 0.1);
}
