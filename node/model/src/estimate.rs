//! Estimates a point's time on the uncontended machine from its samples.

use crate::{Nanos, Sample, stats};

/// The percentile of a run's probe times that is its baseline: low enough for a machine that is
/// mostly contended, and above the minimum, which a single outlier would set.
pub const BASELINE_PROBE_PERCENTILE: f64 = 2.0;

/// A sample is contended if its probe time exceeds the baseline by this factor. A busy sibling
/// thread adds about 50%, and the probe's own noise is a few percent.
pub const CONTENTION_THRESHOLD: f64 = 1.15;

/// Minimum number of uncontended samples for a median that is robust to one outlier.
const MIN_UNCONTENDED_SAMPLES: usize = 3;

/// Sample time from which the page faults of a new wasm instance are negligible. They take 3 ms for
/// a call of 4 MiB.
const MIN_LONG_SAMPLE_TIME: Nanos = Nanos(50_000_000);

/// Prior for the relative standard deviation of an invocation, so that a few samples that agree by
/// chance do not give a small standard error.
const PRIOR_RELATIVE_NOISE: f64 = 0.05;

/// The contention probe's time on the uncontended machine.
pub(crate) fn compute_baseline_probe_time<'a>(
    samples: impl IntoIterator<Item = &'a Sample>,
) -> Nanos {
    let probes: Vec<f64> = samples.into_iter().map(|sample| sample.probe.0 as f64).collect();
    Nanos(stats::compute_percentile(&probes, BASELINE_PROBE_PERCENTILE).unwrap_or_default() as u64)
}

/// Whether all `samples` are long enough for warm-up samples to be usable.
pub(crate) fn is_long(samples: &[Sample]) -> bool {
    !samples.is_empty() && samples.iter().all(|sample| sample.time >= MIN_LONG_SAMPLE_TIME)
}

/// Splits `samples` into those of each invocation.
pub(crate) fn split_invocations(samples: &[Sample]) -> impl Iterator<Item = &[Sample]> {
    samples.chunk_by(|_, next| !next.first)
}

/// A point's time, in nanoseconds.
#[derive(Clone, Debug)]
pub(crate) struct PointEstimate {
    pub time: f64,
    /// The standard error of `time`.
    pub error: f64,
    /// The sample times that `time` is the median of.
    pub sample_times: Vec<f64>,
    /// The number of warm, uncontended samples.
    pub uncontended_samples: usize,
    /// The number of invocations with such a sample.
    pub uncontended_invocations: usize,
    /// Whether there were enough uncontended samples to exclude the contended ones.
    pub is_reliable: bool,
}

impl PointEstimate {
    /// `None` without samples.
    pub fn from_samples(samples: &[Sample], baseline_probe_time: Nanos) -> Option<Self> {
        // A validator runs a whole block in one instance, so its page faults are not a call's cost.
        let keep_first = is_long(samples) || samples.iter().all(|sample| sample.first);
        let is_warm = |sample: &Sample| keep_first || !sample.first;
        let is_uncontended = |sample: &Sample| {
            sample.probe.0 as f64 <= baseline_probe_time.0 as f64 * CONTENTION_THRESHOLD
        };

        let all = SampleSubset::new(samples, is_warm)?;
        let uncontended =
            SampleSubset::new(samples, |sample| is_warm(sample) && is_uncontended(sample));
        let (uncontended_samples, uncontended_invocations) =
            uncontended.as_ref().map_or((0, 0), |uncontended| {
                (uncontended.times.len(), uncontended.invocation_medians.len())
            });
        let is_reliable =
            uncontended_samples >= MIN_UNCONTENDED_SAMPLES.min(all.times.len().div_ceil(2));
        let chosen = uncontended
            .filter(|uncontended| is_reliable || uncontended.median > all.median)
            .unwrap_or(all);
        Some(Self {
            time: chosen.median,
            error: chosen.compute_standard_error(),
            sample_times: chosen.times,
            uncontended_samples,
            uncontended_invocations,
            is_reliable,
        })
    }

    pub fn get_relative_error(&self) -> f64 {
        self.error / self.time.max(1.0)
    }
}

/// The samples of a point that pass a filter.
struct SampleSubset {
    times: Vec<f64>,
    median: f64,
    /// The median of each invocation.
    invocation_medians: Vec<f64>,
}

impl SampleSubset {
    fn new(samples: &[Sample], filter: impl Fn(&Sample) -> bool) -> Option<Self> {
        let times = |samples: &[Sample]| -> Vec<f64> {
            samples.iter().filter(|sample| filter(sample)).map(|s| s.time.0 as f64).collect()
        };
        let invocation_medians = split_invocations(samples)
            .filter_map(|invocation| stats::compute_median(&times(invocation)))
            .collect();
        let times = times(samples);
        Some(Self { median: stats::compute_median(&times)?, times, invocation_medians })
    }

    /// Samples of one invocation are correlated, so only invocations count as independent.
    fn compute_standard_error(&self) -> f64 {
        let count = self.invocation_medians.len() as f64;
        let observed = stats::compute_scaled_mad(if count > 1.0 {
            &self.invocation_medians
        } else {
            &self.times
        });
        let (observed, prior) = (observed.unwrap_or_default(), PRIOR_RELATIVE_NOISE * self.median);
        let variance = (prior * prior + (count - 1.0).max(1.0) * observed * observed) / count;
        stats::MEDIAN_INEFFICIENCY * (variance / count).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Estimates the time of one invocation, from each sample's time and probe time.
    fn estimate_time(samples: &[(u64, u64)]) -> PointEstimate {
        let sample = |(i, (time, probe)): (usize, &(u64, u64))| Sample {
            time: Nanos(*time),
            probe: Nanos(*probe),
            first: i == 0,
        };
        let samples: Vec<_> = samples.iter().enumerate().map(sample).collect();
        PointEstimate::from_samples(&samples, Nanos(100)).unwrap()
    }

    #[test]
    fn warm_up_and_contended_samples_are_excluded() {
        let mut samples = vec![(90, 100), (30, 100), (31, 102), (32, 101)];
        samples.extend([(45, 150); 10]);
        let estimate = estimate_time(&samples);
        assert_eq!((estimate.time, estimate.is_reliable), (31.0, true));
    }

    #[test]
    fn too_few_uncontended_samples_use_the_higher_median() {
        let mut samples = vec![(90, 100), (30, 100)];
        samples.extend([(45, 150); 10]);
        let estimate = estimate_time(&samples);
        assert_eq!((estimate.time, estimate.is_reliable), (45.0, false));
    }

    #[test]
    fn a_single_sample_is_used_with_a_large_standard_error() {
        let estimate = estimate_time(&[(90, 100)]);
        assert_eq!(estimate.time, 90.0);
        assert!(estimate.get_relative_error() > PRIOR_RELATIVE_NOISE);
    }
}
