//! Fits formulas that cover a benchmark's raw result. `docs/method.md` has the rationale.

mod least_squares;
mod shape;
mod storage;
mod time;
mod warning;

pub use shape::Shape;
pub use time::PointTime;
pub use warning::{Metric, Warning};

use crate::cover;
use crate::proof::ProofSettings;
use crate::{Counts, Formula, Linear, Measurement, Nanos, Outcome, Picos, PointResult};
use serde::{Deserialize, Serialize};

/// The inputs of a fit besides the measurement.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct FitSettings {
    /// The state that proofs are bounded in.
    pub proof: ProofSettings,
}

/// A benchmark's weight formula and its uncertainty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fit {
    /// The weight.
    pub formula: Formula,
    /// The standard errors of the time's base and slopes, in picoseconds.
    pub time_error: Linear,
    /// The fastest sample.
    pub minimum_time: Nanos,
    /// A line over the proof sizes recorded in the benchmark's own small state.
    pub measured_proof: Linear,
    /// Each timed point, in ascending order.
    pub times: Vec<PointTime>,
    /// Warnings about the formula's reliability.
    #[serde(rename = "doubts")]
    pub warnings: Vec<Warning>,
}

impl Fit {
    /// Replaces the time formula with another estimator's, and removes the non-linearity warning
    /// about the replaced one.
    #[must_use]
    pub fn with_time(mut self, time: Linear, error: Linear) -> Self {
        self.formula.time = time;
        self.time_error = error;
        self.warnings
            .retain(|warning| !matches!(warning, Warning::NotLinear { metric: Metric::Time, .. }));
        self
    }

    /// The relative standard error at the slowest point.
    pub fn get_relative_error(&self) -> f64 {
        let slowest = self.times.iter().max_by_key(|point| point.time);
        slowest.map_or(0.0, |point| point.error.0 as f64 / point.time.0.max(1) as f64)
    }
}

impl Measurement {
    /// Another estimator's `time`, with its base raised as far as is needed to cover `overrides`.
    pub fn cover_overrides(&self, time: Linear) -> Linear {
        cover::raise_base(&self.benchmark, time, &time::list_override_targets(self))
    }
}

/// The weight of a measured benchmark; `None` if it was skipped or failed. The same input gives
/// the same result on every machine.
pub fn fit_measurement(measurement: &Measurement, settings: &FitSettings) -> Option<Fit> {
    match &measurement.outcome {
        Outcome::Measured(points) => fit_points(measurement, points, settings),
        Outcome::Override { time, counts } => Some(fit_override(*time, counts)),
        Outcome::Weightless => Some(Fit::default()),
        Outcome::Skip | Outcome::Failed(_) => None,
    }
}

fn fit_points(
    measurement: &Measurement,
    points: &[PointResult],
    settings: &FitSettings,
) -> Option<Fit> {
    let benchmark = &measurement.benchmark;
    // Only an edited results file can be malformed, and it must not produce a weight.
    let overridden = measurement.overrides.iter().map(|it| &it.point);
    let mut all_points = points.iter().map(|it| &it.point).chain(overridden);
    let is_well_formed = all_points.all(|point| point.len() == benchmark.components.len())
        && points.iter().any(|point| point.counts.is_some());
    if !is_well_formed || measurement.find_failure().is_some() {
        return None;
    }
    let minimum_time = points.iter().flat_map(|p| &p.samples).map(|sample| sample.time).min()?;
    let time = time::fit_time(measurement, points);
    let storage = storage::fit_storage(measurement, points, &settings.proof);
    Some(Fit {
        formula: Formula {
            time: time.line,
            reads: storage.reads,
            writes: storage.writes,
            proof: storage.proof,
        },
        time_error: time.error,
        minimum_time,
        measured_proof: storage.measured_proof,
        times: time.points,
        warnings: [time.warnings, storage.warnings].concat(),
    })
}

fn fit_override(time: Nanos, counts: &Counts) -> Fit {
    let constant = |base: u64| Linear { base, ..Linear::default() };
    Fit {
        formula: Formula {
            time: constant(Picos::from(time).0),
            reads: constant(counts.reads.into()),
            writes: constant(counts.writes.into()),
            proof: constant(counts.proof_size.into()),
        },
        minimum_time: time,
        measured_proof: constant(counts.proof_size.into()),
        ..Fit::default()
    }
}
