//! Placeholder weights, not measured.

#![allow(missing_docs)]

use frame_support::weights::Weight;

pub trait WeightInfo {
    fn spin(n: u32) -> Weight;
}

impl WeightInfo for () {
    fn spin(_n: u32) -> Weight {
        Weight::from_parts(1_000_000, 0)
    }
}
