//! An immutable state: the trie nodes of genesis, and those that each later commit added.

use crate::{
    Changes, Error, Layer, StateHasher, ValueIndex, changes::borrow_writes,
    layer::compute_prefixed_key,
};
use codec::{Decode, IoReader};
use sp_core::{
    H256,
    storage::{
        ChildInfo, StateVersion, Storage, StorageChild,
        well_known_keys::DEFAULT_CHILD_STORAGE_KEY_PREFIX,
    },
};
use sp_state_machine::{
    Backend, DBValue, IterArgs, TrieBackend, TrieBackendBuilder, TrieBackendStorage,
};
use sp_trie::{
    LayoutV1,
    cache::{CacheSize, SharedTrieCache},
    recorder::Recorder,
};
use std::{
    collections::BTreeMap,
    fs::File,
    io::BufReader,
    path::Path,
    sync::{Arc, LazyLock, OnceLock},
};

/// A snapshot as a backend of the SDK's state machine.
pub type Trie = TrieBackend<Snapshot, StateHasher>;

/// Has no capacity, so that a trie has only the local cache that a block fills as it runs.
static EMPTY_SHARED_CACHE: LazyLock<SharedTrieCache<StateHasher>> =
    LazyLock::new(|| SharedTrieCache::new(CacheSize::new(0), None));

const COMPLETE_TRIE: &str = "a snapshot holds every node of its trie";

/// Nodes are addressed by hash, so a commit never removes one, and clones share all layers.
#[derive(Clone, Default)]
pub struct Snapshot {
    layers: Vec<Arc<Layer>>,
    /// The index of the first layer, built on first use.
    value_index: Arc<OnceLock<ValueIndex>>,
}

impl From<Layer> for Snapshot {
    fn from(genesis: Layer) -> Self {
        Self::default().with_layer(genesis.into())
    }
}

impl Snapshot {
    /// A state without keys, whose commits use `state_version`.
    pub fn create_empty(state_version: StateVersion) -> Self {
        Layer { root: Self::default().get_root(), state_version, nodes: Vec::new() }.into()
    }

    /// Decodes the SCALE-encoded [`Layer`] in `path`, without buffering the whole file.
    pub fn read_file(path: &Path) -> Result<Self, Error> {
        let file =
            File::open(path).map_err(|cause| Error::ReadSnapshot { path: path.into(), cause })?;
        Layer::decode(&mut IoReader(BufReader::new(file)))
            .map(Self::from)
            .map_err(|cause| Error::DecodeSnapshot { path: path.into(), cause })
    }

    /// The trie layout that commits use.
    pub fn get_state_version(&self) -> StateVersion {
        self.layers.last().map(|layer| layer.state_version).unwrap_or_default()
    }

    /// The storage root.
    pub fn get_root(&self) -> H256 {
        let layer = self.layers.last();
        layer.map_or_else(sp_trie::empty_trie_root::<LayoutV1<StateHasher>>, |layer| layer.root)
    }

    /// The value of `key` in the main trie.
    pub fn get_value(&self, key: &[u8]) -> Option<Vec<u8>> {
        self.open_trie().storage(key).expect(COMPLETE_TRIE)
    }

    /// Opens the trie without a cache or a recorder, for lookups that are not timed.
    pub fn open_trie(&self) -> Trie {
        TrieBackendBuilder::new(self.clone(), self.get_root()).build()
    }

    /// Opens the trie with an empty cache, as a validator has it at the start of a block.
    pub fn open_cold_trie(&self, recorder: Option<Recorder<StateHasher>>) -> Trie {
        self.open_cached_trie(recorder, None)
    }

    /// Dropping the trie adds the nodes that it read to `shared_cache`.
    pub fn open_cached_trie(
        &self,
        recorder: Option<Recorder<StateHasher>>,
        shared_cache: Option<&SharedTrieCache<StateHasher>>,
    ) -> Trie {
        TrieBackendBuilder::new(self.clone(), self.get_root())
            .with_optional_recorder(recorder)
            .with_cache(shared_cache.unwrap_or(&EMPTY_SHARED_CACHE).local_cache_trusted())
            .build()
    }

