//! Grains on the GPU, against mechanics and against the processor. They need an adapter, and Mesa's
//! lavapipe will do.

use trunnion_scene::{Document, Solver};
use trunnion_sim::lab::{Lab, Start};
use trunnion_sim::record::{Log, Recording, Timeline};
use trunnion_sim::walls::{Quantity, WallMap};
use trunnion_sim::{Command, Monitor, Simulation};
use trunnion_tests::{
    FLOOR, G, assert_close, assert_near, ball, block, example, joint, model, record,
    record_with_alerts, run, run_strictly, start, stuff,
};

const GPU: &str = "solver: (device: Gpu, step: 0.004)";
const CPU: &str = "solver: (step: 0.004)";

fn document(fields: &str) -> Document {
    Document::from_text(&format!("Scene(version: 1, {fields})"))
}

/// Spheres of 40 mm that pour on to the floor, and return from a zone beside the heap.
fn pour(solver: &str, count: usize) -> String {
    format!(
        r#"{solver}, {}, bodies: [{FLOOR}, {}],
        emitters: [(
            name: "spout", parts: [(part: "sphere")], count: {count}, spread: 0.2, velocity: (1, 0, 0),
            region: Box(size: (0.2, 0.2, {})), position: (0, 0, {}),
        )],
        zones: [(name: "drain", region: Box(size: (1, 1, 1)), position: (0.66, 0, 0), action: Return(emitter: "spout"))]"#,
        stuff(0.4),
        ball("sphere", [0.0, 5.0, 1.0], 0.1, 0.02, ""),
        count as f64 * 0.004,
        count as f64 * 0.002 + 0.03,
    )
}

#[test]
fn single_grains_skid_bounce_roll_ride_and_hang_as_mechanics_says() {
    let sphere = |name: &str, material: &str, at: &str, more: &str| {
        format!(
            r#"(name: "{name}", mass: 1, position: {at}, shapes: [(geometry: Sphere(radius: 0.05), material: "{material}")], {more})"#
        )
    };
    let bodies = [
        sphere("skidder", "stuff", "(0, 0, 0.05)", "velocity: (1, 0, 0)"),
        sphere("bouncer", "rubber", "(0, 1, 0.25)", ""),
        sphere(
            "roller",
            "soft",
            "(0, 2, 0.05)",
            "velocity: (1, 0, 0), angular_velocity: (0, 20, 0)",
        ),
        sphere("rider", "stuff", "(0, 3, 0.15)", ""),
        sphere("hanger", "wet", "(0, 4, 0.9)", ""),
        sphere("dropper", "damp", "(0.5, 4, 0.9)", ""),
        block(
            "ceiling",
            [0.0, 4.0, 1.0],
            1.0,
            [2.0, 0.5, 0.1],
            "fixed: true",
        ),
    ];
    let scene = format!(
        r#"{GPU}, materials: [
            (name: "stuff", friction: 0.4), (name: "rubber", restitution: 0.6), (name: "soft", rolling_resistance: 0.005),
            (name: "wet", cohesion: (force: 10.5, range: 0.002)), (name: "damp", cohesion: (force: 9, range: 0.002)),
        ],
        bodies: [{FLOOR}, {}, (name: "belt", fixed: true, shapes: [
            (geometry: Box(size: (4, 0.5, 0.2)), position: (0, 3, 0), material: "stuff", surface_velocity: (0.7, 0, 0)),
        ])]"#,
        bodies.join(", ")
    );
    let probes = [
        "skidder.vx",
        "bouncer.z",
        "roller.vx",
        "rider.vx",
        "hanger.z",
        "dropper.z",
        "belt.contact_fz",
        "energy.error",
    ];
    let [skid, bounce, roll, ride, hang, drop, load, error] = run_strictly(&scene, 0.36, probes);
    assert_close(skid.last(), 5.0 / 7.0, 1e-3);
    assert_close(bounce.since(0.25).max() - 0.05, 0.6 * 0.6 * 0.2, 0.05);
    assert_close(1.0 - roll.last(), 5.0 / 7.0 * 0.005 / 0.05 * G * 0.36, 0.01);
    assert_close(ride.last(), 2.0 / 7.0 * 0.7, 1e-3);
    assert_near(hang.last(), 0.9, 1e-4);
    assert!(drop.last() < 0.6);
    assert_close(load.last(), -G, 1e-3);
    assert_near(error.last(), 0.0, 0.02);
}

