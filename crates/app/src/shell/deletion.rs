//! Deleting records, and telling the user what depends on them first.

use std::collections::BTreeSet;

use egui::{ScrollArea, Ui};
use trunnion_scene::schema::{Kind, Preset};
use trunnion_scene::{Document, Edit, Path, Step};

use super::dialogs::{buttons, title};
use crate::panels::{Desk, records};
use crate::widgets::{label_of, weak};

const MOST_LISTED: usize = 100;

pub struct Deletion {
    records: BTreeSet<Path>,
    /// The values outside those records that use them.
    uses: Vec<Path>,
}

/// Deletes the records at once if nothing uses them. Otherwise the user must be asked.
pub fn begin(desk: &mut Desk, records: Vec<Path>) -> Option<Deletion> {
    let records = BTreeSet::from_iter(records);
    let uses = uses(desk.document(), &records);
    if uses.is_empty() {
        remove(desk, &records, Vec::new());
        return None;
    }
    Some(Deletion { records, uses })
}

fn uses(document: &Document, records: &BTreeSet<Path>) -> Vec<Path> {
    BTreeSet::from_iter(document.dependents_of_all(records))
        .into_iter()
        .collect()
}

/// Later records go first, so that the earlier ones keep their places.
fn remove(desk: &mut Desk, records: &BTreeSet<Path>, mut edits: Vec<Edit>) {
    edits.extend(
        records
            .iter()
            .rev()
            .map(|path| Edit::Remove { path: path.clone() }),
    );
    desk.edit(Edit::Batch(edits));
    desk.select(None);
}

impl Deletion {
    /// Returns whether the user has answered.
    pub fn ask(&self, ui: &mut Ui, desk: &mut Desk) -> bool {
        let document = desk.document();
        let (what, it) = match Vec::from_iter(&self.records)[..] {
            [only] => (records::title(document, only), "it"),
            ref several => (format!("{} items", several.len()), "them"),
        };
        title(ui, &format!("Delete {what}?"));
        ui.label(format!("These use {it}:"));
        ScrollArea::vertical().max_height(200.0).show(ui, |ui| {
            for path in self.uses.iter().take(MOST_LISTED) {
                ui.horizontal(|ui| {
                    let list = records::locate(path).map_or("", |(list, ..)| list);
                    ui.label(format!(
                        "{}  {}",
                        records::icon(list),
                        records::title(document, path)
                    ));
                    ui.label(weak(field_of(path)));
                });
            }
        });
        ui.label(weak("Joints, springs and probes that need it can go too. Expressions that name it are left for you to mend."));
        let answer = buttons(
            ui,
            &["Delete with its dependents", "Delete alone", "Cancel"],
        );
        match answer {
            Some(0) => self.remove_with_dependents(desk),
            Some(1) => remove(desk, &self.records, Vec::new()),
            _ => {}
        }
        answer.is_some()
    }

    fn remove_with_dependents(&self, desk: &mut Desk) {
        let document = desk.document();
        let mut records = self.records.clone();
        let mut left = self.uses.clone();
        while let needy = Vec::from_iter(
            left.iter()
                .filter(|path| is_vital(document, path))
                .map(records::record_at),
        ) && !needy.is_empty()
        {
            records.extend(needy);
            left = uses(document, &records);
        }
        let is_optional_reference = |path: &Path| reference(document, path) == Some(Preset::Absent);
        let unset = left
            .into_iter()
            .filter(is_optional_reference)
            .map(|path| Edit::Unset { path });
        remove(desk, &records, unset.collect());
    }
}

/// Whether the record that holds this use makes no sense without what it uses.
fn is_vital(document: &Document, path: &Path) -> bool {
    match records::locate(path) {
        Some(("probes", ..)) => true,
        Some(("programs" | "components", ..)) | None => false,
        Some(_) => matches!(reference(document, path), Some(Preset::Required(_))),
    }
}

/// The default of the field at `path`, if that is a reference.
fn reference(document: &Document, path: &Path) -> Option<Preset> {
    let field = document.slot(path)?.field;
    matches!(field.kind, Kind::Reference(_)).then_some(field.default)
}

/// `drive, target` for `joints[2].drive.target`.
fn field_of(path: &Path) -> String {
    let within = path
        .steps()
        .iter()
        .skip(records::record_at(path).steps().len());
    let names = within.filter_map(|step| match step {
        Step::Field(name) => Some(label_of(name).to_lowercase()),
        Step::Index(_) => None,
    });
    names.collect::<Vec<_>>().join(", ")
}
