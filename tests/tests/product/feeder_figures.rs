//! The figures of a feeder over a whole run: the steady rate, speeds, rejects and jams.

use trunnion_scene::Document;
use trunnion_sim::{AlertKind, Monitor, Simulation};
use trunnion_tests::*;

/// Peas that fly along X at 1 m/s, at this rate, through a zone that begins 0.9 m on.
fn stream(emitter: &str, zone: &str) -> String {
    format!(
        r#"gravity: (0, 0, 0), {}, bodies: [{}],
        emitters: [(name: "gun", parts: [(part: "pea")], region: Box(size: (0, 0, 0)), velocity: (1, 0, 0), {emitter})],
        zones: [(name: "gate", region: Box(size: (0.2, 0.1, 0.1)), position: (1.0025, 0, 0), {zone}),
                (name: "bin", region: Box(size: (0.2, 9, 9)), position: (1.4, 0, 0), action: Remove)]"#,
        stuff(0.5),
        ball("pea", [9.0, 0.0, 0.0], 0.002, 0.01, "")
    )
}

#[test]
fn steady_rate_leaves_out_the_wait_for_the_first_part_and_a_slow_start() {
    let probes = [
        "gate.steady_rate",
        "gate.steady_rate_low",
        "gate.steady_rate_high",
        "gate.warm_up",
    ];
    let emitter = r#"rate: "if(t < 3 s, 4 Hz, 10 Hz)""#;
    let [rate, low, high, from] = run(&stream(emitter, ""), 9.0, probes).map(|it| it.last());
    assert_close(rate, 10.0, 1e-3);
    assert!(
        low <= rate && rate <= high && high - low < 0.05,
        "{low} {high}"
    );
    assert_near(from, 4.2, 0.3);

    let [rate, .., from] = run(&stream(emitter, "warm_up: 1.8"), 9.0, probes).map(|it| it.last());
    assert_close(rate, (2.0 * 4.0 + 5.0 * 10.0) / 7.0, 0.01);
    assert_near(from, 1.9, 0.01);
}

#[test]
fn speed_holds_while_the_zone_is_empty() {
    let probes = ["gate.count", "gate.speed", "gate.mean_speed"];
    let [count, speed, mean] = run(&stream("rate: 1", ""), 3.5, probes);
    assert_eq!(count.last(), 0.0);
    speed.since(0.92).stays_at(1.0, 1e-9);
    mean.since(0.92).stays_at(1.0, 1e-9);
}

#[test]
fn only_parts_that_come_along_the_travel_are_rejected() {
    let counts = |zone: &str| {
        let probes = ["gate.total", "gate.passed", "gate.rejected"];
        run(&stream("rate: 5, count: 3", zone), 2.0, probes).map(|it| it.last())
    };
    assert_eq!(counts("travel: (1, 0, 0)"), [3.0, 3.0, 0.0]);
    assert_eq!(counts("travel: (1, 0, 0), action: Remove"), [3.0, 3.0, 0.0]);
    assert_eq!(
        counts("travel: (1, 0, 0), force: (0, 0.02, 0)"),
        [3.0, 0.0, 3.0]
    );
    // They cross it, as parts do that fall from a higher track, or they turn back.
    assert_eq!(counts("travel: (0, 1, 0)"), [3.0, 0.0, 0.0]);
    assert_eq!(
        counts("travel: (1, 0, 0), force: (-0.1, 0, 0)")[1..],
        [0.0, 0.0]
    );
}

/// Washers on a linear feeder, with these further bodies, joints and zones. All lengths are
/// multiplied by `size`, and all times by its root.
fn washers(size: f64, amplitude: &str, [bodies, joints, zones]: [&str; 3]) -> Simulation {
    start(&format!(
        r#"parameters: [(name: "k", value: {size})], solver: (step: "0.4 ms * sqrt(k)"),
        materials: [(name: "steel", density: 7850, friction: 0.4)],
        components: [(name: "feeder", file: "builtin:parts/linear_track.ron", parameters: [
            (name: "length", value: "k * 140 mm"), (name: "width", value: "k * 14 mm"),
            (name: "frequency", value: "50 Hz / sqrt(k)"), (name: "amplitude", value: "k * {amplitude}")])],
        bodies: [(name: "washer", position: (-1, 0, 0), shapes: [(geometry: Cylinder(radius: "k * 6 mm", length: "k * 1.6 mm"), material: "steel")]), {bodies}],
        joints: [{joints}],
        emitters: [(name: "feed", parts: [(part: "washer")], rate: "4 Hz / sqrt(k)", count: 3, orientation: Upright,
            region: Box(size: (0, 0, 0)), position: ("k * 15 mm", 0, "k * 2 mm"))],
        zones: [(name: "exit", region: Box(size: ("k * 20 mm", "k * 20 mm", "k * 20 mm")), position: ("k * 120 mm", 0, 0)), {zones}]"#
    ))
}

