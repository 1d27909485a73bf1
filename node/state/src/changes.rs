//! A set of writes to the main trie and to child tries.

use crate::Error;
use codec::{Decode, Encode};
use sp_core::storage::Storage;
use sp_state_machine::{ChildStorageCollection, StorageCollection};

/// The trie's code recurses once per level. Below a prefix of this length, the number of keys
/// bounds the number of levels.
const LONG_PREFIX_BYTES: usize = 512;
const MAX_KEYS_PER_LONG_PREFIX: usize = 1_000;

/// A child trie's name, which is empty for the main trie, and a key in that trie.
pub type Location = (Vec<u8>, Vec<u8>);

/// New values, and `None` for deleted keys.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct Changes {
    /// The writes to the main trie.
    pub main: StorageCollection,
    /// The writes to each child trie, by name.
    pub children: ChildStorageCollection,
}

impl From<Storage> for Changes {
    fn from(storage: Storage) -> Self {
        let children = storage.children_default.into_iter();
        let children = children.map(|(name, child)| (name, collect_writes(child.data))).collect();
        Self { main: collect_writes(storage.top), children }
    }
}

impl Changes {
    /// Each write as its child trie's name, which is empty for the main trie, its key and its value.
    pub fn iter(&self) -> impl Iterator<Item = (&[u8], &[u8], Option<&[u8]>)> {
        let children = self.children.iter().map(|(name, writes)| (name.as_slice(), writes));
        std::iter::once((&[][..], &self.main)).chain(children).flat_map(|(child, writes)| {
            borrow_writes(writes).map(move |(key, value)| (child, key, value))
        })
    }

    /// Fails if a trie of these keys could overflow the stack. Each trie's keys must be sorted.
    pub fn check_depth(&self) -> Result<(), Error> {
        let prefixes: Vec<_> = self
            .iter()
            .filter_map(|(child, key, _)| Some((child, key.get(..LONG_PREFIX_BYTES)?)))
            .collect();
        if prefixes.chunk_by(|a, b| a == b).any(|keys| keys.len() > MAX_KEYS_PER_LONG_PREFIX) {
            return Err(Error::TrieTooDeep {
                max_key_count: MAX_KEYS_PER_LONG_PREFIX,
                prefix_length: LONG_PREFIX_BYTES,
            });
        }
        Ok(())
    }
}

pub(crate) fn collect_writes(
    entries: impl IntoIterator<Item = (Vec<u8>, Vec<u8>)>,
) -> StorageCollection {
    entries.into_iter().map(|(key, value)| (key, Some(value))).collect()
}

pub(crate) fn borrow_writes(
    writes: &StorageCollection,
) -> impl Iterator<Item = (&[u8], Option<&[u8]>)> {
    writes.iter().map(|(key, value)| (key.as_slice(), value.as_deref()))
}
