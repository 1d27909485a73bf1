//! Errors of the pallet, overhead and extrinsic workflows.

use super::Error;
use std::path::PathBuf;
use weighbridge_support::{Classify, ErrorKind};

/// A measurement cannot start.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant and fields")]
pub enum MeasurementError {
    #[error(
        "a debug build times host functions many times too high, so it gives no weights: \
         measure with a release build"
    )]
    DebugBuild,
    #[error("--weight-path {} is not a directory", path.display())]
    WeightPathNotDirectory { path: PathBuf },
    #[error("cannot build blocks: {cause}")]
    CreateChain { cause: Box<Error> },
    #[error("--call is not hexadecimal: {cause}")]
    CallNotHexadecimal { cause: hex::FromHexError },
    #[error("cannot use --call: {cause}")]
    InvalidCall { cause: Box<Error> },
    #[error("the known calls of this runtime are {}; --call takes any other", known_calls.join(", "))]
    UnknownCall { known_calls: Vec<String> },
}

impl Classify for MeasurementError {
    fn get_kind(&self) -> ErrorKind {
        match self {
            Self::CreateChain { cause } | Self::InvalidCall { cause } => cause.get_kind(),
            Self::DebugBuild
            | Self::WeightPathNotDirectory { .. }
            | Self::CallNotHexadecimal { .. }
            | Self::UnknownCall { .. } => ErrorKind::InvalidInput,
        }
    }
}
