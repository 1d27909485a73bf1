//! Finds the newest stored state among a node's blocks.

use crate::{
    database::{Column, Database},
    error::{Error, Result},
};
use codec::{Compact, Decode};
use sp_core::H256;

/// A node moves a state from its journal into the trie on finality, or after 4,096 blocks.
const MAX_SEARCH_DEPTH: u32 = 8_192;

/// The fields that every header starts with.
#[derive(Decode)]
struct HeaderPrefix {
    parent: H256,
    number: Compact<u64>,
    state_root: H256,
}

/// The number and root of the newest block on the best chain whose state is in the state column.
pub(super) fn find_newest_state(database: &dyn Database) -> Result<(u64, H256)> {
    let mut lookup_key = database.get_value(Column::Meta, b"best")?;
    for _ in 0..MAX_SEARCH_DEPTH {
        let Some(key) = lookup_key else { break };
        let Some(header) = database.get_value(Column::Header, &key)? else { break };
        let header = HeaderPrefix::decode(&mut header.as_slice())
            .map_err(|cause| Error::InvalidHeader { cause })?;
        if database.get_value(Column::State, header.state_root.as_bytes())?.is_some() {
            return Ok((header.number.0, header.state_root));
        }
        lookup_key = database.get_value(Column::KeyLookup, header.parent.as_bytes())?;
    }
    Err(Error::NoState { block_count: MAX_SEARCH_DEPTH })
}
