//! The errors of `regenerate`, and of the stored files that `merge` and `stale` share with it.

use std::path::PathBuf;
use weighbridge_support::{Classify, ErrorKind};

/// A regeneration cannot start, or its stored files cannot be used.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant and fields")]
pub enum RegenerateError {
    #[error(
        "this machine {mismatch}.\nWeights from a faster machine under-charge on the baseline. \
         Measure on one that matches, or pass --allow-other-host"
    )]
    HostMismatch { mismatch: String },
    #[error("the config excludes every benchmark")]
    NoBenchmarks,
    #[error("runtimes {first:?} and {second:?} would both write {}", path.display())]
    OutputCollision { first: String, second: String, path: PathBuf },
    #[error("there is no {}; `weights regenerate` writes it", path.display())]
    MissingResults { path: PathBuf },
    #[error("cannot use {} (delete it to measure again): {cause}", path.display())]
    InvalidConstantsRecord { path: PathBuf, cause: serde_json::Error },
    #[error("{} does not describe a shard: {cause}", path.display())]
    InvalidManifest { path: PathBuf, cause: serde_json::Error },
    #[error("{} is from a later release: it has version {version}", path.display())]
    UnsupportedVersion { path: PathBuf, version: u32 },
    #[error("cannot serialize {object} as JSON: {cause}")]
    Serialize { object: &'static str, cause: serde_json::Error },
}

impl Classify for RegenerateError {
    fn get_kind(&self) -> ErrorKind {
        match self {
            Self::Serialize { .. } => ErrorKind::Execution,
            _ => ErrorKind::InvalidInput,
        }
    }
}
