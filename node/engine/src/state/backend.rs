//! [`State`] as a backend of the SDK's state machine.

use super::{State, tracker::Access};
use sp_core::{
    H256,
    storage::{ChildInfo, StateVersion, TrackedStorageKey},
};
use sp_state_machine::{
    Backend, BackendTransaction, ChildStorageCollection, IterArgs, StateMachineStats,
    StorageCollection, StorageIterator, StorageKey, StorageValue, UsageInfo,
};
use sp_trie::MerkleValue;
use std::{cell::Ref, fmt};
use weighbridge_state::{Changes, Cursor, Snapshot, StateHasher, Trie};

type Lookup<T> = Result<Option<T>, String>;
type Transaction = BackendTransaction<StateHasher>;

impl State {
    fn access_trie(&self, child: Option<&ChildInfo>, key: &[u8], access: Access) -> Ref<'_, Trie> {
        self.track_access(|tracker| {
            tracker.record_access(
                child.map(ChildInfo::storage_key).unwrap_or_default(),
                key,
                access,
            );
        });
        self.get_trie()
    }
}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("State")
    }
}

pub enum Iter {
    Trie { inner: Box<<Trie as Backend<StateHasher>>::RawIter>, child: Option<ChildInfo> },
    Index(Cursor),
}

impl StorageIterator<StateHasher> for Iter {
    type Backend = State;
    type Error = String;

    fn next_key(&mut self, state: &State) -> Option<Result<StorageKey, String>> {
        match self {
            Self::Index(cursor) => Some(Ok(state.get_value_index()?.read_next(cursor)?.0.to_vec())),
            Self::Trie { inner, child } => {
                let key = inner.next_key(&state.get_trie())?;
                Some(key.inspect(|key| drop(state.access_trie(child.as_ref(), key, Access::Step))))
            }
        }
    }

    fn next_pair(&mut self, state: &State) -> Option<Result<(StorageKey, StorageValue), String>> {
        match self {
            Self::Index(cursor) => {
                let (key, value) = state.get_value_index()?.read_next(cursor)?;
                Some(Ok((key.to_vec(), value.to_vec())))
            }
            Self::Trie { inner, child } => {
                let pair = inner.next_pair(&state.get_trie())?;
                Some(
                    pair.inspect(|(key, _)| {
                        drop(state.access_trie(child.as_ref(), key, Access::Step))
                    }),
                )
            }
        }
    }

    /// A snapshot never lacks a node.
    fn was_complete(&self) -> bool {
        true
    }
}

impl Backend<StateHasher> for State {
    type Error = String;
    type TrieBackendStorage = Snapshot;
    type RawIter = Iter;

    fn storage(&self, key: &[u8]) -> Lookup<StorageValue> {
        match self.get_value_index() {
            Some(index) => Ok(index.get_value(key).map(<[u8]>::to_vec)),
            None => self.access_trie(None, key, Access::Read).storage(key),
        }
    }

    fn exists_storage(&self, key: &[u8]) -> Result<bool, String> {
        match self.get_value_index() {
            Some(index) => Ok(index.get_value(key).is_some()),
            None => self.access_trie(None, key, Access::Read).exists_storage(key),
        }
    }

    fn storage_hash(&self, key: &[u8]) -> Lookup<H256> {
        self.access_trie(None, key, Access::Read).storage_hash(key)
    }

    fn closest_merkle_value(&self, key: &[u8]) -> Lookup<MerkleValue<H256>> {
        self.access_trie(None, key, Access::Read).closest_merkle_value(key)
    }

    fn next_storage_key(&self, key: &[u8]) -> Lookup<StorageKey> {
        match self.get_value_index() {
            Some(index) => Ok(index.find_next_key(key).map(<[u8]>::to_vec)),
            None => self.access_trie(None, key, Access::Step).next_storage_key(key),
        }
    }

    fn child_storage(&self, child: &ChildInfo, key: &[u8]) -> Lookup<StorageValue> {
        self.access_trie(Some(child), key, Access::Read).child_storage(child, key)
    }

    fn child_storage_hash(&self, child: &ChildInfo, key: &[u8]) -> Lookup<H256> {
        self.access_trie(Some(child), key, Access::Read).child_storage_hash(child, key)
    }

    fn child_closest_merkle_value(
        &self,
        child: &ChildInfo,
        key: &[u8],
    ) -> Lookup<MerkleValue<H256>> {
        self.access_trie(Some(child), key, Access::Read).child_closest_merkle_value(child, key)
    }

    fn next_child_storage_key(&self, child: &ChildInfo, key: &[u8]) -> Lookup<StorageKey> {
        self.access_trie(Some(child), key, Access::Step).next_child_storage_key(child, key)
    }

    fn raw_iter(&self, args: IterArgs) -> Result<Iter, String> {
        if let Some(index) = self.get_value_index()
            && args.child_info.is_none()
        {
            return Ok(Iter::Index(index.create_cursor(&args)));
        }
        let (child, start) = (args.child_info.clone(), args.start_at.or(args.prefix));
        let trie = self.access_trie(child.as_ref(), start.unwrap_or_default(), Access::Seek);
        Ok(Iter::Trie { inner: Box::new(trie.raw_iter(args)?), child })
    }

    fn storage_root<'a>(
        &self,
        delta: impl Iterator<Item = (&'a [u8], Option<&'a [u8]>)>,
        version: StateVersion,
    ) -> (H256, Transaction) {
        if self.context.phase.is_root_unused() {
            return Default::default();
        }
        self.get_trie().storage_root(delta, version)
    }

    fn child_storage_root<'a>(
        &self,
        child: &ChildInfo,
        delta: impl Iterator<Item = (&'a [u8], Option<&'a [u8]>)>,
        version: StateVersion,
    ) -> (H256, bool, Transaction) {
        if self.context.phase.is_root_unused() {
            return Default::default();
        }
        self.get_trie().child_storage_root(child, delta, version)
    }

    fn commit(
        &self,
        _: H256,
        _: Transaction,
        main: StorageCollection,
        children: ChildStorageCollection,
    ) -> Result<(), String> {
        self.commit_changes(Changes { main, children });
        Ok(())
    }

    fn wipe(&self) -> Result<(), String> {
        self.reset_to_genesis();
        Ok(())
    }

    fn reset_read_write_count(&self) {
        self.reset_counters();
    }

    fn proof_size(&self) -> Option<u32> {
        self.cross_timed_boundary()
    }

    /// The runtime would only pass the counts back, and the host has them in more detail.
    fn read_write_count(&self) -> (u32, u32, u32, u32) {
        self.finish_repeat();
        Default::default()
    }

    fn get_read_and_written_keys(&self) -> Vec<(Vec<u8>, u32, u32, bool)> {
        Vec::new()
    }

    fn get_whitelist(&self) -> Vec<TrackedStorageKey> {
        self.whitelist.borrow().clone()
    }

    fn set_whitelist(&self, keys: Vec<TrackedStorageKey>) {
        self.whitelist.replace(keys);
    }

    fn register_overlay_stats(&self, _: &StateMachineStats) {}

    fn usage_info(&self) -> UsageInfo {
        UsageInfo::empty()
    }
}
