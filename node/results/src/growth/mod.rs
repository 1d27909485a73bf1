//! How the cost of storage grows with the state: the results of `benchmark storage --sizes`.

mod tables;

pub use tables::Table;

use crate::{Error, FormatError, Provenance};
use serde::{Deserialize, Serialize};
use std::path::Path;
use weighbridge_model::Nanos;
use weighbridge_support::read_text;

const FORMAT_VERSION: u32 = 1;
const MAX_FILE_BYTES: u64 = 16 << 20;

/// Measurements at several sizes of state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Growth {
    storage_format: u32,
    /// The run that measured them.
    pub run: Provenance,
    /// The trie's layout.
    pub state_version: u8,
    /// For each database, from the smallest state up.
    pub sizes: Vec<SizeMeasurement>,
}

/// One database at one size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SizeMeasurement {
    /// The SDK's name for the database.
    pub database: String,
    /// The number of keys in the state.
    pub keys: u64,
    /// The number of keys that each operation was measured on.
    pub sampled: u64,
    /// The time to generate the keys and hash their trie.
    pub fill: Nanos,
    /// `fill`, plus the time to store the trie on disk.
    pub fill_and_commit: Nanos,
    /// The cost of each operation.
    pub operations: Vec<OperationCost>,
    /// The proof of one key.
    pub plain_proof: ProofSize,
    /// The proof without the hashes that a verifier can compute.
    pub compact_proof: ProofSize,
}

/// An operation on one key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    /// Reads its value.
    Get,
    /// Reads it and records the proof.
    Prove,
    /// Computes the root after a new value.
    Update,
    /// Computes the root without it.
    Delete,
    /// An update, and the commit of its nodes.
    UpdateAndCommit,
    /// A deletion, and the commit of its nodes.
    DeleteAndCommit,
}

impl Operation {
    /// Operations that commit are last, so that they cannot affect the others.
    pub const ALL: [Self; 6] = {
        use Operation::*;
        [Get, Prove, Update, Delete, UpdateAndCommit, DeleteAndCommit]
    };
}

/// The cost of one operation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OperationCost {
    /// The operation measured.
    pub operation: Operation,
    /// The median time.
    pub p50: Nanos,
    /// The 90th percentile.
    pub p90: Nanos,
    /// The 95th percentile.
    pub p95: Nanos,
    /// The 99th percentile.
    pub p99: Nanos,
    /// The mean number of bytes allocated. Absent unless the allocator is jemalloc.
    pub bytes: Option<u64>,
    /// The mean number of allocations. Absent if `bytes` is.
    pub allocations: Option<u64>,
}

/// Encoded sizes, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProofSize {
    /// The minimum.
    pub min: u64,
    /// The mean.
    pub mean: u64,
    /// The maximum.
    pub max: u64,
}

impl Growth {
    /// Creates results with no sizes.
    pub fn new(run: Provenance, state_version: u8) -> Self {
        Self { storage_format: FORMAT_VERSION, run, state_version, sizes: Vec::new() }
    }

    /// Reads the output of [`Self::to_json`].
    pub fn read(path: &Path) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Versioned {
            storage_format: u32,
        }
        let text = read_text(path, MAX_FILE_BYTES)?;
        let create_error = |cause| Error::Format { path: path.into(), cause };
        let convert_json_error = |error| create_error(FormatError::NotStorageSizes(error));
        match serde_json::from_str::<Versioned>(&text).map_err(convert_json_error)?.storage_format {
            FORMAT_VERSION => serde_json::from_str(&text).map_err(convert_json_error),
            format => Err(create_error(FormatError::UnsupportedStorageFormat {
                format,
                expected: FORMAT_VERSION,
            })),
        }
    }

    /// Times are in nanoseconds.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("all map keys are strings") + "\n"
    }
}

#[cfg(test)]
mod tests {
    use crate::fixtures::read_growth_sample;

    #[test]
    fn format_1_is_readable() {
        let text = read_growth_sample().to_document().to_markdown();
        assert!(text.contains("| ParityDb | 1,000,000 | 646.27 ms | 4.17 s |"), "{text}");
        assert!(
            text.contains("| ParityDb | 100,000 | compact | 1,874 | 2,115 | 2,313 |"),
            "{text}"
        );
    }
}
