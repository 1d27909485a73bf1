//! A state in a temporary database, ready to measure.

use crate::{
    DatabaseKind, NodeDatabase, Plan, Source,
    database::{BackgroundThreads, OpenMode},
    error::Result,
    fill::{build_generated_state, build_padded_state, fill_database, read_pairs},
    node::MirrorMode,
    page_cache,
    store::{NodeStore, Trie},
};

use sp_core::{H256, storage::Storage};
use sp_state_machine::{Backend, TrieBackendBuilder};
use sp_trie::{
    cache::{CacheSize, SharedTrieCache},
    recorder::Recorder,
};
use std::{
    collections::BTreeMap,
    fs::File,
    path::PathBuf,
    time::{Duration, Instant},
};
use weighbridge_machine::ScratchDirectory;
use weighbridge_state::StateHasher;

/// Every measured change starts from this state and is reverted. Dropping it removes its files.
/// Until then, a termination signal only makes the measurement fail.
pub struct State {
    /// The number of the block that produced it.
    pub block_number: u64,
    /// The time to build or copy it, until it is on disk.
    pub fill_time: Duration,
    /// The number of accounts added to a genesis or a node's state.
    pub padding_key_count: u64,
    /// The number of keys in the main trie. A node's large state is not counted.
    pub(crate) key_count: Option<u64>,
    pub(crate) root: H256,
    pub(crate) kind: DatabaseKind,
    // Fields drop in order: the database closes before its directory is removed.
    store: Option<NodeStore>,
    threads: BackgroundThreads,
    trie_cache: Option<SharedTrieCache<StateHasher>>,
    _node_lock: Option<File>,
    pub(crate) scratch: ScratchDirectory,
}

impl State {
    /// Builds or copies the state. Call [`Plan::check_state`] first.
    pub fn open(kind: DatabaseKind, source: &Source, plan: &Plan) -> Result<Self> {
        let create_cache = |bytes| SharedTrieCache::new(CacheSize::new(bytes), None);
        let mut state = Self {
            block_number: 0,
            fill_time: Duration::ZERO,
            padding_key_count: 0,
            key_count: None,
            root: H256::zero(),
            kind,
            store: None,
            threads: BackgroundThreads::new(),
            trie_cache: plan.trie_cache_bytes.map(create_cache),
            _node_lock: None,
            scratch: plan.create_scratch()?,
        };
        let start_time = Instant::now();
        match source {
            Source::Generated(key_count) => state.fill_with_accounts(*key_count, plan)?,
            Source::Genesis(genesis) => state.fill_from_genesis(genesis, plan)?,
            Source::Node(node) => {
                state.fill_from_node(node, plan).map_err(|cause| node.wrap_error(cause))?
            }
        }
        state.fill_time = start_time.elapsed();
        state.open_database(plan)?;
        Ok(state)
    }

    fn fill_with_accounts(&mut self, key_count: u64, plan: &Plan) -> Result<()> {
        self.key_count = Some(key_count);
        self.root = fill_database(self.kind, &self.get_directory(), &self.scratch, |sink| {
            build_generated_state(key_count, plan, sink)
        })?;
        Ok(())
    }

    fn fill_from_genesis(&mut self, genesis: &Storage, plan: &Plan) -> Result<()> {
        let children = genesis
            .children_default
            .values()
            .map(|it| (&it.child_info, convert_to_delta(&it.data)));
        let (root, nodes) = sp_state_machine::new_in_mem::<StateHasher>().full_storage_root(
            convert_to_delta(&genesis.top),
            children,
            plan.get_state_version(),
        );
        let trie = TrieBackendBuilder::<_, StateHasher>::new(nodes, root).build();
        self.fill_with_padding(&trie, self.count_keys(&trie, u64::MAX)?, plan)
    }

    fn fill_from_node(&mut self, node: &NodeDatabase, plan: &Plan) -> Result<()> {
        self._node_lock = node.acquire_lock()?;
        let original = node.open_newest_state(&self.scratch)?;
        (self.block_number, self.root) = (original.block_number, original.root);
        let trie = original.create_trie();
        let key_count = self.count_keys(&trie, plan.min_key_count)?;
        if key_count < plan.min_key_count {
            return self.fill_with_padding(&trie, key_count, plan);
        }
        node.create_mirror(&self.get_directory(), MirrorMode::WritableState, &self.scratch)
    }

    fn fill_with_padding(
        &mut self,
        original: &impl Backend<StateHasher>,
        original_key_count: u64,
        plan: &Plan,
    ) -> Result<()> {
        self.padding_key_count = plan.min_key_count.saturating_sub(original_key_count);
        self.key_count = Some(original_key_count + self.padding_key_count);
        self.root = fill_database(self.kind, &self.get_directory(), &self.scratch, |sink| {
            build_padded_state(original, self.padding_key_count, plan, sink)
        })?;
        Ok(())
    }

    /// Counts the keys of the main trie, up to `limit`.
    fn count_keys(&self, trie: &impl Backend<StateHasher>, limit: u64) -> Result<u64> {
        read_pairs(trie, None, &[])?.take(limit as usize).try_fold(0, |key_count, pair| {
            self.scratch.check_signals()?;
            pair.map(|_| key_count + 1)
        })
    }

    fn get_directory(&self) -> PathBuf {
        self.scratch.get_path().join("state")
    }

    pub(crate) fn open_database(&mut self, plan: &Plan) -> Result<()> {
        let (kind, directory) = (self.kind, self.get_directory());
        let mode = OpenMode::ReadWrite { cache_mib: plan.database_cache_mib };
        let database = self.threads.track_spawned(|| kind.open_database(&directory, mode))?;
        self.store = Some(NodeStore { kind, database });
        Ok(())
    }

    /// Releases the database's memory and keeps its files.
    pub(crate) fn close_database(&mut self) -> Result<()> {
        self.wait_until_idle()?;
        self.store = None;
        Ok(())
    }

    /// Empties the database's own caches, and evicts its files from the page cache.
    pub(crate) fn evict_caches(&mut self, plan: &Plan) -> Result<()> {
        self.close_database()?;
        page_cache::evict_directory(&self.get_directory())?;
        self.open_database(plan)
    }

    /// Waits until the database's background threads have no work.
    pub(crate) fn wait_until_idle(&self) -> Result<()> {
        self.threads.wait_until_idle(&self.scratch)
    }

    pub(crate) fn get_store(&self) -> &NodeStore {
        self.store.as_ref().expect("a closed database is reopened before use")
    }

    /// Creates the backend of one block.
    pub(crate) fn create_trie(&self, record_proof: bool) -> Trie<'_> {
        TrieBackendBuilder::new(self.get_store(), self.root)
            .with_optional_cache(self.trie_cache.as_ref().map(SharedTrieCache::local_cache_trusted))
            .with_optional_recorder(record_proof.then(Recorder::default))
            .build()
    }
}

fn convert_to_delta(
    pairs: &BTreeMap<Vec<u8>, Vec<u8>>,
) -> impl Iterator<Item = (&[u8], Option<&[u8]>)> {
    pairs.iter().map(|(key, value)| (key.as_slice(), Some(value.as_slice())))
}
