//! The Bevy application: the window, and the order of a frame.

use std::sync::Arc;
use std::task::{Wake, Waker};
use std::time::{Duration, Instant};

use bevy::app::FixedMainScheduleOrder;
use bevy::asset::AssetEventSystems;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::input::keyboard::Key;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::error_handler::{RenderError, RenderErrorHandler, RenderErrorPolicy};
use bevy::time::{TimeSystems, TimeUpdateStrategy};
use bevy::window::{Monitor, PrimaryWindow, RequestRedraw, WindowCloseRequested};
use bevy::winit::{
    EventLoopProxy, EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent,
};
use bevy_egui::input::ModifierKeysState;
use bevy_egui::{
    EguiContext, EguiContextSettings, EguiFullOutput, EguiGlobalSettings, EguiInput, EguiInputSet,
    EguiPlugin, EguiPostUpdateSet, PrimaryEguiContext,
};
use trunnion_scene::{Document, Source};

use crate::devices::StickFeed;
use crate::files::{self, FileCommand};
use crate::shell::Shell;
use crate::viewport::Viewport;
use crate::{Command, Editor, mirror, stage, theme};

/// A longer frame is a hiccup, such as a laptop waking, and the run does not try to make it up.
const LONGEST_FRAME: Duration = Duration::from_secs(2);

/// The order of a frame's `Update`.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    /// Snapshots and other threads' results come in, and the panels and tools are shown.
    Show,
    /// The user's moves go to the document or the run.
    Command,
    /// The entities catch up with the snapshot.
    Mirror,
    /// They get their meshes.
    Dress,
    /// The camera is aimed.
    Stage,
}

/// The part of the application that needs no window: the fixed tick, and the mirror.
pub fn core(app: &mut App) {
    // A slow frame is followed by many ticks. Waking threads for each would make the next slower still.
    let ticks = app.world().resource::<FixedMainScheduleOrder>();
    for label in ticks.labels.clone() {
        app.edit_schedule(label, |schedule| {
            schedule.set_executor(SingleThreadedExecutor::new());
        });
    }
    let phases = (
        Phase::Show,
        Phase::Command,
        Phase::Mirror,
        Phase::Dress,
        Phase::Stage,
    );
    app.configure_sets(Update, phases.chain())
        .insert_resource(Time::<Virtual>::from_max_delta(LONGEST_FRAME))
        .insert_resource(Time::<Fixed>::from_hz(120.0))
        .init_resource::<Viewport>()
        .add_plugins(mirror::plugin)
        .add_systems(PreUpdate, |mut editor: ResMut<Editor>| editor.receive())
        .add_systems(
            FixedUpdate,
            |mut editor: ResMut<Editor>, time: Res<Time>| {
                editor.run.tick(time.delta_secs_f64());
            },
        )
        .add_systems(PostUpdate, |mut editor: ResMut<Editor>| editor.run.flush());
}

/// Panics if there is no display or no graphics adapter: Bevy has no other way to say so.
pub fn build(document: Document) -> App {
    let mut app = App::new();
    let window = WindowPlugin {
        primary_window: Some(Window {
            title: title(&document),
            name: Some("trunnion".to_owned()),
            resolution: (1440, 900).into(),
            resize_constraints: WindowResizeConstraints {
                min_width: 720.0,
                min_height: 480.0,
                ..default()
            },
            ..default()
        }),
        close_when_requested: false,
        ..default()
    };
    // Frames are drawn on demand, so none may be left with a pipeline still to come.
    let render = RenderPlugin {
        synchronous_pipeline_compilation: true,
        ..default()
    };
    let log = LogPlugin {
        level: Level::ERROR,
        // A system without a file dialog is no fault: the typed path takes its place.
        filter: "rfd=off".to_owned(),
        ..default()
    };
    let plugins = DefaultPlugins.set(window).set(render).set(log);
    app.add_plugins((plugins, EguiPlugin::default(), core, stage::plugin))
        .add_plugins(crate::answers::capture::plugin);

    let proxy: &EventLoopProxy<_> = app.world().resource::<EventLoopProxyWrapper>();
    let waker = Waker::from(Arc::new(Alarm(proxy.clone())));
    let mut editor = Editor::new(document, &waker);
    editor.files.native = true;
    if let Some(own) = files::own_folders() {
        let folder = own.data_local_dir().join("autosave");
        editor.notice = editor.files.autosave_in(&folder, &waker).err();
    }
    let on_demand = UpdateMode::reactive_low_power(Duration::from_secs(60));
    app.insert_resource(editor)
        .insert_resource(StickFeed::start(waker))
        .insert_resource(RenderErrorHandler(give_up))
        .insert_resource(Panels(Shell::load()))
        .insert_resource(WinitSettings {
            focused_mode: on_demand,
            unfocused_mode: on_demand,
        })
        .insert_resource(EguiGlobalSettings {
            auto_create_primary_context: false,
            ..default()
        })
        .add_systems(Startup, (spawn_panels_camera, fit_screen))
        .add_systems(
            PreUpdate,
            keep_modifiers
                .after(EguiInputSet::InitReading)
                .before(EguiInputSet::FocusContext),
        )
        // Else new glyphs would reach the graphics card a frame after the text that uses them.
        .configure_sets(
            PostUpdate,
            EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems),
        )
        .add_systems(First, read_clock.before(TimeSystems))
        .add_systems(
            Update,
            (take_events, show, frame_window)
                .chain()
                .in_set(Phase::Show),
        );
    app
}

