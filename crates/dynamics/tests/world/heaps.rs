use nalgebra::Vector2;
use trunnion_dynamics::shape::Geometry;
use trunnion_dynamics::{BodyId, Material};

use crate::{Bench, assert_near, v};

/// A bin without friction has no grip on what turns in it.
#[test]
fn a_heap_of_balls_keeps_its_angular_momentum_in_a_smooth_round_bin() {
    for spin in [0.2, 3.0] {
        let mut bench = Bench::new();
        bench.material = bench.world.add_material(Material {
            friction: 0.0,
            ..Material::default()
        });
        bench.floor();
        let wall = [[0.1, 0.0], [0.12, 0.0], [0.12, 1.0], [0.1, 1.0]].map(Vector2::from);
        bench.fixed(Geometry::revolution(&wall).unwrap(), v(0.0, 0.0, 0.0));
        let balls: Vec<BodyId> = (0..250)
            .map(|index| {
                let [x, y, z] = [index % 5, index / 5 % 5, index / 25].map(f64::from);
                let aside = 0.001 * f64::from(index).sin();
                let at = v(x - 2.0, y - 2.0, z + 0.5) * 0.03 + v(aside, -0.7 * aside, 0.0);
                let ball = bench.solid(Geometry::sphere(0.013).unwrap(), 0.02, at.into());
                bench.world.add_body(&ball)
            })
            .collect();
        bench.run(1.0);
        for &ball in &balls {
            let velocity = v(0.0, 0.0, spin).cross(&bench.at(ball));
            bench.world.set_velocity(ball, velocity, v(0.0, 0.0, 0.0));
        }
        let momentum = |bench: &Bench| -> f64 {
            let states = balls.iter().map(|&ball| bench.world.body(ball));
            states
                .map(|it| it.center_of_mass.cross(&it.velocity).z)
                .sum()
        };
        let before = momentum(&bench);
        bench.run(1.0);
        assert_near(momentum(&bench) / before, 1.0, 0.02);
    }
}

/// Nothing has a restitution, and the wall can bear the load, so the block stays where it lands.
#[test]
fn a_heavy_block_that_is_dropped_on_a_wall_stays_on_it() {
    for (rows, mass) in [(8, 2000.0), (11, 2000.0), (16, 500.0), (20, 2000.0)] {
        let mut bench = Bench::new();
        bench.floor();
        for (row, place) in (0..rows).flat_map(|row| (row..rows).map(move |place| (row, place))) {
            let [row, place] = [row, place].map(f64::from);
            bench.cube(
                0.2,
                5.0,
                v(0.21 * (place - row / 2.0), 0.0, 0.2 * row + 0.1),
            );
        }
        let rest = v(
            0.105 * f64::from(rows - 1),
            0.01,
            0.2 * f64::from(rows) + 0.1,
        );
        let block = bench.block(v(0.3, 0.3, 0.2), mass, rest + v(0.0, 0.0, 0.2));
        // It lands at 2 m/s.
        for _ in 0..400 {
            bench.world.step().unwrap();
            let rising = bench.world.body(block).velocity.z;
            assert!(rising < 0.02, "{rows} rows: it rises at {rising} m/s");
        }
        assert_near((bench.at(block) - rest).norm(), 0.0, 0.002);
        assert_near(bench.world.energy().kinetic, 0.0, 1e-3);
    }
}
