//! Extracts records into a file of their own, which the scene then places as a component.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Document, Edit,
    references::{Named, Renaming, uses},
};
use crate::{
    Diagnostic, Path, Source, Step, Value, file::File, name::check_name, schema::ELEMENTS,
};

/// The lists whose records a component takes a copy of, since the scene may need them too.
const SHARED: [&str; 3] = ["parameters", "inputs", "materials"];

/// The lists whose records go along with the bodies that they act on, as force elements do too.
const ATTACHED: [&str; 3] = ["points", "joints", "couplings"];

type Uses = BTreeMap<Path, BTreeSet<Path>>;

impl Document {
    /// Writes these records to `file`, with the joints between them and all that they use. Then
    /// replaces them by that component, as one undo step. Returns the component's name.
    pub fn save_component(
        &mut self,
        records: &[Path],
        file: impl AsRef<std::path::Path>,
    ) -> Result<String, Diagnostic> {
        let (file, uses) = (file.as_ref(), uses(&self.file.tree.root));
        let source = Source::Disk(file.to_owned());
        self.check_unused(&source)?;
        let members = self.members(records, &uses)?;
        let shared = needs(&members, &uses);
        let (name, pairs) = (
            self.component_name(file),
            self.material_pairs(&shared, &uses),
        );

        let inner_pairs = pairs.iter().filter(|pair| uses[pair].is_subset(&shared));
        let contents: Vec<_> =
            (members.iter().chain(&shared).chain(inner_pairs).cloned()).collect();
        let mut text = File::from_text(&self.copy(&contents));
        text.source = self.source().cloned();
        let mut component = Self::new(text, &[]);
        component.checked_model().map_err(|mut all| all.remove(0))?;
        component.save_as(file)?;

        let mut edits = self.removal(&members, &name);
        edits.extend((pairs.iter()).flat_map(|pair| self.pairs_across(pair, &shared, &name)));
        let mut fields = vec![
            ("name", Value::text(&name)),
            ("file", Value::text(&self.reference_to(&source))),
        ];
        let arguments = self.arguments(&shared, &uses);
        fields.extend((!arguments.is_empty()).then_some(("parameters", arguments)));
        edits.push(Edit::Push {
            list: "components".into(),
            value: Value::record(fields),
        });
        self.components = Default::default();
        self.apply(Edit::Batch(edits))?;
        Ok(name)
    }

    /// Copies the file that the component at `record` places to `file`, where it can be edited, and
    /// places the copy in its stead, as one undo step.
    pub fn copy_component(
        &mut self,
        record: &Path,
        file: impl AsRef<std::path::Path>,
    ) -> Result<(), Diagnostic> {
        let (file, path) = (file.as_ref(), record.field("file"));
        let source = Source::Disk(file.to_owned());
        self.check_unused(&source)?;
        let written = self.get(&path).and_then(Value::as_text);
        let written = written
            .ok_or_else(|| Diagnostic::error(format!("there is no component at `{record}`")))?;
        Self::open(self.location().resolve(&written))?.save_as(file)?;
        self.components = Default::default();
        let value = Value::text(&self.reference_to(&source));
        self.apply(Edit::Set { path, value })
    }

    /// Refuses to overwrite the scene's own file, or that of one of its components.
    fn check_unused(&self, file: &Source) -> Result<(), Diagnostic> {
        let placed = self.model.components.iter().map(|placed| &placed.source);
        match (placed.chain(self.source())).any(|used| used.canonical() == file.canonical()) {
            true => Err(
                Diagnostic::error(format!("the scene itself needs `{file}`"))
                    .with_help("Choose another name."),
            ),
            false => Ok(()),
        }
    }

    /// The path by which this scene refers to a file.
    pub fn reference_to(&self, file: &Source) -> String {
        file.relative_to(&self.file.location())
    }

    /// An unused name for a component made from this file.
    pub fn component_name(&self, file: impl AsRef<std::path::Path>) -> String {
        let stem = file.as_ref().file_stem().unwrap_or_default();
        let wish = (stem.to_string_lossy()).replace(|letter: char| !letter.is_alphanumeric(), "_");
        self.free_name(check_name("components", &wish).map_or("part", |()| &wish))
    }

