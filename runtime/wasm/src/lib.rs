//! The reference runtime as a wasm blob.

/// The runtime, built with its benchmarks. Empty if `SKIP_WASM_BUILD` was set.
pub const CODE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/runtime.wasm"));
