use std::time::Duration;

use bevy::time::{TimePlugin, TimeUpdateStrategy};
use trunnion_scene::{Edit, Value};

use super::*;
use crate::editor::SelectCommand;
use crate::editor::tests::{YARD, body, editor, set};
use crate::run::RunCommand;

/// An application without a window, whose frames last a quarter of a second.
fn app() -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, crate::window::core))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
            250,
        )))
        .insert_resource(editor(YARD));
    frame(&mut app, None);
    app
}

fn frame(app: &mut App, command: Option<Command>) {
    let mut editor = app.world_mut().resource_mut::<Editor>();
    command
        .into_iter()
        .for_each(|command| editor.apply(command));
    editor.settle();
    app.update();
}

fn names<F: bevy::ecs::query::QueryFilter>(app: &mut App) -> Vec<String> {
    let mut query = app.world_mut().query_filtered::<&Name, F>();
    let mut names: Vec<_> = query.iter(app.world()).map(Name::to_string).collect();
    names.sort();
    names
}

fn part<C: Component + Copy>(app: &mut App, name: &str) -> C {
    let mut query = app.world_mut().query::<(&Name, &C)>();
    *query
        .iter(app.world())
        .find(|part| part.0.as_str() == name)
        .unwrap()
        .1
}

#[test]
fn fixed_ticks_drive_the_run_and_its_poses_reach_the_entities() {
    let mut app = app();
    frame(&mut app, Some(Command::Run(RunCommand::Play)));
    (0..4).for_each(|_| frame(&mut app, None));
    // A second's fall, to within two steps.
    let height = part::<Transform>(&mut app, "ball").translation.z;
    assert!((height - (100.0 - 9.81 / 2.0)).abs() < 0.1, "{height}");
}

#[test]
fn an_edit_touches_only_the_entities_that_it_changes() {
    #[derive(Resource, Default)]
    struct Touched(Vec<String>);
    type Changes = Or<(Changed<Body>, Changed<Pose>)>;
    let mut app = app();
    let record = |parts: Query<&Name, Changes>, mut touched: ResMut<Touched>| {
        touched.0 = parts.iter().map(Name::to_string).collect();
    };
    app.init_resource::<Touched>()
        .add_systems(Last, record)
        .update();

    let radius = body(2)
        .field("shapes")
        .index(0)
        .field("geometry")
        .field("radius");
    frame(&mut app, Some(set(radius, Value::number(0.3))));
    assert_eq!(app.world().resource::<Touched>().0, ["ball"]);

    let edit = Edit::Remove { path: body(1) };
    frame(&mut app, Some(Command::Edit { edit, merge: None }));
    assert!(app.world().resource::<Touched>().0.is_empty());
    assert_eq!(names::<With<Body>>(&mut app), ["ball", "cart", "floor"]);
    assert_eq!(names::<With<Joint>>(&mut app), ["rail"]);
}

#[test]
fn a_held_body_is_at_the_hand_at_once_and_its_move_flows_inward() {
    let mut app = app();
    let target = Isometry3::translation(-4.0, 0.0, 0.5);
    let poses = vec![("crate".to_owned(), target)];
    app.world_mut().resource_mut::<Viewport>().tools.grip = Some(Grip { gesture: 1, poses });
    app.update();
    assert_eq!(part::<Pose>(&mut app, "crate"), Pose(target));

    app.world_mut().resource_mut::<Viewport>().tools.grip = None;
    frame(&mut app, None);
    assert_eq!(
        app.world().resource::<Editor>().position_of("crate").x,
        -4.0
    );
    frame(&mut app, Some(Command::Undo));
    assert_eq!(part::<Pose>(&mut app, "crate").0.translation.x, 0.0);
}

#[test]
fn the_highlight_follows_the_selection() {
    let mut app = app();
    for name in ["crate", "ball"] {
        frame(
            &mut app,
            Some(Command::Select(SelectCommand::Only(vec![name.to_owned()]))),
        );
    }
    assert_eq!(part::<Highlight>(&mut app, "crate"), Highlight::None);
    assert_eq!(part::<Highlight>(&mut app, "ball"), Highlight::Selected);
}
