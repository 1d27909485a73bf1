//! Decodes and verifies the parachain inherent as `cumulus-pallet-parachain-system` does.

use super::*;
use codec::{Decode, DecodeAll};
use sp_state_machine::read_proof_check;

// The values of `polkadot_primitives::well_known_keys`.
const ACTIVE_CONFIG: &str = "06de3d8a54d27e44a9d5ce189618f22db4b49d95320d9021994c850f25b8e385";
const AUTHORITIES: &str = "1cb6f36e027abb2091cfb5110ab5087f5e0621c4869aa60c02be9adcc98a0d1d";
const CURRENT_SLOT: &str = "1cb6f36e027abb2091cfb5110ab5087f06155b3cd9a8c9e5e9a23fd5dc13a5ed";
const DMQ_MQC_HEAD: &str = "63f78c98723ddc9073523ef3beefda0c4d7fefc408aac59dbfe80a72ac8e3ce5";
const EGRESS_INDEX: &str = "6a0da05ca59913bc38a8630590f2627cf12b746dcf32e843354583c9702cc020";
const EPOCH_INDEX: &str = "1cb6f36e027abb2091cfb5110ab5087f38316cbf8fa0da822a20ac1c55bf1be3";
const GO_AHEAD_SIGNAL: &str = "cd710b30bd2eab0352ddcc26417aa1949e94c040f5e73d9b7addd6cb603d15d3";
const INGRESS_INDEX: &str = "6a0da05ca59913bc38a8630590f2627c1d3719f5b0b12c7105c073c507445948";
const NEXT_AUTHORITIES: &str = "1cb6f36e027abb2091cfb5110ab5087faacf00b9b41fda7a9268821c2a2b3e4c";
const PARA_HEAD: &str = "cd710b30bd2eab0352ddcc26417aa1941b3c252fcb29d88eff4f3de5de4476c3";
const RESTRICTION_SIGNAL: &str = "cd710b30bd2eab0352ddcc26417aa194f27bbb460270642b5bcaf032ea04d56a";

const PARA_ID: u32 = 1002;

type Authorities = Vec<(sr25519::Public, u64)>;

/// `v0::ParachainInherentData`, with the fields of `PersistedValidationData` inlined.
#[derive(Debug, Decode, PartialEq)]
struct LegacyInherent {
    parent_head: Vec<u8>,
    relay_parent_number: u32,
    relay_parent_storage_root: H256,
    max_pov_size: u32,
    relay_chain_state: StorageProof,
    downward_messages: Vec<(u32, Vec<u8>)>,
    horizontal_messages: BTreeMap<u32, Vec<(u32, Vec<u8>)>>,
}

/// `ParachainInherentData`.
#[derive(Decode)]
struct Inherent {
    legacy: LegacyInherent,
    relay_parent_descendants: Vec<Header>,
    collator_peer_id: Option<Vec<u8>>,
}

impl LegacyInherent {
    /// Panics unless the proof shows the value of `key`, or its absence, under the root.
    fn read_entry<T: Decode>(&self, key: Vec<u8>) -> Option<T> {
        let (root, proof) = (self.relay_parent_storage_root, self.relay_chain_state.clone());
        let mut values = read_proof_check::<Blake2Hasher, _>(root, proof, [&key]).unwrap();
        values.remove(&key).unwrap().map(|value| T::decode_all(&mut &value[..]).unwrap())
    }
}

fn decode_key(key: &str) -> Vec<u8> {
    hex::decode(key).unwrap()
}

fn compute_para_key(prefix: &str, para_id: u32) -> Vec<u8> {
    [&decode_key(prefix)[..], &twox_64(&para_id.encode()), &para_id.encode()].concat()
}

fn create_parent() -> Header {
    Header::new(0, H256::repeat_byte(1), H256::repeat_byte(2), H256::zero(), Digest::default())
}

