//! A study's settings as they are typed, and as the scene saves them.

use trunnion_edit::records;
use trunnion_scene::{Document, Edit, Path, SavedStudy, Value};
use trunnion_sim::study::Plan;

#[derive(Clone, Default)]
pub(super) struct StudyForm {
    /// The name under which it is saved.
    pub name: String,
    pub duration: String,
    /// A name and its values.
    pub vary: Vec<[String; 2]>,
    pub search: [String; 2],
    pub requirement: Option<String>,
    pub probes: String,
    pub from: String,
}

impl From<&SavedStudy> for StudyForm {
    fn from(saved: &SavedStudy) -> Self {
        Self {
            name: saved.name.to_string(),
            duration: saved.duration.clone(),
            vary: saved.vary.clone(),
            search: saved.search.clone().unwrap_or_default(),
            requirement: saved.requirement.clone(),
            probes: saved.probes.join("; "),
            from: saved.from.clone().unwrap_or_default(),
        }
    }
}

impl StudyForm {
    pub fn plan(&self) -> Plan {
        let setting =
            |[name, values]: &[String; 2]| (!name.is_empty()).then(|| format!("{name}={values}"));
        let probes = self.probes.split(';').filter_map(typed);
        Plan {
            duration: typed(&self.duration).unwrap_or("1 s".to_owned()),
            vary: self.vary.iter().filter_map(setting).collect(),
            search: setting(&self.search),
            requirement: self.requirement.clone(),
            probes: probes.collect(),
            from: typed(&self.from),
        }
    }

    /// The edit that saves it, in place of any study of its name. One without a name is given one.
    pub fn save(&mut self, document: &Document) -> Edit {
        self.name = typed(&self.name).unwrap_or_else(|| records::free_name(document, "study"));
        let (plan, list) = (self.plan(), Path::from("studies"));
        let is_earlier =
            |it: &Value| records::text_field(it, "name").as_deref() == Some(&self.name);
        let earlier = records::items(document, "studies").position(is_earlier);
        let earlier = earlier.map(|index| list.index(index));
        let variable = |[name, values]: &[String; 2]| {
            let fields = [
                ("variable", Value::text(name)),
                ("values", Value::text(values)),
            ];
            (!name.is_empty()).then(|| Value::record(fields))
        };
        let probe = |text: &String| Value::record([("value", Value::text(text))]);
        let unless_empty = |list: Value| (!list.is_empty()).then_some(list);
        let description = earlier
            .as_ref()
            .and_then(|it| document.get(&it.field("description")));
        let fields = [
            ("name", Some(Value::text(&self.name))),
            ("description", description.cloned()),
            ("duration", Some(Value::quantity(&plan.duration))),
            (
                "vary",
                unless_empty(Value::list(self.vary.iter().filter_map(variable))),
            ),
            ("search", variable(&self.search)),
            ("requirement", plan.requirement.as_deref().map(Value::text)),
            (
                "probes",
                unless_empty(Value::list(plan.probes.iter().map(probe))),
            ),
            ("from", plan.from.as_deref().map(Value::quantity)),
        ];
        let value = Value::record(
            fields
                .into_iter()
                .filter_map(|(name, it)| Some((name, it?))),
        );
        match earlier {
            Some(path) => Edit::Set { path, value },
            None => Edit::Push { list, value },
        }
    }
}

/// What is typed in a box, unless that is nothing.
fn typed(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}
