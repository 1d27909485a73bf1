//! The storage accesses that `BlockExecutionWeight` and `ExtrinsicBaseWeight` pay for.

use crate::{
    Chain, ChainOptions, Result, accounts::compute_account_key, author::create_initial_header,
    calls::Call, error::ignore_invalid_input, metadata::compute_storage_key,
    queries::load_metadata,
};
use frame_support::storage::transactional::TRANSACTION_LEVEL_KEY;
use weighbridge_engine::{BlockRunner, CoveredKeys, Genesis, Runtime};

/// The keys that a block with one signed remark accesses, from the user's cache if it has them.
/// Fails if no block can be built.
pub fn load_covered_keys(runtime: &Runtime, genesis: &Genesis) -> Result<CoveredKeys> {
    genesis.get_or_compute_covered_keys(runtime, || {
        let author = Chain::new(runtime, genesis, &ChainOptions::default())?.author;
        let extrinsics = author.build_block(&Call::create_empty_remark(), 1)?.encoded.extrinsics;
        let header = create_initial_header(author.genesis_hash);
        let mut keys = author.runner.track_accesses(header, Some(extrinsics))?;
        // The entry of this block's sender represents that of any one sender.
        let sender = (Vec::new(), compute_account_key(&author.signer.account));
        keys.reads.remove(&sender);
        keys.sender_prefix = keys.writes.remove(&sender).then(get_account_prefix);
        Ok(keys)
    })
}

/// The subset that is certain without a complete block: the keys that initialization accesses, the
/// counter of storage layers that every dispatch sets, and the account of `CheckNonce`. Fails only
/// on a timeout or a crash.
pub fn find_min_covered_keys(runtime: &Runtime, genesis: &Genesis) -> Result<CoveredKeys> {
    let runner = BlockRunner::new(runtime, genesis.get_state(), Default::default());
    let tracked = runner.track_accesses(create_initial_header(Default::default()), None);
    let mut keys = ignore_invalid_input(tracked)?.unwrap_or_default();
    keys.reads.insert((Vec::new(), TRANSACTION_LEVEL_KEY.into()));
    keys.writes.insert((Vec::new(), TRANSACTION_LEVEL_KEY.into()));
    let checks_nonce = ignore_invalid_input(load_metadata(runtime))?
        .is_some_and(|metadata| metadata.list_extension_names().any(|name| name == "CheckNonce"));
    keys.sender_prefix = checks_nonce.then(get_account_prefix);
    Ok(keys)
}

fn get_account_prefix() -> Vec<u8> {
    compute_storage_key("System", "Account")
}
