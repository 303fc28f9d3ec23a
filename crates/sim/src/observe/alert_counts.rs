//! The alerts of a series of steps, counted by kind.

use std::collections::BTreeMap;

use super::checks::{Checks, Finding};
use crate::{Alert, AlertKind, Simulation};

/// Checks each step of a run, and counts the alerts.
#[derive(Clone, Debug, Default)]
pub struct AlertCounts {
    checks: Option<Checks>,
    entries: BTreeMap<AlertKind, Entry>,
}

#[derive(Clone, Debug)]
struct Entry {
    steps: u64,
    severity: f64,
    alert: Alert,
}

impl AlertCounts {
    /// Checks the step that was just taken. Call it after every step, and once before the first.
    pub fn record(&mut self, simulation: &Simulation) {
        let entries = &mut self.entries;
        // The message is built only for the first step of a kind, and for worse ones.
        let mut count = |finding: Finding| match entries.get_mut(&finding.kind) {
            Some(entry) if finding.severity <= entry.severity => entry.steps += 1,
            earlier => {
                let entry = Entry {
                    steps: earlier.map_or(0, |entry| entry.steps) + 1,
                    severity: finding.severity,
                    alert: finding.alert(),
                };
                entries.insert(finding.kind, entry);
            }
        };
        let checks = self.checks.get_or_insert_with(|| Checks::new(simulation));
        checks.run(simulation, &mut count);
    }

    /// For each kind of alert, the most severe first and notes last: the number of steps in which it
    /// was found, and the worst one. Some checks sample the steps.
    pub fn alerts(&self) -> impl Iterator<Item = (u64, &Alert)> {
        let all = || {
            self.entries
                .values()
                .map(|entry| (entry.steps, &entry.alert))
        };
        let of = |is_note| all().filter(move |(_, alert)| alert.kind.is_note() == is_note);
        of(false).chain(of(true))
    }

    /// Whether any alert casts doubt on the results.
    pub fn has_warnings(&self) -> bool {
        self.entries.keys().any(|kind| !kind.is_note())
    }

    /// Lets the checks see the state from which the coming step starts.
    pub(crate) fn prepare(&mut self, simulation: &Simulation) {
        self.checks.take_if(|checks| !checks.is_at(simulation));
        self.checks.get_or_insert_with(|| Checks::new(simulation));
    }

    /// Forgets the alerts so far. The checks go on.
    pub(super) fn clear(&mut self) {
        self.entries.clear();
    }
}
