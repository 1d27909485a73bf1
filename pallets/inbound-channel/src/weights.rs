//! Placeholder weights, not measured.

#![allow(missing_docs)]

use frame_support::weights::Weight;

pub trait WeightInfo {
    fn submit(s: u32, p: u32) -> Weight;
    fn set_committee(s: u32) -> Weight;
}

impl WeightInfo for () {
    fn submit(_s: u32, _p: u32) -> Weight {
        Weight::from_parts(1_000_000, 0)
    }
    fn set_committee(_s: u32) -> Weight {
        Weight::from_parts(1_000_000, 0)
    }
}
