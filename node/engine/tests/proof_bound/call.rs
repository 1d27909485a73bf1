//! Storage accesses against a real trie, recorded both as a proof and as counts.

use crate::state::{State, create_value, get_state_version};
use sp_core::{Blake2Hasher, storage::ChildInfo};
use sp_state_machine::{Backend, TrieBackend, TrieBackendBuilder};
use sp_trie::{MemoryDB, recorder::Recorder};
use std::collections::BTreeMap;
use weighbridge_model::{Benchmark, BenchmarkId, Counts, KeyAccess, Write, proof};

type Trie<'a> = TrieBackend<&'a MemoryDB<Blake2Hasher>, Blake2Hasher>;

pub struct Call<'a> {
    recorded: Trie<'a>,
    unrecorded: Trie<'a>,
    child: Option<ChildInfo>,
    keys: BTreeMap<(Vec<u8>, Vec<u8>), KeyAccess>,
}

/// The proof of some accesses and of the new storage root, in bytes.
pub struct ProofSizes {
    pub compact: u64,
    /// The recorder's estimate, which weight reclaim books.
    pub recorded: u64,
    pub bound: u64,
}

impl ProofSizes {
    pub fn get_max_real(&self) -> u64 {
        self.compact.max(self.recorded)
    }
}

pub fn measure_proof(state: &State, accesses: impl FnOnce(&mut Call)) -> ProofSizes {
    let (counts, compact, recorded) = record_accesses(state, accesses);
    // No measured size is given, so the model stands alone.
    ProofSizes { compact, recorded, bound: compute_bound(state, &counts) }
}

pub fn compute_bound(state: &State, counts: &Counts) -> u64 {
    let id = BenchmarkId { pallet: "p".into(), instance: "P".into(), name: "call".into() };
    let benchmark = Benchmark { id, components: Vec::new(), pov_rules: Vec::new() };
    proof::compute_bound(counts, &benchmark, &state.storage, &state.settings).0
}

/// The keys touched, the size of the compact proof, and the recorder's estimate.
pub fn record_accesses(state: &State, accesses: impl FnOnce(&mut Call)) -> (Counts, u64, u64) {
    let recorder = Recorder::default();
    let trie = || TrieBackendBuilder::new(&state.db, state.root);
    let mut call = Call {
        recorded: trie().with_recorder(recorder.clone()).build(),
        unrecorded: trie().build(),
        child: None,
        keys: BTreeMap::new(),
    };
    accesses(&mut call);
    let counts = Counts { keys: call.keys.into_values().collect(), ..Default::default() };

    let mut changes = BTreeMap::<&[u8], Vec<(&[u8], Option<Vec<u8>>)>>::new();
    for access in &counts.keys {
        let new = match access.write {
            Some(Write::Set(len)) => Some(create_value(b"new", len)),
            Some(Write::Delete) => None,
            None => continue,
        };
        changes.entry(&access.child).or_default().push((&access.key, new));
    }
    let writes = !changes.is_empty();
    let main = changes.remove(&b""[..]).unwrap_or_default();
    let children: Vec<_> =
        changes.into_iter().map(|(id, delta)| (ChildInfo::new_default(id), delta)).collect();
    let (new_root, _) = call.recorded.full_storage_root(
        main.iter().map(|(key, new)| (*key, new.as_deref())),
        children.iter().map(|(id, delta)| (id, delta.iter().map(|(k, new)| (*k, new.as_deref())))),
        get_state_version(&state.settings),
    );
    assert_eq!(new_root != state.root, writes);

    let recorded = recorder.estimate_encoded_size();
    let proof = call.recorded.extract_proof().expect("it has a recorder");
    let compact =
        proof.encoded_compact_size::<Blake2Hasher>(state.root).expect("it holds the root");
    (counts, compact as u64, recorded as u64)
}

impl Call<'_> {
    /// Sends the accesses that follow to a child trie.
    pub fn enter(&mut self, child: ChildInfo) {
        self.child = Some(child);
    }

    pub fn read(&mut self, key: &[u8]) {
        get(&self.recorded, self.child.as_ref(), key);
        self.access(key).read = true;
    }

    pub fn write(&mut self, key: &[u8]) {
        let access = self.access(key);
        access.write = Some(Write::Set(access.value_len.unwrap_or(80)));
    }

    pub fn delete(&mut self, key: &[u8]) {
        self.access(key).write = Some(Write::Delete);
    }

    /// Reads up to `limit` entries under `prefix` that follow `start`, as FRAME's iterators do.
    pub fn iterate(&mut self, prefix: &[u8], start: &[u8], limit: usize) -> Vec<Vec<u8>> {
        let mut found: Vec<Vec<u8>> = Vec::new();
        while found.len() < limit {
            let key = found.last().map_or(start, |key| key);
            let next = match &self.child {
                Some(child) => self.recorded.next_child_storage_key(child, key),
                None => self.recorded.next_storage_key(key),
            };
            let access = self.access(key);
            (access.read, access.stepped) = (true, true);
            let Some(next) = next.unwrap().filter(|next| next.starts_with(prefix)) else { break };
            self.read(&next);
            found.push(next);
        }
        found
    }

    fn access(&mut self, key: &[u8]) -> &mut KeyAccess {
        let child = self.child.as_ref().map(|c| c.storage_key().to_vec()).unwrap_or_default();
        let value_len = get(&self.unrecorded, self.child.as_ref(), key).map(|v| v.len() as u32);
        let new =
            KeyAccess { child: child.clone(), key: key.to_vec(), value_len, ..Default::default() };
        self.keys.entry((child, key.to_vec())).or_insert(new)
    }
}

fn get(trie: &Trie, child: Option<&ChildInfo>, key: &[u8]) -> Option<Vec<u8>> {
    child.map_or_else(|| trie.storage(key), |child| trie.child_storage(child, key)).unwrap()
}
