//! A runtime for the pallet's tests.

use crate as pallet_under_test;
use frame_support::{derive_impl, ensure, parameter_types};
use sp_core::H160;
use sp_runtime::{BuildStorage, DispatchResult};

frame_support::construct_runtime!(
    pub enum Test {
        System: frame_system,
        Assets: pallet_under_test,
    }
);

#[derive_impl(frame_system::config_preludes::TestDefaultConfig)]
impl frame_system::Config for Test {
    type Block = frame_system::mocking::MockBlock<Test>;
}

parameter_types! {
    pub storage Outbox: Vec<Vec<u8>> = Vec::new();
    pub storage ChannelOpen: bool = true;
}

impl bridge_primitives::Sender for Outbox {
    fn send(payload: &[u8]) -> DispatchResult {
        ensure!(ChannelOpen::get(), "closed");
        Self::set(&[Self::get(), vec![payload.to_vec()]].concat());
        Ok(())
    }
}

impl crate::Config for Test {
    type Channel = Outbox;
    type WeightInfo = ();
}

pub const TOKEN: H160 = H160::repeat_byte(0xaa);

/// Account 1 holds 100 of `TOKEN`.
pub fn new_test_ext() -> sp_io::TestExternalities {
    let genesis = crate::GenesisConfig::<Test> { holdings: vec![(TOKEN, 1, 100)] };
    let mut ext = sp_io::TestExternalities::new(genesis.build_storage().unwrap());
    // Block 0 records no events.
    ext.execute_with(|| System::set_block_number(1));
    ext
}
