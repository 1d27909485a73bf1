//! The errors of `init`.

use std::path::PathBuf;
use weighbridge_support::{Classify, ErrorKind};

/// The paths given to `init` cannot be used.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant and fields")]
pub enum InitError {
    #[error("{} exists already", path.display())]
    ConfigExists { path: PathBuf },
    #[error("{} is not a directory", path.display())]
    NotADirectory { path: PathBuf },
}

impl Classify for InitError {
    fn get_kind(&self) -> ErrorKind {
        ErrorKind::InvalidInput
    }
}