/// A hold-down that leads in at 6°, and is as low as a washer at x = 66 mm.
const COVER: &str = r#"(name: "cover", position: ("k * 60 mm", 0, "k * 2.75 mm"), rotation: (0, "6 deg", 0),
    shapes: [(geometry: Box(size: ("k * 30 mm", "k * 13.8 mm", "k * 1 mm")))])"#;
const CLAMP: &str = r#"(name: "clamp", kind: Fixed, base: "feeder.track", body: "cover")"#;
const AT_COVER: &str =
    r#"name: "tool", region: Box(size: ("k * 30 mm", 1, 1)), position: ("k * 60 mm", 0, 0)"#;

#[test]
fn washers_that_wedge_under_a_cover_are_one_jam_at_the_cover_at_any_size() {
    for size in [1.0, 0.1, 10.0_f64] {
        let mut simulation = washers(size, "0.45 mm", [COVER, CLAMP, &format!("({AT_COVER})")]);
        let mut monitor = Monitor::default();
        let end = 2.0 * size.sqrt();
        while simulation.time() < end {
            monitor.step(&mut simulation).unwrap();
        }
        let [jam] = &simulation.feeder_figures().jams[..] else {
            panic!("{:?}", simulation.feeder_figures().jams);
        };
        assert_eq!((&*jam.body, jam.zone.as_deref()), ("cover", Some("tool")));
        assert_eq!((jam.parts, jam.stands), (3, true));
        assert_near(jam.place.x / size, 0.060, 0.002);
        assert_near(jam.length / size, 0.036, 0.002);
        assert_near(jam.began + jam.duration, end, 0.01 * end);
        let read = |signal| simulation.read(signal).unwrap();
        let counts = [
            "exit.total",
            "exit.jams",
            "tool.jams",
            "jams.count",
            "jams.total",
        ];
        assert_eq!(counts.map(read), [0.0, 0.0, 1.0, 1.0, 1.0]);
        assert_close(read("tool.jam_time"), read("jams.duration"), 1e-9);

        let snapshot = monitor.snapshot(&simulation);
        let is_it = |alert: &&trunnion_sim::Alert| alert.kind == AlertKind::PartsJammed;
        assert_eq!(snapshot.alerts.iter().find(is_it).unwrap().parts, ["cover"]);
        assert!(snapshot.bulk.zones[0].jammed);
    }
}

#[test]
fn parts_that_feed_slowly_or_are_not_fed_or_are_meant_to_wait_are_no_jam() {
    let gate = r#"(name: "gate", kind: Prismatic, base: "world", body: "cover", drive: Position(target: 0))"#;
    for (amplitude, more) in [
        ("0.45 mm", [""; 3]),
        ("0.06 mm", [""; 3]),
        ("if(t < 0.6 s, 0.45 mm, 0.02 mm)", [""; 3]),
        (
            "0.45 mm",
            [COVER, CLAMP, &format!("({AT_COVER}, queue: true)")],
        ),
        ("0.45 mm", [COVER, gate, ""]),
    ] {
        let [jams] = record(&mut washers(1.0, amplitude, more), 1.6, ["jams.total"]);
        assert_eq!(jams.last(), 0.0, "{amplitude} {more:?}");
    }
}

#[test]
fn carton_that_is_held_on_a_belt_is_a_jam_for_as_long_as_that_lasts() {
    // The belt is stopped at first. Then the carton meets the bar at 1.8 s, until the belt turns back.
    let scene = format!(
        r#"{}, bodies: [{}, {}, (name: "belt", fixed: true, position: (0, 0, -0.05), shapes: [(geometry: Box(size: (4, 1, 0.1)),
            material: "stuff", surface_velocity: ("if(t < 1 s, 0, if(t < 5 s, 0.5, -0.5))", 0, 0))])],
        zones: [(name: "end", region: Box(size: (0.1, 1, 1)), position: (1.5, 0, 0))],
        probes: [(name: "jams", value: "jams.count")]"#,
        stuff(0.7),
        block("carton", [0.0, 0.0, 0.05], 1.0, [0.2, 0.2, 0.1], ""),
        block(
            "bar",
            [0.55, 0.0, 0.05],
            1.0,
            [0.1, 1.0, 0.08],
            "fixed: true"
        ),
    );
    let [count, duration, x] = run(&scene, 6.0, ["jams", "jams.duration", "jams.x"]);
    assert_eq!([1.7, 4.9, 6.0].map(|time| count.at(time)), [0.0, 1.0, 0.0]);
    // It clears once the carton has gone back by its radius, which takes 0.4 s.
    assert_near(duration.last(), 3.2 + 0.4, 0.3);
    assert_near(x.last(), 0.4, 0.03);
}

#[test]
fn grains_that_are_only_shaken_are_no_jam() {
    let text = include_str!("../../../scenes/shaker.ron").replace("queue: true,", "");
    let mut document = Document::from_text(&text);
    document.set_overrides(&["count=100".parse().unwrap()]);
    let mut simulation = Simulation::from_document(&document).unwrap();
    let [jams] = record(&mut simulation, 2.0, ["jams.total"]);
    assert_eq!(jams.last(), 0.0);
}
