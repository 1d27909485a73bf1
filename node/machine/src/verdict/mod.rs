//! Whether a machine meets a profile, row by row.

mod clock;
mod facts;
mod load;
mod row;
mod scores;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use facts::{Setting, list_os_settings};
pub use row::Row;
pub use weighbridge_support::Verdict;

use crate::{DEFAULT_TOLERANCE, Match, Metric, Profile, Record};
use serde::Serialize;
use std::fmt;

/// The parameters of an evaluation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Rules {
    /// The percentage by which a score may be below the required one.
    pub tolerance: f64,
    /// Whether the scores that only validators need apply.
    #[serde(rename = "validator")]
    pub is_validator: bool,
    /// Whether to evaluate scores that were taken under load as if the host had been idle.
    pub ignore_load: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self { tolerance: DEFAULT_TOLERANCE, is_validator: true, ignore_load: false }
    }
}

impl Rules {
    /// The lowest measurement that passes for `required`.
    pub(crate) fn compute_threshold(&self, required: f64) -> f64 {
        required * (1.0 - self.tolerance / 100.0)
    }
}

/// The rule that evaluated the processor, if a profile names a processor but lacks its scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ProcessorRule {
    /// It is the profile's model, and its measured clock decides.
    SameModel,
    /// It reaches the SDK's scores.
    ReachesSdkScores,
    /// It does not clearly reach them.
    BelowSdkScores,
}

impl fmt::Display for ProcessorRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::SameModel => {
                "This is the same CPU model, so its measured clock decides. Memory speed is not \
                 compared."
            }
            Self::ReachesSdkScores => "This CPU reaches the SDK's single-core and memory scores.",
            Self::BelowSdkScores => {
                "This CPU does not clearly reach the SDK's scores. Those were set for newer, \
                 higher-clocked processors, so that is inconclusive."
            }
        })
    }
}

/// One machine, evaluated against a profile.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// The profile's name.
    pub profile: String,
    /// The worst of the rows.
    pub verdict: Verdict,
    /// The parameters of the evaluation.
    pub rules: Rules,
    /// Present if the profile names a processor but lacks its scores.
    pub processor_rule: Option<ProcessorRule>,
    /// Whether it may also measure weights for the profile.
    #[serde(rename = "match")]
    pub matching: Match,
    /// Any load, then the facts, then the scores.
    pub rows: Vec<Row>,
    /// The evaluated record.
    pub record: Record,
}

impl Report {
    /// Evaluates `record` against `profile`.
    pub fn new(profile: &Profile, record: &Record, rules: Rules) -> Self {
        let evaluator = Evaluator { profile, record, rules };
        let scores = evaluator.evaluate_scores();
        let mut rows = Vec::from_iter(evaluator.evaluate_load());
        rows.extend(evaluator.evaluate_facts(&scores));
        rows.extend(scores.iter().map(|(_, row)| row.clone()));
        rows.extend(evaluator.evaluate_sustained());

        let fallback_scores = profile.get_fallback_scores();
        let rule = match find_worst_verdict(&scores, |metric| fallback_scores.contains_key(&metric))
        {
            _ if evaluator.is_evaluated_by_clock() => ProcessorRule::SameModel,
            Some(Verdict::Pass) => ProcessorRule::ReachesSdkScores,
            _ => ProcessorRule::BelowSdkScores,
        };
        Self {
            profile: profile.name.clone(),
            // Without an evaluated row, nothing was verified.
            verdict: rows
                .iter()
                .filter_map(|row| row.verdict)
                .max()
                .unwrap_or(Verdict::Inconclusive),
            rules,
            processor_rule: (!fallback_scores.is_empty()).then_some(rule),
            matching: profile.match_measured(&record.host, &record.measured, rules.tolerance),
            rows,
            record: record.clone(),
        }
    }
}

struct Evaluator<'a> {
    profile: &'a Profile,
    record: &'a Record,
    rules: Rules,
}

fn find_worst_verdict(
    scores: &[(Metric, Row)],
    is_included: impl Fn(Metric) -> bool,
) -> Option<Verdict> {
    scores
        .iter()
        .filter(|(metric, _)| is_included(*metric))
        .filter_map(|(_, row)| row.verdict)
        .max()
}
