//! The errors of `pack`.

use std::{io, path::PathBuf};
use weighbridge_support::{Classify, ErrorKind};

/// A file cannot be added to a pack.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant and fields")]
pub enum PackError {
    #[error("cannot copy {} into the pack: {cause}", path.display())]
    Copy { path: PathBuf, cause: io::Error },
    #[error("cannot find the path of this executable: {0}")]
    ExecutablePath(io::Error),
}

impl Classify for PackError {
    fn get_kind(&self) -> ErrorKind {
        ErrorKind::Execution
    }
}
