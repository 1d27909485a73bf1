//! Checks the disk space and memory that a measurement requires.

use crate::{
    DatabaseKind, Plan, Source,
    error::{Error, Result},
    page_cache,
};
use weighbridge_machine::{Error as MachineError, Memory, ScratchDirectory};

const MIB: u64 = 1 << 20;
/// The approximate size of a generated key in either database.
const STORED_BYTES_PER_KEY: u64 = 350;
/// Sorting or compacting needs a second copy.
const PEAK_BYTES_PER_KEY: u64 = 2 * STORED_BYTES_PER_KEY;
/// Upper bound on a database's logs on disk, and on its queues and caches in memory.
const MAX_PENDING_BYTES: u64 = 2048 * MIB;
/// An empty database's index, and the changes that are measured.
const MIN_DATABASE_BYTES: u64 = 128 * MIB;
/// A sampled key with its new nodes, or with the nodes of its proof.
const BYTES_PER_SAMPLED_KEY: u64 = 1024;
/// A timing, and the copies that statistics sort.
const BYTES_PER_TIMING: u64 = 48;

impl Plan {
    /// Fails unless this build supports `kind`, and there is enough disk space and memory.
    pub fn check_state(&self, kind: DatabaseKind, source: &Source) -> Result<()> {
        self.check_resources(kind, source, 0)
    }

    /// As [`Self::check_state`], for the states of a [`crate::SizeSeries`] in order.
    pub fn check_series(&self, sizes: &[(DatabaseKind, u64)]) -> Result<()> {
        let mut retained_bytes = 0;
        for &(kind, key_count) in sizes {
            self.check_resources(kind, &Source::Generated(key_count), retained_bytes)?;
            retained_bytes += MIN_DATABASE_BYTES + key_count * STORED_BYTES_PER_KEY;
        }
        Ok(())
    }

    fn check_resources(
        &self,
        kind: DatabaseKind,
        source: &Source,
        retained_bytes: u64,
    ) -> Result<()> {
        kind.check_supported()?;
        let (account_count, source_disk_bytes, source_memory_bytes) = match source {
            Source::Generated(key_count) => (*key_count, 0, 0),
            Source::Genesis(storage) => {
                let children = storage.children_default.values().flat_map(|child| &child.data);
                let pairs = storage.top.iter().chain(children);
                let bytes = pairs.map(|(_, value)| value.len() as u64 + PEAK_BYTES_PER_KEY).sum();
                (self.min_key_count.saturating_sub(storage.top.len() as u64), bytes, bytes)
            }
            Source::Node(node) => (self.min_key_count, node.count_bytes_to_copy()?, 0),
        };
        let database_bytes = source_disk_bytes + account_count * PEAK_BYTES_PER_KEY;
        let working_bytes = MIN_DATABASE_BYTES + (2 * database_bytes).min(MAX_PENDING_BYTES);
        self.check_disk(retained_bytes + working_bytes + database_bytes)?;
        if self.cold_cache {
            page_cache::check_eviction(&self.scratch)?;
        }
        let bytes_per_key = BYTES_PER_SAMPLED_KEY + BYTES_PER_TIMING * u64::from(self.repeat);
        let memory_bytes = working_bytes
            + source_memory_bytes
            + account_count * size_of::<u128>() as u64
            + self.max_sample_size as u64 * bytes_per_key;
        check_memory(memory_bytes.saturating_add(self.trie_cache_bytes.unwrap_or(0) as u64))
    }

    fn check_disk(&self, required_bytes: u64) -> Result<()> {
        ScratchDirectory::check_space(&self.scratch, required_bytes).map_err(|error| match error {
            MachineError::InsufficientSpace { directory, required_bytes, available_bytes } => {
                Error::InsufficientSpace {
                    directory,
                    required: required_bytes.into(),
                    available: available_bytes.into(),
                }
            }
            MachineError::UnwritableDirectory { directory, cause } => {
                Error::UnwritableScratch { directory, cause }
            }
            other => Error::Machine(other),
        })
    }
}

fn check_memory(required_bytes: u64) -> Result<()> {
    let available_bytes = Memory::read_available_bytes().unwrap_or(u64::MAX);
    if required_bytes > available_bytes {
        let (required, available) = (required_bytes.into(), available_bytes.into());
        return Err(Error::InsufficientMemory { required, available });
    }
    Ok(())
}
