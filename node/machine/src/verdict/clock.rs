//! The clock row. For the profile's own CPU model it replaces scores that are not recorded.

use super::{Evaluator, Row, Verdict, find_worst_verdict, scores::compare_with_threshold};
use crate::{Metric, Profile, units::format_value};

const ADVICE: &str = "use a processor with a higher clock, and remove any throttling \
                      (power limit, cooling, governor, hypervisor cap)";

impl Evaluator<'_> {
    /// Compares the measured clock with the profile's. `None` if either is absent.
    pub(super) fn compare_clock(&self) -> Option<Verdict> {
        let threshold = self.rules.compute_threshold(self.profile.cpu.ghz?);
        Some(compare_with_threshold(&self.record.measured.clock?, threshold))
    }

    /// The same model is as fast as the profile's only at the same clock, so that must be measured.
    pub(super) fn is_evaluated_by_clock(&self) -> bool {
        self.profile.has_same_model(&self.record.host.cpu) && self.compare_clock().is_some()
    }

    pub(super) fn evaluate_clock(&self, scores: &[(Metric, Row)]) -> Row {
        let (score, required) = (self.record.measured.clock, self.profile.cpu.ghz);
        let ghz = score.map(|score| score.median).or(self.record.host.cpu.ghz);
        let format = |ghz| format!("{} GHz", format_value(ghz));
        // The labels differ so that a comparison never treats the two clocks as one metric.
        let label = if score.is_some() { "Measured clock" } else { "Reported clock" };
        let row = Row { score, ..Row::from_number("clock", label, ghz, required, format) };
        let Some(required) = required else { return row };

        // The SDK's scores prove nothing about a profile with a higher clock than they were set for.
        let allows_fallback = Some(required) <= Profile::get_sdk_reference().cpu.ghz;
        let score_verdict = find_worst_verdict(scores, |metric| {
            matches!(metric, Metric::Blake2 | Metric::Sr25519Verify)
                && (allows_fallback || self.profile.scores.contains_key(&metric))
        });
        let reported_suffices =
            ghz.is_some_and(|ghz| ghz >= self.rules.compute_threshold(required));
        match self.compare_clock() {
            Some(Verdict::Pass) => row.with_verdict(Verdict::Pass, ""),
            Some(verdict) if score_verdict.is_none() => self.apply_verdict(row, verdict, ADVICE),
            Some(_) => row.with_score_verdict(score_verdict, "the clock is lower", ADVICE),
            None if reported_suffices => row.with_verdict(Verdict::Pass, ""),
            None => {
                let reason = "the reported clock may exclude the boost";
                row.with_score_verdict(score_verdict, reason, ADVICE)
            }
        }
    }
}
