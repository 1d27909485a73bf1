//! Selects the contended stored measurements to repeat, and the result to keep.

use std::collections::BTreeMap;
use weighbridge_model::{
    CONTENTION_THRESHOLD, FailureKind, Fit, Measurement, Nanos, Outcome, Sampling, Warning,
    fit_measurement,
};

/// Maximum relative standard error at the most expensive point. The probe cannot detect contention
/// in the middle of a long sample, so only agreement between invocations excludes it.
const MAX_ADAPTIVE_ERROR: f64 = 0.05;
/// The same for exact sampling, whose single invocation per point never has an error below 6%.
const MAX_EXACT_ERROR: f64 = 0.1;

/// Compares measurements of the same work under the same conditions.
pub struct ContentionPolicy {
    /// The lowest stored baseline probe time. It exposes a run that was contended throughout.
    baseline_probe_time: Option<Nanos>,
    max_relative_error: f64,
}

impl ContentionPolicy {
    pub fn new<'a>(stored: impl Iterator<Item = &'a Measurement>, sampling: Sampling) -> Self {
        let probe_times = stored.map(|measurement| measurement.baseline_probe_time);
        let is_adaptive = sampling == Sampling::Adaptive;
        Self {
            baseline_probe_time: probe_times.filter(|time| time.0 > 0).min(),
            max_relative_error: if is_adaptive { MAX_ADAPTIVE_ERROR } else { MAX_EXACT_ERROR },
        }
    }

    /// Replaces the baseline probe time of a run that was contended throughout.
    pub fn apply_baseline(&self, measurement: Measurement) -> Measurement {
        lower_baseline(measurement, self.baseline_probe_time)
    }

    pub fn is_contended(&self, stored: &Measurement) -> bool {
        let fit = fit_measurement(&self.apply_baseline(stored.clone()), &Default::default());
        fit.is_some_and(|fit| self.compute_contention_score(&fit) > 0.0)
    }

    /// `repeated`, or the samples of both together, whichever is better than `stored`; else `None`.
    pub fn select_improvement(
        &self,
        stored: &Measurement,
        repeated: Measurement,
    ) -> Option<Measurement> {
        match &repeated.outcome {
            Outcome::Measured(_) => {}
            // Load can cause these two, and the fingerprint has just shown that the benchmark runs.
            Outcome::Failed(failure)
                if matches!(failure.kind, FailureKind::Timeout | FailureKind::Crash) =>
            {
                return None;
            }
            _ => return Some(repeated),
        }
        let stored =
            lower_baseline(self.apply_baseline(stored.clone()), Some(repeated.baseline_probe_time));
        let pooled = pool_samples(&stored, repeated.clone());
        let mut best = None;
        for candidate in [repeated, pooled] {
            if self.is_better(&candidate, best.as_ref().unwrap_or(&stored)) {
                best = Some(candidate);
            }
        }
        best
    }

    /// Each replacement lowers the score, or the time by a fixed ratio, so replacements are finite.
    fn is_better(&self, candidate: &Measurement, current: &Measurement) -> bool {
        let [Some(candidate), Some(current)] = [candidate, current]
            .map(|measurement| fit_measurement(measurement, &Default::default()))
        else {
            return false;
        };
        let [new, old] = [&candidate, &current].map(|fit| self.compute_contention_score(fit));
        (new < old && !is_slower(&candidate, &current))
            || (new <= old && is_slower(&current, &candidate))
    }

    /// The fraction of points with too few uncontended samples, or 1 if the time is imprecise.
    fn compute_contention_score(&self, fit: &Fit) -> f64 {
        if fit.get_relative_error() > self.max_relative_error {
            return 1.0;
        }
        let get_fraction = |warning: &Warning| match warning {
            Warning::Contended { points, of } => Some(f64::from(*points) / f64::from(*of)),
            _ => None,
        };
        fit.warnings.iter().find_map(get_fraction).unwrap_or(0.0)
    }
}

fn lower_baseline(measurement: Measurement, baseline: Option<Nanos>) -> Measurement {
    let current = measurement.baseline_probe_time;
    let lower = baseline
        .filter(|time| time.0 > 0 && current.0 as f64 > time.0 as f64 * CONTENTION_THRESHOLD);
    Measurement { baseline_probe_time: lower.unwrap_or(current), ..measurement }
}

/// Whether `fit` exceeds `reference`, summed over their common points, by more than noise explains.
fn is_slower(fit: &Fit, reference: &Fit) -> bool {
    let limits: BTreeMap<_, _> = (reference.times.iter())
        .map(|it| (&it.point, it.time.0 as f64 * CONTENTION_THRESHOLD + 2.0 * it.error.0 as f64))
        .collect();
    let excess = fit.times.iter().filter_map(|it| Some(it.time.0 as f64 - limits.get(&it.point)?));
    excess.sum::<f64>() > 0.0
}

