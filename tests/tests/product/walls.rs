//! Tall structures of many blocks. Statics says that each of them stands.

use trunnion_tests::*;

/// How far the last block moves sideways. The blocks are given as centres and sizes.
fn sway(blocks: impl Iterator<Item = ([f64; 3], [f64; 3])>, duration: f64) -> f64 {
    let blocks: Vec<_> = blocks.collect();
    let spell = |(index, &(at, size)): (usize, &([f64; 3], [f64; 3]))| {
        let mass = 700.0 * size.iter().product::<f64>();
        block(&format!("b{}", blocks.len() - index), at, mass, size, "")
    };
    let bodies: Vec<_> = blocks.iter().enumerate().map(spell).collect();
    let scene = format!(
        "{}, solver: (sleep: false), bodies: [{FLOOR}, {}]",
        stuff(0.6),
        bodies.join(",")
    );
    let [x, y] = run(&scene, duration, ["b1.x", "b1.y"]);
    (x.max() - x.min()).max(y.max() - y.min())
}

fn pyramid(rows: u32, gap: f64) -> impl Iterator<Item = ([f64; 3], [f64; 3])> {
    (0..rows).flat_map(move |row| {
        let (row, count) = (f64::from(row), rows - row);
        let x = move |place: u32| 0.21 * (f64::from(place) + row / 2.0);
        (0..count).map(move |place| ([x(place), 0.0, 0.1 + (0.2 + gap) * row], [0.2; 3]))
    })
}

#[test]
fn a_pyramid_of_fifty_rows_stands() {
    let sway = sway(pyramid(50, 0.0), 1.0);
    assert!(sway < 1e-5, "{sway}");
}

#[test]
fn a_pyramid_that_is_drawn_with_gaps_settles_and_stands() {
    let sway = sway(pyramid(22, 0.002), 3.0);
    assert!(sway < 1e-3, "{sway}");
}

/// A pyramid of cubes of 5 kg, each with these further fields.
fn cubes(rows: u32, fields: &str) -> String {
    let spell = |(index, (at, size))| block(&format!("b{index}"), at, 5.0, size, fields);
    let bodies: Vec<_> = pyramid(rows, 0.0).enumerate().map(spell).collect();
    format!("{}, bodies: [{FLOOR}, {}]", stuff(0.6), bodies.join(","))
}

#[test]
fn a_pyramid_of_forty_rows_comes_to_rest_after_a_jolt() {
    let scene = format!(
        "solver: (sleep: false), {}",
        cubes(40, "velocity: (0.05, 0.002, 0),")
    );
    let [energy, aside] = run(&scene, 0.6, ["energy.kinetic", "b819.y"]);
    assert!(energy.last() < 1e-9, "{}", energy.last());
    assert!(aside.last().abs() < 2e-3, "{}", aside.last());
}

#[test]
fn a_pyramid_that_leans_beyond_its_base_falls() {
    // Its centre of mass is 1.63 m up, so it tips at a slope of 0.1 / 1.63 = 0.061.
    let lean = |slope: f64| {
        let scene = format!("gravity: (0, {}, -9.81), {}", 9.81 * slope, cubes(24, ""));
        let [top] = run(&scene, 1.0, ["b299.y"]);
        top.last()
    };
    let (standing, falling) = (lean(0.05), lean(0.075));
    assert!(standing < 1e-3 && falling > 0.05, "{standing}, {falling}");
}

#[test]
fn a_tower_of_crossed_sticks_stands() {
    let stick = |index: u32| {
        let (layer, aside) = (index / 3, 0.026 * (f64::from(index % 3) - 1.0));
        let z = 0.015 * (f64::from(layer) + 0.5);
        match layer % 2 {
            0 => ([0.0, aside, z], [0.075, 0.025, 0.015]),
            _ => ([aside, 0.0, z], [0.025, 0.075, 0.015]),
        }
    };
    let sway = sway((0..108).map(stick), 4.0);
    assert!(sway < 1e-5, "{sway}");
}

#[test]
fn a_tower_of_staggered_layers_stands() {
    let cube = |index: u32| {
        let layer = f64::from(index / 9);
        let along = |cell: u32| 0.21 * f64::from(cell % 3) + 0.05 * (layer % 2.0);
        (
            [along(index), along(index / 3), 0.1 + 0.2 * layer],
            [0.2; 3],
        )
    };
    let sway = sway((0..360).map(cube), 5.0);
    assert!(sway < 1e-4, "{sway}");
}
