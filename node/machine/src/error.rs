//! Errors, each naming the operation, its object and the cause.

use crate::units::{format_bytes, pluralize_count};
use std::{io, path::PathBuf, process::ExitStatus};
use weighbridge_support::{Classify, ErrorKind};

/// An error that prevents a verdict.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants and their fields")]
pub enum Error {
    #[error(transparent)]
    File(#[from] weighbridge_support::Error),
    #[error("`{name}` is neither a file nor a built-in profile ({built_in_names})")]
    UnknownProfile { name: String, built_in_names: String },
    #[error("cannot use {}: {cause}", path.display())]
    InvalidDocument { path: PathBuf, cause: DocumentError },
    #[error("cannot test the disk in {}: {cause}; pass a writable directory as --base-path", directory.display())]
    UnwritableDirectory { directory: PathBuf, cause: io::Error },
    #[error(
        "the disk tests need {} in {}, which has {} free; delete files or pass another --base-path",
        format_bytes(*required_bytes), directory.display(), format_bytes(*available_bytes)
    )]
    InsufficientSpace { directory: PathBuf, required_bytes: u64, available_bytes: u64 },
    #[error("the disk test in {} failed: {cause}", directory.display())]
    DiskTest { directory: PathBuf, cause: io::Error },
    #[error("sysbench is not on the PATH; install it (`apt install sysbench`) or omit --sysbench")]
    SysbenchNotFound,
    #[error("`sysbench {arguments}` failed: {cause}")]
    Sysbench { arguments: String, cause: SysbenchError },
    #[error(
        "cannot rank by --price-per-hour: {} for {}: give one for each, in the same order",
        pluralize_count(*price_count, "price"), pluralize_count(*record_count, "record")
    )]
    PriceCountMismatch { price_count: usize, record_count: usize },
    #[error(
        "cannot rank by --price-per-hour: record {record_number} has no hash score on {} to rank by",
        pluralize_count(*thread_count, "thread")
    )]
    MissingHashScore { record_number: usize, thread_count: usize },
}

impl Classify for Error {
    fn get_kind(&self) -> ErrorKind {
        match self {
            Self::File(error) => error.get_kind(),
            Self::DiskTest { .. } | Self::Sysbench { .. } => ErrorKind::Execution,
            Self::UnknownProfile { .. }
            | Self::InvalidDocument { .. }
            | Self::UnwritableDirectory { .. }
            | Self::InsufficientSpace { .. }
            | Self::SysbenchNotFound
            | Self::PriceCountMismatch { .. }
            | Self::MissingHashScore { .. } => ErrorKind::InvalidInput,
        }
    }
}

/// The reason why a profile or a record is invalid. `key` is the key of a score.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants and their fields")]
pub enum DocumentError {
    #[error("{}", .0.to_string().trim_end())]
    Toml(Box<toml::de::Error>),
    #[error("it is not the SDK's JSON list of requirements: {0}")]
    SdkJson(serde_json::Error),
    #[error("it needs `version = {max_version}` before its first table")]
    MissingVersion { max_version: u32 },
    #[error("it has `version = {version}`; this release reads up to `version = {max_version}`")]
    UnsupportedVersion { version: String, max_version: u32 },
    #[error("it is a profile, not a record from `hardware record`")]
    NotARecord,
    #[error(
        "it was recorded under load, so its scores are too low for thresholds; repeat \
         `hardware record` on an idle host"
    )]
    RecordedUnderLoad,
    #[error("`recorded_at` must be like 2021-05-13T23:40:01Z, or end in +01:00")]
    InvalidTimestamp,
    #[error("`{key}` needs 0 <= low <= median <= high")]
    UnorderedQuartiles { key: &'static str },
    #[error("`name` must be one line of plain text")]
    InvalidName,
    #[error("cores and threads must be above 0")]
    ZeroCpuCount,
    #[error("`cpu.threads` is below `cpu.cores`")]
    FewerThreadsThanCores,
    #[error("`cpu.ghz` must be in GHz, like 3.4")]
    InvalidClock,
    #[error(r#"`disk.kind` must be "ssd" or "nvme""#)]
    InvalidDiskKind,
    #[error(r#"`os.kernel` must be a version, like "5.16""#)]
    InvalidKernelVersion,
    #[error("`{key}` must be above 0")]
    InvalidThreshold { key: &'static str },
    #[error("`{key}` needs `threads`, from 1 to {max_thread_count}")]
    InvalidThreadCount { key: &'static str, max_thread_count: usize },
    #[error("`{key}` takes no `threads`")]
    UnexpectedThreadCount { key: &'static str },
    #[error("it has two minimums for `{key}`; keep one")]
    DuplicateThreshold { key: &'static str },
    #[error("it has no requirement, so every machine would pass")]
    NoRequirement,
}

/// The reason why a run of sysbench gave no score.
#[derive(Debug, thiserror::Error)]
pub enum SysbenchError {
    /// The process could not be started or awaited.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The process failed.
    #[error("{}", fatal_line.clone().unwrap_or_else(|| status.to_string()))]
    Exit {
        /// Its exit status.
        status: ExitStatus,
        /// The first line of its output that starts with `FATAL`.
        fatal_line: Option<String>,
    },
    /// The output has no valid number after a label.
    #[error("it printed no `{label}`; sysbench 1.0 or later is needed")]
    MissingValue {
        /// The expected label.
        label: &'static str,
    },
}
