//! The outcome of a review of weights or of a machine.

use serde::Serialize;
use std::fmt;

/// Ordered from best to worst, so the maximum of several verdicts is the overall verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// Every check passed.
    Pass,
    /// No check failed, but a required input could not be read or measured.
    Inconclusive,
    /// At least one check failed.
    Fail,
}

impl Verdict {
    /// Whether nothing failed.
    pub fn is_passing(self) -> bool {
        self != Self::Fail
    }

    /// The label for a table cell. Only a failure is in upper case.
    pub fn get_label(self) -> &'static str {
        ["pass", "inconclusive", "FAIL"][self as usize]
    }

    /// `failed` takes precedence over `incomplete`.
    pub fn new(failed: bool, incomplete: bool) -> Self {
        match (failed, incomplete) {
            (true, _) => Self::Fail,
            (false, true) => Self::Inconclusive,
            (false, false) => Self::Pass,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.get_label().to_uppercase())
    }
}

/// Serializes `review` as a JSON object with an added format `version` field.
pub fn to_versioned_json(review: &impl Serialize) -> String {
    let mut json = serde_json::to_value(review).expect("a review has only string keys");
    json["version"] = 1.into();
    format!("{json:#}\n")
}
