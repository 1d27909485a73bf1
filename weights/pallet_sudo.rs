//! Placeholder weights, not measured.

use core::marker::PhantomData;
use frame_support::weights::Weight;

pub struct WeightInfo<T>(PhantomData<T>);
impl<T: frame_system::Config> pallet_sudo::WeightInfo for WeightInfo<T> {
    fn set_key() -> Weight {
        Weight::from_parts(5_000_000, 0)
    }
    fn sudo() -> Weight {
        Weight::from_parts(5_000_000, 0)
    }
    fn sudo_as() -> Weight {
        Weight::from_parts(5_000_000, 0)
    }
    fn remove_key() -> Weight {
        Weight::from_parts(5_000_000, 0)
    }
    fn check_only_sudo_account() -> Weight {
        Weight::from_parts(5_000_000, 0)
    }
}
