//! Errors of saving a run's progress.

use std::{io, path::PathBuf};
use weighbridge_support::{Classify, ErrorKind};

/// Checkpoints cannot be saved.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant and fields")]
pub enum CheckpointError {
    #[error("cannot write to {}: {cause}", directory.display())]
    Write { directory: PathBuf, cause: io::Error },
    #[error("the cache is unavailable")]
    CacheUnavailable,
}

impl Classify for CheckpointError {
    fn get_kind(&self) -> ErrorKind {
        ErrorKind::Execution
    }
}
