use crate::{
    genesis::{self, ALICE, BOB, TOKEN},
    *,
};
use frame_support::{
    assert_ok, dispatch::GetDispatchInfo, genesis_builder_helper::build_state, traits::Hooks,
    weights::Weight, BoundedVec,
};
use sp_core::{ecdsa, sr25519, Pair, H160, H256};
use sp_io::hashing::keccak_256;

fn get_call_weight(call: impl Into<RuntimeCall>) -> Weight {
    call.into().get_dispatch_info().call_weight
}

#[test]
fn a_calls_weight_comes_from_the_generated_files() {
    use pallet_balances::WeightInfo as _;
    use pallet_bridged_assets::WeightInfo as _;
    use pallet_inbound_channel::WeightInfo as _;
    type Assets = weights::pallet_bridged_assets::WeightInfo<Runtime>;

    let transfer = pallet_balances::Call::transfer_keep_alive { dest: BOB.into(), value: UNIT };
    let generated = weights::pallet_balances::WeightInfo::<Runtime>::transfer_keep_alive();
    assert_eq!(get_call_weight(transfer), generated);
    assert_ne!(generated, <() as pallet_balances::WeightInfo>::transfer_keep_alive());

    let send = pallet_bridged_assets::Call::send { token: TOKEN, to: H160::zero(), amount: 1 };
    assert_eq!(get_call_weight(send), Assets::send());

    let relay = pallet_inbound_channel::Call::submit {
        nonce: 1,
        payload: Default::default(),
        position: pallet_inbound_channel::Position { root: H256::zero(), leaves: 4, index: 0 },
        path: BoundedVec::truncate_from(vec![H256::zero(); 2]),
        signatures: BoundedVec::truncate_from(vec![[0; 65]; 5]),
    };
    let verification = weights::pallet_inbound_channel::WeightInfo::<Runtime>::submit(5, 2);
    assert_eq!(get_call_weight(relay), verification + Assets::deliver());
}

#[test]
fn base_and_database_weights_come_from_the_generated_files() {
    let limits = <Runtime as frame_system::Config>::BlockWeights::get();
    assert_eq!(limits.base_block, weights::block_weights::BlockExecutionWeight::get());
    for &class in frame_support::dispatch::DispatchClass::all() {
        let generated = weights::extrinsic_weights::ExtrinsicBaseWeight::get();
        assert_eq!(limits.get(class).base_extrinsic, generated);
    }
    let database = <Runtime as frame_system::Config>::DbWeight::get();
    assert_eq!(database, weights::paritydb_weights::constants::ParityDbWeight::get());
}

#[test]
fn each_instance_has_its_own_weights() {
    use pallet_outbound_channel::{Call, WeightInfo as _};
    use weights::{
        pallet_outbound_channel_asset_channel as asset,
        pallet_outbound_channel_governance_channel as governance,
    };

    let payload = vec![0; 200];
    let submit = Call::submit { payload: BoundedVec::truncate_from(payload.clone()) };
    let on_asset = get_call_weight(RuntimeCall::AssetChannel(submit));
    let submit = Call::submit { payload: BoundedVec::truncate_from(payload) };
    let on_governance = get_call_weight(RuntimeCall::GovernanceChannel(submit));

    assert_eq!(on_asset, asset::WeightInfo::<Runtime>::submit(200));
    assert_eq!(on_governance, governance::WeightInfo::<Runtime>::submit(200));
    assert_ne!(on_asset, on_governance);
}

/// Runs `test` in block 1 of the `development` preset.
fn run_with_development_preset(test: impl FnOnce()) {
    let mut config = serde_json::to_value(RuntimeGenesisConfig::default()).unwrap();
    let preset = genesis::preset(&"development".into()).unwrap();
    let preset: serde_json::Map<_, _> = serde_json::from_slice(&preset).unwrap();
    for (pallet, fields) in preset {
        for (field, value) in fields.as_object().unwrap() {
            config[&pallet][field] = value.clone();
        }
    }
    sp_io::TestExternalities::default().execute_with(|| {
        build_state::<RuntimeGenesisConfig>(config.to_string().into_bytes()).unwrap();
        System::set_block_number(1);
        test();
    });
}

#[test]
fn the_development_preset_endows_the_well_known_keys() {
    run_with_development_preset(|| {
        for seed in ["//Alice", "//Bob"] {
            let account = AccountId::from(sr25519::Pair::from_string(seed, None).unwrap().public());
            assert_eq!(Balances::free_balance(account), 1_000_000 * UNIT);
        }
        assert_eq!(pallet_sudo::Key::<Runtime>::get(), Some(ALICE));
    });
}

#[test]
fn tokens_make_a_round_trip_over_the_bridge() {
    run_with_development_preset(|| {
        let token = H160::repeat_byte(9);
        let message = pallet_bridged_assets::Message { token, recipient: BOB.into(), amount: 70 };
        let payload = message.to_abi();
        // A batch of one message, whose root is the hash of its leaf.
        let leaf = [&1u64.to_be_bytes()[..], &keccak_256(&payload)].concat();
        let root = H256(keccak_256(&leaf));
        let digest = InboundChannel::digest(root);
        let signature = ecdsa::Pair::from_seed(&[1; 32]).sign_prehashed(&digest).0;
        let key = sp_io::crypto::secp256k1_ecdsa_recover(&signature, &digest).ok().unwrap();
        let signers = BoundedVec::truncate_from(vec![H160::from_slice(&keccak_256(&key)[12..])]);

        assert_ok!(InboundChannel::set_committee(RuntimeOrigin::root(), signers, 1));
        assert_ok!(InboundChannel::submit(
            RuntimeOrigin::signed(ALICE),
            1,
            BoundedVec::truncate_from(payload),
            pallet_inbound_channel::Position { root, leaves: 1, index: 0 },
            Default::default(),
            BoundedVec::truncate_from(vec![signature]),
        ));
        assert_ok!(BridgedAssets::send(RuntimeOrigin::signed(BOB), token, H160::zero(), 30));
        assert_eq!(pallet_bridged_assets::Holdings::<Runtime>::get(token, BOB), 40);

        GovernanceChannel::on_initialize(2);
        assert!(System::digest().logs.is_empty());
        AssetChannel::on_initialize(2);
        assert_eq!(System::digest().logs.len(), 1);
    });
}
