//! The inspector: the selected record's fields and live values, or with no selection the scene's.

pub mod component;
mod drive;
mod mass;
mod placed;

use egui::{Label, RichText, Ui};
use egui_phosphor::regular as icons;
use trunnion_scene::schema::{self, Field, Kind, Record};
use trunnion_scene::{Part, Path, Value};

use super::form::{self, Property};
use super::{Desk, Panel, Request, problems, records, signals};
use crate::widgets::{icon_button, label_of, section, weak};
use crate::{Command, modelling, theme};

pub const PANEL: Panel = Panel {
    title: "Inspector",
    icon: icons::INFO,
    show,
    ..Panel::USUAL
};

/// Fields that are set apart under a title, after those that are needed most.
struct Group {
    record: &'static str,
    title: &'static str,
    fields: &'static [&'static str],
    /// A closed group opens by itself if any of its fields is written.
    open: bool,
}

const fn group(
    record: &'static str,
    title: &'static str,
    open: bool,
    fields: &'static [&'static str],
) -> Group {
    Group {
        record,
        title,
        fields,
        open,
    }
}

const GROUPS: &[Group] = &[
    group(
        "body",
        "Mass properties",
        true,
        &["mass", "center_of_mass", "inertia"],
    ),
    group(
        "body",
        "Motion at the start",
        false,
        &["velocity", "angular_velocity"],
    ),
    group("body", "More", false, &["group", "charge"]),
    group(
        "joint",
        "Motion",
        true,
        &["limits", "drive", "brake", "spring", "start_position"],
    ),
    group("joint", "More", false, &["group", "collide"]),
    group("material", "Soft contact", false, &["stiffness", "damping"]),
    group(
        "material",
        "Resistance",
        false,
        &["rolling_resistance", "spinning_resistance", "adhesion"],
    ),
    group("component", "More", false, &["group", "parameters"]),
];

fn show(ui: &mut Ui, desk: &mut Desk) {
    let Some(key) = desk.editor.selection.primary() else {
        return scene(ui, desk);
    };
    let part = desk.model().find(key);
    match (records::find(desk.document(), key), part) {
        (Some(path), _) => record(ui, desk, &path, part),
        (None, Some(part)) => placed::show(ui, desk, part),
        (None, None) => scene(ui, desk),
    }
}

fn record(ui: &mut Ui, desk: &mut Desk, path: &Path, part: Option<Part>) {
    let Some((list, _, record)) = records::locate(path) else {
        return;
    };
    let title = records::title(desk.document(), path);
    let kind = match desk.selected().count() {
        1 => label_of(record.name),
        count => format!(
            "{}, edited with all {count} selected",
            label_of(record.name)
        ),
    };
    // They come and go while the user works, so they lie below the fields, which then stay put.
    let document = desk.document();
    let is_loose = |at: &Path| at.starts_with(path) && (at == path || document.slot(at).is_none());
    heading(ui, records::icon(list), &title, &kind, |ui| {
        if icon_button(ui, icons::TRASH, "Delete").clicked() {
            desk.request(Request::Delete(records::selected(desk)));
        }
        problems::show_badge(ui, desk, is_loose);
    });
    ui.push_id(record.name, |ui| {
        let sent = desk.commands.len();
        arranged(ui, desk, path, record, part);
        for command in desk.commands.split_off(sent) {
            match command {
                Command::Edit { edit, merge } if desk.selected().nth(1).is_some() => {
                    let others = records::selected(desk);
                    desk.drag(
                        modelling::spread(desk.document(), edit, path, &others),
                        merge,
                    );
                }
                command => desk.send(command),
            }
        }
        problems::show_inline(ui, desk, is_loose);
        if let Some(part) = part {
            signals::of_part(ui, desk, part);
        }
    });
}

