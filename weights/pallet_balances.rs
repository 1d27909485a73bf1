//! Placeholder weights, not measured.

use core::marker::PhantomData;
use frame_support::weights::Weight;

pub struct WeightInfo<T>(PhantomData<T>);
impl<T: frame_system::Config> pallet_balances::WeightInfo for WeightInfo<T> {
    fn transfer_allow_death() -> Weight {
        Weight::from_parts(4_000_000, 0)
    }
    fn transfer_keep_alive() -> Weight {
        Weight::from_parts(4_000_000, 0)
    }
    fn force_set_balance_creating() -> Weight {
        Weight::from_parts(4_000_000, 0)
    }
    fn force_set_balance_killing() -> Weight {
        Weight::from_parts(4_000_000, 0)
    }
    fn force_transfer() -> Weight {
        Weight::from_parts(4_000_000, 0)
    }
    fn transfer_all() -> Weight {
        Weight::from_parts(4_000_000, 0)
    }
    fn force_unreserve() -> Weight {
        Weight::from_parts(4_000_000, 0)
    }
    fn upgrade_accounts(_u: u32) -> Weight {
        Weight::from_parts(4_000_000, 0)
    }
    fn force_adjust_total_issuance() -> Weight {
        Weight::from_parts(4_000_000, 0)
    }
    fn burn_allow_death() -> Weight {
        Weight::from_parts(4_000_000, 0)
    }
    fn burn_keep_alive() -> Weight {
        Weight::from_parts(4_000_000, 0)
    }
}
