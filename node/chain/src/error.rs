//! The errors of this crate.

use crate::{MetadataError, inherents::SUPPORTED_INHERENTS, signer::Scheme};
use weighbridge_support::{Classify, ErrorKind};

/// A block cannot be built or executed, or the runtime cannot be queried.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the message of each variant documents it and its fields")]
pub enum Error {
    #[error(transparent)]
    Engine(#[from] weighbridge_engine::Error),
    #[error(transparent)]
    Metadata(#[from] MetadataError),
    #[error("--para-id is for a parachain, and this runtime is not one")]
    NotAParachain,
    #[error("cannot sign with {scheme:?}: {cause}")]
    UnsupportedScheme { scheme: Scheme, cause: MetadataError },
    #[error("cannot endow //Alice; do so in genesis: {0}")]
    Endow(MetadataError),
    #[error("the runtime cannot start a block: {0}")]
    InitializeBlock(weighbridge_engine::Error),
    #[error("an inherent cannot be filled ({SUPPORTED_INHERENTS}): {0}")]
    CreateInherents(weighbridge_engine::Error),
    #[error("the inherent {pallet}::{name} fails: {cause}")]
    ApplyInherent { pallet: String, name: String, cause: Box<Error> },
    #[error("the runtime refuses {call} from //Alice: {cause}")]
    ApplyTransaction { call: String, cause: Box<Error> },
    #[error("the runtime cannot finish a block ({SUPPORTED_INHERENTS}): {0}")]
    FinalizeBlock(weighbridge_engine::Error),
    /// An extrinsic is invalid or its dispatch failed, with this error of the runtime.
    #[error("{runtime_error}")]
    ExtrinsicFailed { runtime_error: String },
    #[error("not even one fits in a block")]
    ExtrinsicTooHeavy,
    #[error("the block left no `System::BlockWeight`")]
    MissingBlockWeight,
}

impl Classify for Error {
    fn get_kind(&self) -> ErrorKind {
        match self {
            Self::Engine(cause)
            | Self::InitializeBlock(cause)
            | Self::CreateInherents(cause)
            | Self::FinalizeBlock(cause) => cause.get_kind(),
            Self::ApplyInherent { cause, .. } | Self::ApplyTransaction { cause, .. } => {
                cause.get_kind()
            }
            _ => ErrorKind::InvalidInput,
        }
    }
}

/// `None` for an error that the runtime caused. A timeout or a crash stays an error.
pub(crate) fn ignore_invalid_input<T>(
    result: Result<T, impl Into<Error>>,
) -> Result<Option<T>, Error> {
    match result.map_err(Into::into) {
        Err(error) if error.get_kind() == ErrorKind::InvalidInput => Ok(None),
        result => result.map(Some),
    }
}
