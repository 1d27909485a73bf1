//! Raw results, from which formulas can be recomputed without measuring.

use crate::estimate::PointEstimate;
use crate::{Benchmark, Counts, FailureKind, Nanos, Point, Sample, StateVersion, StorageItem};
use serde::{Deserialize, Serialize};

/// The measurements at one point.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PointResult {
    /// The component values.
    pub point: Point,
    /// From a run without verification. `None` where only the time was taken: those points are
    /// chosen by timings, and counts must not depend on noise.
    pub counts: Option<Counts>,
    /// In the order taken. Empty where only counts were taken.
    pub samples: Vec<Sample>,
}

/// A benchmark's failure.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    /// The component values.
    pub point: Point,
    /// The kind of failure.
    pub kind: FailureKind,
    /// Whether the same point succeeded without verification.
    pub in_verification: bool,
    /// The benchmark's error message.
    pub message: String,
}

/// How a benchmark rejected a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RejectionReason {
    /// It returned `BenchmarkError::Skip`.
    Skip,
    /// It returned `BenchmarkError::Weightless`.
    Weightless,
    /// It returned another error, off the axes.
    Error,
    /// It panicked or trapped, off the axes.
    Trap,
    /// It failed only in a run with verification, off the axes.
    Verification,
}

/// A point that the benchmark itself rejected, so the formula need not cover it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RejectedPoint {
    /// The component values.
    pub point: Point,
    /// How it was rejected.
    pub reason: RejectionReason,
    /// The benchmark's error message; empty for `Skip` and `Weightless`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub message: String,
}

/// The result that a benchmark returned with `BenchmarkError::Override` at one point.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PointOverride {
    /// The component values.
    pub point: Point,
    /// The override's time.
    pub time: Nanos,
    /// The override's counts, without keys.
    pub counts: Counts,
}

/// How a benchmark ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// Its points, in ascending order.
    Measured(Vec<PointResult>),
    /// It gets no function in the weight file.
    Skip,
    /// Its weight is zero.
    Weightless,
    /// It returned an override at every point that it did not reject. Each value is the maximum
    /// over those points.
    Override {
        /// The override's time.
        time: Nanos,
        /// The override's counts.
        counts: Counts,
    },
    /// It has no weight, and its pallet's file is not written.
    Failed(Failure),
}

/// One benchmark's raw result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Measurement {
    /// The benchmark and its ranges.
    pub benchmark: Benchmark,
    /// The result.
    pub outcome: Outcome,
    /// The storage items that its keys belong to and, in state version 0, the adjacent items.
    pub storage: Vec<StorageItem>,
    /// The contention probe's time on the uncontended machine, estimated over the whole run.
    #[serde(rename = "quiet_probe")]
    pub baseline_probe_time: Nanos,
    /// The time spent on it, set-up included.
    pub elapsed: Nanos,
    /// The runtime's state version, which the proof bound depends on.
    #[serde(default, skip_serializing_if = "StateVersion::is_default")]
    pub state_version: StateVersion,
    /// In ascending order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rejected_points: Vec<RejectedPoint>,
    /// Points that the formula covers besides those of [`Outcome::Measured`], in ascending order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overrides: Vec<PointOverride>,
}

impl Measurement {
    /// A measurement with every other field empty, zero or at its default.
    pub fn new(benchmark: Benchmark, outcome: Outcome) -> Self {
        Self {
            benchmark,
            outcome,
            storage: Vec::new(),
            baseline_probe_time: Nanos(0),
            elapsed: Nanos(0),
            state_version: StateVersion::default(),
            rejected_points: Vec::new(),
            overrides: Vec::new(),
        }
    }

    /// The measured points; empty for any other outcome.
    pub fn get_points(&self) -> &[PointResult] {
        match &self.outcome {
            Outcome::Measured(points) => points,
            _ => &[],
        }
    }

    /// Whether a timed point has too few uncontended samples, so that its time may be too high.
    pub fn has_contended_samples(&self) -> bool {
        let estimate = |point: &PointResult| {
            PointEstimate::from_samples(&point.samples, self.baseline_probe_time)
        };
        self.get_points().iter().filter_map(estimate).any(|estimate| !estimate.is_reliable)
    }

    /// The counts of every point that has them, or those of an override outcome.
    pub fn iter_counts(&self) -> impl Iterator<Item = &Counts> {
        let override_counts = match &self.outcome {
            Outcome::Override { counts, .. } => Some(counts),
            _ => None,
        };
        self.get_points().iter().filter_map(|point| point.counts.as_ref()).chain(override_counts)
    }
}
