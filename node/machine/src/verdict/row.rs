//! One row of a report.

use super::Verdict;
use crate::{Score, units::compute_percent_change};
use serde::Serialize;

/// One check. It has no verdict if the profile does not require it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Row {
    /// The machine-readable name.
    pub key: &'static str,
    /// The display name.
    pub label: String,
    /// The measured value, formatted.
    pub measured: String,
    /// The measured value, if it is numeric. Higher is better.
    pub value: Option<f64>,
    /// The measured value with its quartiles, if it was timed.
    pub score: Option<Score>,
    /// The required value, formatted.
    pub required: Option<String>,
    /// The required value, if it is numeric.
    pub required_value: Option<f64>,
    /// How far the value is above the required one, in percent.
    pub margin: Option<f64>,
    /// Absent if nothing is required.
    pub verdict: Option<Verdict>,
    /// What to change, for a row that does not pass.
    pub advice: Option<String>,
    /// An explanation that the values alone do not give.
    pub note: Option<String>,
}

impl Row {
    pub(super) fn from_text(
        key: &'static str,
        label: &str,
        measured: Option<impl ToString>,
    ) -> Self {
        let measured = measured.map_or("unknown".into(), |measured| measured.to_string());
        Self { key, label: label.into(), measured, ..Self::default() }
    }

    /// Creates a row of `value` and `required`, both formatted by `format`.
    pub(super) fn from_number(
        key: &'static str,
        label: &str,
        value: Option<f64>,
        required: Option<f64>,
        format: impl Fn(f64) -> String,
    ) -> Self {
        Self {
            value,
            required: required.map(&format),
            required_value: required,
            margin: value
                .zip(required)
                .map(|(value, required)| compute_percent_change(value, required)),
            ..Self::from_text(key, label, value.map(&format))
        }
    }

    pub(super) fn with_requirement(self, required: impl ToString) -> Self {
        Self { required: Some(required.to_string()), ..self }
    }

    /// `advice` is kept unless it passes.
    pub(super) fn with_verdict(self, verdict: Verdict, advice: &str) -> Self {
        Self {
            verdict: Some(verdict),
            advice: (verdict != Verdict::Pass).then(|| advice.into()),
            ..self
        }
    }

    /// Passes or fails by `condition`, and is inconclusive if that is `None`.
    pub(super) fn with_condition(self, condition: Option<bool>, advice: &str) -> Self {
        match condition {
            Some(true) => self.with_verdict(Verdict::Pass, ""),
            Some(false) => self.with_verdict(Verdict::Fail, advice),
            None => self.with_verdict(
                Verdict::Inconclusive,
                "this process cannot read it; check it manually",
            ),
        }
    }

    /// Passes if its value is at least `ratio` times the required one, if one is required.
    pub(super) fn with_minimum_ratio(self, ratio: f64, advice: &str) -> Self {
        let Some(required) = self.required_value else { return self };
        let condition = self.value.map(|value| value >= required * ratio);
        self.with_condition(condition, advice)
    }

    /// Takes the verdict of the affected `scores`, for a fact that is not decisive alone.
    pub(super) fn with_score_verdict(
        self,
        scores: Option<Verdict>,
        reason: &str,
        advice: &str,
    ) -> Self {
        match scores {
            Some(Verdict::Pass) => Self {
                note: Some(format!("{reason}, so it passes on the scores")),
                ..self.with_verdict(Verdict::Pass, "")
            },
            Some(Verdict::Fail) => self.with_verdict(Verdict::Fail, advice),
            _ => self.with_verdict(
                Verdict::Inconclusive,
                &format!("{reason}, and no score is conclusive"),
            ),
        }
    }
}
