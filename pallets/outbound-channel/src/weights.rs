//! Placeholder weights, not measured.

#![allow(missing_docs)]

use frame_support::weights::Weight;

pub trait WeightInfo {
    fn submit(s: u32) -> Weight;
    fn commit(n: u32, s: u32) -> Weight;
    fn commit_nothing() -> Weight;
}

impl WeightInfo for () {
    fn submit(_s: u32) -> Weight {
        Weight::from_parts(1_000_000, 0)
    }
    fn commit(_n: u32, _s: u32) -> Weight {
        Weight::from_parts(1_000_000, 0)
    }
    fn commit_nothing() -> Weight {
        Weight::from_parts(1_000_000, 0)
    }
}
