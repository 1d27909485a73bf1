//! The sustained test, which detects throughput that depends on burst credits or cooling.

use crate::Score;
use serde::{Deserialize, Serialize};
use std::{ops::Range, time::Duration};

/// The number of intervals in a run. Transient contention is shorter than one; credit exhaustion
/// is longer.
const INTERVAL_COUNT: usize = 20;

/// The minimum number of samples whose quartiles exclude the extremes.
const MIN_INTERVAL_SAMPLES: usize = 5;

/// The hash throughput of a long run on all threads, in MiB/s per thread.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sustained {
    /// The duration of the run.
    pub seconds: f64,
    /// The throughput of the first samples.
    #[serde(rename = "opening")]
    pub initial_throughput: f64,
    /// The start of the slowest interval.
    pub slowest_from_second: f64,
    /// The throughput of the slowest interval.
    pub slowest: Score,
}

impl Sustained {
    /// The fraction of its initial throughput that a machine must sustain. The end of a turbo boost
    /// leaves more; a burstable instance without credits sustains about a fifth.
    pub(crate) const MIN_THROUGHPUT_RATIO: f64 = 0.7;

    /// Calls `measure_sample` with windows of one second, or shorter ones in a short run. Also
    /// returns the sample indices of the two intervals that it compares.
    pub(crate) fn measure_throughput(
        duration: Duration,
        mut measure_sample: impl FnMut(Duration) -> f64,
    ) -> (Self, [Range<usize>; 2]) {
        let sample_count = (duration.as_secs() as usize).max(INTERVAL_COUNT);
        let window = duration.div_f64(sample_count as f64);
        let samples: Vec<f64> = (0..sample_count).map(|_| measure_sample(window)).collect();

        let length = (sample_count / INTERVAL_COUNT).max(MIN_INTERVAL_SAMPLES);
        let totals = samples.windows(length).map(|interval| interval.iter().sum::<f64>());
        let (start, _) = totals.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        let (initial, slowest) = (0..MIN_INTERVAL_SAMPLES, start..start + length);
        let sustained = Self {
            seconds: duration.as_secs_f64(),
            initial_throughput: Score::from_rounds(&samples[initial.clone()]).median,
            slowest_from_second: start as f64 * window.as_secs_f64(),
            slowest: Score::from_rounds(&samples[slowest.clone()]),
        };
        (sustained, [initial, slowest])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Verdict, fixtures};

    /// Evaluates the baseline after an hour in which `get_throughput` gives each second's sample.
    fn evaluate_run(get_throughput: impl Fn(u64) -> f64) -> (Verdict, String) {
        let mut now = 0;
        let (sustained, _) = Sustained::measure_throughput(Duration::from_secs(3600), |window| {
            now += window.as_secs();
            get_throughput(now - 1)
        });
        assert_eq!(now, 3600);
        let report = fixtures::evaluate_c5a("c5a.2xlarge", |record| {
            record.measured.sustained = Some(sustained)
        });
        (report.verdict, report.to_string())
    }

    #[test]
    fn credit_exhaustion_fails_at_any_time() {
        for (end, expected) in [(30, "from 30s"), (1800, "from 30m"), (3300, "from 55m")] {
            let (verdict, text) = evaluate_run(|second| if second < end { 1000.0 } else { 200.0 });
            assert_eq!(verdict, Verdict::Fail);
            assert!(text.contains(expected) && text.contains("burstable"), "{text}");
        }
    }

    #[test]
    fn a_long_slowdown_fails_although_the_throughput_recovers() {
        assert_eq!(
            evaluate_run(|s| if (900..1500).contains(&s) { 200.0 } else { 1000.0 }).0,
            Verdict::Fail
        );
    }

    #[test]
    fn the_end_of_a_boost_and_transient_contention_pass() {
        assert_eq!(evaluate_run(|s| if s < 28 { 1000.0 } else { 820.0 }).0, Verdict::Pass);
        assert_eq!(
            evaluate_run(|s| if (900..920).contains(&s) { 100.0 } else { 1000.0 }).0,
            Verdict::Pass
        );
    }

    #[test]
    fn fluctuating_throughput_is_inconclusive() {
        let (verdict, _) =
            evaluate_run(|s| if s > 600 && s.is_multiple_of(2) { 500.0 } else { 1000.0 });
        assert_eq!(verdict, Verdict::Inconclusive);
    }
}
