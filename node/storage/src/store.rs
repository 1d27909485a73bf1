//! Connects a database to the SDK's trie backend.

use crate::database::{Column, Database, DatabaseKind};
use hash_db::Prefix;
use sp_core::H256;
use sp_state_machine::{TrieBackend, TrieBackendStorage};
use weighbridge_state::StateHasher;

pub(crate) type Trie<'a> = TrieBackend<&'a NodeStore, StateHasher>;

/// The trie nodes in a database.
pub(crate) struct NodeStore {
    pub kind: DatabaseKind,
    pub database: Box<dyn Database>,
}

impl TrieBackendStorage<StateHasher> for NodeStore {
    fn get(&self, hash: &H256, prefix: Prefix) -> Result<Option<Vec<u8>>, String> {
        let node = self.database.get_value(Column::State, &self.kind.get_node_key(hash, prefix));
        node.map_err(|error| error.to_string())
    }
}
