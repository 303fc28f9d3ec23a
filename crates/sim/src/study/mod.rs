//! Many runs of one scene: every combination of some values, with a row of results for each.

mod axis;
mod measure;
mod run;
mod table;

use std::hash::{DefaultHasher, Hash, Hasher};

use trunnion_scene::{Document, Override, Problem};

use self::axis::{Axis, Level};
use self::measure::Measure;
pub use self::table::{Journal, Row};
use crate::Simulation;

/// A study with more runs than this is refused.
const MOST_RUNS: usize = 1_000_000;

/// What to do, as it is typed.
#[derive(Clone, Debug, Default, Hash)]
pub struct Plan {
    /// Of each run. It may use the parameters that are varied.
    pub duration: String,
    /// Each is `NAME=a,b,c` or `NAME=from:to:count`. The last changes fastest.
    pub vary: Vec<String>,
    /// Each is an expression, or `max`, `min`, `mean` or `rms` of one. None means the scene's own.
    pub probes: Vec<String>,
    /// The time from which statistics count.
    pub from: Option<String>,
    /// `NAME=from:to`, between which to find where a requirement starts to fail.
    pub search: Option<String>,
    /// The one that the search looks at. Without one it looks at all.
    pub requirement: Option<String>,
}

/// A plan that has been checked against its scene.
#[derive(Debug)]
pub struct Study {
    scene: Document,
    plan: Plan,
    axes: Vec<Axis>,
    /// With its two ends for levels.
    search: Option<Axis>,
    measures: Vec<Measure>,
}

impl Study {
    /// Refuses what is wrong for every run. A value that only some runs cannot take fails those.
    pub fn new(scene: Document, plan: Plan) -> Result<Self, Vec<Problem>> {
        let simulation = Simulation::of(&scene)?;
        let model = scene.model();
        let mut problems = Vec::new();
        let mut note = |option: &str, text: &str, problem: Problem| {
            problems.push(Problem {
                file: format!("--{option} \"{text}\""),
                line: None,
                ..problem
            });
        };
        let mut axes: Vec<Axis> = Vec::new();
        let varied = plan
            .vary
            .iter()
            .map(|text| ("vary", text, Axis::parse(text, &scene)));
        let searched = plan
            .search
            .iter()
            .map(|text| ("search", text, Axis::parse_span(text, &scene)));
        for (option, text, axis) in varied.chain(searched) {
            match axis {
                Ok(axis) if axes.iter().any(|other| other.name == axis.name) => {
                    note(
                        option,
                        text,
                        Problem::error(format!("`{}` is varied twice", axis.name)),
                    );
                }
                Ok(axis) => axes.push(axis),
                Err(problem) => note(option, text, problem),
            }
        }
        let own = || {
            model
                .probes
                .iter()
                .map(|probe| probe.name.to_string())
                .collect()
        };
        let probes = if plan.probes.is_empty() {
            own()
        } else {
            plan.probes.clone()
        };
        let measure = |text: &String| {
            Measure::parse(text, model)
                .map_err(|problem| note("probe", text, problem))
                .ok()
        };
        let measures = probes.iter().filter_map(measure).collect();
        for (option, text) in [
            ("duration", Some(&plan.duration)),
            ("from", plan.from.as_ref()),
        ] {
            if let Some((text, Err(problem))) = text.map(|text| (text, simulation.seconds(text))) {
                note(option, text, problem);
            }
        }
        let names = || {
            model
                .requirements
                .iter()
                .map(|requirement| &*requirement.name)
        };
        match (&plan.search, &plan.requirement) {
            (_, Some(name)) if !names().any(|known| known == name) => {
                note(
                    "requirement",
                    name,
                    Problem::error("the scene has no such requirement").suggest(name, names()),
                );
            }
            (Some(text), None) if model.requirements.is_empty() => {
                note(
                    "search",
                    text,
                    Problem::error("the scene has no requirement that could fail"),
                );
            }
            _ => {}
        }
        if !problems.is_empty() {
            return Err(problems);
        }
        let search = axes.pop_if(|_| plan.search.is_some());
        let study = Self {
            scene,
            plan,
            axes,
            search,
            measures,
        };
        match study.runs() {
            ..=MOST_RUNS => Ok(study),
            _ => Err(vec![Problem::error(format!(
                "the study has more runs than the limit of {MOST_RUNS}"
            ))]),
        }
    }

    /// The number of combinations, and so of rows.
    pub fn runs(&self) -> usize {
        self.shape().fold(1, usize::saturating_mul)
    }

    /// The number of values of each thing that is varied.
    pub fn shape(&self) -> impl Iterator<Item = usize> {
        self.axes.iter().map(|axis| axis.levels.len())
    }

    /// The varied names, the name that is searched, the probes, the requirements, and `failure`.
    pub fn headings(&self) -> Vec<String> {
        let requirements = self.scene.model().requirements.iter();
        (self
            .axes
            .iter()
            .chain(&self.search)
            .map(|axis| axis.name.clone()))
        .chain(self.measures.iter().map(|measure| measure.text.clone()))
        .chain(requirements.map(|requirement| format!("requirement {}", requirement.name)))
        .chain(["failure".to_owned()])
        .collect()
    }

    /// An expression for each column of results that holds numbers, which tells its unit.
    pub fn results(&self) -> impl Iterator<Item = &str> {
        let searched = self.search.iter().map(|axis| &*axis.name);
        searched.chain(self.measures.iter().map(|measure| &*measure.expression))
    }

    /// What sets the scene to one row's run.
    pub fn overrides(&self, row: &Row) -> Vec<Override> {
        let found = self
            .search
            .iter()
            .filter_map(|axis| Some(axis.at(row.number(self.axes.len())?).given));
        self.levels(row.index)
            .into_iter()
            .map(|level| level.given.clone())
            .chain(found)
            .collect()
    }

    fn levels(&self, mut index: usize) -> Vec<&Level> {
        let mut levels = Vec::new();
        for axis in self.axes.iter().rev() {
            levels.insert(0, &axis.levels[index % axis.levels.len()]);
            index /= axis.levels.len();
        }
        levels
    }

    /// Differs whenever a result could: with the plan, the scene, its components or the release.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (env!("CARGO_PKG_VERSION"), &self.plan, self.scene.text()).hash(&mut hasher);
        self.scene
            .overrides()
            .iter()
            .for_each(|given| given.to_string().hash(&mut hasher));
        let mut seen = std::collections::HashSet::new();
        let components = self.scene.model().components.iter();
        for component in components.filter(|component| seen.insert(&component.source)) {
            Document::open(component.source.clone())
                .ok()
                .map(|file| file.text())
                .hash(&mut hasher);
        }
        hasher.finish()
    }
}
