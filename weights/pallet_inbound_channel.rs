//! Placeholder weights, not measured.

use core::marker::PhantomData;
use frame_support::weights::Weight;

pub struct WeightInfo<T>(PhantomData<T>);
impl<T: frame_system::Config> pallet_inbound_channel::WeightInfo for WeightInfo<T> {
    fn submit(_s: u32, _p: u32) -> Weight {
        Weight::from_parts(11_000_000, 0)
    }
    fn set_committee(_s: u32) -> Weight {
        Weight::from_parts(11_000_000, 0)
    }
}
