//! THIS FILE WAS AUTO-GENERATED USING WEIGHBRIDGE VERSION 0.1.0
//! DATE: 2027-01-07, BUILD PROFILE: `release`
//! CPU: `AMD EPYC`
//! WARNING: NOT MEASURED ON `c5a.2xlarge`, and may under-charge there: the CPU is AMD EPYC, not AMD EPYC 7R32; it has 2 cores, not 4; it has 2 threads, not 8

// Executed Command:
// weighbridge-node
// weights
// regenerate
// --allow-other-host
// --force

#![cfg_attr(rustfmt, rustfmt_skip)]
#![allow(dead_code, missing_docs)]

// RUNTIME: `weighbridge` version 1, HASH: `0x2a6ff9d5f72b31ec6f328d21af2ded5fcb0bd4386b6e07c3078aee22b4446a5b`
// EXECUTOR: `wasmtime a95f6e2a70fb6dc5, PoolingCopyOnWrite, proof recording off`

use frame_support::{parameter_types, weights::{constants::WEIGHT_REF_TIME_PER_NANOS, Weight}};

parameter_types! {
    /// The weight of a signed no-op extrinsic: one of 427 `Sr25519` remarks.
    ///
    /// The weight is `Average` * 1.0 + 0. In nanoseconds, over 10 runs after 1 to warm up:
    ///
    /// | Min | Median | Average | 75% | 95% | 99% | Max | Deviation |
    /// |---|---|---|---|---|---|---|---|
    /// | 231_762 | 233_586 | 239_326 | 239_503 | 260_311 | 264_827 | 265_956 | 11414.31 |
    pub const ExtrinsicBaseWeight: Weight =
        Weight::from_parts(WEIGHT_REF_TIME_PER_NANOS.saturating_mul(239_326), 0);
}

// Weighbridge checksum: ce496c9e