/// When the graphics fail nobody can be asked, so unsaved changes are left for the next start.
fn give_up(_: &RenderError, main: &mut World, _: &mut World) -> RenderErrorPolicy {
    main.resource_mut::<Editor>().files.close();
    main.write_message(AppExit::error());
    RenderErrorPolicy::StopRendering
}

/// Lets other threads ask for a frame.
struct Alarm(EventLoopProxy<WinitUserEvent>);

impl Wake for Alarm {
    fn wake(self: Arc<Self>) {
        // It fails only once the window has closed.
        _ = self.0.send_event(WinitUserEvent::WakeUp);
    }
}

#[derive(Resource)]
struct Panels(Shell);

fn spawn_panels_camera(mut commands: Commands) {
    let mut context = EguiContext::default();
    theme::install(context.get_mut());
    let settings = EguiContextSettings {
        run_manually: true,
        ..default()
    };
    commands.spawn((
        Camera2d,
        Msaa::Off,
        Tonemapping::None,
        PrimaryEguiContext,
        context,
        settings,
    ));
}

/// Not every system shrinks a window that is larger than its screens.
fn fit_screen(monitors: Query<&Monitor>, mut window: Single<&mut Window, With<PrimaryWindow>>) {
    let size = |monitor: &Monitor| monitor.physical_size().as_vec2() / monitor.scale_factor as f32;
    if let Some(room) = monitors.iter().map(size).reduce(Vec2::max)
        && room.cmplt(window.size()).any()
    {
        let size = window.size().min(room);
        window.resolution.set(size.x, size.y);
        window.set_maximized(true);
    }
}

/// Bevy's own clock lags a frame, which would count an idle minute toward the first frame of a run.
fn read_clock(mut strategy: ResMut<TimeUpdateStrategy>) {
    *strategy = TimeUpdateStrategy::ManualInstant(Instant::now());
}

/// bevy_egui gives a frame's keys the modifiers that are held at its end, so a Ctrl+Z that fits
/// within one slow frame would arrive as Z.
fn keep_modifiers(keys: Res<ButtonInput<Key>>, mut held: ResMut<ModifierKeysState>) {
    let was_down = |key: Key| keys.pressed(key.clone()) || keys.just_released(key);
    (held.ctrl, held.shift) = (was_down(Key::Control), was_down(Key::Shift));
}

fn take_events(
    mut editor: ResMut<Editor>,
    mut sticks: ResMut<StickFeed>,
    mut drops: MessageReader<FileDragAndDrop>,
    mut closes: MessageReader<WindowCloseRequested>,
) {
    sticks.deliver(&mut editor);
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            editor.apply(Command::File(FileCommand::Open(Source::Disk(
                path_buf.clone(),
            ))));
        }
    }
    if closes.read().count() > 0 {
        editor.apply(Command::File(FileCommand::Quit));
    }
}

fn show(
    egui: Single<(&mut EguiContext, &mut EguiInput, &mut EguiFullOutput)>,
    (mut editor, mut viewport, mut panels): (ResMut<Editor>, ResMut<Viewport>, ResMut<Panels>),
    mut focus_lost: MessageReader<bevy::input::keyboard::KeyboardFocusLost>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let (mut context, mut input, mut output) = egui.into_inner();
    let (context, mut input) = (context.get_mut(), input.take());
    input
        .events
        .extend(focus_lost.read().map(|_| egui::Event::WindowFocused(false)));
    // bevy_egui repeats the modifiers on every frame, and any event makes egui ask for another.
    let held = context.input(|input| input.modifiers);
    input
        .events
        .retain(|event| *event != egui::Event::ModifiersChanged(held));
    editor.take_keys(&mut input, context.text_edit_focused());

    let mut commands = Vec::new();
    let shown = context.run_ui(input, |ui| {
        panels.0.show(ui, &editor, &mut viewport, &mut commands)
    });
    output.0 = Some(shown);
    if !commands.is_empty() || editor.run.playing || !editor.devices.keys.is_empty() {
        redraw.write(RequestRedraw);
    }
    commands
        .into_iter()
        .for_each(|command| editor.apply(command));
}

fn frame_window(
    mut editor: ResMut<Editor>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    mut exit: MessageWriter<AppExit>,
) {
    let title = title(&editor.document);
    if window.title != title {
        window.title = title;
    }
    if editor.files.quitting && !editor.answers.is_writing() {
        editor.files.close();
        exit.write(AppExit::Success);
    }
}

fn title(document: &Document) -> String {
    let unsaved = if document.is_dirty() { "*" } else { "" };
    format!("{}{unsaved} — Trunnion", files::file_name(document))
}

#[test]
fn a_ctrl_that_is_tapped_within_one_frame_counts_for_that_frame_alone() {
    let mut app = App::new();
    app.init_resource::<ModifierKeysState>()
        .add_systems(Update, keep_modifiers);
    let mut keys = ButtonInput::default();
    keys.press(Key::Control);
    keys.release(Key::Control);
    for counts in [true, false] {
        app.insert_resource(keys.clone()).update();
        assert_eq!(app.world().resource::<ModifierKeysState>().ctrl, counts);
        keys.clear();
    }
}
