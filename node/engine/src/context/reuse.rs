//! An LRU cache for the results of a set-up's hashes, key derivations, signatures and commits.

use schnellru::{LruMap, Unlimited};
use std::any::Any;
use twox_hash::XxHash3_128;

/// With the runtime's memory and the state, a worker stays under 1 GiB.
pub const CAPACITY_BYTES: usize = 256 << 20;
/// Estimated memory that the map and the box add to each result.
const ENTRY_OVERHEAD_BYTES: usize = 96;

/// Identifies a computation and its input. The hash is not cryptographic: the inputs come from the
/// user's own benchmarks.
#[derive(Clone, Copy)]
pub struct CacheKey(u128);

impl CacheKey {
    pub fn new(operation: &str) -> Self {
        Self(XxHash3_128::oneshot(operation.as_bytes()))
    }

    pub fn with(self, input: &[u8]) -> Self {
        let hashes = [self.0.to_le_bytes(), XxHash3_128::oneshot(input).to_le_bytes()];
        Self(XxHash3_128::oneshot(hashes.as_flattened()))
    }
}

pub struct ResultCache {
    entries: LruMap<u128, (Box<dyn Any + Send>, usize), Unlimited>,
    total_bytes: usize,
}

impl Default for ResultCache {
    fn default() -> Self {
        Self { entries: LruMap::new(Unlimited), total_bytes: 0 }
    }
}

impl ResultCache {
    pub fn get<T: Clone + 'static>(&mut self, key: CacheKey) -> Option<T> {
        self.entries.get(&key.0)?.0.downcast_ref::<T>().cloned()
    }

    pub fn insert(&mut self, key: CacheKey, result: impl Any + Send, size: usize) {
        let entry_bytes = size + ENTRY_OVERHEAD_BYTES;
        self.entries.insert(key.0, (Box::new(result), entry_bytes));
        self.total_bytes += entry_bytes;
        while self.total_bytes > CAPACITY_BYTES
            && let Some((_, (_, freed_bytes))) = self.entries.pop_oldest()
        {
            self.total_bytes -= freed_bytes;
        }
    }
}
