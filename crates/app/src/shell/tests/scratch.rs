use super::*;
use crate::Command;
use trunnion_scene::{Edit, Path, Value};
fn cpu() -> f64 {
    std::fs::read_to_string("/proc/thread-self/schedstat")
        .unwrap()
        .split(' ')
        .next()
        .unwrap()
        .parse::<f64>()
        .unwrap()
        / 1e6
}
fn all() -> f64 {
    let s = std::fs::read_to_string("/proc/self/stat").unwrap();
    let f: Vec<_> = s.split(' ').collect();
    (f[13].parse::<f64>().unwrap() + f[14].parse::<f64>().unwrap()) * 10.0
}
#[test]
fn scratch_scale() {
    if std::env::var("SCALE").is_err() {
        return;
    }
    for count in [100, 10_000] {
        let body = |n: usize| {
            format!(
                r#"(name: "b{n}", position: ({}, {}, 0.5), mass: "2 kg", shapes: [(geometry: Sphere(radius: 0.1))])"#,
                n % 100,
                n / 100
            )
        };
        let bodies: String = (0..count)
            .map(|n| format!("        {},\n", body(n)))
            .collect();
        let mut window = Window::on(&format!(
            "Scene(\n    version: 1,\n    bodies: [\n{bodies}    ],\n)\n"
        ));
        let at = Path::from("bodies").index(50);
        let e = |edit| Command::Edit { edit, merge: None };
        let select = |n: &str| Command::Select(crate::editor::SelectCommand::Only(vec![n.into()]));
        for (name, command) in [
            ("warm", select("b40")),
            ("idle", Command::Dismiss),
            ("select", select("b50")),
            (
                "edit",
                e(Edit::Offset {
                    path: at.field("position").index(2),
                    by: 0.1,
                }),
            ),
            ("undo", Command::Undo),
            (
                "add",
                e(Edit::Push {
                    list: "bodies".into(),
                    value: Value::parse(&body(count)).unwrap(),
                }),
            ),
            ("undo", Command::Undo),
            (
                "rename",
                e(Edit::Rename {
                    path: at.clone(),
                    name: "zz".into(),
                }),
            ),
            ("undo", Command::Undo),
            ("remove", e(Edit::Remove { path: at.clone() })),
            ("undo", Command::Undo),
        ] {
            std::thread::yield_now();
            let (t0, a0) = (cpu(), all());
            window.editor().apply(command);
            std::thread::yield_now();
            let t1 = cpu();
            window.editor().run.flush();
            while {
                std::thread::sleep(std::time::Duration::from_millis(300));
                window.editor().receive();
                window.editor().run.is_busy()
            } {}
            window.0.step();
            std::thread::yield_now();
            println!(
                "{count} {name}: apply {:.1} frame {:.1} all {:.0}",
                t1 - t0,
                cpu() - t1,
                all() - a0
            );
        }
    }
}
