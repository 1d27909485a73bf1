//! Checks that each metadata version gives the same transactions, state entries and limits.

use super::*;
use crate::{
    accounts::{compute_account_key, create_endowment, get_total_issuance_key},
    calls::Call,
    fixtures::RuntimeFixture,
    limits::{BlockLimits, Limit, read_block_limits, read_length_limits},
    signer::{Scheme, Signer, SigningContext},
    transaction::ExtensionWeightQuery,
};
use codec::{Compact, Encode};
use sp_core::{H256, Pair, ed25519};
use sp_crypto_hashing::{blake2_64, blake2_256};
use sp_runtime::{AccountId32, ModuleError, MultiAddress, MultiSignature, generic::Era};
use sp_version::RuntimeVersion;

type Address = MultiAddress<AccountId32, ()>;

fn check_version(version: u32) {
    let metadata = RuntimeFixture::default().to_metadata(version);
    check_names(&metadata);
    check_transfer(&metadata);
    check_endowment(&metadata);
    check_extension_weight_query(&metadata);
    check_limits(version);
}

fn check_names(metadata: &Metadata) {
    assert_eq!(metadata.list_pallets().collect::<Vec<_>>(), ["System", "Balances"]);
    let extensions: Vec<_> = metadata.list_extension_names().collect();
    assert_eq!(extensions, ["CheckSpecVersion", "CheckMortality", "CheckNonce"]);
    let call = Call::from_encoded(metadata, &[10, 3]).unwrap();
    assert_eq!(call.to_string(), "Balances::transfer_keep_alive");
    assert_eq!(metadata.find_call_name(&[10, 4]), None);
    let error = ModuleError { index: 10, error: [2, 0, 0, 0], message: None };
    let message = metadata.format_dispatch_error(DispatchError::Module(error));
    assert_eq!(message, "Balances::InsufficientBalance");
}

fn check_transfer(metadata: &Metadata) {
    let (nonce, spec_version, genesis_hash) = (70u32, 9u32, H256::repeat_byte(5));
    let recipient = Address::Id(blake2_256(&nonce.encode()).into());
    let expected_call = (10u8, 3u8, recipient, Compact(500u64));
    let explicit = (Era::Immortal, Compact(nonce));
    let pair = ed25519::Pair::from_string("//Alice", None).unwrap();
    let signature = pair.sign(&(&expected_call, explicit, spec_version, genesis_hash).encode());
    let sender = Address::Id(pair.public().into());
    let expected = (0x84u8, sender, MultiSignature::Ed25519(signature), explicit, expected_call);

    let call = Call::list_known(metadata)[1].encode(metadata, 32, nonce).unwrap();
    let version = &RuntimeVersion { spec_version, ..Default::default() };
    let context = SigningContext { metadata, version, genesis_hash };
    let signer = Signer::new(metadata, Scheme::Ed25519).unwrap();
    assert_eq!(signer.sign_transaction(&context, &call, nonce).unwrap(), expected.encode());
}

fn check_endowment(metadata: &Metadata) {
    let (account, endowment) = ([7; 32], 1u64 << 56);
    let expected = [
        (compute_account_key(&account), (0u32, 1u32, endowment, 0u64, 1u128 << 127).encode()),
        (get_total_issuance_key(), (endowment + 3).encode()),
    ];
    assert_eq!(create_endowment(metadata, &account, Some(&3u64.encode())).unwrap(), expected);
}

fn check_extension_weight_query(metadata: &Metadata) {
    let apis = vec![(blake2_64(b"TransactionPaymentApi"), 2)].into();
    let version = RuntimeVersion { apis, ..Default::default() };
    let query = ExtensionWeightQuery::new(metadata, &version).unwrap();
    assert_eq!(query.bare, (vec![4u8, 0, 0, 0], 5u32).encode());
    let (sender, signature) =
        (Address::Id([0; 32].into()), MultiSignature::Ed25519([0; 64].into()));
    let signed = (0x84u8, sender, signature, Era::mortal(64, 0), Compact(0u32), [0u8; 3]).encode();
    assert_eq!(query.signed, (&signed, signed.encoded_size() as u32).encode());
    let result = ExtensionWeightQuery::new(metadata, &RuntimeVersion::default());
    assert!(matches!(result, Err(MetadataError::MissingPaymentApi)));
}

fn check_limits(version: u32) {
    let create_limit = |time| Limit { time, proof: 2 * time };
    let create_class = |max_extrinsic: Option<u64>, max_total: Option<u64>| {
        let [max_extrinsic, max_total] = [max_extrinsic, max_total].map(|it| it.map(create_limit));
        (create_limit(1), max_extrinsic, max_total, None::<Limit>)
    };
    let classes =
        [create_class(Some(60), Some(75)), create_class(None, Some(90)), create_class(None, None)];
    let mut fixture = RuntimeFixture::default();
    fixture.pallets[0].name = "RenamedSystem";
    fixture.pallets[0].constants = vec![
        ("BlockWeights", (create_limit(5), create_limit(100), classes).encode()),
        ("BlockLength", ([1u32, 2, 3], Some(4u32)).encode()),
        ("DbWeight", (25u64, 100u64).encode()),
    ];
    let metadata = fixture.to_metadata(version);
    let [normal, operational, mandatory] = [60, 89, 99].map(create_limit);
    let expected = BlockLimits { normal, operational, mandatory, read: 25, write: 100 };
    assert_eq!(read_block_limits(&metadata).unwrap(), expected);
    assert_eq!(read_length_limits(&metadata).unwrap(), [1, 2, 3]);
}

#[test]
fn version_14_is_read() {
    check_version(14);
}

#[test]
fn version_15_is_read() {
    check_version(15);
}

#[test]
fn version_16_is_read() {
    check_version(16);
}

#[test]
fn the_newest_supported_version_is_selected() {
    assert_eq!(select_metadata_version(&[14, 16, 15, 17]), Some(16));
    // Runtimes offer their unstable version as `u32::MAX`.
    assert_eq!(select_metadata_version(&[14, 15, u32::MAX]), Some(15));
    assert_eq!(select_metadata_version(&[13]), None);
}

#[test]
fn invalid_metadata_is_rejected() {
    let mut metadata = RuntimeFixture::default().to_v16();
    metadata.extrinsic.transaction_extensions_by_version.insert(0, vec![Compact(4)]);
    for (encoded, expected) in [
        (RuntimeMetadataPrefixed::from(metadata).encode(), "extension 4, but defines only 4"),
        (b"meta\x0d\x00".to_vec(), "has version 13; versions 14 to 16"),
        (b"meta\x0e".to_vec(), "cannot decode the runtime's metadata"),
    ] {
        let error = Metadata::decode(&encoded).err().unwrap().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
