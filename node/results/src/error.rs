//! The errors of reading stored results.
#![allow(missing_docs, reason = "the messages describe the variants and fields")]

use std::path::PathBuf;
use weighbridge_model::{BenchmarkId, Point};
use weighbridge_support::{Classify, ErrorKind, to_single_line};

/// A results file cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    File(#[from] weighbridge_support::Error),
    #[error("{}: {cause}", path.display())]
    Format { path: PathBuf, cause: FormatError },
}

impl Classify for Error {
    fn get_kind(&self) -> ErrorKind {
        match self {
            Self::File(error) => error.get_kind(),
            Self::Format { .. } => ErrorKind::InvalidInput,
        }
    }
}

/// The reason why a text is not valid results.
#[derive(Debug, thiserror::Error)]
pub enum FormatError {
    #[error("not a results file: {0}")]
    NotResults(serde_json::Error),
    #[error(
        "these are frame-omni-bencher's results. They lack the storage keys, so every proof size \
         would be 0. Measure again with `benchmark pallet --json-file`"
    )]
    OmniBencherResults,
    #[error(
        "it has results format {format}, and this release reads up to {max_format}; upgrade \
         Weighbridge"
    )]
    UnsupportedFormat { format: u32, max_format: u32 },
    #[error("{} appears twice", to_single_line(&id.to_string()))]
    DuplicateBenchmark { id: Box<BenchmarkId> },
    #[error("{}: {cause}", to_single_line(&id.to_string()))]
    InvalidMeasurement { id: Box<BenchmarkId>, cause: MeasurementError },
    #[error("it is not from `benchmark storage --sizes`: {0}")]
    NotStorageSizes(serde_json::Error),
    #[error("its format is {format}, and this release reads {expected}")]
    UnsupportedStorageFormat { format: u32, expected: u32 },
}

/// The reason why one stored measurement is invalid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MeasurementError {
    #[error("its table of storage keys is damaged")]
    CorruptKeyTable,
    #[error("the storage keys unpack to more than the limit of {limit} bytes")]
    KeysTooLarge { limit: usize },
    #[error("its samples or keys do not match its points")]
    PointCountMismatch,
    #[error("it has more than the limit of {limit} components")]
    TooManyComponents { limit: usize },
    #[error("it has two components of one name")]
    DuplicateComponent,
    #[error("the range of component {component:?} is empty")]
    EmptyRange { component: String },
    #[error("its points are repeated or out of order")]
    UnorderedPoints,
    #[error("the point {point:?} is outside its ranges")]
    PointOutOfRange { point: Point },
    #[error("it has no samples or no counts")]
    Incomplete,
}
