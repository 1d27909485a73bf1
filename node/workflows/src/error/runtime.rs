//! Errors of loading a runtime.

use super::Error;
use std::{io, path::PathBuf};
use weighbridge_support::{Classify, ErrorKind};

/// A runtime or its genesis source cannot be loaded.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant and fields")]
pub enum RuntimeError {
    #[error("cannot read {}: {cause}", path.display())]
    ReadCode { path: PathBuf, cause: io::Error },
    #[error("{} is over {limit_mib} MiB", path.display())]
    CodeTooLarge { path: PathBuf, limit_mib: u64 },
    #[error("this build has no embedded runtime: give --runtime or --chain")]
    NoEmbeddedRuntime,
    #[error("{} is not a chain specification: {cause}", path.display())]
    InvalidChainSpec { path: PathBuf, cause: Box<Error> },
    #[error("--genesis-builder spec-genesis needs a specification: give --chain")]
    MissingChainSpec,
    #[error("--genesis-patch changes a genesis configuration, and a raw or empty state has none")]
    PatchWithoutConfig,
    #[error("{}: {cause}", path.display())]
    InvalidPatch { path: PathBuf, cause: Box<Error> },
    #[error("cannot load the runtime in {}: {cause}", path.display())]
    LoadFile { path: PathBuf, cause: Box<Error> },
    #[error("cannot load the embedded runtime: {cause}")]
    LoadEmbedded { cause: Box<Error> },
    #[error("--wasm-runtime-overrides {}: {cause}", directory.display())]
    ReadOverrides { directory: PathBuf, cause: io::Error },
    #[error("--wasm-runtime-overrides {}: {file_count} files hold {identity}", directory.display())]
    AmbiguousOverride { directory: PathBuf, file_count: usize, identity: String },
}

impl Classify for RuntimeError {
    fn get_kind(&self) -> ErrorKind {
        match self {
            Self::LoadFile { cause, .. } | Self::LoadEmbedded { cause } => cause.get_kind(),
            _ => ErrorKind::InvalidInput,
        }
    }
}
