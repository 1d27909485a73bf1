//! Weight functions, read from Rust files of any generation.

mod arithmetic;
mod comments;
mod error;
mod eval;
mod files;
mod items;
mod macros;
#[cfg(test)]
mod tests;

pub use files::{FILE_LIMIT, is_results, is_rust, is_skipped};

use arithmetic::{add_linear, scale_linear};
use serde::Serialize;
use std::collections::BTreeMap;
use weighbridge_model::{Formula, Linear, Point};

/// Each component's value, by name.
pub type Values = BTreeMap<String, u32>;

/// Evaluates `linear` at `values`. A missing component counts as zero.
pub fn evaluate_linear(linear: &Linear, values: &Values) -> u64 {
    linear.evaluate(|name| values.get(name).copied().unwrap_or(0))
}

/// The time of database operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct DbWeight {
    /// Picoseconds for one read.
    pub read: u64,
    /// Picoseconds for one write.
    pub write: u64,
}

impl Default for DbWeight {
    /// FRAME's `RocksDbWeight`.
    fn default() -> Self {
        Self { read: 25_000_000, write: 100_000_000 }
    }
}

impl DbWeight {
    /// A formula's time with its reads and writes.
    pub fn compute_total_time(&self, formula: &Formula) -> Linear {
        let (reads, writes) =
            (scale_linear(&formula.reads, self.read), scale_linear(&formula.writes, self.write));
        add_linear(&formula.time, &add_linear(&reads, &writes))
    }
}

/// A parameter of a weight function.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Parameter {
    /// Without a leading underscore.
    pub name: String,
    /// Its minimum and maximum, if the file states them.
    pub range: Option<(u32, u32)>,
}

/// What a weight function charges.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cost {
    /// A linear function of its parameters.
    Formula(Formula),
    /// `Weight::MAX`: the call is disabled on purpose.
    Max,
    /// It cannot be evaluated.
    Unknown {
        /// The evaluation error.
        reason: String,
        /// Its tokens and a hash of the file's other definitions, to detect changes.
        code: String,
    },
    /// Its benchmark failed. Only raw results record that.
    Failed {
        /// The point and the benchmark's error message.
        reason: String,
    },
}

/// Whether a time is `Weight::MAX`, which a benchmark can state only in whole nanoseconds.
pub fn is_max(picos: u64) -> bool {
    picos > u64::MAX - 1_000
}

impl From<Formula> for Cost {
    fn from(formula: Formula) -> Self {
        // An override of `Weight::MAX` passes through nanoseconds, which rounds it down.
        if is_max(formula.time.base) { Self::Max } else { Self::Formula(formula) }
    }
}

/// The accesses to one storage item.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct StorageAccess {
    /// The item.
    pub name: String,
    /// Keys read.
    pub reads: u64,
    /// Keys written.
    pub writes: u64,
}

/// The measurements at one point, summarized for charts.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SampledPoint {
    /// The component values.
    pub at: Point,
    /// The uncontended point estimate, in nanoseconds; absent if the point was not timed.
    pub time: Option<u64>,
    /// The sample count.
    pub taken: usize,
    /// Samples at evenly spaced ranks, including the minimum and maximum, in nanoseconds.
    pub samples: Vec<u64>,
    /// p50, p90, p95 and p99 of all samples, in nanoseconds.
    pub percentiles: Vec<u64>,
    /// Reads, writes and bytes of proof; absent where only the time was taken.
    pub counts: Option<[u32; 3]>,
}

/// The recorded measurement behind a weight function.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Measured {
    /// The storage that it touched.
    pub storage: Vec<StorageAccess>,
    /// The maximum reads and the maximum writes of any single point.
    pub accesses: (u64, u64),
    /// The measured proof, unless some of it is ignored on purpose.
    pub proof: Option<Linear>,
    /// The minimum sample in picoseconds; absent if the all-minimum point was not timed.
    pub minimum_time: Option<u64>,
    /// The standard errors of the time's terms, in picoseconds.
    pub time_error: Linear,
    /// The standard error of the whole time, as a fraction of it.
    pub uncertainty: Option<f64>,
    /// The warnings of the fit.
    pub warnings: Vec<String>,
    /// The measured points. Empty unless it comes from raw results.
    pub points: Vec<SampledPoint>,
}

impl Measured {
    /// The standard error of `time` at a point, in picoseconds.
    pub fn compute_error(&self, time: &Linear, values: &Values) -> f64 {
        let whole = self.uncertainty.unwrap_or(0.0) * evaluate_linear(time, values) as f64;
        whole.max(evaluate_linear(&self.time_error, values) as f64)
    }
}

/// A function or constant that gives a weight.
#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    /// Unique in its file.
    pub name: String,
    /// Its integer parameters, in order.
    pub parameters: Vec<Parameter>,
    /// The weight that it returns.
    pub cost: Cost,
    /// The recorded measurement.
    pub measured: Measured,
    /// Whether it came from a benchmark, according to its comments or its file's header.
    pub is_generated: bool,
}

impl Function {
    /// Its formula, if it has one.
    pub fn get_formula(&self) -> Option<&Formula> {
        match &self.cost {
            Cost::Formula(formula) => Some(formula),
            _ => None,
        }
    }
}

/// One weight file, or one pallet's raw results.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct File {
    /// Its path below the directory that was read, without `.rs`.
    pub module: String,
    /// The pallet that its header names.
    pub pallet: Option<String>,
    /// The processor that its header names.
    pub cpu: Option<String>,
    /// In the file's order.
    pub functions: Vec<Function>,
    /// The read or parse error, if any.
    pub error: Option<String>,
    /// Whether the error is that the file is valid Rust without its content.
    pub is_truncated: bool,
}

/// A set of weight files.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Weights {
    /// By module. Files without weights are left out.
    pub files: Vec<File>,
}

impl Weights {
    /// Each function with its file.
    pub fn iter_functions(&self) -> impl Iterator<Item = (&File, &Function)> {
        self.files.iter().flat_map(|file| file.functions.iter().map(move |f| (file, f)))
    }
}
