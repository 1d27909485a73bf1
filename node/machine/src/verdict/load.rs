//! The load row, and the effect of load on the timed rows.

use super::{Evaluator, Row, Verdict};

impl Evaluator<'_> {
    /// Present only if load was detected.
    pub(super) fn evaluate_load(&self) -> Option<Row> {
        let causes = Some(self.record.measured.load.join("; ")).filter(|text| !text.is_empty())?;
        let row = Row::from_text("load", "Load", Some("detected"));
        Some(if self.rules.ignore_load {
            Row { note: Some(causes), ..row }
        } else {
            let advice = format!("{causes}; repeat the run on an idle host");
            row.with_requirement("none").with_verdict(Verdict::Inconclusive, &advice)
        })
    }

    /// Sets the verdict of a timed row. A low result under load says nothing about the hardware.
    pub(super) fn apply_verdict(&self, row: Row, verdict: Verdict, advice: &str) -> Row {
        let is_loaded = !self.record.measured.load.is_empty() && !self.rules.ignore_load;
        match verdict {
            Verdict::Pass => row.with_verdict(verdict, ""),
            _ if is_loaded => row.with_verdict(Verdict::Inconclusive, "it was measured under load"),
            Verdict::Inconclusive => row.with_verdict(
                verdict,
                "its rounds are on both sides of the threshold; measure for longer",
            ),
            Verdict::Fail => row.with_verdict(verdict, advice),
        }
    }
}
