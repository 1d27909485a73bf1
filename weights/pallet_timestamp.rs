//! Placeholder weights, not measured.

use core::marker::PhantomData;
use frame_support::weights::Weight;

pub struct WeightInfo<T>(PhantomData<T>);
impl<T: frame_system::Config> pallet_timestamp::WeightInfo for WeightInfo<T> {
    fn set() -> Weight {
        Weight::from_parts(6_000_000, 0)
    }
    fn on_finalize() -> Weight {
        Weight::from_parts(6_000_000, 0)
    }
}
