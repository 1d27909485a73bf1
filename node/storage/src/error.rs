//! The errors of this crate. "It" in a message is the database or state of the enclosing error.

use sp_core::H256;
use std::{io, path::PathBuf};
use weighbridge_machine::Size;
use weighbridge_support::{Classify, ErrorKind};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// An error that prevents a measurement.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants and their fields")]
pub enum Error {
    // Errors of other crates.
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    File(#[from] weighbridge_support::Error),
    #[error(transparent)]
    Machine(weighbridge_machine::Error),
    #[error(transparent)]
    ParityDb(#[from] parity_db::Error),

    // The operation in which `cause` occurred.
    #[error("cannot measure {database}: {cause}")]
    MeasureNode { database: String, cause: Box<Self> },
    #[error("cannot open the {database} database: {cause}")]
    OpenDatabase { database: &'static str, cause: Box<Self> },
    #[error("cannot fill a database in {}: {cause}", directory.display())]
    FillDatabase { directory: PathBuf, cause: Box<Self> },
    #[error("cannot sample the state: {cause}")]
    SampleState { cause: Box<Self> },

    // Preconditions.
    #[error("this build does not support {database}: build with `--features rocksdb`")]
    UnsupportedDatabase { database: &'static str },
    #[error("cannot create a database in {}: {cause}; give another --scratch", directory.display())]
    UnwritableScratch { directory: PathBuf, cause: io::Error },
    #[error(
        "the database needs {required} in {}, which has {available} free: free disk space, or give another --scratch",
        directory.display()
    )]
    InsufficientSpace { directory: PathBuf, required: Size, available: Size },
    #[error(
        "the measurement needs {required} of memory, and {available} is available: reduce --keys, --keys-limit, --repeat or --trie-cache-size"
    )]
    InsufficientMemory { required: Size, available: Size },
    #[error("--cold-cache cannot evict files in {} from memory: give a --scratch on a disk", directory.display())]
    EvictionUnsupported { directory: PathBuf },

    // A node's database.
    #[error("cannot read {}: {cause}", path.display())]
    UnreadablePath { path: PathBuf, cause: io::Error },
    #[error("{} contains no node database", base_path.display())]
    NoDatabase { base_path: PathBuf },
    #[error("no database in {} matches --chain and --database: it has {}", base_path.display(), databases.join(", and "))]
    NoMatchingDatabase { base_path: PathBuf, databases: Vec<String> },
    #[error("{} has {}: give one of these directories as --base-path", base_path.display(), databases.join(", and "))]
    AmbiguousDatabase { base_path: PathBuf, databases: Vec<String> },
    #[error("it is in use: stop the node first")]
    DatabaseInUse,
    #[error("cannot lock its `{name}`: {cause}")]
    LockFile { name: &'static str, cause: io::Error },
    #[error("cannot mirror its `{name}`: {cause}")]
    MirrorFile { name: String, cause: io::Error },
    #[error("it has no `metadata` file")]
    MissingMetadata,
    #[error("its `metadata` is corrupt: it has no 32-byte salt")]
    MissingSalt,
    #[error("its columns are not those of a node")]
    UnexpectedColumns,
    #[error("its node did not shut down cleanly: start the node and stop it again")]
    UncleanShutdown,
    #[error("its `{name}` is corrupt: it has {file_bytes} bytes, expected {expected_bytes}")]
    CorruptIndex { name: String, file_bytes: u64, expected_bytes: u64 },
    #[error("cannot decode a block header: {cause}")]
    InvalidHeader { cause: codec::Error },
    #[error("it has no state for the last {block_count} blocks: let the node finish syncing")]
    NoState { block_count: u32 },

    // The trie. The SDK's backends report their errors as text.
    #[error("it is empty")]
    EmptyState,
    #[error("the trie node {hash:?} is missing from the database")]
    MissingTrieNode { hash: H256 },
    #[error("cannot decode a trie node: {cause}")]
    InvalidTrieNode { cause: sp_trie::Error<H256> },
    #[error("the trie does not have the SDK's layout")]
    UnexpectedTrieLayout,
    #[error("cannot read the trie: {cause}")]
    ReadTrie { cause: String },
    #[error("a sampled key has no value")]
    MissingValue,

    // The measurement.
    #[error("cannot decode {}: {cause}", path.display())]
    InvalidSortPartition { path: PathBuf, cause: codec::Error },
    #[error("cannot evict {} from the cache: {cause}", path.display())]
    EvictFile { path: PathBuf, cause: io::Error },
    #[error("cannot read this thread's IO counters: {cause}")]
    ReadIoCounters { cause: io::Error },
    #[error("cannot list this process's threads: {cause}")]
    ListThreads { cause: io::Error },
    #[error("cannot time operations after counting allocations in the same process")]
    AllocationHookInstalled,
    #[error("the same keys gave the roots {expected} and {actual}")]
    RootMismatch { expected: H256, actual: H256 },
    #[error("no proof was recorded")]
    MissingProof,
    #[error("a proof does not match the root {root}")]
    InvalidProof { root: H256 },
}

impl Error {
    pub(crate) fn from_trie_error(cause: impl ToString) -> Self {
        Self::ReadTrie { cause: cause.to_string() }
    }
}

impl Classify for Error {
    fn get_kind(&self) -> ErrorKind {
        use Error::*;
        match self {
            File(error) => error.get_kind(),
            Machine(error) => error.get_kind(),
            MeasureNode { cause, .. }
            | OpenDatabase { cause, .. }
            | FillDatabase { cause, .. }
            | SampleState { cause } => cause.get_kind(),
            ParityDb(
                parity_db::Error::Corruption(_) | parity_db::Error::InvalidConfiguration(_),
            )
            | UnsupportedDatabase { .. }
            | UnwritableScratch { .. }
            | InsufficientSpace { .. }
            | InsufficientMemory { .. }
            | EvictionUnsupported { .. }
            | UnreadablePath { .. }
            | NoDatabase { .. }
            | NoMatchingDatabase { .. }
            | AmbiguousDatabase { .. }
            | DatabaseInUse
            | LockFile { .. }
            | MissingMetadata
            | MissingSalt
            | UnexpectedColumns
            | UncleanShutdown
            | CorruptIndex { .. }
            | InvalidHeader { .. }
            | NoState { .. }
            | EmptyState
            | MissingTrieNode { .. }
            | InvalidTrieNode { .. }
            | UnexpectedTrieLayout => ErrorKind::InvalidInput,
            Io(_)
            | ParityDb(_)
            | MirrorFile { .. }
            | ReadTrie { .. }
            | MissingValue
            | InvalidSortPartition { .. }
            | EvictFile { .. }
            | ReadIoCounters { .. }
            | ListThreads { .. }
            | AllocationHookInstalled
            | RootMismatch { .. }
            | MissingProof
            | InvalidProof { .. } => ErrorKind::Execution,
        }
    }
}
