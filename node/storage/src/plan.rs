//! The parameters of a measurement.

use crate::{
    database::DEFAULT_CACHE_MIB,
    error::{Error, Result},
};
use sp_core::storage::StateVersion;
use std::path::PathBuf;
use weighbridge_machine::ScratchDirectory;

/// The default state size: the number of map entries that proof sizes assume.
pub const DEFAULT_KEY_COUNT: u64 = 1_000_000;
/// The maximum sample size.
pub const MAX_SAMPLE_SIZE: u64 = 1_000_000;

/// The parameters of a measurement.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The parent directory of temporary databases.
    pub scratch: PathBuf,
    /// The trie's layout: 0 inlines every value in its node, 1 only short values.
    pub state_version: u8,
    /// A genesis or a node's state with fewer keys in its main trie is padded with accounts.
    pub min_key_count: u64,
    /// Seeds the generated accounts, the sample and the values written.
    pub seed: u64,
    /// The maximum number of keys to sample.
    pub max_sample_size: usize,
    /// Whether child tries are sampled too.
    pub include_child_tries: bool,
    /// The maximum number of sampled keys from each child trie.
    pub child_key_limit: Option<usize>,
    /// The number of keys that share a proof, a root and a commit, as those of one block do.
    pub batch_size: usize,
    /// Whether a proof is recorded, as on a parachain.
    pub record_proof: bool,
    /// Whether the database is evicted from memory before each batch.
    pub cold_cache: bool,
    /// The size of the trie cache that batches share, if there is one.
    pub trie_cache_bytes: Option<usize>,
    /// RocksDB's memory budget.
    pub database_cache_mib: usize,
    /// The number of passes over the sample whose results are discarded.
    pub warmup: u32,
    /// The number of measured passes.
    pub repeat: u32,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            scratch: std::env::temp_dir(),
            state_version: 1,
            min_key_count: DEFAULT_KEY_COUNT,
            seed: 0,
            // A smaller sample fits in the processor's caches, and underestimates the cost.
            max_sample_size: 100_000,
            include_child_tries: false,
            child_key_limit: None,
            // Larger batches share more nodes, so they would undercharge a block with few keys.
            batch_size: 1_000,
            record_proof: true,
            cold_cache: false,
            // A weight must cover a key that is not in the trie cache.
            trie_cache_bytes: None,
            database_cache_mib: DEFAULT_CACHE_MIB,
            warmup: 1,
            repeat: 3,
        }
    }
}

impl Plan {
    pub(crate) fn get_state_version(&self) -> StateVersion {
        if self.state_version == 0 { StateVersion::V0 } else { StateVersion::V1 }
    }

    pub(crate) fn create_scratch(&self) -> Result<ScratchDirectory> {
        ScratchDirectory::create(&self.scratch)
            .map_err(|cause| Error::UnwritableScratch { directory: self.scratch.clone(), cause })
    }
}
