//! What edits cost the window's own thread in a large scene.

use std::time::Duration;

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::{Event, Schedules};
use cpu_time::ThreadTime;
use egui::{Context, RawInput, Rect, vec2};
use trunnion_scene::{Edit, Value};
use trunnion_ui::theme;

use super::tree::many_bodies;
use crate::context::ShellCommand;
use crate::document::DocumentCommand;
use crate::harness::{TestApp, body, set};
use crate::selection::SelectCommand;
use crate::shell;

const BODIES: usize = 10_000;
const ROUNDS: usize = 5;

struct TimedWindow {
    app: TestApp,
    context: Context,
}

impl TimedWindow {
    fn frame(&mut self) {
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Default::default(), vec2(1366.0, 768.0))),
            ..RawInput::default()
        };
        let world = self.app.world_mut();
        let mut shown = self.context.run_ui(input, |ui| shell::show(world, ui));
        shown.textures_delta.clear();
        self.app.update();
    }

    /// The processor time of the longest frame, from a command until all its results are shown.
    fn longest_frame<'t>(&mut self, command: impl Event<Trigger<'t>: Default>) -> Duration {
        let (mut began, mut longest) = (ThreadTime::now(), Duration::ZERO);
        self.app.apply(command);
        loop {
            let is_last = !self.app.is_busy();
            self.frame();
            longest = longest.max(began.elapsed());
            if is_last && !self.app.is_busy() {
                return longest;
            }
            std::thread::sleep(Duration::from_millis(100));
            began = ThreadTime::now();
        }
    }
}

#[test]
#[ignore = "it prints times for the manual"]
fn longest_frame_after_each_edit_among_ten_thousand_bodies() {
    let mut window = TimedWindow {
        app: TestApp::new(&many_bodies(BODIES)),
        context: Context::default(),
    };
    theme::install(&window.context);
    // A frame waits for its systems, so their time counts on whichever thread they would run.
    let mut schedules = window.app.world_mut().resource_mut::<Schedules>();
    for (_, schedule) in schedules.iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    let edit = |edit| DocumentCommand::Edit { edit, merge: None };
    let mut least = [Duration::MAX; 6];
    for round in 0..ROUNDS {
        let ball = format!(
            r#"(name: "added{round}", position: ({round}, 5, 0), shapes: [(geometry: Sphere(radius: 0.2))])"#
        );
        let add = Edit::Push {
            list: "bodies".into(),
            value: Value::parse(&ball).unwrap(),
        };
        let rename = Edit::Rename {
            path: body(1),
            name: "renamed".into(),
        };
        let times = [
            window.longest_frame(SelectCommand::Only(vec!["ball_5000".into()])),
            window.longest_frame(set(body(1).field("position").index(2), Value::number(2.0))),
            window.longest_frame(DocumentCommand::Undo),
            window.longest_frame(edit(add)),
            window.longest_frame(edit(rename)),
            window.longest_frame(ShellCommand::Delete(vec![body(1)])),
        ];
        least = std::array::from_fn(|at| least[at].min(times[at]));
    }
    assert_eq!(window.app.snapshot().bodies.len(), BODIES);
    let edits = ["select", "change", "undo", "add", "rename", "delete"];
    for (edit, time) in edits.into_iter().zip(least) {
        println!("{edit:>8} {time:.1?}");
    }
}
