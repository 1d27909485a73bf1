//! The SDK's regression estimators, for `--output-analysis`.

use crate::{Error, Result, dispatch::to_parameters};
use frame_benchmarking::{Analysis, BenchmarkResult, BenchmarkSelector};
use weighbridge_model::{Benchmark, Linear, PointResult};

/// A regression method of the SDK.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Estimator {
    /// Least squares over each point's middle half.
    MinSquares,
    /// The median of the slopes between pairs of samples.
    MedianSlopes,
    /// The greater of the two, term by term.
    Max,
}

/// In picoseconds.
pub struct Estimate {
    /// The time.
    pub time: Linear,
    /// The standard error of each slope, where the estimator gives one.
    pub error: Linear,
}

impl Estimator {
    /// The name that flags and stored results use.
    pub fn get_name(self) -> &'static str {
        match self {
            Self::MinSquares => "min-squares",
            Self::MedianSlopes => "median-slopes",
            Self::Max => "max",
        }
    }

    /// The inverse of [`Self::get_name`], in any letter case and with `_` for `-`.
    pub fn from_name(name: &str) -> Option<Self> {
        let name = name.replace('_', "-");
        let all = [Self::MinSquares, Self::MedianSlopes, Self::Max];
        all.into_iter().find(|estimator| estimator.get_name().eq_ignore_ascii_case(&name))
    }

    /// The time of `benchmark` by this estimator.
    pub fn estimate_time(self, benchmark: &Benchmark, points: &[PointResult]) -> Result<Estimate> {
        // The SDK cannot give a slope to a component that has one value.
        let varies =
            |index: &usize| points.iter().any(|it| it.point[*index] != points[0].point[*index]);
        let varying: Vec<usize> = (0..benchmark.components.len()).filter(varies).collect();
        let names: Vec<String> =
            varying.iter().map(|&index| benchmark.components[index].name.clone()).collect();
        let mut results = Vec::new();
        for point in points {
            let values: Vec<u32> = varying.iter().map(|&index| point.point[index]).collect();
            let components = to_parameters(&names, &values).map_err(Error::Job)?;
            results.extend(point.samples.iter().map(|sample| BenchmarkResult {
                components: components.clone(),
                extrinsic_time: sample.time.0.into(),
                ..Default::default()
            }));
        }
        let estimate = match self {
            Self::MinSquares => Analysis::min_squares_iqr,
            Self::MedianSlopes => Analysis::median_slopes,
            Self::Max => Analysis::max,
        };
        let analysis = estimate(&results, BenchmarkSelector::ExtrinsicTime).map_err(|cause| {
            Error::Estimate { benchmark: benchmark.id.clone(), cause: cause.to_string() }
        })?;
        let linear = |base: u128, slopes: &[u128]| Linear {
            base: saturate_to_u64(base),
            slopes: (names.iter().cloned())
                .zip(slopes.iter().copied().map(saturate_to_u64))
                .filter(|(_, slope)| *slope > 0)
                .collect(),
        };
        Ok(Estimate {
            time: linear(analysis.base, &analysis.slopes),
            error: linear(0, analysis.errors.as_deref().unwrap_or_default()),
        })
    }
}

fn saturate_to_u64(value: u128) -> u64 {
    value.try_into().unwrap_or(u64::MAX)
}
