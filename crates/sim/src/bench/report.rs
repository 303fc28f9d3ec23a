//! The results of the bench, as one HTML page or as a table.

use std::io::{self, Write};

use trunnion_scene::Document;

use super::outcome::Outcome;
use crate::record::{Section, page};
use crate::table::Shortest;
use crate::{Simulation, write_row};

const CAVEAT: &str = "These tests are simulated. They are a design aid, and no certification.";

/// The outcomes of the tests of one truck.
#[derive(Clone, Debug)]
pub struct Results {
    scene: Document,
    /// The truck with its test load, for its picture.
    laden: Simulation,
    facts: Vec<[String; 2]>,
    outcomes: Vec<Outcome>,
}

impl Results {
    pub(super) fn new(
        scene: Document,
        laden: Simulation,
        facts: Vec<[String; 2]>,
        outcomes: Vec<Outcome>,
    ) -> Self {
        Self {
            scene,
            laden,
            facts,
            outcomes,
        }
    }

    /// The scene that was tested.
    pub fn scene(&self) -> &Document {
        &self.scene
    }

    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    /// Writes a page that needs no other file, with these sections after the tests.
    pub fn write_report(&self, page: &mut dyn Write, more: &[Section]) -> io::Result<()> {
        let title = match &*self.scene.model().title {
            "" => "Test bench".to_owned(),
            title => format!("Test bench: {title}"),
        };
        page::head(
            page,
            [&title, CAVEAT, "The truck with its test load"],
            &self.laden,
        )?;
        let summaries = self.outcomes.iter().map(|it| {
            let (grade, title) = (it.grade.label(), it.test.title());
            let doubt = if it.warnings.is_empty() {
                ""
            } else {
                " See its warnings."
            };
            (
                grade,
                [
                    grade.to_owned(),
                    title.to_owned(),
                    it.summary.clone() + doubt,
                ],
            )
        });
        page::table(page, "Summary", ["Verdict", "Test", "Result"], summaries)?;
        let set = self.scene.overrides().iter();
        let set = set.map(|given| ["Set for these tests".to_owned(), given.to_string()]);
        let facts = self.facts.iter().cloned().chain(set).map(|fact| ("", fact));
        page::table(page, "The truck", ["Part", "As it was found"], facts)?;
        let tests = Vec::from_iter(self.outcomes.iter().map(Outcome::section));
        tests.iter().chain(more).try_for_each(|it| it.write(page))?;
        let (source, version) = (page::source_of(&self.scene), env!("CARGO_PKG_VERSION"));
        writeln!(
            page,
            "<footer>Tests of {source}, by Trunnion {version}.</footer>\n</html>"
        )
    }

    /// Writes a row for each figure.
    pub fn write_csv(&self, sink: &mut dyn Write) -> io::Result<()> {
        write_row(sink, ["test", "figure", "value", "unit"], [])?;
        for outcome in &self.outcomes {
            for figure in &outcome.figures {
                let value = Shortest(figure.value).to_string();
                write_row(
                    sink,
                    [outcome.test.name(), &figure.name, &value, figure.unit],
                    [],
                )?;
            }
        }
        Ok(())
    }
}
