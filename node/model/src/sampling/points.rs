//! The initial points, selected before any measurement.

use super::settings::Sampling;
use crate::axis::Axis;
use crate::{Benchmark, Point};
use std::collections::BTreeSet;

/// The initial number of intervals of an axis in adaptive sampling: the minimum with a point on
/// each side of the midpoint, which shows the half that contains a breakpoint.
const INITIAL_INTERVAL_COUNT: u32 = 4;

/// The points to time.
pub(super) fn list_timed_points(benchmark: &Benchmark, sampling: Sampling) -> BTreeSet<Point> {
    let mut points = collect_axis_points(benchmark, |axis| match sampling {
        Sampling::Adaptive => {
            // A benchmark often returns early at 0, so its time there does not predict the time at
            // 1.
            let one = (axis.low == 0).then_some(1);
            (0..=INITIAL_INTERVAL_COUNT)
                .map(|step| axis.interpolate_value(step, INITIAL_INTERVAL_COUNT))
                .chain(one)
                .collect()
        }
        Sampling::Exact { steps, .. } => list_evenly_spaced_values(axis, steps),
    });
    points.extend(
        list_corners(benchmark).into_iter().filter(|p| !Axis::is_on_any_axis(benchmark, p)),
    );
    points
}

/// The initial points to count. They include the values next to each end, where peaks are common.
pub(crate) fn list_counted_points(benchmark: &Benchmark, sampling: Sampling) -> BTreeSet<Point> {
    let mut points = collect_axis_points(benchmark, |axis| {
        vec![axis.low, axis.low + 1, axis.interpolate_value(1, 2), axis.high - 1, axis.high]
    });
    points.extend(list_corners(benchmark));
    points.insert(create_diagonal_point(benchmark, |axis| axis.low + 1));
    points.insert(create_diagonal_point(benchmark, |axis| axis.interpolate_value(1, 2)));
    if sampling != Sampling::Adaptive {
        points.extend(list_timed_points(benchmark, sampling));
    }
    points
}

fn collect_axis_points(
    benchmark: &Benchmark,
    values: impl Fn(&Axis) -> Vec<u32>,
) -> BTreeSet<Point> {
    let on_axis =
        |axis: Axis| values(&axis).into_iter().map(|v| axis.get_point(v)).collect::<Vec<_>>();
    let mut points: BTreeSet<Point> = Axis::iter_all(benchmark).flat_map(on_axis).collect();
    if points.is_empty() {
        points.insert(benchmark.get_max_point());
    }
    points
}

/// The corners with at most one component high. With the ends of the axes, that is every corner
/// for up to three components, and their number stays linear beyond.
fn list_corners(benchmark: &Benchmark) -> Vec<Point> {
    let create_corner = |axis: Axis| {
        create_diagonal_point(benchmark, |other| {
            if other.index == axis.index { other.high } else { other.low }
        })
    };
    Axis::iter_all(benchmark)
        .map(create_corner)
        .chain([create_diagonal_point(benchmark, |axis| axis.low)])
        .collect()
}

/// The point with every component at `value` of its own axis.
pub(super) fn create_diagonal_point(benchmark: &Benchmark, value: impl Fn(&Axis) -> u32) -> Point {
    let mut point = benchmark.get_max_point();
    Axis::iter_all(benchmark).for_each(|axis| point[axis.index] = value(&axis));
    point
}

/// The values that `frame-omni-bencher` samples. It uses `f32`, so the last can be below `high`.
fn list_evenly_spaced_values(axis: &Axis, steps: u32) -> Vec<u32> {
    // A stride of 0.5 already reaches every value.
    let steps = steps.clamp(2, axis.get_width().saturating_mul(2).saturating_add(1));
    let stride = axis.get_width() as f32 / (steps - 1) as f32;
    let value = |step: u32| (axis.low as f32 + stride * step as f32) as u32;
    (0..steps).map(|step| value(step).clamp(axis.low, axis.high)).collect()
}
