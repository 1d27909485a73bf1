//! What the tests of `benchmark pallet` share: its command line, and its JSON as users read it.

use crate::support::{Run, node};
use serde::Deserialize;
use weighbridge_model::{Fit, Linear};

/// The least sampling, for tests that are not about sampling.
pub const QUICK: &[&str] = &["--steps", "2", "--repeat", "1"];

/// Runs `benchmark pallet` with each group of arguments in turn.
#[track_caller]
pub fn pallet(groups: &[&[&str]]) -> Run {
    node(&[&["benchmark", "pallet"], groups.concat().as_slice()].concat())
}

/// Selects calibration benchmarks, separated by commas.
pub fn calibration(names: &str) -> [&str; 5] {
    ["--pallet", "pallet_calibration", "--extra", "--extrinsic", names]
}

/// The results of a run that must succeed.
pub struct Report(pub Vec<Weighed>);

impl Report {
    #[track_caller]
    pub fn of(groups: &[&[&str]]) -> Self {
        Self::parse(&pallet(&[&groups.concat(), &["--json"]]).expect(0).stdout)
    }

    #[track_caller]
    pub fn parse(json: &str) -> Self {
        Self(serde_json::from_str(json).expect("results as JSON"))
    }

    #[track_caller]
    pub fn get(&self, name: &str) -> &Weighed {
        self.0.iter().find(|it| it.benchmark == name).unwrap_or_else(|| panic!("no {name}"))
    }
}

/// One benchmark's result.
#[derive(Debug, Deserialize)]
pub struct Weighed {
    pub benchmark: String,
    pub time_results: Vec<Row>,
    pub db_results: Vec<Row>,
    pub fit: Option<Fit>,
}

impl Weighed {
    #[track_caller]
    pub fn fit(&self) -> &Fit {
        self.fit.as_ref().expect("a formula")
    }

    /// In nanoseconds. Neighbours only ever add time, so the least is the figure to compare.
    #[track_caller]
    pub fn fastest_at(&self, point: &[u32]) -> f64 {
        let rows = self.time_results.iter().filter(|row| row.point() == point);
        rows.map(|row| row.extrinsic_time).min().expect("a sample there") as f64
    }
}

/// One sample, or one point's counts.
#[derive(Debug, Deserialize)]
pub struct Row {
    pub components: Vec<(String, u32)>,
    pub extrinsic_time: u64,
    pub reads: u32,
    pub writes: u32,
    pub proof_size: u64,
}

impl Row {
    pub fn point(&self) -> Vec<u32> {
        self.components.iter().map(|(_, value)| *value).collect()
    }
}

/// A calibration benchmark's formula at a point. Its components are `n`, then `m`.
pub fn at(line: &Linear, point: &[u32]) -> u64 {
    line.at(|name| point[usize::from(name == "m")])
}

/// `base + slope * n`, as a fit states it.
pub fn line(base: u64, slope: u64) -> Linear {
    Linear { base, slopes: (slope > 0).then(|| ("n".into(), slope)).into_iter().collect() }
}
