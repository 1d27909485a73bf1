//! Selects the points at which storage accesses are counted. It uses counts only, never timings, so
//! every run of a runtime selects the same points.

use super::point_samples::SamplesByPoint;
use super::points::create_diagonal_point;
use crate::axis::Axis;
use crate::cover::{self, Target};
use crate::interval::Interval;
use crate::{Benchmark, Counts, Point};
use std::collections::BTreeSet;

/// A non-linear interval is bisected until it is at most `1 / MIN_SUBDIVISIONS` of its range, and
/// then only while it could exceed the formula or contain a new maximum.
const MIN_SUBDIVISIONS: u32 = 8;

/// Approximate limit on the points that bisection adds to an axis: enough to locate two steps in a
/// range of a million.
const MAX_BISECTION_POINTS: usize = 48;

/// Minimum difference in key count along an axis at which the concavity of the proof bound requires
/// extra points.
const MIN_CONCAVE_KEY_GROWTH: u32 = 8;

/// Ratio between successive extra points towards the minimum. At this ratio their lines exceed the
/// bound by only a few percent.
const GEOMETRIC_RATIO: u32 = 4;

/// The points that are or will be counted.
pub(super) struct CountedPoints {
    pub points: BTreeSet<Point>,
    limit: usize,
    is_complete: bool,
}

impl CountedPoints {
    pub fn new(benchmark: &Benchmark, points: BTreeSet<Point>) -> Self {
        let limit = points.len() + MAX_BISECTION_POINTS * Axis::iter_all(benchmark).count();
        Self { points, limit, is_complete: false }
    }

    /// Adds batches of points until one does not satisfy `is_resolved`.
    pub fn add_points(
        &mut self,
        benchmark: &Benchmark,
        samples_by_point: &SamplesByPoint,
        is_resolved: impl Fn(&Point) -> bool,
    ) {
        while !self.is_complete && self.points.iter().all(&is_resolved) {
            let before = self.points.len();
            let next = self.list_next_points(benchmark, samples_by_point);
            self.points.extend(next);
            self.is_complete = self.points.len() == before || self.points.len() >= self.limit;
        }
    }

    /// The values of `axis` that must also be timed: the one with the most storage operations, and
    /// the ends of the accepted range. Empty until counting is complete.
    pub fn list_required_timing_values(
        &self,
        axis: &Axis,
        samples_by_point: &SamplesByPoint,
    ) -> Vec<u32> {
        let series =
            axis.select_points(self.iter_counted(samples_by_point).filter(|_| self.is_complete));
        let max_cost = series.iter().max_by_key(|(_, counts)| count_operations(counts));
        [series.first(), max_cost, series.last()]
            .into_iter()
            .flatten()
            .map(|(value, _)| *value)
            .collect()
    }

    fn iter_counted<'a>(
        &'a self,
        samples_by_point: &'a SamplesByPoint,
    ) -> impl Iterator<Item = (&'a Point, &'a Counts)> {
        self.points
            .iter()
            .filter_map(move |point| Some((point, samples_by_point.get(point)?.counts.as_ref()?)))
    }

    fn list_next_points(
        &self,
        benchmark: &Benchmark,
        samples_by_point: &SamplesByPoint,
    ) -> Vec<Point> {
        let counted: Vec<_> = self.iter_counted(samples_by_point).collect();
        let metrics: [fn(&Counts) -> u32; 2] = [|counts| counts.reads, |counts| counts.writes];
        let lines = metrics.map(|metric| {
            let targets: Vec<Target> =
                counted.iter().map(|(point, c)| (point.to_vec(), metric(c).into())).collect();
            cover::minimize_at(benchmark, &targets, &cover::compute_centroid(benchmark))
        });
        let max_width = Axis::iter_all(benchmark).map(|axis| axis.get_width()).max().unwrap_or(0);
        let mut points: Vec<Point> =
            list_geometric_divisors(counted.iter().map(|(_, counts)| *counts), max_width)
                .into_iter()
                .map(|divisor| {
                    create_diagonal_point(benchmark, |axis| axis.interpolate_value(1, divisor))
                })
                .collect();
        for axis in Axis::iter_all(benchmark) {
            let series = axis.select_points(counted.iter().copied());
            let divisors =
                list_geometric_divisors(series.iter().map(|(_, counts)| *counts), axis.get_width());
            let mut values: Vec<u32> =
                divisors.into_iter().map(|divisor| axis.interpolate_value(1, divisor)).collect();
            values.extend(self.list_rejection_midpoints(&axis, samples_by_point));
            let nonlinear = Interval::flag_nonlinear(&series);
            for (metric, line) in metrics.iter().zip(&lines) {
                let intervals = Interval::from_series(&series, |counts| metric(counts).into());
                let peak = series.iter().map(|(_, counts)| metric(counts)).max().unwrap_or(0);
                let get_covered_cost = |value| {
                    line.evaluate(benchmark.create_value_lookup(&axis.get_point(value)))
                        .min(peak.into())
                };
                let may_exceed = |interval: &Interval| {
                    interval
                        .list_worst_cases()
                        .iter()
                        .any(|(value, worst)| worst.round() > get_covered_cost(*value) as f64)
                };
                let unresolved =
                    intervals.iter().zip(&nonlinear).filter(|(interval, nonlinear)| {
                        **nonlinear && (is_wide(&axis, interval) || may_exceed(interval))
                    });
                values.extend(unresolved.map(|(interval, _)| interval.get_midpoint()));
            }
            points.extend(values.into_iter().map(|value| axis.get_point(value)));
        }
        points
    }

    /// The midpoints of the intervals where the benchmark accepts one end and rejects the other.
    fn list_rejection_midpoints(&self, axis: &Axis, samples_by_point: &SamplesByPoint) -> Vec<u32> {
        let ran =
            |point: &Point| samples_by_point.get(point).is_some_and(|state| state.counts.is_some());
        let series = axis.select_points(self.points.iter().map(|point| (point, ran(point))));
        let intervals = Interval::from_series(&series, |ran| u8::from(*ran).into());
        intervals
            .iter()
            .filter(|interval| interval.left.1 != interval.right.1)
            .map(Interval::get_midpoint)
            .collect()
    }
}

fn count_operations(counts: &Counts) -> u32 {
    counts.reads.saturating_add(counts.writes)
}

fn is_wide(axis: &Axis, interval: &Interval) -> bool {
    interval.get_width() > axis.get_width().div_ceil(MIN_SUBDIVISIONS)
}

/// The divisors 2, 8, 32… of `width` that give points converging on the minimum. Empty unless the
/// key counts differ by at least `MIN_CONCAVE_KEY_GROWTH`.
fn list_geometric_divisors<'a>(
    counts: impl Iterator<Item = &'a Counts> + Clone,
    width: u32,
) -> Vec<u32> {
    let keys = counts.map(|counts| counts.reads.max(counts.writes));
    let growth = keys.clone().max().unwrap_or(0) - keys.min().unwrap_or(0);
    let divisors =
        std::iter::successors(Some(2u32), |divisor| divisor.checked_mul(GEOMETRIC_RATIO));
    divisors.take_while(|divisor| growth >= MIN_CONCAVE_KEY_GROWTH && width / divisor > 1).collect()
}
