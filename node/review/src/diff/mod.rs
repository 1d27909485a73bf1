//! What changed between two sets of weights, and whether it is more than noise.

mod change;
mod pairs;
mod significance;
#[cfg(test)]
mod tests;
mod text;

pub use change::{Cause, Change};
pub(crate) use pairs::{Pair, pair_functions};

use crate::terms::{Metric, Unevaluated};
use change::Comparison;
use serde::Serialize;
use std::collections::BTreeSet;
use weighbridge_support::{Verdict, to_versioned_json};
use weighbridge_weight_files::parse::{Cost, DbWeight, Function, Weights};

/// The parameters of a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Options {
    /// Converts reads and writes to time.
    pub db: DbWeight,
    /// A significant change of more than this percentage, up or down, fails the diff.
    pub threshold: f64,
}

impl Default for Options {
    fn default() -> Self {
        Self { db: DbWeight::default(), threshold: 5.0 }
    }
}

/// The outcome for one function, in descending order of severity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// Its benchmark failed in the new results.
    Failed,
    /// A significant change beyond the threshold, or to or from `Weight::MAX`.
    Changed,
    /// It differs, and one version cannot be evaluated.
    Unknown,
    /// The confidence interval of its change of time includes both zero and a large change.
    Inconclusive,
    /// It exists only in the new weights.
    Added,
    /// It exists only in the old weights.
    Removed,
    /// Its reads, writes, proof size or ranges changed, within the threshold.
    Minor,
    /// Its time changed beyond the threshold, by no more than two runs ordinarily differ.
    Uncertain,
    /// Only its time changed, within the threshold.
    Steady,
    /// Only its time changed, within the threshold and the uncertainty of the measurements.
    Noise,
    /// It charges the same, or has the same code.
    Same,
}

/// One function's comparison.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Row {
    /// Its file.
    pub module: String,
    /// Its name.
    pub function: String,
    /// The outcome.
    pub status: Status,
    /// The worst change of each metric that changed.
    pub changes: Vec<Change>,
    /// Differences that `changes` cannot express, and assumed ranges.
    pub notes: Vec<String>,
}

/// Two sets of weights, compared.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Diff {
    /// The overall verdict.
    pub verdict: Verdict,
    /// The parameters of the comparison.
    pub options: Options,
    /// Each old and new processor that differ between two versions of a file.
    pub machines: BTreeSet<(String, String)>,
    /// Every old or new function, in descending order of severity.
    pub functions: Vec<Row>,
    /// The new functions without a formula, and all unreadable files.
    pub unevaluated: Vec<Unevaluated>,
}

impl Diff {
    /// Compares each function over its new ranges.
    pub fn new(old: &Weights, new: &Weights, options: &Options) -> Self {
        let pairs = pair_functions(old, new);
        let mut functions: Vec<Row> = pairs.iter().map(|pair| Row::new(pair, options)).collect();
        functions.sort_by(|a, b| {
            a.status.cmp(&b.status).then(b.get_magnitude().total_cmp(&a.get_magnitude()))
        });
        let machines = pairs.iter().filter_map(|pair| {
            let (old, new) = (pair.old?.0.cpu.clone()?, pair.new?.0.cpu.clone()?);
            (old != new).then_some((old, new))
        });
        let mark_as_old =
            |file: Unevaluated| Unevaluated { module: format!("{} (old)", file.module), ..file };
        let mut unevaluated: Vec<_> = Unevaluated::list_files(old).map(mark_as_old).collect();
        unevaluated.extend(Unevaluated::list_files(new));
        let has = |status| functions.iter().any(|row| row.status == status);
        let verdict = Verdict::new(
            has(Status::Changed) || has(Status::Failed),
            has(Status::Unknown) || has(Status::Inconclusive) || !unevaluated.is_empty(),
        );
        unevaluated.extend(Unevaluated::list_functions(new));
        Self { verdict, options: *options, machines: machines.collect(), functions, unevaluated }
    }

    /// Every function, for other programs.
    pub fn to_json(&self) -> String {
        to_versioned_json(self)
    }
}

impl Row {
    pub(crate) fn new(pair: &Pair, options: &Options) -> Self {
        let (file, function) = pair.get_latest();
        let (status, changes, notes) = match (pair.old, pair.new) {
            (_, Some((_, Function { cost: Cost::Failed { reason }, .. }))) => {
                (Status::Failed, Vec::new(), vec![reason.clone()])
            }
            (Some((_, old)), Some((_, new))) => compare_functions(old, new, options),
            (None, _) => (Status::Added, Vec::new(), Vec::new()),
            (_, None) => (Status::Removed, Vec::new(), Vec::new()),
        };
        Self {
            module: file.module.clone(),
            function: function.name.clone(),
            status,
            changes,
            notes,
        }
    }

    /// Its largest significant change, in percent.
    fn get_magnitude(&self) -> f64 {
        self.changes
            .iter()
            .filter(|change| !change.is_noise)
            .map(Change::get_magnitude)
            .fold(0.0, f64::max)
    }
}

fn compare_functions(
    old: &Function,
    new: &Function,
    options: &Options,
) -> (Status, Vec<Change>, Vec<String>) {
    let create_note = |status, note: String| (status, Vec::new(), vec![note]);
    let comparison = match (&old.cost, &new.cost) {
        (Cost::Formula(before), Cost::Formula(after)) => {
            Comparison::new((old, before), (new, after), options.db)
        }
        (before, after) if before == after => return (Status::Same, Vec::new(), Vec::new()),
        (_, Cost::Unknown { reason, .. } | Cost::Failed { reason }) => {
            return create_note(Status::Unknown, format!("new version: {reason}"));
        }
        (Cost::Unknown { reason, .. } | Cost::Failed { reason }, _) => {
            return create_note(Status::Unknown, format!("old version: {reason}"));
        }
        (_, Cost::Max) => return create_note(Status::Changed, "is now Weight::MAX".into()),
        (Cost::Max, _) => return create_note(Status::Changed, "was Weight::MAX".into()),
    };
    let changes: Vec<Change> = Metric::ALL
        .iter()
        .filter_map(|m| comparison.find_worst_change(*m, options.threshold))
        .collect();
    let significant = || changes.iter().filter(|change| !change.is_noise);
    let mut notes = comparison.describe_range_changes();
    let status = if changes
        .iter()
        .any(|change| change.compute_verdict(options.threshold) == Verdict::Fail)
    {
        Status::Changed
    } else if changes
        .iter()
        .any(|change| change.compute_verdict(options.threshold) == Verdict::Inconclusive)
    {
        Status::Inconclusive
    } else if !notes.is_empty() || significant().any(|change| change.metric != Metric::Time) {
        Status::Minor
    } else if changes.iter().any(|change| change.get_magnitude() > options.threshold) {
        Status::Uncertain
    } else if significant().next().is_some() {
        Status::Steady
    } else if changes.is_empty() {
        Status::Same
    } else {
        Status::Noise
    };
    if !changes.is_empty() {
        notes.extend(comparison.describe_assumptions());
    }
    (status, changes, notes)
}
