//! The verdict on one change, given its confidence interval.

use super::Change;
use weighbridge_support::Verdict;

/// An interval that includes zero and extends further than this, in percent, is inconclusive. The
/// threshold cannot serve: between two runs on an idle machine, half of all intervals exceed 5%.
/// docs/reviewing-weights.md has the measurements.
const MAX_NOISE_PERCENT: f64 = 100.0;

impl Change {
    /// `threshold` is in percent.
    pub(super) fn compute_verdict(&self, threshold: f64) -> Verdict {
        let far_end = self.old.abs_diff(self.new).saturating_add(self.margin);
        let far_end_percent = far_end as f64 / self.old as f64 * 100.0;
        Verdict::new(
            !self.is_noise && self.get_magnitude() > threshold,
            self.is_noise && far_end_percent > threshold.max(MAX_NOISE_PERCENT),
        )
    }
}