#[test]
fn a_clump_topples_as_it_does_on_the_processor() {
    let sphere = |x: f64, z: f64, radius: f64| {
        format!(
            r#"(geometry: Sphere(radius: {radius}), position: ({x}, 0, {z}), material: "stuff")"#
        )
    };
    let clump = format!(
        r#"(name: "clump", position: (0, 0, 0.03), rotation: (0, 0, 0.5), clump: true, shapes: [{}, {}, {}])"#,
        sphere(0.0, 0.0, 0.03),
        sphere(0.03, 0.04, 0.03),
        sphere(0.07, 0.09, 0.04)
    );
    let [on_gpu, on_cpu] = [GPU, CPU].map(|solver| {
        let scene = format!("{solver}, {}, bodies: [{FLOOR}, {clump}]", stuff(0.8));
        run(
            &scene,
            0.12,
            ["clump.x", "clump.y", "clump.pitch", "clump.contact_fz"],
        )
    });
    for (own, right) in on_gpu.iter().zip(&on_cpu) {
        assert_close(own.last(), right.last(), 0.02);
    }
}

/// Nine balls of 0.1 kg and 40 mm in a square about the Z axis.
fn layer(height: f64, more: &str) -> String {
    let at = |number: i32| {
        [
            f64::from(number % 3 - 1) * 0.05,
            f64::from(number / 3 - 1) * 0.05,
            height,
        ]
    };
    let balls = (0..9).map(|number| ball(&format!("b{number}"), at(number), 0.1, 0.02, more));
    balls.collect::<Vec<_>>().join(", ")
}

#[test]
fn grains_that_strike_a_free_block_share_their_momentum_with_it() {
    let (grains, plate) = (
        layer(0.05, "velocity: (0, 0, -1)"),
        block("plate", [0.0; 3], 0.3, [0.2, 0.2, 0.02], ""),
    );
    let scene = format!(
        "{GPU}, gravity: (0, 0, 0), {}, bodies: [{plate}, {grains}]",
        stuff(0.4)
    );
    let [plate, grain] = run(&scene, 0.08, ["plate.vz", "b4.vz"]);
    assert_close(plate.last(), -0.9 / 1.2, 0.01);
    assert_close(grain.last(), -0.9 / 1.2, 0.01);
}

#[test]
fn grains_carry_a_slab_a_hundred_times_their_weight_and_a_light_gate_carries_both() {
    let gate = block("gate", [0.0, 0.0, -0.01], 0.01, [0.3, 0.3, 0.02], "");
    let slide = joint(
        "slide",
        "Prismatic",
        "world",
        "gate",
        "axis: (1, 0, 0), drive: Speed(target: 0, max_effort: 100)",
    );
    let slab = block("slab", [0.0, 0.0, 0.06], 90.0, [0.2, 0.2, 0.04], "");
    let scene = format!(
        "{GPU}, {}, bodies: [{gate}, {slab}, {}], joints: [{slide}]",
        stuff(0.4),
        layer(0.02, "")
    );
    let [height, carried, held] =
        run_strictly(&scene, 0.3, ["slab.z", "slab.contact_fz", "slide.fz"]);
    height.stays_at(0.06, 5e-4);
    assert_close(carried.last(), 90.0 * G, 0.01);
    assert_close(held.last(), 90.91 * G, 0.01);
}

#[test]
fn a_wall_map_has_the_processors_loads_on_the_same_faces() {
    let [on_gpu, on_cpu] = [GPU, CPU].map(|solver| {
        let plate = block(
            "plate",
            [0.3, 0.1, -0.05],
            1.0,
            [1.0, 0.6, 0.1],
            "fixed: true, rotation: (0, 0, 0.4)",
        );
        let skidder = ball(
            "skidder",
            [0.0, 0.0, 0.05],
            1.0,
            0.05,
            "velocity: (2, 0, 0)",
        );
        let maps = r#"wall_maps: [(name: "map", body: "plate", face_size: 0.1)]"#;
        let mut simulation = start(&format!(
            "{solver}, {}, bodies: [{plate}, {skidder}], {maps}",
            stuff(0.4)
        ));
        record(&mut simulation, 0.2, []);
        simulation.wall_maps().remove(0)
    });
    for quantity in [Quantity::Pressure, Quantity::Shear, Quantity::WearRate] {
        let values = |map: &WallMap| {
            Vec::from_iter((0..map.faces().len()).map(|face| map.value(face, quantity)))
        };
        let [own, right] = [&on_gpu, &on_cpu].map(values);
        let total: f64 = right.iter().sum();
        assert_close(own.iter().sum(), total, 0.01);
        // A step's load may fall on either side of an edge.
        assert!(
            own.iter()
                .zip(&right)
                .all(|(own, right)| (own - right).abs() < 0.06 * total)
        );
    }
}

