//! What the default settings must get right, though sweeps alone cannot.

use nalgebra::Vector3;
use trunnion_dynamics::shape::Geometry;
use trunnion_dynamics::{BodyId, JointKind, Stabilization, StepError};

use crate::{Bench, G, STEP, assert_near, v};

#[test]
fn a_light_block_carries_one_100_000_times_as_heavy_at_any_size_and_place() {
    for (side, place) in [(0.3, 0.0), (0.001, 0.0), (0.3, 1000.0), (0.001, 1000.0)] {
        let (mut bench, origin) = (Bench::new(), v(place, -place, place));
        let floor = bench.fixed(Geometry::plane(), origin);
        let mass = 2700.0 * side * side * side;
        bench.cube(side, mass, origin + v(0.0, 0.0, 0.5) * side);
        let heavy = bench.cube(side, 1e5 * mass, origin + v(0.2, -0.1, 1.55) * side);
        assert_eq!(bench.run(1.0), 0, "{side} m at {place} m");
        assert!((bench.at(heavy) - origin - v(0.2, -0.1, 1.5) * side).norm() < 1e-5 * side);
        assert_near(
            bench.world.body(floor).contact_force.z / (100_001.0 * mass * G),
            -1.0,
            1e-5,
        );
    }
}

#[test]
fn a_column_of_a_hundred_cubes_stands() {
    let mut bench = Bench::new();
    bench.floor();
    let place = |level: u32| {
        v(
            0.002 * f64::from(level).sin(),
            0.002 * f64::from(3 * level).cos(),
            0.05 + 0.1 * f64::from(level),
        )
    };
    let cubes: Vec<_> = (0..100)
        .map(|level| bench.cube(0.1, 2.0, place(level)))
        .collect();
    assert_eq!(bench.run(2.0), 0);
    assert!((bench.at(cubes[99]) - place(99)).norm() < 1e-5);
}

#[test]
fn a_chain_keeps_its_length_under_100_000_times_a_links_weight() {
    let mut bench = Bench::new();
    let mut last = BodyId::WORLD;
    for link in 0..30 {
        let top = v(0.0, 0.0, -0.1 * f64::from(link));
        let next = bench.block(
            v(0.02, 0.02, 0.1),
            if link == 29 { 1e4 } else { 0.1 },
            top - v(0.0, 0.0, 0.05),
        );
        bench.join(JointKind::Spherical, [last, next], top, Vector3::z());
        last = next;
    }
    bench
        .world
        .set_velocity(last, v(0.3, 0.1, 0.0), Vector3::zeros());
    for _ in 0..40 {
        assert_eq!(bench.run(0.1), 0);
        assert_near(bench.at(last).norm(), 2.95, 1e-4);
    }
}

#[test]
fn a_box_on_four_feet_loads_them_evenly() {
    let mut bench = Bench::new();
    bench.floor();
    bench.block(v(0.5, 0.3, 0.2), 8.0, v(0.0, 0.0, 0.1));
    bench.run(0.2);
    for contact in bench.world.contacts() {
        assert_near(contact.force.norm(), 2.0 * G, 1e-3 * G);
    }
}

#[test]
fn an_overlapping_stack_comes_apart_without_gaining_speed() {
    let mut bench = Bench::new();
    bench.floor();
    let cubes: Vec<_> = (0..6)
        .map(|level| bench.cube(0.2, 1.0, v(0.0, 0.0, 0.07 + 0.15 * f64::from(level))))
        .collect();
    assert_eq!(bench.world.overlaps().len(), 6);
    for _ in 0..40 {
        bench.run(STEP);
        assert!(bench.world.energy().kinetic < 1e-3);
    }
    assert_near(bench.at(cubes[5]).z, 1.1, 1e-5);
}

