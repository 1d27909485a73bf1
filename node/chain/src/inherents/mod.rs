//! The inherent data for block 1, in slot 0.

#[cfg(test)]
mod tests;

use crate::{metadata::compute_storage_key, parachain::Parachain};
use codec::{Compact, Encode};
use sp_core::{Blake2Hasher, H256, Pair, sr25519};
use sp_crypto_hashing::twox_64;
use sp_runtime::{
    Digest, DigestItem,
    traits::{BlakeTwo256, Header as _},
};
use sp_state_machine::{new_in_mem, prove_read_on_trie_backend};
use sp_trie::StorageProof;
use std::collections::BTreeMap;

/// A block header, of the benchmarked chain or of its relay chain.
pub type Header = sp_runtime::generic::Header<u32, BlakeTwo256>;

/// Encodes as `sp_inherents::InherentData`.
pub type InherentData = BTreeMap<[u8; 8], Vec<u8>>;

/// Lists the provided inherents, for error messages.
pub const SUPPORTED_INHERENTS: &str =
    "only a timestamp, a parachain's validation data and a relay chain's candidates are supplied";

const BABE_ENGINE_ID: [u8; 4] = *b"BABE";
/// The variant of BABE's pre-digest that needs no VRF.
const SECONDARY_PLAIN: u8 = 2;
const SLOT: u64 = 0;
/// Some parachains require it to exceed the previous number, which is 0 at genesis.
const RELAY_PARENT_NUMBER: u32 = 1;
const MAX_POV_BYTES: u32 = 10 << 20;
const EMPTY_LIST: Compact<u32> = Compact(0);

/// `AbridgedHostConfiguration`. The blocks send no message or upgrade, so the limits are arbitrary.
const HOST_CONFIGURATION: [u32; 11] = [
    3 << 20, // max_code_size
    1 << 20, // max_head_data_size
    16,      // max_upward_queue_count
    1 << 20, // max_upward_queue_size
    1 << 16, // max_upward_message_size
    5,       // max_upward_message_num_per_candidate
    5,       // hrmp_max_message_num_per_candidate
    2,       // validation_upgrade_cooldown
    2,       // validation_upgrade_delay
    3,       // async_backing_params.max_candidate_depth
    2,       // async_backing_params.allowed_ancestry_len
];

/// The inherent data for the child of `parent`.
pub fn create_inherent_data(parent: &Header, parachain: Option<Parachain>) -> InherentData {
    let mut data = InherentData::from([
        (*b"timstap0", 0u64.encode()),
        // For a relay chain: no bitfields, candidates or disputes.
        (*b"parachn0", ([EMPTY_LIST; 3], parent).encode()),
    ]);
    if let Some(parachain) = parachain {
        let author = sr25519::Pair::from_seed(&[1; 32]);
        let (root, proof) = prove_relay_state(parent, parachain.id, &author);
        let validation_data = (parent.encode(), RELAY_PARENT_NUMBER, root, MAX_POV_BYTES);
        // No downward and no horizontal messages.
        let legacy_data = (validation_data, proof, [EMPTY_LIST; 2]);
        let descendants = create_relay_headers(root, parachain.relay_parent_offset, &author);
        let collator_peer_id: Option<()> = None;
        data.insert(*b"sysi1338", (&legacy_data, descendants, collator_peer_id).encode());
        data.insert(*b"sysi1337", legacy_data.encode());
    }
    data
}

/// The root and the complete proof of a relay chain state in which `parent` is included.
fn prove_relay_state(
    parent: &Header,
    para_id: u32,
    author: &sr25519::Pair,
) -> (H256, StorageProof) {
    let para_id = para_id.encode();
    let compute_map_key = |pallet, item| {
        [&compute_storage_key(pallet, item)[..], &twox_64(&para_id), &para_id].concat()
    };
    let authorities = vec![(author.public(), 1u64)].encode();
    let entries = [
        (compute_storage_key("Configuration", "ActiveConfig"), HOST_CONFIGURATION.encode()),
        (compute_map_key("Paras", "Heads"), parent.encode().encode()),
        (compute_map_key("Dmp", "DownwardMessageQueueHeads"), H256::zero().encode()),
        (compute_storage_key("Babe", "CurrentSlot"), SLOT.encode()),
        (compute_storage_key("Babe", "EpochIndex"), 0u64.encode()),
        (compute_storage_key("Babe", "NextRandomness"), H256::zero().encode()),
        (compute_storage_key("Babe", "Authorities"), authorities.clone()),
        (compute_storage_key("Babe", "NextAuthorities"), authorities),
    ];
    let changes = entries.iter().map(|(key, value)| (key.clone(), Some(value.clone()))).collect();
    // A relay chain hashes with BLAKE2, regardless of the parachain's hasher.
    let trie = new_in_mem::<Blake2Hasher>().update([(None, changes)], Default::default());
    let proof = prove_read_on_trie_backend(&trie, entries.iter().map(|(key, _)| key));
    (*trie.root(), proof.expect("the in-memory trie has all of its nodes"))
}

/// The relay parent and its `offset` descendants, each signed by `author`.
fn create_relay_headers(state_root: H256, offset: u32, author: &sr25519::Pair) -> Vec<Header> {
    let mut headers: Vec<Header> = Vec::new();
    for index in 0..=offset {
        let parent_hash = headers.last().map(|header| header.hash()).unwrap_or_default();
        let pre_digest = (SECONDARY_PLAIN, 0u32, SLOT + u64::from(index)).encode();
        let digest = Digest { logs: vec![DigestItem::PreRuntime(BABE_ENGINE_ID, pre_digest)] };
        let number = RELAY_PARENT_NUMBER + index;
        let mut header = Header::new(number, H256::zero(), state_root, parent_hash, digest);
        let signature = author.sign(header.hash().as_bytes());
        header.digest.push(DigestItem::Seal(BABE_ENGINE_ID, signature.encode()));
        headers.push(header);
    }
    headers
}