#[test]
fn an_emitter_and_its_zone_lose_no_grain_and_no_energy() {
    let probes = [
        "spout.count + spout.waiting",
        "drain.total",
        "energy.error",
        "energy.dissipated",
    ];
    let [kept, returned, error, lost] = run(&pour(GPU, 30), 0.3, probes);
    kept.stays_at(30.0, 0.0);
    assert!(returned.last() > 20.0);
    assert!(
        error.last().abs() < 0.02 * lost.last(),
        "{} of {}",
        error.last(),
        lost.last()
    );

    let stream = pour(GPU, 30).replace("count: 30,", "rate: 100,");
    let [made] = run(&stream, 0.1, ["spout.total"]);
    assert_near(made.last(), 10.0, 1.0);
}

#[test]
fn a_step_copies_no_more_for_more_grains_until_something_reads_them() {
    let copied = [40, 400].map(|count| {
        let scene = pour("solver: (device: Gpu, iterations: 5)", count)
            .replace("(0.66, 0, 0)", "(9, 0, 0)");
        let mut simulation = start(&scene);
        let before = simulation.gpu_usage().unwrap();
        record(
            &mut simulation,
            0.01,
            [
                "spout.count",
                "energy.total",
                "floor.contact_fz",
                "drain.mass",
            ],
        );
        let stepped = simulation.gpu_usage().unwrap();
        assert_eq!(
            Monitor::default().snapshot(&simulation).bulk.parts.len(),
            count
        );
        assert!(
            simulation.gpu_usage().unwrap().downloaded > stepped.downloaded + 100 * count as u64
        );
        stepped.downloaded - before.downloaded
    });
    assert_eq!(copied[0], copied[1]);
}

#[test]
fn rewinding_and_a_recording_repeat_a_run_with_its_edits_to_the_bit() {
    let scene = document(&pour(GPU, 20));
    let mut timeline = Timeline::new(Log::new(scene.clone()), Timeline::BUDGET).unwrap();
    (0..12).for_each(|_| timeline.step().unwrap());
    let larger = pour("solver: (device: Gpu, step: 0.004, omega: 0.8)", 20)
        .replace("radius: 0.02", "radius: 0.0201");
    timeline.edit(&document(&larger)).unwrap();
    (0..12).for_each(|_| timeline.step().unwrap());
    let (end, digest) = (timeline.end(), timeline.simulation().digest());
    assert_eq!(
        timeline.simulation().read("spout.count + spout.waiting"),
        Ok(20.0)
    );

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("pour.recording");
    timeline
        .recording()
        .write(&mut std::fs::File::create(&file).unwrap())
        .unwrap();
    let recording = Recording::read(&file, &scene).unwrap();
    assert_eq!(
        recording.adapter(),
        Some(&*timeline.simulation().adapter().unwrap().to_string())
    );
    timeline.rewind(0.02);
    for mut timeline in [
        timeline,
        Timeline::replaying(recording, Timeline::BUDGET).unwrap(),
    ] {
        while timeline.is_before(end) {
            timeline.step().unwrap();
        }
        assert_eq!(timeline.simulation().digest(), digest);
    }
}

#[test]
fn the_convergence_plot_and_the_lab_show_the_grains_sweeps() {
    let stack = [0.02, 0.06, 0.1].map(|z| {
        ball(
            &format!("at{}", (z * 100.0) as i32),
            [0.0, 0.0, z],
            1.0,
            0.02,
            "",
        )
    });
    let mut simulation = start(&format!(
        "{GPU}, {}, bodies: [{FLOOR}, {}]",
        stuff(0.4),
        stack.join(", ")
    ));
    let (lab, mut monitor) = (Lab::freeze(&simulation), Monitor::default());
    monitor.trace(true);
    monitor.step(&mut simulation).unwrap();
    let shown = monitor.snapshot(&simulation).solver.curve.unwrap().points;
    assert!(shown[0].residual == 1.0 && shown[shown.len() - 1].residual < 0.05);

    let solver = Solver {
        method: trunnion_scene::Method::Jacobi,
        friction: trunnion_scene::Friction::Relaxed,
        iterations: Some(12),
        ..simulation.model().solver
    };
    let [short, long] = [0.2, 0.6].map(|omega| {
        let solver = Solver {
            omega: Some(omega),
            ..solver
        };
        lab.solve(&solver, Start::Cold).unwrap().points
    });
    assert!(long[12].residual < short[12].residual);
    assert!(
        long.windows(2)
            .all(|pair| pair[1].objective < pair[0].objective)
    );
}

