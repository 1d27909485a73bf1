//! Placeholder weights, not measured.

use core::marker::PhantomData;
use frame_support::weights::Weight;

pub struct WeightInfo<T>(PhantomData<T>);
impl<T: frame_system::Config> pallet_utility::WeightInfo for WeightInfo<T> {
    fn batch(_c: u32) -> Weight {
        Weight::from_parts(8_000_000, 0)
    }
    fn as_derivative() -> Weight {
        Weight::from_parts(8_000_000, 0)
    }
    fn batch_all(_c: u32) -> Weight {
        Weight::from_parts(8_000_000, 0)
    }
    fn dispatch_as() -> Weight {
        Weight::from_parts(8_000_000, 0)
    }
    fn force_batch(_c: u32) -> Weight {
        Weight::from_parts(8_000_000, 0)
    }
    fn dispatch_as_fallible() -> Weight {
        Weight::from_parts(8_000_000, 0)
    }
    fn if_else() -> Weight {
        Weight::from_parts(8_000_000, 0)
    }
}
