//! Fits the formulas for reads, writes and proof size.

use super::shape::Observation;
use super::warning::{Metric, Warning};
use crate::axis::Axis;
use crate::cover::{self, Target};
use crate::interval::{Breakpoint, Interval};
use crate::proof::{self, ProofSettings};
use crate::{Benchmark, Counts, Linear, Measurement, Point, PointResult};

/// A count is an integer, so it may differ by this much from its underlying curve.
const COUNT_ROUNDING_ERROR: f64 = 0.5;

/// Relative margin for the bound's rounding to whole trie nodes.
const NODE_ROUNDING_MARGIN: f64 = 0.005;

/// Relative margin at points off the axes, which have no adjacent points to bound the concavity. It
/// exceeds the concavity between points a factor of four apart.
const OFF_AXIS_CONCAVITY_MARGIN: f64 = 0.05;

/// The number of steps in which a range is averaged.
const INTEGRATION_STEPS: u32 = 64;

pub(super) struct StorageFit {
    pub reads: Linear,
    pub writes: Linear,
    pub proof: Linear,
    pub measured_proof: Linear,
    pub warnings: Vec<Warning>,
}

pub(super) fn fit_storage(
    measurement: &Measurement,
    points: &[PointResult],
    settings: &ProofSettings,
) -> StorageFit {
    let benchmark = &measurement.benchmark;
    let counted: Vec<(&Point, &Counts)> =
        points.iter().filter_map(|p| Some((&p.point, p.counts.as_ref()?))).collect();
    let targets = |value: &dyn Fn(&Counts) -> u64| -> Vec<Target> {
        counted.iter().map(|(point, counts)| (point.to_vec(), value(counts))).collect()
    };
    let add_overrides = |mut targets: Vec<Target>, value: fn(&Counts) -> u32| {
        let overrides = measurement.overrides.iter();
        targets.extend(overrides.map(|it| (it.point.clone(), value(&it.counts).into())));
        targets
    };
    let centroid = cover::compute_centroid(benchmark);

    let mut warnings = Vec::new();
    let mut fit_operations = |metric: Metric, value: fn(&Counts) -> u32| {
        let targets = targets(&|counts| value(counts).into());
        let line = cover::minimize_at(benchmark, &add_overrides(targets.clone(), value), &centroid);
        let observe =
            |(point, value): Target| Observation { point, value, error: COUNT_ROUNDING_ERROR };
        let observations: Vec<_> = targets.into_iter().map(observe).collect();
        warnings.extend(Warning::check_linearity(benchmark, metric, &line, &observations));
        line
    };
    let reads = fit_operations(Metric::Reads, |counts| counts.reads);
    let writes = fit_operations(Metric::Writes, |counts| counts.writes);

    let measured = targets(&|counts| counts.proof_size.into());
    let settings = &settings.with_state_version(measurement.state_version);
    let bounds = targets(&|counts| {
        proof::compute_bound(counts, benchmark, &measurement.storage, settings).0
    });
    let interval_targets = list_interval_targets(benchmark, &counted, &bounds);
    let weighted_centroid = compute_weighted_centroid(benchmark, &bounds);
    let proof_targets =
        add_overrides([bounds, interval_targets].concat(), |counts| counts.proof_size);
    StorageFit {
        reads,
        writes,
        proof: cover::minimize_at(benchmark, &proof_targets, &weighted_centroid),
        measured_proof: cover::minimize_at(benchmark, &measured, &centroid),
        warnings,
    }
}

/// The proof bound is concave, since keys share trie nodes, so it lies above the chord between two
/// points. These targets keep the line above it inside each interval.
fn list_interval_targets(
    benchmark: &Benchmark,
    counted: &[(&Point, &Counts)],
    bounds: &[Target],
) -> Vec<Target> {
    let add_margin = |bound: f64, fraction: f64| (bound * (1.0 + fraction)).ceil() as u64;
    let off_axes = bounds.iter().filter(|(point, _)| !Axis::is_on_any_axis(benchmark, point));
    let max_bound = bounds.iter().map(|(_, bound)| *bound).max().unwrap_or_default();
    let mut targets: Vec<Target> = off_axes
        .map(|(point, bound)| {
            (point.clone(), add_margin(*bound as f64, OFF_AXIS_CONCAVITY_MARGIN).min(max_bound))
        })
        .collect();
    for axis in Axis::iter_all(benchmark) {
        let series = axis.select_points(bounds.iter().map(|(point, bound)| (point, *bound as f64)));
        let nonlinear = Interval::flag_nonlinear(&axis.select_points(counted.iter().copied()));
        for (interval, nonlinear) in
            Interval::from_series(&series, |bound| *bound).iter().zip(nonlinear)
        {
            let mut breakpoints = if nonlinear {
                interval.list_worst_cases()
            } else {
                interval.list_concave_bounds()
            };
            if !interval.is_linear(0.0) {
                breakpoints.extend([interval.left, interval.right]);
            }
            let target = |(value, bound): Breakpoint| {
                (axis.get_point(value), add_margin(bound, NODE_ROUNDING_MARGIN))
            };
            targets.extend(breakpoints.into_iter().map(target));
        }
    }
    targets
}

/// The centroid of the axes' points, each weighted by the reciprocal of its bound. The line that is
/// lowest there has the minimum relative excess. With the unweighted centroid, a call with one key
/// would be charged for most of the nodes that 500 keys share.
fn compute_weighted_centroid(benchmark: &Benchmark, bounds: &[Target]) -> Vec<f64> {
    let mut sums = vec![0.0; benchmark.components.len()];
    let mut total = 0.0;
    for axis in Axis::iter_all(benchmark) {
        let series = axis.select_points(bounds.iter().map(|(point, bound)| (point, *bound as f64)));
        for value in
            (0..=INTEGRATION_STEPS).map(|step| axis.interpolate_value(step, INTEGRATION_STEPS))
        {
            // The relative excess over a bound of zero is infinite for every line.
            let Some(bound) = interpolate_series(&series, value).filter(|bound| *bound > 0.0)
            else {
                continue;
            };
            total += 1.0 / bound;
            for (sum, value) in sums.iter_mut().zip(axis.get_point(value)) {
                *sum += f64::from(value) / bound;
            }
        }
    }
    if total > 0.0 {
        sums.iter().map(|sum| sum / total).collect()
    } else {
        cover::compute_centroid(benchmark)
    }
}

fn interpolate_series(series: &[(u32, f64)], value: u32) -> Option<f64> {
    let pair = series.windows(2).find(|pair| (pair[0].0..=pair[1].0).contains(&value))?;
    let fraction = f64::from(value - pair[0].0) / f64::from(pair[1].0 - pair[0].0);
    Some(pair[0].1 + (pair[1].1 - pair[0].1) * fraction)
}
