//! Placeholder weights, not measured.

#![allow(missing_docs)]

use frame_support::weights::Weight;

pub trait WeightInfo {
    fn transfer() -> Weight;
    fn send() -> Weight;
    fn deliver() -> Weight;
}

impl WeightInfo for () {
    fn transfer() -> Weight {
        Weight::from_parts(1_000_000, 0)
    }
    fn send() -> Weight {
        Weight::from_parts(1_000_000, 0)
    }
    fn deliver() -> Weight {
        Weight::from_parts(1_000_000, 0)
    }
}
