//! The errors of `merge`.

use super::Error;
use std::path::PathBuf;
use weighbridge_support::{Classify, ErrorKind};

const SPLIT_REMEDY: &str = "run every shard with the same config and the same stored results";

/// The shards are incomplete, or are not from one run.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant and fields")]
pub enum MergeError {
    #[error("there is no directory {}", path.display())]
    MissingDirectory { path: PathBuf },
    #[error("found no shards; `weights regenerate --shard K/N` writes them")]
    NoShards,
    #[error("found no shards of {name:?}; --only leaves it out")]
    NoShardsOfRuntime { name: String },
    #[error("cannot merge the shards of {name:?}: {cause}")]
    InRuntime { name: String, cause: Box<Error> },
    #[error(
        "the {property} differs: {:?} in {}, {:?} in {}",
        values[0], directories[0].display(), values[1], directories[1].display()
    )]
    PropertyMismatch { property: &'static str, values: [String; 2], directories: [PathBuf; 2] },
    #[error("shard {index}/{count} is missing")]
    MissingShard { index: usize, count: usize },
    #[error("shard {index}/{count} is there more than once")]
    DuplicateShard { index: usize, count: usize },
    #[error("they measured runtime {measured}, but the config's is {configured}")]
    RuntimeMismatch { measured: String, configured: String },
    #[error("they measured another preset or genesis patch")]
    GenesisMismatch,
    #[error("the machine of shard {shard} differs: {mismatch}")]
    HostMismatch { shard: String, mismatch: String },
    #[error("{benchmark} is in {shard_count} shards; {SPLIT_REMEDY}")]
    BenchmarkCount { benchmark: String, shard_count: usize },
    #[error("they contain benchmarks that the config excludes; {SPLIT_REMEDY}")]
    ExcludedBenchmarks,
}

impl Classify for MergeError {
    fn get_kind(&self) -> ErrorKind {
        match self {
            Self::InRuntime { cause, .. } => cause.get_kind(),
            _ => ErrorKind::InvalidInput,
        }
    }
}
