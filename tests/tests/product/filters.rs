//! Filters, delays, spectra and signals in a body's axes, against their definitions.

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2, TAU};
use std::sync::atomic::AtomicBool;

use trunnion_scene::{Document, Edit, Path};
use trunnion_sim::plot::spectrum;
use trunnion_sim::{Command, study};
use trunnion_tests::*;

/// Table 3 of ISO 2631-1, in thousandths, for the third-octave bands from 0.1 Hz to 80 Hz.
const WK: [f64; 30] = [
    31.2, 48.6, 79.0, 121.0, 182.0, 263.0, 352.0, 418.0, 459.0, 477.0, 482.0, 484.0, 494.0, 531.0,
    631.0, 804.0, 967.0, 1039.0, 1054.0, 1036.0, 988.0, 902.0, 768.0, 636.0, 513.0, 405.0, 314.0,
    246.0, 186.0, 132.0,
];
/// Copies of the table give 212 at 10 Hz, which fits neither its neighbours nor the standard's formula.
const WD: [f64; 30] = [
    62.4, 97.3, 158.0, 243.0, 365.0, 530.0, 713.0, 853.0, 944.0, 992.0, 1011.0, 1008.0, 968.0,
    890.0, 776.0, 642.0, 512.0, 409.0, 323.0, 253.0, 202.0, 161.0, 125.0, 100.0, 80.0, 63.2, 49.4,
    38.8, 29.5, 21.1,
];
/// The bands' nominal frequencies, at which the table is taken.
const BANDS: [f64; 10] = [1.0, 1.25, 1.6, 2.0, 2.5, 3.15, 4.0, 5.0, 6.3, 8.0];

/// The steady amplitude that a filter makes of a sine of amplitude 1.
fn gain(filter: &str, frequency: f64, step: f64) -> f64 {
    let window = frequency.ceil() / frequency;
    let signal = filter.replace('x', &format!("sin({} * t)", TAU * frequency));
    let probe = format!("rms({signal}, {window})");
    let [rms] = run(&format!("solver: (step: {step})"), 5.0 + window, [&probe]);
    SQRT_2 * rms.last()
}

#[test]
fn weightings_have_the_factors_of_iso_2631() {
    for (band, (wk, wd)) in WK.into_iter().zip(WD).enumerate() {
        let frequency = BANDS[band % 10] * 10_f64.powi(band as i32 / 10 - 1);
        let step = (0.03 / frequency).min(0.005);
        assert_close(1e3 * gain("wk(x)", frequency, step), wk, 0.01);
        assert_close(1e3 * gain("wd(x)", frequency, step), wd, 0.01);
        if frequency <= 20.0 {
            assert_close(1e3 * gain("wk(x)", frequency, 0.005), wk, 0.02);
        }
    }
}

#[test]
fn low_pass_is_a_butterworth_filter_that_starts_at_its_input() {
    assert_close(gain("lowpass(x, 2 Hz)", 2.0, 0.005), FRAC_1_SQRT_2, 5e-3);
    assert_close(
        gain("lowpass(x, 1 Hz)", 5.0, 0.005),
        1.0 / 626_f64.sqrt(),
        5e-3,
    );
    let [steady, fast] = run("", 0.2, ["lowpass(7, 1 Hz)", "lowpass(t, 1e9 Hz)"]);
    steady.stays_at(7.0, 1e-12);
    fast.follows(|time| time, 0.003);
}

#[test]
fn delay_holds_the_first_value_and_then_repeats_the_past() {
    let probes = [
        "delay(t + 1, 12.3 ms)",
        "delay(t + 1, 1 s)",
        "delay(t + 1, 30 s)",
    ];
    for (curve, delay) in run("", 60.0, probes).into_iter().zip([0.0123, 1.0, 30.0]) {
        curve.follows(|time| 1.0 + (time - delay).max(0.0), 1e-7);
    }
}

#[test]
fn rms_forgets_what_lies_before_its_window() {
    let [all, recent] = run("", 4.0, ["rms(3 * (t < 1))", "rms(3 * (t < 1), 2 s)"]);
    assert_close(all.last(), 1.5, 1e-9);
    assert_close(recent.at(2.5), 1.5, 1e-6);
    assert_near(recent.last(), 0.0, 1e-6);
}

