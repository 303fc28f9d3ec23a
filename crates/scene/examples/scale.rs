//! Times loading and editing scenes of several sizes: `cargo run -p trunnion-scene --example scale`.

use std::time::Duration;

use cpu_time::ThreadTime;
use trunnion_scene::{Diagnostic, Document, Edit, Path, Value};

const EDITS: u32 = 20;

fn main() -> Result<(), Diagnostic> {
    let columns = ["bodies", "load", "edit", "undo", "add", "rename", "delete"];
    println!("{}", columns.map(|title| format!("{title:>10}")).concat());
    for count in [100, 10_000, 100_000] {
        let bodies: String = (0..count)
            .map(|number| format!("        {},\n", body(number)))
            .collect();
        let text = format!("Scene(\n    version: 1,\n    bodies: [\n{bodies}    ],\n)\n");
        let (mut document, load) = timed(|| Document::from_text(&text));
        let path = Path::from("bodies")
            .index(count / 2)
            .field("position")
            .index(2);
        let (done, edit) = timed(|| {
            (0..EDITS).try_for_each(|_| {
                // The window's run keeps a copy, which no edit may change.
                let _running = document.clone();
                document.apply(Edit::Offset {
                    path: path.clone(),
                    by: 0.1,
                })
            })
        });
        done?;
        let ((), undo) = timed(|| {
            for _ in 0..EDITS {
                let _running = document.clone();
                document.undo();
            }
        });
        let mut least = |edit: &dyn Fn(usize) -> Edit| {
            (0..EDITS as usize).try_fold(Duration::MAX, |least, round| {
                let _running = document.clone();
                let (done, time) = timed(|| document.apply(edit(round)));
                done.map(|()| least.min(time))
            })
        };
        let middle = || Path::from("bodies").index(count / 2);
        let add = least(&|round| Edit::Push {
            list: "bodies".into(),
            value: Value::parse(&body(count + round)).expect("it is RON"),
        })?;
        let rename = least(&|round| Edit::Rename {
            path: middle(),
            name: format!("renamed{round}"),
        })?;
        let delete = least(&|_| Edit::Remove { path: middle() })?;
        let times = [load, edit / EDITS, undo / EDITS, add, rename, delete];
        let times = times.map(|time| format!("{time:>10.1?}"));
        println!("{count:>10}{}", times.concat());
    }
    Ok(())
}

fn body(number: usize) -> String {
    format!(
        r#"(name: "b{number}", position: ({number}, 0, 0.5), mass: "2 kg", shapes: [(geometry: Sphere(radius: 0.1))])"#
    )
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = ThreadTime::now();
    (work(), start.elapsed())
}
