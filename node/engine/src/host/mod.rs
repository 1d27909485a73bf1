//! The host functions that a runtime may import: the SDK's, with a few replaced or added.

// `runtime_interface` also generates a native caller for each function, which only wasm would use.
#![allow(dead_code)]

mod benchmarking;
mod hashing;
mod keys;
mod logs;
pub mod observer;
pub mod storage;

use sp_wasm_interface::ExtendedHostFunctions;

type SdkFunctions = (
    sp_io::SubstrateHostFunctions,
    frame_benchmarking::benchmarking::HostFunctions,
    cumulus_primitives_proof_size_hostfunction::storage_proof_size::HostFunctions,
    sp_crypto_ec_utils::HostFunctionsRfc163,
    sp_statement_store::runtime_api::HostFunctions,
    sp_virtualization::HostFunctions,
);

type Overrides = (
    benchmarking::benchmarking::HostFunctions,
    hashing::hashing::HostFunctions,
    keys::crypto::HostFunctions,
    logs::logging::HostFunctions,
    storage::storage::HostFunctions,
    storage::default_child_storage::HostFunctions,
);

pub type HostFunctions = ExtendedHostFunctions<SdkFunctions, Overrides>;
