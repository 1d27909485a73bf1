//! Selects the executions of a block that ran without CPU contention.

use crate::Result;
use weighbridge_engine::BlockSample;
use weighbridge_model::{BASELINE_PROBE_PERCENTILE, CONTENTION_THRESHOLD, Nanos, stats};

/// Bounds the run on a host that is always contended.
const MAX_ATTEMPTS_PER_SAMPLE: usize = 2;

/// The times of `count` samples from `take_samples`, which returns as many as it is asked for.
/// They are selected by probe time, never by their own time, so that slow executions are kept.
pub(crate) fn collect_uncontended_times(
    count: usize,
    mut take_samples: impl FnMut(usize) -> Result<Vec<BlockSample>>,
) -> Result<Vec<Nanos>> {
    let (mut samples, max_count) = (Vec::new(), count * MAX_ATTEMPTS_PER_SAMPLE);
    let mut missing_count = count;
    while missing_count > 0 {
        samples.extend(take_samples(missing_count)?);
        let probe_times: Vec<f64> =
            samples.iter().map(|sample| sample.probe_time.0 as f64).collect();
        let limit = stats::compute_percentile(&probe_times, BASELINE_PROBE_PERCENTILE)
            .unwrap_or(0.0)
            * CONTENTION_THRESHOLD;
        let uncontended_count = probe_times.iter().filter(|time| **time <= limit).count();
        missing_count = count.saturating_sub(uncontended_count).min(max_count - samples.len());
    }
    samples.sort_by_key(|sample| sample.probe_time);
    Ok(samples.iter().take(count).map(|sample| sample.time).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_contended_sample_is_replaced_and_a_slow_one_is_kept() {
        let mut samples = [(10, 100), (30, 200), (50, 101), (11, 102)]
            .map(|(time, probe_time)| BlockSample {
                time: Nanos(time),
                probe_time: Nanos(probe_time),
            })
            .into_iter();
        let take_samples =
            |count| Ok((0..count).map(|_| samples.next().expect("too many samples")).collect());
        assert_eq!(collect_uncontended_times(3, take_samples).unwrap(), [10, 50, 11].map(Nanos));
    }
}
