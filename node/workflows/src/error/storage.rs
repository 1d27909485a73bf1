//! The errors of the storage workflows.

use std::path::PathBuf;
use weighbridge_support::{Classify, ErrorKind};

/// An error of the storage workflows.
#[derive(Debug, thiserror::Error)]
pub enum StorageError {
    /// The timings of several databases would go to one file.
    #[error("--json-{operation}-path must be a directory when two databases are measured")]
    JsonPathNotDirectory {
        /// `read` or `write`.
        operation: &'static str,
    },
    /// Two output files have the same path.
    #[error("two outputs would both be written to {}", path.display())]
    DuplicateOutput {
        /// The shared path.
        path: PathBuf,
    },
    /// The file that selects a node's chain has no `id`.
    #[error("{path} is not a chain specification: {cause}")]
    InvalidChainSpecification {
        /// The value of `--chain`.
        path: String,
        /// The parse error.
        cause: serde_json::Error,
    },
    /// The runtime in a node's database cannot report its state version.
    #[error("give --state-version, because `:code` in {database} cannot be loaded: {cause}")]
    UnknownStateVersion {
        /// The kind and the directory of the database.
        database: String,
        /// The error of loading the runtime.
        cause: Box<super::Error>,
    },
}

impl Classify for StorageError {
    fn get_kind(&self) -> ErrorKind {
        match self {
            Self::UnknownStateVersion { cause, .. } => cause.get_kind(),
            Self::JsonPathNotDirectory { .. }
            | Self::DuplicateOutput { .. }
            | Self::InvalidChainSpecification { .. } => ErrorKind::InvalidInput,
        }
    }
}
