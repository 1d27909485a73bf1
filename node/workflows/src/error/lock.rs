//! Errors of locking directories.

use std::{io, path::PathBuf};
use weighbridge_support::{Classify, ErrorKind};

/// A directory cannot be locked.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant and fields")]
pub enum LockError {
    #[error("cannot create {}: {cause}", directory.display())]
    CreateDirectory { directory: PathBuf, cause: io::Error },
    #[error("cannot lock {}: {cause}", directory.display())]
    Acquire { directory: PathBuf, cause: io::Error },
    #[error("another run is using {}", directory.display())]
    AlreadyLocked { directory: PathBuf },
}

impl Classify for LockError {
    fn get_kind(&self) -> ErrorKind {
        match self {
            // Locks are acquired before measuring, so these report an unusable output path.
            Self::CreateDirectory { .. } | Self::AlreadyLocked { .. } => ErrorKind::InvalidInput,
            Self::Acquire { .. } => ErrorKind::Execution,
        }
    }
}
