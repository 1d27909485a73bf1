//! Placeholder weights, not measured.

use core::marker::PhantomData;
use frame_support::weights::Weight;

pub struct WeightInfo<T>(PhantomData<T>);
impl<T: frame_system::Config> pallet_outbound_channel::WeightInfo for WeightInfo<T> {
    fn submit(_s: u32) -> Weight {
        Weight::from_parts(10_000_000, 0)
    }
    fn commit(_n: u32, _s: u32) -> Weight {
        Weight::from_parts(10_000_000, 0)
    }
    fn commit_nothing() -> Weight {
        Weight::from_parts(10_000_000, 0)
    }
}
