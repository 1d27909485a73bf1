//! Placeholder weights, not measured.

use core::marker::PhantomData;
use frame_support::weights::Weight;

pub struct WeightInfo<T>(PhantomData<T>);
impl<T: frame_system::Config> pallet_calibration::WeightInfo for WeightInfo<T> {
    fn spin(_n: u32) -> Weight {
        Weight::from_parts(13_000_000, 0)
    }
}
