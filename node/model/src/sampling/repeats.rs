//! Allocates an adaptive run's budget to repeats of imprecise points, and to new points near
//! breakpoints.

use super::axis_times::AxisTimes;
use super::point_samples::{PointSamples, SamplesByPoint, create_run_cost_estimator};
use crate::axis::Axis;
use crate::estimate::PointEstimate;
use crate::{Benchmark, Nanos, Point};
use std::collections::BTreeMap;

/// Relative standard error at which a point has converged. It keeps two runs within 5% of each
/// other, although the highest points determine the line.
const TARGET_RELATIVE_ERROR: f64 = 0.01;

/// A point's invocations per round, and the uncontended invocations that it needs, which therefore
/// span at least three rounds.
const INVOCATIONS_PER_ROUND: u32 = 3;
const TARGET_INVOCATIONS: u32 = 8;

/// Uncontended invocations after which sampling of an imprecise point stops.
const MAX_UNCONTENDED_INVOCATIONS: usize = 16;

/// Maximum invocations of a point: enough for `TARGET_INVOCATIONS` at 80% contention.
const MAX_INVOCATIONS: u32 = 40;

/// Invocations cheaper than this fraction of `budget_ns` run even when the budget is exhausted,
/// since the cheapest points determine the base.
const NEGLIGIBLE_COST_RATIO: f64 = 0.02;

/// The budget is spread over at least this many rounds.
const MIN_ROUNDS: f64 = 3.0;

/// Target duration of an invocation: several times the cost of its wasm instance, and far shorter
/// than a burst of contention.
const TARGET_INVOCATION_NS: f64 = 2e6;

/// Limits on the repeats of an invocation. The first is a warm-up, and the others are correlated.
const MIN_REPEATS: u32 = 3;
const MAX_REPEATS: u32 = 6;

/// One contended point would raise the whole line. An unconfirmed point with fewer than
/// `MIN_CONFIRMING_RUNS` uncontended invocations may therefore use the extra budget, until it has
/// `MAX_EXTRA_BUDGET_INVOCATIONS` invocations.
const MIN_CONFIRMING_RUNS: usize = 3;
const MAX_EXTRA_BUDGET_INVOCATIONS: u32 = 6;

/// Maximum relative standard error at which two invocations count as consistent (5% apart).
const MAX_CONSISTENT_ERROR: f64 = 0.04;

/// The extra budget is `budget_ns` plus this fraction of the time spent on mandatory requests.
const EXTRA_BUDGET_RATIO: f64 = 0.5;

/// One benchmark's time budget for optional repeats.
pub(super) struct RepeatBudget<'a> {
    pub benchmark: &'a Benchmark,
    pub samples_by_point: &'a SamplesByPoint,
    /// The budget for the whole run.
    pub budget_ns: f64,
    /// The time spent on optional repeats.
    pub spent_ns: f64,
    /// The time spent on all requests.
    pub elapsed_ns: f64,
}

type Estimates<'a> = BTreeMap<&'a Point, PointEstimate>;

