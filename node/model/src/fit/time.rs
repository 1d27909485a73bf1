//! Fits the formula for time.

use super::least_squares::{self, Row};
use super::shape::Observation;
use super::warning::{Metric, Warning};
use crate::axis::Axis;
use crate::cover::{self, Target};
use crate::estimate::PointEstimate;
use crate::{Benchmark, Linear, Measurement, Picos, Point, PointResult, stats};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

const PICOS_PER_NANO: f64 = 1_000.0;

/// Minimum z-score of a slope. Noise alone reaches it once in 700 fits.
const MIN_SLOPE_Z_SCORE: f64 = 3.0;

/// Minimum relative increase in time over a component's range. Memory layout causes smaller
/// differences between points, which repeats do not average out.
const MIN_RELATIVE_INCREASE: f64 = 0.03;

/// Maximum relative excess of the formula at the maximum point over the slowest measured point. It
/// stops a close fit of cheap calls from overcharging the worst case.
const HEADROOM_RATIO: f64 = 0.25;

/// The headroom if the samples have warnings, where a high point may be noise. It lets the slope
/// absorb a point at twice its true time, which would otherwise multiply the base.
const NOISY_HEADROOM_RATIO: f64 = 1.0;

/// Relative error assumed of a contended point in the non-linearity test: a third of the slowdown
/// by a busy sibling thread, since the test requires three standard errors.
const CONTENDED_RELATIVE_ERROR: f64 = 0.17;

/// The number of perturbed refits, which estimates a coefficient's standard error to about 20%.
const RESAMPLE_COUNT: usize = 12;

/// The point estimate of the time at one point.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PointTime {
    /// The component values.
    pub point: Point,
    /// The median of the uncontended samples. If those are too few, the higher of that and the
    /// median of all samples.
    pub time: Picos,
    /// The standard error of `time`.
    pub error: Picos,
    /// The number of samples taken.
    pub samples: u32,
    /// The number of warm, uncontended samples.
    #[serde(rename = "clean")]
    pub uncontended_samples: u32,
}

pub(super) struct TimeFit {
    pub line: Linear,
    pub error: Linear,
    pub points: Vec<PointTime>,
    pub warnings: Vec<Warning>,
}

pub(super) fn fit_time(measurement: &Measurement, points: &[PointResult]) -> TimeFit {
    let (benchmark, baseline_probe_time) =
        (&measurement.benchmark, measurement.baseline_probe_time);
    let estimates: Vec<(&PointResult, PointEstimate)> = points
        .iter()
        .filter_map(|p| Some((p, PointEstimate::from_samples(&p.samples, baseline_probe_time)?)))
        .collect();
    let points: Vec<PointTime> = estimates.iter().map(|(p, t)| create_point_time(p, t)).collect();
    let axes: Vec<Axis> =
        Axis::iter_all(benchmark).filter(|axis| has_effect(benchmark, axis, &points)).collect();
    let targets: Vec<Target> = points.iter().map(|p| (p.point.clone(), p.time.0)).collect();
    let mut warnings = Warning::check_samples(benchmark, &estimates);
    let headroom = if warnings.is_empty() { HEADROOM_RATIO } else { NOISY_HEADROOM_RATIO };
    let overrides = list_override_targets(measurement);
    let fit_targets = |targets: &[Target]| {
        let line = fit_covering_line(benchmark, &axes, headroom, targets);
        raise_to_overrides(benchmark, line, headroom, targets, &overrides)
    };
    let line = fit_targets(&targets);

    let observe = |(point, (_, estimate)): (&PointTime, &(_, PointEstimate))| {
        let contention_error =
            if estimate.is_reliable { 0.0 } else { CONTENDED_RELATIVE_ERROR * point.time.0 as f64 };
        let error = contention_error.max(point.error.0 as f64);
        Observation { point: point.point.clone(), value: point.time.0, error }
    };
    let observations: Vec<_> = points.iter().zip(&estimates).map(observe).collect();
    warnings.extend(Warning::check_linearity(benchmark, Metric::Time, &line, &observations));
    TimeFit {
        line,
        error: estimate_standard_errors(benchmark, &points, fit_targets),
        points,
        warnings,
    }
}

fn create_point_time(result: &PointResult, estimate: &PointEstimate) -> PointTime {
    let picos = |nanos: f64| Picos((nanos * PICOS_PER_NANO).ceil() as u64);
    PointTime {
        point: result.point.clone(),
        time: picos(estimate.time),
        error: picos(estimate.error),
        samples: result.samples.len() as u32,
        uncontended_samples: estimate.uncontended_samples as u32,
    }
}

/// Whether the time increases along `axis`, with the other components at their maximum or at their
/// minimum. Next to a far more expensive component, only the latter shows it.
fn has_effect(benchmark: &Benchmark, axis: &Axis, points: &[PointTime]) -> bool {
    [benchmark.get_max_point(), benchmark.get_min_point()].iter().any(|others| {
        has_significant_increase(
            axis,
            &axis.select_points_at(others, points.iter().map(|point| (&point.point, point))),
        )
    })
}

