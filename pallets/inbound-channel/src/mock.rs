//! A runtime for the pallet's tests.

use crate as pallet_under_test;
use frame_support::{
    derive_impl, ensure, parameter_types, storage::unhashed, traits::ConstU32, weights::Weight,
};
use sp_core::H256;
use sp_keystore::{testing::MemoryKeystore, KeystoreExt};
use sp_runtime::DispatchResult;

frame_support::construct_runtime!(
    pub enum Test {
        System: frame_system,
        Channel: pallet_under_test,
    }
);

#[derive_impl(frame_system::config_preludes::TestDefaultConfig)]
impl frame_system::Config for Test {
    type Block = frame_system::mocking::MockBlock<Test>;
}

/// Stores each payload, and then returns an error if it is `bad`.
pub struct Inbox;

impl Inbox {
    pub fn get_latest_payload() -> Option<Vec<u8>> {
        unhashed::get_raw(b"inbox")
    }
}

impl bridge_primitives::Receiver for Inbox {
    fn deliver(payload: &[u8]) -> DispatchResult {
        unhashed::put_raw(b"inbox", payload);
        ensure!(payload != b"bad", "refused");
        Ok(())
    }

    fn weight() -> Weight {
        Weight::from_parts(5, 7)
    }
}

parameter_types! {
    pub const ChannelId: H256 = H256::repeat_byte(1);
}

impl crate::Config for Test {
    type ChannelId = ChannelId;
    type MaxSigners = ConstU32<4>;
    type MaxPathLen = ConstU32<4>;
    type MaxPayloadLen = ConstU32<16>;
    type Receiver = Inbox;
    type WeightInfo = ();
}

pub fn new_test_ext() -> sp_io::TestExternalities {
    let mut ext = sp_io::TestExternalities::default();
    ext.register_extension(KeystoreExt::new(MemoryKeystore::new()));
    // Block 0 records no events.
    ext.execute_with(|| System::set_block_number(1));
    ext
}
