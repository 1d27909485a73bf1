//! Measures the benchmarks whose work changed, and updates the weight files of weighbridge.toml.

mod collected;
pub(crate) mod constant_paths;
pub(crate) mod constants;
mod constants_record;
mod contention;
pub(crate) mod file_comparison;
mod measure;
pub(crate) mod modules;
pub(crate) mod publish;
pub(crate) mod render;
mod review;
pub(crate) mod serialization;
pub(crate) mod shard;
pub(crate) mod staleness;
pub(crate) mod target;
mod workflow;

pub(crate) use collected::CollectedResults;
pub use publish::PublishOptions;
pub use review::RuntimeReview;
pub use shard::{ParseShardError, Shard};
pub use workflow::{
    RegenerateOptions, ShardOutcome, SmokeTestOutcome, measure_shard, regenerate_weights,
    run_smoke_test,
};
