//! The errors of this crate.

use std::{io, path::PathBuf};
use weighbridge_support::{Classify, ErrorKind};

/// A state cannot be parsed, built or read.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant and fields")]
pub enum Error {
    #[error("{0}")]
    InvalidChainSpec(serde_json::Error),
    #[error("its state has no `:code`")]
    MissingCode,
    #[error("the genesis patch has {length} bytes, over the limit of {limit} bytes")]
    PatchTooLarge { length: usize, limit: u64 },
    #[error("the genesis patch is not a JSON object: {0}")]
    InvalidPatch(serde_json::Error),
    #[error("the genesis configuration is not valid JSON: {0}")]
    InvalidConfig(serde_json::Error),
    #[error(
        "genesis nests too deep: more than the limit of {max_key_count} keys share their first \
         {prefix_length} bytes"
    )]
    TrieTooDeep { max_key_count: usize, prefix_length: usize },
    #[error("cannot read {}: {cause}", path.display())]
    ReadSnapshot { path: PathBuf, cause: io::Error },
    #[error("cannot decode the state in {}: {cause}", path.display())]
    DecodeSnapshot { path: PathBuf, cause: codec::Error },
}

impl Classify for Error {
    fn get_kind(&self) -> ErrorKind {
        match self {
            Self::ReadSnapshot { .. } | Self::DecodeSnapshot { .. } => ErrorKind::Execution,
            _ => ErrorKind::InvalidInput,
        }
    }
}
