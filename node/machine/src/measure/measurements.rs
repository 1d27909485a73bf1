//! The results of measuring a machine.

use super::sustain::Sustained;
use crate::{Metric, Score, units::format_value};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, fmt};
use weighbridge_model::stats;

/// A machine's scores.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Measurements {
    /// The threads of the parallel hash score.
    pub hash_threads: usize,
    /// The size of the disk job's file, in bytes.
    pub job_file_size: Option<u64>,
    /// The total size of sysbench's files, in bytes.
    pub sysbench_file_size: Option<u64>,
    /// Each source of load that was detected while measuring.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub load: Vec<String>,
    /// The effective clock in GHz. Absent in version 1 records.
    pub clock: Option<Score>,
    /// Each in its metric's unit.
    pub scores: BTreeMap<Metric, Score>,
    /// The reason why a score is missing or invalid.
    #[serde(rename = "doubts", skip_serializing_if = "BTreeMap::is_empty")]
    pub warnings: BTreeMap<Metric, String>,
    /// The latency of the disk job's reads.
    pub read_latency: Option<Latency>,
    /// The latency of the disk job's writes.
    pub write_latency: Option<Latency>,
    /// The result of the sustained test.
    pub sustained: Option<Sustained>,
}

impl Measurements {
    pub(crate) fn get_valid_score(&self, metric: Metric) -> Option<&Score> {
        self.scores.get(&metric).filter(|_| !self.warnings.contains_key(&metric))
    }

    /// Returns a valid score, unless it is the parallel score of another `hash_threads`.
    pub(crate) fn get_comparable_score(
        &self,
        metric: Metric,
        hash_threads: usize,
    ) -> Option<&Score> {
        let has_same_threads =
            metric != Metric::Blake2Parallel || hash_threads == self.hash_threads;
        self.get_valid_score(metric).filter(|_| has_same_threads)
    }

    pub(super) fn add_score(&mut self, metric: Metric, rounds: &[f64]) {
        self.scores.insert(metric, Score::from_rounds(rounds));
    }

    pub(super) fn invalidate_scores(
        &mut self,
        metrics: impl IntoIterator<Item = Metric>,
        reason: &str,
    ) {
        self.warnings.extend(metrics.into_iter().map(|metric| (metric, reason.into())));
    }
}

/// Percentiles of the request latency, in microseconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Latency {
    /// The median.
    pub p50: f64,
    /// The 90th percentile.
    pub p90: f64,
    /// The 95th percentile.
    pub p95: f64,
    /// The 99th percentile.
    pub p99: f64,
}

impl Latency {
    pub(super) fn from_samples(times: &[f64]) -> Option<Self> {
        let get_percentile =
            |percent| Some((stats::compute_percentile(times, percent)? * 10.0).round() / 10.0);
        Some(Self {
            p50: get_percentile(50.0)?,
            p90: get_percentile(90.0)?,
            p95: get_percentile(95.0)?,
            p99: get_percentile(99.0)?,
        })
    }
}

impl fmt::Display for Latency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [p50, p90, p95, p99] = [self.p50, self.p90, self.p95, self.p99].map(format_value);
        write!(f, "p50 {p50} µs, p90 {p90} µs, p95 {p95} µs, p99 {p99} µs")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn latencies_are_percentiles() {
        let times: Vec<f64> = (0..=100).rev().map(f64::from).collect();
        let formatted = Latency::from_samples(&times).unwrap().to_string();
        assert_eq!(formatted, "p50 50 µs, p90 90 µs, p95 95 µs, p99 99 µs");
    }
}
