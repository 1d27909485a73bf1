//! Links compiled wasm to this process's host functions.

use crate::host::{self, observer};
use sc_executor::error::WasmError;
use sc_executor_wasmtime::{Config, WasmtimeRuntime, create_runtime_from_artifact};
use sp_wasm_interface::{ExtendedHostFunctions, HostFunctions};
use std::{path::Path, sync::OnceLock};

type LinkFunction = unsafe fn(&Path, Config) -> Result<WasmtimeRuntime, WasmError>;

/// The host functions that an artifact imports.
#[derive(Clone, Copy)]
pub enum HostFunctionSet {
    Plain,
    Instrumented,
}

/// Indexed by [`HostFunctionSet`].
static LINK_FUNCTIONS: OnceLock<[LinkFunction; 2]> = OnceLock::new();

fn create_link_functions<H: HostFunctions>() -> [LinkFunction; 2] {
    [create_runtime_from_artifact::<H>, create_runtime_from_artifact::<observer::HostFunctions<H>>]
}

/// Adds `Extra` to the host functions of this process, overriding any of the same name.
///
/// # Panics
/// If it was called before, or a runtime is loaded already.
pub fn add_host_functions<Extra: HostFunctions>() {
    let links = create_link_functions::<ExtendedHostFunctions<host::HostFunctions, Extra>>();
    assert!(
        LINK_FUNCTIONS.set(links).is_ok(),
        "host functions are added once, before any runtime loads"
    );
}

pub fn get_link_function(set: HostFunctionSet) -> LinkFunction {
    LINK_FUNCTIONS.get_or_init(create_link_functions::<host::HostFunctions>)[set as usize]
}