#[test]
fn what_the_gpu_lacks_is_refused_by_name_with_the_way_out() {
    let scene = pour(GPU, 2);
    for (written, instead, named) in [
        ("step: 0.004", "method: Newton", "the method Newton"),
        ("step: 0.004", "settle: 1", "`settle`"),
        (
            "Sphere(radius: 0.02)",
            "Box(size: (0.1, 0.1, 0.1))",
            "`sphere`",
        ),
        ("friction: 0.4", "stiffness: 1e6", "`stiffness`"),
        ("action:", "travel: (1, 0, 0), action:", "`travel`"),
        (
            "zones:",
            r#"probes: [(name: "pace", value: "drain.speed")], zones:"#,
            "the `speed` of `drain`",
        ),
    ] {
        let problems =
            Simulation::from_document(&document(&scene.replace(written, instead))).unwrap_err();
        let message = problems[0].to_string();
        assert!(
            message.contains(named) && message.contains("`solver.device` to Cpu"),
            "{message}"
        );
    }
    let mut simulation = start(&scene);
    assert!(simulation.read("jams.count").is_err() && simulation.modes(1).is_err());
    assert!(Simulation::without_gpu(&document(&scene)).is_err());
    simulation.step().unwrap();
    assert!(
        simulation
            .apply(Command::Replace(model(&pour(CPU, 2))))
            .is_err()
    );
    simulation.step().unwrap();
}

#[test]
fn a_state_that_one_device_saves_goes_on_on_the_other() {
    let loose = ball("loose", [-1.0, 0.0, 1.0], 1.0, 0.05, "velocity: (0, 1, 0)");
    let scene = |solver| pour(solver, 20).replace("bodies: [", &format!("bodies: [{loose}, "));
    let probes = ["energy.total", "loose.y", "spout.count + spout.waiting"];
    let folder = tempfile::tempdir().unwrap();
    for [first, second] in [[GPU, CPU], [CPU, GPU]] {
        let mut simulation = start(&scene(first));
        let before = record(&mut simulation, 0.04, probes);
        let mut state = std::fs::File::create(folder.path().join("fill.state")).unwrap();
        simulation.write_state(&mut state).unwrap();
        let file = folder.path().join("resumed.ron");
        std::fs::write(
            &file,
            format!(
                r#"Scene(version: 1, start: "fill.state", {})"#,
                scene(second)
            ),
        )
        .unwrap();
        // A part that the zone has just taken is placed at once, with an energy of its own.
        let resumed = Simulation::load(&*file).unwrap();
        for (probe, before) in probes.iter().zip(before) {
            assert_close(resumed.read(probe).unwrap(), before.last(), 0.01);
        }
    }
}

/// The mean over so many seeds of an expression at the end of a run.
fn mean_of(file: &str, settings: &[&str], seeds: u32, duration: f64, probe: &str) -> f64 {
    let of_seed = |seed| {
        let seed = format!("seed={seed}");
        let [curve] = record(
            &mut example(file, &[settings, &[&seed]].concat()),
            duration,
            [probe],
        );
        curve.last()
    };
    (0..seeds).map(of_seed).sum::<f64>() / f64::from(seeds)
}

#[test]
fn a_hopper_runs_out_at_the_processors_rate() {
    let rate = |settings: &[&str], seeds| {
        mean_of(
            "../tests/scenes/hopper.ron",
            settings,
            seeds,
            1.2,
            "out.mass_flow",
        )
    };
    assert_close(
        rate(&["solver.device=Gpu"], 2),
        rate(&["solver.device=Cpu"], 6),
        0.03,
    );
}

/// One seed's power is off by about 1 %.
#[test]
fn a_mill_draws_the_processors_power() {
    let power = |device, seeds| {
        mean_of(
            "tumbling_mill.ron",
            &[device, "count=200"],
            seeds,
            3.0,
            "power",
        )
    };
    assert_close(
        power("solver.device=Gpu", 4),
        power("solver.device=Cpu", 8),
        0.03,
    );
}

#[test]
fn the_large_examples_start_on_the_gpu_with_all_their_grains() {
    for (name, made) in [
        ("tracked_bulldozer.ron", "gravel.total + gravel.waiting"),
        ("silo.ron", "grains.total"),
        (
            "pebble_bed.ron",
            "ring.total + middle.total + ring.waiting + middle.waiting",
        ),
    ] {
        let mut simulation = example(name, &["solver.device=Gpu", "count=1000"]);
        let ([made], alerts) = record_with_alerts(&mut simulation, 0.02, [made]);
        assert!(
            made.last() == 1000.0 && alerts.is_empty(),
            "{name}: {alerts:?}"
        );
    }
}
