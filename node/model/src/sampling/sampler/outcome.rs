//! Builds a benchmark's measurement from its sampled points.

use super::BenchmarkSampler;
use crate::sampling::observer::Checkpoint;
use crate::sampling::point_samples::Dropped;
use crate::{
    Counts, Failure, Measurement, Nanos, Outcome, PointOverride, PointResult, RejectedPoint,
    RejectionReason, StateVersion, StorageItem, proof,
};
use std::collections::BTreeSet;

impl BenchmarkSampler<'_> {
    pub fn create_checkpoint(
        &self,
        storage: &[StorageItem],
        baseline_probe_time: Nanos,
    ) -> Checkpoint {
        let build = || self.build_measurement(storage, baseline_probe_time);
        Checkpoint {
            measurement: self.restored.clone().unwrap_or_else(build),
            finished: self.finished,
        }
    }

    fn build_measurement(
        &self,
        storage: &[StorageItem],
        baseline_probe_time: Nanos,
    ) -> Measurement {
        let mut measurement = Measurement {
            storage: self.list_used_storage(storage),
            baseline_probe_time,
            elapsed: self.elapsed,
            state_version: self.settings.state_version,
            ..Measurement::new(self.benchmark.clone(), Outcome::Measured(self.collect_points()))
        };
        for (point, state) in &self.samples_by_point {
            match state.dropped.clone() {
                Some(Dropped::Rejected(reason, message)) => {
                    let point = point.clone();
                    measurement.rejected_points.push(RejectedPoint { point, reason, message });
                }
                Some(Dropped::Overridden(time, counts)) => {
                    measurement.overrides.push(PointOverride {
                        point: point.clone(),
                        time,
                        counts,
                    });
                }
                None => {}
            }
        }
        if let Some(failure) = &self.failure {
            let in_verification =
                failure.in_verification && self.has_run_unverified(&failure.point);
            measurement.outcome = Outcome::Failed(Failure { in_verification, ..failure.clone() });
        } else if self.finished && measurement.get_points().is_empty() {
            set_unmeasured_outcome(&mut measurement);
        } else if self.finished
            && let Some(failure) = measurement.find_failure()
        {
            measurement.outcome = Outcome::Failed(failure);
        }
        measurement
    }

    fn collect_points(&self) -> Vec<PointResult> {
        let measured = self
            .samples_by_point
            .iter()
            .filter(|(_, s)| s.counts.is_some() || s.invocation_count > 0);
        measured
            .map(|(point, state)| PointResult {
                point: point.clone(),
                counts: state.counts.clone(),
                samples: state.samples.clone(),
            })
            .collect()
    }

    fn list_used_storage(&self, storage: &[StorageItem]) -> Vec<StorageItem> {
        let counts = self.samples_by_point.values().filter_map(|state| state.counts.as_ref());
        let accesses = counts.flat_map(|counts| counts.keys.iter().chain(&counts.exempt_keys));
        let keys: BTreeSet<&[u8]> =
            accesses.filter(|it| it.child.is_empty()).map(|it| it.key.as_slice()).collect();
        let adjacent_items = match self.settings.state_version {
            StateVersion::V0 => proof::collect_adjacent_items(keys.iter().copied(), storage),
            StateVersion::V1 => BTreeSet::new(),
        };
        let is_used = |item: &&StorageItem| {
            let next = keys.range(item.prefix.as_slice()..).next();
            next.is_some_and(|key| key.starts_with(&item.prefix))
                || adjacent_items.contains(item.prefix.as_slice())
        };
        storage.iter().filter(is_used).cloned().collect()
    }
}

/// Sets the outcome of a benchmark that has no measured point, and removes the entries of
/// `overrides` and `rejected_points` that only repeat it.
fn set_unmeasured_outcome(measurement: &mut Measurement) {
    let overrides = std::mem::take(&mut measurement.overrides);
    let rejected = &mut measurement.rejected_points;
    measurement.outcome = if let Some(time) = overrides.iter().map(|it| it.time).max() {
        let find_max = |metric: fn(&Counts) -> u32| {
            overrides.iter().map(|it| metric(&it.counts)).max().unwrap_or_default()
        };
        let counts = Counts {
            reads: find_max(|counts| counts.reads),
            repeat_reads: find_max(|counts| counts.repeat_reads),
            writes: find_max(|counts| counts.writes),
            repeat_writes: find_max(|counts| counts.repeat_writes),
            proof_size: find_max(|counts| counts.proof_size),
            ..Counts::default()
        };
        Outcome::Override { time, counts }
    } else if rejected.iter().any(|it| it.reason == RejectionReason::Weightless) {
        rejected.retain(|it| it.reason != RejectionReason::Weightless);
        Outcome::Weightless
    } else {
        rejected.retain(|it| it.reason != RejectionReason::Skip);
        Outcome::Skip
    };
}
