//! The sampling state of one point of one benchmark.

use crate::{Counts, Nanos, Point, RejectionReason, Sample, estimate};
use std::{cell::LazyCell, collections::BTreeMap};

/// The cost of a repeat before any is measured. It affects only the first estimate of the remaining
/// time.
const DEFAULT_RUN_COST_NS: f64 = 5e6;

pub(super) type SamplesByPoint = BTreeMap<Point, PointSamples>;

/// Why a point is not measured.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Dropped {
    /// The benchmark rejected it, with this message.
    Rejected(RejectionReason, String),
    /// The benchmark returned this time and these counts as an override.
    Overridden(Nanos, Counts),
}

#[derive(Default)]
pub(super) struct PointSamples {
    /// Whether the point is timed, and not only counted.
    pub timed: bool,
    pub counts: Option<Counts>,
    pub samples: Vec<Sample>,
    /// The number of invocations that produced `samples`.
    pub invocation_count: u32,
    pub verified: bool,
    pub ran_unverified: bool,
    pub dropped: Option<Dropped>,
    /// The minimum duration of one repeat, including set-up, in nanoseconds. Set-up gets cheaper as
    /// the engine reuses its results, so the minimum is a better predictor than the mean.
    pub run_cost: Option<f64>,
}

impl PointSamples {
    /// Discards its samples and counts.
    pub fn mark_dropped(&mut self, reason: Dropped) {
        *self = Self { dropped: Some(reason), run_cost: self.run_cost, ..Self::default() };
    }

    pub fn is_timed_and_accepted(&self) -> bool {
        self.timed && self.dropped.is_none()
    }

    pub fn is_long(&self) -> bool {
        estimate::is_long(&self.samples)
    }

    pub fn has_usable_sample(&self) -> bool {
        self.is_long() || self.samples.iter().any(|sample| !sample.first)
    }
}

/// Returns a function that estimates the duration of one repeat at a point. A point that has not
/// run gets the maximum over the others.
pub(super) fn create_run_cost_estimator(
    samples_by_point: &SamplesByPoint,
) -> impl Fn(&Point) -> f64 {
    let max_cost = LazyCell::new(|| {
        samples_by_point.values().filter_map(|state| state.run_cost).reduce(f64::max)
    });
    move |point| {
        let measured = samples_by_point.get(point).and_then(|state| state.run_cost);
        measured.or_else(|| *max_cost).unwrap_or(DEFAULT_RUN_COST_NS)
    }
}