/// `repeated`, with the samples of `stored` added at each point that both timed.
fn pool_samples(stored: &Measurement, mut repeated: Measurement) -> Measurement {
    if let (Outcome::Measured(old), Outcome::Measured(new)) =
        (&stored.outcome, &mut repeated.outcome)
    {
        let old: BTreeMap<_, _> = old.iter().map(|it| (&it.point, &it.samples)).collect();
        for result in new.iter_mut().filter(|result| !result.samples.is_empty()) {
            result.samples.extend(old.get(&result.point).copied().into_iter().flatten());
        }
    }
    repeated
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng};
    use weighbridge_model::{Benchmark, BenchmarkId, Failure, PointResult, Sample};

    /// From each invocation's time in milliseconds and its probe time. The baseline is 100.
    fn create_measurement(samples: &[(u64, u64)]) -> Measurement {
        let id = BenchmarkId { pallet: "a".into(), instance: "A".into(), name: "b".into() };
        let benchmark = Benchmark { id, components: Vec::new(), pov_rules: Vec::new() };
        let samples = samples.iter().map(|&(milliseconds, probe)| Sample {
            time: Nanos(milliseconds * 1_000_000),
            probe: Nanos(probe),
            first: true,
        });
        let (counts, samples) = (Some(Default::default()), samples.collect());
        let outcome = Outcome::Measured(vec![PointResult { point: Vec::new(), counts, samples }]);
        Measurement { baseline_probe_time: Nanos(100), ..Measurement::new(benchmark, outcome) }
    }

    fn create_policy() -> ContentionPolicy {
        ContentionPolicy::new([create_measurement(&[])].iter(), Sampling::Adaptive)
    }

    fn get_milliseconds(measurement: &Measurement) -> u64 {
        fit_measurement(measurement, &Default::default()).unwrap().times[0].time.0 / 1_000_000_000
    }

    #[test]
    fn only_a_better_measurement_replaces_a_contended_one() {
        let policy = create_policy();
        for (stored, repeated, expected) in [
            (&[(1190, 150), (1190, 150)][..], &[(414, 100), (414, 100)][..], Some(414)),
            (&[(1190, 100)], &[(414, 100)], Some(414)),
            (&[(1190, 150)], &[(600, 150)], Some(600)),
            (&[(414, 100)], &[(416, 100)], Some(415)),
            (&[(600, 150)], &[(1190, 150)], None),
            (&[(600, 150)], &[(590, 150)], None),
            (&[(414, 150)], &[(1190, 100), (1190, 100)], None),
        ] {
            let (stored, repeated) = (create_measurement(stored), create_measurement(repeated));
            assert!(policy.is_contended(&stored));
            let improvement = policy.select_improvement(&stored, repeated);
            assert_eq!(improvement.as_ref().map(get_milliseconds), expected, "{stored:?}");
        }
    }

    #[test]
    fn a_run_that_was_contended_throughout_is_detected_by_the_stored_baseline() {
        let samples = [(600, 150), (600, 150)];
        let contended =
            Measurement { baseline_probe_time: Nanos(150), ..create_measurement(&samples) };
        assert!(create_policy().is_contended(&contended));
        assert!(!create_policy().is_contended(&create_measurement(&[(414, 100), (414, 100)])));
    }

    #[test]
    fn a_timeout_keeps_the_stored_measurement_and_a_trap_is_reported() {
        let stored = create_measurement(&[(1190, 150)]);
        for (kind, is_replaced) in [(FailureKind::Timeout, false), (FailureKind::Trap, true)] {
            let (point, message) = Default::default();
            let outcome = Outcome::Failed(Failure { point, kind, in_verification: true, message });
            let failed = Measurement { outcome, ..stored.clone() };
            assert_eq!(create_policy().select_improvement(&stored, failed).is_some(), is_replaced);
        }
    }

    #[test]
    fn repeated_runs_converge_on_a_machine_that_is_mostly_contended() {
        let policy = create_policy();
        for seed in 0..50 {
            let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
            let mut take_sample = || match random.random_bool(0.7) {
                true => (random.random_range(600..1200), 150),
                false => (random.random_range(410..420), 100),
            };
            let mut stored = create_measurement(&[(1190, 150)]);
            for _ in 0..100 {
                let repeated = create_measurement(&[take_sample(), take_sample()]);
                if policy.is_contended(&stored) {
                    stored = policy.select_improvement(&stored, repeated).unwrap_or(stored);
                }
            }
            assert!(!policy.is_contended(&stored), "seed {seed}");
            assert!((410..420).contains(&get_milliseconds(&stored)), "seed {seed}");
        }
    }
}
