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

// DATABASE: `ParityDb`, STATE: 1,000,000 generated accounts, BLOCK: 0, STATE VERSION: 1
// KEYS: 100_000 of about 1_000_000, BATCH: 1_000, WARM-UP: 1, REPEAT: 3, PROOF RECORDING: on
// CACHE: warm, TRIE CACHE: off
// WEIGHT: `Average` times 1.0, plus 0 ns

/// What storage costs on `ParityDb`.
pub mod constants {
    use frame_support::{
        parameter_types,
        weights::{constants, RuntimeDbWeight},
    };

    parameter_types! {
        /// The time to read one key, and to write one.
        pub const ParityDbWeight: RuntimeDbWeight = RuntimeDbWeight {
            // Nanoseconds: minimum 5_550, median 9_278, average 10_155, deviation 7483.71,
            // p75 10_119, p95 12_904, p99 30_168, maximum 996_449.
            read: 10_155 * constants::WEIGHT_REF_TIME_PER_NANOS,
            // Nanoseconds: minimum 39_875, median 42_823, average 43_915, deviation 4319.58,
            // p75 44_435, p95 50_707, p99 65_497, maximum 67_143.
            write: 43_915 * constants::WEIGHT_REF_TIME_PER_NANOS,
        };
    }
}

// RUNTIME: `weighbridge`

// Weighbridge checksum: 293bc4c0
