//! The trie nodes that one commit added.

use crate::StateHasher;
use codec::{Decode, Encode};
use sp_core::{H256, storage::StateVersion};

/// Estimated memory that a node takes beyond its key and its encoding.
const NODE_OVERHEAD_BYTES: usize = 96;

/// The nodes that one commit added, and the resulting root.
#[derive(Encode, Decode)]
pub struct Layer {
    pub(crate) root: H256,
    /// The trie layout of these nodes and of every later commit.
    pub(crate) state_version: StateVersion,
    /// Prefixed keys and encoded nodes, sorted by key.
    pub(crate) nodes: Vec<(Vec<u8>, Vec<u8>)>,
}

impl Layer {
    /// Its estimated memory use in bytes.
    pub fn estimate_size(&self) -> usize {
        self.nodes.iter().map(|(key, node)| key.len() + node.len() + NODE_OVERHEAD_BYTES).sum()
    }

    pub(crate) fn find_node_index(&self, prefixed_key: &[u8]) -> Option<usize> {
        self.nodes.binary_search_by(|(key, _)| key.as_slice().cmp(prefixed_key)).ok()
    }

    pub(crate) fn get_node(&self, index: usize) -> &[u8] {
        &self.nodes[index].1
    }
}

pub(crate) fn compute_prefixed_key(hash: &H256, prefix: (&[u8], Option<u8>)) -> Vec<u8> {
    sp_trie::prefixed_key::<StateHasher>(hash, prefix)
}
