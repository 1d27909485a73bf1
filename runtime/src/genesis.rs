//! The `development` preset.

use crate::*;
use alloc::{string::ToString, vec};
use sp_core::{hex2array, H160};
use sp_genesis_builder::{PresetId, DEV_RUNTIME_PRESET};

/// The sr25519 key of `//Alice`.
pub const ALICE: AccountId =
    AccountId::new(hex2array!("d43593c715fdd31c61141abd04a99fd6822c8558854ccde39a5684e7a56da27d"));
/// The sr25519 key of `//Bob`.
pub const BOB: AccountId =
    AccountId::new(hex2array!("8eaf04151687736326c9fea17e25fc5287613693c912909cb226aa4794f26a48"));
/// A bridged token that both hold.
pub const TOKEN: H160 = H160::repeat_byte(1);

const ENDOWMENT: Balance = 1_000_000 * UNIT;

pub fn preset_names() -> Vec<PresetId> {
    vec![DEV_RUNTIME_PRESET.into()]
}

/// The preset's changes to the default genesis configuration, as JSON.
pub fn preset(name: &PresetId) -> Option<Vec<u8>> {
    (name == DEV_RUNTIME_PRESET).then(|| development().to_string().into_bytes())
}

fn development() -> serde_json::Value {
    serde_json::json!({
        "balances": { "balances": [(ALICE, ENDOWMENT), (BOB, ENDOWMENT)] },
        "bridgedAssets": { "holdings": [(TOKEN, ALICE, ENDOWMENT), (TOKEN, BOB, ENDOWMENT)] },
        "sudo": { "key": ALICE },
    })
}