#[test]
fn each_stabilisation_removes_an_overlap_at_its_own_speed() {
    let speeds = [
        (Stabilization::Factor(0.5), 0.5 * 0.02 / STEP),
        (Stabilization::Factor(0.0), 0.0),
        (Stabilization::Recovery(0.3), 0.3),
        (Stabilization::default(), 0.0),
    ];
    for (stabilization, speed) in speeds {
        let mut bench = Bench::new();
        bench.floor();
        let ball = bench.ball(0.2, 1.0, v(0.0, 0.0, 0.18));
        bench.configure(|settings| settings.stabilization = stabilization);
        bench.run(STEP);
        assert_near(bench.world.body(ball).velocity.z, speed, 1e-9);
        assert_near(
            bench.at(ball).z,
            if stabilization == Stabilization::default() {
                0.2
            } else {
                0.18 + speed * STEP
            },
            1e-9,
        );
    }
}

#[test]
fn a_block_too_wide_for_its_slot_is_reported_jammed_with_bounded_forces() {
    for squeeze in [0.01, 5e-5] {
        let mut bench = Bench::new();
        bench.floor();
        for side in [-1.0, 1.0] {
            bench.fixed(
                Geometry::cuboid(Vector3::repeat(1.0)).unwrap(),
                v(side * (0.6 - squeeze), 0.0, 0.5),
            );
        }
        let block = bench.cube(0.2, 1.0, v(0.0, 0.0, 0.1));
        for _ in 0..100 {
            assert_eq!(
                bench.world.step().unwrap().jammed,
                [block],
                "squeezed by {squeeze} m"
            );
            assert!(
                bench
                    .world
                    .contacts()
                    .all(|contact| contact.force.norm() < 1e3)
            );
            assert!(bench.world.body(block).velocity.norm() < 0.1);
        }
    }
}

#[test]
fn a_body_that_goes_infinite_is_named_and_nothing_moves() {
    let mut bench = Bench::new();
    let [calm, wild] = [0.0, 5.0].map(|x| bench.ball(0.1, 1.0, v(x, 0.0, 0.0)));
    bench.run(0.1);
    let before = bench.world.body(calm);
    bench
        .world
        .add_load(wild, v(f64::NAN, 0.0, 0.0), None, Vector3::zeros());
    assert_eq!(bench.world.step().unwrap_err(), StepError::NotFinite(wild));
    assert_eq!(bench.world.body(calm), before);
    assert!(bench.world.step().is_ok());
}

#[test]
fn a_door_on_two_hinges_drawn_into_the_floor_is_jammed_and_not_strained() {
    for depth in [0.012, 2e-4] {
        let mut bench = Bench::new();
        bench.floor();
        let door = bench.block(v(0.9, 0.04, 2.0), 70.0, v(0.45, 0.0, 1.0 - depth));
        let hinges = [0.3, 1.7].map(|z| {
            bench.join(
                JointKind::Revolute,
                [BodyId::WORLD, door],
                v(0.0, 0.0, z),
                Vector3::z(),
            )
        });
        for _ in 0..50 {
            assert_eq!(bench.world.step().unwrap().jammed, [door], "{depth} m deep");
            assert!(bench.world.joint(hinges[0]).force.norm() < 2.0 * 70.0 * G);
        }
    }
}

#[test]
fn a_wall_too_large_for_the_finish_does_not_start_to_sway() {
    let mut bench = Bench::new();
    bench.floor();
    let places = (0..24).flat_map(|row| {
        (0..24 - row).map(move |column| {
            v(
                0.31 * (f64::from(column) + f64::from(row) / 2.0),
                0.0,
                0.15 + 0.3 * f64::from(row),
            )
        })
    });
    let cubes: Vec<_> = places
        .map(|place| (bench.cube(0.3, 9.0, place), place))
        .collect();
    assert_eq!(bench.run(5.0), 0);
    assert!(
        cubes
            .iter()
            .all(|(cube, place)| (bench.at(*cube) - place).norm() < 1e-3)
    );
}