    /// The index of the main trie; `None` unless the snapshot has exactly one layer.
    pub fn get_value_index(&self) -> Option<&ValueIndex> {
        let [layer] = self.layers.as_slice() else { return None };
        Some(self.value_index.get_or_init(|| ValueIndex::new(layer.clone())))
    }

    /// The state after `changes`.
    pub fn with_changes(self, changes: &Changes) -> Self {
        let layer = self.compute_layer(changes);
        self.with_layer(layer.into())
    }

    /// The state after the commit of `layer`, which was computed on a state with the same root.
    pub fn with_layer(mut self, layer: Arc<Layer>) -> Self {
        if self.layers.is_empty() {
            self.value_index = Arc::default();
        }
        self.layers.push(layer);
        self
    }

    /// The nodes that committing `changes` adds.
    pub fn compute_layer(&self, changes: &Changes) -> Layer {
        let children: Vec<_> = (changes.children.iter())
            .map(|(name, writes)| (ChildInfo::new_default(name), writes))
            .collect();
        let state_version = self.get_state_version();
        let (root, mut transaction) = self.open_trie().full_storage_root(
            borrow_writes(&changes.main),
            children.iter().map(|(child, writes)| (child, borrow_writes(writes))),
            state_version,
        );
        let added = transaction.drain().into_iter().filter(|(_, (_, references))| *references > 0);
        let mut nodes: Vec<_> = added.map(|(key, (node, _))| (key, node)).collect();
        nodes.sort_unstable();
        Layer { root, state_version, nodes }
    }

    /// Copies every key and value.
    pub fn to_storage(&self) -> Storage {
        let trie = self.open_trie();
        let read_pairs = |child_info| -> BTreeMap<_, _> {
            let mut arguments = IterArgs::default();
            arguments.child_info = child_info;
            trie.pairs(arguments).and_then(Iterator::collect).expect(COMPLETE_TRIE)
        };
        let mut storage = Storage::default();
        for (key, value) in read_pairs(None) {
            if let Some(name) = key.strip_prefix(DEFAULT_CHILD_STORAGE_KEY_PREFIX) {
                let child_info = ChildInfo::new_default(name);
                let data = read_pairs(Some(child_info.clone()));
                storage.children_default.insert(name.into(), StorageChild { data, child_info });
            } else {
                storage.top.insert(key, value);
            }
        }
        storage
    }
}

impl TrieBackendStorage<StateHasher> for Snapshot {
    fn get(&self, hash: &H256, prefix: (&[u8], Option<u8>)) -> Result<Option<DBValue>, String> {
        let key = compute_prefixed_key(hash, prefix);
        let mut layers = self.layers.iter().rev();
        Ok(layers.find_map(|layer| Some(layer.get_node(layer.find_node_index(&key)?).to_vec())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use codec::Encode;
    use sp_trie::{LayoutV0, TrieConfiguration};

    #[test]
    fn commits_use_the_state_version_of_the_decoded_genesis() {
        let entries = [(vec![1], vec![7; 100]), (vec![2], vec![8; 100])];
        let [first, second] = entries
            .clone()
            .map(|(key, value)| Changes { main: vec![(key, Some(value))], children: Vec::new() });
        for (state_version, expected) in [
            (StateVersion::V0, LayoutV0::<StateHasher>::trie_root(entries.clone())),
            (StateVersion::V1, LayoutV1::<StateHasher>::trie_root(entries.clone())),
        ] {
            let encoded = Snapshot::create_empty(state_version).compute_layer(&first).encode();
            let genesis = Snapshot::from(Layer::decode(&mut encoded.as_slice()).unwrap());
            assert_eq!(genesis.with_changes(&second).get_root(), expected, "{state_version:?}");
        }
    }
}
