//! Formats a diff as a document.

use super::{Change, Diff, Row, Status};
use crate::terms::{Unevaluated, format_point};
use weighbridge_support::{Document, pluralize_count};

impl Diff {
    /// The verdict, in one line.
    pub(crate) fn format_headline(&self) -> String {
        format!("{}: {}", self.verdict, self.format_change_count())
    }

    fn format_change_count(&self) -> String {
        format!(
            "{} of {} changed by more than {}%",
            self.filter_by_status(Status::Changed).count(),
            pluralize_count(self.functions.len(), "function"),
            self.options.threshold
        )
    }

    /// The counts of the other statuses, and a warning for each pair of different machines.
    pub(crate) fn format_remarks(&self) -> Vec<String> {
        let kinds = [
            (&[Status::Failed][..], "failed"),
            (&[Status::Unknown], "changed but not evaluated"),
            (&[Status::Inconclusive], "too uncertain for a verdict"),
            (&[Status::Added], "added"),
            (&[Status::Removed], "removed"),
            (&[Status::Minor, Status::Steady], "within the threshold"),
            (&[Status::Uncertain, Status::Noise], "within noise"),
            (&[Status::Same], "the same"),
        ];
        let count = |(statuses, label): (&[Status], &str)| {
            let count = self.functions.iter().filter(|row| statuses.contains(&row.status)).count();
            (count > 0).then(|| format!("{count} {label}"))
        };
        let counts: Vec<String> = kinds.into_iter().filter_map(count).collect();
        let other_counts = (!counts.is_empty()).then(|| format!("{}.", counts.join(", ")));
        let machines = self.machines.iter().map(|(old, new)| {
            format!("Different machines, so times are not comparable: old on {old}, new on {new}.")
        });
        other_counts.into_iter().chain(machines).collect()
    }

    /// `is_verbose` adds the changes of time that are within the threshold.
    pub fn to_document(&self, is_verbose: bool) -> Document {
        self.create_document(self.format_headline(), is_verbose)
    }

    /// The document without a verdict, for a command that is expected to change weights.
    pub fn to_document_without_verdict(&self) -> Document {
        self.create_document(self.format_change_count(), false)
    }

    fn create_document(&self, heading: String, is_verbose: bool) -> Document {
        let mut document = Document::new(heading);
        self.format_remarks().into_iter().for_each(|remark| document.add_text(remark));
        let columns = ["Function", "In", "Old", "New", "Change", "Cause"];
        let rows = |status| self.filter_by_status(status).flat_map(Row::format_lines).collect();
        let line = |row: &Row| format!("{}: {}", row.get_name(), row.notes.join("; "));
        document.add_list(
            "Failed benchmarks",
            self.filter_by_status(Status::Failed).map(line).collect(),
        );
        document.add_table("Beyond the threshold", &columns, rows(Status::Changed));
        document.add_table(
            "Too uncertain for a verdict: measure again on an idle machine",
            &columns,
            rows(Status::Inconclusive),
        );
        document.add_table(
            "Storage or ranges changed, within the threshold",
            &columns,
            rows(Status::Minor),
        );
        document.add_table(
            "Beyond the threshold, but within noise",
            &columns,
            rows(Status::Uncertain),
        );
        if is_verbose {
            document.add_table(
                "Time changed, within the threshold",
                &columns,
                rows(Status::Steady),
            );
            document.add_table("Within noise", &columns, rows(Status::Noise));
        }
        document.add_list(
            "Changed, but not evaluated",
            self.filter_by_status(Status::Unknown).map(line).collect(),
        );
        document
            .add_list("Added", self.filter_by_status(Status::Added).map(Row::get_name).collect());
        document.add_list(
            "Removed",
            self.filter_by_status(Status::Removed).map(Row::get_name).collect(),
        );
        document.add_list("Not evaluated", Unevaluated::format_lines(&self.unevaluated));
        document
    }

    fn filter_by_status(&self, status: Status) -> impl Iterator<Item = &Row> {
        self.functions.iter().filter(move |row| row.status == status)
    }
}

impl Row {
    fn get_name(&self) -> String {
        format!("{}::{}", self.module, self.function)
    }

    /// One table row for each changed metric and each note. The first has the function's name.
    fn format_lines(&self) -> Vec<Vec<String>> {
        let change = |change: &Change| {
            let [old, new] =
                [change.old, change.new].map(|value| change.metric.format_value(value));
            [change.metric.to_string(), old, new, change.format_relative(), change.format_cause()]
        };
        let note = |note: &String| ["", "", "", "", note].map(String::from);
        let lines = self.changes.iter().map(change).chain(self.notes.iter().map(note));
        let names = std::iter::once(self.get_name()).chain(std::iter::repeat(String::new()));
        names.zip(lines).map(|(name, cells)| [name].into_iter().chain(cells).collect()).collect()
    }

    /// The causes of its significant changes, followed by its notes.
    pub(crate) fn format_explanation(&self) -> String {
        let mut significant: Vec<&Change> = self.changes.iter().filter(|c| !c.is_noise).collect();
        significant.dedup_by_key(|change| change.cause.clone());
        let reasons = significant.into_iter().map(Change::format_cause);
        reasons.chain(self.notes.clone()).collect::<Vec<_>>().join("; ")
    }
}

impl Change {
    pub(crate) fn format_values(&self) -> String {
        let [old, new] = [self.old, self.new].map(|value| self.metric.format_value(value));
        format!("{old} → {new}, {}", self.format_relative())
    }

    fn format_relative(&self) -> String {
        let percent = self.percent.map_or("from 0".into(), |percent| format!("{percent:+.1}%"));
        match self.old {
            _ if !self.is_noise => percent,
            0 => format!("{percent} ±{}", self.metric.format_value(self.margin)),
            old => format!("{percent} ±{:.1}%", self.margin as f64 / old as f64 * 100.0),
        }
    }

    fn format_cause(&self) -> String {
        let cause = &self.cause;
        let term = match &cause.component {
            Some(component) => format!("{} per {component}", cause.metric),
            None => format!("base {}", cause.metric),
        };
        let at = if self.at.is_empty() {
            String::new()
        } else {
            format!(", at {}", format_point(&self.at))
        };
        format!(
            "{term} {} → {}{at}",
            cause.metric.format_value(cause.old),
            cause.metric.format_value(cause.new)
        )
    }
}
