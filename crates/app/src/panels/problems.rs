//! The Problems panel: what is wrong with the document, and what the check of the mechanism found.

use egui::{Color32, Label, RichText, Sense, Ui};
use egui_phosphor::regular as icons;
use trunnion_scene::{Edit, Path, Problem, Severity};

use super::{Desk, Home, INSPECTOR, Panel, Request, records};
use crate::editor::ViewCommand;
use crate::theme;
use crate::widgets::units::counted;
use crate::widgets::{self, explain, weak};

pub const PANEL: Panel = Panel {
    title: "Problems",
    icon: icons::WARNING,
    home: Home::Bottom,
    count: |editor| {
        editor
            .problems()
            .filter(|problem| problem.severity > Severity::Note)
            .count()
    },
    show,
    ..Panel::USUAL
};

/// Nobody reads further, and mending the first ones often mends the rest.
const MOST_LISTED: usize = 200;
const MOST_INLINE: usize = 5;

fn show(ui: &mut Ui, desk: &mut Desk) {
    ui.label(weak(summary(desk)));
    let mut problems: Vec<_> = desk.editor.problems().collect();
    problems.sort_by_key(|problem| std::cmp::Reverse(problem.severity));
    if problems.is_empty() {
        widgets::placeholder(ui, icons::CHECK_CIRCLE, "No problems were found.");
    }
    for problem in problems.iter().take(MOST_LISTED) {
        ui.separator();
        row(ui, desk, problem);
    }
    if let Some(more @ 1..) = problems.len().checked_sub(MOST_LISTED) {
        ui.label(weak(format!("… and {more} more.")));
    }
}

fn summary(desk: &Desk) -> String {
    let (model, check) = (desk.model(), desk.editor.check.as_ref());
    let facts = [
        (Some(model.bodies.len()), "body", "bodies"),
        (Some(model.joints.len()), "joint", "joints"),
        (
            check.and_then(|check| check.freedoms),
            "degree of freedom",
            "degrees of freedom",
        ),
        (
            check.and_then(|check| check.redundant),
            "redundant constraint",
            "redundant constraints",
        ),
    ];
    let facts = facts
        .into_iter()
        .filter_map(|(count, one, many)| Some(counted(count?, one, many)));
    facts.collect::<Vec<_>>().join("  ·  ")
}

fn row(ui: &mut Ui, desk: &mut Desk, problem: &Problem) {
    ui.horizontal_wrapped(|ui| {
        let (icon, colour) = look(problem.severity);
        ui.label(RichText::new(icon).color(colour))
            .on_hover_text(problem.severity.to_string());
        let part = problem
            .part
            .as_ref()
            .is_some_and(|part| ui.link(part).clicked());
        let message = ui.add(Label::new(explain(problem)).sense(Sense::CLICK));
        if message
            .on_hover_cursor(egui::CursorIcon::PointingHand)
            .clicked()
            || part
        {
            go_to(desk, problem);
        }
        let file = problem
            .file
            .rsplit(['/', '\\', ':'])
            .next()
            .unwrap_or_default();
        if let Some(line) = problem.line {
            ui.label(RichText::new(format!("{file} line {line}").trim_start()).color(theme::FAINT));
        }
        let document = desk.document();
        if let Some(line) = problem.line
            && problem.file == document.location().to_string()
            && problem.is_error()
            && ui.small_button("Edit the text").clicked()
        {
            desk.request(Request::Mend(line));
        }
        // No editor shows a field that the format does not know.
        let is_unknown =
            |path: &Path| document.get(path).is_some() && document.slot(path).is_none();
        if let Some(path) = problem.path.clone().filter(is_unknown)
            && ui.small_button("Remove the field").clicked()
        {
            desk.edit(Edit::Unset { path });
        }
    });
}

fn go_to(desk: &mut Desk, problem: &Problem) {
    let part = problem
        .part
        .clone()
        .filter(|part| desk.model().find(part).is_some());
    let record = problem
        .path
        .as_ref()
        .and_then(|path| records::key_at(desk.document(), path));
    let in_solver = problem
        .path
        .as_ref()
        .is_some_and(|path| path.starts_with(&Path::from("solver")));
    if let Some(part) = &part {
        desk.view(ViewCommand::Frame(vec![part.clone()]));
    }
    // A material may have a part's name, so a record of this document is found by its place.
    desk.select(part.filter(|part| part.contains('.')).or(record));
    let panel = if in_solver {
        super::solver::settings::PANEL.title
    } else {
        INSPECTOR
    };
    desk.request(Request::Reveal(panel));
}

fn look(severity: Severity) -> (&'static str, Color32) {
    match severity {
        Severity::Error => (icons::X_CIRCLE, theme::DANGER),
        Severity::Warning => (icons::WARNING, theme::WARNING),
        Severity::Note => (icons::INFO, theme::WEAK),
    }
}

/// A sign that there are such problems, which lists them when it is pointed at.
pub fn show_badge(ui: &mut Ui, desk: &Desk, here: impl Fn(&Path) -> bool) {
    let mut problems = desk.editor.problems();
    if let Some(first) = problems.find(|problem| problem.path.as_ref().is_some_and(&here)) {
        let (icon, colour) = look(first.severity);
        ui.label(RichText::new(icon).size(16.0).color(colour))
            .on_hover_ui(|ui| show_inline(ui, desk, here));
    }
}

/// Shows the problems whose paths are `here`, under the editor that can mend them.
pub fn show_inline(ui: &mut Ui, desk: &Desk, here: impl Fn(&Path) -> bool) {
    let problems = desk
        .editor
        .problems()
        .filter(|problem| problem.path.as_ref().is_some_and(&here));
    for problem in problems.take(MOST_INLINE) {
        let (icon, colour) = look(problem.severity);
        widgets::note(ui, icon, &explain(problem), colour);
    }
}
