//! The menus.

use egui::{Button, Ui};
use egui_phosphor::regular as icons;
use trunnion_scene::{AngleUnit, LengthUnit, Source, builtin};

use super::actions::{self, Action};
use super::dock::Dock;
use super::{Chrome, Sheet};
use crate::Command;
use crate::editor::{Graphics, Overlay, ViewCommand};
use crate::files::FileCommand;
use crate::panels::{Desk, PANELS, Request, add};

type Menu = fn(&mut Ui, &mut Chrome, &mut Desk);

pub(super) fn show(ui: &mut Ui, chrome: &mut Chrome, desk: &mut Desk) {
    let menus: [(&str, Menu); 6] = [
        ("File", file),
        ("Edit", edit),
        ("Add", |ui, _, desk| add::menu(ui, desk)),
        ("View", view),
        ("Examples", |ui, _, desk| examples(ui, desk)),
        ("Help", help),
    ];
    ui.spacing_mut().button_padding.x = 6.0;
    ui.spacing_mut().item_spacing.x = 2.0;
    for (title, contents) in menus {
        ui.menu_button(title, |ui| {
            ui.set_min_width(200.0);
            contents(ui, chrome, desk);
        });
    }
}

fn items(ui: &mut Ui, chrome: &mut Chrome, desk: &mut Desk, actions: &[Action]) {
    for action in actions {
        action.menu_item(ui, chrome, desk);
    }
}

fn submenu(ui: &mut Ui, icon: &str, title: &str, contents: impl FnOnce(&mut Ui)) {
    ui.menu_button(format!("{icon}  {title}"), contents);
}

fn open(desk: &mut Desk, source: Source) {
    desk.send(Command::File(FileCommand::Open(source)));
}

fn file(ui: &mut Ui, chrome: &mut Chrome, desk: &mut Desk) {
    items(ui, chrome, desk, &[actions::NEW, actions::OPEN]);
    ui.add_enabled_ui(!chrome.settings.recent.is_empty(), |ui| {
        submenu(ui, icons::CLOCK_COUNTER_CLOCKWISE, "Open recent", |ui| {
            for path in &chrome.settings.recent {
                let name = path.file_name().unwrap_or_default().display().to_string();
                if ui
                    .button(name)
                    .on_hover_text(path.display().to_string())
                    .clicked()
                {
                    open(desk, Source::Disk(path.clone()));
                }
            }
        });
    });
    ui.separator();
    items(
        ui,
        chrome,
        desk,
        &[actions::SAVE, actions::SAVE_AS, actions::SAVE_COMPONENT],
    );
    ui.separator();
    items(ui, chrome, desk, &[actions::IMPORT, actions::PACK]);
    ui.separator();
    super::timeline::menu(ui, desk);
    ui.separator();
    items(ui, chrome, desk, &[actions::QUIT]);
}

fn edit(ui: &mut Ui, chrome: &mut Chrome, desk: &mut Desk) {
    items(ui, chrome, desk, &[actions::UNDO, actions::REDO]);
    items(ui, chrome, desk, &[actions::KEEP_POSE]);
    ui.separator();
    items(
        ui,
        chrome,
        desk,
        &[
            actions::COPY,
            actions::PASTE,
            actions::DUPLICATE,
            actions::DELETE,
        ],
    );
    ui.separator();
    items(ui, chrome, desk, &[actions::MERGE, actions::SPLIT]);
    ui.separator();
    items(
        ui,
        chrome,
        desk,
        &[actions::SELECT_ALL, actions::SELECT_NONE],
    );
}

fn view(ui: &mut Ui, chrome: &mut Chrome, desk: &mut Desk) {
    items(ui, chrome, desk, &[actions::FRAME]);
    items(
        ui,
        chrome,
        desk,
        &[
            actions::HIDE,
            actions::ISOLATE,
            actions::SEE_THROUGH,
            actions::SHOW_ALL,
        ],
    );
    let settings = &mut chrome.settings;
    submenu(ui, icons::STACK, "Overlays", |ui| {
        for overlay in Overlay::ALL {
            let mut on = desk.editor.view.overlays.contains(&overlay);
            if ui.checkbox(&mut on, overlay.label()).changed() {
                desk.view(ViewCommand::Overlay(overlay, on));
            }
        }
    });
    submenu(ui, icons::RULER, "Units", |ui| {
        let units = &mut settings.units;
        ui.radio_value(&mut units.length, LengthUnit::Millimetre, "Millimetres");
        ui.radio_value(&mut units.length, LengthUnit::Metre, "Metres");
        ui.radio_value(&mut units.length, LengthUnit::Inch, "Inches");
        ui.separator();
        ui.radio_value(&mut units.angle, AngleUnit::Degree, "Degrees");
        ui.radio_value(&mut units.angle, AngleUnit::Radian, "Radians");
    });
    submenu(ui, icons::MONITOR, "Graphics", |ui| {
        ui.radio_value(&mut settings.graphics, Graphics::Automatic, "Automatic");
        ui.radio_value(&mut settings.graphics, Graphics::Full, "Full");
        ui.radio_value(
            &mut settings.graphics,
            Graphics::Plain,
            "Plain, for remote desktops",
        );
    });
    ui.separator();
    for panel in PANELS {
        if ui
            .button(format!("{}  {}", panel.icon, panel.title))
            .clicked()
        {
            desk.request(Request::Reveal(panel.title));
        }
    }
    ui.separator();
    if ui
        .button(format!("{}  Reset the layout", icons::LAYOUT))
        .clicked()
    {
        settings.dock = Dock::default();
    }
}

fn examples(ui: &mut Ui, desk: &mut Desk) {
    for file in builtin::examples() {
        let source = Source::BuiltIn(file.to_owned());
        let is_open = desk.document().source() == Some(&source);
        if ui
            .add(Button::new(add::file_title(file)).selected(is_open))
            .clicked()
        {
            open(desk, source);
        }
    }
}

fn help(ui: &mut Ui, chrome: &mut Chrome, desk: &mut Desk) {
    items(ui, chrome, desk, &[actions::SHORTCUTS]);
    if ui
        .button(format!("{}  About this scene", icons::INFO))
        .clicked()
    {
        chrome.sheet = Some(Sheet::About);
    }
}
