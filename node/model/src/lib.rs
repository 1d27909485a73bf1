//! Chooses the points to sample and fits formulas that cover them. No IO, no executor.

mod axis;
mod benchmark;
mod cover;
mod estimate;
mod fingerprint;
mod fit;
mod formula;
mod interval;
pub mod limits;
mod measure;
pub mod proof;
mod results;
mod sampling;
pub mod stats;
mod storage;
mod units;

pub use benchmark::*;
pub use estimate::{BASELINE_PROBE_PERCENTILE, CONTENTION_THRESHOLD};
pub use fingerprint::*;
pub use fit::*;
pub use formula::*;
pub use measure::*;
pub use results::*;
pub use sampling::*;
pub use storage::*;
pub use units::*;