/// Whether `series` has a significant positive slope, by inverse-variance weighted regression.
fn has_significant_increase(axis: &Axis, series: &[(u32, &PointTime)]) -> bool {
    let sum = |term: &dyn Fn(f64, f64) -> f64| -> f64 {
        let weighted = |(value, point): &(u32, &PointTime)| {
            let error = point.error.0.max(1) as f64;
            term(axis.normalize_value(*value), point.time.0 as f64) / (error * error)
        };
        series.iter().map(weighted).sum()
    };
    let weight = sum(&|_, _| 1.0);
    let (mean_position, mean) =
        (sum(&|position, _| position) / weight, sum(&|_, time| time) / weight);
    let squares = sum(&|position, _| (position - mean_position) * (position - mean_position));
    let increase = sum(&|position, time| (position - mean_position) * (time - mean)) / squares;
    series.len() > 1
        && increase > MIN_SLOPE_Z_SCORE / squares.sqrt()
        && increase > MIN_RELATIVE_INCREASE * mean
}

/// The covering line with the minimum squared relative excess, and slopes on `axes` only.
///
/// The optimum of a linear program jumps between vertices as noise moves its targets. This problem
/// has a unique optimum that is continuous in them.
fn fit_covering_line(
    benchmark: &Benchmark,
    axes: &[Axis],
    headroom: f64,
    targets: &[Target],
) -> Linear {
    let mut slopes = vec![0; benchmark.components.len()];
    if axes.is_empty() {
        return cover::fit_base(benchmark, &slopes, targets);
    }
    // The unknowns are the base and each slope times its maximum value, relative to `max_time`.
    let max_time = targets.iter().map(|(_, time)| *time).fold(1, u64::max) as f64;
    let relative = |(point, time): &Target| {
        let positions = axes.iter().map(|axis| f64::from(point[axis.index]) / f64::from(axis.high));
        let value = (*time as f64).max(PICOS_PER_NANO).min(max_time) / max_time;
        Row { terms: [1.0].into_iter().chain(positions).collect(), value }.scale_by(1.0 / value)
    };
    let rows: Vec<Row> = targets.iter().map(relative).collect();

    let size = axes.len() + 1;
    let unit = |i| (0..size).map(|j| if i == j { 1.0 } else { 0.0 }).collect();
    let non_negative = (0..size).map(|i| Row { terms: unit(i), value: 0.0 });
    let upper_limit = Row { terms: vec![1.0; size], value: 1.0 + headroom }.scale_by(-1.0);
    let constraints: Vec<Row> =
        rows.iter().cloned().chain(non_negative).chain([upper_limit]).collect();
    let mut start = vec![headroom / (size + 1) as f64; size];
    start[0] += 1.0;

    let solution = least_squares::solve_constrained(&rows, &constraints, start);
    for (axis, term) in axes.iter().zip(&solution[1..]) {
        slopes[axis.index] = (term * max_time / f64::from(axis.high)).ceil() as u64;
    }
    cover::fit_base(benchmark, &slopes, targets)
}

pub(super) fn list_override_targets(measurement: &Measurement) -> Vec<Target> {
    measurement.overrides.iter().map(|it| (it.point.clone(), Picos::from(it.time).0)).collect()
}

/// Refits `line` to `targets` and to the `overrides` above it, with a slope allowed on every axis.
/// An override below the line is only a lower limit: as a target it would pull the line down.
fn raise_to_overrides(
    benchmark: &Benchmark,
    line: Linear,
    headroom: f64,
    targets: &[Target],
    overrides: &[Target],
) -> Linear {
    let is_above =
        |(point, time): &&Target| *time > line.evaluate(benchmark.create_value_lookup(point));
    let above: Vec<Target> = overrides.iter().filter(is_above).cloned().collect();
    if above.is_empty() {
        return line;
    }
    let axes: Vec<Axis> = Axis::iter_all(benchmark).collect();
    let refit = fit_covering_line(benchmark, &axes, headroom, &[targets, &above].concat());
    cover::raise_base(benchmark, refit, overrides)
}

/// The standard deviation of each coefficient over refits in which every point is perturbed by plus
/// or minus its standard error.
fn estimate_standard_errors(
    benchmark: &Benchmark,
    points: &[PointTime],
    fit: impl Fn(&[Target]) -> Linear,
) -> Linear {
    if let [only] = points {
        return Linear { base: only.error.0, ..Linear::default() };
    }
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let mut perturb = |point: &PointTime| {
        let (time, error) = (point.time.0, point.error.0);
        let up = rng.random_bool(0.5);
        let time = if up { time.saturating_add(error) } else { time.saturating_sub(error) };
        (point.point.clone(), time)
    };
    let refit = |_| fit(&points.iter().map(&mut perturb).collect::<Vec<_>>());
    let lines: Vec<Linear> = (0..RESAMPLE_COUNT).map(refit).collect();
    let deviation = |term: &dyn Fn(&Linear) -> u64| {
        let terms: Vec<f64> = lines.iter().map(|line| term(line) as f64).collect();
        stats::compute_standard_deviation(&terms).unwrap_or_default().ceil() as u64
    };
    let slope = |name: &String| deviation(&|line| line.slopes.get(name).copied().unwrap_or(0));
    let slopes: Vec<u64> = benchmark.components.iter().map(|c| slope(&c.name)).collect();
    cover::create_line(benchmark, deviation(&|line| line.base), &slopes)
}
