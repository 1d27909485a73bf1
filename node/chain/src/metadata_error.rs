//! The errors of reading a runtime's metadata and of encoding data for its types.

use crate::ValueError;
use frame_decode::extrinsics::ExtrinsicInfoError;
use std::ops::RangeInclusive;
use weighbridge_support::{Classify, ErrorKind};

/// The runtime's metadata is invalid, or lacks what a block or a transaction requires.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the message of each variant documents it and its fields")]
pub enum MetadataError {
    #[error("cannot decode the runtime's metadata: {0}")]
    Decode(codec::Error),
    #[error(
        "the metadata has version {version}; versions {} to {} are supported",
        supported.start(),
        supported.end()
    )]
    UnsupportedVersion { version: u32, supported: RangeInclusive<u32> },
    #[error("the metadata refers to transaction extension {index}, but defines only {count}")]
    ExtensionIndex { index: u32, count: usize },
    #[error("the metadata does not describe signed transactions: {0}")]
    ExtrinsicFormat(ExtrinsicInfoError<'static>),
    #[error("the metadata has no storage map `System::Account`")]
    MissingAccountMap,
    #[error("the metadata has no constant `{name}`")]
    MissingConstant { name: &'static str },
    #[error("cannot decode the runtime's constant `{name}`: {cause}")]
    InvalidConstant { name: &'static str, cause: codec::Error },
    #[error("the runtime has no call {pallet}::{name}")]
    MissingCall { pallet: String, name: String },
    #[error(
        "the pallet index and call index {indices:?} (the first two bytes) match no call of this \
         runtime"
    )]
    UnknownCallIndices { indices: Vec<u8> },
    #[error("cannot encode the argument {argument:?} of {pallet}::{name}: {cause}")]
    CallArgument { pallet: String, name: String, argument: String, cause: ValueError },
    #[error("cannot encode a value of the runtime's type `{type_name}`: {cause}")]
    Value { type_name: &'static str, cause: ValueError },
    #[error("cannot encode the transaction extension {name:?}: {cause}")]
    Extension { name: String, cause: ValueError },
    #[error(
        "the transaction extension {name:?} signs {length} bytes of implicit data whose value is \
         not in the metadata"
    )]
    UnknownImplicitData { name: String, length: usize },
    #[error("the runtime's account ids have {expected} bytes, and this scheme's have {actual}")]
    AccountLength { expected: usize, actual: usize },
    #[error("the runtime's signature type cannot hold this scheme's {length}-byte signature")]
    UnsupportedSignature { length: usize },
    #[error("the runtime has no `TransactionPaymentApi` of version 2 or later")]
    MissingPaymentApi,
    #[error("the parachain has no `ParachainInfo::ParachainId`: pass --para-id")]
    MissingParaId,
    #[error("the relay parent offset {offset} exceeds the limit of {limit}")]
    RelayParentOffset { offset: u32, limit: u32 },
}

impl Classify for MetadataError {
    fn get_kind(&self) -> ErrorKind {
        ErrorKind::InvalidInput
    }
}

impl From<ExtrinsicInfoError<'_>> for MetadataError {
    fn from(error: ExtrinsicInfoError<'_>) -> Self {
        Self::ExtrinsicFormat(error.into_owned())
    }
}

pub(crate) type Result<T> = std::result::Result<T, MetadataError>;