impl RepeatBudget<'_> {
    /// The next invocations, as points and repeat counts. Points with the fewest uncontended
    /// invocations come first.
    pub fn plan_invocations(&self, baseline_probe_time: Nanos) -> Vec<(Point, u32)> {
        let times = self.estimate_times(baseline_probe_time);
        let mut imprecise_points: Vec<_> =
            self.iter_timed().filter(|(_, s)| s.invocation_count < MAX_INVOCATIONS).collect();
        imprecise_points.retain(|(point, _)| !times.get(point).is_some_and(is_converged));
        imprecise_points.sort_by_key(|(point, _)| {
            times.get(point).map_or(0, |time| time.uncontended_invocations)
        });

        let mut invocations = Vec::new();
        let mut remaining_budget_ns = self.budget_ns - self.spent_ns;
        let extra_budget_ns =
            self.budget_ns + EXTRA_BUDGET_RATIO * (self.elapsed_ns - self.spent_ns);
        let consistent_points: Vec<_> =
            self.split_by_axis(&times).flat_map(|p| p.list_consistent_points()).collect();
        for (point, state) in imprecise_points
            .iter()
            .filter(|(_, s)| s.invocation_count < MAX_EXTRA_BUDGET_INVOCATIONS)
        {
            let (repeats, cost) = self.size_invocation(point, state);
            let needs_confirmation = |time| is_unconfirmed(time, consistent_points.contains(point));
            if times.get(point).is_some_and(needs_confirmation)
                && cost <= remaining_budget_ns + extra_budget_ns
            {
                remaining_budget_ns -= cost;
                invocations.push((point.to_vec(), repeats));
            }
        }

        let mut round_budget_ns = remaining_budget_ns.min(self.budget_ns / MIN_ROUNDS);
        for (point, state) in (0..INVOCATIONS_PER_ROUND).flat_map(|_| &imprecise_points) {
            let (repeats, cost) = self.size_invocation(point, state);
            let is_negligible = cost <= NEGLIGIBLE_COST_RATIO * self.budget_ns
                && state.invocation_count < TARGET_INVOCATIONS;
            if is_negligible
                || cost <= round_budget_ns
                || (invocations.is_empty() && cost <= remaining_budget_ns)
            {
                round_budget_ns -= cost;
                invocations.push((point.to_vec(), repeats));
            }
        }
        invocations
    }

    /// New points to time near breakpoints, within the remaining budget.
    pub fn find_breakpoints(&self, baseline_probe_time: Nanos) -> Vec<Point> {
        let times = self.estimate_times(baseline_probe_time);
        let run_cost = create_run_cost_estimator(self.samples_by_point);
        let mut remaining_budget_ns = self.budget_ns - self.spent_ns;
        let mut points = Vec::new();
        for (point, next) in
            self.split_by_axis(&times).flat_map(|axis_times| axis_times.find_breakpoints())
        {
            let cost = run_cost(&next) * f64::from(MIN_REPEATS);
            if cost <= remaining_budget_ns {
                remaining_budget_ns -= cost;
                points.push(point);
            }
        }
        points
    }

    /// The expected duration of the remaining invocations, in nanoseconds.
    pub fn estimate_remaining_work(&self) -> f64 {
        let estimate_remaining = |(point, state): (&Point, &PointSamples)| {
            let invocations =
                (TARGET_INVOCATIONS + INVOCATIONS_PER_ROUND).saturating_sub(state.invocation_count);
            f64::from(invocations) * self.size_invocation(point, state).1
        };
        self.iter_timed()
            .map(estimate_remaining)
            .sum::<f64>()
            .min(self.budget_ns - self.spent_ns)
            .max(0.0)
    }

    fn iter_timed(&self) -> impl Iterator<Item = (&Point, &PointSamples)> {
        self.samples_by_point.iter().filter(|(_, state)| state.is_timed_and_accepted())
    }

    fn estimate_times(&self, baseline_probe_time: Nanos) -> Estimates<'_> {
        let usable = self.iter_timed().filter(|(_, state)| state.has_usable_sample());
        usable
            .filter_map(|(p, state)| {
                Some((p, PointEstimate::from_samples(&state.samples, baseline_probe_time)?))
            })
            .collect()
    }

    fn split_by_axis<'p>(&'p self, times: &'p Estimates) -> impl Iterator<Item = AxisTimes<'p>> {
        let times = || times.iter().map(|(point, time)| (*point, time));
        Axis::iter_all(self.benchmark).map(move |axis| AxisTimes::new(axis, times()))
    }

    /// The repeat count of an invocation at `point`, and its expected duration in nanoseconds.
    fn size_invocation(&self, point: &Point, state: &PointSamples) -> (u32, f64) {
        let cost = create_run_cost_estimator(self.samples_by_point)(point);
        let repeats = if state.is_long() {
            1
        } else {
            ((TARGET_INVOCATION_NS / cost) as u32).clamp(MIN_REPEATS, MAX_REPEATS)
        };
        (repeats, cost * f64::from(repeats))
    }
}

fn is_converged(estimate: &PointEstimate) -> bool {
    let is_precise = estimate.get_relative_error() <= TARGET_RELATIVE_ERROR;
    estimate.uncontended_invocations
        >= if is_precise { TARGET_INVOCATIONS as usize } else { MAX_UNCONTENDED_INVOCATIONS }
}

fn is_unconfirmed(estimate: &PointEstimate, is_consistent: bool) -> bool {
    let is_confirmed = estimate.uncontended_invocations >= MIN_CONFIRMING_RUNS
        || estimate.get_relative_error() <= MAX_CONSISTENT_ERROR;
    !(estimate.is_reliable && (is_consistent || is_confirmed))
}
