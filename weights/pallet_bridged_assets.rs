//! Placeholder weights, not measured.

use core::marker::PhantomData;
use frame_support::weights::Weight;

pub struct WeightInfo<T>(PhantomData<T>);
impl<T: frame_system::Config> pallet_bridged_assets::WeightInfo for WeightInfo<T> {
    fn transfer() -> Weight {
        Weight::from_parts(12_000_000, 0)
    }
    fn send() -> Weight {
        Weight::from_parts(12_000_000, 0)
    }
    fn deliver() -> Weight {
        Weight::from_parts(12_000_000, 0)
    }
}
