//! Warnings about the reliability of a formula.

use super::shape::{Curve, Observation, Shape};
use crate::estimate::PointEstimate;
use crate::{Benchmark, Linear, Picos, PointResult, stats};
use serde::{Deserialize, Serialize};
use std::fmt;

/// Maximum relative standard error without a warning. Above it, two runs may differ by over 5%.
const MAX_RELATIVE_ERROR: f64 = 0.05;

/// Minimum sample count for the bimodality test, which needs a quarter of them in each mode.
const MIN_BIMODAL_SAMPLES: usize = 16;

/// Minimum distance between two modes: as a fraction of the median, and in their own deviations.
const MIN_MODE_DISTANCE_RATIO: f64 = 0.15;
const MIN_MODE_DISTANCE_DEVIATIONS: f64 = 3.0;

/// Maximum relative overcharge without a warning.
const MAX_OVERCHARGE_RATIO: f64 = 0.25;

/// A part of a weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    /// In picoseconds.
    Time,
    /// Database reads.
    Reads,
    /// Database writes.
    Writes,
}

/// A warning about a formula. Each `at` is a formatted point, empty without components.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Warning {
    /// A point estimate has a large standard error.
    Noisy {
        /// The least precise point.
        at: String,
        /// Its standard error, as a percentage.
        percent: u32,
    },
    /// Too few samples were uncontended, so the higher median is used.
    #[serde(rename = "disturbed")]
    Contended {
        /// The number of affected points.
        points: u32,
        /// The number of timed points.
        of: u32,
    },
    /// The samples are bimodal, so their median may fall in either mode.
    TwoModes {
        /// The point.
        at: String,
        /// The median of the faster group.
        fast: Picos,
        /// The median of the slower group.
        slow: Picos,
    },
    /// The cost is non-linear, so the covering formula overcharges at some point.
    NotLinear {
        /// The affected part of the weight.
        metric: Metric,
        /// The shape that fits the cost better.
        shape: Shape,
        /// The point with the maximum overcharge.
        at: String,
        /// The formula's value at that point.
        charged: u64,
        /// The measured value at that point.
        measured: u64,
    },
}

impl Warning {
    /// A short label for the kind of warning.
    pub fn get_label(&self) -> &'static str {
        match self {
            Self::Noisy { .. } => "noisy",
            Self::Contended { .. } => "disturbed",
            Self::TwoModes { .. } => "two modes",
            Self::NotLinear { .. } => "not linear",
        }
    }

    pub(super) fn check_samples(
        benchmark: &Benchmark,
        points: &[(&PointResult, PointEstimate)],
    ) -> Vec<Self> {
        let errors =
            points.iter().map(|(result, estimate)| (result, estimate.get_relative_error()));
        let worst = errors
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .filter(|(_, error)| *error > MAX_RELATIVE_ERROR);
        let noisy = worst.map(|(result, error)| Self::Noisy {
            at: benchmark.format_point(&result.point),
            percent: (error * 100.0).round() as u32,
        });
        let contended_count =
            points.iter().filter(|(_, estimate)| !estimate.is_reliable).count() as u32;
        let contended = Self::Contended { points: contended_count, of: points.len() as u32 };
        let two_modes = points.iter().rev().find_map(|(result, estimate)| {
            let (fast, slow) = find_two_modes(estimate)?;
            Some(Self::TwoModes { at: benchmark.format_point(&result.point), fast, slow })
        });
        [noisy, (contended_count > 0).then_some(contended), two_modes]
            .into_iter()
            .flatten()
            .collect()
    }

    pub(super) fn check_linearity(
        benchmark: &Benchmark,
        metric: Metric,
        line: &Linear,
        observations: &[Observation],
    ) -> Option<Self> {
        let curve = Curve::new(benchmark, observations);
        let charge = |o: &Observation| line.evaluate(benchmark.create_value_lookup(&o.point));
        let overcharge =
            |o: &Observation| curve.normalize_residual(o, charge(o) as f64 - o.value as f64);
        let ratio = |o: &Observation| charge(o) as f64 / o.value.max(1) as f64;
        let significant = observations.iter().filter(|o| overcharge(o) > MAX_OVERCHARGE_RATIO);
        let worst = significant.max_by(|a, b| ratio(a).total_cmp(&ratio(b)))?;
        let shape = curve.classify_shape();
        // Rounding a slope to picoseconds is negligible, so this excess is another point's noise.
        (metric != Metric::Time || shape != Shape::Fraction).then(|| Self::NotLinear {
            metric,
            shape,
            at: benchmark.format_point(&worst.point),
            charged: charge(worst),
            measured: worst.value,
        })
    }
}

/// The medians of the two modes, if the largest distance between consecutive samples in the
/// interquartile range separates them.
fn find_two_modes(estimate: &PointEstimate) -> Option<(Picos, Picos)> {
    let times = stats::sort_values(&estimate.sample_times);
    if times.len() < MIN_BIMODAL_SAMPLES {
        return None;
    }
    let distance = |split: usize| times[split] - times[split - 1];
    let quarter = times.len() / 4;
    let split =
        (quarter..=times.len() - quarter).max_by(|a, b| distance(*a).total_cmp(&distance(*b)))?;
    let (fast, slow) = times.split_at(split);
    let deviation = stats::compute_scaled_mad(fast)?.max(stats::compute_scaled_mad(slow)?);
    let picos = |times| stats::compute_median(times).map(|nanos| crate::Nanos(nanos as u64).into());
    let is_bimodal = distance(split)
        > (MIN_MODE_DISTANCE_RATIO * estimate.time).max(MIN_MODE_DISTANCE_DEVIATIONS * deviation);
    picos(fast).zip(picos(slow)).filter(|_| is_bimodal)
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let format_location =
            |at: &str| if at.is_empty() { String::new() } else { format!(" at {at}") };
        write!(f, "{}: ", self.get_label())?;
        match self {
            Self::Noisy { at, percent } => write!(
                f,
                "the time{} has a standard error of {percent}%; more samples would narrow it",
                format_location(at)
            ),
            Self::Contended { points, of } => write!(
                f,
                "too few uncontended samples at {points} of {of} points, so the higher median is used; \
                 measure again on an idle machine"
            ),
            Self::TwoModes { at, fast, slow } => write!(
                f,
                "samples{} take either {fast} or {slow}; another run may settle on either",
                format_location(at)
            ),
            Self::NotLinear { metric, shape, at, charged, measured } => {
                let (subject, format_value): (_, fn(u64) -> String) = match metric {
                    Metric::Time => ("time follows", |picos| Picos(picos).to_string()),
                    Metric::Reads => ("reads follow", |count| count.to_string()),
                    Metric::Writes => ("writes follow", |count| count.to_string()),
                };
                let (charged, measured) = (format_value(*charged), format_value(*measured));
                let location = format_location(at);
                write!(
                    f,
                    "{subject} {shape}; the formula charges {charged} for {measured}{location}"
                )
            }
        }
    }
}
