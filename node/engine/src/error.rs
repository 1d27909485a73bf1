//! The errors of this crate.

use crate::Incompatibility;
use codec::{Decode, Encode};
use std::{io, path::PathBuf, process::ExitStatus, time::Duration};
use wasm_instrument::parity_wasm::SerializationError;
use weighbridge_model::{BenchmarkId, limits::MAX_HEAP_PAGES};
use weighbridge_support::{Classify, ErrorKind};

/// A runtime cannot be loaded or called, or a worker process failed.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant and fields")]
pub enum Error {
    #[error("it is truncated, damaged or over {} MiB decompressed: {cause}", limit >> 20)]
    Decompress { limit: u64, cause: sp_maybe_compressed_blob::Error },
    #[error("it is not wasm, plain or compressed")]
    NotWasm,
    #[error("it is truncated or damaged: {0}")]
    ParseWasm(sc_executor::error::WasmError),
    #[error("cannot compile it: {0}")]
    Compile(sc_executor::error::WasmError),
    #[error("cannot instrument the runtime: {0}")]
    RewriteWasm(SerializationError),
    #[error("cannot instrument the runtime: it has no code section that can be metered")]
    InjectCounters,
    #[error("the runtime has {count} imports, over the limit of {limit}")]
    TooManyImports { count: u32, limit: u32 },
    #[error(
        "{} version {version} is too old: {cause}. A chain specification holds the runtime of its \
         genesis block; give the current runtime with --runtime",
        name.escape_debug()
    )]
    TooOld { name: String, version: u32, cause: Incompatibility },

    /// A worker cannot prepare for jobs.
    #[error("{0}")]
    Load(JobError),
    /// A job failed in a worker.
    #[error("{0}")]
    Job(JobError),
    #[error("it is wasm, but not a Polkadot SDK runtime: {0}")]
    ReadVersion(JobError),
    #[error("cannot read the runtime's metadata: {0}")]
    ReadMetadata(JobError),
    #[error("the runtime has no genesis presets; use --chain or --genesis-builder none: {0}")]
    ReadPreset(JobError),
    #[error("the runtime has no preset {name:?}; it has {available:?}")]
    UnknownPreset { name: String, available: Vec<String> },
    #[error("the runtime refuses its genesis configuration: {0}")]
    BuildGenesis(JobError),
    #[error("the runtime refuses the block that it built: {0}")]
    ExecuteBlock(JobError),
    #[error(transparent)]
    State(#[from] weighbridge_state::Error),

    #[error("{} has no benchmarks: build it with `--features runtime-benchmarks`", name.escape_debug())]
    NoBenchmarks { name: String },
    #[error("the runtime cannot list its benchmarks: {0}")]
    ListBenchmarks(JobError),
    #[error("{benchmark} has two components of one name")]
    DuplicateComponent { benchmark: BenchmarkId },
    #[error("{benchmark} has an invalid `pov_mode`: {mode:?} is not a mode")]
    InvalidPovMode { benchmark: BenchmarkId, mode: String },
    #[error("cannot estimate the time of {benchmark}: {cause}")]
    Estimate { benchmark: BenchmarkId, cause: String },
    #[error("there must be at least one worker")]
    NoWorkers,

    #[error("`{method}` timed out: it exceeded the time limit of {} s (--time-limit)", timeout.as_secs_f64())]
    Timeout { method: String, timeout: Duration },
    #[error("the worker process that ran `{method}` died with {status}")]
    WorkerCrashed { method: String, status: ExitStatus },
    #[error("a worker process stopped with {status}")]
    WorkerExited { status: ExitStatus },
    #[error("cannot start a worker process: {0}")]
    StartWorker(io::Error),
    #[error("cannot communicate between a worker process and its parent: {0}")]
    WorkerIo(io::Error),
    #[error("cannot decode a message between a worker process and its parent: {0}")]
    DecodeMessage(codec::Error),

    #[error("there is no cache directory")]
    NoCacheDirectory,
    #[error("cannot use the cache {}: {cause}", path.display())]
    OpenCache { path: PathBuf, cause: io::Error },
    #[error("cannot read the cache entry {}: {cause}", path.display())]
    ReadCache { path: PathBuf, cause: io::Error },
    #[error("cannot write to the cache {}: {cause}", path.display())]
    WriteCache { path: PathBuf, cause: io::Error },
    #[error("cannot create a file in memory: {0}")]
    CreateMemoryFile(io::Error),
}

/// An error that a worker sends to its parent. Causes are text, since they cross a pipe.
#[derive(Debug, thiserror::Error, Encode, Decode)]
#[allow(missing_docs, reason = "each message describes its variant and fields")]
pub enum JobError {
    #[error(
        "cannot link it; --allow-missing-host-functions lets unused imports be missing: {cause}"
    )]
    Link { cause: String },
    #[error(
        "cannot start it with a heap of {heap_pages} pages, where all of its memory has a limit of \
         {MAX_HEAP_PAGES}: {cause}"
    )]
    Instantiate { heap_pages: u32, cause: String },
    /// The runtime panicked or trapped, or the executor could not call it.
    #[error("{message}")]
    Trap { message: String },
    /// The runtime returned an error.
    #[error("{message}")]
    Rejected { message: String },
    #[error("cannot decode the {length}-byte result of `{method}` as {type_name}")]
    DecodeResult { method: String, length: u64, type_name: String },
    #[error("{name:?} is not a valid component name")]
    InvalidComponent { name: String },
    #[error("cannot read the --runtime-log filter: {cause}")]
    InvalidLogFilter { cause: String },
    #[error("a worker cannot load the state: {cause}")]
    LoadState { cause: String },
    #[error("cannot pin a worker to CPU {cpu}: {cause}")]
    PinCpu { cpu: u64, cause: String },
    #[error("a worker received a job before the runtime or the block that it needs")]
    OutOfOrder,
}

impl Error {
    /// Replaces [`Self::Job`] with the more specific `variant`. Timeouts and crashes stay unchanged.
    pub(crate) fn refine_job_error(self, variant: fn(JobError) -> Self) -> Self {
        match self {
            Self::Job(cause) if cause.get_kind() == ErrorKind::InvalidInput => variant(cause),
            other => other,
        }
    }
}

impl Classify for JobError {
    fn get_kind(&self) -> ErrorKind {
        match self {
            Self::LoadState { .. } | Self::PinCpu { .. } | Self::OutOfOrder => ErrorKind::Execution,
            _ => ErrorKind::InvalidInput,
        }
    }
}

impl Classify for Error {
    fn get_kind(&self) -> ErrorKind {
        match self {
            Self::Load(cause) | Self::Job(cause) => cause.get_kind(),
            Self::State(cause) => cause.get_kind(),
            Self::Timeout { .. }
            | Self::WorkerCrashed { .. }
            | Self::WorkerExited { .. }
            | Self::StartWorker(_)
            | Self::WorkerIo(_)
            | Self::DecodeMessage(_)
            | Self::NoCacheDirectory
            | Self::OpenCache { .. }
            | Self::ReadCache { .. }
            | Self::WriteCache { .. }
            | Self::CreateMemoryFile(_) => ErrorKind::Execution,
            _ => ErrorKind::InvalidInput,
        }
    }
}