    /// The selected bodies and components, and the records that act on them alone.
    fn members(&self, records: &[Path], uses: &Uses) -> Result<BTreeSet<Path>, Diagnostic> {
        let is_solid = |record: &&Path| is_in(record, &["bodies", "components"]);
        let mut members: BTreeSet<_> = records.iter().filter(is_solid).cloned().collect();
        if members.is_empty() {
            return Err(
                Diagnostic::error("a component needs a body").with_help("Select some first.")
            );
        }
        let elements = ELEMENTS.iter().filter(|kind| kind.within.is_empty());
        // In the order of the lists, since a coupling is a member only if its joints are.
        for list in ATTACHED.into_iter().chain(elements.map(|kind| kind.list)) {
            for (record, used) in uses.iter().filter(|(record, _)| is_in(record, &[list])) {
                let is_inside = |used| members.contains(used) || is_in(used, &SHARED);
                if used.iter().all(|used| used == record || is_inside(used)) {
                    members.insert(record.clone());
                }
            }
        }
        let mut used = members
            .iter()
            .filter_map(|member| uses.get(member))
            .flatten();
        match used.find(|used| !members.contains(used) && !is_in(used, &SHARED)) {
            Some(outside) => Err(Diagnostic::error(format!(
                "the selection uses `{}`, which cannot go with it",
                self.name_at(outside)
            ))),
            None => Ok(members),
        }
    }

    /// The edits that remove the members, and point the remaining references into the component.
    fn removal(&self, members: &BTreeSet<Path>, component: &str) -> Vec<Edit> {
        let scene = &self.file.tree.root;
        let moved = Named::all(scene).filter(|named| members.contains(&named.path));
        let renaming = Renaming::new(moved.map(|named| {
            let name = format!("{component}.{}", named.name);
            (named, name)
        }));
        let rewrites = renaming.rewrites(scene).into_iter();
        let rewrites = rewrites.map(|(path, text)| Edit::Set {
            path,
            value: Value::text(&text),
        });
        let removals = members.iter().rev().cloned();
        (rewrites.chain(removals.map(|path| Edit::Remove { path }))).collect()
    }

    /// The component's arguments: the scene's inputs, and its parameters that depend on no others.
    fn arguments(&self, shared: &BTreeSet<Path>, uses: &Uses) -> Value {
        let is_handed_on = |record: &&Path| {
            is_in(record, &["inputs"])
                || is_in(record, &["parameters"]) && !uses.contains_key(record)
        };
        Value::list(shared.iter().filter(is_handed_on).map(|record| {
            let name = Value::text(&self.name_at(record));
            Value::record([("name", name.clone()), ("value", name)])
        }))
    }

    /// The pairs that name one of the shared materials.
    fn material_pairs(&self, shared: &BTreeSet<Path>, uses: &Uses) -> Vec<Path> {
        let is_material = |used: &Path| is_in(used, &["materials"]);
        let pairs = uses.iter().filter(|(record, used)| {
            is_in(record, &["material_pairs"]) && used.intersection(shared).any(is_material)
        });
        pairs.map(|(pair, _)| pair.clone()).collect()
    }

    /// Copies of a material pair, for contact between the component's copy of one material and the
    /// scene's other material.
    fn pairs_across(&self, pair: &Path, shared: &BTreeSet<Path>, component: &str) -> Vec<Edit> {
        let materials = shared.iter().filter(|record| is_in(record, &["materials"]));
        let copied: Vec<_> = materials.map(|record| self.name_at(record)).collect();
        let across = |side: &str| {
            let pair = self.get(pair)?;
            let material = pair.field(side)?.as_text()?;
            let is_repeat = side == "second" && pair.field("first") == pair.field("second");
            let inner = Value::text(&format!("{component}.{material}"));
            let fields = (pair.fields())
                .map(|(name, value)| (name, if name == side { &inner } else { value }.clone()));
            (copied.iter().any(|name| *name == material) && !is_repeat).then(|| Edit::Push {
                list: "material_pairs".into(),
                value: Value::record(fields),
            })
        };
        ["first", "second"].into_iter().filter_map(across).collect()
    }

    fn name_at(&self, record: &Path) -> String {
        let name = self.get(&record.field("name")).and_then(Value::as_text);
        name.unwrap_or_default().into_owned()
    }
}

/// The shared records that these use, directly or through each other.
fn needs(members: &BTreeSet<Path>, uses: &Uses) -> BTreeSet<Path> {
    let (mut needed, mut open) = (BTreeSet::new(), Vec::from_iter(members));
    while let Some(record) = open.pop() {
        let used = uses.get(record).into_iter().flatten();
        open.extend(used.filter(|used| is_in(used, &SHARED) && needed.insert((*used).clone())));
    }
    needed
}

fn is_in(record: &Path, lists: &[&str]) -> bool {
    matches!(record.steps(), [Step::Field(list), _] if lists.contains(&&**list))
}