fn decode_inherent<T: Decode>(identifier: &[u8; 8], relay_parent_offset: u32) -> T {
    let parachain = Parachain { id: PARA_ID, relay_parent_offset };
    let data = create_inherent_data(&create_parent(), Some(parachain));
    T::decode_all(&mut &data[identifier][..]).unwrap()
}

#[test]
fn both_formats_have_the_validation_data_of_the_parent() {
    let Inherent { legacy, collator_peer_id, .. } = decode_inherent(b"sysi1338", 0);
    assert_eq!(legacy, decode_inherent(b"sysi1337", 0));
    assert_eq!(legacy.parent_head, create_parent().encode());
    assert_eq!((legacy.relay_parent_number, legacy.max_pov_size), (1, 10 << 20));
    assert!(legacy.downward_messages.is_empty() && legacy.horizontal_messages.is_empty());
    assert_eq!(collator_peer_id, None);
}

#[test]
fn the_relay_state_proof_has_the_entries_that_cumulus_reads() {
    let inherent = decode_inherent::<Inherent>(b"sysi1338", 0).legacy;
    let included_head = inherent.read_entry(compute_para_key(PARA_HEAD, PARA_ID));
    assert_eq!(included_head, Some(create_parent().encode()));
    assert_eq!(inherent.read_entry::<Vec<u8>>(compute_para_key(PARA_HEAD, PARA_ID + 1)), None);
    // The runtime compares this with the head of its own, empty message queue chain.
    assert_eq!(inherent.read_entry(compute_para_key(DMQ_MQC_HEAD, PARA_ID)), Some(H256::zero()));
    assert_eq!(inherent.read_entry(decode_key(CURRENT_SLOT)), Some(0u64));
    assert_eq!(inherent.read_entry(decode_key(EPOCH_INDEX)), Some(0u64));

    let configuration: [u32; 11] = inherent.read_entry(decode_key(ACTIVE_CONFIG)).unwrap();
    let max_head_data_size = configuration[1] as usize;
    assert!(inherent.parent_head.len() <= max_head_data_size);

    for prefix in [GO_AHEAD_SIGNAL, RESTRICTION_SIGNAL, INGRESS_INDEX, EGRESS_INDEX] {
        assert_eq!(inherent.read_entry::<()>(compute_para_key(prefix, PARA_ID)), None);
    }
}

#[test]
fn the_relay_headers_form_a_chain_signed_by_a_proven_authority() {
    let Inherent { legacy, relay_parent_descendants: headers, .. } =
        decode_inherent(b"sysi1338", 2);
    let authorities: Authorities = legacy.read_entry(decode_key(AUTHORITIES)).unwrap();
    assert_eq!(legacy.read_entry(decode_key(NEXT_AUTHORITIES)), Some(authorities.clone()));

    assert_eq!(headers.len(), 3);
    assert_eq!(headers[0].state_root, legacy.relay_parent_storage_root);
    assert_eq!(headers[0].number, legacy.relay_parent_number);
    for pair in headers.windows(2) {
        assert_eq!((pair[1].parent_hash, pair[1].number), (pair[0].hash(), pair[0].number + 1));
    }
    for (expected_slot, mut header) in (0u64..).zip(headers) {
        let signature: sr25519::Signature =
            header.digest.pop().unwrap().seal_try_to(b"BABE").unwrap();
        let (variant, authority_index, slot): (u8, u32, u64) =
            header.digest.logs[0].pre_runtime_try_to(b"BABE").unwrap();
        assert_eq!((variant, slot), (2, expected_slot));
        let authority = &authorities[authority_index as usize].0;
        assert!(sr25519::Pair::verify(&signature, header.hash(), authority));
    }
}

#[test]
fn other_chains_get_no_parachain_inherent() {
    let data = create_inherent_data(&create_parent(), None);
    assert_eq!(data.into_keys().collect::<Vec<_>>(), [*b"parachn0", *b"timstap0"]);
}
