//! Reduces samples to the statistic that becomes a weight.

use serde::Serialize;
use std::str::FromStr;
use weighbridge_model::stats;

/// Summary statistics, with the field names of the SDK's templates.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Stats {
    /// The sum.
    pub sum: u64,
    /// The minimum.
    pub min: u64,
    /// The maximum.
    pub max: u64,
    /// The mean.
    pub avg: u64,
    /// The median.
    pub median: u64,
    /// The standard deviation, to two decimals.
    pub stddev: f64,
    /// The 99th percentile.
    pub p99: u64,
    /// The 95th percentile.
    pub p95: u64,
    /// The 75th percentile.
    pub p75: u64,
}

impl Stats {
    /// Rounds each statistic but `stddev` up. `None` if `samples` is empty.
    pub fn from_samples(samples: &[f64]) -> Option<Self> {
        let sorted = stats::sort_values(samples);
        let get_percentile =
            |percent| stats::compute_percentile(&sorted, percent).map(|value| value.ceil() as u64);
        Some(Self {
            sum: samples.iter().sum::<f64>().ceil() as u64,
            min: get_percentile(0.0)?,
            max: get_percentile(100.0)?,
            avg: stats::compute_mean(samples)?.ceil() as u64,
            median: get_percentile(50.0)?,
            stddev: (stats::compute_standard_deviation(samples).unwrap_or(0.0) * 100.0).round()
                / 100.0,
            p99: get_percentile(99.0)?,
            p95: get_percentile(95.0)?,
            p75: get_percentile(75.0)?,
        })
    }
}

/// Which statistic becomes the weight. Templates see the SDK's names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Metric {
    /// `max`
    Maximum,
    /// `average`
    #[default]
    Average,
    /// `median`
    Median,
    /// `p99`
    P99Percentile,
    /// `p95`
    P95Percentile,
    /// `p75`
    P75Percentile,
}

/// A name that is not one of a [`Metric`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown metric {name:?}; the metrics are average, median, p75, p95, p99 and max")]
pub struct UnknownMetric {
    name: String,
}

impl FromStr for Metric {
    type Err = UnknownMetric;

    fn from_str(name: &str) -> Result<Self, UnknownMetric> {
        Ok(match name.to_lowercase().as_str() {
            "max" => Self::Maximum,
            "average" => Self::Average,
            "median" => Self::Median,
            "p99" => Self::P99Percentile,
            "p95" => Self::P95Percentile,
            "p75" => Self::P75Percentile,
            _ => return Err(UnknownMetric { name: name.into() }),
        })
    }
}

/// A weight is a statistic times `mul`, plus `add`. Templates see the SDK's names.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Rule {
    /// The statistic.
    #[serde(rename = "weight_metric")]
    pub metric: Metric,
    /// Positive and finite.
    #[serde(rename = "weight_mul")]
    pub mul: f64,
    /// In nanoseconds.
    #[serde(rename = "weight_add")]
    pub add: u64,
}

impl Rule {
    /// The weight, in the samples' unit.
    pub fn apply(&self, stats: &Stats) -> u64 {
        let statistic = match self.metric {
            Metric::Maximum => stats.max,
            Metric::Average => stats.avg,
            Metric::Median => stats.median,
            Metric::P99Percentile => stats.p99,
            Metric::P95Percentile => stats.p95,
            Metric::P75Percentile => stats.p75,
        };
        ((statistic as f64 * self.mul).ceil() as u64).saturating_add(self.add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_metric_is_multiplied_and_then_added_to() {
        let samples: Vec<f64> = (0..100).rev().map(f64::from).chain([1110.0]).collect();
        let stats = Stats::from_samples(&samples).unwrap();
        let expected =
            [("Average", 60), ("median", 50), ("p75", 75), ("p95", 95), ("p99", 99), ("max", 1110)];
        for (name, statistic) in expected {
            let rule = Rule { metric: name.parse().unwrap(), mul: 2.0, add: 7 };
            assert_eq!(rule.apply(&stats), statistic * 2 + 7, "{name}");
        }
        assert_eq!(Stats::from_samples(&[]), None);
    }
}