/// Plain fields first, then the open groups, the lists, and the closed groups.
fn arranged(
    ui: &mut Ui,
    desk: &mut Desk,
    path: &Path,
    record: &'static Record,
    part: Option<Part>,
) {
    let groups = || GROUPS.iter().filter(|group| group.record == record.name);
    let is_loose = |field: &&Field| !groups().any(|group| group.fields.contains(&field.name));
    let is_list = |field: &&Field| matches!(field.kind, Kind::List(_));
    let (lists, plain): (Vec<_>, Vec<_>) = record.fields.iter().filter(is_loose).partition(is_list);
    for field in plain {
        show_field(ui, desk, path, field, part);
    }
    for group in groups().filter(|group| group.open) {
        show_group(ui, desk, path, record, group, part);
    }
    if record.name == schema::COMPONENT.name {
        component::parameters(ui, desk, path, "Its parameters", true);
    }
    for field in lists {
        show_field(ui, desk, path, field, part);
    }
    for group in groups().filter(|group| !group.open) {
        show_group(ui, desk, path, record, group, part);
    }
}

fn show_group(
    ui: &mut Ui,
    desk: &mut Desk,
    path: &Path,
    record: &Record,
    group: &Group,
    part: Option<Part>,
) {
    let fields = group.fields.iter().filter_map(|name| record.field(name));
    let fields: Vec<_> = fields.filter(|field| applies(desk, path, field)).collect();
    let is_written = |field: &&Field| desk.document().get(&path.field(field.name)).is_some();
    let open = group.open || (group.title != "More" && fields.iter().any(is_written));
    if !fields.is_empty() && section(ui, group.title, open) {
        for field in fields {
            show_field(ui, desk, path, field, part);
        }
    }
}

/// A fixed or a spherical joint has no position, and so no limits or drive to offer.
fn applies(desk: &Desk, path: &Path, field: &Field) -> bool {
    let value = |name| desk.document().get(&path.field(name));
    let has_position = value("kind")
        .and_then(Value::as_tag)
        .and_then(schema::joint_position)
        .is_some();
    !schema::POSITION_FIELDS.contains(&field.name) || has_position || value(field.name).is_some()
}

fn show_field(
    ui: &mut Ui,
    desk: &mut Desk,
    path: &Path,
    field: &'static Field,
    part: Option<Part>,
) {
    match (part, field.name) {
        (Some(Part::Body(body)), "mass" | "center_of_mass" | "inertia") => {
            mass::field(ui, desk, path, field, body)
        }
        (Some(Part::Joint(joint)), "drive") => {
            Property::new(desk, path, field).show(ui, desk);
            drive::binding(ui, desk, path, joint);
        }
        _ => Property::new(desk, path, field).show(ui, desk),
    }
}

fn scene(ui: &mut Ui, desk: &mut Desk) {
    let model = desk.model();
    let title = if model.title.is_empty() {
        "Untitled"
    } else {
        &model.title
    };
    heading(ui, icons::GLOBE_SIMPLE, title, "Scene", |_| {});
    if !model.description.is_empty() {
        ui.add(Label::new(weak(&model.description)).wrap());
    }
    let own = schema::SCENE
        .fields
        .iter()
        .filter(|field| form::record_of(field).is_none());
    let (records, plain): (Vec<_>, Vec<_>) =
        own.partition(|field| matches!(field.kind, Kind::Record(_)));
    if section(
        ui,
        "Title, description and gravity",
        model.description.is_empty(),
    ) {
        for field in plain {
            Property::new(desk, &Path::ROOT, field).show(ui, desk);
        }
    }
    for field in records.into_iter().filter(|field| field.name != "solver") {
        if let Kind::Record(record) = field.kind
            && section(ui, &label_of(field.name), false)
        {
            form::fields(ui, desk, &Path::from(field.name), record);
        }
    }
    signals::of_scene(ui, desk);
}

fn heading(ui: &mut Ui, icon: &str, title: &str, kind: &str, buttons: impl FnOnce(&mut Ui)) {
    let left = |ui: &mut Ui| {
        ui.label(RichText::new(icon).size(18.0).color(theme::ACCENT));
        ui.label(RichText::new(title).size(15.0).color(egui::Color32::WHITE));
        ui.label(RichText::new(kind).color(theme::FAINT));
    };
    egui::Sides::new()
        .shrink_left()
        .truncate()
        .show(ui, left, buttons);
    ui.add_space(2.0);
}