#[test]
fn senseless_settings_of_filters_are_refused_by_name() {
    for (text, cause) in [
        (
            "lowpass(t, 0 Hz)",
            "frequency of `lowpass` must be above zero",
        ),
        ("lowpass(t, 2 s)", "is needed"),
        ("lowpass(t, 30 rad/s)", "is needed"),
        ("delay(t, t)", "time of `delay` must be constant"),
        ("rms(t, -1 s)", "time of `rms` must be above zero"),
        ("distance(1, 2)", "the name of a body or a point"),
    ] {
        let problem = model("").compile(text).unwrap_err();
        assert!(problem.message.contains(cause), "{text}: {problem}");
    }
}

#[test]
fn filter_goes_on_through_an_edit_and_another_starts_afresh() {
    let scene = |value: &str| format!(r#"probes: [(name: "p", value: "{value}")]"#);
    let mut simulation = start(&scene("lowpass(t, 1 Hz)"));
    let mut reader = simulation.reader("p").unwrap();
    let mut after = |value: &str, steps| {
        simulation
            .apply(Command::Replace(model(&scene(value))))
            .unwrap();
        let samples = (0..steps).map(|_| {
            simulation.step().unwrap();
            reader.sample(&simulation)
        });
        Vec::from_iter(samples).pop().unwrap()
    };
    // A ramp comes out 1 / (Q ω) late.
    assert_near(after("lowpass(t, 1 Hz)", 600), 3.0 - SQRT_2 / TAU, 1e-3);
    assert_near(after("lowpass(t, 1.1 Hz)", 1), 3.005 - SQRT_2 / TAU, 0.01);
    assert_near(after("integral(2)", 1), 0.01, 1e-12);
}

#[test]
fn spectrum_shows_each_sine_at_its_frequency_and_amplitude() {
    let value = |time: f64| 9.0 + 2.0 * (TAU * 3.3 * time).sin() + 0.5 * (TAU * 41.0 * time).cos();
    let times = (0..1234).map(|at| f64::from(at) * 0.005);
    let lines = spectrum(&Vec::from_iter(times.map(|time| [time, value(time)])));
    for (from, to, right) in [(0.0, 20.0, [3.3, 2.0]), (20.0, 100.0, [41.0, 0.5])] {
        let band = lines.iter().filter(|line| (from..to).contains(&line[0]));
        let peak = band.max_by(|a, b| a[1].total_cmp(&b[1])).unwrap();
        assert_near(peak[0], right[0], 0.03);
        assert_close(peak[1], right[1], 0.011);
    }
    assert!(spectrum(&[[0.0, 1.0]]).is_empty());
}

#[test]
fn whirled_arm_accelerates_along_its_own_axis() {
    let spin = "velocity: (0, 2, 0), angular_velocity: (0, 0, 5)";
    let scene = format!(
        r#"bodies: [{}], joints: [{}], points: [(name: "tip", body: "arm", position: (0.4, 0, 0.3))]"#,
        shapeless_body("arm", [0.4, 0.0, 0.0], 3.0, [0.1; 3], spin),
        joint(
            "hub",
            "Revolute",
            "world",
            "arm",
            "anchor: (-0.4, 0, 0), drive: Speed(target: 5)"
        ),
    );
    let probes = [
        "arm.local_ax",
        "arm.local_ay",
        "tip.local_ax",
        "tip.local_wz",
        "distance(arm, tip)",
    ];
    for (curve, right) in run(&scene, 1.0, probes)
        .iter()
        .zip([-10.0, 0.0, -20.0, 5.0, 0.5])
    {
        curve.since(0.1).stays_at(right, 0.03);
    }
}

#[test]
fn saved_study_follows_a_rename_and_takes_its_rms_from_its_start() {
    let mut scene = Document::from_text(
        r#"Scene(version: 1, parameters: [(name: "size", value: "1 m")], studies: [(
            name: "sweep", duration: 2, from: "1 s", vary: [(variable: "size", values: "2 m, 3 m")],
            probes: [(value: "rms(size * (t > 1 s))")],
        )])"#,
    );
    let (path, name) = (Path::from("parameters").index(0), "reach".to_owned());
    scene.apply(Edit::Rename { path, name }).unwrap();
    assert_eq!(scene.problems(), []);
    let sections = study::run_saved(&scene, Some(1), &AtomicBool::new(false));
    assert_eq!(sections[0].headings[0], "reach (m)");
    assert_eq!(sections[0].rows, [["2", "2"], ["3", "3"]]);
    assert_eq!(
        sections[0].charts[0].series[0].points,
        [(2.0, 2.0), (3.0, 3.0)]
    );
}
