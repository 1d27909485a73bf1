//! Samples keys uniformly from a trie of any size and shape, reading only a part of it.
//!
//! The trie is traversed breadth-first, and each level is reduced to the sample size by reservoir
//! sampling. Keys from higher levels are resampled with it, so every key has the same probability at
//! any depth. Seeking to random keys would instead weight a one-entry map like one of millions.

use crate::{
    Plan, State,
    error::{Error, Result},
    store::Trie,
};
use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use sp_core::{
    H256,
    storage::{ChildInfo, well_known_keys::DEFAULT_CHILD_STORAGE_KEY_PREFIX},
};
use sp_state_machine::{Backend, TrieBackendStorage};
use std::collections::BTreeMap;
use trie_db::{
    NibbleVec, NodeCodec,
    node::{Node, NodeHandle, Value},
};
use weighbridge_state::StateHasher;

/// A key of the state.
pub(crate) struct Key {
    pub child: Option<ChildInfo>,
    pub key: Vec<u8>,
    pub value_len: usize,
}

impl Key {
    pub fn read_value(&self, trie: &Trie) -> Result<Vec<u8>> {
        let value = match &self.child {
            Some(child) => trie.child_storage(child, &self.key),
            None => trie.storage(&self.key),
        };
        match value {
            Ok(Some(value)) => Ok(value),
            Ok(None) => Err(Error::MissingValue),
            Err(cause) => Err(Error::from_trie_error(cause)),
        }
    }
}

/// Distinct keys, in random order.
pub struct Sample {
    pub(crate) keys: Vec<Key>,
    /// The number of keys sampled from. It is an estimate if they were not all counted or visited.
    pub population: u64,
}

impl Sample {
    /// The number of sampled keys.
    pub fn count_keys(&self) -> usize {
        self.keys.len()
    }
}

/// An unread node, or a key if it has no `node_hash`.
struct Candidate {
    child: Option<ChildInfo>,
    path: NibbleVec,
    node_hash: Option<H256>,
}

/// Retains `capacity` of the candidates added, each with the same probability.
struct Reservoir<'a> {
    retained: Vec<Candidate>,
    added_count: usize,
    capacity: usize,
    rng: &'a mut ChaCha8Rng,
}

impl Reservoir<'_> {
    fn add_candidate(&mut self, candidate: Candidate) {
        self.added_count += 1;
        if self.retained.len() < self.capacity {
            self.retained.push(candidate);
        } else if let Some(slot) = self.retained.get_mut(self.rng.random_range(0..self.added_count))
        {
            *slot = candidate;
        }
    }
}

impl State {
    /// Returns the same keys for the same state and plan.
    pub fn sample_keys(&self, plan: &Plan) -> Result<Sample> {
        self.sample_levels(plan).map_err(|cause| Error::SampleState { cause: cause.into() })
    }

    fn sample_levels(&self, plan: &Plan) -> Result<Sample> {
        let mut rng = ChaCha8Rng::seed_from_u64(plan.seed);
        let mut candidates =
            vec![Candidate { child: None, path: NibbleVec::new(), node_hash: Some(self.root) }];
        let mut keys_per_candidate = 1.0;
        while candidates.iter().any(|candidate| candidate.node_hash.is_some()) {
            let mut next_level = Reservoir {
                retained: Vec::new(),
                added_count: 0,
                capacity: plan.max_sample_size,
                rng: &mut rng,
            };
            for candidate in candidates {
                self.scratch.check_signals()?;
                match candidate.node_hash {
                    Some(hash) => {
                        let node = self.read_node(&candidate, &hash)?;
                        expand_node(&node, candidate, plan, &mut next_level)?;
                    }
                    None => next_level.add_candidate(candidate),
                }
            }
            if next_level.added_count == 0 {
                return Err(Error::EmptyState);
            }
            keys_per_candidate *= next_level.added_count as f64 / next_level.retained.len() as f64;
            candidates = next_level.retained;
        }
        candidates.shuffle(&mut rng);
        let estimate = (candidates.len() as f64 * keys_per_candidate).round() as u64;
        let population = self.key_count.filter(|_| !plan.include_child_tries).unwrap_or(estimate);
        if let Some(limit) = plan.child_key_limit {
            limit_child_keys(&mut candidates, limit);
        }
        let trie = self.create_trie(false);
        let convert_to_key = |Candidate { child, path, .. }| {
            self.scratch.check_signals()?;
            let key = Key { child, key: path.inner().into(), value_len: 0 };
            Ok(Key { value_len: key.read_value(&trie)?.len(), ..key })
        };
        let keys = candidates.into_iter().map(convert_to_key).collect::<Result<_>>()?;
        Ok(Sample { keys, population })
    }

    fn read_node(&self, candidate: &Candidate, hash: &H256) -> Result<Vec<u8>> {
        let (bytes, nibble) = candidate.path.as_prefix();
        let prefix =
            [candidate.child.as_ref().map_or(&[][..], ChildInfo::keyspace), bytes].concat();
        let node = self.get_store().get(hash, (&prefix, nibble)).map_err(Error::from_trie_error)?;
        node.ok_or(Error::MissingTrieNode { hash: *hash })
    }
}

/// Retains the first `limit` keys of each child trie.
fn limit_child_keys(candidates: &mut Vec<Candidate>, limit: usize) {
    let mut key_counts = BTreeMap::new();
    candidates.retain(|candidate| {
        let Some(child) = &candidate.child else { return true };
        *key_counts.entry(child.clone()).and_modify(|count| *count += 1).or_insert(1) <= limit
    });
}

/// Adds the key and the children of `node`, which is at the path of `parent`, to `next_level`.
fn expand_node(
    node: &[u8],
    mut parent: Candidate,
    plan: &Plan,
    next_level: &mut Reservoir,
) -> Result<()> {
    let node = sp_trie::NodeCodec::<StateHasher>::decode(node);
    let (partial, children, value) = match node.map_err(|cause| Error::InvalidTrieNode { cause })? {
        Node::Empty => return Ok(()),
        Node::Leaf(partial, value) => (partial, Default::default(), Some(value)),
        Node::NibbledBranch(partial, children, value) => (partial, children, value),
        Node::Extension(..) | Node::Branch(..) => return Err(Error::UnexpectedTrieLayout),
    };
    parent.path.append_partial(partial.right());
    for (nibble, handle) in (0..).zip(children) {
        let Some(handle) = handle else { continue };
        let mut candidate =
            Candidate { child: parent.child.clone(), path: parent.path.clone(), node_hash: None };
        candidate.path.push(nibble);
        match handle {
            NodeHandle::Hash(hash) => {
                let node_hash = Some(H256::from_slice(hash));
                next_level.add_candidate(Candidate { node_hash, ..candidate });
            }
            NodeHandle::Inline(node) => expand_node(node, candidate, plan, next_level)?,
        }
    }
    let child_name = parent.path.inner().strip_prefix(DEFAULT_CHILD_STORAGE_KEY_PREFIX);
    match (value, child_name.filter(|_| plan.include_child_tries && parent.child.is_none())) {
        (Some(Value::Inline(root)), Some(name)) if root.len() == H256::len_bytes() => {
            next_level.add_candidate(Candidate {
                child: Some(ChildInfo::new_default(name)),
                path: NibbleVec::new(),
                node_hash: Some(H256::from_slice(root)),
            });
        }
        (Some(_), _) => next_level.add_candidate(Candidate { node_hash: None, ..parent }),
        (None, _) => {}
    }
    Ok(())
}
