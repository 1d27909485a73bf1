//! A runtime for the pallet's tests.

use crate as pallet_under_test;
use frame_support::derive_impl;
use sp_keystore::{testing::MemoryKeystore, KeystoreExt};
use sp_runtime::BuildStorage;

frame_support::construct_runtime!(
    pub enum Test {
        System: frame_system,
        Calibration: pallet_under_test,
    }
);

#[derive_impl(frame_system::config_preludes::TestDefaultConfig)]
impl frame_system::Config for Test {
    type Block = frame_system::mocking::MockBlock<Test>;
}

impl crate::Config for Test {
    type WeightInfo = ();
}

pub fn new_test_ext(genesis: crate::GenesisConfig<Test>) -> sp_io::TestExternalities {
    let mut ext = sp_io::TestExternalities::new(genesis.build_storage().unwrap());
    ext.register_extension(KeystoreExt::new(MemoryKeystore::new()));
    ext
}
