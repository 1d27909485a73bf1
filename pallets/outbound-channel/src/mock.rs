//! A runtime for the pallet's tests.

use crate as pallet_under_test;
use frame_support::{derive_impl, traits::ConstU32};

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

impl crate::Config for Test {
    type MaxMessages = ConstU32<4>;
    type MaxPayloadLen = ConstU32<16>;
    type WeightInfo = ();
}

pub fn new_test_ext() -> sp_io::TestExternalities {
    let mut ext = sp_io::TestExternalities::default();
    // Block 0 records no events.
    ext.execute_with(|| System::set_block_number(1));
    ext
}
