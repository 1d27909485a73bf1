//! The states that can be measured.

use crate::NodeDatabase;
use sp_core::storage::Storage;

/// The origin of a state.
pub enum Source {
    /// This many generated accounts.
    Generated(u64),
    /// A chain's genesis.
    Genesis(Storage),
    /// The newest state in a node's database.
    Node(NodeDatabase),
}
