//! THIS FILE WAS AUTO-GENERATED USING WEIGHBRIDGE VERSION 0.1.0
//! DATE: 2027-01-04, BUILD PROFILE: `release`
//! HOSTNAME: `vm`, CPU: `AMD EPYC`
//! WARNING: NOT MEASURED ON `c5a.2xlarge`, and may under-charge there: the CPU is AMD EPYC, not AMD EPYC 7R32; it has 2 cores, not 4; it has 2 threads, not 8

// Executed Command:
// weighbridge-node
// weights
// regenerate
// --allow-other-host
// --force

#![cfg_attr(rustfmt, rustfmt_skip)]
#![allow(dead_code, missing_docs)]

// RUNTIME: `weighbridge` version 1, HASH: `0x3cff64a2f31d04842ece27106af6e3817a27df009f66bae5fee54cc57b433b88`
// EXECUTOR: `wasmtime ffbee2f2d8dc6328, PoolingCopyOnWrite, proof recording on`

use frame_support::{parameter_types, weights::{constants::WEIGHT_REF_TIME_PER_NANOS, Weight}};

parameter_types! {
    /// What a block costs with nothing in it but its inherents.
    ///
    /// The weight is `Average` * 1.0 + 0. In nanoseconds, over 1000 runs after 100 to warm up:
    ///
    /// | Min | Median | Average | 75% | 95% | 99% | Max | Deviation |
    /// |---|---|---|---|---|---|---|---|
    /// | 127_121 | 131_628 | 134_536 | 133_849 | 150_206 | 188_060 | 213_130 | 10663.36 |
    pub const BlockExecutionWeight: Weight =
        Weight::from_parts(WEIGHT_REF_TIME_PER_NANOS.saturating_mul(134_536), 1_230);
}

// Weighbridge checksum: bf2f6eb3
