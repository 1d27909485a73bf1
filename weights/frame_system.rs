//! Placeholder weights, not measured.

use core::marker::PhantomData;
use frame_support::weights::Weight;

pub struct WeightInfo<T>(PhantomData<T>);
impl<T: frame_system::Config> frame_system::WeightInfo for WeightInfo<T> {
    fn remark(_b: u32) -> Weight {
        Weight::from_parts(2_000_000, 0)
    }
    fn remark_with_event(_b: u32) -> Weight {
        Weight::from_parts(2_000_000, 0)
    }
    fn set_heap_pages() -> Weight {
        Weight::from_parts(2_000_000, 0)
    }
    fn set_code() -> Weight {
        Weight::from_parts(2_000_000, 0)
    }
    fn set_storage(_i: u32) -> Weight {
        Weight::from_parts(2_000_000, 0)
    }
    fn kill_storage(_i: u32) -> Weight {
        Weight::from_parts(2_000_000, 0)
    }
    fn kill_prefix(_p: u32) -> Weight {
        Weight::from_parts(2_000_000, 0)
    }
    fn authorize_upgrade() -> Weight {
        Weight::from_parts(2_000_000, 0)
    }
    fn apply_authorized_upgrade() -> Weight {
        Weight::from_parts(2_000_000, 0)
    }
}
